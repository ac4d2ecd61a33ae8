"""The first rows of a file, with what each column is used for."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtWidgets import QWidget

from fourfold.project.design import Design
from fourfold_app.widgets.listing_view import DISPLAY, Index
from fourfold_app.widgets.shield import shielded

if TYPE_CHECKING:
    from fourfold.reading.frame import FileFrame


def uses_of(design: Design) -> dict[str, str]:
    """What each column is, in a word."""
    uses = {each.column: "filter" for each in design.filters} | {each.column: "groups" for each in design.groupings}
    uses |= {design.validation.column: "validation"} if design.validation else {}
    uses |= dict.fromkeys(design.terms, "combined")
    uses |= {design.fold: "folds", design.subject: "subject", design.weight: "weight"}
    uses |= {design.count: "frequency", design.truth: "truth"}
    return uses | dict.fromkeys(design.scores, "score") | dict.fromkeys(design.predicted, "predicted")


class Preview(QAbstractTableModel):
    def __init__(self, frame: FileFrame, parent: QWidget) -> None:
        super().__init__(parent)
        self._names, self._numbers, self._rows = frame.names, list(frame.first_rows), list(frame.first_rows.values())
        self._uses: dict[str, str] = {}

    def show_uses(self, design: Design) -> None:
        self._uses = uses_of(design)
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(self._names) - 1)

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self._rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self._names)

    @shielded
    def data(self, index: Index, role: int = DISPLAY) -> str | None:
        return self._rows[index.row()][index.column()][:200] if role == DISPLAY else None

    @shielded
    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> str | None:
        if role != DISPLAY:
            return None
        if orientation == Qt.Orientation.Vertical:
            return str(self._numbers[section])
        name = self._names[section]
        return f"{name}\n▸ {self._uses[name]}" if name in self._uses else f"{name}\n"
