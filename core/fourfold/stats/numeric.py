"""The normal distribution and root finding, without SciPy's import time."""

import math
from collections.abc import Callable
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from fourfold.parallel import BLOCK
from fourfold.stats.result import Floats, Numbers

NORMAL = NormalDist()


def critical_z(level: float) -> float:
    """The half-width, in standard errors, of a two-sided normal interval."""
    return NORMAL.inv_cdf(0.5 + level / 2)


def two_sided_p(z: float) -> float:
    return math.erfc(abs(z) / math.sqrt(2))


def bisect(below_root: Callable[[Numbers], Numbers], low: Numbers, high: Numbers, steps: int = 52) -> Numbers:
    """Where `below_root` turns false between `low` and `high`, element by element."""
    width = high - low
    for _ in range(steps):
        width = width / 2
        low = low + width * below_root(low + width)
    return low + width / 2


def logit(p: Numbers) -> Numbers:
    return np.log(p / (1 - p))


def expit(x: Numbers) -> Numbers:
    with np.errstate(over="ignore"):
        return 1 / (1 + np.exp(-x))


def selected(mask: Numbers, values: Numbers) -> Floats:
    """A copy of `values[mask]`, made a block at a time, which is quicker and needs no index of every row."""
    chosen, filled = np.empty(np.count_nonzero(mask), values.dtype), 0
    for start in range(0, len(values), BLOCK):
        part = np.compress(mask[start : start + BLOCK], values[start : start + BLOCK])
        chosen[filled : filled + len(part)] = part
        filled += len(part)
    return chosen


def sorting_order(values: Floats) -> NDArray[np.int64]:
    """As `np.argsort`, for doubles with no NaN, and several times as fast on millions.

    Sorting whole numbers is far quicker, so each value's leading bits are sorted with its position in the bits after.
    """
    bits, keys = np.ascontiguousarray(values, float).view(np.int64), np.empty(len(values), np.int64)
    position_bits = (1 << len(values).bit_length()) - 1
    for start in range(0, len(values), BLOCK):
        own = bits[start : start + BLOCK]
        # A negative double's other bits rise as it falls.
        ascending = own ^ ((own >> 63) & np.iinfo(np.int64).max)
        keys[start : start + BLOCK] = (ascending & ~position_bits) | np.arange(start, start + len(own))
    keys.sort()
    shares_leading_bits = np.zeros(len(values) + 1, bool)
    for start in range(0, len(values), BLOCK):
        own = keys[start : start + BLOCK + 1]
        shares_leading_bits[start + 1 : start + len(own)] = (own[1:] ^ own[:-1]).view(np.uint64) <= position_bits
    keys &= position_bits
    unsettled = np.flatnonzero(shares_leading_bits[1:] | shares_leading_bits[:-1])
    close = values[keys[unsettled]]
    if (close[1:] < close[:-1]).any():
        keys[unsettled] = keys[unsettled][np.argsort(close)]
    return keys
