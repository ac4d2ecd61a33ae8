"""Logistic regression by Newton's method, as R's `glm` fits it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fourfold.parallel import in_parallel
from fourfold.stats.numeric import expit
from fourfold.stats.result import Floats, Numbers

MOST_STEPS = 30
# Rows are taken in blocks that, with their temporaries, stay in the processor's cache.
BLOCK = 8192
WARM_UP = 20_000


@dataclass(frozen=True, eq=False)
class Fit:
    coefficients: Floats
    information: Floats
    converged: bool
    """It is not if the likelihood keeps rising as some coefficient grows, which is separation."""


@dataclass(frozen=True, eq=False)
class Rows:
    """`terms` has a row of ones and then a row for each term, with a column for each subject."""

    terms: Floats
    truth: Floats
    weights: Floats | None = None
    ridge: float = 0
    """The precision of a normal prior on each slope."""

    def with_weights(self, weights: Floats) -> Rows:
        return Rows(self.terms, self.truth, weights if self.weights is None else weights * self.weights)

    @cached_property
    def _parts(self) -> list[list[slice]]:
        blocks = [slice(first, first + BLOCK) for first in range(0, len(self.truth), BLOCK)]
        return [blocks[first : first + 16] for first in range(0, len(blocks), 16)]

    def derivatives(self, coefficients: Floats) -> tuple[Floats, Floats]:
        """The gradient of the log-likelihood, and the information matrix."""

        def sums(blocks: list[slice]) -> Floats:
            total = np.zeros((len(coefficients) + 1, len(coefficients)))
            for block in blocks:
                terms, weights = self.terms[:, block], 1 if self.weights is None else self.weights[block]
                fitted = expit(coefficients @ terms)
                total[0] += terms @ ((self.truth[block] - fitted) * weights)
                total[1:] += (terms * (fitted * (1 - fitted) * weights)) @ terms.T
            return total

        total = np.sum(in_parallel(sums, self._parts, len(self.truth)), axis=0)
        penalty = np.append(0, np.full(len(coefficients) - 1, self.ridge))
        return total[0] - penalty * coefficients, total[1:] + np.diag(penalty)

    def log_likelihood(self, coefficients: Floats) -> float:
        def part(blocks: list[slice]) -> float:
            rows = slice(blocks[0].start, blocks[-1].stop)
            against = (1 - 2 * self.truth[rows]) * (coefficients @ self.terms[:, rows])
            losses = np.maximum(against, 0) + np.log1p(np.exp(-np.abs(against)))
            return -float(losses.sum() if self.weights is None else losses @ self.weights[rows])

        return sum(in_parallel(part, self._parts, len(self.truth)))

    def _start(self, free: Numbers) -> Floats:
        """Zeros, or for many rows the fit to a selection of them."""
        every = len(self.truth) // WARM_UP
        if every > 2:
            weights = None if self.weights is None else self.weights[::every]
            if (first := Rows(self.terms[:, ::every].copy(), self.truth[::every], weights).fit(free=free)).converged:
                return first.coefficients
        return np.zeros(len(self.terms))

    def fit(self, start: Floats | None = None, free: Numbers = None, tolerance: float = 1e-6) -> Fit:
        """Only the `free` coefficients are fitted. The last step is under `tolerance`, its error near the square."""
        free = np.ones(len(self.terms), bool) if free is None else free
        coefficients = self._start(free) if start is None else start * free
        gradient, information = self.derivatives(coefficients)
        for _ in range(MOST_STEPS):
            step = np.zeros(len(coefficients))
            try:
                step[free] = np.linalg.solve(information[np.ix_(free, free)], gradient[free])
            except np.linalg.LinAlgError:
                break
            if np.abs(step).max() < tolerance:
                return Fit(coefficients + step, information, np.linalg.cond(information[np.ix_(free, free)]) < 1e13)
            rise = gradient @ step
            # A step that lands on a steep downward slope has overshot.
            for _ in range(20):
                gradient, information = self.derivatives(coefficients + step)
                if gradient @ step >= -rise / 2:
                    break
                step, rise = step / 2, rise / 2
            coefficients = coefficients + step
        return Fit(coefficients, information, False)
