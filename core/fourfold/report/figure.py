"""A plot described without Qt, so that the window, the PDF and exported images draw the same thing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from fourfold.stats.result import Floats, Numbers, Result

Colour = int | Literal["ink", "faint", "positive", "negative"]
"""A number is a place in the series of colours, which also fixes the dashes and the symbol."""


@dataclass(frozen=True)
class Axis:
    """`low` is at the left or bottom, even if it is the larger. Empty `ticks` hide the axis; None leaves them free."""

    label: str
    low: float = 0
    high: float = 1
    percent: bool = False
    ticks: tuple[tuple[float, str], ...] | None = None


@dataclass(frozen=True, eq=False)
class Layer:
    """NaN breaks a line. `size` is a line's width, a symbol's diameter or an area's opacity.

    A `moving` layer follows the cut-off, so a view does not cache it.
    """

    kind: Literal["line", "dashed", "points", "rings", "area"]
    x: Numbers
    y: Numbers
    colour: Colour
    label: str = ""
    size: float = 2
    moving: bool = False


@dataclass(frozen=True)
class Probe:
    """The points that the pointer can read out and, with `cutoffs`, choose. Without `y` only x counts."""

    x: Floats
    y: Floats | None
    describe: Callable[[int], str]
    cutoffs: Floats | None = None


@dataclass(frozen=True)
class Figure:
    """`aspect` is the plot's width over its height, where that is fixed. `rows` asks for room for that many lines."""

    title: str
    caption: str
    x: Axis
    y: Axis
    layers: tuple[Layer, ...]
    aspect: float | None = None
    probe: Probe | None = None
    rows: int = 0


def diagonal(label: str = "") -> Layer:
    return Layer("dashed", (0, 1), (0, 1), "faint", label, 1)


def band(x: Numbers, lower: Numbers, upper: Numbers, colour: Colour, label: str = "") -> Layer:
    return Layer("area", np.concatenate([x, x[::-1]]), np.concatenate([lower, upper[::-1]]), colour, label, 0.16)


def segments(x: Sequence[Sequence[float]], y: Sequence[Sequence[float]], colour: Colour, size: float = 1.5) -> Layer:
    """Separate straight lines, each given by its two ends."""
    xs, ys = (np.array([(*ends, np.nan) for ends in part], float).ravel() for part in (x, y))
    return Layer("line", xs, ys, colour, size=size)


def forest(
    title: str, caption: str, label: str, rows: Sequence[tuple[str, Result, Colour]], percent: bool = False
) -> Figure:
    """Estimates from 0 to 1 with their intervals, one on each line. What follows a tab in a name is never cut short."""
    spans = [
        (line, r.lower, r.upper) for line, (_, r, _) in enumerate(rows) if r.lower is not None and r.upper is not None
    ]
    marks = [(line, r.value, colour) for line, (_, r, colour) in enumerate(rows) if r.value is not None]
    layers = [segments([span[1:] for span in spans], [(-span[0],) * 2 for span in spans], "ink", 1.3)]
    for colour in dict.fromkeys(mark[2] for mark in marks):
        own = [mark for mark in marks if mark[2] == colour]
        layers.append(Layer("points", [mark[1] for mark in own], [-mark[0] for mark in own], colour, size=9))
    ends = [*(end for span in spans for end in span[1:]), *(mark[1] for mark in marks)]
    low, high = min(ends, default=0), max(ends, default=1)
    margin = (high - low) / 10 or 0.05
    if not percent and low - margin < 0.5 < high + margin:
        layers.insert(0, Layer("dashed", (0.5, 0.5), (0.6, 0.4 - len(rows)), "faint", size=1))
    names = Axis("", 0.4 - len(rows), 0.6, ticks=tuple((-line, name) for line, (name, _, _) in enumerate(rows)))
    x = Axis(label, max(low - margin, 0), min(high + margin, 1), percent)
    return Figure(title, caption, x, names, tuple(layers), rows=len(rows))
