"""The first tab: the ROC plot beside the metrics, with the selected one explained."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from fourfold.analysis import metrics
from fourfold.analysis.measure import Measure
from fourfold.analysis.results import Results
from fourfold.report.contents import main_figure
from fourfold.report.sections import overview
from fourfold.report.sections.studies import pooled_table
from fourfold.report.wording import display
from fourfold.report.wording.glossary import explain
from fourfold_app.state.document import Document
from fourfold_app.widgets.controls import label, link, looking, show_text
from fourfold_app.widgets.icons import BLUE, icon
from fourfold_app.widgets.layouts import STRETCH, column, row, shared
from fourfold_app.widgets.table_view import TableView
from fourfold_app.window.pages.figure_choice import FigureChoice
from fourfold_app.window.pages.page import Page


class OverviewPage(Page):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._analysis: Results | None = None
        self._measures: dict[str, Measure] = {}
        self._unfolded = False
        self.roc, self.metrics = self.plot(), TableView(narrow=True, leading=12)
        self.choose = self.metrics.add_command(
            "Choose the figures…", "faders-horizontal", lambda: FigureChoice(document, self.metrics.title)
        )
        self.unfold = link("", self._toggle)
        self.explanation, self.formula = (
            label(wrap=True, tone="faint", scale=0.92),
            label(wrap=True, bold=True, scale=0.92),
        )
        for text in (self.explanation, self.formula):
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._well = looking(QFrame(), "well")
        self._well.setLayout(column(self.explanation, self.formula, margin=9, spacing=4))
        self.metrics.body.addLayout(row(self.unfold, STRETCH))
        self.metrics.body.addWidget(self._well)
        self.metrics.selected.connect(self._explain)
        self.setLayout(row(shared({self.roc: 15, self.metrics: 14}), margin=6))

    def _toggle(self) -> None:
        self._unfolded = not self._unfolded
        if self._analysis:
            self.refresh(self._analysis)

    def refresh(self, analysis: Results) -> None:
        self._analysis, c, pooled = analysis, analysis.focus, analysis.pooling
        self.roc.show_block(main_figure(analysis, c))
        items: list[Measure | str] = [*metrics.chosen(c, metrics.row_keys(c.settings))]
        if self._unfolded:
            items = overview.every_metric(c)
        self._measures = {} if pooled else {each.key: each for each in items if isinstance(each, Measure)}
        title = overview.titled(analysis, "Metrics", c) if len(analysis.classifiers) > 1 else "Metrics"
        self.metrics.show_block(pooled_table(analysis) if pooled else overview.counted_table(c, title, items))
        self.metrics.show_command(self.choose, not pooled and not analysis.settings.no_reference)
        self.unfold.setVisible(not pooled)
        self.unfold.setText("Only the chosen metrics" if self._unfolded else "All metrics and tests")
        self.unfold.setIcon(icon("caret-up" if self._unfolded else "caret-right", BLUE))
        if not self.metrics.current_key and not pooled:
            self.metrics.grid.setCurrentCell(int(self._unfolded), 0)
        self._explain()

    def _explain(self) -> None:
        shown = self._measures.get(self.metrics.current_key)
        self._well.setVisible(bool(shown))
        if not self._analysis or not shown:
            return
        term, result = explain(self._analysis.focus, shown.key), shown.result
        others = f"Also called {term.other_names}." if term.other_names else ""
        method = (
            f"Interval: {result.method}." if result.lower is not None else result.method and f"Method: {result.method}."
        )
        self.explanation.setText(
            " ".join(filter(None, (term.meaning, term.caveat, others, method, display.sentence(result.note))))
        )
        show_text(self.formula, term.formula)
