"""The first tab: the ROC plot beside the metrics, with the selected one explained."""

from PySide6.QtCore import Qt

from fourfold.analysis.measure import flattened
from fourfold.analysis.metrics import families
from fourfold.analysis.results import Results
from fourfold.report.contents import main_figure
from fourfold.report.sections.overview import metrics_table
from fourfold.report.sections.studies import pooled_table
from fourfold.report.wording import display
from fourfold.report.wording.glossary import explain
from fourfold_app.state.document import Document
from fourfold_app.widgets.controls import label
from fourfold_app.widgets.layouts import row, shared
from fourfold_app.widgets.table_view import TableView
from fourfold_app.window.pages.page import Page


class OverviewPage(Page):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._analysis: Results | None = None
        self.roc, self.metrics = self.plot(), TableView(narrow=True)
        self.explanation = label(wrap=True)
        self.explanation.setMargin(6)
        self.explanation.setAutoFillBackground(True)
        self.explanation.setBackgroundRole(self.explanation.palette().ColorRole.Window)
        self.explanation.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.metrics.body.addWidget(self.explanation)
        self.metrics.selected.connect(self._explain)
        self.setLayout(row(shared({self.roc: 8, self.metrics: 7}), margin=6))

    def refresh(self, analysis: Results) -> None:
        self._analysis = analysis
        self.roc.show_block(main_figure(analysis, analysis.focus))
        pooled = analysis.pooling
        self.metrics.show_block(pooled_table(analysis) if pooled else metrics_table(analysis, analysis.focus))
        self.explanation.setVisible(not pooled)
        self._explain()

    def _explain(self) -> None:
        key = self.metrics.current_key
        if not self._analysis or not key or self.explanation.isHidden():
            self.explanation.setText("Select a row to see what it means and how it is worked out.")
            return
        term = explain(self._analysis.focus, key)
        result = next(m.result for m in flattened(families(self._analysis.focus)) if m.key == key)
        lines = (
            f"{term.name} (also {term.other_names})" if term.other_names else term.name,
            f"{term.meaning} {term.caveat}",
            term.formula,
            " ".join(filter(None, (result.method and f"Method: {result.method}.", display.sentence(result.note)))),
        )
        self.explanation.setText("\n".join(filter(None, lines)))
