"""Typed tables, held as the text that was typed so that a mistake can be shown and undone."""

from dataclasses import dataclass, replace

from fourfold.errors import InputError
from fourfold.project.parsing import parse_count
from fourfold.stats.table.counts import Counts

MAX_CATEGORIES = 50
RATING = "Rating"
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
