"""Intervals for average precision and the Kolmogorov-Smirnov distance."""

import math

from fourfold.stats.curve.curve import Curve
from fourfold.stats.dependence.tallies import allowance
from fourfold.stats.result import Result, estimate, withheld
from fourfold.stats.table.proportions import Share, independent_difference

PRECISION_METHOD = "Wilson, on the number of positives"


def precision_share(curve: Curve, prevalence: float | None = None) -> Share:
    """At a prevalence under the sample's, the negatives are worth only as many positives as would come with them."""
    weight = curve.negative_weight(prevalence)
    value = curve.average_precision if prevalence is None else float(curve.steps.average_precision(weight))
    value = min(value, 1)
    if not curve.dependence:
        return Share(value, curve.positives.size / max(weight, 1))
    variance = curve.precision_variance(prevalence) if prevalence else curve.sample_precision_variance
    # One heavy negative among the highest scores, which the sample may have missed, would cost about this much.
    heavy = curve.worth[1] * weight / curve.positives.size
    loss, spread = heavy * math.log1p(1 / heavy), value * (1 - value)
    seen = variance * allowance(min(curve.subjects)) / spread if spread > 1e-12 else 0
    return Share(value, min(1 / (seen + loss**2 / 2 / (spread + loss)), curve.effective_sizes[0]))


def ks_interval(curve: Curve, level: float) -> Result:
    """The largest gap overstates the true one, so the lower limit allows for every cut-off, by Smirnov's bound."""
    m, n = curve.effective_sizes
    tp, fp = (count / worth for count, worth in zip(curve.widest_gap, curve.worth, strict=True))
    at_gap = (
        independent_difference(tp, m, fp, n, level) if tp * n >= fp * m else independent_difference(fp, n, tp, m, level)
    )
    lower = curve.ks - math.sqrt(math.log(2 / (1 - level)) / 2 * (1 / m + 1 / n))
    found = estimate(curve.ks, (lower, at_gap.upper), "Smirnov bound below, Newcombe hybrid above", (0, 1))
    return withheld(found, curve.shortage)
