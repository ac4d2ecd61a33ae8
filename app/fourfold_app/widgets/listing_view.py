"""A table of up to millions of rows, whose texts are made only as they scroll into view."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QStatusTipEvent
from PySide6.QtWidgets import QAbstractItemView, QApplication, QTableView, QWidget

from fourfold.reading.spelling import looks_numeric
from fourfold.report.blocks import Row, Table
from fourfold.report.writers.listings import Listing
from fourfold_app.widgets.card import Card
from fourfold_app.widgets.shield import shielded
from fourfold_app.widgets.table_view import PADDING, SIDES, WIDEST, copy_table, make_plain

Index = QModelIndex | QPersistentModelIndex
MOST_COPIED = 2000
PAGE = 32
# Looking an enum's member up costs more than the rest of a call that is made for every role of every cell.
DISPLAY, EDIT = Qt.ItemDataRole.DisplayRole.value, Qt.ItemDataRole.EditRole.value
ALIGNMENT, BACKGROUND = Qt.ItemDataRole.TextAlignmentRole.value, Qt.ItemDataRole.BackgroundRole.value


class Grid(QTableView):
    copied = Signal()
    pasted = Signal()
    cleared = Signal()

    def __init__(self) -> None:
        super().__init__()
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 0.92)
        self.setFont(font)
        make_plain(self)

    def fit_column(self, column: int, texts: list[str], shrink: bool = True) -> None:
        # Cut short, a number such as 9.389123e-07 would lose its size, so there is room for the longest that there is.
        if any(len(text) > 12 and looks_numeric(text) for text in texts):
            texts = [*texts, "-0.0000000000000000e-000"]
        needed = min(max(map(self.fontMetrics().horizontalAdvance, sorted(texts, key=len)[-3:])) + PADDING + 8, WIDEST)
        self.setColumnWidth(column, needed if shrink else max(needed, self.columnWidth(column)))

    def say(self, text: str) -> None:
        QApplication.sendEvent(self, QStatusTipEvent(text))

    @shielded
    def keyPressEvent(self, event: QKeyEvent) -> None:
        keys = QKeySequence.StandardKey
        signals = {keys.Copy: self.copied, keys.Paste: self.pasted, keys.Delete: self.cleared}
        if signal := next((signal for sequence, signal in signals.items() if event.matches(sequence)), None):
            signal.emit()
        else:
            super().keyPressEvent(event)


class _Model(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.listing: Listing | None = None
        self._size, self._headings = 0, list[str]()
        self._pages: dict[int, list[tuple[str, ...]]] = {}

    def show(self, listing: Listing | None) -> None:
        self.beginResetModel()
        self.listing, self._pages = listing, {}
        self._size, self._headings = (len(listing), listing.headings) if listing else (0, [])
        self.endResetModel()

    def page(self, number: int) -> list[tuple[str, ...]]:
        if number not in self._pages and self.listing:
            self._pages = dict(list(self._pages.items())[-8:])
            self._pages[number] = self.listing.texts(slice(number * PAGE, (number + 1) * PAGE))
        return self._pages.get(number, [])

    def rowCount(self, parent: Index | None = None) -> int:
        return self._size

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self._headings)

    @shielded
    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role == DISPLAY:
            page, line = divmod(index.row(), PAGE)
            return self.page(page)[line][index.column()]
        return SIDES["r"] if role == ALIGNMENT else None

    @shielded
    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        return self._headings[section] if role == DISPLAY and orientation == Qt.Orientation.Horizontal else None


class ListingView(Card):
    chosen = Signal(int)

    def __init__(self, export: Callable[[], object]) -> None:
        super().__init__({"Copy": self.copy, "Export CSV…": export})
        self.grid, self._model = Grid(), _Model(self)
        self.grid.setModel(self._model)
        self.grid.setAlternatingRowColors(True)
        self.grid.horizontalHeader().setDefaultAlignment(SIDES["r"])
        self.grid.copied.connect(self.copy_action.trigger)
        self.grid.selectionModel().selectionChanged.connect(self._moved)
        self.grid.verticalScrollBar().valueChanged.connect(lambda top: self._fit(top, shrink=False))
        self._marking = False
        self.body.addWidget(self.grid, 1)

    def _moved(self) -> None:
        if not self._marking and self.grid.selectionModel().hasSelection():
            self.chosen.emit(self.grid.selectionModel().selection().first().top())

    def _fit(self, row: int, shrink: bool) -> None:
        headings = self._model.listing.headings if self._model.listing else []
        for column, texts in enumerate(zip(headings, *self._model.page(row // PAGE), strict=True)):
            self.grid.fit_column(column, list(texts), shrink)

    def show_listing(self, title: str, listing: Listing | None, marked: int = -1) -> None:
        """`marked` is highlighted, and is scrolled to when it changes."""
        self.set_title(title)
        self.grid.setAccessibleName(title)
        self._marking = True
        if listing is not self._model.listing:
            self._model.show(listing)
            self._fit(max(marked, 0), shrink=True)
        if marked < 0:
            self.grid.clearSelection()
        elif marked != self.grid.currentIndex().row() or not self.grid.selectionModel().hasSelection():
            self.grid.scrollTo(index := self._model.index(marked, 0), QAbstractItemView.ScrollHint.PositionAtCenter)
            self.grid.setCurrentIndex(index)
        self._marking = False

    def copy(self) -> None:
        """A long listing is copied from the top of the screen on; Export has all of it."""
        if listing := self._model.listing:
            first = self.grid.rowAt(0) if len(listing) > MOST_COPIED else 0
            rows = tuple(map(Row, listing.texts(slice(first, first + MOST_COPIED))))
            copy_table(Table("", tuple(listing.headings), "r" * len(listing.headings), rows))
            if len(rows) < len(listing):
                self.grid.say(f"Copied {len(rows):,} of {len(listing):,} rows. Export CSV has them all.")
