"""Where the cut-off lies that a rule would choose in the whole population."""

import math

import numpy as np

from fourfold.stats.curve import points
from fourfold.stats.curve.curve import Curve
from fourfold.stats.curve.cutoffs import PAYOFF, Cutoff, Request
from fourfold.stats.numeric import critical_z
from fourfold.stats.result import Floats, Limits, Result, estimate, withheld

NO_METHOD = "no interval: none is known to hold for this rule"
# Scores are tried at this many distances from the cut-off, which crowd towards it.
DISTANCES = 400
TINY = 1e-100


def _for_target(curve: Curve, request: Request, level: float) -> Limits:
    """Two order statistics of the targeted class. With too few subjects, one side is unbounded."""
    given, size = request.kind, curve.sizes[request.kind == "specificity"]
    fewest, most = points.wrong_limits(curve, given, request.number, critical_z(level))
    outward = math.inf if given == "specificity" else -math.inf
    first = outward if fewest < 0 else float(points.score_at(curve, given, fewest))
    second = -outward if most >= size else float(points.score_at(curve, given, most))
    lower, upper = sorted((first, second))
    if given == "specificity":
        # A negative at the cut-off is called positive, so the cut-off is the next score up.
        beyond = curve.neighbour(float(curve.in_units(upper)), stricter=True)
        upper = math.inf if beyond is None else beyond * curve.sign
    return lower, upper


def _nearby_scores(curve: Curve, best: float) -> Floats:
    found = []
    for scores in (curve.positives, curve.negatives):
        distances = np.unique(np.geomspace(scores.size / len(scores.values), scores.size, DISTANCES).round())
        ranks = scores.below(best) + np.concatenate([-distances, [0], distances])
        found.append(scores.at_ranks(np.clip(ranks, 0, scores.size - 1)))
    return np.unique(np.concatenate(found))


def _for_balance(curve: Curve, best: float, ratio: float, level: float) -> Limits:
    """The cut-offs not shown to be worse than the best, where finding a positive is worth `ratio` false alarms.

    Two cut-offs do equally well if positives make up 1 / (1 + ratio) of the subjects between them.
    """
    tried, even = _nearby_scores(curve, best), 1 / (1 + ratio * curve.worth[0] / curve.worth[1])
    between = [
        np.abs(scores.below(tried) - scores.below(best)) / worth
        for scores, worth in zip((curve.positives, curve.negatives), curve.worth, strict=True)
    ]
    subjects = np.maximum(between[0] + between[1], TINY)
    log_ratio = sum(
        count * np.log(np.maximum(count, TINY) / (subjects * share))
        for count, share in zip(between, (even, 1 - even), strict=True)
    )
    first, last = np.flatnonzero(log_ratio <= critical_z(level) ** 2 / 2)[[0, -1]]
    padded = np.concatenate([[-np.inf], tried, [np.inf]])
    return padded[first], padded[last + 2]


def cutoff_interval(curve: Curve, cutoff: Cutoff, level: float) -> Result:
    request, (m, n) = cutoff.request, curve.sizes
    if request.kind in ("sensitivity", "specificity"):
        limits, method = _for_target(curve, request, level), "binomial order statistics"
    elif request.kind in ("youden", "cost", PAYOFF) and math.isfinite(cutoff.value):
        ratio = n / m if request.kind == "youden" else request.number / curve.negative_weight(request.prevalence)
        limits, method = _for_balance(curve, cutoff.value * curve.sign, ratio, level), "likelihood ratio"
    else:
        return Result(cutoff.value, note=NO_METHOD)
    lower, upper = sorted(curve.in_units(np.array(limits)))
    return withheld(estimate(cutoff.value, (lower, upper), method), curve.shortage)
