"""A ROC curve as counts at its corners, and the figures that follow from them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from fourfold.parallel import BLOCK
from fourfold.stats.result import Classes, Floats, Numbers
from fourfold.stats.table.counts import Counts


class PartialRange(NamedTuple):
    """A stretch of one axis of the ROC plot."""

    axis: Literal["specificity", "sensitivity"]
    low: float
    high: float

    @property
    def width(self) -> float:
        return self.high - self.low

    def standardise(self, area: Numbers) -> Numbers:
        """McClish's (1989) rescaling: 0.5 for chance, 1 for perfect."""
        chance = self.width * (1 - (self.low + self.high) / 2)
        return (1 + (area - chance) / (self.width - chance)) / 2


def _dot(a: Floats, b: Floats) -> Numbers:
    return np.einsum("...i,...i->...", a, b)


@dataclass(frozen=True, eq=False)
class Steps:
    """Counts at each distinct score of the positives, from the highest down; step 0 calls nobody positive.

    Between two such scores the curve is flat, so nothing is lost. `fp_before` leaves out the negatives tied with
    the step. The count arrays may have a leading axis of resamples, and each figure then has one too.
    """

    thresholds: Floats
    tp: Floats
    fp: Floats
    fp_before: Floats
    positives: int
    negatives: int
    highest: Floats | None = None
    """Where steps were merged, the highest score of each."""

    @property
    def tied_up_to(self) -> Floats:
        return self.thresholds if self.highest is None else self.highest

    def counts(self, index: Numbers = slice(None)) -> Counts:
        tp, fp = self.tp[..., index], self.fp[..., index]
        return Counts(tp, self.positives - tp, fp, self.negatives - fp)

    def auc(self) -> Numbers:
        """The chance that a positive outranks a negative, a tie counting a half."""
        gained = np.diff(self.tp)
        pairs = 2.0 * self.positives * self.negatives
        return (pairs - _dot(gained, self.fp[..., 1:]) - _dot(gained, self.fp_before[..., 1:])) / pairs

    def placements(self, side: int) -> Iterator[tuple[Floats, Floats]]:
        """DeLong's placement values with the subjects that share each, highest score first, a block at a time.

        Side 0 is the positives and side 1 the negatives.
        """
        for first in range(0, len(self.tp) - 1, BLOCK):
            tp, fp, fp_before = (counts[first : first + BLOCK + 1] for counts in (self.tp, self.fp, self.fp_before))
            if side:
                # Runs of negatives between two steps alternate with runs tied to a step.
                placement = np.column_stack([tp[:-1], (tp[1:] + tp[:-1]) / 2]).ravel() / self.positives
                yield placement, np.column_stack([fp_before[1:] - fp[:-1], fp[1:] - fp_before[1:]]).ravel()
            else:
                yield 1 - (fp[1:] + fp_before[1:]) / (2 * self.negatives), np.diff(tp)
        if side:
            yield np.ones(1), self.negatives - self.fp[-1:]

    def placement_squares(self, side: int, low: float = 0, high: float = 1) -> float:
        """The sum of squares of one class's placements about their mean, with each held within these bounds."""
        size = (self.positives, self.negatives)[side]
        mean = (
            sum(float(_dot(np.clip(placement, low, high), subjects)) for placement, subjects in self.placements(side))
            / size
        )
        return self.squares_about(side, mean, low, high)

    def squares_about(self, side: int, mean: float, low: float = 0, high: float = 1) -> float:
        blocks = self.placements(side)
        return sum(float(_dot((np.clip(placement, low, high) - mean) ** 2, subjects)) for placement, subjects in blocks)

    def average_precision(self, weight: float = 1) -> Numbers:
        """The step sum of precision over recall, with ties taken together. Each negative counts `weight` times."""
        tp = self.tp[..., 1:]
        return _dot(np.diff(self.tp), tp / (tp + weight * self.fp[..., 1:])) / self.positives

    def precision_influence(self, scores: Classes, weight: float) -> Classes:
        """How much one more positive or negative with each of these scores would add to the sum of the precisions."""
        tp, fp = self.tp[1:], weight * self.fp[1:]
        # A subject is among those called at its own step and at every laxer one.
        lifts, drags = (np.append(0, np.cumsum((np.diff(self.tp) * part / (tp + fp) ** 2)[::-1])) for part in (fp, tp))
        high, low = (self.thresholds[:0:-1].searchsorted(own, "right") for own in scores)
        return (tp / (tp + fp))[::-1][np.maximum(high - 1, 0)] + lifts[high], -weight * drags[low]

    def widest_gap(self) -> tuple[float, float]:
        """The true and the false positives where the classes' distributions lie furthest apart, in either direction."""
        tpr = self.tp / self.positives
        above, below = tpr - self.fp / self.negatives, self.fp_before[1:] / self.negatives - tpr[:-1]
        high, low = above.argmax(), below.argmax()
        return (self.tp[high], self.fp[high]) if above[high] >= below[low] else (self.tp[low], self.fp_before[low + 1])

    def vertices(self) -> tuple[Floats, Floats]:
        """False and true positives at both ends of every segment."""
        shape = (*self.tp.shape[:-1], 2 * self.tp.shape[-1])
        x, y = np.empty(shape), np.empty(shape)
        x[..., 0::2], x[..., 1:-1:2], x[..., -1] = self.fp, self.fp_before[..., 1:], self.negatives
        y[..., 0::2] = y[..., 1::2] = self.tp
        return x, y

    def partial_auc(self, span: PartialRange) -> Numbers:
        """The area over a range of specificity, or (sideways) of sensitivity."""
        fp, tp = self.vertices()
        if span.axis == "specificity":
            x, y, low, high = fp / self.negatives, tp / self.positives, 1 - span.high, 1 - span.low
        else:
            x, y, low, high = tp / self.positives, 1 - fp / self.negatives, span.low, span.high
        clipped, run = np.clip(x, low, high), np.diff(x)
        along = ((clipped[..., 1:] + clipped[..., :-1]) / 2 - x[..., :-1]) / np.where(run > 0, run, 1)
        return _dot(np.diff(clipped), y[..., :-1] + along * np.diff(y))

    def pooled(self, ends: Numbers) -> Steps:
        """With the steps up to each of the indices `ends` merged into one tie."""
        ends = np.unique(np.concatenate([[0, len(self.tp) - 1], np.clip(ends, 0, len(self.tp) - 1)]))
        firsts = np.concatenate([[0], ends[:-1] + 1])
        counts = self.tp[ends], self.fp[ends], self.fp_before[firsts]
        return Steps(self.thresholds[ends], *counts, self.positives, self.negatives, self.thresholds[firsts])
