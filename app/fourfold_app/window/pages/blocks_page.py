"""The tabs that are a column of tables, plots and notes."""

from bisect import bisect_left
from collections.abc import Callable
from itertools import groupby
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider, QWidget

from fourfold.analysis.requirements import judged
from fourfold.analysis.results import Results
from fourfold.analysis.topics import TOPICS
from fourfold.report.blocks import Block, Note, Table
from fourfold.report.contents import SECTIONS, diagrams
from fourfold.report.figure import Figure
from fourfold.report.sections import requirements
from fourfold.report.sections.population import blocks_at
from fourfold.report.wording.command import command
from fourfold.report.wording.methods import methods
from fourfold.report.wording.notices import notices
from fourfold.report.wording.summary import summary
from fourfold.sentences import percent
from fourfold_app.plots.plot_view import PlotView
from fourfold_app.state.document import Document
from fourfold_app.widgets.card import NoteView
from fourfold_app.widgets.controls import configured, label
from fourfold_app.widgets.layouts import STRETCH, column, holding, order_tabs, row, scrolled
from fourfold_app.widgets.table_view import TableView
from fourfold_app.window.inputs.settings import SettingField
from fourfold_app.window.pages.page import Page

PLOTS_ACROSS = 3
# The prevalences along the slider.
STOPS = [n / 10**places for places in (4, 3) for n in range(1, 10)] + [n / 100 for n in range(1, 100)]


def _is_plot_and_narrow_table(blocks: list[Block]) -> bool:
    return [type(block) for block in blocks] == [Figure, Table] and all(
        len(block.columns) <= 3 for block in blocks if isinstance(block, Table)
    )


class BlocksPage(Page):
    """Views are reused, since building a plot costs far more than redrawing one."""

    def __init__(
        self, document: Document, blocks: Callable[[Results], list[Block]], top: QWidget | None = None
    ) -> None:
        super().__init__(document)
        self._blocks = blocks
        self.views: list[Any] = []
        self._shape: tuple[list[type], bool] = [], False
        self._forests = False
        self._stack = column(spacing=8)
        self.setLayout(column(scrolled(holding(column(*[top] * bool(top), self._stack, STRETCH, margin=6)))))

    def refresh(self, analysis: Results) -> None:
        blocks = self._blocks(analysis)
        self._forests = any(isinstance(block, Figure) and block.rows for block in blocks)
        shape, abreast = list(map(type, blocks)), _is_plot_and_narrow_table(blocks)
        if (shape, abreast) != self._shape:
            self._arrange(shape, abreast)
        plots = shape.count(Figure)
        for view, block in zip(self.views, blocks, strict=False):
            view.show_block(block)
            if isinstance(block, Figure):
                labels = sum(bool(layer.label) for layer in block.layers)
                view.setMinimumHeight(
                    104 + 19 * max(block.rows, 2)
                    if block.rows
                    else (300 if plots >= PLOTS_ACROSS else 370)
                    + 14 * min(labels, 14) * (labels > 3 or plots >= PLOTS_ACROSS)
                )

    def _arrange(self, shape: list[type], abreast: bool) -> None:
        makers: dict[type, tuple[type, Callable[[], QWidget]]] = {
            Figure: (PlotView, self.plot),
            Table: (TableView, TableView),
            Note: (NoteView, NoteView),
        }
        spare, self.views, self._shape = self.views, [], (shape, abreast)
        while item := self._stack.takeAt(0):
            if old_line := item.layout():
                # Left in the old line, a view would keep its old height in the new one.
                for view in spare:
                    old_line.removeWidget(view)
                old_line.deleteLater()
        for kind, run in groupby(shape):
            view_type, make = makers[kind]
            size = len(list(run))
            across = PLOTS_ACROSS if size % 2 and not self._forests else 2
            for position in range(size):
                if (kind is not Figure or position % across == 0) and not (abreast and self.views):
                    self._stack.addLayout(line := row(spacing=8))
                view = (
                    next((spare.pop(at) for at, old in enumerate(spare) if isinstance(old, view_type)), None) or make()
                )
                line.addWidget(view, 3 if kind is Table else 2)
                view.show()
                self.views.append(view)
        for view in spare:
            view.hide()
        self.views += spare
        order_tabs(self.window())


def section_page(key: str) -> Callable[[Document], Page]:
    def blocks(analysis: Results) -> list[Block]:
        return SECTIONS[key].blocks(analysis, (analysis.focus,)) or [
            Note("Nothing to show yet", _why_empty(key, analysis))
        ]

    return lambda document: BlocksPage(document, blocks)


def _why_empty(key: str, analysis: Results) -> str:
    return (
        "It is being computed."
        if analysis.pending
        else f"{SECTIONS[key].title} does not apply to {analysis.focus.name}."
    )


class PopulationPage(BlocksPage):
    """Until a prevalence is entered it shows the sample's, which changes nothing elsewhere."""

    def __init__(self, document: Document) -> None:
        self.prevalence = SettingField(document, "prevalence")
        self.prevalence.setFixedWidth(150)
        self.slider = configured(
            QSlider(Qt.Orientation.Horizontal), maximum=len(STOPS) - 1, accessibleName="Prevalence"
        )
        self.slider.valueChanged.connect(
            lambda at: document.edit(document.project.with_settings(prevalence=STOPS[at]), "prevalence")
        )
        self.slider.sliderReleased.connect(document.end_gesture)
        top = holding(row(label("Prevalence where you will test"), self.slider, self.prevalence, margin=4, spacing=12))
        super().__init__(document, self._at_prevalence, top)

    @staticmethod
    def _at_prevalence(analysis: Results) -> list[Block]:
        c = analysis.focus
        if not analysis.settings.prevalence and c.prevalence in (0, 1):
            return [Note("Both classes are needed", "The sample has only one, so it says nothing about a population.")]
        return blocks_at(analysis, c, analysis.settings.prevalence or _rounded(c.prevalence))

    def refresh(self, analysis: Results) -> None:
        own = _rounded(analysis.focus.prevalence)
        self.prevalence.refresh()
        self.prevalence.entry.setPlaceholderText(f"{percent(own)}, as sampled")
        self.slider.blockSignals(True)
        self.slider.setValue(min(bisect_left(STOPS, analysis.settings.prevalence or own), len(STOPS) - 1))
        self.slider.blockSignals(False)
        super().refresh(analysis)


def _rounded(share: float) -> float:
    return share if (rounded := float(f"{share:.3g}")) == 1 else rounded


def summary_blocks(analysis: Results) -> list[Block]:
    said = "\n".join(notice.text for notice in notices(analysis, (analysis.focus,)))
    return [
        *([requirements.table(analysis, verdicts)] if (verdicts := judged(analysis)) else []),
        Note("Summary", summary(analysis)),
        *[Note("Notices", said)] * bool(said),
        *diagrams(analysis),
        *(SECTIONS["rows"].blocks(analysis, (analysis.focus,)) if TOPICS["rows"].applies(analysis) else ()),
        Note("Methods", methods(analysis)),
        Note("Equivalent command", command(analysis), code=True),
    ]
