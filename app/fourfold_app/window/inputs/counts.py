"""Typing one or more 2×2 tables."""

from dataclasses import replace
from functools import partial
from itertools import count

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QWidget

from fourfold import InputError
from fourfold.analysis.metrics import cell_names
from fourfold.limits import MAX_CLASSIFIERS
from fourfold.project.project import Project
from fourfold.project.typed import TypedTable
from fourfold.reading.pasting import pasted_table
from fourfold.stats.table.counts import Counts
from fourfold_app.state.document import Document
from fourfold_app.widgets.controls import button, choice, label, select, set_options, show_text
from fourfold_app.widgets.fields import Entry, text_entry
from fourfold_app.widgets.layouts import column, form, holding, row
from fourfold_app.window.inputs.classes import ClassNames
from fourfold_app.window.inputs.grid import CountsGrid, Grid

SIZE_FIELDS = {
    "n": (1, "Positives (N)"),
    "m": (2, "Negatives (M)"),
    "tp": (0, "Positives called right (TP)"),
    "tn": (3, "Negatives called right (TN)"),
}


class CountsPanel(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.tables = choice("Table", (), lambda index: document.edit(replace(document.project, focus=index)))
        self.name = text_entry(document, "Name of this table", lambda text: self._with(name=text))
        self._chooser = holding(row(self.tables, self.name, button("Remove", self._remove, "Remove this table")))
        self.cells = {key: self._cell(position, key.upper(), " ") for position, key in enumerate(Counts._fields)}
        self.grid = Grid(self.cells, 76)
        self.sizes = {key: self._cell(position, name) for key, (position, name) in SIZE_FIELDS.items()}
        self.worked_out = CountsGrid()
        sizes = form(*((entry.accessibleName(), entry) for entry in self.sizes.values()))
        self._by_size_form = holding(column(sizes, self.worked_out))
        self.problem = label(wrap=True, tone="error")
        self.classes = ClassNames(document)
        self.by_size = QCheckBox("Enter class sizes and correct calls")
        self.by_size.clicked.connect(lambda on: self._set(self._table.entered_by_size(on)))
        self.transpose = button(
            "Transpose", lambda: self._set(self._table.transposed()), "Swap the rows with the columns"
        )
        self.clear = button("Clear", self._clear)
        self.add = button("Add table", self._add, "Compare with another test, model or site")
        buttons = row(self.transpose, self.clear, self.add)
        self.setLayout(
            column(
                self._chooser,
                self.grid,
                self._by_size_form,
                self.problem,
                buttons,
                self.classes,
                self.by_size,
                spacing=8,
            )
        )

    @property
    def _table(self) -> TypedTable:
        project = self._document.project
        return project.tables[project.current]

    def _cell(self, position: int, name: str, placeholder: str = "") -> Entry:
        entry = text_entry(self._document, name, partial(self._typed, position), placeholder, cell=True)
        entry.block_pasted.connect(self.paste)
        if placeholder:
            entry.setAlignment(Qt.AlignmentFlag.AlignCenter)
        return entry

    def _with(self, **changes: object) -> Project:
        return self._document.project.with_table(replace(self._table, **changes))  # type: ignore[arg-type]

    def _typed(self, position: int, text: str) -> Project:
        return self._with(cells=(*self._table.cells[:position], text, *self._table.cells[position + 1 :]))

    def _set(self, table: TypedTable) -> None:
        self._document.edit(self._document.project.with_table(table))

    def paste(self, text: str) -> None:
        try:
            self._set(pasted_table(text, self._table.name, self._document.project.typed_classes))
        except InputError as error:
            show_text(self.problem, str(error))

    def start_typing(self) -> None:
        (self.sizes["n"] if self._table.by_size else self.cells["tp"]).setFocus()

    def _clear(self) -> None:
        self._document.edit(self._with(cells=TypedTable().cells))
        self.start_typing()

    def _add(self) -> None:
        project = self._document.project
        taken = {table.name for table in project.tables}
        name = next(name for number in count(len(project.tables) + 1) if (name := f"Test {number}") not in taken)
        self._document.edit(replace(project, tables=(*project.tables, TypedTable(name)), focus=len(project.tables)))
        self.start_typing()

    def _remove(self) -> None:
        project = self._document.project
        self._document.edit(
            replace(project, tables=project.tables[: project.current] + project.tables[project.current + 1 :])
        )

    def refresh(self) -> None:
        project, table = self._document.project, self._table
        known, problems = table.read()
        self._chooser.setVisible(len(project.tables) > 1)
        set_options(self.tables, ((each.name, index) for index, each in enumerate(project.tables)))
        select(self.tables, project.current)
        self.name.show_text(table.name)
        self.add.setEnabled(len(project.tables) < MAX_CLASSIFIERS)
        self.by_size.setChecked(table.by_size)
        self.grid.setVisible(not table.by_size)
        self._by_size_form.setVisible(table.by_size)
        entries = self.sizes if table.by_size else self.cells
        for key, text in zip(table.fields, table.cells, strict=True):
            entries[key].show_text(text)
            entries[key].mark(problems.get(key, ""))
        if table.by_size:
            self.worked_out.show_table(self._document.analysis, table.counts())
        else:
            self.grid.show_counts(self._document.analysis, known)
        names = {key: name for key, (_, name) in SIZE_FIELDS.items()} if table.by_size else cell_names(project.settings)
        show_text(self.problem, "\n".join(f"{names[key]}: {text}" for key, text in problems.items()))
        self.transpose.setEnabled(not table.by_size or bool(table.counts()))
        self.classes.refresh()
