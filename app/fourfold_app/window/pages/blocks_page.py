"""The tabs that are a column of tables, plots and notes."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby
from typing import Any

from PySide6.QtCore import Qt, QTimer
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
from fourfold_app.state.jobs import Job
from fourfold_app.widgets.card import NoteView
from fourfold_app.widgets.controls import configured, label
from fourfold_app.widgets.layouts import STRETCH, column, holding, order_tabs, row, scrolled
from fourfold_app.widgets.table_view import TableView
from fourfold_app.window.inputs.settings import SettingField
from fourfold_app.window.pages.page import Page

PLOTS_ACROSS = 3
# The blocks of more classifiers than this, or of groups, are made on a worker.
FEW = 4
# The prevalences along the slider.
STOPS = [n / 10**places for places in (4, 3) for n in range(1, 10)] + [n / 100 for n in range(1, 100)]


def _is_plot_and_narrow_table(blocks: list[Block]) -> bool:
    return [type(block) for block in blocks] == [Figure, Table] and all(
        len(block.columns) <= 3 for block in blocks if isinstance(block, Table)
    )


def _height(figure: Figure, crowded: bool) -> int:
    if figure.rows:
        return 104 + 19 * max(figure.rows, 2)
    labels = sum(bool(layer.label) for layer in figure.layers)
    legend = 14 * min(labels, 14) if labels > 3 or crowded else 0
    return (300 if crowded else 370) + legend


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
        self._shown = holding(column(*([top] if top else []), self._stack, STRETCH, margin=6))
        self.setLayout(column(scrolled(self._shown)))
        self._is_current = False
        self._waiting: Results | None = None
        """The latest results, until the page has arrived."""
        self._job: Job | None = None
        self._steps: Iterator[None] = iter(())
        self._stepper = QTimer(self, interval=1)
        self._stepper.timeout.connect(self._advance)

    @property
    def busy(self) -> bool:
        return self._waiting is not None and not (self._job and self._job.cancelled)

    def release(self) -> None:
        self._stepper.stop()
        if self._job:
            self._job.cancel()
        self._is_current, self._waiting, self._job, self._steps = False, None, None, iter(())
        self._hold_back(False)

    def _hold_back(self, held: bool) -> None:
        """From the eye, and from the keyboard too."""
        self._shown.setEnabled(not held)
        self._shown.setUpdatesEnabled(not held)

    def refresh(self, analysis: Results) -> None:
        """An edit shows at once. On arrival every view has to be drawn, so that is done in steps, out of sight."""
        if self._is_current:
            for _ in self._fill(self._blocks(analysis)):
                pass
            return
        is_under_way, self._waiting = self.busy, analysis
        if is_under_way:
            return
        self._hold_back(True)
        for view in self.findChildren(PlotView):
            view.chart.figure = None
        if len(analysis.classifiers) > FEW or analysis.groups:
            arrive = partial(self._arrive, analysis)
            self._job = self.document.jobs.start("", lambda _: self._blocks(analysis), arrive, lambda _: self.release())
        else:
            self._arrive(analysis)

    def _advance(self) -> None:
        try:
            next(self._steps, None)
        except Exception:
            self.release()
            raise

    def _arrive(self, analysis: Results, blocks: list[Block] | None = None) -> None:
        def steps() -> Iterator[None]:
            yield from self._fill(self._blocks(analysis) if blocks is None else blocks)
            latest = self._waiting
            self.release()
            self._is_current = True
            if latest and latest is not analysis:
                self.refresh(latest)

        self._steps = steps()
        self._stepper.start()

    def _fill(self, blocks: list[Block]) -> Iterator[None]:
        """The plots come last, once their sizes are settled."""
        self._forests = any(isinstance(block, Figure) and block.rows for block in blocks)
        shape, abreast = list(map(type, blocks)), _is_plot_and_narrow_table(blocks)
        if (shape, abreast) != self._shape:
            yield from self._arrange(shape, abreast)
        for view, block in zip(self.views, blocks, strict=False):
            if isinstance(block, Figure):
                view.setMinimumHeight(_height(block, crowded=shape.count(Figure) >= PLOTS_ACROSS))
            else:
                view.show_block(block)
                yield
        yield
        for view, block in zip(self.views, blocks, strict=False):
            if isinstance(block, Figure):
                view.show_block(block)
                yield

    def _arrange(self, shape: list[type], abreast: bool) -> Iterator[None]:
        makers: dict[type, tuple[type, Callable[[], QWidget]]] = {
            Figure: (PlotView, self.plot),
            Table: (TableView, TableView),
            Note: (NoteView, NoteView),
        }
        for view_type, make in (makers[kind] for kind in dict.fromkeys(shape)):
            needed = sum(makers[kind][0] is view_type for kind in shape)
            while sum(isinstance(view, view_type) for view in self.views) < needed:
                self.views.append(view := make())
                view.setParent(self._shown)
                yield
        spare, self.views, self._shape = self.views, [], (shape, abreast)
        while item := self._stack.takeAt(0):
            if old_line := item.layout():
                # Left in the old line, a view would keep its old height in the new one.
                for view in spare:
                    old_line.removeWidget(view)
                old_line.deleteLater()
        for kind, run in groupby(shape):
            view_type = makers[kind][0]
            size = len(list(run))
            across = PLOTS_ACROSS if size % 2 and not self._forests else 2
            for position in range(size):
                if (kind is not Figure or position % across == 0) and not (abreast and self.views):
                    self._stack.addLayout(line := row(spacing=8))
                view = next(spare.pop(at) for at, old in enumerate(spare) if isinstance(old, view_type))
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
        *([Note("Notices", said)] if said else []),
        *diagrams(analysis),
        *(SECTIONS["rows"].blocks(analysis, (analysis.focus,)) if TOPICS["rows"].applies(analysis) else ()),
        Note("Methods", methods(analysis)),
        Note("Equivalent command", command(analysis), code=True),
    ]
