"""A plot in the window: read it, move the cut-off on it, zoom, style, save or copy it."""

import math
from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QFocusEvent,
    QFontInfo,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPalette,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QFrame, QRubberBand, QSizePolicy

from fourfold.project.look import FigureStyle, Look, Range
from fourfold.report.figure import Figure, Window
from fourfold.report.styling import styled
from fourfold_app.plots.chart import Chart
from fourfold_app.plots.images import PAGE_MM, raster, size_at
from fourfold_app.plots.scales import Scale
from fourfold_app.plots.zooming import about, between, reframed
from fourfold_app.widgets.card import Card
from fourfold_app.widgets.controls import label
from fourfold_app.widgets.shield import shielded
from fourfold_app.widgets.text import resized
from fourfold_app.widgets.theme import GREYS, Inks, current_inks

HOVER_REACH, CLICK_REACH = 30, 14
COPY_DPI = 300
MAGNIFYING = {Qt.Key.Key_Plus: 2, Qt.Key.Key_Equal: 2, Qt.Key.Key_Minus: 0.5}
ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, 1), Qt.Key.Key_Down: (0, -1)}


class Gesture(Enum):
    """What a drag does."""

    CUTOFF = auto()
    PAN = auto()
    FRAME = auto()


class _LiveChart(Chart):
    def __init__(self, owner: PlotView, inks: Inks, font_size: float) -> None:
        # Where the screen is not at 96 dpi, as on macOS, axes lose the labels of a font that is sized in points.
        font = owner.font()
        font.setPixelSize(QFontInfo(font).pixelSize())
        super().__init__(inks, resized(font, 0.9 * font_size / 8), on_screen=True)
        self.font_size = font_size
        self._band = QRubberBand(QRubberBand.Shape.Rectangle, self)
        self._gesture = Gesture.CUTOFF
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._owner = owner
        self._pressed_at: QPointF | None = None
        self._dragging = False
        self.readout = label()
        self.readout.setParent(self)
        self.readout.setAutoFillBackground(True)
        self.readout.setBackgroundRole(QPalette.ColorRole.Window)
        self.readout.setFrameShape(QFrame.Shape.StyledPanel)
        self.readout.setMargin(4)
        self.readout.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.readout.hide()

    @shielded
    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        # pyqtgraph calls this before the chart's own attributes exist.
        if figure := getattr(self, "figure", None):
            self.show_figure(figure)

    def _shares(self, pointer: QPointF) -> tuple[float, float]:
        """How far across and up the axes it is."""
        assert self.figure
        padded = (
            (pointer.x() - self.plot.left()) / self.plot.width(),
            (self.plot.bottom() - pointer.y()) / self.plot.height(),
        )
        axes = zip((self.figure.x, self.figure.y), self.scales, padded, strict=True)
        across, up = (float(Scale.of(axis, padded=False).share(scale.value(share))) for axis, scale, share in axes)
        return across, up

    def _nearest(self, pointer: QPointF) -> tuple[int, float] | None:
        """The probe's closest point, and its distance in pixels."""
        probe = self.figure.probe if self.figure else None
        if not probe or not len(probe.x):
            return None
        at, (x, y) = self.view.mapSceneToView(pointer), self.pixels(probe.x, 0 if probe.y is None else probe.y)
        distance = np.hypot(x - at.x(), 0 if probe.y is None else y - at.y())
        return int(distance.argmin()), float(distance.min())

    def _cutoff_near(self, pointer: QPointF, reach: float = math.inf) -> float | None:
        probe, found = self.figure.probe if self.figure else None, self._nearest(pointer)
        if not probe or probe.cutoffs is None or not found or found[1] > reach:
            return None
        return float(probe.cutoffs[found[0]])

    def _over_plot(self, pointer: QPointF) -> bool:
        return bool(self.view.sceneBoundingRect().adjusted(-8, -8, 8, 8).contains(pointer))

    def _gesture_of(self, event: QMouseEvent, figure: Figure) -> Gesture:
        if self._owner.magnifier.isChecked():
            return Gesture.FRAME
        moves_cutoff = figure.probe and figure.probe.cutoffs is not None
        shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier or event.button() == Qt.MouseButton.MiddleButton
        return Gesture.PAN if figure.zooms and (shifted or not moves_cutoff) else Gesture.CUTOFF

    @shielded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.RightButton or not self.figure or not self._over_plot(event.position()):
            return
        self._pressed_at, self._gesture = event.position(), self._gesture_of(event, self.figure)
        self.readout.hide()
        self._owner.released.emit()
        if self._gesture is Gesture.CUTOFF and (cutoff := self._cutoff_near(event.position(), CLICK_REACH)) is not None:
            self._owner.clicked.emit(cutoff)

    def _drag(self, start: QPointF, pointer: QPointF) -> None:
        # A hand that slips during a click has not begun a drag.
        self._dragging |= (pointer - start).manhattanLength() >= QGuiApplication.styleHints().startDragDistance()
        if not self._dragging:
            return
        if self._gesture is Gesture.FRAME:
            self._band.setGeometry(QRectF(start, pointer).normalized().toRect())
            self._band.show()
        elif self._gesture is Gesture.PAN:
            x, y = (before - after for before, after in zip(self._shares(start), self._shares(pointer), strict=True))
            self._pressed_at = pointer
            self._owner.reframe((x, x + 1), (y, y + 1))
        elif (cutoff := self._cutoff_near(pointer)) is not None:
            self._owner.dragged.emit(cutoff)

    @shielded
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pointer = event.position()
        if self._pressed_at is not None:
            return self._drag(self._pressed_at, pointer)
        probe = self.figure.probe if self.figure and self._over_plot(pointer) else None
        shape = Qt.CursorShape.PointingHandCursor if probe and probe.cutoffs is not None else Qt.CursorShape.ArrowCursor
        self.viewport().setCursor(Qt.CursorShape.CrossCursor if self._owner.magnifier.isChecked() else shape)
        found = self._nearest(pointer) if probe else None
        if not probe or not found or found[1] > HOVER_REACH:
            return self.readout.hide()
        self.readout.setText(probe.describe(found[0]))
        self.readout.adjustSize()
        x = max(min(pointer.x() + 14, self.width() - self.readout.width()), 0)
        y = (
            pointer.y() + 18
            if pointer.y() + 18 + self.readout.height() < self.height()
            else pointer.y() - 8 - self.readout.height()
        )
        self.readout.move(int(x), int(y))
        return self.readout.show()

    @shielded
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed_at is not None and self._gesture is Gesture.FRAME:
            self._band.hide()
            self._owner.magnifier.setChecked(False)
            (x0, y0), (x1, y1) = self._shares(self._pressed_at), self._shares(event.position())
            framed = between(x0, x1), between(y0, y1)
            self._owner.reframe(*(framed if self._dragging else (about(x0, 3), about(y0, 3))))
        self._pressed_at, self._dragging = None, False
        self._owner.released.emit()

    @shielded
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    @shielded
    def wheelEvent(self, event: QWheelEvent) -> None:
        """Alone, the wheel scrolls the page."""
        if self.figure and self.figure.zooms and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            factor, (x, y) = 1.4 ** (event.angleDelta().y() / 120), self._shares(event.position())
            self._owner.reframe(about(min(max(x, 0), 1), factor), about(min(max(y, 0), 1), factor))
        else:
            event.ignore()

    @shielded
    def leaveEvent(self, event: QEvent) -> None:
        self.readout.hide()

    @shielded
    def focusInEvent(self, event: QFocusEvent) -> None:
        self._owner.mark_focus(True)

    @shielded
    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._owner.mark_focus(False)

    @shielded
    def keyPressEvent(self, event: QKeyEvent) -> None:
        figure, key, owner = self.figure, Qt.Key(event.key()), self._owner
        moves_cutoff = figure and figure.probe and figure.probe.cutoffs is not None
        if event.matches(QKeySequence.StandardKey.Copy):
            owner.copy_action.trigger()
        elif figure and figure.zooms and key in MAGNIFYING:
            owner.reframe(about(0.5, MAGNIFYING[key]), about(0.5, MAGNIFYING[key]))
        elif key in (Qt.Key.Key_0, Qt.Key.Key_Home):
            owner.reset_zoom()
        elif (
            figure
            and figure.zooms
            and key in ARROWS
            and (event.modifiers() & Qt.KeyboardModifier.ShiftModifier or not moves_cutoff)
        ):
            x, y = (step / 4 for step in ARROWS[key])
            owner.reframe((x, x + 1), (y, y + 1))
        elif figure and figure.probe and key in ARROWS:
            owner.stepped.emit(sum(ARROWS[key]) > 0, figure.probe.y is not None)
        else:
            event.ignore()


