"""Resamples of whole subjects, as counts at a curve's steps."""

from dataclasses import replace

import numpy as np

from fourfold.stats.curve.dependence import Dependence
from fourfold.stats.curve.steps import Steps
from fourfold.stats.result import Floats, Numbers

# Beyond this many subjects of one kind, they are drawn in as many random lots.
MOST_LOTS = 250


def _lots(dependence: Dependence) -> tuple[Numbers, list[int]]:
    """Each subject's lot, and how many lots there are of those with positives only, negatives only, and both."""
    selection = dependence.selection
    kinds = (selection.totals(0) > 0) + 2 * (selection.totals(1) > 0)
    lots, counts = np.empty(selection.count, np.intp), list[int]()
    for kind in np.unique(kinds):
        members = np.random.default_rng(1).permutation(np.flatnonzero(kinds == kind))
        lots[members] = sum(counts) + np.arange(len(members)) % MOST_LOTS
        counts.append(min(len(members), MOST_LOTS))
    return lots, counts


class SubjectRedraw:
    """Draws subjects within their kinds, and scales each class back to its own total.

    Of a selection of the subjects, each draw moves the whole sample's counts as far as a draw of all would.
    """

    def __init__(self, steps: Steps, dependence: Dependence) -> None:
        self._steps, selection = steps, dependence.selection
        lots, self._kinds = _lots(dependence)
        # From the highest score down, stretches between two steps alternate with the scores at a step.
        self._width = 2 * len(steps.tp) - 1
        ascending, reach = steps.thresholds[:0:-1], np.sqrt(np.broadcast_to(selection.stands_for, selection.count))
        self._by_lot = []
        for side, (scores, subjects) in enumerate(zip(dependence.scores, selection.subjects, strict=True)):
            reached = ascending.searchsorted(scores, "right")
            is_tied = (reached > 0) & (scores <= steps.tied_up_to[:0:-1][reached - 1])
            places = lots[subjects] * self._width + self._width - 1 - 2 * reached + is_tied
            table = np.bincount(places, selection.weighted(side, reach[subjects]), sum(self._kinds) * self._width)
            self._by_lot.append(table.reshape(-1, self._width))

    def _counts(self, side: int, extra: Numbers) -> Floats:
        """The running count of one class along the stretches."""
        steps = self._steps
        total = (steps.positives, steps.negatives)[side]
        before, through = (steps.fp_before[1:], steps.fp[1:]) if side else (steps.tp[:-1], steps.tp[1:])
        own = np.diff(np.column_stack([before, through]).ravel(), prepend=0, append=total)
        running = np.maximum(own + extra @ self._by_lot[side], 0).cumsum(axis=1)
        scaled: Floats = running / running[:, -1:] * total
        return scaled

    def __call__(self, generator: np.random.Generator, count: int) -> Steps:
        drawn = np.hstack([generator.multinomial(lots, np.full(lots, 1 / lots), count) for lots in self._kinds])
        found, alarmed = (np.pad(self._counts(side, drawn - 1.0), ((0, 0), (2, 0))) for side in (0, 1))
        return replace(self._steps, tp=found[:, 1::2], fp=alarmed[:, 1::2], fp_before=alarmed[:, :-1:2])
