"""A table of up to millions of rows, made only as they scroll into view."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QResizeEvent, QStatusTipEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QScrollBar, QTableWidget, QTableWidgetItem

from fourfold.report.blocks import Row, Table
from fourfold.report.writers.listings import Listing
from fourfold_app.widgets.card import Card
from fourfold_app.widgets.layouts import row
from fourfold_app.widgets.shield import shielded
from fourfold_app.widgets.table_view import PADDING, SIDES, WIDEST, copy_table, make_plain

MOST_COPIED = 2000


class ListingView(Card):
    """Qt's own views keep a record for every row, so this one holds a single screenful and its own scroll bar."""

    chosen = Signal(int)

    def __init__(self, export: Callable[[], object]) -> None:
        super().__init__({"Copy": self.copy, "Export CSV…": export})
        self.listing: Listing | None = None
        self.marked = -1
        self._shown: tuple[Listing | None, int, int] = None, 0, 0
        self.grid = _Screenful(self)
        self.bar = QScrollBar(Qt.Orientation.Vertical)
        self.bar.valueChanged.connect(self._fill)
        self.grid.cellPressed.connect(lambda at, _: self.choose(self.bar.value() + at))
        self.body.addLayout(row(self.grid, self.bar, spacing=0), 1)

    def show_listing(self, title: str, listing: Listing | None, marked: int = -1) -> None:
        """`marked` is highlighted, and is scrolled to when it changes."""
        self.set_title(title)
        self.grid.setAccessibleName(title)
        self.listing, moved, self.marked = listing, marked != self.marked or self.listing is None, marked
        self.measure()
        page, line = self.bar.pageStep(), marked - self.bar.value()
        if moved and marked >= 0 and not 0 <= line < page:
            self.bar.setValue(marked - {-1: 0, page: page - 1}.get(line, page // 2))

    def choose(self, at: int) -> None:
        if self.listing:
            at = min(max(at, 0), len(self.listing) - 1)
            self.show_listing(self.title.text(), self.listing, at)
            self.chosen.emit(at)

    def measure(self) -> None:
        visible = max(self.grid.viewport().height() // self.grid.verticalHeader().defaultSectionSize(), 1)
        self.bar.setPageStep(visible)
        self.bar.setMaximum(max(len(self.listing or ()) - visible, 0))
        self._fill()

    def _fill(self) -> None:
        first, grid = self.bar.value(), self.grid
        wanted = self.listing, first, self.bar.pageStep()
        if wanted[0] is not self._shown[0] or wanted[1:] != self._shown[1:]:
            rows = self.listing.texts(slice(first, first + self.bar.pageStep())) if self.listing else []
            grid.fill(self.listing.headings if self.listing is not None else [], rows, wanted[0] is not self._shown[0])
            self._shown = wanted
        grid.clearSelection()
        if 0 <= self.marked - first < grid.rowCount():
            grid.selectRow(self.marked - first)

    def copy(self) -> None:
        """A long listing is copied from the top of the screen on; Export has all of it."""
        if self.listing:
            first = self.bar.value() * (len(self.listing) > MOST_COPIED)
            rows = tuple(map(Row, self.listing.texts(slice(first, first + MOST_COPIED))))
            copy_table(Table("", tuple(self.listing.headings), "r" * len(self.listing.headings), rows))
            if len(rows) < len(self.listing):
                QApplication.sendEvent(
                    self,
                    QStatusTipEvent(f"Copied {len(rows):,} of {len(self.listing):,} rows. Export CSV has them all."),
                )


class _Screenful(QTableWidget):
    def __init__(self, owner: ListingView) -> None:
        super().__init__()
        self._owner = owner
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 0.92)
        self.setFont(font)
        make_plain(self)
        self.setAlternatingRowColors(True)
        self.setAutoScroll(False)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def fill(self, headings: list[str], rows: list[tuple[str, ...]], afresh: bool) -> None:
        self.setColumnCount(len(headings))
        self.setHorizontalHeaderLabels(headings)
        self.setRowCount(len(rows))
        for r, cells in enumerate(rows):
            for c, text in enumerate(cells):
                if not (item := self.item(r, c)):
                    self.setItem(r, c, item := QTableWidgetItem())
                    item.setTextAlignment(SIDES["r"])
                item.setText(text)
        for c, texts in enumerate(zip(headings, *rows, strict=True)):
            needed = min(self.fontMetrics().horizontalAdvance(max(texts, key=len)) + PADDING, WIDEST)
            self.setColumnWidth(c, max(needed, 0 if afresh else self.columnWidth(c)))

    @shielded
    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._owner.measure()

    @shielded
    def wheelEvent(self, event: QWheelEvent) -> None:
        QApplication.sendEvent(self._owner.bar if event.angleDelta().y() else self.horizontalScrollBar(), event)

    @shielded
    def keyPressEvent(self, event: QKeyEvent) -> None:
        owner, page, keys = self._owner, self._owner.bar.pageStep(), Qt.Key
        everything = len(owner.listing or ())
        steps = {
            keys.Key_Up: -1,
            keys.Key_Down: 1,
            keys.Key_PageUp: -page,
            keys.Key_PageDown: page,
            keys.Key_Home: -everything,
            keys.Key_End: everything,
        }
        if event.matches(QKeySequence.StandardKey.Copy):
            owner.copy_action.trigger()
        elif step := steps.get(keys(event.key())):
            owner.choose(owner.marked + step)
        else:
            super().keyPressEvent(event)
