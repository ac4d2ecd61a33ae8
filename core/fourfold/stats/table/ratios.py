"""Intervals for likelihood ratios and the odds ratio. No count is ever corrected by adding a half."""

import math

import numpy as np

from fourfold.stats.numeric import bisect, critical_z
from fourfold.stats.result import Floats, Limits, Numbers, Result, estimate
from fourfold.stats.table.counts import Counts

# No ratio of counts up to 10^12, nor its limits, lies further from 1 than this on the log scale.
LOG_RANGE = 70.0


def _koopman(x1: Floats, n1: Floats, x2: Floats, n2: Floats, z: float) -> Limits:
    """Koopman's (1984) score interval for (x1/n1) / (x2/n2)."""
    bound = np.array([[z], [-z]])

    def below_root(log_ratio: Floats) -> Numbers:
        ratio = np.exp(log_ratio)
        # The likeliest second proportion given this ratio is the lesser root of a quadratic.
        left, right = ratio * (n1 + x2), x1 + n2
        spread = np.sqrt((left - right) ** 2 + 4 * ratio * (n1 - x1) * (n2 - x2))
        p2 = 2 * (x1 + x2) / (left + right + spread)
        p1 = ratio * p2
        variance = p1 * (1 - p1) / n1 + ratio**2 * p2 * (1 - p2) / n2
        return x1 / n1 - ratio * x2 / n2 > bound * np.sqrt(np.maximum(variance, 0))

    # The range is lopsided so that no trial ratio is exactly 1, where two full proportions give a score of 0/0.
    lower, upper = np.exp(bisect(below_root, np.full((2, len(x1)), -LOG_RANGE), LOG_RANGE + 1, steps=56))
    return np.where(x1 == 0, 0, lower), np.where(x2 == 0, np.inf, upper)


def _has_zero_cell(x1: Numbers, n1: Numbers, x2: Numbers, n2: Numbers) -> Numbers:
    return (x1 == 0) | (x1 == n1) | (x2 == 0) | (x2 == n2)


def ratio_limits(x1: Numbers, n1: Numbers, x2: Numbers, n2: Numbers, level: float) -> tuple[Floats, Floats]:
    """Limits of (x1/n1) / (x2/n2): the log method (Simel 1991), or Koopman's where a cell is zero."""
    x1, n1, x2, n2 = (np.atleast_1d(part).astype(float) for part in np.broadcast_arrays(x1, n1, x2, n2))
    z = critical_z(level)
    with np.errstate(all="ignore"):
        ratio = (x1 * n2) / (x2 * n1)
        factor = np.exp(z * np.sqrt((n1 - x1) / (x1 * n1) + (n2 - x2) / (x2 * n2)))
        lower, upper = ratio / factor, ratio * factor
        zero = _has_zero_cell(x1, n1, x2, n2) & ~np.isnan(ratio)
        if zero.any():
            lower[zero], upper[zero] = _koopman(x1[zero], n1[zero], x2[zero], n2[zero], z)
    return lower, upper


def likelihood_ratio(x1: float, n1: float, x2: float, n2: float, level: float) -> Result:
    """(x1/n1) / (x2/n2), for x1 + x2 above zero."""
    lower, upper = ratio_limits(x1, n1, x2, n2, level)
    method = "Koopman score" if _has_zero_cell(x1, n1, x2, n2) else "log method"
    return estimate(x1 * n2 / (x2 * n1) if x2 else math.inf, (lower[0], upper[0]), method)


def _exact_upper_odds(a: int, b: int, c: int, d: int, level: float) -> float:
    """Cornfield's upper limit of ad/bc when a or d is 0: the odds ratio that leaves this table one tail's chance."""
    # At the root the terms sum to 2/alpha, so those past the first hundred are far below rounding error.
    k = np.arange(min(b, c, 100), dtype=float)
    log_terms = np.cumsum(np.log((b - k) * (c - k) / ((a + k + 1) * (d + k + 1))))
    target = math.log(2 / (1 - level) - 1)
    root = bisect(lambda x: np.logaddexp.reduce(log_terms + (k + 1) * x) < target, -LOG_RANGE, LOG_RANGE)
    return math.exp(root)


def odds_ratio(counts: Counts, level: float) -> Result:
    """Woolf's (1955) log interval, or the exact conditional one where a cell is zero. No margin may be empty."""
    tp, fn, fp, tn = counts
    if tp * tn == 0:
        return estimate(0, (0, _exact_upper_odds(tp, fn, fp, tn, level)), "exact conditional")
    if fn * fp == 0:
        return estimate(math.inf, (1 / _exact_upper_odds(fn, tp, tn, fp, level), math.inf), "exact conditional")
    ratio = tp * tn / (fn * fp)
    factor = math.exp(critical_z(level) * math.sqrt(sum(1 / cell for cell in counts)))
    return estimate(ratio, (ratio / factor, ratio * factor), "Woolf")
