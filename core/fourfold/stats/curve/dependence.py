"""What subjects and sampling weights do to the figures of one curve. For the AUC this is Obuchowski's (1997) method."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fourfold.stats.dependence.clusters import Clusters
from fourfold.stats.dependence.tallies import effective_size
from fourfold.stats.result import Classes, Floats

# The shares of a class under the cut-offs at which the worth of its rows is judged.
JUDGED_AT = (0.1, 0.3, 0.5, 0.7, 0.9)


@dataclass(frozen=True, eq=False)
class Dependence:
    """`scores` are those of the rows of `clusters.selection`, turned so that higher means positive."""

    clusters: Clusters
    scores: Classes

    @property
    def selection(self) -> Clusters:
        return self.clusters.selection

    @cached_property
    def masses(self) -> tuple[float, float]:
        """Each class's weight, as the selection gives it."""
        positives, negatives = (self.selection.over_subjects(self.selection.totals(side)) for side in (0, 1))
        return positives, negatives

    def centred(self, values: Classes) -> Classes:
        """About each class's own mean."""
        high, low = (values[side] - self.selection.over_rows(side, values[side]) / self.masses[side] for side in (0, 1))
        return high, low

    def _size_at(self, side: int, cutoff: float) -> float:
        selection, beyond = self.selection, (self.scores[side] >= cutoff).astype(float)
        share = selection.over_rows(side, beyond) / self.masses[side]
        variance = selection.over_subjects(selection.totals(side, beyond - share) ** 2) / self.masses[side] ** 2
        return effective_size(share, variance, self.clusters.sizes[side])

    @cached_property
    def effective_sizes(self) -> tuple[float, float]:
        """How many independent subjects each class is worth, at the cut-off where that is least."""
        found = []
        for side, scores in enumerate(self.scores):
            if not len(scores):
                found.append(1.0)
                continue
            weights = self.selection.weighted(side, np.ones(len(scores)))
            cutoffs = np.quantile(scores, JUDGED_AT, weights=weights, method="inverted_cdf")
            telling = np.unique(cutoffs[cutoffs > scores.min()]).tolist() or [scores.max()]
            found.append(min(self._size_at(side, cutoff) for cutoff in telling))
        return found[0], found[1]

    def class_errors(self, values: Classes) -> tuple[Floats, Floats]:
        """Each subject's part in the error of each class's mean of these values, scaled so that squares add up."""
        centred, sizes = self.centred(values), self.clusters.sizes
        high, low = (
            self.selection.totals(side, centred[side]) / self.masses[side] * (1 - 1 / max(sizes[side], 2)) ** -0.5
            for side in (0, 1)
        )
        return high, low

    def squares(self, placements: Classes, exact: tuple[float, float]) -> tuple[float, float]:
        """The sums of squares that independent subjects would need to give the area's variance.

        `exact` is each class's mean square of the placements over all its rows, which corrects the selection's luck.
        """
        selection, centred, errors = self.selection, self.centred(placements), self.class_errors(placements)
        variances = [selection.over_subjects(own**2) for own in errors]
        with_covariance = selection.over_subjects((errors[0] + errors[1]) ** 2) / (sum(variances) or 1) or 1
        found = []
        for side, size in enumerate(self.clusters.sizes):
            seen = selection.over_rows(side, centred[side] ** 2) / self.masses[side]
            variance = variances[side] * exact[side] / seen * with_covariance if seen > 1e-24 else exact[side] / size
            found.append(variance * size * max(size - 1, 1))
        return found[0], found[1]
