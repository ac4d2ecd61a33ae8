"""A point of the ROC curve at a given specificity or sensitivity, where the cut-off itself is uncertain."""

import numpy as np

from fourfold.stats.curve.curve import Curve
from fourfold.stats.curve.scores import SortedScores
from fourfold.stats.numeric import critical_z
from fourfold.stats.result import Floats, Limits, Numbers
from fourfold.stats.table.proportions import square_and_add, wilson_at

FEW = 3
WITH_CUTOFF = "Wilson, with the cut-off's own uncertainty"


def _classes(curve: Curve, given: str) -> tuple[SortedScores, SortedScores]:
    """The class whose rate is `given`, then the other."""
    return (curve.negatives, curve.positives) if given == "specificity" else (curve.positives, curve.negatives)


def score_at(curve: Curve, given: str, wrong: Numbers) -> Floats:
    """The score of the first subject that is called rightly, where this many of the given class are not."""
    own = _classes(curve, given)[0]
    rank = np.clip(np.floor(wrong), 0, own.size - 1)
    return own.at_ranks(own.size - 1 - rank if given == "specificity" else rank)


def _rate_with(curve: Curve, given: str, wrong: Numbers) -> Floats:
    """The other rate where this many of the given class are called wrongly. A block of ties is entered evenly."""
    score, ends = score_at(curve, given, wrong), []
    for scores in _classes(curve, given):
        under, through = scores.below(score), scores.below(score, "right")
        ends.append((scores.size - through if given == "specificity" else under, through - under, scores.size))
    (own_beyond, own_tied, own_size), (beyond, tied, size) = ends
    rate: Floats = (beyond + tied * (wrong - own_beyond) / own_tied) / size
    return np.where(wrong < 0, 0, np.where(wrong >= own_size, 1, rate))


def wrong_calls(curve: Curve, given: str, rate: Numbers) -> Numbers:
    return np.round((1 - rate) * _classes(curve, given)[0].size, 6)


def other_rate(curve: Curve, given: str, rate: Numbers) -> Floats:
    """Sensitivity at a given specificity, or the reverse; the highest where there are several."""
    return _rate_with(curve, given, wrong_calls(curve, given, rate))


def wrong_limits(curve: Curve, given: str, rate: Numbers, z: Numbers) -> Limits:
    """How few and how many of the given class could lie beyond the true cut-off: binomial limits."""
    wrong, worth = wrong_calls(curve, given, rate), curve.worth[given == "specificity"]
    reach = z * np.sqrt(wrong * rate * worth) + worth / 2
    return wrong - reach, wrong + reach


def reaches(curve: Curve, given: str, rate: Numbers, z: Numbers) -> tuple[Limits, Limits]:
    """How far the other rate could be out, below and above: through its own class, and through the cut-off."""
    value, size = other_rate(curve, given, rate), curve.effective_sizes[given != "specificity"]
    right = value * size
    # Within a few subjects of either end, Wilson's interval stops short of that end unless given half a subject more.
    lower = wilson_at(np.where(right < FEW, np.maximum(right - 0.5, 0), right), size, z)[0]
    upper = wilson_at(np.where(size - right < FEW, np.minimum(right + 0.5, size), right), size, z)[1]
    least, most = (_rate_with(curve, given, wrong) for wrong in wrong_limits(curve, given, rate, z))
    return (value - lower, upper - value), (value - least, most - value)


def other_limits(curve: Curve, given: str, rate: Numbers, level: float) -> Limits:
    value, (own, through_cutoff) = other_rate(curve, given, rate), reaches(curve, given, rate, critical_z(level))
    below, above = map(square_and_add, own, through_cutoff, strict=True)
    return np.maximum(value - below, 0), np.minimum(value + above, 1)
