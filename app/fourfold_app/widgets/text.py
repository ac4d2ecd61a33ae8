"""Plain text, wrapped and measured, for plots and the PDF."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QFont, QPainter, QTextLayout, QTextOption

SANS = ["Helvetica Neue", "Arial", "Liberation Sans", "Noto Sans", "DejaVu Sans"]
MONO = ["Menlo", "Consolas", "Liberation Mono", "Noto Sans Mono", "DejaVu Sans Mono"]


def print_font(points: float, bold: bool = False, code: bool = False) -> QFont:
    """The same whatever the desktop's font or screen."""
    font = QFont(MONO if code else SANS)
    font.setPixelSize(round(points * 96 / 72))
    font.setBold(bold)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    # Ligatures spoil searching for "Specificity".
    font.setFeature(QFont.Tag("liga"), 0)
    return font


class Text:
    """One paragraph. It breaks between words where it can, and within a word where it must."""

    def __init__(self, text: str, font: QFont, width: float, right: bool = False) -> None:
        self._layout = QTextLayout(text.replace("\n", "\u2028"), font)
        option = QTextOption(
            (Qt.AlignmentFlag.AlignRight if right else Qt.AlignmentFlag.AlignLeft) | Qt.AlignmentFlag.AlignAbsolute
        )
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        option.setTextDirection(Qt.LayoutDirection.LeftToRight)
        self._layout.setTextOption(option)
        self._layout.setCacheEnabled(True)
        self.line_heights: list[float] = []
        self.height = 0.0
        self._layout.beginLayout()
        while (line := self._layout.createLine()).isValid():
            line.setLineWidth(width)
            line.setPosition(QPointF(0, self.height))
            self.line_heights.append(line.height())
            self.height += line.height()
        self._layout.endLayout()

    def draw(self, painter: QPainter, x: float, y: float) -> None:
        self._layout.draw(painter, QPointF(x, y))

    def draw_line(self, number: int, painter: QPainter, x: float, y: float) -> None:
        line = self._layout.lineAt(number)
        line.draw(painter, QPointF(x, y - line.y()))


def resized(font: QFont, scale: float) -> QFont:
    """Whether it is measured in pixels or in points."""
    other = QFont(font)
    if font.pixelSize() > 0:
        other.setPixelSize(max(round(font.pixelSize() * scale), 1))
    else:
        other.setPointSizeF(font.pointSizeF() * scale)
    return other
