"""Moving a window over a plot, within the whole of it."""

from fourfold.project.look import Range
from fourfold.report.figure import Axis, Figure, Window
from fourfold_app.plots.scales import Scale

NARROWEST = 1e-9
NEAR_EDGE = 0.015


def _moved(shown: Axis, whole: Axis, start: float, end: float) -> Range:
    """`start` and `end` are shares of the axis as it is shown."""
    now, limits = Scale.of(shown, padded=False), Scale.of(whole, padded=False)
    low, high = (float(limits.share(now.value(share))) for share in (start, end))
    width = min(max(high - low, NARROWEST), 1)
    low = min(max(low, 0), 1 - width)
    return (whole.low, whole.high) if width == 1 else (limits.value(low), limits.value(low + width))


def reframed(shown: Figure, whole: Figure, across: Range, up: Range) -> Window:
    y = _moved(shown.y, whole.y, *up) if shown.zooms_upward else whole.window.y
    return Window(_moved(shown.x, whole.x, *across), y)


def about(centre: float, factor: float) -> Range:
    """The shares that magnify by this factor and leave the centre where it is."""
    return centre * (1 - 1 / factor), centre + (1 - centre) / factor


def between(one: float, other: float) -> Range:
    """Of a frame that was drawn by hand. An end within a few pixels of the plot's edge is at the edge."""
    low, high = sorted((one, other))
    return 0 if low < NEAR_EDGE else low, 1 if high > 1 - NEAR_EDGE else high
