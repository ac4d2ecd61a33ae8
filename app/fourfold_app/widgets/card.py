"""The frame around each plot, table and note, with its title and its commands."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QGuiApplication, QPalette
from PySide6.QtWidgets import QFrame, QToolButton

from fourfold.report.blocks import Block, Note
from fourfold_app.widgets.controls import ElidedLabel, label, looking
from fourfold_app.widgets.icons import icon
from fourfold_app.widgets.layouts import column, row
from fourfold_app.widgets.text import MONO


class Card(QFrame):
    """The commands, of which Copy is the first, are buttons and are in the context menu."""

    def __init__(self, commands: dict[str, Callable[[], object]]) -> None:
        super().__init__()
        looking(self, "card")
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.block: Block | None = None
        self.title = ElidedLabel(bold=True)
        self.bar = row(self.title, spacing=0)
        self.bar.setContentsMargins(4, 0, 0, 0)
        self._buttons: dict[QAction, QToolButton] = {}
        for text, command in commands.items():
            self.add_command(text, "copy" if text == "Copy" else "download-simple", command, first=False)
        self.copy_action = self.actions()[0]
        self.body = column(self.bar, margin=8, spacing=1)
        self.setLayout(self.body)

    def add_command(self, text: str, picture: str, command: Callable[[], object], first: bool = True) -> QAction:
        action = QAction(icon(picture), text, self)
        action.triggered.connect(lambda _=False: command())
        self.addAction(action)
        self._buttons[action] = tool = QToolButton(autoRaise=True)
        tool.setDefaultAction(action)
        self.bar.insertWidget(1 if first else -1, tool)
        return action

    def show_command(self, action: QAction, shown: bool) -> None:
        if self._buttons[action].isHidden() == shown or action.isVisible() != shown:
            action.setVisible(shown)
            self._buttons[action].setVisible(shown)

    def set_title(self, title: str) -> None:
        if title != self.title.text():
            self.title.setText(title)
            for tool in self._buttons.values():
                tool.setAccessibleName(f"{tool.text()} {title}")

    def allow_commands(self, allowed: bool) -> None:
        for action in self.actions():
            action.setEnabled(allowed)

    def mark_focus(self, focused: bool) -> None:
        self.title.setForegroundRole(QPalette.ColorRole.Link if focused else QPalette.ColorRole.WindowText)


class NoteView(Card):
    def __init__(self) -> None:
        super().__init__({"Copy": lambda: QGuiApplication.clipboard().setText(self.text.text())})
        self.text = label(wrap=True)
        self.text.setMargin(4)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.body.addWidget(self.text)

    def show_block(self, note: Note) -> None:
        font = self.font()
        if note.code:
            font.setFamilies(MONO)
        self.block = note
        self.set_title(note.title)
        self.text.setFont(font)
        self.text.setText(note.text)
