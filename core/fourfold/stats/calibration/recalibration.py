"""The calibration intercept and slope: logistic regression of the truth on the logit of the probability (Cox 1958)."""

import math
from dataclasses import dataclass

import numpy as np

from fourfold.parallel import BLOCK, in_parallel
from fourfold.stats.curve.scores import SortedScores
from fourfold.stats.numeric import critical_z, expit, logit
from fourfold.stats.result import Floats, Result, estimate, undefined

# A large sample is first fitted on this many ranks of each class, which leaves one or two passes over all rows.
WARM_UP = 50_000
FEW_BLOCKS = 12

Block = tuple[Floats, Floats | float, int]
"""Logits, their frequencies, and the class: 1 or 0."""


@dataclass(frozen=True)
class Normal:
    """An estimate with its standard error, from which any level's interval follows. `value` None is undefined."""

    value: float | None
    error: float = 0.0
    note: str = ""
    fit: tuple[float, float] = (0, 1)
    """The intercept and the slope of the line that it belongs to."""

    def result(self, level: float) -> Result:
        if self.value is None:
            return undefined(self.note)
        half = critical_z(level) * self.error
        return estimate(self.value, (self.value - half, self.value + half), "Wald", note=self.note)


def blocks(scores: SortedScores) -> list[tuple[Floats, Floats | float]]:
    """Scores with their frequencies, in pieces that fit the processor's cache."""
    weights = scores.weights
    return [
        (scores.values[at : at + BLOCK], 1.0 if weights is None else weights[at : at + BLOCK])
        for at in range(0, len(scores.values), BLOCK)
    ]


def _derivatives(data: list[Block], fit: Floats) -> tuple[Floats, Floats]:
    """The gradient of the log-likelihood, and the information matrix."""

    def sums(block: Block) -> list[float]:
        x, weights, truth = block
        p = expit(fit[0] + fit[1] * x)
        residual, spread = (truth - p) * weights, p * (1 - p) * weights
        leverage = spread * x
        return [
            residual.sum(),
            np.einsum("i,i", residual, x),
            spread.sum(),
            leverage.sum(),
            np.einsum("i,i", leverage, x),
        ]

    total = np.sum(in_parallel(sums, data, len(data) * BLOCK // 2), axis=0)
    return total[:2], total[[2, 3, 3, 4]].reshape(2, 2)


def _newton(data: list[Block], fit: Floats, free: int) -> tuple[Floats, Floats] | None:
    """Maximum likelihood over the first `free` of intercept and slope, with their standard errors."""
    gradient, information = _derivatives(data, fit)
    for _ in range(200):
        if np.linalg.det(information[:free, :free]) <= 0:
            return None
        covariance = np.linalg.inv(information[:free, :free])
        step = np.pad(covariance @ gradient[:free], (0, 2 - free))
        # Convergence is quadratic, so a step this small leaves an error near its square.
        if np.abs(step).max() < (1e-4 if len(data) > FEW_BLOCKS else 1e-6) * max(1, np.abs(fit).max()):
            return fit + step, np.sqrt(np.diag(covariance))
        step /= max(1, np.abs(step).max() / (5 + np.abs(fit).max()))
        rise = gradient @ step
        # A step that lands on a steep downward slope has overshot.
        for _ in range(40):
            gradient, information = _derivatives(data, fit + step)
            if gradient @ step >= -rise / 2:
                break
            step, rise = step / 2, rise / 2
        fit = fit + step
    return None


def _inside(scores: SortedScores) -> SortedScores:
    """Without the probabilities of exactly 0 or 1."""
    first, last = scores.values.searchsorted(0, "right"), scores.values.searchsorted(1)
    cumulative = None if scores.cumulative is None else scores.cumulative[first : last + 1] - scores.cumulative[first]
    return SortedScores(scores.values[first:last], cumulative)


def recalibrate(positives: SortedScores, negatives: SortedScores) -> tuple[Normal, Normal]:
    """The intercept with the slope fixed at 1, and the slope fitted with a free intercept."""
    if positives.values[0] == 0 or negatives.values[-1] == 1:
        refusal = Normal(None, note="a probability of exactly 0 or 1 was wrong, and no finite fit allows that")
        return refusal, refusal
    classes = {1: _inside(positives), 0: _inside(negatives)}
    if not all(scores.size for scores in classes.values()):
        refusal = Normal(None, note="every probability in one class is exactly 0 or 1")
        return refusal, refusal
    certain = positives.size + negatives.size - classes[1].size - classes[0].size
    note = f"{certain:,} right probabilities of exactly 0 or 1 add nothing to the fit" if certain else ""
    data: list[Block] = [(logit(p), w, truth) for truth, scores in classes.items() for p, w in blocks(scores)]
    shares = (np.arange(WARM_UP) + 0.5) / WARM_UP
    sample: list[Block] = [
        (logit(scores.at_ranks(shares * scores.size)), scores.size / WARM_UP, truth)
        for truth, scores in classes.items()
        if len(data) > FEW_BLOCKS
    ]

    def fitted(start: Floats, free: int) -> Normal:
        warm = _newton(sample, start, free) if sample else None
        fit = (warm and _newton(data, warm[0], free)) or _newton(data, start, free)
        if fit is None:
            return Normal(None, note="the logistic fit did not converge")
        return Normal(float(fit[0][free - 1]), float(fit[1][free - 1]), note, (fit[0][0], fit[0][1]))

    intercept = fitted(np.array([0.0, 1.0]), 1)
    high, low = classes[1].values, classes[0].values
    if min(high[0], low[0]) == max(high[-1], low[-1]):
        return intercept, Normal(None, note="every probability is the same")
    if high[0] >= low[-1] or high[-1] <= low[0]:
        return intercept, Normal(None, note="the probabilities separate the classes perfectly, so no finite slope fits")
    return intercept, fitted(np.array([math.log(classes[1].size / classes[0].size), 0.0]), 2)
