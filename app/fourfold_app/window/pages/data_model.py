"""The user's rows for Qt's table view. A column is asked for only when it is first painted."""

from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from fourfold_app.widgets.listing_view import BACKGROUND, DISPLAY, EDIT, PAGE, Index
from fourfold_app.widgets.shield import shielded
from fourfold_app.widgets.theme import current_inks

if TYPE_CHECKING:
    from fourfold.report.writers.data_rows import DataRows

LONGEST = 300
KEPT_PAGES = 600
FIXED = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
EDITABLE = FIXED | Qt.ItemFlag.ItemIsEditable


class DataModel(QAbstractTableModel):
    """Column 0 is the outcome. A typed sheet has an empty row at the end."""

    column_wanted = Signal(str)
    edited = Signal(str, int, str)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.rows: DataRows | None = None
        self.corrected: set[tuple[str, int]] = set()
        self.uses: dict[str, str] = {}
        self._size, self._headings = 0, list[str]()
        self._pages: dict[tuple[int, int], list[str]] = {}
        self._tints: dict[str, QColor] = {}

    def show(self, rows: DataRows | None) -> None:
        """While the columns and the order stay, so do the scroll position and any open editor."""
        headings = rows.headings if rows is not None else []
        size = 0 if rows is None else len(rows) + (rows.frame.origin.typed and rows.order is None)
        same = (
            rows is not None and self.rows is not None and headings == self._headings and rows.order is self.rows.order
        )
        inks = current_inks()
        self._tints = {
            "TP": QColor(inks.right),
            "TN": QColor(inks.right),
            "FP": QColor(inks.wrong),
            "FN": QColor(inks.wrong),
        }
        if not same:
            self.beginResetModel()
        elif size > self._size:
            self.beginInsertRows(QModelIndex(), self._size, size - 1)
        elif size < self._size:
            self.beginRemoveRows(QModelIndex(), size, self._size - 1)
        grown, self.rows, self._size, self._headings, self._pages = size - self._size, rows, size, headings, {}
        if not same:
            self.endResetModel()
        elif grown:
            self.endInsertRows() if grown > 0 else self.endRemoveRows()

    def position(self, row: int) -> int:
        """In the frame."""
        assert self.rows is not None
        return row if self.rows.order is None else int(self.rows.order[row])

    def _page(self, page: int, column: int) -> list[str]:
        assert self.rows is not None
        positions = self.rows.positions(slice(page * PAGE, (page + 1) * PAGE))
        if column < 0:
            return list(map(str, self.rows.frame.numbers_in_file(positions).tolist()))
        if column == 0:
            return self.rows.outcome_texts(positions)
        if (cells := self.rows.column(self._headings[column])) is None:
            self.column_wanted.emit(self._headings[column])
            return ["…"] * len(positions)
        return cells.texts(positions)

    def text(self, row: int, column: int) -> str:
        """Column −1 holds the row numbers."""
        page, line = divmod(row, PAGE)
        if (texts := self._pages.get((page, column))) is None:
            if len(self._pages) > KEPT_PAGES:
                self._pages.clear()
            texts = self._pages[page, column] = self._page(page, column)
        return texts[line] if line < len(texts) else ""

    def rowCount(self, parent: Index | None = None) -> int:
        return self._size

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self._headings)

    @shielded
    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role == DISPLAY:
            return self.text(index.row(), index.column())[:LONGEST]
        if role == BACKGROUND:
            if not (column := index.column()):
                return self._tints.get(self.text(index.row(), 0))
            if self.corrected and (self._headings[column], self.position(index.row())) in self.corrected:
                return QColor(current_inks().notice)
        return self.text(index.row(), index.column()) if role == EDIT else None

    @shielded
    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if role != DISPLAY:
            return None
        if orientation == Qt.Orientation.Vertical:
            return self.text(section, -1)
        name = self._headings[section]
        return f"{name} · {self.uses[name]}" if section and name in self.uses else name

    def flags(self, index: Index) -> Qt.ItemFlag:
        name = self._headings[index.column()] if index.column() > 0 else ""
        editable = self.rows is not None and name in self.rows.cells and name != self.rows.frame.origin.key
        return EDITABLE if editable else FIXED

    @shielded
    def setData(self, index: Index, value: Any, role: int = EDIT) -> bool:
        if value != self.text(index.row(), index.column()):
            self.edited.emit(self._headings[index.column()], self.position(index.row()), str(value))
        return True
