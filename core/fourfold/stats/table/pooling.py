"""Sensitivity and specificity pooled over studies: the bivariate binomial random-effects model (Chu and Cole 2006).

Each study's two logits are the means plus L u, where u is standard normal and L lower triangular. The likelihood is
Laplace's approximation, as in lme4. Parameters are the two means, then L's two diagonal elements, then its third.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from fourfold.stats.numeric import critical_z, expit, logit
from fourfold.stats.result import Floats, Result, estimate
from fourfold.stats.table.counts import Counts

FEWEST_POOLED = 3
FEWEST_CORRELATED = 5
# With fewer studies the normal quantile covers too rarely, and Student's t is used.
FEWEST_NORMAL = 14
STEP = 1e-3
NO_SPREAD = 1e-2


def _log_likelihood(parameters: Floats, right: Floats, size: Floats) -> Floats:
    """For each row of `parameters`. `right` and `size` have a row for the positives and one for the negatives."""
    mean_a, mean_b, a, b, c = (
        column[:, None] for column in np.pad(parameters, ((0, 0), (0, 5 - parameters.shape[1]))).T
    )

    def joint(u: Floats) -> tuple[Floats, Floats]:
        logits = np.stack([mean_a + a * u[0], mean_b + c * u[0] + b * u[1]])
        terms = right[:, None] * logits - size[:, None] * np.logaddexp(0, logits) - u * u / 2
        return terms.sum(axis=0), logits

    u = np.zeros((2, len(parameters), right.shape[1]))
    height, logits = joint(u)
    for _ in range(100):
        p = expit(logits)
        residual, weight = right[:, None] - size[:, None] * p, size[:, None] * p * (1 - p)
        slope = a * residual[0] + c * residual[1] - u[0], b * residual[1] - u[1]
        first, cross, second = 1 + a * a * weight[0] + c * c * weight[1], b * c * weight[1], 1 + b * b * weight[1]
        determinant = first + b * b * weight[1] * (1 + a * a * weight[0])
        step = np.stack([second * slope[0] - cross * slope[1], first * slope[1] - cross * slope[0]]) / determinant
        if np.abs(step).max() < 1e-10:
            break
        for _ in range(40):
            higher, logits = joint(u + step)
            if not (overshot := higher < height - 1e-9 * (1 + np.abs(height))).any():
                break
            step[:, overshot] /= 2
        u, height = u + step, higher
    total: Floats = (height - np.log(determinant) / 2).sum(axis=1)
    return total


def _slope_and_information(function: Callable[[Floats], Floats], at: Floats) -> tuple[Floats, Floats]:
    """By central differences, all in one call."""
    size, steps = len(at), np.eye(len(at)) * STEP
    corners = [at + i * steps[:, None] + j * steps[None, :] for i, j in ((1, 1), (1, -1), (-1, 1), (-1, -1))]
    up_up, up_down, down_up, down_down = function(np.reshape(corners, (-1, size))).reshape(4, size, size)
    return np.diag(up_up - down_down) / (4 * STEP), (up_down + down_up - up_up - down_down) / (4 * STEP**2)


def _maximise(function: Callable[[Floats], Floats], at: Floats) -> tuple[Floats, Floats] | None:
    """The maximum and the inverse of the information there, by Newton's method with every curvature made positive."""
    lengths = 0.5 ** np.arange(14)
    for _ in range(200):
        slope, information = _slope_and_information(function, at)
        curvatures, axes = np.linalg.eigh(information)
        inverse = axes / np.maximum(np.abs(curvatures), 1e-4) @ axes.T
        step = inverse @ slope
        trials = at + np.append(lengths, 0)[:, None] * step / max(np.abs(step).max(), 1)
        heights = function(trials)
        if heights.max() - heights[-1] < 1e-8:
            return at, inverse
        at = trials[heights.argmax()]
    return None


