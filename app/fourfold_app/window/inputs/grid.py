"""The labelled 2×2 grid, for typing counts and for showing them."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QPushButton, QSizePolicy, QWidget

from fourfold.analysis.metrics import cell_names
from fourfold.project.project import Project
from fourfold.report.sections.overview import axis_names
from fourfold.stats.table.counts import Counts
from fourfold_app.widgets.controls import ElidedLabel, button, label

PLACES = {"tp": (0, 0), "fp": (0, 1), "fn": (1, 0), "tn": (1, 1)}
TOTALS = {(0, 2): ("tp", "fp"), (1, 2): ("fn", "tn"), (2, 0): ("tp", "fn"), (2, 1): ("fp", "tn"), (2, 2): tuple(PLACES)}
CENTRE = Qt.AlignmentFlag.AlignHCenter


class Grid(QWidget):
    def __init__(self, cells: Mapping[str, QWidget]) -> None:
        super().__init__()
        self.cells = cells
        self._across, self._down = ElidedLabel(alignment=CENTRE, bold=True), ElidedLabel(bold=True)
        self._columns = [ElidedLabel(alignment=CENTRE) for _ in range(2)]
        self._rows = [ElidedLabel() for _ in range(2)]
        self.totals = {place: ElidedLabel(alignment=CENTRE, tone="faint") for place in TOTALS}
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        layout.addWidget(self._across, 0, 1, 1, 2)
        layout.addWidget(self._down, 1, 0)
        layout.addWidget(ElidedLabel("Total", CENTRE, tone="faint"), 1, 3)
        layout.addWidget(label("Total", tone="faint"), 4, 0)
        for side in (0, 1):
            layout.addWidget(self._columns[side], 1, 1 + side)
            layout.addWidget(self._rows[side], 2 + side, 0)
        for key, (r, c) in PLACES.items():
            cells[key].setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            cells[key].setMinimumHeight(34)
            layout.addWidget(cells[key], 2 + r, 1 + c)
        for (r, c), total in self.totals.items():
            layout.addWidget(total, 2 + r, 1 + c)
        for c, share in enumerate((9, 11, 11, 10)):
            layout.setColumnStretch(c, share)

    def show_counts(self, project: Project, known: Mapping[str, int]) -> None:
        across, down = axis_names(project)
        self._across.setText(across)
        self._down.setText(down)
        for side, name in enumerate(project.class_names):
            self._columns[side].setText(name)
            self._rows[side].setText(name)
        for key, name in cell_names(project.settings).items():
            self.cells[key].setAccessibleName(name)
        for place, keys in TOTALS.items():
            self.totals[place].setText(
                f"{sum(known[key] for key in keys):,}" if all(key in known for key in keys) else "–"
            )


class CountsGrid(Grid):
    """Shows a table that was worked out. With `clicked`, each cell is a button."""

    def __init__(self, clicked: Callable[[str], object] | None = None) -> None:
        self._texts: dict[str, QPushButton | ElidedLabel] = {
            key: button("", partial(clicked, key), "List these rows")
            if clicked
            else ElidedLabel(alignment=CENTRE, bold=True)
            for key in PLACES
        }
        super().__init__(self._texts)

    def show_table(self, project: Project, counts: Counts | None) -> None:
        known = counts._asdict() if counts else {}
        self.show_counts(project, known)
        for key, cell in self._texts.items():
            cell.setText(f"{known[key]:,}" if counts else "–")
            cell.setEnabled(bool(counts))
