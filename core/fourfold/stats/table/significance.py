"""Exact tests on counts, and Holm's adjustment."""

import math
from collections.abc import Sequence

import numpy as np

from fourfold.stats.numeric import two_sided_p
from fourfold.stats.result import Result
from fourfold.stats.table.counts import Counts

# With a standard deviation above this, every expected cell exceeds a million and the normal curve is as good.
FISHER_EXACT_SPREAD = 1000


def fisher(counts: Counts) -> Result:
    """Fisher's two-sided test: the chance of all tables no likelier than this one, given the margins."""
    tp, fn, fp, tn = counts
    n, row, column = counts.total, counts.positives, counts.called_positive
    margins = row * column * (n - row) * (n - column)
    if not margins:
        return Result(1.0, method="Fisher exact")
    spread = math.sqrt(margins / (n * n * (n - 1)))
    if spread > FISHER_EXACT_SPREAD:
        excess = max(abs(tp * tn - fn * fp) / n - 0.5, 0)
        return Result(two_sided_p(excess / spread), method="normal approximation to Fisher's test")
    # Tables further than `reach` from the commonest have probabilities that underflow.
    mode, reach = (row + 1) * (column + 1) // (n + 2), int(40 * spread) + 400
    first, last = max(mode - reach, row + column - n, 0), min(mode + reach, row, column)
    if not first <= tp <= last:
        return Result(0.0, method="Fisher exact")
    k = np.arange(first, last, dtype=float)
    ratios = (row - k) * (column - k) / ((k + 1) * (n - row - column + k + 1))
    log_p = np.concatenate([[0], np.cumsum(np.log(ratios))])
    p = np.exp(log_p - log_p.max())
    return Result(min(float(p[log_p <= log_p[tp - first] + 1e-7].sum() / p.sum()), 1), method="Fisher exact")


def _at_least(successes: int, trials: int, chance: float) -> float:
    from scipy.special import betainc

    return float(betainc(float(successes), float(trials - successes + 1), chance)) if successes else 1.0


def mcnemar(only_a: int, only_b: int) -> Result:
    """McNemar's exact two-sided test on the two discordant counts."""
    return Result(min(2 * _at_least(max(only_a, only_b), only_a + only_b, 0.5), 1.0), method="McNemar exact")


def above_no_information(counts: Counts) -> Result:
    """The one-sided binomial test that accuracy exceeds the share of the larger class."""
    rate = max(counts.positives, counts.negatives) / counts.total
    return Result(_at_least(counts.tp + counts.tn, counts.total, rate), method="exact binomial, one-sided")


def holm(tests: Sequence[Result]) -> list[Result]:
    """Holm's (1979) adjusted p-values. Undefined tests stay undefined and are not counted."""
    ranked = sorted((test.value, index) for index, test in enumerate(tests) if test.value is not None)
    adjusted, highest = list(tests), 0.0
    for rank, (p, index) in enumerate(ranked):
        highest = min(max(highest, p * (len(ranked) - rank)), 1)
        adjusted[index] = Result(highest, method=f"{tests[index].method}, Holm-adjusted")
    return adjusted


def simes(tests: Sequence[Result]) -> Result:
    """Simes's (1986) test that every one of these null hypotheses holds."""
    ranked = sorted(test.value for test in tests if test.value is not None)
    if not ranked:
        return Result(None, note="no pair could be tested")
    return Result(min(p * len(ranked) / rank for rank, p in enumerate(ranked, 1)), method="Simes, over the pairs")
