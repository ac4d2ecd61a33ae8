"""What became of each row of the table, and the orders in which the rows can be looked through."""

from dataclasses import dataclass
from enum import Enum
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from fourfold.analysis.results import Results
from fourfold.parallel import Progress, unwatched
from fourfold.project.design import Design
from fourfold.reading.cells import Cells, as_numpy
from fourfold.reading.frame import Frame, Wanted
from fourfold.reading.spelling import NUMBER_FORMS, is_missing, looks_numeric
from fourfold.sample.column import load_columns
from fourfold.sample.sample import IN_USE, Mask, Sample
from fourfold.stats.result import Floats

CELLS = ("TP", "FN", "FP", "TN")
NO_RESULT = len(CELLS)
SET_ASIDE = ("Counted with its subject", "Development row")
LEFT_OUT = NO_RESULT + 1 + len(SET_ASIDE)
OUTCOME = ""
"""Stands for the outcome where a column is named."""
Positions = NDArray[np.integer[Any]]


class Showing(Enum):
    ALL = "All rows"
    TP = "True positives"
    FN = "False negatives"
    FP = "False positives"
    TN = "True negatives"
    MISTAKES = "Wrong calls"
    LEFT_OUT = "Left out"


_SHOWN = {Showing.TP: [0], Showing.FN: [1], Showing.FP: [2], Showing.TN: [3], Showing.MISTAKES: [1, 2]}


@dataclass(frozen=True)
class Outcomes:
    """Of one classifier at its cut-off."""

    sample: Sample
    index: int
    sign: int
    cutoff: float

    @staticmethod
    def of(results: Results) -> Outcomes | None:
        if not results.sample or not results.classifiers or not (column := results.focus.column):
            return None
        return Outcomes(results.sample, results.focus.index, column.curve.sign, column.cutoff.value)

    @property
    def names(self) -> list[str]:
        return [*CELLS, "No result", *SET_ASIDE, *(f"Left out: {entry.reason}" for entry in self.sample.left_out)]

    @property
    def made(self) -> dict[str, Floats]:
        """The scores or calls of the classifiers that are no column of the table, by name."""
        made = zip(self.sample.markers, self.sample.scores, strict=True)
        return {marker.name: scores for marker, scores in made if marker.model or marker.joint}

    def codes(self, rows: Any = slice(None)) -> NDArray[np.int16]:
        """For each of these rows, a position in `names`."""
        sample, scores = self.sample, self.sample.scores[self.index][rows]
        missed = scores < self.cutoff if self.sign > 0 else scores > self.cutoff
        codes: NDArray[np.int16] = sample.sides[1][rows] * np.int16(2) + missed
        codes[np.isnan(scores)] = NO_RESULT
        if sample.merged or sample.development:
            codes[~(sample.sides[0][rows] | sample.sides[1][rows])] = LEFT_OUT - 1
        for side in sample.merged or ():
            codes[side[rows]] = LEFT_OUT - 2
        if sample.reasons is None:
            return codes
        return np.where(sample.reasons[rows] == IN_USE, codes, sample.reasons[rows] + np.int16(LEFT_OUT))

    def worst_first(self, rows: Positions) -> Positions:
        """Wrong calls by how far beyond the cut-off they lie, then right ones by how near they come to it."""
        with np.errstate(invalid="ignore"):
            oriented = self.sample.scores[self.index][rows] * self.sign
            beyond = np.nan_to_num(oriented - self.cutoff * self.sign) if np.isfinite(self.cutoff) else oriented
        return rows[np.argsort(np.where(self.sample.sides[0][rows], beyond, -beyond), kind="stable")]


@dataclass(frozen=True)
class Browsing:
    """Which rows to look at, and in which order. Without a `column` that is the file's, or the worst call first."""

    showing: Showing = Showing.ALL
    search: str = ""
    column: str | None = None
    descending: bool = False

    @property
    def follows_the_cutoff(self) -> bool:
        return self.showing is not Showing.ALL or self.column == OUTCOME


def wanted_to_show(frame: Frame, names: list[str]) -> Wanted:
    """A column that is already loaded will do as it is. Long columns of fractions take far less memory as numbers."""

    def as_numbers(name: str) -> bool:
        if frame.loaded(name):
            return True
        head = [text for text in frame.head(name)[:50] if not is_missing(text)]
        return len(frame.rows) > 1_000_000 and all(looks_numeric(text) and "." in text for text in head)

    return {name: as_numbers(name) for name in names}


def _matching(cells: Cells, text: str) -> Mask:
    if cells.numbers is not None and not set(text.lower()) <= set("0123456789.-+einf"):
        words, codes = cells.words, cells.codes
    else:
        words, codes = cells.distinct
    if codes is None:
        return np.zeros(cells.length, bool)
    found: Mask = np.append(as_numpy(pc.match_substring(words, text, ignore_case=True)), False)[codes]
    return found


def _sort_keys(cells: Cells, descending: bool) -> list[Any]:
    """For `np.lexsort`: numbers by value, then words by the alphabet, and empty cells last either way."""
    sign = -1 if descending else 1
    numbers = np.full(cells.length, np.nan) if cells.numbers is None else cells.numbers * sign
    if cells.codes is None:
        return [numbers]
    words = pc.utf8_lower(pc.utf8_trim_whitespace(cells.words))
    pointed = pc.replace_substring(words, ",", ".")
    plain = pc.and_(
        pc.match_substring_regex(pointed, NUMBER_FORMS["."]), pc.invert(pc.match_substring_regex(pointed, "[ ']"))
    )
    values = np.append(as_numpy(pc.if_else(plain, pointed, None).cast(pa.float64())), np.nan) * sign
    ranks = (
        np.append(np.where(as_numpy(pc.equal(words, "")), np.nan, as_numpy(pc.rank(words, tiebreaker="dense"))), np.nan)
        * sign
    )
    numbers = np.where(np.isnan(numbers), values[cells.codes], numbers)
    return [np.where(np.isnan(numbers), ranks[cells.codes], 0), numbers]


def browse(
    frame: Frame, design: Design, outcomes: Outcomes | None, how: Browsing, progress: Progress = unwatched
) -> Positions | None:
    """The positions of the rows to show; None for all of them as they come."""
    if how == Browsing():
        return None
    shown = np.ones(len(frame.rows), bool)
    if outcomes and how.showing is not Showing.ALL:
        codes = outcomes.codes()
        shown = (
            (codes == NO_RESULT) | (codes >= LEFT_OUT)
            if how.showing is Showing.LEFT_OUT
            else np.isin(codes, _SHOWN[how.showing])
        )
    if how.search:
        found = np.zeros(len(shown), bool)
        for done, column in enumerate(
            load_columns(frame, design, wanted_to_show(frame, list(frame.names)), progress).values()
        ):
            found |= _matching(column.cells, how.search)
            progress(done / len(frame.names))
        shown &= found
    rows = np.flatnonzero(shown)
    if outcomes and how.column in outcomes.made:
        return rows[np.argsort(outcomes.made[how.column][rows] * (-1 if how.descending else 1), kind="stable")]
    if how.column:
        cells = load_columns(frame, design, wanted_to_show(frame, [how.column]), progress)[how.column].cells
        order: Positions = np.lexsort(_sort_keys(cells.take(rows), how.descending))
        return rows[order]
    if outcomes and how.column == OUTCOME:
        return rows[np.argsort(outcomes.codes(rows) * (-1 if how.descending else 1), kind="stable")]
    return outcomes.worst_first(rows) if outcomes and how.showing in _SHOWN else rows
