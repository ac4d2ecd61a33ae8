"""Typed tables, held as the text that was typed so that a mistake can be shown and undone."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import Literal

from fourfold.errors import InputError
from fourfold.project.design import Joining
from fourfold.project.parsing import parse_count
from fourfold.project.published import Implied, implied, printed_share
from fourfold.stats.curve.comparison import Agreement
from fourfold.stats.table.counts import Counts

MAX_CATEGORIES = 50
RATING = "Rating"
RatingRow = tuple[str, str, str]
"""A category's name, its positives and its negatives."""
Form = Literal["counts", "sizes", "published"]
RowsAre = Literal["", "studies", "tests"]
FIELDS: dict[Form, tuple[str, ...]] = {
    "counts": Counts._fields,
    "sizes": ("tp", "n", "m", "tn"),
    "published": ("sensitivity", "n", "m", "specificity"),
}
"""N is the number of positives, and M of negatives."""
RIGHT_CALLS = {"sensitivity": "tp", "specificity": "tn"}
INDETERMINATE = ("indeterminate_positives", "indeterminate_negatives")


def _read(texts: dict[str, str]) -> tuple[dict[str, int], dict[str, str]]:
    """The valid counts and the mistakes, each by field. Empty fields are in neither."""
    values, problems = {}, {}
    for name, text in texts.items():
        try:
            if text.strip():
                values[name] = parse_count(text)
        except InputError as error:
            problems[name] = str(error)
    return values, problems


@dataclass(frozen=True)
class Pasted:
    """A block as it was pasted, with what the user has said about it. `classes` are the names that it gave."""

    text: str
    truth_in: str = ""
    positive: tuple[str, ...] = ()
    top_row: str = ""
    classes: tuple[str, str] | None = field(default=None, compare=False)


@dataclass(frozen=True)
class TypedTable:
    """`cells` are the `fields` of its `form`. `indeterminate` results are among the positives and the negatives."""

    name: str = "Test 1"
    cells: tuple[str, ...] = ("", "", "", "")
    form: Form = "counts"
    indeterminate: tuple[str, str] = ("", "")
    pasted: Pasted | None = None

    @property
    def fields(self) -> tuple[str, ...]:
        return FIELDS[self.form]

    @property
    def _texts(self) -> dict[str, str]:
        return dict(zip((*self.fields, *INDETERMINATE), (*self.cells, *self.indeterminate), strict=True))

    def implied(self) -> tuple[dict[str, Implied], dict[str, str]]:
        """The right calls behind published figures, and the mistakes, each by field."""
        texts, found, problems = self._texts, {}, {}
        sizes, _ = _read({name: texts[name] for name in ("n", "m") if name in texts})
        for figure, size in (("sensitivity", "n"), ("specificity", "m")):
            try:
                if (text := texts.get(figure, "").strip()) and printed_share(text) and size in sizes:
                    found[figure] = implied(text, sizes[size])
            except InputError as error:
                problems[figure] = str(error)
        return found, problems

    @cached_property
    def _known(self) -> tuple[dict[str, int], dict[str, str]]:
        values, problems = _read({name: text for name, text in self._texts.items() if name not in RIGHT_CALLS})
        figures, unfit = self.implied() if self.form == "published" else ({}, {})
        values |= {RIGHT_CALLS[figure]: found.closest for figure, found in figures.items()}
        for right, size, wrong, noun in (("tp", "n", "fn", "positives"), ("tn", "m", "fp", "negatives")):
            if right in values and size in values:
                if values[right] > values[size]:
                    problems[right] = f"There are only {values[size]:,} {noun}, so no more than that can be right."
                else:
                    values[wrong] = values[size] - values[right]
        if all(values.get(cell) == 0 for cell in Counts._fields):
            problems["tn"] = "All four counts are 0. At least one subject is needed."
        return values, problems | unfit

    def read(self) -> tuple[dict[str, int], dict[str, str]]:
        """The cells known so far, and the mistakes, each by field."""
        return dict(self._known[0]), dict(self._known[1])

    def counts(self) -> Counts | None:
        """None until all four are valid."""
        values, problems = self._known
        complete = not problems and values.keys() >= set(Counts._fields)
        return Counts(*(values[cell] for cell in Counts._fields)) if complete else None

    def indeterminate_counts(self) -> tuple[int, int]:
        positives, negatives = (self._known[0].get(name, 0) for name in INDETERMINATE)
        return positives, negatives

    def in_form(self, form: Form) -> TypedTable:
        """The same table in another way of entry."""
        if form == self.form:
            return self
        values, _ = self.read()
        texts = self._texts | {name: str(count) for name, count in values.items() if name not in self.fields}
        for figure, size, right, wrong in (("sensitivity", "n", "tp", "fn"), ("specificity", "m", "tn", "fp")):
            if right in values and wrong in values:
                texts[size] = str(subjects := values[right] + values[wrong])
                texts[figure] = f"{values[right] / subjects:.{max(len(texts[size]) - 1, 1)}%}" if subjects else ""
        return replace(self, cells=tuple(texts.get(name, "") for name in FIELDS[form]), form=form, pasted=None)

    def transposed(self) -> TypedTable:
        tp, fn, fp, tn = self.in_form("counts").cells
        return replace(self, cells=(tp, fp, fn, tn), form="counts", pasted=None).in_form(self.form)


