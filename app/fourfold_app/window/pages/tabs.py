"""The results. Only the tab on show is refreshed, and a tab is built when it is first shown."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QWidget

from fourfold import InputError
from fourfold.analysis.categories import is_rating
from fourfold.analysis.results import Results
from fourfold.analysis.topics import TOPICS
from fourfold.report.contents import SECTIONS
from fourfold.report.wording.notices import notices
from fourfold.samples import SAMPLES
from fourfold_app.design.question import Question
from fourfold_app.state.document import Document
from fourfold_app.widgets.card import Card
from fourfold_app.widgets.controls import button, configured, label
from fourfold_app.widgets.layouts import STRETCH, column, holding, order_tabs, row
from fourfold_app.widgets.shield import shielded
from fourfold_app.window.file_actions import FileCommands
from fourfold_app.window.pages.blocks_page import BlocksPage, PopulationPage, section_page, summary_blocks
from fourfold_app.window.pages.cutoff import CutoffPage, ThresholdsPage
from fourfold_app.window.pages.headline import Headline, Notices
from fourfold_app.window.pages.overview import OverviewPage
from fourfold_app.window.pages.page import Page
from fourfold_app.window.pages.paste_review import PasteReview
from fourfold_app.window.pages.tab_bars import TabBars

if TYPE_CHECKING:
    from fourfold_app.window.pages.data import DataPage

DATA = "data"
PROMPTS = {
    "tables": "Type or paste the four counts, and the results appear here.",
    "paired": "Type how many subjects of each class were positive on both tests, on only one, and on neither.",
    "studies": "Type, paste or open a sheet with a row for each study.",
    "ratings": "Type or paste the positives and negatives in each category.",
    "file": "Open a file of labels and scores, or drop one here.",
}


@dataclass(frozen=True)
class Tab:
    title: str
    applies: Callable[[Results], object]
    build: Callable[[Document], Page]
    under: str = ""
    """The title of the tab that it shares with other pages."""


def _data_page(document: Document) -> Page:
    # Imported here, since typed counts should not wait for Arrow to load.
    from fourfold_app.window.pages.data import DataPage

    return DataPage(document)


def _section(key: str, under: str = "") -> Tab:
    return Tab(SECTIONS[key].title, TOPICS[key].applies, section_page(key), under)


def _has_scores(results: Results) -> bool:
    return bool(results.focus.scored)


def _has_stretches(results: Results) -> bool:
    return bool((column := results.focus.scored) and (column.zones or column.bands))


TABS = {
    "metrics": Tab("Overview", lambda _: True, OverviewPage),
    "studies": _section("studies"),
    "cutoff": Tab("Plots", _has_scores, CutoffPage, "Cut-off"),
    "thresholds": Tab("All cut-offs", _has_scores, ThresholdsPage, "Cut-off"),
    "zones": replace(_section("zones", "Cut-off"), applies=_has_stretches),
    "payoff": _section("payoff", "Cut-off"),
    "categories": replace(_section("categories", "Cut-off"), applies=lambda results: is_rating(results.focus)),
    "ranking": _section("ranking"),
    "compare": _section("compare", "Compare"),
    "formulas": _section("formulas", "Compare"),
    "validation": _section("validation", "Groups"),
    "folds": _section("folds", "Groups"),
    "subgroups": _section("subgroups", "Groups"),
    "probabilities": _section("probabilities"),
    "population": replace(_section("population"), build=PopulationPage),
    DATA: Tab("Data", lambda results: results.project.source == "file", _data_page),
    "summary": Tab("Report", lambda _: True, lambda document: BlocksPage(document, summary_blocks)),
}


class _Veil(QWidget):
    """Dims what is under it."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()

    @shielded
    def paintEvent(self, event: QPaintEvent) -> None:
        colour = self.palette().window().color()
        colour.setAlphaF(0.65)
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), colour)


