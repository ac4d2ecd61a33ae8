"""A square plot as a small SVG, for a notebook, where Qt may be absent. Print goes through the application."""

import numpy as np

from fourfold.project.look import Tint
from fourfold.report.figure import SERIES, Colour, Figure, Layer
from fourfold.report.writers.web_page import escaped

SIDE, LEFT, TOP, LINE = 280, 54, 10, 16
GREY = "#8a919a"


def _colour(colour: Colour) -> str:
    if isinstance(colour, Tint):
        return colour.code
    return SERIES[colour % len(SERIES)] if isinstance(colour, int) else GREY


def _text(x: float, y: float, text: str, anchor: str = "middle", more: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="currentColor" {more}>{escaped(text)}</text>'


def _layer(figure: Figure, layer: Layer) -> str:
    (left, right), (bottom, top) = figure.window
    x = LEFT + SIDE * (np.asarray(layer.x, float) - left) / (right - left)
    y = TOP + SIDE * (top - np.asarray(layer.y, float)) / (top - bottom)
    points, colour = list(zip(x.round(1).tolist(), y.round(1).tolist(), strict=True)), _colour(layer.colour)
    if layer.kind in ("points", "rings"):
        fill = colour if layer.kind == "points" else "none"
        return "".join(
            f'<circle cx="{a}" cy="{b}" r="{layer.size / 2.4:.1f}" fill="{fill}" stroke="{colour}"/>' for a, b in points
        )
    path = " ".join(f"{a},{b}" for a, b in points)
    if layer.kind == "area":
        return f'<polygon points="{path}" fill="{colour}" fill-opacity="{layer.size}"/>'
    dashes = ' stroke-dasharray="4 3"' if layer.kind == "dashed" else ""
    return f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="{layer.size}"{dashes}/>'


def sketch(figure: Figure) -> str:
    """For a figure whose axes are both shares."""
    parts = [f'<rect x="{LEFT}" y="{TOP}" width="{SIDE}" height="{SIDE}" fill="none" stroke="{GREY}"/>']
    for step in np.linspace(0, 1, 6):
        across, up = (f"{low + step * (high - low):.0%}" for low, high in figure.window)
        parts.append(_text(LEFT + step * SIDE, TOP + SIDE + LINE, across))
        parts.append(_text(LEFT - 5, TOP + (1 - step) * SIDE + 4, up, "end"))
    parts.append(_text(LEFT + SIDE / 2, TOP + SIDE + 2.2 * LINE, figure.x.label))
    parts.append(_text(-TOP - SIDE / 2, 12, figure.y.label, more='transform="rotate(-90)"'))
    parts += [_layer(figure, layer) for layer in figure.layers]
    labelled = [layer for layer in figure.layers if layer.label]
    for line, layer in enumerate(labelled, 1):
        opacity = 2 * layer.size if layer.kind == "area" else 1
        place = f'x="{LEFT + SIDE + 14}" y="{TOP + line * LINE - 7}"'
        parts.append(f'<rect {place} width="16" height="5" fill="{_colour(layer.colour)}" fill-opacity="{opacity}"/>')
        parts.append(_text(LEFT + SIDE + 36, TOP + line * LINE, layer.entry, "start"))
    size = f'width="{LEFT + SIDE + 380}" height="{max(TOP + SIDE + 3 * LINE, (len(labelled) + 1) * LINE)}"'
    about = f'xmlns="http://www.w3.org/2000/svg" role="img" aria-label="{escaped(figure.title)}"'
    return f'<svg {about} {size} font-size="12">{"".join(parts)}</svg>'
