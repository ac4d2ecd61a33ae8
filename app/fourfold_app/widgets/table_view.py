"""A table of results in the window."""

from PySide6.QtCore import QEvent, QMimeData, QObject, Qt, Signal
from PySide6.QtGui import QFont, QFontMetrics, QGuiApplication, QHelpEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractItemView,
    QFrame,
    QHeaderView,
    QTableView,
    QTableWidget,
    QTableWidgetItem,
    QToolTip,
)

from fourfold.report.blocks import Table
from fourfold.report.writers.plain import for_pasting
from fourfold_app.widgets.card import Card
from fourfold_app.widgets.controls import label, show_text, tooltip
from fourfold_app.widgets.shield import shielded
from fourfold_app.widgets.theme import current_inks

SIDES = {
    "l": Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter,
    "r": Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter,
}
PADDING, NARROWEST, WIDEST = 14, 110, 420
# Sets a column of words off from the right-aligned numbers before it.
GAP = "    "


def copy_table(table: Table) -> None:
    text, markup = for_pasting(table)
    data = QMimeData()
    data.setText(text)
    data.setHtml(markup)
    QGuiApplication.clipboard().setMimeData(data)


def make_plain(grid: QTableView) -> None:
    """Read-only rows of one height, which Tab leaves rather than walks through."""
    grid.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
    grid.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
    grid.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
    grid.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
    grid.setTabKeyNavigation(False)
    grid.setShowGrid(False)
    grid.setWordWrap(False)
    grid.setTextElideMode(Qt.TextElideMode.ElideMiddle)
    grid.setFrameShape(QFrame.Shape.NoFrame)
    grid.horizontalHeader().setHighlightSections(False)
    rows = grid.verticalHeader()
    rows.hide()
    rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
    rows.setMinimumSectionSize(1)
    rows.setDefaultSectionSize(grid.fontMetrics().height() + 5)


