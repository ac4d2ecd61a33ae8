"""The binormal ROC curve of rating data, by maximum likelihood (Dorfman and Alf 1969)."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from fourfold.stats.numeric import NORMAL
from fourfold.stats.result import Floats

MOST_STEPS = 200
# With a slope further from 1 than this, the fit has run off to a degenerate curve.
STEEPEST = 20


class Binormal(NamedTuple):
    """Sensitivity is Φ(a + b Φ⁻¹(false positive rate))."""

    a: float
    b: float

    @property
    def auc(self) -> float:
        return NORMAL.cdf(self.a / math.hypot(1, self.b))

    def curve(self) -> tuple[Floats, Floats]:
        from scipy.special import ndtr

        deviates = np.linspace(-7, 7, 281)
        return np.append(0, ndtr(deviates)), np.append(0, ndtr(self.a + self.b * deviates))


def _shares(parameters: Floats) -> tuple[Floats, Floats]:
    """Each class's chance of each category, positives first, and the derivatives of those by the parameters."""
    from scipy.special import ndtr

    (a, b), edges = parameters[:2], parameters[2:]
    deviates, slopes = np.array([b * edges - a, edges]), np.zeros((2, len(edges), len(parameters)))
    slopes[0, :, 0], slopes[0, :, 1] = -1, edges
    slopes[0, :, 2:], slopes[1, :, 2:] = b * np.eye(len(edges)), np.eye(len(edges))
    slopes *= (np.exp(-(deviates**2) / 2) / math.sqrt(2 * math.pi))[:, :, None]
    return np.diff(ndtr(deviates), prepend=0, append=1), np.diff(slopes, axis=1, prepend=0, append=0)


@lru_cache(maxsize=32)
def fit_binormal(positives: tuple[float, ...], negatives: tuple[float, ...]) -> Binormal | None:
    """From the counts in each category, least suspicious first. None if no finite curve fits them best."""
    from scipy.special import ndtri

    if len(positives) < 3:
        return None
    counts = np.array([positives, negatives], float) / (sum(positives) + sum(negatives))
    started = counts + counts.sum(axis=1, keepdims=True) / 100
    high, low = ndtri(started.cumsum(axis=1)[:, :-1] / started.sum(axis=1, keepdims=True))
    parameters = np.array([np.mean(low - high), 1, *low])

    def likelihood(trial: Floats) -> float:
        shares = _shares(trial)[0]
        return float(np.sum(counts * np.log(shares))) if shares.min() > 0 else -math.inf

    for _ in range(MOST_STEPS):
        shares, slopes = _shares(parameters)
        if shares.min() < 1e-14:
            return None
        information = np.einsum("ck,cki,ckj->ij", counts.sum(axis=1, keepdims=True) / shares, slopes, slopes)
        step = np.linalg.lstsq(information, np.einsum("ck,cki->i", counts / shares, slopes))[0]
        if np.abs(step).max() < 1e-7:
            return Binormal(*parameters[:2].tolist()) if 1 / STEEPEST < parameters[1] < STEEPEST else None
        while likelihood(parameters + step) < likelihood(parameters) - 1e-15:
            step /= 2
        parameters = parameters + step
    return None
