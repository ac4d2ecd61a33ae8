"""Whether scores can be trusted as probabilities."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fourfold.parallel import in_parallel
from fourfold.stats.calibration.recalibration import Normal, blocks, recalibrate
from fourfold.stats.curve.curve import Curve
from fourfold.stats.curve.scores import SortedScores
from fourfold.stats.numeric import critical_z, two_sided_p
from fourfold.stats.result import Floats, Numbers, Result, estimate, undefined

BINS = 10


class Bin(NamedTuple):
    """The subjects with probabilities in (number/10, (number + 1)/10]; the first bin includes 0."""

    number: int
    subjects: int
    events: int
    mean_predicted: float


@dataclass(frozen=True)
class Loss:
    """A mean of non-negative losses, with its standard error."""

    mean: float
    error: float
    ceiling: float

    def result(self, level: float) -> Result:
        if math.isinf(self.mean):
            return Result(self.mean, note="a probability of exactly 0 or 1 was wrong; nothing is clipped")
        factor = math.exp(critical_z(level) * self.error / self.mean) if self.mean else 1
        return estimate(self.mean, (self.mean / factor, self.mean * factor), "normal, log scale", (0, self.ceiling))


@dataclass(frozen=True)
class Calibration:
    brier: Loss
    log_loss: Loss
    intercept: Normal
    slope: Normal
    spiegelhalter_z: Result
    spiegelhalter_p: Result
    bins: tuple[Bin, ...]


def _sums(scores: SortedScores, truth: int) -> Floats:
    """Sums over one class: both losses with their squares, then the two parts of Spiegelhalter's z."""

    def block_sums(block: tuple[Floats, Floats | float]) -> list[float]:
        p, weights = block
        q = 1 - p
        with np.errstate(divide="ignore"):
            surprise = -np.log(p if truth else q)
        squared, lean = (q if truth else p) ** 2, q - p
        terms = squared, squared**2, surprise, surprise**2, (q if truth else -p) * lean, lean**2 * p * q
        return [(term if isinstance(weights, float) else term * weights).sum() for term in terms]

    totals: Floats = np.sum(in_parallel(block_sums, blocks(scores), len(scores.values)), axis=0)
    return totals


def _loss(total: float, squares: float, n: int, ceiling: float) -> Loss:
    variance = 0 if math.isinf(total) else max(squares - total * total / n, 0) / (n - 1)
    return Loss(total / n, math.sqrt(variance / n), ceiling)


def _bins(curve: Curve) -> tuple[Bin, ...]:
    subjects, totals = np.zeros((2, BINS)), np.zeros(BINS)
    for side, scores in enumerate((curve.positives, curve.negatives)):
        edges = np.concatenate([[0], scores.values.searchsorted(np.arange(1, BINS + 1) / BINS, "right")])
        subjects[side] = np.diff(scores.before(edges))
        mass = scores.values if scores.weights is None else scores.values * scores.weights
        totals += [part.sum() for part in np.split(mass, edges[1:-1])]
    return tuple(
        Bin(number, int(n), int(subjects[0, number]), float(totals[number] / n))
        for number, n in enumerate(subjects.sum(axis=0))
        if n
    )


def calibrate(curve: Curve) -> Calibration:
    """For scores from 0 to 1, read as the probability of being positive. The z test is Spiegelhalter's (1986)."""
    n = curve.positives.size + curve.negatives.size
    sums = (_sums(curve.positives, 1) + _sums(curve.negatives, 0)).tolist()
    if sums[5]:
        value = sums[4] / math.sqrt(sums[5])
        z, p = Result(value, method="Spiegelhalter"), Result(two_sided_p(value), method="Spiegelhalter")
    else:
        z = p = undefined("every probability is 0, ½ or 1")
    intercept, slope = recalibrate(curve.positives, curve.negatives)
    brier, log_loss = _loss(sums[0], sums[1], n, 1), _loss(sums[2], sums[3], n, math.inf)
    return Calibration(brier, log_loss, intercept, slope, z, p, _bins(curve))


def net_benefit(curve: Curve, thresholds: Numbers, prevalence: float | None = None) -> tuple[Numbers, Numbers]:
    """Of treating at or above each threshold, and of treating everyone (Vickers and Elkin 2006).

    Without a `prevalence` the sample's is used.
    """
    counts, odds = curve.counts_at(thresholds), thresholds / (1 - thresholds)
    share = counts.positives / counts.total if prevalence is None else prevalence
    found, alarmed = counts.tp / counts.positives, counts.fp / counts.negatives
    return share * found - odds * (1 - share) * alarmed, share - odds * (1 - share)
