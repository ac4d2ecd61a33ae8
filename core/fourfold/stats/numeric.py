"""The normal distribution and root finding, without SciPy's import time."""

import math
from collections.abc import Callable
from statistics import NormalDist

import numpy as np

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
