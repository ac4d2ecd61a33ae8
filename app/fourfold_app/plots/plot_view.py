"""A plot in the window: hover to read it, drag or use the arrow keys to move the cut-off, and save or copy it."""

import math
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QFocusEvent,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPalette,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QFrame, QSizePolicy

from fourfold.report.figure import Figure
from fourfold_app.plots.chart import Chart
from fourfold_app.plots.images import MM, figure_height, raster
from fourfold_app.widgets.card import Card
from fourfold_app.widgets.controls import label
from fourfold_app.widgets.shield import shielded
from fourfold_app.widgets.theme import Inks, current_inks

HOVER_REACH, CLICK_REACH = 30, 14
COPY_DPI = 300


class _LiveChart(Chart):
    def __init__(self, owner: "PlotView", inks: Inks) -> None:
        font = owner.font()
        font.setPointSizeF(font.pointSizeF() * 0.92)
        super().__init__(inks, font, on_screen=True)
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

    def place_of(self, x: float, y: float) -> QPointF:
        return QPointF(self.view.mapViewToScene(QPointF(*map(float, self.pixels(x, y)))))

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

    @shielded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or not self._over_plot(event.position()):
            return
        self._pressed_at = event.position()
        self.readout.hide()
        self._owner.released.emit()
        if (cutoff := self._cutoff_near(event.position(), CLICK_REACH)) is not None:
            self._owner.clicked.emit(cutoff)

    def _drag(self, start: QPointF, pointer: QPointF) -> None:
        # A hand that slips during a click has not begun a drag.
        self._dragging |= (pointer - start).manhattanLength() >= QGuiApplication.styleHints().startDragDistance()
        if self._dragging and (cutoff := self._cutoff_near(pointer)) is not None:
            self._owner.dragged.emit(cutoff)

    @shielded
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pointer = event.position()
        if self._pressed_at is not None:
            return self._drag(self._pressed_at, pointer)
        probe = self.figure.probe if self.figure and self._over_plot(pointer) else None
        self.viewport().setCursor(
            Qt.CursorShape.PointingHandCursor if probe and probe.cutoffs is not None else Qt.CursorShape.ArrowCursor
        )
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
        self._pressed_at, self._dragging = None, False
        self._owner.released.emit()

    @shielded
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    @shielded
    def wheelEvent(self, event: QWheelEvent) -> None:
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
        if event.matches(QKeySequence.StandardKey.Copy):
            self._owner.copy_action.trigger()
        elif (
            self.figure
            and self.figure.probe
            and event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Down)
        ):
            self._owner.stepped.emit(event.key() in (Qt.Key.Key_Right, Qt.Key.Key_Up), self.figure.probe.y is not None)
        else:
            event.ignore()


class PlotView(Card):
    clicked = Signal(float)
    dragged = Signal(float)
    released = Signal()
    stepped = Signal(bool, bool)
    """Whether the key pointed up or right, and whether that is along a curve rather than along the scores."""

    def __init__(self, save: Callable[[Figure], object]) -> None:
        super().__init__({"Copy": self.copy, "Save…": lambda: self.chart.figure and save(self.chart.figure)})
        self.legend = True
        """Whether there is room for it here. Saved and copied images always have it."""
        self.chart = _LiveChart(self, current_inks())
        self.body.addWidget(self.chart, 1)

    def show_block(self, figure: Figure) -> None:
        if self.chart.inks is not current_inks():
            old, self.chart = self.chart, _LiveChart(self, current_inks())
            self.body.replaceWidget(old, self.chart)
            old.figure = None
            old.close()
            old.deleteLater()
        self.block = figure
        self.set_title(figure.title)
        self.title.hint = figure.caption
        self.title.update()
        self.chart.setAccessibleName(figure.title)
        self.chart.setAccessibleDescription(figure.caption)
        self.chart.with_legend = self.legend
        self.chart.show_figure(figure)

    def copy(self) -> None:
        if figure := self.chart.figure:
            QGuiApplication.clipboard().setImage(
                raster(figure, QSizeF(110, figure_height(figure, 110 * MM) / MM), COPY_DPI)
            )
