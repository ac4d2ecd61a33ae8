"""The texts inside and beside a plot: those in boxes, and the numbers of a forest plot."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem, QWidget

from fourfold.report.figure import Box
from fourfold_app.plots.styles import NO_CLIP
from fourfold_app.widgets.shield import shielded
from fourfold_app.widgets.text import resized
from fourfold_app.widgets.theme import Inks

CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip


class Lettering(QGraphicsItem):
    def __init__(self, font: QFont, inks: Inks) -> None:
        super().__init__()
        self._font, self._inks = font, inks
        self._boxes: list[tuple[QRectF, Box]] = []
        self._notes: list[tuple[QRectF, str]] = []
        self._bounds = QRectF()

    def arrange(self, boxes: list[tuple[QRectF, Box]], notes: list[tuple[QRectF, str]]) -> None:
        if (boxes, notes) == (self._boxes, self._notes):
            return
        self.prepareGeometryChange()
        self._boxes, self._notes, self._bounds = boxes, notes, QRectF()
        for area, _ in (*boxes, *notes):
            self._bounds |= area.adjusted(-1, -1, 1, 1)
        self.update()

    def boundingRect(self) -> QRectF:
        return self._bounds

    def _fitted(self, text: str, area: QRectF, scale: float) -> QFont:
        """As large as asked for, unless the text would then not fit."""
        for share in (1, 0.9, 0.8, 0.7, 0.6, 0.5):
            font = resized(self._font, scale * share)
            needed = QFontMetricsF(font).boundingRect(area, CENTRED, text)
            if needed.width() <= area.width() and needed.height() <= area.height():
                break
        return font

    def _paint_box(self, painter: QPainter, area: QRectF, box: Box) -> None:
        fill = QColor(self._inks.paper) if box.fill is None else self._inks.colour(box.fill)
        fill.setAlphaF(1 if box.fill is None else box.opacity)
        painter.setBrush(fill)
        painter.setPen(QPen(QColor(self._inks.faint), 1) if box.scale == 1 else Qt.PenStyle.NoPen)
        painter.drawRoundedRect(area, 3, 3)
        painter.setPen(QColor(self._inks.ink))
        inner, parts = area.adjusted(3, 0, -3, 0), [(box.text, area.adjusted(3, 0, -3, 0), 1.0)]
        if box.scale != 1:
            (first, _, rest), line = box.text.partition("\n"), QFontMetricsF(self._font).height()
            parts = [(first, inner.adjusted(0, 0, 0, -line), box.scale), (rest, inner.translated(0, line * 1.1), 1)]
        for text, room, scale in parts:
            painter.setFont(self._fitted(text, room, scale))
            painter.drawText(room, CENTRED | Qt.TextFlag.TextDontClip, text)

    @shielded
    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setClipRect(NO_CLIP)
        for area, box in self._boxes:
            self._paint_box(painter, area, box)
        painter.setFont(self._font)
        painter.setPen(QColor(self._inks.ink))
        for area, text in self._notes:
            painter.drawText(area, LEFT, text)
