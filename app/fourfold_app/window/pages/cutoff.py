"""The tabs for choosing a cut-off: four linked plots, and the table of every cut-off."""

from fourfold.analysis.results import Results
from fourfold.report.sections import cutoff, overview
from fourfold.report.sections.distributions import by_cutoff_figure, distribution_figure
from fourfold.report.sections.ranking import precision_recall_figure
from fourfold.report.sections.roc import own_roc_figure
from fourfold.report.writers.listings import Thresholds
from fourfold.stats.curve.curve import Curve
from fourfold.stats.result import Floats
from fourfold_app.state.document import Document
from fourfold_app.state.jobs import Job
from fourfold_app.widgets.controls import complain
from fourfold_app.widgets.layouts import column, shared
from fourfold_app.widgets.listing_view import ListingView
from fourfold_app.widgets.table_view import TableView
from fourfold_app.window.exporting import export_listing
from fourfold_app.window.pages.page import Page

# Fewer rows than this are listed without a visible wait.
LISTED_AT_ONCE = 100_000


class CutoffPage(Page):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.roc, self.recall, self.scores, self.metrics = (self.plot() for _ in range(4))
        self.roc.legend = self.recall.legend = False
        self.table = TableView(narrow=True)
        top, bottom = shared({self.roc: 8, self.recall: 9, self.table: 12}), shared({self.scores: 1, self.metrics: 1})
        self.setLayout(column(shared({top: 6, bottom: 5}, across=False), margin=6))

    def refresh(self, analysis: Results) -> None:
        c, curves = analysis.focus, not analysis.settings.no_reference
        self.roc.setVisible(curves)
        self.recall.setVisible(curves)
        if curves:
            self.roc.show_block(own_roc_figure(analysis, c))
            self.recall.show_block(precision_recall_figure(analysis, (c,), c))
        self.scores.show_block(distribution_figure(analysis, c))
        self.metrics.show_block(by_cutoff_figure(analysis, c))
        self.table.show_block(cutoff.cutoff_table(analysis, c))


class ThresholdsPage(Page):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._curve: Curve | None = None
        self._cutoffs: Floats | None = None
        self._listing: Thresholds | None = None
        self._job: Job | None = None
        self.view = ListingView(self._export)
        self.view.chosen.connect(self._choose)
        self.setLayout(column(self.view, margin=6))

    def refresh(self, analysis: Results) -> None:
        c = analysis.focus
        assert c.scored
        curve = c.scored.curve
        if curve is not self._curve or (self._job and self._job.cancelled):
            self.release()
            self._curve = curve
            if curve.rows < LISTED_AT_ONCE:
                self._cutoffs = curve.all_cutoffs()
            else:
                self._job = self.document.jobs.start(
                    "Listing cut-offs", lambda _: curve.all_cutoffs(), self._listed, lambda e: complain(self, e)
                )
        if self._cutoffs is None:
            return self.view.show_listing("Listing the cut-offs…", None)
        if not self._listing or (self._listing.classifier.settings, self._listing.classifier.name) != (
            c.settings,
            c.name,
        ):
            self._listing = Thresholds(c, self._cutoffs)
        title = overview.titled(analysis, f"All {len(self._listing):,} cut-offs", c)
        return self.view.show_listing(title, self._listing, self._listing.row_of(c.scored.cutoff.value))

    def release(self) -> None:
        if self._job:
            self._job.cancel()
        self._curve = self._cutoffs = self._listing = self._job = None
        self.view.show_listing("", None)

    def _listed(self, cutoffs: Floats) -> None:
        self._cutoffs = cutoffs
        shown = self.document.shown
        if shown and shown.focus.scored and shown.focus.scored.curve is self._curve:
            self.refresh(shown)

    def _choose(self, at: int) -> None:
        if self._listing:
            self.document.pick_cutoff(float(self._listing.cutoffs[at]), "step")

    def _export(self) -> None:
        if listing := self._listing:
            export_listing(self, self.document, lambda _: listing, "cut-offs")
