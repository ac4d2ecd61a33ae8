"""The four cells of a confusion matrix."""

from typing import NamedTuple

import numpy as np

from fourfold.stats.result import Numbers

MAX_COUNT = 10**12


def are_counts(values: Numbers) -> Numbers:
    """Which of these are whole numbers from 0 to `MAX_COUNT`."""
    return (values >= 0) & (values <= MAX_COUNT) & (values == np.floor(values))


class Counts(NamedTuple):
    """One table, or arrays holding a table for each cut-off or resample."""

    tp: Numbers
    fn: Numbers
    fp: Numbers
    tn: Numbers

    @property
    def positives(self) -> Numbers:
        return self.tp + self.fn

    @property
    def negatives(self) -> Numbers:
        return self.fp + self.tn

    @property
    def called_positive(self) -> Numbers:
        return self.tp + self.fp

    @property
    def called_negative(self) -> Numbers:
        return self.fn + self.tn

    @property
    def total(self) -> Numbers:
        return self.positives + self.negatives

    def floats(self) -> Counts:
        """As NumPy doubles, whose products cannot overflow and whose 0/0 is NaN."""
        return Counts(*(np.float64(cell) for cell in self))

    def at_prevalence(self, prevalence: Numbers) -> Counts:
        """As shares of a population with this prevalence. Without one it is unchanged."""
        if prevalence is None:
            return self
        positive, negative = prevalence / self.positives, (1 - prevalence) / self.negatives
        return Counts(self.tp * positive, self.fn * positive, self.fp * negative, self.tn * negative)

    def whole(self) -> Counts:
        """One table as Python integers, for exact arithmetic."""
        return Counts(*(int(cell) for cell in self))
