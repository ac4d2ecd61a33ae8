"""Typed tables, held as the text that was typed so that a mistake can be shown and undone."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from fourfold.dataset import About, Dataset, Marker
from fourfold.entries import is_count, parse_count, split_block
from fourfold.errors import InputError
from fourfold.stats.counts import Counts

MAX_CATEGORIES = 50
RatingRow = tuple[str, str, str]
"""A category's name, its positives and its negatives."""


def _read(texts: dict[str, str]) -> tuple[dict[str, int], dict[str, str]]:
    """The valid counts and the mistakes, each by field. Empty fields are in neither."""
    values, problems = {}, {}
    for field, text in texts.items():
        try:
            if text.strip():
                values[field] = parse_count(text)
        except InputError as error:
            problems[field] = str(error)
    return values, problems


@dataclass(frozen=True)
class TypedTable:
    """`cells` are TP, FN, FP and TN; with `by_size` they are TP, N (positives), M (negatives) and TN."""

    name: str = "Test 1"
    cells: tuple[str, ...] = ("", "", "", "")
    by_size: bool = False

    @property
    def fields(self) -> tuple[str, ...]:
        return ("tp", "n", "m", "tn") if self.by_size else Counts._fields

    def read(self) -> tuple[dict[str, int], dict[str, str]]:
        """The cells known so far, and the mistakes, each by field."""
        values, problems = _read(dict(zip(self.fields, self.cells, strict=True)))
        for right, size, wrong, noun in (("tp", "n", "fn", "positives"), ("tn", "m", "fp", "negatives")):
            if right in values and size in values:
                if values[right] > values[size]:
                    problems[right] = f"There are only {values[size]:,} {noun}, so no more than that can be right."
                else:
                    values[wrong] = values[size] - values[right]
        if all(values.get(cell) == 0 for cell in Counts._fields):
            problems["tn"] = "All four counts are 0. At least one subject is needed."
        return values, problems

    def counts(self) -> Counts | None:
        """None until all four are valid."""
        values, problems = self.read()
        complete = not problems and values.keys() >= set(Counts._fields)
        return Counts(*(values[cell] for cell in Counts._fields)) if complete else None

    def entered_by_size(self, by_size: bool) -> "TypedTable":
        """The same table in the other way of entry."""
        values, _ = self.read()
        for size, right, wrong in (("n", "tp", "fn"), ("m", "tn", "fp")):
            if right in values and wrong in values:
                values[size] = values[right] + values[wrong]
        other = replace(self, by_size=by_size)
        middle = (str(values.get(field, "")) for field in other.fields[1:3])
        return replace(other, cells=(self.cells[0], *middle, self.cells[3]))

    def transposed(self) -> "TypedTable":
        tp, fn, fp, tn = self.entered_by_size(False).cells if self.by_size else self.cells
        swapped = TypedTable(self.name, (tp, fp, fn, tn))
        return swapped.entered_by_size(True) if self.by_size else swapped

    def pasted(self, text: str) -> "TypedTable":
        """Filled from a 2×2 block laid out like the grid. Headings, and totals that add up, may come with it."""
        rows = [row for row in split_block(text) if sum(map(is_count, row)) >= 2]
        # Classes called 1 and 0 make headings that look like counts.
        if len(rows) == 3 and all(len(row) == 3 for row in rows[1:]) and [row[0] for row in rows[1:]] == rows[0][-2:]:
            rows = [row[1:] for row in rows[1:]]
        width = min((len(row) - next(i for i, cell in enumerate(row) if is_count(cell)) for row in rows), default=0)
        block = [row[-width:] for row in rows]
        if not (2 <= len(block) <= 3 and 2 <= width <= 3):
            raise InputError("Paste two rows of two counts, laid out as in the grid.")
        for line in (*block, *zip(*block, strict=True)):
            if len(line) == 3 and parse_count(line[0]) + parse_count(line[1]) != parse_count(line[2]):
                raise InputError("The pasted block is larger than 2×2, and its last row or column is not a total.")
        return TypedTable(self.name, (block[0][0], block[1][0], block[0][1], block[1][1]))


@dataclass(frozen=True)
class Ratings:
    """Ordered categories, which score 1, 2, 3… from the top down."""

    rows: tuple[RatingRow, ...] = (("", "", ""),) * 5

    def read(self) -> tuple[dict[str, int], dict[str, str]]:
        """The counts and the mistakes, by `row.column` counted from 0."""
        values, problems = _read({f"{r}.{c}": row[c] for r, row in enumerate(self.rows) for c in (1, 2)})
        for r in range(len(self.rows)):
            for c in (1, 2):
                if f"{r}.{3 - c}" in values and not self.rows[r][c].strip():
                    problems[f"{r}.{c}"] = "This count is missing. Type 0 if there were none."
        return values, problems

    @staticmethod
    def pasted(text: str) -> "Ratings":
        """From two columns of counts or two rows of them, positives first, with or without headings."""
        cells = split_block(text)
        if 2 <= len(cells) <= 3 and len(cells[-1]) > 3:
            width = len(cells[-1])
            cells = [list(column) for column in zip(*([""] * (width - len(r)) + r for r in cells), strict=False)]
        if cells and not any(map(is_count, cells[0][-2:])):
            cells = cells[1:]
        cells = [row for row in cells if not row[0].lower().startswith("total")]
        if not 2 <= len(cells) <= MAX_CATEGORIES or any(len(row) not in (2, 3) for row in cells):
            raise InputError(
                f"Paste 2 to {MAX_CATEGORIES} categories, each with a name if you like, its positives and "
                "its negatives."
            )
        return Ratings(tuple((row[0] if len(row) == 3 else "", row[-2], row[-1]) for row in cells))


@lru_cache(maxsize=4)
def rating_dataset(ratings: Ratings, classes: tuple[str, str]) -> Dataset | None:
    """The table as rows with frequencies. None until it is valid and has both classes."""
    values, problems = ratings.read()
    filled = [r for r in range(len(ratings.rows)) if f"{r}.1" in values]
    if problems or not all(sum(values[f"{r}.{c}"] for r in filled) for c in (1, 2)):
        return None
    names = tuple(ratings.rows[r][0].strip() or str(rank) for rank, r in enumerate(filled, 1))
    ranks = np.tile(np.arange(1, len(filled) + 1, dtype=np.uint32), 2)
    weights = np.array([values[f"{r}.{c}"] for c in (1, 2) for r in filled], float)
    about = About("Rating table", classes, (Marker("Rating", categories=names),))
    return Dataset(about, len(filled), (ranks.astype(float),), ranks, weights)
