"""A classifier's scores, sorted once, and everything that is read off them."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fourfold.parallel import BLOCK, in_parallel
from fourfold.stats.curve.dependence import Dependence
from fourfold.stats.curve.scores import SortedScores
from fourfold.stats.curve.steps import Steps
from fourfold.stats.numeric import selected, two_sided_p
from fourfold.stats.result import Classes, Floats, Numbers, Result, undefined
from fourfold.stats.table.counts import Counts


def _steps(positives: SortedScores, negatives: SortedScores) -> Steps:
    starts = positives.starts()
    p, n = positives.size, negatives.size
    thresholds, tp, fp, fp_before = (np.empty(len(starts) + 1) for _ in range(4))
    thresholds[0], tp[0], fp[0], fp_before[0] = np.inf, 0, 0, 0

    def fill(first: int) -> None:
        block = slice(first, first + BLOCK)
        scores = positives.values[starts[block]]
        offset = negatives.values.searchsorted(scores[0])
        stretch = negatives.values[offset : negatives.values.searchsorted(scores[-1], "right")]
        left = stretch.searchsorted(scores) + offset
        right = left.copy()
        tied = np.flatnonzero(negatives.values.take(left, mode="clip") == scores)
        right[tied] = stretch.searchsorted(scores[tied], "right") + offset
        thresholds[:0:-1][block] = scores
        tp[:0:-1][block] = p - positives.before(starts[block])
        fp[:0:-1][block] = n - negatives.before(left)
        fp_before[:0:-1][block] = n - negatives.before(right)

    in_parallel(fill, range(0, len(starts), BLOCK), len(starts))
    return Steps(thresholds, tp, fp, fp_before, p, n)


@dataclass(frozen=True, eq=False)
class Curve:
    """The classes' scores times `sign`, so that higher means positive. Cut-offs are in the user's units."""

    positives: SortedScores
    negatives: SortedScores
    sign: int
    dependence: Dependence | None = None
    """None if the rows are independent subjects."""
    unit: float = 0
    """With sampling weights, the weight that one count stands for."""
    refitted: float = 1
    """The factor on an area's variance where each score comes from a model that was fitted on the other rows."""

    @staticmethod
    def of(scores: tuple[Floats, Floats], weights: tuple[Floats, Floats] | None = None, lower: bool = False) -> Curve:
        """From the positives' and the negatives' scores, which are left as they are."""
        sign = -1 if lower else 1
        positives, negatives = in_parallel(
            lambda side: SortedScores.of(scores[side] * sign, weights[side] if weights else None),
            (0, 1),
            len(scores[0]) + len(scores[1]),
        )
        return Curve(positives, negatives, sign)

    @staticmethod
    def of_rows(
        sides: tuple[Numbers, Numbers], scores: Floats, weights: Floats | None = None, lower: bool = False
    ) -> Curve:
        """From the scores of a table's rows, with a mask of the positives and one of the negatives."""

        def side(mask: Numbers) -> SortedScores:
            own = selected(mask, scores)
            return SortedScores.of(
                np.negative(own, out=own) if lower else own, None if weights is None else weights[mask]
            )

        positives, negatives = in_parallel(side, sides, len(scores))
        return Curve(positives, negatives, -1 if lower else 1)

    @property
    def rows(self) -> int:
        return len(self.positives.values) + len(self.negatives.values)

    @property
    def has_both_classes(self) -> bool:
        return bool(self.positives.size and self.negatives.size)

    @cached_property
    def steps(self) -> Steps:
        return _steps(self.positives, self.negatives)

    @cached_property
    def auc(self) -> float:
        return float(self.steps.auc())

    @property
    def sizes(self) -> tuple[int, int]:
        return self.positives.size, self.negatives.size

    @property
    def subjects(self) -> tuple[float, float]:
        """The number in each class, or the effective number where they differ in weight."""
        return self.dependence.clusters.sizes if self.dependence else self.sizes

    @property
    def effective_sizes(self) -> tuple[float, float]:
        """How many independent subjects each class is worth, for a rate at any cut-off."""
        return self.dependence.effective_sizes if self.dependence else self.sizes

    @property
    def worth(self) -> tuple[float, float]:
        """How many counts of each class make one independent subject."""
        (m, n), effective = self.sizes, self.effective_sizes
        return (m / effective[0], n / effective[1]) if self.dependence else (1, 1)

    @property
    def shortage(self) -> str:
        """Why there can be no interval or test, or the empty text."""
        return self.dependence.clusters.shortage if self.dependence else ""

    def placements(self, scores: Classes) -> Classes:
        """DeLong's placement value of a positive or a negative with each of these scores."""
        return self.negatives.share_beaten(scores[0]), 1 - self.positives.share_beaten(scores[1])

    def subject_squares(
        self, squares: Sequence[float], bounds: Sequence[Numbers] = ((0, 1), (0, 1))
    ) -> Sequence[float]:
        """From the rows' sums of squares of placements within these bounds, those of as many `subjects`."""
        squares = [own * self.refitted for own in squares]
        if not self.dependence:
            return squares
        high, low = (np.clip(own, *ends) for own, ends in zip(self._own_placements, bounds, strict=True))
        return self.dependence.squares((high, low), (squares[0] / self.sizes[0], squares[1] / self.sizes[1]))

    @cached_property
    def _own_placements(self) -> Classes:
        assert self.dependence
        return self.placements(self.dependence.scores)

    def auc_errors(self) -> Floats:
        """Each selected subject's part in the error of the AUC."""
        assert self.dependence
        positives, negatives = self.dependence.class_errors(self._own_placements)
        return positives + negatives

    @cached_property
    def auc_squares(self) -> Sequence[float]:
        """Of each class's placements about the AUC."""
        return self.subject_squares([self.steps.squares_about(side, self.auc) for side in (0, 1)])

    @property
    def auc_variance(self) -> float | None:
        """DeLong, DeLong and Clarke-Pearson's (1988) variance; None with a single subject in a class."""
        if min(self.subjects) < 2:
            return None
        return sum(squares / (k * (k - 1)) for squares, k in zip(self.auc_squares, self.subjects, strict=True))

    def negative_weight(self, prevalence: float | None) -> float:
        """How many times each negative must count for the sample to have this prevalence."""
        return 1 if prevalence is None else (1 - prevalence) / prevalence * self.positives.size / self.negatives.size

    @cached_property
    def average_precision(self) -> float:
        return float(self.steps.average_precision())

    def precision_variance(self, prevalence: float | None) -> float:
        """Of average precision, among rows that are not independent."""
        assert self.dependence
        selection, weight = self.dependence.selection, self.negative_weight(prevalence)
        high, low = self.steps.precision_influence(self.dependence.scores, weight)
        high, low = self.dependence.centred((high, low)) if prevalence else (high - self.average_precision, low)
        errors = (selection.totals(0, high) + selection.totals(1, low)) / self.positives.size
        return selection.over_subjects(errors**2)

    @cached_property
    def sample_precision_variance(self) -> float:
        return self.precision_variance(None) if self.dependence else 0

    @cached_property
    def widest_gap(self) -> tuple[float, float]:
        return self.steps.widest_gap()

    @property
    def ks(self) -> float:
        """The Kolmogorov-Smirnov distance between the classes."""
        tp, fp = self.widest_gap
        return float(abs(tp / self.positives.size - fp / self.negatives.size))

    @cached_property
    def mann_whitney(self) -> Result:
        """The two-sided test of AUC = 0.5: normal approximation, corrected for ties and continuity."""
        steps = self.steps
        p, n = steps.positives, steps.negatives
        shared = np.flatnonzero(steps.fp > steps.fp_before)
        a, b = steps.tp[shared] - steps.tp[shared - 1], steps.fp[shared] - steps.fp_before[shared]
        ties = self.positives.tie_term() + self.negatives.tie_term() + 3 * float((a * b) @ (a + b))
        variance = p * n / 12 * (p + n + 1 - ties / ((p + n) * (p + n - 1)))
        if self.few_cutoffs(1) is not None or variance <= 0:
            return undefined("every score is the same")
        excess = max(abs(self.auc - 0.5) * p * n - 0.5, 0)
        return Result(two_sided_p(excess / math.sqrt(variance)), method="Mann-Whitney, normal approximation")

    def in_units(self, oriented: Numbers) -> Numbers:
        # Adding zero turns −0.0 into 0.0.
        return oriented * self.sign + 0.0

    def counts_at(self, cutoffs: Numbers) -> Counts:
        """The table at each cut-off: a subject at or beyond it is called positive."""
        fn, tn = self.positives.below(cutoffs * self.sign), self.negatives.below(cutoffs * self.sign)
        return Counts(self.positives.size - fn, fn, self.negatives.size - tn, tn)

    def amounts(self, counts: Numbers) -> Numbers:
        """Counts as the user knows them: in subjects, or in the sum of their sampling weights."""
        return counts * self.unit if self.unit else np.asarray(counts, np.int64)

    def table_at(self, cutoff: float) -> Counts:
        return Counts(*(self.amounts(cell).item() for cell in self.counts_at(cutoff)))

    def gain(self, shares: Sequence[float], prevalence: float | None = None) -> list[float]:
        """The share of the positives among these shares of all subjects, taken in order. Ties are split evenly."""
        steps, found, weight = self.steps, [], self.negative_weight(prevalence)
        for share in shares:
            taken = share * (steps.positives + weight * steps.negatives)
            step = bisect_left(range(len(steps.tp)), taken, key=lambda at: steps.tp[at] + weight * steps.fp[at])
            step = min(step, len(steps.tp) - 1)
            tp = steps.tp[step - 1 : step + 1]
            reached = tp + weight * np.array([steps.fp_before[step], steps.fp[step]])
            found.append(float(np.interp(taken, reached, tp)) / steps.positives)
        return found

    def stretches(self, edges: Sequence[float]) -> Counts:
        """The classes' counts between these cut-offs, from the least suspicious stretch up, as `tp` and `fp`."""
        reached = self.counts_at(np.array(edges, float))
        tp, fp = (-np.diff([size, *own, 0]) for size, own in zip(self.sizes, (reached.tp, reached.fp), strict=True))
        return Counts(tp, self.positives.size - tp, fp, self.negatives.size - fp)

    def landmarks(self, even: int, tails: int) -> Floats:
        """Distinct cut-offs that trace the curve, strictest first; all of them for a small sample."""
        marks = [scores.landmarks(even, tails) for scores in (self.positives, self.negatives)]
        cutoffs: Floats = self.in_units(np.unique(np.concatenate(marks))[::-1])
        return cutoffs

    @cached_property
    def outline(self) -> tuple[Floats, Counts]:
        """At most 1,700 cut-offs with their counts. For drawing only: no figure is computed from them."""
        cutoffs = self.landmarks(700, 150)
        return cutoffs, self.counts_at(cutoffs).floats()

    def traced_between(self, strict: float, lax: float, logarithmic: bool = False) -> Curve:
        """Itself, with an outline that is as fine between these two cut-offs as it was over the whole."""
        marks = [self.outline[0][:: 1 + len(self.outline[0]) // 200] * self.sign, np.array([strict, lax]) * self.sign]
        marks.append(self.outline[0][-1:] * self.sign)
        for scores in (self.positives, self.negatives):
            first, last = scores.below(lax * self.sign), scores.below(strict * self.sign, "right")
            from_top = (scores.size - last + 1, scores.size - first + 1)
            spaced = np.geomspace(*from_top, 500) if logarithmic else np.linspace(*from_top, 500)
            ranks = scores.size + 1 - spaced.round()
            marks.append(scores.at_ranks(ranks.clip(0, scores.size - 1)))
        cutoffs, closer = self.in_units(np.unique(np.concatenate(marks))[::-1]), copy(self)
        vars(closer)["outline"] = cutoffs, self.counts_at(cutoffs).floats()
        return closer

    def all_cutoffs(self) -> Floats:
        """Every distinct score, strictest first."""
        merged = np.concatenate([self.positives.values, self.negatives.values])
        # A stable sort only has to merge the two sorted runs.
        merged.sort(kind="stable")
        cutoffs: Floats = self.in_units(merged[SortedScores(merged).starts()[::-1]])
        return cutoffs

    def few_cutoffs(self, most: int) -> Floats | None:
        """Every distinct score, strictest first, if there are at most this many. It takes no pass over the rows."""
        found: set[float] = set()
        for values in (self.positives.values, self.negatives.values):
            position = 0
            while position < len(values):
                found.add(float(values[position]))
                if len(found) > most:
                    return None
                position = int(values.searchsorted(values[position], "right"))
        cutoffs: Floats = self.in_units(np.array(sorted(found, reverse=True)))
        return cutoffs

    def neighbour(self, cutoff: float, stricter: bool) -> float | None:
        """The next observed score beyond this cut-off, on the side that calls fewer (or more) subjects positive."""
        found = []
        for values in (self.positives.values, self.negatives.values):
            at = cutoff * self.sign
            position = values.searchsorted(at, "right") if stricter else values.searchsorted(at) - 1
            if 0 <= position < len(values):
                found.append(values[position])
        return float(self.in_units(min(found) if stricter else max(found))) if found else None