@dataclass(frozen=True, eq=False)
class Pooled:
    """On the logit scale, sensitivity first: the `means`, their covariance, and that `between` studies."""

    studies: int
    means: Floats
    covariance: Floats
    between: Floats

    @property
    def correlated(self) -> bool:
        """With few studies the two logits are fitted as independent."""
        return self.studies >= FEWEST_CORRELATED

    @property
    def method(self) -> str:
        model = "bivariate binomial" if self.correlated else "separate binomial random effects"
        return f"{model}, Wald{'' if self.studies >= FEWEST_NORMAL else ' with t'}"

    def _t(self, level: float, lost: int) -> float:
        from scipy.special import stdtrit

        return float(stdtrit(self.studies - lost, 0.5 + level / 2))

    def _wald(self, value: float, slope: Sequence[float], quantile: float) -> Floats:
        """A function of the means, with its limits by the delta method."""
        reach = quantile * math.sqrt(slope @ self.covariance @ slope)
        return np.array([value, value - reach, value + reach])

    def rate(self, side: int, level: float) -> Result:
        """Side 0 is sensitivity and side 1 specificity."""
        quantile = critical_z(level) if self.studies >= FEWEST_NORMAL else self._t(level, 1)
        value, *limits = expit(self._wald(self.means[side], np.eye(2)[side].tolist(), quantile))
        return estimate(value, (limits[0], limits[1]), self.method, (0, 1))

    def ratios(self, level: float) -> dict[str, Result]:
        found, cleared = expit(self.means)
        logs = {
            "lr_positive": (math.log(found / (1 - cleared)), (1 - found, cleared)),
            "lr_negative": (math.log((1 - found) / cleared), (-found, cleared - 1)),
            "dor": (self.means.sum(), (1, 1)),
        }
        with np.errstate(over="ignore"):
            ratios = {key: np.exp(self._wald(value, slope, self._t(level, 1))) for key, (value, slope) in logs.items()}
        return {
            key: estimate(value, (lower, upper), "delta method, t") for key, (value, lower, upper) in ratios.items()
        }

    @property
    def _of_new_study(self) -> Floats:
        """The covariance of its logits. The spread is often underestimated, so it is raised by half its own error."""
        return self.between + self.covariance * (1 + math.sqrt(self.studies / 2))

    def predicted(self, side: int, level: float) -> Result:
        """Where a new study's true figure would lie (Higgins, Thompson and Spiegelhalter 2009)."""
        reach = self._t(level, 2) * math.sqrt(self._of_new_study[side, side])
        mean = self.means[side]
        return estimate(expit(mean), (expit(mean - reach), expit(mean + reach)), "prediction interval, t", (0, 1))

    def spread(self, side: int) -> float:
        """The standard deviation of a logit between studies."""
        deviation = math.sqrt(self.between[side, side])
        return deviation if deviation > NO_SPREAD else 0.0

    @property
    def correlation(self) -> float | None:
        product = self.spread(0) * self.spread(1)
        return float(self.between[0, 1]) / product if self.correlated and product else None

    def region(self, level: float, predicting: bool) -> tuple[Floats, Floats]:
        """An outline in false and true positive rates, with the radius from F(2, studies − 2) (Harbord et al. 2007)."""
        freedom = self.studies - 2
        radius = math.sqrt(freedom * ((1 - level) ** (-2 / freedom) - 1))
        variances, axes = np.linalg.eigh(self._of_new_study if predicting else self.covariance)
        angles = np.linspace(0, 2 * np.pi, 121)
        circle = np.stack([np.cos(angles), np.sin(angles)]) * np.sqrt(np.maximum(variances, 0))[:, None]
        found, cleared = expit(self.means[:, None] + radius * axes @ circle)
        return 1 - cleared, found

    def summary_curve(self, fpr: Floats) -> Floats | None:
        """Rutter and Gatsonis's (2001) curve. It needs both figures to vary between studies."""
        if self.correlation is None:
            return None
        curve: Floats = expit(self.means[0] + self.spread(0) / self.spread(1) * (logit(fpr) + self.means[1]))
        return curve


def pool(tables: Sequence[Counts]) -> Pooled | str:
    """The fit, or the reason that there is none."""
    tp, fn, fp, tn = np.array(tables, float).T
    right, size = np.array([tp, tn]), np.array([tp + fn, fp + tn])
    studies = int((size > 0).sum(axis=1).min())
    if studies < FEWEST_POOLED:
        return f"pooling needs {FEWEST_POOLED} studies with positives and {FEWEST_POOLED} with negatives"
    if not all(cell.any() for cell in (tp, fn, fp, tn)):
        return "one of the four cells is 0 in every study, so the model has no finite fit"
    start = [*logit((right + 0.5) / (size + 1)).mean(axis=1), 0.5, 0.5, 0][: 5 if studies >= FEWEST_CORRELATED else 4]
    fit = _maximise(lambda parameters: _log_likelihood(parameters, right, size), np.array(start))
    if not fit or np.abs(fit[0]).max() > 25:
        return "the model did not converge"
    a, b, c = [*fit[0][2:], 0][:3]
    root = np.array([[a, 0], [c, b]])
    return Pooled(studies, fit[0][:2], fit[1][:2, :2], root @ root.T)
