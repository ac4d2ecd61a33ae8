"""Things that the user has said, each as a chip that can be changed or removed."""

from collections.abc import Callable
from dataclasses import dataclass, field

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from fourfold_app.state.document import Document
from fourfold_app.widgets.controls import ElidedLabel, looking, tool
from fourfold_app.widgets.icons import icon
from fourfold_app.widgets.layouts import column, order_tabs, row

Change = Callable[[Document], object]


@dataclass(frozen=True)
class Statement:
    icon: str
    text: str
    withdraw: Change = field(compare=False)
    edit: Callable[[Document, QWidget], object] | None = field(default=None, compare=False)


class Chip(QFrame):
    def __init__(self, document: Document, statement: Statement) -> None:
        super().__init__()
        looking(self, "chip")
        self._statement, self.text = statement, ElidedLabel()
        self.text.elision = Qt.TextElideMode.ElideRight
        self.remove = tool("x", "Remove", lambda: self._statement.withdraw(document))
        self.edit = tool(
            "pencil-simple", "Change", lambda: self._statement.edit and self._statement.edit(document, self)
        )
        self.setLayout(
            layout := row(QLabel(pixmap=icon(statement.icon).pixmap(15)), self.text, self.edit, self.remove, spacing=4)
        )
        self.edit.setVisible(bool(statement.edit))
        layout.setContentsMargins(10, 0, 4, 0)
        layout.setStretch(1, 1)
        self.state(statement)

    def state(self, statement: Statement) -> None:
        self._statement = statement
        self.text.setText(statement.text)
        self.remove.setAccessibleName(f"Remove: {statement.text}")
        self.edit.setAccessibleName(f"Change: {statement.text}")


class ChipList(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._shown: list[Statement] = []
        self.chips: list[Chip] = []
        self._stack = column(spacing=3)
        self.setLayout(self._stack)
        self.hide()

    def show_statements(self, found: list[Statement]) -> None:
        """While only their words change, as in a drag, the chips stay."""
        if found == self._shown:
            return
        alike = [(each.icon, bool(each.edit)) for each in found] == [
            (each.icon, bool(each.edit)) for each in self._shown
        ]
        self._shown = found
        if alike:
            for chip, statement in zip(self.chips, found, strict=True):
                chip.state(statement)
            return
        for chip in self.chips:
            chip.hide()
            chip.deleteLater()
        self.chips = [Chip(self._document, statement) for statement in found]
        for chip in self.chips:
            self._stack.addWidget(chip)
        self.setVisible(bool(found))
        order_tabs(self.window())
