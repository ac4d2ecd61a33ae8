"""The pen, brush and symbol of a layer. Dashes and shapes tell series apart where colour cannot."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPen

from fourfold.project.look import Tint
from fourfold.report.figure import Colour, Layer
from fourfold_app.widgets.theme import Inks

DASHES = ((), (4, 1.5), (1.2, 1.2), (6, 1.5, 1.2, 1.5), (9, 2))
# Qt's SVG writer keeps the last clip that was set, so whatever is drawn outside the plot sets this one.
NO_CLIP = QRectF(-5000, -5000, 10_000, 10_000)
SYMBOLS = ("o", "s", "t1", "d", "t", "p", "star")


def _place(layer: Layer) -> Colour:
    return layer.colour.place if isinstance(layer.colour, Tint) else layer.colour


def pen(layer: Layer, inks: Inks) -> QPen:
    """Never cosmetic: such a line thins out at high resolution, and many SVG readers misdraw it."""
    colour, place = inks.colour(layer.colour), _place(layer)
    if layer.kind == "area" or (layer.kind == "points" and layer.size <= 7):
        return QPen(Qt.PenStyle.NoPen)
    if layer.kind in ("points", "rings"):
        # A halo lifts a large symbol off the line that it marks. Symbols are drawn at size 1 and scaled up.
        return QPen(colour if layer.kind == "rings" else QColor(inks.paper), 1 / layer.size)
    line = QPen(colour, layer.size, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.BevelJoin)
    if layer.kind == "dashed":
        line.setDashPattern((4, 3))
    elif not layer.solid and (isinstance(place, int) or place == "negative"):
        line.setDashPattern(DASHES[1 if place == "negative" else (place + place // 10) % len(DASHES)])
    return line


def brush(layer: Layer, inks: Inks) -> QBrush:
    colour = inks.colour(layer.colour)
    colour.setAlphaF(layer.size if layer.kind == "area" else layer.kind != "rings")
    return QBrush(colour)


def symbol(layer: Layer) -> str:
    if isinstance(place := _place(layer), int):
        return SYMBOLS[place % len(SYMBOLS)]
    return "s" if layer.colour in ("negative", "ink") else "o"
