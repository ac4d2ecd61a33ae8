"""A plot described without Qt, so that the window, the PDF and exported images draw the same thing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from fourfold.analysis.measure import Style
from fourfold.project.look import FigureStyle, Part, Range, Tint
from fourfold.report.wording import display
from fourfold.stats.result import Floats, Numbers, Result

Colour = int | Tint | Literal["ink", "faint", "positive", "negative"]
"""A number is a place in the series of colours, which also fixes the dashes and the symbol."""
SERIES = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#332288", "#882255", "#999933", "#555555")
"""On white. It starts with Okabe and Ito's colour-blind-safe set."""


@dataclass(frozen=True)
class Axis:
    """`low` is at the left or bottom, even if it is the larger. Empty `ticks` hide the axis; None leaves them free."""

    label: str
    low: float = 0
    high: float = 1
    percent: bool = False
    ticks: tuple[tuple[float, str], ...] | None = None
    log: bool = False


@dataclass(frozen=True, eq=False)
class Layer:
    """NaN breaks a line. `size` is a line's width, a symbol's diameter or an area's opacity.

    A `moving` layer follows the cut-off, so a view does not cache it. `interval` ends its label.
    """

    kind: Literal["line", "dashed", "points", "rings", "area"]
    x: Numbers
    y: Numbers
    colour: Colour
    label: str = ""
    size: float = 2
    moving: bool = False
    part: Part | None = None
    """What the user can hide it as."""
    interval: str = ""
    solid: bool = False
    """Without the dashes of its colour."""

    @property
    def entry(self) -> str:
        """In the legend."""
        return f"{self.label} ({self.interval})" if self.interval else self.label


class Box(NamedTuple):
    """Centred text in a rectangle. `scale` is that of the first line; without a `fill`, the box is outlined."""

    x: Range
    y: Range
    text: str
    fill: Colour | None = None
    opacity: float = 0
    scale: float = 1


class Window(NamedTuple):
    """The part of a plot that is in view."""

    x: Range
    y: Range

    def holds(self, x: Numbers, y: Numbers | None) -> Numbers:
        inside = (x >= min(self.x)) & (x <= max(self.x))
        return inside if y is None else inside & (y >= min(self.y)) & (y <= max(self.y))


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
    key: str = field(kw_only=True)
    """Its kind, by which it is styled and exported."""
    notes: tuple[tuple[float, str], ...] = ()
    """Texts to the right of the plot, each at its height."""
    remarks: tuple[tuple[Part, str], ...] = ()
    """What the caption says of the parts that can be hidden."""
    boxes: tuple[Box, ...] = ()
    closer: Callable[[Window], Figure] | None = field(default=None, compare=False)
    """Itself, traced afresh for a part of it."""
    style: FigureStyle = FigureStyle("")

    @property
    def window(self) -> Window:
        return Window((self.x.low, self.x.high), (self.y.low, self.y.high))

    @property
    def zooms(self) -> bool:
        return self.x.ticks != () and not self.boxes

    @property
    def zooms_upward(self) -> bool:
        return self.zooms and self.y.ticks is None


def diagonal(label: str = "") -> Layer:
    return Layer("dashed", (0, 1), (0, 1), "faint", label, 1)


def band(x: Numbers, lower: Numbers, upper: Numbers, colour: Colour, label: str = "") -> Layer:
    return Layer(
        "area", np.concatenate([x, x[::-1]]), np.concatenate([lower, upper[::-1]]), colour, label, 0.16, part="band"
    )


def segments(x: Sequence[Sequence[float]], y: Sequence[Sequence[float]], colour: Colour, size: float = 1.5) -> Layer:
    """Separate straight lines, each given by its two ends."""
    xs, ys = (np.array([(*ends, np.nan) for ends in part], float).ravel() for part in (x, y))
    return Layer("line", xs, ys, colour, size=size)


def forest(
    key: str, title: str, caption: str, label: str, rows: Sequence[tuple[str, Result, Colour]], percent: bool = False
) -> Figure:
    """Estimates from 0 to 1 with their intervals, one on each line, and their numbers beside them."""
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
    style: Style = "percent" if percent else "index"
    numbers = tuple((-line, display.with_interval(result, style)) for line, (_, result, _) in enumerate(rows))
    return Figure(title, caption, x, names, tuple(layers), rows=len(rows), key=key, notes=numbers)
