"""The results. Only the tab on show is refreshed, and a tab is built when it is first shown."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from fourfold.analysis.categories import is_rating
from fourfold.analysis.results import Results
from fourfold.analysis.topics import TOPICS
from fourfold.report.contents import SECTIONS
from fourfold.report.wording.notices import notices
from fourfold.samples import SAMPLES
from fourfold_app.state.document import Document
from fourfold_app.widgets.card import Card
from fourfold_app.widgets.controls import button, label
from fourfold_app.widgets.layouts import STRETCH, column, holding, order_tabs, row
from fourfold_app.widgets.shield import shielded
from fourfold_app.window.file_actions import FileCommands
from fourfold_app.window.pages.cutoff import CutoffPage, ThresholdsPage
from fourfold_app.window.pages.headline import Headline, Notices
from fourfold_app.window.pages.overview import OverviewPage
from fourfold_app.window.pages.page import BlocksPage, Page, PopulationPage, section_page, summary_blocks

PROMPTS = {
    "counts": "Type the four counts, and the results appear here.",
    "ratings": "Type or paste the positives and negatives in each category.",
    "file": "Open a file of labels and scores, or drop one here.",
}


@dataclass(frozen=True)
class Tab:
    title: str
    applies: Callable[[Results], object]
    build: Callable[[Document], Page]


def _tabs() -> dict[str, Tab]:
    """Each report section is a tab. A few have a layout of their own."""
    tabs = {}
    for key, section in SECTIONS.items():
        tabs[key] = Tab(
            section.title, TOPICS[key].applies, PopulationPage if key == "population" else section_page(key)
        )
        if key == "cutoff":
            tabs["thresholds"] = Tab("All cut-offs", lambda analysis: analysis.focus.scored, ThresholdsPage)
    return tabs | {
        "metrics": Tab("Overview", lambda _: True, OverviewPage),
        "cutoff": Tab("Cut-off", lambda analysis: analysis.focus.scored, CutoffPage),
        "categories": Tab("Categories", lambda analysis: is_rating(analysis.focus), section_page("categories")),
        "summary": Tab("Summary", lambda _: True, lambda document: BlocksPage(document, summary_blocks)),
    }


TABS = _tabs()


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
        self.headline, self.notices = Headline(), Notices(self._remedy)
        self.bar = QTabBar(expanding=False)
        self.bar.setAccessibleName("Results")
        for tab in TABS.values():
            self.bar.addTab(tab.title)
        self.bar.currentChanged.connect(self._show_page)
        self.pages: dict[str, Page] = {}
        self._drawn: dict[str, Results] = {}
        self._stack = QStackedWidget()
        self._filled = holding(column(self.headline, self.notices, column(self.bar, self._stack, spacing=0), margin=6))
        self.veil = _Veil(self)
        self.setLayout(column(self._empty, self._filled))
        self._arranging = False
        document.loaded.connect(lambda: self.bar.setCurrentIndex(0))
        # Built while the user is still looking at the empty window, the first tab costs the first result nothing.
        QTimer.singleShot(100, self, lambda: self.page)

    @property
    def page(self) -> Page:
        key = list(TABS)[self.bar.currentIndex()]
        if key not in self.pages:
            self.pages[key] = TABS[key].build(self._document)
            self._stack.addWidget(self.pages[key])
            order_tabs(self.window())
        return self.pages[key]

    def show_tab(self, key: str) -> None:
        self.bar.setCurrentIndex(list(TABS).index(key))

    def turn(self, step: int) -> None:
        """To the next or the previous tab, which then takes the keyboard."""
        visible = [index for index in range(self.bar.count()) if self.bar.isTabVisible(index)]
        self.bar.setCurrentIndex(visible[(visible.index(self.bar.currentIndex()) + step) % len(visible)])
        self.bar.setFocus()

    def _remedy(self, remedy: str) -> None:
        project = self._document.project
        if remedy == "flip":
            self._document.edit(project.with_options(project.current, lower=not project.options[project.current].lower))
        else:
            self.show_tab(remedy)

    def redraw(self) -> None:
        self._drawn.clear()
        self.refresh()

    def refresh(self) -> None:
        document, shown = self._document, self._document.shown
        self._empty.setVisible(not shown)
        self._filled.setVisible(bool(shown))
        if self.veil.isHidden() == (outdated := bool(shown) and document.outdated):
            self.veil.setVisible(outdated)
            self.veil.raise_()
            self._guard_cards()
        if not shown:
            waiting = document.analysis.pending or document.analysis.problem
            busy = str(
                document.analysis.problem or ("The analysis was cancelled." if document.paused else "Analysing…")
            )
            self.prompt.setText(busy if waiting else PROMPTS[document.project.source])
            self._offers.setVisible(not waiting)
            return
        self.headline.refresh(shown.focus, several=len(shown.classifiers) > 1)
        # A notice that came or went during a drag would move the plot under the pointer.
        if not document.dragging:
            self.notices.refresh(notices(shown, (shown.focus,)))
        self._arranging = True
        if not list(TABS.values())[self.bar.currentIndex()].applies(shown):
            self.bar.setCurrentIndex(0)
        for index, tab in enumerate(TABS.values()):
            if self.bar.isTabVisible(index) != (applies := bool(tab.applies(shown))):
                self.bar.setTabVisible(index, applies)
        self._arranging = False
        self._show_page()

    def _show_page(self) -> None:
        shown, key = self._document.shown, list(TABS)[self.bar.currentIndex()]
        if shown and not self._arranging:
            self._stack.setCurrentWidget(self.page)
            if self._drawn.get(key) is not shown:
                self._drawn = {key: shown}
                self.page.refresh(shown)
                if not self.veil.isHidden():
                    self._guard_cards()

    def _guard_cards(self) -> None:
        """Outdated figures cannot be copied or saved."""
        for card in self.findChildren(Card):
            card.allow_commands(self.veil.isHidden())

    @shielded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self.veil.resize(event.size())
