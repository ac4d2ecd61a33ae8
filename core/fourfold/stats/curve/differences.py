"""Differences by squaring and adding two figures' own intervals (Zou and Donner 2008), with the p-value that agrees."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from fourfold.stats.numeric import critical_z, two_sided_p
from fourfold.stats.result import Floats, Limits, Result, estimate, undefined
from fourfold.stats.table.proportions import Share, square_and_add

SQUARE_AND_ADD = "square-and-add"


class Difference(NamedTuple):
    """A − B with its interval, and the p-value of no difference."""

    estimate: Result
    p: Result


def untested(difference: Difference, reason: str) -> Difference:
    """With its estimate alone, if there is a reason."""
    if not reason or difference.estimate.value is None:
        return difference
    return Difference(Result(difference.estimate.value, note=reason), undefined(reason))


class Part(NamedTuple):
    """One source of error: how far it reaches below and above each figure at each of `widths`, and its correlation."""

    a: Limits
    b: Limits
    correlation: float


@lru_cache(maxsize=8)
def widths(level: float) -> Floats:
    """Normal quantiles, among them the level's own. Beyond the last, a p-value underflows."""
    return np.unique([0, critical_z(level), *np.geomspace(0.02, 39, 300)])


def difference_from(value: float, parts: Sequence[Part], level: float) -> Difference:
    """The p-value is that of the level at which the interval would just reach 0."""
    z = widths(level)
    below, above = (
        np.sqrt(sum(square_and_add(part.a[side], part.b[1 - side], part.correlation) ** 2 for part in parts))
        for side in (0, 1)
    )
    below, above = np.maximum.accumulate(below), np.maximum.accumulate(above)
    own = z.searchsorted(critical_z(level))
    p = two_sided_p(np.interp(abs(value), below if value > 0 else above, z)) if value else 1.0
    limits = value - below[own], value + above[own]
    return Difference(estimate(value, limits, SQUARE_AND_ADD, (-1, 1)), Result(p, method=SQUARE_AND_ADD))


@lru_cache(maxsize=4096)
def share_difference(a: Share, b: Share, correlation: float, level: float) -> Difference:
    z = widths(level)
    return difference_from(a.value - b.value, [Part(a.reach(z), b.reach(z), correlation)], level)
