"""Intervals for a proportion and for the difference between two."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fourfold.stats.numeric import critical_z
from fourfold.stats.result import Limits, Numbers, Result, estimate


def wilson(x: Numbers, n: Numbers, level: float) -> Limits:
    """Wilson's (1927) score interval."""
    return wilson_at(x, n, critical_z(level))


def wilson_at(x: Numbers, n: Numbers, z: Numbers) -> Limits:
    centre = (x + z * z / 2) / (n + z * z)
    half = z * np.sqrt(np.abs(x * (n - x)) / n + z * z / 4) / (n + z * z)
    return centre - half, centre + half


def agresti_coull(x: Numbers, n: Numbers, level: float) -> Limits:
    """Agresti and Coull's (1998) adjusted Wald interval."""
    z = critical_z(level)
    centre = (x + z * z / 2) / (n + z * z)
    half = z * np.sqrt(centre * (1 - centre) / (n + z * z))
    return centre - half, centre + half


def _beta_limits(x: Numbers, n: Numbers, level: float, prior: float) -> Limits:
    from scipy.special import betaincinv

    tail = (1 - level) / 2
    return betaincinv(x + prior, n - x + 1 - prior, tail), betaincinv(x + 1 - prior, n - x + prior, 1 - tail)


def clopper_pearson(x: Numbers, n: Numbers, level: float) -> Limits:
    """Clopper and Pearson's (1934) exact interval."""
    return _beta_limits(x, n, level, 0)


def jeffreys(x: Numbers, n: Numbers, level: float) -> Limits:
    """The equal-tailed Jeffreys interval (Brown, Cai and DasGupta 2001)."""
    return _beta_limits(x, n, level, 0.5)


@dataclass(frozen=True)
class ProportionMethod:
    name: str
    formula: Callable[[Numbers, Numbers, float], Limits]

    def limits(self, x: Numbers, n: Numbers, level: float) -> Limits:
        """Within 0 to 1, and pinned there when x is 0 or n. NaN where n is 0."""
        with np.errstate(all="ignore"):
            x, n = np.float64(x), np.float64(n)
            lower, upper = self.formula(x, n, level)
            return np.where(x == 0, x / n, np.maximum(lower, 0)), np.where(x == n, x / n, np.minimum(upper, 1))

    def result(self, x: float, n: float, level: float) -> Result:
        return estimate(x / n, self.limits(x, n, level), self.name, (0, 1))


PROPORTION_METHODS = {
    "wilson": ProportionMethod("Wilson", wilson),
    "clopper-pearson": ProportionMethod("Clopper-Pearson", clopper_pearson),
    "jeffreys": ProportionMethod("Jeffreys", jeffreys),
    "agresti-coull": ProportionMethod("Agresti-Coull", agresti_coull),
}


class Share(NamedTuple):
    """A figure from 0 to 1 that is as uncertain as a proportion of `size` subjects."""

    value: float
    size: float

    @property
    def variance(self) -> float:
        return self.value * (1 - self.value) / self.size

    def reach(self, z: Numbers) -> Limits:
        """How far Wilson's interval extends below the value, and above it."""
        lower, upper = wilson_at(self.value * self.size, self.size, z)
        return self.value - lower, upper - self.value

    def result(self, level: float, method: str) -> Result:
        return estimate(self.value, wilson(self.value * self.size, self.size, level), method, (0, 1))


def square_and_add(a: Numbers, b: Numbers, correlation: float = 0) -> Numbers:
    """The reach of a difference, from the reaches of its two terms."""
    return np.sqrt(np.maximum(a * a - 2 * correlation * a * b + b * b, 0))


def _hybrid(x1: float, n1: float, x2: float, n2: float, level: float, correlation: float, method: str) -> Result:
    """x1/n1 − x2/n2, with the two Wilson intervals combined by squaring and adding."""
    p1, p2 = x1 / n1, x2 / n2
    (low1, high1), (low2, high2) = wilson(x1, n1, level), wilson(x2, n2, level)
    difference = (x1 * n2 - x2 * n1) / (n1 * n2)
    below, above = (
        square_and_add(p1 - low1, high2 - p2, correlation),
        square_and_add(high1 - p1, p2 - low2, correlation),
    )
    return estimate(difference, (difference - below, difference + above), method, (-1, 1))


def independent_difference(x1: float, n1: float, x2: float, n2: float, level: float) -> Result:
    """x1/n1 − x2/n2 in separate samples, with Newcombe's (1998) hybrid score interval."""
    return _hybrid(x1, n1, x2, n2, level, 0, "Newcombe hybrid score")


def paired_difference(both: int, only_a: int, only_b: int, neither: int, level: float) -> Result:
    """A's proportion less B's on the same subjects, with Newcombe's (1998) method 10 for paired data."""
    n = both + only_a + only_b + neither
    margins = (both + only_a) * (only_b + neither) * (both + only_b) * (only_a + neither)
    excess: float = both * neither - only_a * only_b
    if excess > 0:
        excess = max(excess - n / 2, 0)
    correlation = excess / math.sqrt(margins) if margins else 0
    return _hybrid(both + only_a, n, both + only_b, n, level, correlation, "Newcombe paired score")
