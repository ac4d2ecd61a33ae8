"""Small building blocks. Every one shows a user's text as text, never as markup."""

import html
from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QFont, QIcon, QPainter, QPaintEvent, QPalette, QShowEvent, QWheelEvent
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QLabel,
    QMenu,
    QMessageBox,
    QPushButton,
    QSizePolicy,
    QTabBar,
    QToolButton,
    QWidget,
)

from fourfold import InputError
from fourfold_app.widgets.icons import BLUE, icon
from fourfold_app.widgets.layouts import order_tabs
from fourfold_app.widgets.shield import shielded


def label(text: str = "", *, wrap: bool = False, bold: bool = False, scale: float = 1, tone: str = "") -> QLabel:
    """`tone` is `faint` or `error`."""
    return styled(QLabel(text), wrap=wrap, bold=bold, scale=scale, tone=tone)


def styled(widget: QLabel, *, wrap: bool = False, bold: bool = False, scale: float = 1, tone: str = "") -> QLabel:
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setWordWrap(wrap)
    if wrap:
        # Else one long word would widen the window.
        widget.setMinimumWidth(1)
    if bold or scale != 1:
        font = widget.font()
        font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
        font.setPointSizeF(font.pointSizeF() * scale)
        widget.setFont(font)
    if tone:
        widget.setForegroundRole(
            QPalette.ColorRole.BrightText if tone == "error" else QPalette.ColorRole.PlaceholderText
        )
    return widget


class ElidedLabel(QLabel):
    """One line that takes the room there is, with the whole text and any `hint` in its tooltip."""

    def __init__(self, text: str = "", alignment: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft, **style: Any) -> None:
        super().__init__(text)
        self.hint = ""
        self.elision = Qt.TextElideMode.ElideMiddle
        styled(self, **style)
        self.setAlignment(alignment | Qt.AlignmentFlag.AlignVCenter)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    @shielded
    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self.text(), self.elision, self.width())
        tip = "\n".join(filter(None, ("" if shown == self.text() else self.text(), self.hint)))
        self.setToolTip(tip and tooltip(tip))
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), shown)


def tooltip(text: str) -> str:
    return f"<qt>{html.escape(text)}</qt>".replace("\n", "<br>")


def show_text(widget: QLabel, text: str) -> None:
    """Sets the text, and hides the label while there is none."""
    widget.setText(text)
    widget.setHidden(not text)


def configured[Widget: QWidget](widget: Widget, **properties: object) -> Widget:
    """With these of Qt's properties set. Its constructors take them too, but are not typed for inherited ones."""
    for name, value in properties.items():
        widget.setProperty(name, value)
    return widget


def looking[Widget: QWidget](widget: Widget, look: str) -> Widget:
    """With one of the looks that the theme defines."""
    return configured(widget, look=look)


def change_look(widget: QWidget, look: str) -> None:
    if widget.property("look") != look:
        widget.setProperty("look", look)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def tool(picture: str, name: str, action: Callable[[], object]) -> QToolButton:
    """A button that is only an icon."""
    widget = configured(QToolButton(), icon=icon(picture), accessibleName=name, toolTip=tooltip(name))
    widget.clicked.connect(lambda: action())
    return widget


def drop_down(menu: QMenu, under: QWidget) -> None:
    menu.popup(under.mapToGlobal(under.rect().bottomLeft()))


def link(text: str, action: Callable[[], object], tip: str = "", picture: str = "") -> QPushButton:
    widget = looking(button(text, action, tip), "link")
    if picture:
        widget.setIcon(icon(picture, BLUE))
    return widget


def heading(text: str) -> QLabel:
    """Of a group of controls."""
    return label(text, bold=True, scale=0.92, tone="faint")


def plain(text: str, most: int = 60) -> str:
    """A user's text for a button or a menu, where `&` would mark a shortcut."""
    return (text if len(text) <= most else f"{text[: most - 1]}…").replace("&", "&&")


def button(text: str, action: Callable[[], object], tip: str = "") -> QPushButton:
    widget = QPushButton(text)
    widget.setAutoDefault(False)
    widget.setToolTip(tip)
    widget.clicked.connect(lambda: action())
    return widget


