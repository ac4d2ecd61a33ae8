"""Icons from the Phosphor set.

QtAwesome ships the font. It is not imported, since it would load eleven other fonts, and on Windows install them.
"""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPainter, QPen, QPixmap

# They have enough contrast on the light and on the dark paper, so that no icon need be redrawn when the theme changes.
GREY, BLUE = "#7d8590", "#2b8fcb"
PIXELS = 64
BUNDLED = Path(__file__).parent / "phosphor"


def font_files() -> list[Path]:
    """The font, then its table of names."""
    package = None if BUNDLED.exists() else find_spec("qtawesome")
    folder = Path(package.origin or "").parent / "fonts" if package else BUNDLED
    return [next(folder.glob(f"phosphor-*.{suffix}")) for suffix in ("ttf", "json")]


@cache
def _glyphs() -> tuple[QFont, dict[str, str]]:
    outlines, names = font_files()
    font = QFont(QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(str(outlines)))[0])
    font.setPixelSize(PIXELS)
    return font, json.loads(names.read_bytes())


@cache
def icon(name: str, colour: str = GREY) -> QIcon:
    font, codes = _glyphs()
    picture = QPixmap(PIXELS, PIXELS)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setFont(font)
        painter.setPen(QColor(colour))
        painter.drawText(picture.rect(), Qt.AlignmentFlag.AlignCenter, chr(int(codes[name], 16)))
    return QIcon(picture)


@cache
def swatch(colour: str) -> QIcon:
    """A short stretch of a series' line."""
    picture = QPixmap(PIXELS, PIXELS)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(colour), 14, c=Qt.PenCapStyle.RoundCap))
        painter.drawLine(9, PIXELS // 2, PIXELS - 9, PIXELS // 2)
    found = QIcon(picture)
    found.addPixmap(picture, QIcon.Mode.Selected)
    return found
