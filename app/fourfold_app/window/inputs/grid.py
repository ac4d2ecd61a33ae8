"""The matrix, for typing counts and for showing them. Right and wrong calls are tinted, and each cell is labelled."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from fourfold.analysis.metrics import cell_names
from fourfold.analysis.results import Results
from fourfold.report.sections.overview import axis_names, call_names
from fourfold.sentences import amount
from fourfold.stats.table.counts import Counts
from fourfold_app.widgets.controls import ElidedLabel, button, label, looking
from fourfold_app.widgets.shield import shielded
from fourfold_app.widgets.text import resized

PLACES = {"tp": (0, 0), "fp": (0, 1), "fn": (1, 0), "tn": (1, 1)}
TOTALS = {(0, 2): ("tp", "fp"), (1, 2): ("fn", "tn"), (2, 0): ("tp", "fn"), (2, 1): ("fp", "tn"), (2, 2): tuple(PLACES)}
LONGEST_TOTAL = len("99,999,999")
CENTRE, RIGHT = Qt.AlignmentFlag.AlignHCenter, Qt.AlignmentFlag.AlignRight


class _Upright(ElidedLabel):
    """A label that reads from the bottom up."""

    def __init__(self) -> None:
        super().__init__(bold=True, tone="faint")
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)
        self.setFixedWidth(self.fontMetrics().height())

    @shielded
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.translate(0, self.height())
            painter.rotate(-90)
            text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.height())
            painter.drawText(self.rect().transposed(), Qt.AlignmentFlag.AlignCenter, text)


class Grid(QWidget):
    """`height` is that of a cell."""

    def __init__(self, cells: Mapping[str, QWidget], height: int) -> None:
        super().__init__()
        self.cells = cells
        self._scale = 1.7 if height > 60 else 1.3
        self._across, self._down = ElidedLabel(alignment=CENTRE, bold=True, tone="faint"), _Upright()
        self._columns = [ElidedLabel(alignment=CENTRE) for _ in range(2)]
        self._rows = [ElidedLabel(alignment=RIGHT) for _ in range(2)]
        self.totals = {(r, c): ElidedLabel(alignment=RIGHT if c == 2 else CENTRE, tone="faint") for r, c in TOTALS}
        for heading in (*self._columns, *self._rows):
            heading.elision = Qt.TextElideMode.ElideRight
        self._layout = layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setHorizontalSpacing(4)
        layout.setVerticalSpacing(3)
        layout.addWidget(self._across, 0, 2, 1, 2)
        layout.addWidget(self._down, 2, 0, 2, 1)
        for side in (0, 1):
            layout.addWidget(self._columns[side], 1, 2 + side)
            layout.addWidget(self._rows[side], 2 + side, 1)
        for key, (r, c) in PLACES.items():
            cell = looking(cells[key], "right" if r == c else "wrong")
            cell.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            cell.setFixedHeight(height)
            name = looking(label(key.upper(), bold=True, scale=0.8), "right name" if r == c else "wrong name")
            name.setParent(cell)
            name.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
            name.move(7, 4)
            layout.addWidget(cell, 2 + r, 2 + c)
        for (r, c), total in self.totals.items():
            layout.addWidget(total, 2 + r, 2 + c)
        for c, share in enumerate((0, 16, 20, 20, 7)):
            layout.setColumnStretch(c, share)
        self._digits, self._fitted = 1, (0, 0)
        cells["tn"].installEventFilter(self)
        self._fit()

    def _fit(self) -> None:
        """Long counts are set smaller, so that all their digits show."""
        if (wanted := (max(self._digits, 4), self.cells["tn"].width())) != self._fitted:
            self._fitted, font = wanted, self.font()
            font.setWeight(QFont.Weight.DemiBold)
            needed = QFontMetricsF(font).horizontalAdvance("0" * wanted[0])
            font = resized(font, max(min(self._scale, (wanted[1] - 8) / needed), 0.7))
            for cell in self.cells.values():
                cell.setFont(font)

    @shielded
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._fit()
        return False

    def _make_room_for_totals(self) -> None:
        """A number is shown whole or not at all."""
        longest = max((total.text() for total in self.totals.values()), key=len)
        fits = len(longest) <= LONGEST_TOTAL
        self._layout.setColumnMinimumWidth(4, self.fontMetrics().horizontalAdvance(longest) + 2 if fits else 0)
        for total in () if fits else self.totals.values():
            total.setText("")

    def show_counts(self, results: Results, known: Mapping[str, float]) -> None:
        across, down = axis_names(results.project)
        self._across.setText(across)
        self._down.setText(down)
        for heading, name in zip(
            (*self._columns, *self._rows), (*results.class_names, *call_names(results)), strict=True
        ):
            heading.setText(name)
        for key, name in cell_names(results.settings).items():
            self.cells[key].setAccessibleName(name)
        for place, keys in TOTALS.items():
            self.totals[place].setText(
                amount(sum(known[key] for key in keys)) if all(key in known for key in keys) else ""
            )
        self._make_room_for_totals()
        self._digits = max(map(len, map(amount, known.values())), default=0)
        self._fit()


class CountsGrid(Grid):
    """Shows a table that was worked out. With `clicked`, its cells can be pressed."""

    def __init__(self, clicked: Callable[[str], object] | None = None) -> None:
        self._buttons = {
            key: button("", partial(clicked or bool, key), "Show these rows" if clicked else "") for key in PLACES
        }
        for cell in self._buttons.values() if not clicked else ():
            cell.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            cell.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        super().__init__(self._buttons, 46)

    def show_table(self, results: Results, counts: Counts | None) -> None:
        known = counts._asdict() if counts else {}
        self.show_counts(results, known)
        for key, cell in self._buttons.items():
            cell.setText(amount(known[key]) if counts else "–")
            cell.setEnabled(bool(counts))
