"""Typing one or more 2×2 tables: as four counts, by class sizes, or from published figures."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import count
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from fourfold.analysis.comparison import unsettled_pair
from fourfold.analysis.metrics import cell_names
from fourfold.limits import MAX_CLASSIFIERS
from fourfold.project.project import Project
from fourfold.project.typed import FIELDS, INDETERMINATE, Form, TypedTable
from fourfold_app.state.document import Document
from fourfold_app.widgets.controls import button, choice, label, link, looking, select, set_options, show_text, tool
from fourfold_app.widgets.fields import Entry, text_entry
from fourfold_app.widgets.layouts import STRETCH, column, form, holding, row
from fourfold_app.window.inputs.grid import CountsGrid, Grid

NAMES = {
    "n": "Positives (N)",
    "m": "Negatives (M)",
    "tp": "Positives called right (TP)",
    "tn": "Negatives called right (TN)",
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    INDETERMINATE[0]: "Indeterminate positives",
    INDETERMINATE[1]: "Indeterminate negatives",
}
ORDER: dict[Form, tuple[str, ...]] = {
    "sizes": ("n", "m", "tp", "tn"),
    "published": ("sensitivity", "specificity", "n", "m"),
}
HINTS = {"sensitivity": "such as 84%", "specificity": "such as 91.7%"}


class TablesPanel(QWidget):
    def __init__(self, document: Document, paste: Callable[[str], None]) -> None:
        super().__init__()
        self._document, self._paste = document, paste
        self.tables = choice("Table", (), lambda index: document.edit(replace(document.project, focus=index)))
        self.name = text_entry(document, "Name of this table", lambda text: self._with(name=text))
        self._chooser = holding(row(self.tables, self.name, tool("x", "Remove this table", self._remove)))
        self.entries: dict[Form, dict[str, Entry]] = {
            way: {field: self._cell(way, field) for field in ORDER.get(way, fields)} for way, fields in FIELDS.items()
        }
        self.grid, self.worked_out = Grid(self.entries["counts"], 82), CountsGrid()
        self._forms: dict[Form, QWidget] = {
            way: holding(form(*((NAMES[field], entry) for field, entry in self.entries[way].items()))) for way in ORDER
        }
        self.indeterminate = [
            text_entry(document, NAMES[field], partial(self._typed_indeterminate, side), field.split("_")[1])
            for side, field in enumerate(INDETERMINATE)
        ]
        self._indeterminate_row = holding(row(label("Indeterminate"), *self.indeterminate))
        self._indeterminate_wanted = False
        self.problem = label(wrap=True, tone="error")
        self.transpose = link(
            "Transpose",
            lambda: self._set(self._table.transposed()),
            "Swap the rows with the columns",
            "arrows-left-right",
        )
        self.clear = link("Clear", self._clear, picture="eraser")
        self.add = link("Add table", self._add, "Compare with another test, model or site", "plus")
        self.add_indeterminate = link(
            "Indeterminate", self._reveal_indeterminate, "Add results that were neither", "question"
        )
        self.paste = link(
            "Paste", lambda: paste(QGuiApplication.clipboard().text()), "A matrix, as it was printed", "clipboard-text"
        )
        self._commands = holding(
            column(
                row(self.transpose, self.paste, self.clear, STRETCH),
                row(self.add, self.add_indeterminate, STRETCH),
                spacing=0,
            )
        )
        self.question = label(wrap=True)
        self.same, self.different = button("The same", self._to_paired), button("Different", self._independent)
        self._asking = looking(
            holding(column(self.question, row(self.same, self.different, STRETCH), margin=10)), "question"
        )
        parts = self.grid, *self._forms.values(), self.worked_out, self._indeterminate_row, self.problem, self._asking
        self.setLayout(column(self._chooser, *parts, self._commands, spacing=8))
        document.loaded.connect(self._fold_indeterminate)

    @property
    def _table(self) -> TypedTable:
        project = self._document.project
        return project.tables[project.current]

    def _cell(self, way: Form, field: str) -> Entry:
        typed = partial(self._typed, FIELDS[way].index(field))
        entry = text_entry(self._document, NAMES.get(field, field), typed, HINTS.get(field, ""), cell=True)
        entry.block_pasted.connect(self._paste)
        if way == "counts":
            entry.setAlignment(Qt.AlignmentFlag.AlignCenter)
        return entry

    def _with(self, **changes: Any) -> Project:
        return self._document.project.with_table(replace(self._table, **changes))

    def _typed(self, position: int, text: str) -> Project:
        cells = self._table.cells
        return self._with(cells=(*cells[:position], text, *cells[position + 1 :]), pasted=None)

    def _typed_indeterminate(self, side: int, text: str) -> Project:
        positives, negatives = self._table.indeterminate
        return self._with(indeterminate=(positives, text) if side else (text, negatives))

    def _set(self, table: TypedTable) -> None:
        self._document.edit(self._document.project.with_table(table))

    def start_typing(self) -> None:
        next(iter(self.entries[self._table.form].values())).setFocus()

    def _clear(self) -> None:
        self._fold_indeterminate()
        self._set(TypedTable(self._table.name, form=self._table.form))
        self.start_typing()

    def _fold_indeterminate(self) -> None:
        self._indeterminate_wanted = False

    def _reveal_indeterminate(self) -> None:
        self._indeterminate_wanted = True
        self.refresh()
        self.indeterminate[0].setFocus()

    def _add(self) -> None:
        project = self._document.project
        taken = {table.name for table in project.tables}
        name = next(name for number in count(len(project.tables) + 1) if (name := f"Test {number}") not in taken)
        tables = (*project.tables, TypedTable(name, form=self._table.form))
        self._document.edit(replace(project, tables=tables, focus=len(project.tables), independent=False))
        self.start_typing()

    def _remove(self) -> None:
        project = self._document.project
        tables = project.tables[: project.current] + project.tables[project.current + 1 :]
        self._document.edit(replace(project, tables=tables))

    def _independent(self) -> None:
        self._document.edit(replace(self._document.project, independent=True))

    def _to_paired(self) -> None:
        project = self._document.project
        if pair := unsettled_pair(self._document.analysis):
            paired = replace(project.paired, names=(pair[0].name, pair[1].name))
            self._document.edit(replace(project, kind="paired", paired=paired, focus=0))

    def _show_entries(self, table: TypedTable) -> None:
        known, problems = table.read()
        texts = dict(zip((*table.fields, *INDETERMINATE), (*table.cells, *table.indeterminate), strict=True))
        for field, entry in (*self.entries[table.form].items(), *zip(INDETERMINATE, self.indeterminate, strict=True)):
            entry.show_text(texts[field])
            entry.mark(problems.get(field, ""))
        self.grid.setVisible(table.form == "counts")
        self.worked_out.setVisible(table.form != "counts")
        for way, widget in self._forms.items():
            widget.setVisible(table.form == way)
        if table.form == "counts":
            self.grid.show_counts(self._document.analysis, known)
        else:
            self.worked_out.show_table(self._document.analysis, table.counts())
        names = NAMES | (cell_names(self._document.project.settings) if table.form == "counts" else {})
        show_text(self.problem, "\n".join(f"{names[field]}: {text}" for field, text in problems.items()))

    def refresh(self) -> None:
        project, table = self._document.project, self._table
        self._chooser.setVisible(len(project.tables) > 1)
        set_options(self.tables, ((each.name, index) for index, each in enumerate(project.tables)))
        select(self.tables, project.current)
        self.name.show_text(table.name)
        self._show_entries(table)
        self._indeterminate_wanted |= any(table.indeterminate)
        self._indeterminate_row.setVisible(self._indeterminate_wanted)
        self.add_indeterminate.setVisible(not self._indeterminate_wanted)
        self._commands.setVisible(any(table.cells) or len(project.tables) > 1)
        self.add.setEnabled(len(project.tables) < MAX_CLASSIFIERS)
        self.transpose.setEnabled(table.form == "counts" or bool(table.counts()))
        pair = unsettled_pair(self._document.analysis)
        self._asking.setVisible(bool(pair))
        if pair:
            self.question.setText(
                f"{pair[0].name} and {pair[1].name} have the same class sizes. Are the subjects the same?"
            )
