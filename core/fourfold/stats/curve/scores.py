"""One class's scores, sorted."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from fourfold.stats.numeric import expit, sorting_order
from fourfold.stats.result import Floats, Numbers


@dataclass(frozen=True, eq=False)
class SortedScores:
    """Ascending `values`. With frequencies, `cumulative[i]` is the number of subjects before value i."""

    values: Floats
    cumulative: Floats | None = None

    @staticmethod
    def of(scores: Floats, weights: Floats | None = None) -> SortedScores:
        """Takes over `scores`, which may be sorted in place."""
        if weights is None:
            scores.sort()
            return SortedScores(scores)
        order = sorting_order(scores)
        order = order[weights[order] > 0]
        return SortedScores(scores[order], np.concatenate([[0], np.cumsum(weights[order])]))

    @property
    def size(self) -> int:
        """The number of subjects."""
        return int(self.before(len(self.values)))

    @property
    def weights(self) -> Floats | None:
        return None if self.cumulative is None else np.diff(self.cumulative)

    def before(self, positions: Numbers) -> Numbers:
        """Subjects ahead of these positions in `values`."""
        return positions if self.cumulative is None else self.cumulative[positions]

    def below(self, scores: Numbers, side: Literal["left", "right"] = "left") -> Numbers:
        """Subjects under these scores, or with `side="right"` at or under them."""
        return self.before(self.values.searchsorted(scores, side))

    def share_beaten(self, scores: Numbers) -> Numbers:
        """The share of the subjects under these scores, a tie counting a half."""
        return (self.below(scores) + self.below(scores, "right")) / (2 * self.size)

    def starts(self) -> Numbers:
        """The position of the first of each run of equal values."""
        first = np.ones(len(self.values), bool)
        np.not_equal(self.values[1:], self.values[:-1], out=first[1:])
        return np.flatnonzero(first)

    def at_ranks(self, ranks: Numbers) -> Floats:
        """The scores of the subjects with these ranks, counted from 0."""
        positions = ranks if self.cumulative is None else self.cumulative.searchsorted(ranks, "right") - 1
        scores: Floats = self.values[np.asarray(positions, np.intp)]
        return scores

    def quantiles(self, shares: Floats) -> Floats:
        """Between the two nearest scores, as R and NumPy take them by default."""
        ranks = shares * (self.size - 1)
        low, high = self.at_ranks(np.floor(ranks)), self.at_ranks(np.ceil(ranks))
        with np.errstate(invalid="ignore", over="ignore"):
            between = low + (high - low) * (ranks % 1)
        return np.where(np.isfinite(between), between, np.where(ranks % 1 < 0.5, low, high))

    def landmarks(self, even: int, tails: int) -> Floats:
        """Scores that trace the distribution: `even` equally spaced ranks, and `tails` more that crowd to both ends."""
        if len(self.values) <= even + tails:
            return self.values
        reach = np.log(len(self.values))
        shares = np.concatenate([np.linspace(0, 1, even), expit(np.linspace(-reach, reach, tails))])
        return self.at_ranks(np.rint(shares * (self.size - 1)))

    def tie_term(self) -> float:
        """The sum of t³ − t over runs of t tied subjects."""
        if self.cumulative is None and not (self.values[1:] == self.values[:-1]).any():
            return 0.0
        runs = np.diff(self.before(self.starts()), append=self.size).astype(float)
        return float((runs * runs - 1) @ runs)
