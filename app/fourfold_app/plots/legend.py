"""A plot's legend. pyqtgraph's own would read names as HTML."""

import math

from pyqtgraph.graphicsItems.ScatterPlotItem import drawSymbol
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem, QWidget

from fourfold.report.figure import Layer
from fourfold_app.plots import styles
from fourfold_app.widgets.shield import shielded
from fourfold_app.widgets.text import Text
from fourfold_app.widgets.theme import Inks

SAMPLE, GAP = 30, 12


class Legend(QGraphicsItem):
    def __init__(self, font: QFont, inks: Inks) -> None:
        super().__init__()
        self._font, self._inks = font, inks
        self._metrics = QFontMetricsF(font)
        self._entries: list[tuple[Layer, Text, QPointF]] = []
        self._bounds, self._backed = QRectF(), False

    def arrange(self, layers: list[Layer], width: float, most_height: float, single_column: bool = False) -> QRectF:
        """Long labels wrap if there is room, and otherwise lose their middle."""
        line = self._metrics.height()
        widest = max((self._metrics.horizontalAdvance(layer.entry) for layer in layers), default=0) + SAMPLE + GAP
        columns = max(min(int(width // widest), len(layers)), math.ceil(len(layers) / max(most_height // line, 1)), 1)
        columns, self._backed = 1 if single_column else columns, single_column
        step = min(widest - (GAP - 4) * single_column, width / columns)
        for wrap in (True, False):
            self._entries, y = [], 0.0
            for first in range(0, len(layers), columns):
                texts = [self._text(layer.entry, step - SAMPLE - 2, wrap) for layer in layers[first : first + columns]]
                self._entries += [(layers[first + c], text, QPointF(c * step, y)) for c, text in enumerate(texts)]
                y += max(text.height for text in texts)
            if y <= most_height:
                break
        self.prepareGeometryChange()
        self._bounds = QRectF(0, 0, step * columns, y)
        self.update()
        return self._bounds

    def _text(self, label: str, width: float, wrap: bool) -> Text:
        if wrap:
            return Text(label, self._font, width)
        name, colon, figure = label.rpartition(": ") if ": " in label else (label, "", "")
        room = width - self._metrics.horizontalAdvance(colon + figure)
        if room < width / 3:
            name, colon, figure, room = label, "", "", width
        return Text(
            self._metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, room) + colon + figure, self._font, 10_000
        )

    def boundingRect(self) -> QRectF:
        return self._bounds

    @shielded
    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setClipRect(styles.NO_CLIP)
        if self._backed and self._entries:
            paper = QColor(self._inks.paper)
            paper.setAlphaF(0.9)
            painter.fillRect(self._bounds, paper)
        for layer, text, corner in self._entries:
            middle = corner + QPointF(12, self._metrics.height() / 2)
            pen, brush = styles.pen(layer, self._inks), styles.brush(layer, self._inks)
            painter.save()
            painter.translate(middle)
            if layer.kind == "area":
                painter.fillRect(QRectF(-12, -5, 24, 10), brush)
            elif layer.kind in ("points", "rings"):
                drawSymbol(painter, styles.symbol(layer), 9, pen, brush)
            else:
                painter.setPen(pen)
                painter.drawLine(QPointF(-12, 0), QPointF(12, 0))
            painter.restore()
            painter.setPen(QColor(self._inks.ink))
            text.draw(painter, corner.x() + SAMPLE, corner.y())
