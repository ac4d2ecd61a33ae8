"""The rows in use, and the account of the others."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from fourfold.project.design import Combination, Correction, Grouping
from fourfold.project.origin import LeftOut, Origin
from fourfold.sentences import counted, exact
from fourfold.stats.dependence.clusters import Clusters, Indices
from fourfold.stats.regression.combination import Model
from fourfold.stats.result import Floats

Mask = NDArray[np.bool_]
IN_USE = -1
NO_GROUP = -1


@dataclass(frozen=True)
class Marker:
    """One classifier's column. Predicted labels are held as scores of 1 and 0."""

    name: str
    predicted: bool = False
    below: float | None = None
    """The detection limit of values written `<x`, which are held as the double just under it."""
    above: float | None = None
    beyond: tuple[str, str] = ("", "")
    """The words that rank under and over every number, which are held as infinities."""
    indeterminate: tuple[float, float] = (0, 0)
    """Positive and negative subjects whose result the user left out."""
    categories: tuple[str, ...] = ()
    """The names of scores 1, 2, 3…"""
    complete: bool = True
    """Whether it has a result in every row in use."""
    model: Model | None = field(default=None, compare=False)
    """Of a combined marker, whose scores are its probabilities."""
    joint: Combination | None = None

    def spelled(self, value: float) -> str:
        """An observed score, as the user's data spell it."""
        sides = ((self.below, -math.inf, "<"), (self.above, math.inf, ">"))
        for (limit, side, sign), word in zip(sides, self.beyond, strict=True):
            if word and value == side:
                return f'"{word}"'
            if limit is not None and value == math.nextafter(limit, side):
                return f'"{sign}{exact(limit)}"'
        number = exact(value).replace("inf", "∞")
        if value in range(1, len(self.categories) + 1) and (name := self.categories[int(value) - 1]) != number:
            return f"{number} ({name})"
        return number.replace("-", "−", 1) if value < 0 else number


@dataclass(frozen=True, eq=False)
class Subjects:
    """Whose each row of the table is. `count` is of those who have a row in the sample."""

    column: str
    codes: NDArray[np.int32]
    count: int
    repeat: bool
    positive_rows: Mask | None = None
    """With those that are left out for want of a result, since they still tell their subject's class."""


@dataclass(frozen=True, eq=False)
class Sample:
    """Every array has an element for each row of the table, so that the scores need not be copied."""

    classes: tuple[str, str]
    markers: tuple[Marker, ...]
    sides: tuple[Mask, Mask]
    """The positive rows in use, and the negative ones."""
    scores: tuple[Floats, ...]
    """NaN in a row that is in use only where each classifier has its own rows."""
    weights: Floats | None = None
    """Whole numbers: frequencies, or sampling weights as multiples of `unit`."""
    origin: Origin | None = None
    """None for typed input."""
    left_out: tuple[LeftOut, ...] = ()
    reasons: NDArray[np.int16] | None = field(default=None, repr=False)
    """For each row its position in `left_out`, or `IN_USE`."""
    corrections: tuple[Correction, ...] = ()
    """Those that were applied."""
    notices: tuple[str, ...] = ()
    unit: float = 0
    """Above 0 with sampling weights."""
    subjects: Subjects | None = None
    merged: tuple[Mask, Mask] | None = None
    """Where each subject counts once, in its first row: its other rows, by their own class."""
    development: Sample | None = None
    """The rows to fit on, if these are the validation rows. The account of those left out is the same for both."""

    @property
    def has_frequencies(self) -> bool:
        return self.weights is not None and not self.unit

    @property
    def is_clustered(self) -> bool:
        return bool(self.subjects and self.subjects.repeat) and self.merged is None

    @property
    def is_dependent(self) -> bool:
        """Whether the rows are anything but independent subjects that count alike."""
        return self.is_clustered or bool(self.unit)

    def clusters_of(self, rows: Sequence[Indices]) -> Clusters:
        """From the positions of some positive rows and some negative ones."""
        codes = self.subjects.codes if self.subjects and self.is_clustered else None
        return Clusters.of((rows[0], rows[1]), codes, self.weights, sampled=bool(self.unit))

    @cached_property
    def _shared_clusters(self) -> Clusters:
        return self.clusters_of([positions(side) for side in self.sides])

    def clusters(self, *markers: int) -> Clusters:
        """Of the rows in which all these classifiers have a result."""
        if all(self.markers[index].complete for index in markers):
            return self._shared_clusters
        return self.clusters_of([positions(side) for side in self.sides_of(*markers)])

    @cached_property
    def class_rows(self) -> tuple[int, int]:
        return int(np.count_nonzero(self.sides[0])), int(np.count_nonzero(self.sides[1]))

    @property
    def rows(self) -> int:
        """How many are evaluated."""
        return sum(self.class_rows)

    @cached_property
    def rows_used(self) -> int:
        """With those that were merged into them or are for development."""
        merged = sum(int(np.count_nonzero(side)) for side in self.merged or ())
        return self.rows + merged + (self.development.rows_used if self.development else 0)

    @property
    def rows_left_out(self) -> int:
        return sum(entry.rows for entry in self.left_out)

    def sides_of(self, *markers: int) -> tuple[Mask, Mask]:
        """The positive and the negative rows in which all these classifiers have a result."""
        positives, negatives = self.sides
        for index in markers:
            if not self.markers[index].complete:
                present = ~np.isnan(self.scores[index])
                positives, negatives = positives & present, negatives & present
        return positives, negatives

    def amount(self, rows: Mask) -> int:
        """How many rows these are, or stand for if they have frequencies."""
        return int(self.weights[rows].sum() if self.weights is not None and not self.unit else np.count_nonzero(rows))

    def total(self, rows: Mask) -> float:
        """What these rows add to the four cells."""
        return (
            float(self.weights[rows].sum()) * self.unit if self.weights is not None and self.unit else self.amount(rows)
        )


def positions(rows: Mask) -> Indices:
    return np.flatnonzero(rows).astype(np.int32)


def amount_left_out(entries: tuple[LeftOut, ...]) -> str:
    """As in "3 rows", or with frequencies "41 subjects in 3 rows"."""
    rows = counted(sum(entry.rows for entry in entries), "row")
    if any(entry.subjects is None for entry in entries):
        return rows
    return f"{counted(sum(sum(entry.subjects or ()) for entry in entries), 'subject')} in {rows}"


def reasons_left_out(entries: tuple[LeftOut, ...]) -> str:
    return "; ".join(f"{amount_left_out((entry,))} where {entry.reason}" for entry in entries)


@dataclass(frozen=True, eq=False)
class Groups:
    """The rows in use, divided by one column."""

    grouping: Grouping
    names: tuple[str, ...]
    codes: NDArray[np.int8]
    """For each row a position in `names`, or `NO_GROUP`."""
    notices: tuple[str, ...] = ()
    ordered: bool = False
