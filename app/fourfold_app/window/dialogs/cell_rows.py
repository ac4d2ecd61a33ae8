"""The rows behind one cell of the 2×2 table."""

from fourfold.analysis.metrics import cell_names
from fourfold.report.wording import display
from fourfold.report.writers.listings import CellRows
from fourfold.sentences import counted
from fourfold_app.state.document import Document
from fourfold_app.widgets.controls import Dialog, complain
from fourfold_app.widgets.layouts import column
from fourfold_app.widgets.listing_view import ListingView
from fourfold_app.window.exporting import export_listing


class CellRowsDialog(Dialog):
    def __init__(self, document: Document, cell: str) -> None:
        data, c = document.analysis.data, document.analysis.focus
        assert data
        name = cell_names(c.settings)[cell]
        super().__init__(document.window, name)

        def export() -> None:
            if self.view.listing is not None:
                export_listing(self, document, self.view.listing, name.lower())

        self.view = ListingView(export)
        self.setLayout(column(self.view, self.buttons(), margin=8))
        self.resize(640, 460)
        where = f"{c.name} {display.rule(c.scored)}" if c.scored else c.name

        def show(rows: CellRows) -> None:
            self.view.show_listing(f"{name} of {where}: {counted(len(rows), 'row')}", rows)

        job = document.jobs.start(
            "Finding the rows", lambda _: CellRows.of(data, c, cell), show, lambda e: complain(self, e)
        )
        self.finished.connect(lambda _: job.cancel())
