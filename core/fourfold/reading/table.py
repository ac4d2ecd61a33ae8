"""One table, whatever its format: a sample to look at, and whole columns on request."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fourfold.errors import InputError
from fourfold.parallel import Progress, unwatched
from fourfold.reading.cells import key
from fourfold.reading.header import Rows, column_names, find_header
from fourfold.reading.source import DataFile
from fourfold.sample.dataset import MAX_COLUMNS, MAX_ROWS, Layout
from fourfold.sample.labels import LabelCollector, Labels
from fourfold.sample.numbers import NumberCells, NumberCollector, sample_decimal
from fourfold.sentences import counted, quoted

SAMPLE_ROWS = 1000
SAMPLE_CELLS = 100_000


def sample_size(width: int) -> int:
    """How many rows to look at in a table this wide."""
    return max(min(SAMPLE_ROWS, SAMPLE_CELLS // max(width, 1)), 30)


@dataclass
class Columns:
    """The columns read so far, by position."""

    rows: NDArray[np.uint32]
    labels: dict[int, Labels]
    numbers: dict[int, NumberCells]


class Table(ABC):
    """`asked` is the layout that the user gave; `layout` has the rest filled in."""

    sheets: tuple[str, ...] = ()

    def __init__(self, file: DataFile, asked: Layout) -> None:
        self.file = file
        self.asked = self.layout = asked
        self.stamp = file.stamp()
        self.names: list[str] = []
        self._keys: list[str] = []
        self._sha256 = ""
        self.sample: dict[int, list[str]] = {}
        """The first rows that hold anything, by row number."""
        self.notices: list[str] = []
        self.decimal_hint = ""
        """The decimal mark that the sample's numbers show, if they agree."""
        self._columns = Columns(np.empty(0, np.uint32), {}, {})

    def _take_head(self, rows: Rows) -> None:
        """Sets the header row, the names and the sample from the first rows of the file."""
        header = find_header(rows) if self.asked.header_row is None else self.asked.header_row
        last = self.asked.last_row or len(rows)
        body = {n: row for n, row in enumerate(rows[:last], 1) if n > header and any(map(str.strip, row))}
        if not body:
            raise InputError(f"{self.file.name} has no rows of data{f' after row {header}' if header else ''}.")
        headings = rows[header - 1] if header else []
        first = headings or next(iter(body.values()))
        if len(first) > MAX_COLUMNS:
            raise InputError(f"{self.file.name} has {len(first):,} columns. The limit is {MAX_COLUMNS:,}.")
        lines = [headings, *body.values()]
        width = next((c + 1 for c in reversed(range(len(first))) if any(c < len(r) and r[c].strip() for r in lines)), 1)
        self.layout = replace(self.layout, header_row=header)
        self.names = column_names(headings, width)
        self._keys = list(map(key, self.names))
        self.sample = {n: (row + [""] * width)[:width] for n, row in body.items()}
        self.decimal_hint = sample_decimal([self.sample_column(c) for c in range(min(width, 200))])
        if not header:
            self.notices.append("No header row was found, so the first row is read as data.")
        elif titles := sum(any(map(str.strip, row)) for row in rows[: header - 1]):
            self.notices.append(
                f"Row {header} is read as the header, skipping {counted(titles, 'filled row')} above it."
            )
        if self.asked.last_row:
            self.notices.append(f"Rows after row {self.asked.last_row:,} are not read.")

    def sha256(self, progress: Progress) -> str:
        """Computed once, since `read` refuses a file that has changed."""
        self._sha256 = self._sha256 or self.file.sha256(progress)
        return self._sha256

    def sample_column(self, column: int) -> list[str]:
        return [row[column] for row in self.sample.values()]

    def position(self, name: str) -> int:
        """Where a column is, whatever the case or outer spaces of its name."""
        if key(name) in self._keys:
            return self._keys.index(key(name))
        if alike := [own for own in self.names if key(own).startswith(key(name) + " (")]:
            raise InputError(f'More than one column fits "{name}". Choose one of {quoted(alike)}.')
        raise InputError(
            f'{self.file.name} has no column "{name}". Its columns are {quoted(self.names, 20)}. '
            "If those are not its headings, set the header row (--header-row)."
        )

    def _check_rows(self, rows: int) -> None:
        if rows > MAX_ROWS:
            raise InputError(
                f"{self.file.name} has more than {MAX_ROWS:,} rows, which is the limit. "
                "Group it into a frequency table first, as the manual shows under Data files."
            )

    @abstractmethod
    def _chunks(self, labels: set[int], numbers: set[int], progress: Progress) -> Iterator[pd.DataFrame]:
        """These columns in pieces, indexed by row number, without the rows that are empty in every column."""

    def read(self, labels: Collection[int], numbers: Collection[int], progress: Progress = unwatched) -> Columns:
        """These columns as labels and those as numbers. Others are not loaded, and none is read twice."""
        known = self._columns
        new_labels = {c: LabelCollector(self.names[c]) for c in labels if c not in known.labels}
        new_numbers = {c: NumberCollector() for c in numbers if c not in known.numbers}
        rows = [known.rows]
        if new_labels or new_numbers:
            rows = [np.empty(0, np.uint32)]
            for chunk in self._chunks(set(new_labels), set(new_numbers), progress):
                rows.append(chunk.index.to_numpy(np.uint32))
                for collectors in (new_labels, new_numbers):
                    for column, collector in collectors.items():
                        collector.add(chunk[column])
        if self.file.stamp() != self.stamp:
            raise InputError(f"{self.file.name} changed while it was being read. Open it again.")
        self._columns = columns = Columns(
            np.concatenate(rows),
            {c: known.labels.get(c) or new_labels[c].finish() for c in labels},
            {c: known.numbers.get(c) or new_numbers[c].finish() for c in numbers},
        )
        return columns