class PlotView(Card):
    """`look` gives the project's styles. `restyle` and `save` open the editor and the dialog for this view."""

    clicked = Signal(float)
    dragged = Signal(float)
    released = Signal()
    stepped = Signal(bool, bool)
    """Whether the key pointed up or right, and whether that is along a curve rather than along the scores."""

    def __init__(
        self, look: Callable[[], Look], restyle: Callable[[PlotView], object], save: Callable[[PlotView], object]
    ) -> None:
        super().__init__({"Copy": self.copy, "Save…": lambda: save(self)})
        self._look = look
        self.legend = True
        """Whether there is room for it here. Saved and copied images always have it."""
        self.source: Figure | None = None
        """Before it was styled."""
        self.zoomed: Window | None = None
        self.restyle = self.add_command("Style…", "paint-brush", lambda: restyle(self))
        self.magnifier = self.add_command("Zoom", "magnifying-glass-plus", self._take_keyboard)
        self.magnifier.setCheckable(True)
        self.magnifier.setToolTip("Zoom: drag a box, or use Ctrl with the wheel, or + and −. Shift moves the view.")
        self.reset = self.add_command("Show the whole plot", "arrows-out", self.reset_zoom)
        self.chart = _LiveChart(self, current_inks(), 8)
        self.body.addWidget(self.chart, 1)

    def _take_keyboard(self) -> None:
        self.chart.setFocus()

    def reframe(self, across: Range, up: Range) -> None:
        """To these shares of the axes as they are shown."""
        if self.source and self.chart.figure:
            look = self._look()
            unranged = look.with_style(replace(look.style(self.source.key), x_range=None, y_range=None))
            whole = styled(replace(self.source, closer=None), unranged)
            self.zoomed = reframed(self.chart.figure, whole, across, up)
            self.show_block(self.source)

    def reset_zoom(self) -> None:
        self.zoomed = None
        if self.source:
            self.show_block(self.source)

    def _fit_chart(self, style: FigureStyle) -> None:
        inks = GREYS[current_inks()] if style.greyscale else current_inks()
        if self.chart.inks is not inks or self.chart.font_size != style.font_size:
            old, self.chart = self.chart, _LiveChart(self, inks, style.font_size)
            self.body.replaceWidget(old, self.chart)
            old.figure = None
            old.close()
            old.deleteLater()

    def show_block(self, source: Figure) -> None:
        if not self.source or (source.key, source.x) != (self.source.key, self.source.x):
            self.zoomed = None
        self.source = source
        self.block = figure = styled(source, self._look(), self.zoomed)
        self._fit_chart(figure.style)
        self.show_command(self.magnifier, figure.zooms)
        self.show_command(self.reset, self.zoomed is not None)
        self.set_title(figure.title)
        self.title.hint = figure.caption
        self.title.update()
        self.chart.setAccessibleName(figure.title)
        self.chart.setAccessibleDescription(figure.caption)
        self.chart.with_legend = self.legend
        self.chart.show_figure(figure)

    def copy(self) -> None:
        if figure := self.chart.figure:
            width = PAGE_MM if figure.key == "flow" else 110
            QGuiApplication.clipboard().setImage(raster(figure, size_at(figure, width), COPY_DPI))
