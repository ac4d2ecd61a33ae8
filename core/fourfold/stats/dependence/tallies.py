"""Proportions among rows that are not independent, each with its effective size (Korn and Graubard 1998)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fourfold.stats.result import Floats
from fourfold.stats.table.proportions import Share

# This much more variation is taken to have been seen, in subjects whose rows all agree. It decides near 0 and 1.
DOUBT = 0.5


def allowance(subjects: float) -> float:
    """The factor on a variance that was estimated from this many subjects. It stands in for Student's t."""
    return (subjects + 2.5) / max(subjects - 1, 1e-3)


def effective_size(share: float, variance: float, subjects: float) -> float:
    """Of a proportion with this linearised variance, from this effective number of subjects."""
    agreement = (variance * subjects**2 + DOUBT) / (subjects * share * (1 - share) + DOUBT)
    return subjects / (agreement * allowance(subjects))


@dataclass(frozen=True, eq=False)
class Tallies:
    """By category: the sums of the rows' weights and of their `squares`, and the `products` of the subjects' sums.

    The positives' categories come first, and then the same ones of the negatives. A proportion is given by two
    vectors of 1 and 0: the categories of its `part`, and those of its `whole`.
    """

    sums: Floats
    squares: Floats
    products: Floats

    def _influence(self, part: Floats, whole: Floats) -> Floats:
        total = float(whole @ self.sums)
        return (part - whole * float(part @ self.sums) / total) / total if total else 0 * whole

    def _variance(self, influence: Floats) -> float:
        """Rows of one subject are never credited with saying more than independent rows would."""
        return max(float(influence @ self.products @ influence), float(influence**2 @ self.squares))

    @cached_property
    def _unseen(self) -> Floats:
        """The weight that a row of each empty category would have, if weights go by the class and by the call."""
        with np.errstate(invalid="ignore"):
            positives, negatives = np.split(self.squares / self.sums, 2)
        ratios = (positives / negatives)[~np.isnan(positives / negatives)]
        ratio = np.median(ratios) if len(ratios) else np.nan
        unseen: Floats = np.nan_to_num(np.append(negatives * ratio, positives / ratio)) * (self.sums == 0)
        return unseen

    def share(self, part: Floats, whole: Floats) -> Share:
        total = float(whole @ self.sums)
        if not total:
            return Share(np.nan, 1)
        value = float(part @ self.sums) / total
        subjects = total**2 / max(float(whole @ self.products @ whole), float(np.max(self._unseen * whole)) * total)
        return Share(value, effective_size(value, self._variance(self._influence(part, whole)), subjects))

    def correlations(self, *proportions: tuple[Floats, Floats]) -> Floats:
        """Between their errors, drawn towards 0 as the variances are drawn towards the worst case."""
        influences = np.array([self._influence(*each) for each in proportions])
        covariances = influences @ self.products @ influences.T
        allowed = np.nan_to_num([self.share(*each).variance for each in proportions])
        errors = np.sqrt(np.maximum(allowed, np.diag(covariances)).clip(1e-300))
        found: Floats = covariances / errors[:, None] / errors[None, :]
        np.fill_diagonal(found, 1)
        return found
