"""Rows with their subjects and weights. A figure's variance is that of its rows' influences, summed within subjects."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fourfold.stats.dependence.tallies import Tallies, allowance
from fourfold.stats.result import Classes, Floats, Numbers

Indices = NDArray[np.signedinteger[Any]]

FEWEST_SUBJECTS = 10
FEWEST_IN_CLASS = 4
# How much the rows of a subject have in common is known well enough from this many rows, or this many subjects.
MOST_ROWS = 200_000
LEAST_KEPT = 2000
# A table of subjects by categories is filled in parts of at most this many cells.
MOST_CELLS = 8_000_000
# Sampling weights are scaled to whole numbers that add up to about this, so that every sum of them is exact.
WEIGHT_TOTAL_BITS = 48


def whole_weights(weights: Floats, total: float) -> tuple[Floats, float]:
    """Sampling weights as whole numbers, with the weight that one of those stands for. That is a power of two."""
    unit = float(np.ldexp(1.0, np.frexp(total)[1] - WEIGHT_TOTAL_BITS))
    return np.maximum(np.rint(weights / unit), 1), unit


def _renumbered(subjects: Sequence[Indices], count: int) -> tuple[tuple[Indices, Indices], Numbers]:
    """From 0 up without gaps, and the mask of the old numbers that are still in use."""
    present = np.zeros(count, bool)
    for own in subjects:
        present[own] = True
    if present.all():
        return (subjects[0], subjects[1]), present
    numbers = np.cumsum(present, dtype=np.int32) - 1
    return (numbers[subjects[0]], numbers[subjects[1]]), present


@dataclass(frozen=True, eq=False)
class Clusters:
    """For each class: its rows' positions in the table, their subjects' numbers, and their weights if they have any.

    Of a selection, each subject `stands_for` itself and others that were passed over.
    """

    rows: tuple[Indices, Indices]
    subjects: tuple[Indices, Indices]
    count: int
    weights: Classes | None = None
    sampled: bool = False
    """Whether the weights are sampling weights rather than frequencies."""
    stands_for: Floats | float = 1.0

    @staticmethod
    def of(rows: tuple[Indices, Indices], subjects: Indices | None, weights: Floats | None, sampled: bool) -> Clusters:
        """`subjects` and `weights` are columns of the whole table. Without subjects, each row is one."""
        if weights is not None and not sampled:
            rows = rows[0][weights[rows[0]] > 0], rows[1][weights[rows[1]] > 0]
        own_weights = None if weights is None else (weights[rows[0]], weights[rows[1]])
        if subjects is None:
            numbers = np.arange(len(rows[0]) + len(rows[1]), dtype=np.int32)
            return Clusters(
                rows, (numbers[: len(rows[0])], numbers[len(rows[0]) :]), len(numbers), own_weights, sampled
            )
        listed = [subjects[own] for own in rows]
        numbered, present = _renumbered(listed, max(int(own.max(initial=0)) for own in listed) + 1)
        return Clusters(rows, numbered, int(present.sum()), own_weights, sampled)

    def take(self, column: Numbers) -> Classes:
        return column[self.rows[0]], column[self.rows[1]]

    def weighted(self, side: int, values: Numbers) -> Numbers:
        return values if self.weights is None else values * self.weights[side]

    def totals(self, side: int, values: Numbers = None) -> Floats:
        """Each subject's weighted sum of these values, or of 1, over its rows of one class."""
        if values is None:
            return np.bincount(self.subjects[side], self.weights and self.weights[side], self.count).astype(float)
        return np.bincount(self.subjects[side], self.weighted(side, values), self.count).astype(float, copy=False)

    def over_subjects(self, values: Floats) -> float:
        return float(np.sum(values * self.stands_for))

    def over_rows(self, side: int, values: Numbers) -> float:
        return self.over_subjects(self.totals(side, values))

    @cached_property
    def sizes(self) -> tuple[float, float]:
        """Kish's (1965) effective number of subjects in each class: what it is worth if a subject's rows all agree."""
        masses = self.totals(0), self.totals(1)
        positives, negatives = (self.over_subjects(own) ** 2 / (self.over_subjects(own**2) or 1) for own in masses)
        return positives, negatives

    @property
    def shortage(self) -> str:
        """Why no interval or test can be trusted, or the empty text."""
        if self.count < FEWEST_SUBJECTS:
            return f"there are fewer than {FEWEST_SUBJECTS} subjects"
        for name, size in zip(("positives", "negatives"), self.sizes, strict=True):
            if 0 < size < FEWEST_IN_CLASS:
                return f"the {name} amount to fewer than {FEWEST_IN_CLASS} independent subjects"
        return ""

    @cached_property
    def selection(self) -> Clusters:
        """Itself, or of many rows a seeded choice of whole subjects, each as likely as its share of its classes."""
        if len(self.rows[0]) + len(self.rows[1]) <= MOST_ROWS:
            return self
        shares = sum(own / (own.sum() or 1) for own in (self.totals(0), self.totals(1)))
        lengths = sum(np.bincount(own, minlength=self.count) for own in self.subjects)
        chances = np.minimum(shares * max(MOST_ROWS / np.sum(shares * lengths), LEAST_KEPT), 1)
        chosen = np.random.default_rng(1).random(self.count) < chances
        high, low = (np.flatnonzero(chosen[own]) for own in self.subjects)
        numbered, present = _renumbered((self.subjects[0][high], self.subjects[1][low]), self.count)
        weights = self.weights and (self.weights[0][high], self.weights[1][low])
        rows = self.rows[0][high], self.rows[1][low]
        return Clusters(rows, numbered, int(present.sum()), weights, self.sampled, 1 / chances[present])

    def inflation(self, influence: Classes) -> float:
        """The factor by which a variance exceeds the one that takes each unit of weight for an independent subject."""
        apart = sum(self.over_rows(side, influence[side] ** 2) for side in (0, 1))
        squares = (self.totals(0, influence[0]) + self.totals(1, influence[1])) ** 2
        if not (together := self.over_subjects(squares)):
            return 1
        # A variance that a few subjects make up is as uncertain as one from that few (Satterthwaite 1946).
        telling = 2 * together**2 / self.over_subjects(squares**2) + 1
        return together / apart * allowance(min(*self.sizes, telling))

    def tallies(self, categories: Sequence[Numbers], count: int) -> Tallies:
        """Each row is in one of `count` categories of its class. The positives' come first in the result."""
        width = 2 * count
        cells = [own + np.int16(side * count) for side, own in enumerate(categories)]
        sums = sum(np.bincount(cells[side], self.weights and self.weights[side], width) for side in (0, 1))
        squares = sums
        if self.sampled and self.weights:
            squares = sum(np.bincount(cells[side], self.weights[side] ** 2, width) for side in (0, 1))
        if self.sampled and self.count == len(cells[0]) + len(cells[1]):
            return Tallies(np.array(sums, float), np.array(squares, float), np.diag(squares))
        products, step = np.zeros((width, width)), max(MOST_CELLS // width, 1)
        for first in range(0, self.count, step):
            table = np.zeros(min(step, self.count - first) * width)
            for side, subjects in enumerate(self.subjects):
                within = slice(None) if step >= self.count else (subjects >= first) & (subjects < first + step)
                places = (subjects[within] - first) * np.intp(width) + cells[side][within]
                table += np.bincount(places, self.weights[side][within] if self.weights else None, len(table))
            products += table.reshape(-1, width).T @ table.reshape(-1, width)
        return Tallies(np.array(sums, float), np.array(squares, float), products)
