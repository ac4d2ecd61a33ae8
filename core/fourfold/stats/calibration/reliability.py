"""Observed against predicted: in bins, and as a smooth curve."""

from typing import NamedTuple

import numpy as np

from fourfold.stats.curve.curve import Curve
from fourfold.stats.result import Floats, Numbers

BINS = 10
BINNINGS = {"auto": "equal count if skewed", "width": "equal width", "count": "equal count"}
# Scores are skewed if one bin of equal width would hold more than this share of the subjects.
SKEWED = 0.75
FINE_BINS = 200
SPAN = 0.4


class Bin(NamedTuple):
    """The subjects with probabilities over `low` and up to `high`; the first bin includes its `low`.

    `share` of the population and `mean_predicted` count each negative as often as the prevalence asks.
    """

    low: float
    high: float
    subjects: int
    events: int
    share: float
    mean_predicted: float


def reweighted(share: Numbers, weight: float) -> Numbers:
    """A share of positives, once each negative counts `weight` times."""
    return share / (share + weight * (1 - share))


def _binned(curve: Curve, edges: Floats, weight: float) -> tuple[Bin, ...]:
    """`edges` are the bins' upper ends. Empty bins are left out."""
    subjects, totals = np.zeros((2, len(edges))), np.zeros(len(edges))
    for side, scores in enumerate((curve.positives, curve.negatives)):
        ends = np.append(0, scores.values.searchsorted(edges, "right"))
        subjects[side] = np.diff(scores.before(ends))
        mass = scores.values if scores.weights is None else scores.values * scores.weights
        totals += np.array([part.sum() for part in np.split(mass, ends[1:-1])]) * (weight if side else 1)
    people, lows = subjects[0] + weight * subjects[1], np.append(0, edges[:-1])
    return tuple(
        Bin(
            float(lows[at]),
            float(edges[at]),
            int(subjects[:, at].sum()),
            int(subjects[0, at]),
            people[at] / people.sum(),
            totals[at] / people[at],
        )
        for at in np.flatnonzero(people)
    )


def equal_count_edges(curve: Curve, count: int) -> Floats:
    """The lowest scores at or under which each further share of the subjects lies. Ties are never split."""
    wanted = np.ceil(np.arange(1, count + 1) * sum(curve.sizes) / count - 1e-9)
    classes, found = (curve.positives, curve.negatives), []
    for scores in classes:
        low, high = np.zeros(count, int), np.full(count, len(scores.values))
        while (low < high).any():
            middle = np.minimum((low + high) // 2, len(scores.values) - 1)
            enough = sum(each.below(scores.values[middle], "right") for each in classes) >= wanted
            low, high = np.where(enough, low, middle + 1), np.where(enough, middle, high)
        found.append(np.where(low < len(scores.values), scores.values.take(low, mode="clip"), np.inf))
    return np.unique(np.minimum(*found))


def reliability_bins(curve: Curve, binning: str, weight: float = 1) -> tuple[tuple[Bin, ...], bool]:
    """With whether they are of equal count."""
    bins = _binned(curve, np.arange(1, BINS + 1) / BINS, weight)
    skewed = max(each.subjects for each in bins) > SKEWED * sum(curve.sizes)
    if binning == "count" or (binning == "auto" and skewed):
        return _binned(curve, equal_count_edges(curve, BINS), weight), True
    return bins, False


def calibration_error(bins: tuple[Bin, ...], weight: float = 1) -> float:
    """The mean distance, over the subjects, between their bin's observed share and its mean prediction."""
    gaps = (abs(reweighted(each.events / each.subjects, weight) - each.mean_predicted) for each in bins)
    return float(sum(each.share * gap for each, gap in zip(bins, gaps, strict=True)))


def smooth_curve(curve: Curve, weight: float = 1) -> tuple[Floats, Floats]:
    """Cleveland's (1979) local linear fit, without its robust passes, through many small bins of equal count."""
    bins = _binned(curve, equal_count_edges(curve, FINE_BINS), weight)
    _, _, subjects, events, shares, x = np.array(bins).T
    y, offsets = reweighted(events / subjects, weight), x[None, :] - x[:, None]
    nearest = np.sort(np.abs(offsets), axis=1)[:, int(SPAN * (len(x) - 1)), None]
    near = np.maximum(1 - (np.abs(offsets) / np.maximum(nearest * 1.001, 1e-300)).clip(0, 1) ** 3, 0) ** 3 * shares
    near /= near.sum(axis=1, keepdims=True)
    centre = (near * offsets).sum(axis=1)
    centred = offsets - centre[:, None]
    slope = (near * centred) @ y / np.maximum((near * centred**2).sum(axis=1), 1e-300)
    return x, np.clip(near @ y - slope * centre, 0, 1)