class ResultsPane(QWidget):
    def __init__(self, document: Document, files: FileCommands) -> None:
        super().__init__()
        self._document = document
        self.prompt = label(wrap=True, scale=1.25)
        self.prompt.setAlignment(Qt.AlignmentFlag.AlignCenter)
        samples = (button(name, partial(files.open_sample, name)) for name in SAMPLES)
        self._offers = holding(
            column(
                row(STRETCH, button("Open a file…", files.choose_file), STRETCH),
                row(STRETCH, label("Or try a sample", tone="faint"), STRETCH),
                row(STRETCH, *samples, STRETCH),
                spacing=12,
            )
        )
        self._empty = holding(column(STRETCH, self.prompt, self._offers, STRETCH, STRETCH, spacing=18))
        self.headline, self.notices, self.question = (
            Headline(partial(self.show_tab, "summary")),
            Notices(self._remedy),
            Question(document),
        )
        self.bars = TabBars({key: (tab.title, tab.under or tab.title) for key, tab in TABS.items()}, self.show_tab)
        self._key, self._keys = "metrics", ["metrics"]
        self.pages: dict[str, Page] = {}
        self._chosen = ""
        """The tab that the user last asked for. A question about the data shows the Data tab meanwhile."""
        self._drawn: tuple[str, Results] | None = None
        self._stack, self._top = (
            QStackedWidget(),
            configured(
                QStackedWidget(), sizePolicy=QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
            ),
        )
        self._top.addWidget(self.headline)
        self._top.addWidget(holding(column(self.question, margin=6)))
        self._filled = holding(column(self._top, column(self.bars, self._stack, spacing=0), margin=6, spacing=2))
        self.veil = _Veil(self)
        self.review = PasteReview(document)
        self._reviewing = holding(column(self.review))
        self._reviewing.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._reviewing.setContentsMargins(12, 8, 12, 0)
        self.setLayout(column(self._reviewing, self._empty, self._filled, spacing=0))
        self.question.cell_wanted.connect(document.cell_wanted)
        self.question.layout_wanted.connect(files.change_layout)
        document.cell_wanted.connect(lambda name, position: self._data().edit_cell(name, position))
        document.rows_wanted.connect(self._show_rows)
        document.loaded.connect(self._start_afresh)
        # Built while the user is still looking at the empty window, the first tab costs the first result nothing.
        QTimer.singleShot(100, self, lambda: self.page)

    @property
    def page(self) -> Page:
        if self._key not in self.pages:
            self.pages[self._key] = TABS[self._key].build(self._document)
            self._stack.addWidget(self.pages[self._key])
            order_tabs(self.window())
        return self.pages[self._key]

    def _start_afresh(self) -> None:
        for page in self.pages.values():
            page.start_afresh()
        self._chosen = ""
        self.redraw()

    def show_tab(self, key: str) -> None:
        self._chosen = key
        self.refresh()

    def turn(self, step: int) -> None:
        """To the next or the previous tab, which then takes the keyboard."""
        self.show_tab(self._keys[(self._keys.index(self._key) + step) % len(self._keys)])
        self.bars.first.setFocus()

    def _data(self) -> DataPage:
        self.show_tab(DATA)
        return cast("DataPage", self.page)

    def _show_rows(self, name: str) -> None:
        from fourfold.analysis.outcomes import Showing

        self._data().show_rows(Showing[name.upper()])

    def _remedy(self, remedy: str) -> None:
        project = self._document.project
        if remedy == "flip":
            self._document.edit(project.with_direction(not project.options[project.current].lower))
        elif remedy == "rows":
            self._show_rows("left_out")
        else:
            self.show_tab(remedy)

    def shown_tabs(self) -> list[str]:
        return self._keys

    def redraw(self) -> None:
        self._drawn = None
        self.refresh()

    def _show_prompt(self) -> None:
        document = self._document
        problem, waiting = document.analysis.problem, bool(document.analysis.pending)
        busy = "The analysis was cancelled." if document.paused else "Analysing…"
        project = document.project
        prompt = PROMPTS[project.kind if project.source == "counts" else project.source]
        if project.uses("tables") and project.tables[project.current].form != "counts":
            prompt = "Fill in the four fields, and the results appear here."
        self.prompt.setText(problem.message if problem else busy if waiting else prompt)
        self._offers.setVisible(not problem and not waiting)

    def _show_tabs(self, keys: list[str]) -> None:
        self._key, self._keys = self._chosen if self._chosen in keys else keys[0], keys
        self.bars.show_pages(keys, self._key)

    def refresh(self) -> None:
        document, shown, current = self._document, self._document.shown, self._document.analysis
        has_table = current.project.source == "file" and bool(current.project.frame)
        only_data = has_table and not shown and bool(current.question or self._chosen == DATA)
        self.review.refresh()
        self._reviewing.setVisible(not self.review.isHidden())
        self._empty.setVisible(not shown and not only_data)
        self._filled.setVisible(bool(shown) or only_data)
        if self.veil.isHidden() == (outdated := bool(shown) and document.outdated):
            self.veil.setVisible(outdated)
            self.veil.raise_()
            self._guard_cards()
        self.notices.refresh(notices(shown, (shown.focus,)) if shown else [])
        self._top.setCurrentIndex(0 if shown else 1)
        if shown:
            self.headline.refresh(shown, document.verdicts())
            self._show_tabs([key for key, tab in TABS.items() if tab.applies(shown)])
        elif only_data:
            self.question.show_error(current.problem or InputError("Analysing…"))
            self._show_tabs([DATA])
        else:
            return self._show_prompt()
        return self._show_page(current if self._key == DATA or not shown else shown)

    def _show_page(self, results: Results) -> None:
        self._stack.setCurrentWidget(self.page)
        if self._drawn and self._drawn[0] != self._key:
            self.pages[self._drawn[0]].release()
        if not self._drawn or self._drawn[0] != self._key or self._drawn[1] is not results:
            self._drawn = self._key, results
            self.page.refresh(results)
            if not self.veil.isHidden():
                self._guard_cards()

    def _guard_cards(self) -> None:
        """Outdated figures cannot be copied or saved."""
        for card in self.findChildren(Card):
            card.allow_commands(self.veil.isHidden())

    @shielded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self.veil.resize(event.size())
