"""The file in use: what was read from it, and the counts at the cut-off."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from fourfold.report.sections.rows import short_account
from fourfold_app.state.document import Document
from fourfold_app.widgets.controls import ElidedLabel, button, choice, label, select, set_options
from fourfold_app.widgets.layouts import column, form, holding, row
from fourfold_app.window.dialogs.cell_rows import CellRowsDialog
from fourfold_app.window.file_actions import FileCommands
from fourfold_app.window.inputs.grid import CountsGrid


class DataPanel(QWidget):
    def __init__(self, document: Document, files: FileCommands) -> None:
        super().__init__()
        self._document = document
        hint = label(
            "Open or drop a CSV, Excel, ODS or Parquet file with a column of truth and one of scores or "
            "predicted labels.",
            wrap=True,
        )
        self._empty = holding(
            column(hint, row(button("Open a file…", files.choose_file), button("Paste a table", files.paste_table)))
        )
        self._name, self._account, self._positive = ElidedLabel(bold=True), ElidedLabel(), ElidedLabel()
        self.columns = button("Columns…", files.change_columns, "Choose other columns or labels")
        self.reload = button("Reload", files.reload, "Read the file again, with the same choices")
        self.classifier = choice("Classifier", (), lambda index: document.edit(replace(document.project, focus=index)))
        self.grid = CountsGrid(self._list_rows)
        about = column(self._name, self._account, self._positive, spacing=2)
        self._loaded = holding(
            column(about, row(self.columns, self.reload), form(("Classifier", self.classifier)), self.grid, spacing=8)
        )
        self.setLayout(column(self._empty, self._loaded))

    def _list_rows(self, cell: str) -> None:
        CellRowsDialog(self._document, cell).open()

    def refresh(self) -> None:
        project, analysis = self._document.project, self._document.analysis
        self._empty.setVisible(not project.dataset)
        self._loaded.setVisible(bool(project.dataset))
        if not (data := project.dataset):
            return
        self._name.setText(data.about.name)
        self._account.setText(short_account(data))
        truth = f"{data.about.choices.truth} is " if data.about.choices.truth else ""
        self._positive.setText(f'Positive: {truth}"{data.about.classes[0]}"')
        set_options(self.classifier, ((marker.name, index) for index, marker in enumerate(data.about.markers)))
        select(self.classifier, project.current)
        self.grid.show_table(project, analysis.focus.counts if analysis.classifiers else None)