class TableView(Card):
    """As tall as its rows. A `narrow` one scrolls, leaves out any methods, and puts reasons by their values."""

    selected = Signal()

    def __init__(self, narrow: bool = False, leading: int = 6) -> None:
        super().__init__({"Copy": self.copy})
        self._narrow = narrow
        self.table = Table("", (), "", ())
        self._cells: list[tuple[str, ...]] = []
        self._widths: list[int] = []
        self._inks = current_inks()
        self.grid = QTableWidget()
        make_plain(self.grid)
        self.grid.installEventFilter(self)
        self.grid.viewport().installEventFilter(self)
        self.grid.currentCellChanged.connect(self.selected)
        self.grid.verticalHeader().setDefaultSectionSize(self.grid.fontMetrics().height() + leading)
        if not narrow:
            self.grid.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.footer = label(wrap=True, tone="faint", scale=0.92)
        self.footer.setMargin(3)
        self.body.addWidget(self.grid, 1)
        self.body.addWidget(self.footer)

    @property
    def _drops_methods(self) -> bool:
        return self._narrow and self.table.align.endswith("l")

    @property
    def current_key(self) -> str:
        at = self.grid.currentRow()
        return self.table.rows[at].key if 0 <= at < len(self.table.rows) else ""

    def copy(self) -> None:
        copy_table(self.table)

    def show_block(self, table: Table) -> None:
        """Only the cells that changed are touched."""
        key, earlier, self.table = self.current_key, self.table, table
        cells = [row.cells for row in table.rows]
        if self._drops_methods:
            cells = [row if len(row) == 1 else (*row[:2], row[3] if row[1] == "undefined" else row[2]) for row in cells]
        else:
            cells = [tuple(self._indented(c, text) for c, text in enumerate(row)) for row in cells]
        recoloured, self._inks = self._inks is not current_inks(), current_inks()
        if recoloured or earlier.columns != table.columns or list(map(len, cells)) != list(map(len, self._cells)):
            self._rebuild(cells)
            keys = [row.key for row in table.rows]
            if key and key in keys:
                self.grid.setCurrentCell(keys.index(key), 0)
        else:
            for r, (old, new) in enumerate(zip(self._cells, cells, strict=True)):
                if old == new:
                    continue
                for c, text in enumerate(new):
                    if item := self.grid.item(r, c):
                        item.setText(text)
        self._cells, self.block = cells, table
        self.set_title(table.title)
        self.grid.setAccessibleName(table.title)
        show_text(self.footer, table.footer)
        self._measure()

    def _indented(self, c: int, text: str) -> str:
        """Words are kept clear of the column before them, whose numbers reach its right edge."""
        return GAP + text if c > 0 and self.table.align[c] == "l" else text

    def _rebuild(self, cells: list[tuple[str, ...]]) -> None:
        grid, columns, bold = self.grid, self.table.columns[: 3 if self._drops_methods else None], self.font()
        bold.setBold(True)
        grid.clear()
        grid.clearSpans()
        grid.setColumnCount(len(columns))
        grid.setRowCount(len(cells))
        grid.horizontalHeader().setVisible(any(columns))
        grid.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
        for c, heading in enumerate(columns):
            grid.setHorizontalHeaderItem(c, item := QTableWidgetItem(self._indented(c, heading)))
            item.setTextAlignment(SIDES[self.table.align[c]])
            item.setToolTip(tooltip(heading))
        for r, row in enumerate(cells):
            for c, text in enumerate(row):
                item = QTableWidgetItem(text)
                item.setTextAlignment(SIDES[self.table.align[c]])
                if len(row) == 1:
                    item.setFont(bold)
                    grid.setSpan(r, 0, 1, len(columns))
                elif self._narrow and c:
                    self._set_off(item, is_value=c == len(columns) - 2)
                grid.setItem(r, c, item)
        self._widths = []

    def _set_off(self, item: QTableWidgetItem, is_value: bool) -> None:
        """The value stands out from its counts and its interval."""
        font = self.font()
        font.setWeight(QFont.Weight.DemiBold if is_value else QFont.Weight.Normal)
        item.setFont(font)
        if not is_value:
            item.setForeground(self.palette().placeholderText())

    def _measure(self) -> None:
        metrics, full = QFontMetrics(self.grid.font()), [row for row in self._cells if len(row) > 1]
        widths = []
        for c in range(self.grid.columnCount()):
            longest = sorted((self.table.columns[c], *(row[c] for row in full)), key=len)[-3:]
            widths.append(min(max(map(metrics.horizontalAdvance, longest)) + PADDING + 6 * self._narrow, WIDEST))
        # Columns only grow while their table lasts, so that they hold still during a drag.
        widths = list(map(max, widths, self._widths or widths, strict=True))
        if widths != self._widths:
            self._widths = widths
            self._fit()

    def _fit(self) -> None:
        """Shares out spare room. When short of it, columns of words give way before the table scrolls."""
        grid, widths, align = self.grid, list(self._widths), self.table.align
        spare = grid.viewport().width() - sum(widths)
        # Long counts give way to the intervals. The tooltip and the formula still have them.
        crowded = self._narrow and len(widths) == 4 and spare < -widths[0] / 4
        grid.setColumnHidden(1, crowded)
        spare, widths[1:2] = (spare + widths[1], [0]) if crowded else (spare, widths[1:2])
        wordy = [c for c in range(len(widths)) if align[c] == "l" or (self._narrow and c == len(widths) - 1)]
        while spare < 0 and widths[widest := max(wordy, key=widths.__getitem__)] > NARROWEST:
            widths[widest], spare = widths[widest] - 4, spare + 4
        for c, width in enumerate(widths):
            extra = max(spare, 0) // (len(widths) - crowded)
            grid.setColumnWidth(c, width + (extra if self._narrow else min(extra, 48)))
        grid.horizontalHeader().setStretchLastSection(len(align) > 0 and align[-1] == "l" and not self._narrow)
        if not self._narrow:
            header = grid.horizontalHeader().sizeHint().height() if any(self.table.columns) else 0
            bar = grid.horizontalScrollBar().sizeHint().height() if spare < 0 else 0
            grid.setFixedHeight(header + grid.verticalHeader().length() + bar + 1)

    @shielded
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and watched is not self.grid:
            self._fit()
        elif event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent) and watched is not self.grid:
            at = self.grid.rowAt(event.pos().y())
            QToolTip.showText(
                event.globalPos(), tooltip("\n".join(filter(None, self.table.rows[at].cells))) if at >= 0 else ""
            )
            return True
        elif (
            event.type() == QEvent.Type.KeyPress
            and isinstance(event, QKeyEvent)
            and event.matches(QKeySequence.StandardKey.Copy)
        ):
            self.copy_action.trigger()
            return True
        return False
