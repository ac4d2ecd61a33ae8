"""Whether scores can be trusted as probabilities."""

import math
from dataclasses import dataclass, replace

import numpy as np

from fourfold.parallel import in_parallel
from fourfold.stats.calibration.dependence import bin_sizes, inflations
from fourfold.stats.calibration.recalibration import Normal, blocks, recalibrate
from fourfold.stats.calibration.reliability import Bin, reliability_bins, reweighted, smooth_curve
from fourfold.stats.curve.curve import Curve
from fourfold.stats.curve.scores import SortedScores
from fourfold.stats.numeric import critical_z, two_sided_p
from fourfold.stats.result import Floats, Numbers, Result, estimate, undefined


@dataclass(frozen=True)
class Loss:
    """A mean of non-negative losses, with its standard error."""

    mean: float
    error: float
    ceiling: float

    def result(self, level: float) -> Result:
        if math.isinf(self.mean):
            return Result(self.mean, note="a probability of exactly 0 or 1 was wrong; nothing is clipped")
        factor = math.exp(min(critical_z(level) * self.error / self.mean, 700)) if self.mean else 1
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
    equal_count: bool
    smooth: tuple[Floats, Floats]
    weight: float
    """How many times each negative counts."""
    bin_sizes: tuple[float, ...]
    """How many independent subjects each bin is worth."""


def _sums(scores: SortedScores, truth: int, weight: float) -> Floats:
    """Sums over one class: both losses with their squares, then the two parts of Spiegelhalter's z."""

    def block_sums(block: tuple[Floats, Floats | float]) -> list[float]:
        p, weights = block
        q = 1 - p
        with np.errstate(divide="ignore"):
            surprise = -np.log(p if truth else q)
        squared = (q if truth else p) ** 2
        if weight != 1:
            # The test is of what the probabilities imply for a sample drawn as this one was.
            q = 1 - (p := reweighted(p, 1 / weight))
        lean = q - p
        terms = squared, squared**2, surprise, surprise**2, (q if truth else -p) * lean, lean**2 * p * q
        return [(term if isinstance(weights, float) else term * weights).sum() for term in terms]

    totals: Floats = np.sum(in_parallel(block_sums, blocks(scores), len(scores.values)), axis=0)
    return totals


def _loss(
    totals: Floats,
    squares: Floats,
    curve: Curve,
    prevalence: float | None,
    ceiling: float,
    unseen: float,
    inflation: float,
) -> Loss:
    """From each class's sums. With a prevalence the classes' sizes are no longer a source of error.

    A small sample may hold none of the rare large losses, so the square of an `unseen` one is added to its spread.
    """
    sizes = np.array(curve.sizes, float)
    if np.isinf(totals).any():
        return Loss(math.inf, 0, ceiling)
    if prevalence is None:
        shares = np.ones(1)
        sizes, totals, squares = (own.sum(keepdims=True) for own in (sizes, totals, squares))
    else:
        shares = np.array([prevalence, 1 - prevalence])
    spread = np.maximum(squares - totals**2 / sizes, 0) * inflation + (unseen * max(curve.worth)) ** 2
    variances = spread / np.maximum(sizes - 1, 1)
    return Loss(float(np.sum(shares * totals / sizes)), math.sqrt(np.sum(shares**2 * variances / sizes)), ceiling)


def calibrate(curve: Curve, prevalence: float | None = None, binning: str = "auto") -> Calibration:
    """For scores from 0 to 1, read as the probability of being positive. The z test is Spiegelhalter's (1986).

    With a `prevalence` they are read as probabilities in such a population, from which each class was sampled.
    """
    weight = curve.negative_weight(prevalence)
    by_class = np.column_stack([_sums(curve.positives, 1, weight), _sums(curve.negatives, 0, weight)])
    sums = by_class.sum(axis=1).tolist()
    intercept, slope = recalibrate(curve.positives, curve.negatives)
    inflated = inflations(curve, prevalence, intercept, slope)
    if sums[5] and not curve.shortage:
        value = sums[4] / math.sqrt(sums[5] * inflated.spiegelhalter)
        z, p = Result(value, method="Spiegelhalter"), Result(two_sided_p(value), method="Spiegelhalter")
    else:
        z = p = undefined(curve.shortage or "every probability is 0, ½ or 1")
    if intercept.value is not None:
        intercept = replace(intercept, value=intercept.value - math.log(weight))
    intercept = replace(intercept, error=intercept.error * math.sqrt(inflated.intercept))
    slope = replace(slope, error=slope.error * math.sqrt(inflated.slope))
    brier = _loss(by_class[0], by_class[1], curve, prevalence, 1, 0.5, inflated.brier)
    log_loss = _loss(by_class[2], by_class[3], curve, prevalence, math.inf, 1.5, inflated.log_loss)
    bins, equal_count = reliability_bins(curve, binning, weight)
    smooth, sizes = smooth_curve(curve, weight), bin_sizes(curve, bins)
    return Calibration(brier, log_loss, intercept, slope, z, p, bins, equal_count, smooth, weight, sizes)


def net_benefit(curve: Curve, thresholds: Numbers, prevalence: float | None = None) -> tuple[Numbers, Numbers]:
    """Of treating at or above each threshold, and of treating everyone (Vickers and Elkin 2006).

    Without a `prevalence` the sample's is used.
    """
    counts, odds = curve.counts_at(thresholds), thresholds / (1 - thresholds)
    share = counts.positives / counts.total if prevalence is None else prevalence
    found, alarmed = counts.tp / counts.positives, counts.fp / counts.negatives
    return share * found - odds * (1 - share) * alarmed, share - odds * (1 - share)
