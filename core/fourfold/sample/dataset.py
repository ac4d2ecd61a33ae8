"""The rows in use from a file or a rating table, and the account of how they were read."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fourfold.sentences import exact
from fourfold.stats.result import Floats

MAX_ROWS = 60_000_000
MAX_COLUMNS = 100_000
MAX_CLASSIFIERS = 20
MAX_GROUPS = 50
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
DECIMALS = {"point": ".", "comma": ","}


@dataclass(frozen=True)
class Layout:
    """How a file is laid out. An empty text or None means: find out from the file. Rows count from 1."""

    sheet: str = ""
    encoding: str = ""
    separator: str = ""
    decimal: str = ""
    header_row: int | None = None
    """0 if there is no header."""
    last_row: int | None = None


@dataclass(frozen=True)
class Choices:
    """Which columns mean what. A label or code is `VALUE` for every column, or `COLUMN=VALUE` for one."""

    truth: str = ""
    scores: tuple[str, ...] = ()
    predicted: tuple[str, ...] = ()
    count: str = ""
    group: str = ""
    positive: tuple[str, ...] = ()
    negative: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    class_columns: tuple[str, str] | None = None
    """The column of positives' scores and that of negatives', in place of truth and scores."""

    @property
    def columns(self) -> list[str]:
        named = (self.truth, *self.scores, *self.predicted, self.count, self.group, *(self.class_columns or ()))
        return list(filter(None, named))


@dataclass(frozen=True)
class Marker:
    """One classifier's column. Predicted labels are held as scores of 1 and 0."""

    name: str
    predicted: bool = False
    below: float | None = None
    """The detection limit of values written `<x`, which are held as the double just under it."""
    above: float | None = None
    indeterminate: tuple[int, int] = (0, 0)
    """Positive and negative subjects whose result the user left out."""
    categories: tuple[str, ...] = ()
    """The names of scores 1, 2, 3… in a rating table."""

    def spelled(self, value: float) -> str:
        """An observed score, as the user's data spell it."""
        for limit, side, sign in ((self.below, -math.inf, "<"), (self.above, math.inf, ">")):
            if limit is not None and value == math.nextafter(limit, side):
                return f'"{sign}{exact(limit)}"'
        number = exact(value).replace("inf", "∞")
        if value in range(1, len(self.categories) + 1) and (name := self.categories[int(value) - 1]) != number:
            return f"{number} ({name})"
        return number.replace("-", "−", 1) if value < 0 else number


@dataclass(frozen=True)
class LeftOut:
    """Rows left out for one reason, by their actual class."""

    reason: str
    positives: int
    negatives: int
    unknown: int
    first_rows: tuple[int, ...]

    @property
    def rows(self) -> int:
        return self.positives + self.negatives + self.unknown

    @property
    def where(self) -> str:
        more = "…" if self.rows > len(self.first_rows) else ""
        return f"{'rows' if self.rows > 1 else 'row'} {', '.join(map(str, self.first_rows))}{more}"


@dataclass(frozen=True)
class About:
    """Everything about a dataset but its rows. It never holds the file's folder."""

    name: str
    classes: tuple[str, str]
    markers: tuple[Marker, ...]
    sha256: str = ""
    size: int = 0
    layout: Layout = Layout()
    choices: Choices = Choices()
    groups: tuple[str, ...] = ()
    left_out: tuple[LeftOut, ...] = ()
    notices: tuple[str, ...] = ()
    credit: str = ""


@dataclass(frozen=True, eq=False)
class Dataset:
    """Each array has the positive rows first and the negative ones from `split` on."""

    about: About
    split: int
    scores: tuple[Floats, ...]
    rows: NDArray[np.uint32]
    """Row numbers in the file, as a spreadsheet shows them."""
    weights: Floats | None = None
    groups: NDArray[np.int8] | None = None
    """Positions in `about.groups`; −1 for a row with no group."""

    def by_class(self, values: Floats) -> tuple[Floats, Floats]:
        return values[: self.split], values[self.split :]

    @property
    def class_weights(self) -> tuple[Floats, Floats] | None:
        return None if self.weights is None else self.by_class(self.weights)

    @property
    def rows_left_out(self) -> int:
        return sum(entry.rows for entry in self.about.left_out)

    @property
    def reasons_left_out(self) -> str:
        return "; ".join(f"{entry.rows:,} where {entry.reason}" for entry in self.about.left_out)

    def cell_positions(self, marker: int, lower: bool, cutoff: float, cell: str) -> NDArray[np.intp]:
        """Where the rows of one cell (`tp`, `fn`, `fp` or `tn`) are in the arrays."""
        negative = cell in ("fp", "tn")
        scores = self.by_class(self.scores[marker])[negative]
        called = scores <= cutoff if lower else scores >= cutoff
        return np.flatnonzero(called == cell.endswith("p")) + negative * self.split