@dataclass(frozen=True)
class PairedTests:
    """Two tests on the same subjects. `cells` are an `Agreement` of the positives, then one of the negatives."""

    names: tuple[str, str] = ("Test A", "Test B")
    cells: tuple[str, ...] = ("",) * 8
    joint: tuple[tuple[str, Joining], ...] = ()
    """The name and the kind of each test that is made of the two."""

    @property
    def all_names(self) -> tuple[str, ...]:
        return *self.names, *(name for name, _ in self.joint)

    def read(self) -> tuple[dict[str, int], dict[str, str]]:
        """The counts and the mistakes, by position."""
        values, problems = _read({str(at): text for at, text in enumerate(self.cells)})
        if len(values) == len(self.cells) and not any(values.values()):
            problems["0"] = "All the counts are 0. At least one subject is needed."
        return values, problems

    def overlaps(self) -> tuple[Agreement, Agreement] | None:
        """None until all eight are valid."""
        values, problems = self.read()
        counts = list(values.values())
        return None if problems or len(counts) < len(self.cells) else (Agreement(*counts[:4]), Agreement(*counts[4:]))

    @property
    def calls(self) -> list[tuple[bool, ...]]:
        """For each test, whether it calls each of an `Agreement`'s four kinds of subject positive."""
        joint = {Joining.ANY: (True, True, True, False), Joining.ALL: (True, False, False, False)}
        return [(True, True, False, False), (True, False, True, False), *(joint[kind] for _, kind in self.joint)]

    def counts(self) -> list[Counts] | None:
        if not (overlaps := self.overlaps()):
            return None
        found = []
        for called in self.calls:
            tp, fp = (sum(compress(side, called)) for side in overlaps)
            found.append(Counts(tp, sum(overlaps[0]) - tp, fp, sum(overlaps[1]) - fp))
        return found


@dataclass(frozen=True)
class Studies:
    """Figures are pooled only once `rows_are` says that they are studies of one test, not different tests."""

    rows: tuple[TypedTable, ...] = ()
    rows_are: RowsAre = ""

    def name_of(self, index: int) -> str:
        return self.rows[index].name.strip() or f"{'Test' if self.rows_are == 'tests' else 'Study'} {index + 1}"

    def read(self) -> tuple[dict[str, int], dict[str, str]]:
        """The counts and the mistakes, by `row.field` with rows counted from 0."""
        known = [(r, table.read()) for r, table in enumerate(self.rows)]
        values = {f"{r}.{name}": count for r, (own, _) in known for name, count in own.items()}
        return values, {f"{r}.{name}": text for r, (_, own) in known for name, text in own.items()}


@dataclass(frozen=True)
class Ratings:
    """Ordered categories, which score 1, 2, 3… from the top down."""

    rows: tuple[RatingRow, ...] = (("", "", ""),) * 5
    pasted: Pasted | None = None

    def read(self) -> tuple[dict[str, int], dict[str, str]]:
        """The counts and the mistakes, by `row.column` counted from 0."""
        values, problems = _read({f"{r}.{c}": row[c] for r, row in enumerate(self.rows) for c in (1, 2)})
        for r in range(len(self.rows)):
            for c in (1, 2):
                if f"{r}.{3 - c}" in values and not self.rows[r][c].strip():
                    problems[f"{r}.{c}"] = "This count is missing. Type 0 if there were none."
        return values, problems
