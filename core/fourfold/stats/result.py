"""An estimate with its interval and method, or the reason that there is none."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Numbers = Any
"""One number or an array of them: the formulas are written once for both."""
Limits = tuple[Numbers, Numbers]
Classes = tuple[Floats, Floats]
"""An array for the positive rows and one for the negative rows."""


@dataclass(frozen=True, slots=True)
class Result:
    """`value` is None when undefined, and `note` then says why. So it does for a missing interval."""

    value: float | None
    lower: float | None = None
    upper: float | None = None
    method: str = ""
    note: str = ""


def undefined(reason: str) -> Result:
    return Result(None, note=reason)


def withheld(result: Result, reason: str) -> Result:
    """Without its interval, if there is a reason."""
    return Result(result.value, note=f"no interval: {reason}") if reason and result.value is not None else result


def estimate(
    value: Numbers, limits: Limits, method: str, bounds: tuple[float, float] = (-math.inf, math.inf), note: str = ""
) -> Result:
    """A result whose interval lies within `bounds`, holds the value and has some width."""
    value = min(max(float(value), bounds[0]), bounds[1])
    lower = min(max(float(limits[0]), bounds[0]), value)
    upper = max(min(float(limits[1]), bounds[1]), value)
    if not lower < upper:
        return Result(value, note=note or "no interval: the data show no variation in this figure")
    return Result(value, lower, upper, method, note)


def widened(result: Result, limits: Limits, method: str) -> Result:
    """With an interval that also spans these limits, where it has one and they are known."""
    if result.lower is None or result.upper is None or limits[0] is None:
        return result
    lower, upper = min(result.lower, float(limits[0])), max(result.upper, float(limits[1]))
    return Result(result.value, lower, upper, method, result.note)
