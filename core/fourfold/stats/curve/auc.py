"""Intervals for the area under the ROC curve, and under a part of it."""

import math
from collections.abc import Sequence

import numpy as np

from fourfold.stats.curve.curve import Curve
from fourfold.stats.curve.points import other_rate
from fourfold.stats.curve.steps import PartialRange
from fourfold.stats.dependence.tallies import allowance
from fourfold.stats.numeric import bisect, critical_z, expit, logit, two_sided_p
from fourfold.stats.result import Floats, Result, estimate, undefined, withheld
from fourfold.stats.table.proportions import Share

AUC_INTERVALS = {
    "wilson": "Wilson, effective size",
    "logit": "DeLong, logit scale",
    "wald": "DeLong, Wald",
    "bootstrap": "stratified bootstrap",
}
NEWCOMBE = "Newcombe score"
FEWEST_IN_RANGE = 10


def newcombe_interval(curve: Curve, level: float) -> Result:
    """Newcombe's (2006) method 5, which needs no variance from the sample."""
    auc, (m, n), z = curve.auc, curve.subjects, critical_z(level)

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


def effective_share(area: float, squares: Sequence[float], sizes: Sequence[float]) -> Share:
    """An area with the size of sample in which a proportion would be as uncertain.

    Without the ¼ and the ½ its variance is DeLong's. They were chosen by simulation, and matter only in small samples.
    """
    spread = area * (1 - area)
    parts = ((own + 1 / 4) / ((k - 1) * spread + 1 / 2) / k for own, k in zip(squares, sizes, strict=True))
    return Share(area, 1 / sum(parts))


def _doubted(squares: Sequence[float], curve: Curve, applies: bool) -> Sequence[float]:
    """With the small-sample allowance, where simulation shows the constants above not to be enough."""
    return [own * allowance(k / 2 + 1) for own, k in zip(squares, curve.subjects, strict=True)] if applies else squares


def auc_share(curve: Curve) -> Share:
    return effective_share(curve.auc, _doubted(curve.auc_squares, curve, bool(curve.unit)), curve.subjects)


def auc_interval(curve: Curve, level: float, method: str) -> Result:
    """By any method that needs no resampling."""
    if curve.shortage:
        return withheld(Result(curve.auc), curve.shortage)
    if method == "wilson":
        return auc_share(curve).result(level, AUC_INTERVALS[method])
    return delong_interval(curve, level, method == "wald")


def chance_test(curve: Curve, method: str) -> Result:
    """Of AUC = 0.5. Mann and Whitney's test is of equal distributions, and errs too often when spreads differ."""
    if curve.shortage:
        return undefined(curve.shortage)
    if method != "wilson" and not curve.dependence:
        return curve.mann_whitney
    area, size = auc_share(curve)
    return Result(two_sided_p((2 * area - 1) * math.sqrt(size)), method="score test, effective size")


def placement_bounds(curve: Curve, span: PartialRange) -> tuple[Floats, Floats]:
    """The specificities and the sensitivities at the two ends of the range, each in ascending order."""
    own = np.array([span.low, span.high])
    other = other_rate(curve, span.axis, own)[::-1]
    return (own, other) if span.axis == "specificity" else (other, own)


def partial_share(curve: Curve, span: PartialRange) -> Share:
    """The partial area over the width of its range. Its placements are the AUC's, held within that range."""
    bounds = placement_bounds(curve, span)
    squares = curve.subject_squares([curve.steps.placement_squares(side, *bounds[side]) for side in (0, 1)], bounds)
    mean_height = min(float(curve.steps.partial_auc(span)) / span.width, 1)
    return effective_share(
        mean_height, _doubted([own / span.width**2 for own in squares], curve, bool(curve.dependence)), curve.subjects
    )


def thin_range(curve: Curve, span: PartialRange) -> str:
    """Why a partial area can have no interval, or the empty text."""
    side = span.axis == "specificity"
    if curve.shortage:
        return f"no interval: {curve.shortage}"
    if curve.effective_sizes[side] * span.width >= FEWEST_IN_RANGE - 1e-9:
        return ""
    return f"no interval: the range holds under {FEWEST_IN_RANGE} {'negatives' if side else 'positives'}"
