"""Each metric's arithmetic, for one table or for arrays of them."""

from collections.abc import Callable

import numpy as np

from fourfold.stats.result import Numbers
from fourfold.stats.table.counts import Counts

Formula = Callable[[Counts], Numbers]


def sensitivity(c: Counts) -> Numbers:
    return c.tp / c.positives


def specificity(c: Counts) -> Numbers:
    return c.tn / c.negatives


def accuracy(c: Counts) -> Numbers:
    return (c.tp + c.tn) / c.total


def ppv(c: Counts) -> Numbers:
    return c.tp / c.called_positive


def npv(c: Counts) -> Numbers:
    return c.tn / c.called_negative


def youden_j(c: Counts) -> Numbers:
    return (c.tp * c.tn - c.fp * c.fn) / (c.positives * c.negatives)


def f_score(beta_squared: float) -> Formula:
    return lambda c: (1 + beta_squared) * c.tp / ((1 + beta_squared) * c.tp + beta_squared * c.fn + c.fp)


def mcc(c: Counts) -> Numbers:
    return (c.tp * c.tn - c.fp * c.fn) / np.sqrt(c.positives * c.negatives * (c.called_positive * c.called_negative))


def kappa(c: Counts) -> Numbers:
    return 2 * (c.tp * c.tn - c.fp * c.fn) / (c.called_positive * c.negatives + c.positives * c.called_negative)
