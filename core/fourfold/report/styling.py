"""A figure as the user has styled it, for the window and every export alike."""

import math
from dataclasses import replace

import numpy as np

from fourfold.project.look import FigureStyle, Look
from fourfold.report.figure import Axis, Figure, Window


def can_be_logarithmic(figure: Figure) -> bool:
    return figure.x.log or (
        figure.zooms and not figure.rows and figure.x.ticks is None and 0 <= figure.x.low < figure.x.high
    )


def _logarithmic(figure: Figure) -> Axis:
    """From the power of ten under the least that any line reaches."""
    if figure.x.low > 0:
        return replace(figure.x, log=True)
    places = np.concatenate(
        [np.ravel(layer.x) for layer in figure.layers if layer.kind in ("line", "points")] or [np.ones(1)]
    )
    least = places[places > 0].min(initial=figure.x.high / 10)
    return replace(figure.x, low=10.0 ** math.floor(math.log10(least) - 1e-9), log=True)


def _titled(figure: Figure, style: FigureStyle) -> str:
    """Where each classifier has such a figure, its name stays at the end."""
    _, colon, whose = figure.title.partition(": ")
    return f"{style.title}{colon}{whose}" if style.title and figure.key != "roc" else style.title or figure.title


def styled(figure: Figure, look: Look, zoomed: Window | None = None) -> Figure:
    """`zoomed` takes the place of the style's own ranges."""
    style, x, y = look.style(figure.key), figure.x, figure.y
    if style.log and not x.log and can_be_logarithmic(figure):
        x = _logarithmic(figure)
    across, up = zoomed or (style.x_range or (x.low, x.high), style.y_range or (y.low, y.high))
    if figure.zooms and (not x.log or min(across) > 0):
        ends = sorted(across, reverse=bool(x.low > x.high))
        x = replace(x, low=ends[0], high=ends[1])
    if figure.zooms_upward:
        y = replace(y, low=min(up), high=max(up))
    x, y = replace(x, label=style.x_label or x.label), replace(y, label=style.y_label or y.label)
    if figure.closer and (window := Window((x.low, x.high), (y.low, y.high))) != figure.window:
        figure = figure.closer(window)
    layers = tuple(layer for layer in figure.layers if layer.part not in style.hidden)
    if "intervals" in style.hidden:
        layers = tuple(replace(layer, interval="") for layer in layers)
    # Dashes tell classifiers apart, so one alone needs none.
    if len({layer.colour for layer in layers if layer.kind == "line" and not isinstance(layer.colour, str)}) == 1:
        layers = tuple(replace(layer, solid=not isinstance(layer.colour, str)) for layer in layers)
    caption = " ".join(text for part, text in figure.remarks if part not in style.hidden)
    caption = f"{figure.caption} {caption}".strip()
    return replace(
        figure, title=_titled(figure, style), caption=caption, x=x, y=y, layers=layers, style=style, remarks=()
    )
