"""Intervals for the area under the ROC curve."""

import math

from fourfold.stats.curve.curve import Curve
from fourfold.stats.numeric import bisect, critical_z, expit, logit
from fourfold.stats.result import Result, estimate

AUC_INTERVALS = {"logit": "DeLong, logit scale", "wald": "DeLong, Wald", "bootstrap": "stratified bootstrap"}
NEWCOMBE = "Newcombe score"


def newcombe_interval(curve: Curve, level: float) -> Result:
    """Newcombe's (2006) method 5, which needs no variance from the sample."""
    auc, m, n, z = curve.auc, curve.positives.size, curve.negatives.size, critical_z(level)

    def reach(theta: float) -> float:
        shape = (1 - theta) / (2 - theta) + theta / (1 + theta)
        return z * math.sqrt(theta * (1 - theta) * (1 + ((m + n) / 2 - 1) * shape) / (m * n))

    lower = bisect(lambda theta: auc - theta > reach(theta), 0.0, auc)
    upper = bisect(lambda theta: theta - auc < reach(theta), auc, 1.0)
    return estimate(auc, (lower, upper), NEWCOMBE, (0, 1))


def delong_interval(curve: Curve, level: float, wald: bool = False) -> Result:
    """DeLong's variance on the logit scale, or as it is for `wald`. Newcombe's interval if that variance is zero."""
    auc, variance = curve.auc, curve.auc_variance
    if not variance or auc in (0, 1):
        return newcombe_interval(curve, level)
    half = critical_z(level) * math.sqrt(variance)
    if wald:
        return estimate(auc, (auc - half, auc + half), AUC_INTERVALS["wald"], (0, 1))
    half /= auc * (1 - auc)
    return estimate(auc, (expit(logit(auc) - half), expit(logit(auc) + half)), AUC_INTERVALS["logit"], (0, 1))
