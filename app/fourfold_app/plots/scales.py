"""Where an axis's values lie along it, and its ticks."""

import math
from dataclasses import dataclass

import numpy as np

from fourfold.report.figure import Axis
from fourfold.stats.result import Numbers

PADDING = 0.02
Ticks = list[tuple[float, str]]


@dataclass(frozen=True)
class Scale:
    """`start` and `end` are the axis's ends, as logarithms if it is `log`."""

    start: float = 0
    end: float = 1
    log: bool = False

    @staticmethod
    def of(axis: Axis, padded: bool = True) -> Scale:
        low, high = (math.log10(axis.low), math.log10(axis.high)) if axis.log else (axis.low, axis.high)
        pad = (high - low) * PADDING if padded and axis.ticks is None else 0
        return Scale(low - pad, high + pad, axis.log)

    def share(self, values: Numbers) -> Numbers:
        """From 0 at the start to 1 at the end. On a logarithmic axis, zero lies at the start."""
        values = np.asarray(values, float)
        if self.log:
            values = np.log10(np.where(values <= 0, 10**self.start, values))
        return (values - self.start) / (self.end - self.start)

    def value(self, share: float) -> float:
        place = self.start + share * (self.end - self.start)
        return 10**place if self.log else place


def _written(value: float, axis: Axis) -> str:
    shown = value * 100 if axis.percent else value
    text = f"{shown:,.0f}" if 1e4 <= abs(shown) < 1e12 and shown == round(shown) else f"{shown:.10g}"
    if 1e-7 < abs(shown) < 1e-4:
        text = np.format_float_positional(float(f"{shown:.6g}"))
    return (f"{text}%" if axis.percent else text).replace("-", "−", value < 0)


def _even(low: float, high: float, most: float) -> list[float]:
    rough = (high - low) / min(max(most, 2), 6)
    if not rough > 1e-300:
        return [low]
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(m * power for m in (1, 2, 2.5, 5, 10) if m * power >= rough * 0.999)
    return [n * step for n in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]


def _decades(low: float, high: float, most: float) -> list[float]:
    span = math.log10(high) - math.log10(low)
    powers = range(
        math.floor(math.log10(high) + 1e-9), math.floor(math.log10(low)) - 1, -math.ceil(span / max(most, 2))
    )
    marks = [m * 10.0**power for power in powers for m in ((1, 3) if span * 2 < most else (1,))]
    return sorted(mark for mark in marks if low * 0.999 <= mark <= high * 1.001)


def ticks(axis: Axis, most: float) -> Ticks:
    low, high = sorted((axis.low, axis.high))
    if axis.ticks is not None:
        return [tick for tick in axis.ticks if low <= tick[0] <= high]
    values = _decades(low, high, most) if axis.log and high > 10 * low else _even(low, high, most)
    return [(value, _written(value, axis)) for value in values]