class _Choice(QComboBox):
    @shielded
    def wheelEvent(self, event: QWheelEvent) -> None:
        # Scrolling past a drop-down must not change the analysis.
        event.ignore()


class Tabs(QTabBar):
    @shielded
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


def choice(name: str, options: Iterable[tuple[str, Any]], chosen: Callable[[Any], object]) -> QComboBox:
    """A drop-down of (text, value). `chosen` hears only the user's picks."""
    widget = _Choice()
    widget.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    widget.setAccessibleName(name)
    widget.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    widget.setMinimumContentsLength(9)
    set_options(widget, options)
    widget.activated.connect(lambda _: chosen(widget.currentData()))
    return widget


def set_options(widget: QComboBox, options: Iterable[tuple[str, Any]]) -> None:
    listed = list(options)
    if [(widget.itemText(i), widget.itemData(i)) for i in range(widget.count())] != listed:
        widget.clear()
        for text, value in listed:
            widget.addItem(text, value)


def select(widget: QComboBox, value: Any) -> None:
    widget.setCurrentIndex(widget.findData(value))


def message_box(parent: QWidget | None, sign: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(sign, "Fourfold", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    return box


def ask(parent: QWidget, question: str, *answers: str) -> str | None:
    """The answer that was pressed, or None for Cancel. The first is the default."""
    box = message_box(parent, QMessageBox.Icon.Question, question)
    buttons = [box.addButton(answer, QMessageBox.ButtonRole.AcceptRole) for answer in answers]
    box.addButton(QMessageBox.StandardButton.Cancel)
    box.setDefaultButton(buttons[0])
    box.exec()
    box.deleteLater()
    return next((answer for answer, own in zip(answers, buttons, strict=True) if own is box.clickedButton()), None)


def complain(parent: QWidget, error: Exception) -> None:
    """Says why something was refused. Other errors have the crash dialog."""
    if not isinstance(error, InputError):
        return
    box = message_box(parent, QMessageBox.Icon.Warning, error.message)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


class Dialog(QDialog):
    """Deleted when closed."""

    def __init__(self, parent: QWidget | None, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def buttons(self, accept: str = "") -> QDialogButtonBox:
        """Cancel and the named button, or Close alone."""
        kinds = QDialogButtonBox.StandardButton
        box = QDialogButtonBox(kinds.Ok | kinds.Cancel if accept else kinds.Close)
        if accept:
            box.button(kinds.Ok).setText(accept)
        for each in box.buttons():
            each.setIcon(QIcon())
        box.accepted.connect(self.accept)
        box.rejected.connect(self.reject)
        return box

    @shielded
    def showEvent(self, event: QShowEvent) -> None:
        order_tabs(self)
        super().showEvent(event)


class Popover(Dialog):
    """A small editor under the control that opened it. A click elsewhere, or Escape, closes it."""

    def __init__(self, anchor: QWidget, title: str) -> None:
        super().__init__(anchor.window(), title)
        self.setWindowFlags(Qt.WindowType.Popup)
        self.setAccessibleName(title)
        self.setMinimumWidth(330)
        looking(self, "popover")
        self._corner, self._screen = anchor.mapToGlobal(QPoint(0, anchor.height() + 2)), anchor.screen()

    def beside(self, widget: QWidget) -> None:
        """To its right, or to its left if there is no room there."""
        corner = widget.mapToGlobal(QPoint(widget.width() + 4, 0))
        fits = corner.x() + self.width() <= self._screen.availableGeometry().right()
        self._corner = corner if fits else widget.mapToGlobal(QPoint(-self.width() - 4, 0))

    def pop_up(self, first: QWidget | None = None) -> None:
        self.adjustSize()
        room = self._screen.availableGeometry()
        self.move(
            max(min(self._corner.x(), room.right() - self.width()), room.left()),
            max(min(self._corner.y(), room.bottom() - self.height()), 0),
        )
        self.show()
        (first or self).setFocus()
