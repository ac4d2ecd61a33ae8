"""Average precision, partial AUC and sensitivity at one specificity, compared between curves on the same subjects.

Two curves' errors are correlated as their subjects' influences are: how much each subject moves each figure.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from fourfold.stats.curve import points
from fourfold.stats.curve.auc import partial_share, placement_bounds, thin_range
from fourfold.stats.curve.curve import Curve
from fourfold.stats.curve.differences import Difference, Part, difference_from, share_difference, widths
from fourfold.stats.curve.steps import PartialRange
from fourfold.stats.curve.summaries import precision_share
from fourfold.stats.result import Classes, Floats, Result, undefined

Differences = dict[tuple[int, int], Difference]
Influence = Callable[[Curve, Classes], Classes]
# A correlation is known well enough from this many rows of each class.
MOST_ROWS = 50_000
# Each class is taken to have this many more subjects, on whom two curves' errors are unrelated.
DOUBT = 2


@dataclass(frozen=True, eq=False)
class Linked:
    """Curves with `scores` for the same rows, oriented as they are. The rows may be a selection, with `weights`."""

    curves: Sequence[Curve]
    scores: Sequence[Classes]
    weights: Classes

    @staticmethod
    def of_dependent(curves: Sequence[Curve]) -> Linked:
        """On the selection of subjects that the curves have in common."""
        dependences = [curve.dependence for curve in curves if curve.dependence]
        selection = dependences[0].selection
        stands_for = np.broadcast_to(selection.stands_for, selection.count)
        high, low = (np.rint(selection.weighted(side, stands_for[selection.subjects[side]])) for side in (0, 1))
        return Linked(curves, [each.scores for each in dependences], (high, low))

    @cached_property
    def _curves_of_rows(self) -> list[Curve]:
        return [Curve.of(scores, self.weights) for scores in self.scores]

    def products(self, influence: Influence) -> Floats:
        """For each class, the sums of products of the centred influences."""
        found = []
        each = list(map(influence, self._curves_of_rows, self.scores, strict=True))
        for side, weights in enumerate(self.weights):
            rows = np.array([own[side] for own in each])
            rows -= np.average(rows, axis=1, weights=weights)[:, None]
            if dependence := self.curves[0].dependence:
                totals = np.array([dependence.selection.totals(side, row) for row in rows])
                found.append(totals * dependence.selection.stands_for @ totals.T)
            else:
                found.append(rows * weights @ rows.T)
        return np.array(found)

    @property
    def pairs(self) -> list[tuple[int, int]]:
        return list(combinations(range(len(self.curves)), 2))


def _correlation(products: Floats, a: int, b: int, subjects: float) -> float:
    scale = np.sqrt(products[a, a] * products[b, b])
    return float(products[a, b] / scale * subjects / (subjects + DOUBT)) if scale > 0 else 0


def precision_differences(linked: Linked, prevalence: float | None, level: float) -> Differences:
    def influence(curve: Curve, scores: Classes) -> Classes:
        return curve.steps.precision_influence(scores, curve.negative_weight(prevalence))

    shares = [precision_share(curve, prevalence) for curve in linked.curves]
    products = linked.products(influence).sum(axis=0)
    return {
        (a, b): share_difference(shares[a], shares[b], _correlation(products, a, b, shares[a].size), level)
        for a, b in linked.pairs
    }


def partial_differences(linked: Linked, span: PartialRange, level: float) -> Differences:
    def influence(curve: Curve, scores: Classes) -> Classes:
        high, low = curve.placements(scores)
        (m, n), (specificities, sensitivities) = curve.sizes, placement_bounds(curve, span)
        return np.clip(high, *specificities) / m, np.clip(low, *sensitivities) / n

    def scaled(a: int, b: int) -> Difference:
        found, p = share_difference(shares[a], shares[b], _correlation(products, a, b, subjects), level)
        value, lower, upper = (None if x is None else x * span.width for x in (found.value, found.lower, found.upper))
        if thin := thin_range(linked.curves[0], span):
            return Difference(Result(value, note=thin), undefined(thin.removeprefix("no interval: ")))
        return Difference(Result(value, lower, upper, found.method), p)

    shares = [partial_share(curve, span) for curve in linked.curves]
    products, subjects = linked.products(influence).sum(axis=0), min(linked.curves[0].subjects)
    return {pair: scaled(*pair) for pair in linked.pairs}


def matched_differences(linked: Linked, specificity: float, level: float) -> Differences:
    """In sensitivity, with each curve at the cut-off that gives it this specificity."""

    def influence(curve: Curve, scores: Classes) -> Classes:
        cutoff = points.score_at(curve, "specificity", points.wrong_calls(curve, "specificity", specificity))
        positives, negatives = ((own > cutoff) + (own == cutoff) / 2 for own in scores)
        return positives, negatives

    values = [float(points.other_rate(curve, "specificity", specificity)) for curve in linked.curves]
    reaches = [points.reaches(curve, "specificity", specificity, widths(level)) for curve in linked.curves]
    products, found = linked.products(influence), {}
    for a, b in linked.pairs:
        # What two sets of calls have in common is known from the subjects in the rarer cells.
        parts = []
        for side, own in enumerate(products):
            rarer = min(own[a, a], own[b, b]) / linked.curves[0].worth[side] ** 2
            parts.append(Part(reaches[a][side], reaches[b][side], _correlation(own, a, b, rarer)))
        found[a, b] = difference_from(values[a] - values[b], parts, level)
    return found
