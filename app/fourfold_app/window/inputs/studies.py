"""A sheet with a row for each study."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QGuiApplication
from PySide6.QtWidgets import QHeaderView, QLineEdit, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from fourfold import InputError
from fourfold.limits import MAX_STUDIES
from fourfold.project.typed import Studies, TypedTable
from fourfold.reading.pasting.lines import Line, is_number, lines_of
from fourfold.reading.pasting.studies import limited, read_studies
from fourfold.report.writers.plain import pasted_cell
from fourfold.stats.table.counts import Counts
from fourfold_app.state.document import Document
from fourfold_app.widgets.controls import button, choice, label, link, looking, select, show_text
from fourfold_app.widgets.layouts import STRETCH, column, form, holding, row
from fourfold_app.widgets.listing_view import Grid
from fourfold_app.widgets.shield import shielded
from fourfold_app.widgets.theme import current_inks

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
HEADINGS = ("Name", *(cell.upper() for cell in Counts._fields))
ROWS_ARE = {"studies": "Studies of one test", "tests": "Different tests"}
BLANK = TypedTable("")


def written(studies: Studies, texts: dict[tuple[int, int], str]) -> Studies:
    """With these texts in the cells at (row, column). Blank rows at the end are dropped."""
    size = max([len(studies.rows), *(r + 1 for r, _ in texts)])
    rows = [*studies.rows, *[BLANK] * (size - len(studies.rows))]
    for (r, c), text in texts.items():
        cells = [rows[r].name, *rows[r].cells]
        cells[c] = text
        rows[r] = TypedTable(cells[0], tuple(cells[1:]))
    while rows and rows[-1] == BLANK:
        rows.pop()
    return replace(studies, rows=limited(tuple(rows)))


class _Sheet(QAbstractTableModel):
    """Every row that there could be is there from the start."""

    def __init__(self, parent: QWidget, typed: Callable[[int, int, str], None]) -> None:
        super().__init__(parent)
        self.studies, self._typed = Studies(), typed

    def rowCount(self, parent: Index | None = None) -> int:
        return MAX_STUDIES

    def columnCount(self, parent: Index | None = None) -> int:
        return len(HEADINGS)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    @shielded
    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        return HEADINGS[section] if role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal else None

    @shielded
    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.TextAlignmentRole and index.column():
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if index.row() >= len(self.studies.rows) or role not in (Role.DisplayRole, Role.EditRole, Role.ForegroundRole):
            return None
        table = self.studies.rows[index.row()]
        if role != Role.ForegroundRole:
            return (table.name, *table.cells)[index.column()]
        return QColor(current_inks().error) if HEADINGS[index.column()].lower() in table.read()[1] else None

    @shielded
    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        self._typed(index.row(), index.column(), value)
        return True


class _Live(QStyledItemDelegate):
    """Each keystroke goes into the project, as it does in the grid."""

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor = QLineEdit(parent)
        editor.textEdited.connect(lambda: self.commitData.emit(editor))
        return editor


class StudiesPanel(QWidget):
    def __init__(self, document: Document, open_file: Callable[[], object]) -> None:
        super().__init__()
        self._document = document
        self.sheet, self._model = Grid(), _Sheet(self, lambda r, c, text: self._write({(r, c): text}, ("study", r, c)))
        self._set_up_sheet()
        self.problem = label(wrap=True, tone="error")
        self.answers = [button(text, partial(self._say, key)) for key, text in ROWS_ARE.items()]
        question = label("What are the rows? Only studies of one test can be pooled.", wrap=True)
        self._asking = looking(holding(column(question, row(*self.answers), margin=10)), "question")
        self.rows_are = choice("The rows are", ((text, key) for key, text in ROWS_ARE.items()), self._say)
        self._answered = holding(form(("The rows are", self.rows_are)))
        self.clear = link("Clear", lambda: self._set(Studies()))
        commands = row(link("Open a sheet…", open_file), self.clear, STRETCH)
        self.setLayout(column(self._asking, self._answered, self.sheet, self.problem, commands, spacing=8))

    def _set_up_sheet(self) -> None:
        sheet, triggers = self.sheet, Grid.EditTrigger
        sheet.setModel(self._model)
        sheet.setItemDelegate(delegate := _Live(sheet))
        delegate.closeEditor.connect(self._document.end_gesture)
        sheet.setAccessibleName("Studies")
        sheet.setShowGrid(True)
        sheet.setMinimumHeight(330)
        sheet.setSelectionBehavior(Grid.SelectionBehavior.SelectItems)
        sheet.setSelectionMode(Grid.SelectionMode.ContiguousSelection)
        sheet.setEditTriggers(triggers.AnyKeyPressed | triggers.DoubleClicked | triggers.EditKeyPressed)
        sheet.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for at in range(1, len(HEADINGS)):
            sheet.setColumnWidth(at, sheet.fontMetrics().horizontalAdvance("00000") + 10)
        sheet.pasted.connect(lambda: self.paste(QGuiApplication.clipboard().text()))
        sheet.copied.connect(self._copy)
        sheet.cleared.connect(lambda: self._write({(at.row(), at.column()): "" for at in sheet.selectedIndexes()}))
        sheet.selectionModel().currentRowChanged.connect(self._follow)

    def _set(self, studies: Studies, gesture: Hashable = None) -> None:
        if studies != self._document.project.studies:
            self._document.edit(replace(self._document.project, studies=studies), gesture)

    def _write(self, texts: dict[tuple[int, int], str], gesture: Hashable = None) -> None:
        self._set(written(self._document.project.studies, texts), gesture)

    def _say(self, rows_are: Any) -> None:
        self._set(replace(self._document.project.studies, rows_are=rows_are))

    def _follow(self, index: Index) -> None:
        if 0 <= index.row() != self._document.project.focus:
            self._document.edit(replace(self._document.project, focus=index.row()))

    def _copy(self) -> None:
        lines: dict[int, list[str]] = {}
        for at in sorted(self.sheet.selectedIndexes(), key=lambda at: (at.row(), at.column())):
            lines.setdefault(at.row(), []).append(pasted_cell(at.data() or ""))
        QGuiApplication.clipboard().setText("\n".join(map("\t".join, lines.values())))

    def _placed(self, lines: list[Line], top: int, left: int) -> dict[tuple[int, int], str]:
        """Rows of four counts skip the column of names."""
        left = max(left, all(len(line) == len(Counts._fields) and is_number(line[0]) for line in lines))
        if any(left + len(line) > len(HEADINGS) for line in lines):
            raise InputError(
                "That is wider than the sheet. Paste it with a row of headings that names TP, FN, FP and TN."
            )
        return {(top + r, left + c): text for r, line in enumerate(lines) for c, text in enumerate(line)}

    def paste(self, text: str) -> None:
        """From the current cell on. Headings put the columns in order; without them they go as the sheet has them."""
        here, studies = self.sheet.currentIndex(), self._document.project.studies
        top = max(here.row(), 0)
        try:
            if headed := read_studies(text):
                texts = self._placed([[table.name, *table.cells] for table in headed.rows], top, 0)
                studies = replace(studies, rows_are=studies.rows_are or headed.rows_are)
            else:
                texts = self._placed(lines_of(text, asides=True), top, max(here.column(), 0))
            self._set(written(studies, texts))
        except InputError as error:
            show_text(self.problem, str(error))

    def start_typing(self) -> None:
        self.sheet.setFocus()

    def refresh(self) -> None:
        studies = self._model.studies = self._document.project.studies
        self.sheet.viewport().update()
        said = [
            f"{studies.name_of(r)}, {cell.upper()}: {text}"
            for r, table in enumerate(studies.rows)
            for cell, text in table.read()[1].items()
        ]
        show_text(self.problem, "\n".join(said[:3]))
        self._asking.setVisible(not studies.rows_are and len(studies.rows) > 1)
        self._answered.setVisible(bool(studies.rows_are))
        select(self.rows_are, studies.rows_are)
        self.clear.setEnabled(bool(studies.rows))
