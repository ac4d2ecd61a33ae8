"""Intervals for average precision and the Kolmogorov-Smirnov distance."""

import math

from fourfold.stats.curve.curve import Curve
from fourfold.stats.result import Result, estimate
from fourfold.stats.table.proportions import Share, independent_difference

PRECISION_METHOD = "Wilson, on the number of positives"


def precision_share(curve: Curve, prevalence: float | None = None) -> Share:
    """At a prevalence under the sample's, the negatives are worth only as many positives as would come with them."""
    weight = curve.negative_weight(prevalence)
    value = curve.average_precision if prevalence is None else float(curve.steps.average_precision(weight))
    return Share(min(value, 1), curve.positives.size / max(weight, 1))


def ks_interval(curve: Curve, level: float) -> Result:
    """The largest gap overstates the true one, so the lower limit allows for every cut-off, by Smirnov's bound."""
    (m, n), (tp, fp) = curve.sizes, map(int, curve.widest_gap)
    at_gap = (
        independent_difference(tp, m, fp, n, level) if tp * n >= fp * m else independent_difference(fp, n, tp, m, level)
    )
    lower = curve.ks - math.sqrt(math.log(2 / (1 - level)) / 2 * (1 / m + 1 / n))
    return estimate(curve.ks, (lower, at_gap.upper), "Smirnov bound below, Newcombe hybrid above", (0, 1))
