"""Text fields that mark a mistake in words and never alter what was typed."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import (
    QAction,
    QColor,
    QGuiApplication,
    QHideEvent,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import QLineEdit, QWidget

from fourfold import InputError
from fourfold.project.project import Project
from fourfold.reading.pasting.lines import is_block
from fourfold_app.state.document import Document
from fourfold_app.widgets.controls import label, show_text
from fourfold_app.widgets.layouts import column
from fourfold_app.widgets.shield import shielded
from fourfold_app.widgets.theme import current_inks


class Entry(QLineEdit):
    """Undo and Redo are left to the project's history. A block pasted into a `cell` goes to its table."""

    block_pasted = Signal(str)
    stepped = Signal(bool)

    def __init__(self, name: str, placeholder: str = "", cell: bool = False) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setPlaceholderText(placeholder)
        self.wrong = False
        self._cell = cell
        if cell:
            self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
            for text, command in (("Cut", self.cut), ("Copy", self.copy), ("Paste", self.paste)):
                action = QAction(text, self)
                action.triggered.connect(command)
                self.addAction(action)

    def show_text(self, text: str) -> None:
        if text != self.text():
            self.setText(text)
            self.setCursorPosition(len(text) if self.hasFocus() else 0)

    def mark(self, problem: str) -> None:
        self.setAccessibleDescription(problem)
        if self.wrong != bool(problem):
            self.wrong = bool(problem)
            self.update()

    def paste(self) -> None:
        text = QGuiApplication.clipboard().text()
        if self._cell and is_block(text):
            self.block_pasted.emit(text)
        else:
            self.insert(text.strip())

    @shielded
    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.wrong:
            with QPainter(self) as painter:
                painter.setPen(QPen(QColor(current_inks().error), 2))
                painter.drawRect(self.rect().adjusted(1, 1, -1, -1))

    @shielded
    def event(self, event: QEvent) -> bool:
        keys = QKeySequence.StandardKey
        if (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and any(map(event.matches, (keys.Undo, keys.Redo)))
        ):
            return False
        return super().event(event)

    @shielded
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste):
            self.paste()
        elif event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.stepped.emit(event.key() == Qt.Key.Key_Up)
        else:
            super().keyPressEvent(event)


def text_entry(
    document: Document, name: str, edited: Callable[[str], Project], placeholder: str = "", cell: bool = False
) -> Entry:
    """An entry whose every keystroke goes into the project as it is. One visit to it is one undo step."""
    entry = Entry(name, placeholder, cell)
    entry.textEdited.connect(lambda text: document.edit(edited(text), id(entry)))
    entry.editingFinished.connect(document.end_gesture)
    return entry


class Field(QWidget):
    """An entry that is parsed. While `edited` refuses its text, the reason shows and results are dimmed."""

    def __init__(self, document: Document, name: str, edited: Callable[[str], Project], placeholder: str = "") -> None:
        super().__init__()
        self._document, self._edited = document, edited
        self._value = ""
        self._typing = False
        self.entry = Entry(name, placeholder)
        self.problem = label(wrap=True, tone="error")
        self.problem.hide()
        self.setLayout(column(self.entry, self.problem, spacing=2))
        self.setFocusProxy(self.entry)
        self.entry.textEdited.connect(self.apply)
        self.entry.editingFinished.connect(document.end_gesture)
        document.loaded.connect(self.revert)

    def apply(self, text: str) -> None:
        self._typing = True
        try:
            self._document.edit(self._edited(text), id(self))
            self._mark("")
        except InputError as error:
            # On the way to 1,200 the text read as 1.2, which the user never meant.
            self._document.abandon(id(self))
            self._mark(str(error))
        finally:
            self._typing = False

    def _mark(self, problem: str) -> None:
        self.entry.mark(problem)
        show_text(self.problem, problem)
        self._document.mark_mistake(id(self), problem and f"{self.entry.accessibleName()}: {problem}")

    def show_value(self, text: str) -> None:
        """Shows the project's value when something other than typing here has changed it."""
        changed, self._value = text != self._value, text
        if changed and not self._typing:
            self.revert()

    def revert(self) -> None:
        self.entry.show_text(self._value)
        if self.entry.wrong:
            self._mark("")

    @shielded
    def hideEvent(self, event: QHideEvent) -> None:
        # A mistake that cannot be seen must not hold the results back.
        if not event.spontaneous():
            self.revert()
