"""The user's table: every column, loaded when first used, never changed."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from fourfold.errors import InputError, Remedy
from fourfold.limits import MAX_COLUMNS, MAX_ROWS
from fourfold.parallel import Progress, unwatched
from fourfold.project.origin import FileRecord, Layout, Origin
from fourfold.reading.cells import Cells, CellsBuilder
from fourfold.reading.source import DataFile
from fourfold.reading.spelling import key
from fourfold.sentences import quoted

RowNumbers = NDArray[np.uint32]
Wanted = Mapping[str, bool]
"""Columns by name, each with whether it is meant as numbers, whose spelling need not be kept."""
Piece = tuple[RowNumbers, Mapping[str, Cells]]

HEAD_ROWS = 1000
HEAD_CELLS = 100_000


def head_size(width: int) -> int:
    """How many rows to look at in a table this wide."""
    return max(min(HEAD_ROWS, HEAD_CELLS // max(width, 1)), 30)


class Frame(ABC):
    """Any thread may load columns. `origin` is complete, and `rows` known, once some column has been loaded."""

    parts: tuple[Frame, ...] = ()
    """Those that it was put together from."""

    def __init__(self, origin: Origin, names: Sequence[str]) -> None:
        if len(names) > MAX_COLUMNS:
            raise InputError(f"{origin.file.name} has {len(names):,} columns. The limit is {MAX_COLUMNS:,}.")
        self.origin = origin
        self.names = tuple(names)
        self.rows: RowNumbers = np.empty(0, np.uint32)
        """As a spreadsheet numbers them."""
        self._by_key = {key(name): name for name in names}
        self._loaded: dict[str, Cells] = {}
        self._lock = threading.Lock()

    @property
    def name(self) -> str:
        return self.origin.file.name

    @property
    def files(self) -> tuple[DataFile, ...]:
        """Those that it was read from. A saved project has none."""
        return ()

    def has(self, name: str) -> bool:
        return key(name) in self._by_key

    def column_named(self, name: str) -> str:
        """A column's own name, whatever the case or outer spaces of this one."""
        if self.has(name):
            return self._by_key[key(name)]
        if self.origin.unsaved:
            raise InputError(f'The project holds only {quoted(list(self.names), 20)}. For "{name}", open {self.name}.')
        if alike := [own for own in self.names if key(own).startswith(key(name) + " (")]:
            raise InputError(f'More than one column fits "{name}". Choose one of {quoted(alike)}.')
        raise InputError(
            f'{self.name} has no column "{name}". Its columns are {quoted(list(self.names), 20)}.',
            remedies=[Remedy("If those are not its headings, set the header row", "header-row")] if self.files else [],
        )

    @abstractmethod
    def _read(self, wanted: Wanted, progress: Progress) -> Piece:
        """These columns in full."""

    def _lacking(self, wanted: Wanted) -> Wanted:
        def lacks(name: str, numeric: bool) -> bool:
            return name not in self._loaded or (self._loaded[name].respelled and not numeric and bool(self.files))

        return {name: numeric for name, numeric in wanted.items() if lacks(name, numeric)}

    def holds(self, wanted: Wanted) -> bool:
        return not self._lacking(wanted)

    def load(self, wanted: Wanted, progress: Progress = unwatched) -> dict[str, Cells]:
        """These columns. Others are not loaded, and none is read twice for the same use."""
        if not self.holds(wanted):
            with self._lock:
                if lacking := self._lacking(wanted):
                    self.rows, found = self._read(lacking, progress)
                    self._loaded = self._loaded | dict(found)
        return {name: self._loaded[name] for name in wanted}

    def cells(self, name: str, numeric: bool = False) -> Cells:
        return self.load({name: numeric})[name]

    def loaded(self, name: str) -> Cells | None:
        return self._loaded.get(name)

    def head(self, name: str) -> list[str]:
        """A column's first cells."""
        cells = self.cells(name)
        return cells.texts(range(min(cells.length, head_size(len(self.names)))))

    def places(self, positions: Iterable[int]) -> list[str]:
        """What names each of these rows: its key, or else its number."""
        listed = list(positions)
        if self.origin.key:
            return self.cells(self.origin.key).texts(listed)
        return [self._numbered(int(self.rows[at])) for at in listed]

    def numbers_in_file(self, positions: Any) -> RowNumbers:
        """Each row's number in the file that it is from."""
        numbers, after = self.rows[positions], self.origin.appended.after if self.origin.appended else 0
        found: RowNumbers = numbers - np.uint32(after) * (numbers > after)
        return found

    def _numbered(self, row: int) -> str:
        second = self.origin.appended
        return f"{row - second.after} of {second.file.name}" if second and row > second.after else str(row)

    def where(self, position: int, column: str) -> str:
        """A cell, for the start of a message."""
        (place,) = self.places([position])
        row = (
            f'{self.origin.key} "{place}"'
            if self.origin.key
            else f"Row {f'{int(place):,}' if place.isdecimal() else place}"
        )
        return f'{row}, column "{column}"'

    def position_of(self, place: str) -> int | None:
        if self.origin.key:
            words, codes = self.cells(self.origin.key).distinct
            code = pc.index(words, place).as_py()
            return int(np.argmax(codes == code)) if code >= 0 else None
        second, (digits, _, file) = self.origin.appended, place.partition(" of ")
        number = int(digits) if digits.isdecimal() else 0
        if file and second and file == second.file.name:
            number += second.after
        elif file or (second and number > second.after):
            return None
        position = int(self.rows.searchsorted(np.uint32(min(number, 2**32 - 1))))
        return position if position < len(self.rows) and self.rows[position] == number else None


class MemoryFrame(Frame):
    """A table that is all at hand: a saved project's, or a typed one."""

    def __init__(self, origin: Origin, rows: RowNumbers, columns: Mapping[str, Cells]) -> None:
        super().__init__(origin, list(columns))
        self.rows, self._loaded = rows, dict(columns)

    def _read(self, wanted: Wanted, progress: Progress) -> Piece:
        raise InputError(f"{self.name} has no column {quoted(list(wanted))}.")


def refuse_too_many(name: str, rows: int) -> None:
    if rows > MAX_ROWS:
        raise InputError(
            f"{name} has more than {MAX_ROWS:,} rows, which is the limit. "
            "Group it into a frequency table first, as the manual shows under Data files."
        )


class FileFrame(Frame):
    """A table that is read from one file. `found` is the layout that was asked for, with the rest filled in."""

    sheets: tuple[str, ...] = ()
    expected_rows = 0
    """A guess, which only saves copying."""

    def __init__(
        self, file: DataFile, asked: Layout, found: Layout, names: Sequence[str], first_rows: dict[int, list[str]]
    ) -> None:
        self.file, self.stamp, self.asked, self.found = file, file.stamp(), asked, found
        super().__init__(Origin(FileRecord(file.name, asked, size=self.stamp[0])), names)
        self.first_rows = first_rows
        """The first rows of data, by row number."""
        self._positions = {name: position for position, name in enumerate(names)}
        if not first_rows:
            after = f" after row {found.header_row}" if found.header_row else ""
            raise InputError(f"{file.name} has no rows of data{after}.")
        if asked.last_row:
            self.notice(f"Rows after row {asked.last_row:,} are not read.")

    @property
    def files(self) -> tuple[DataFile, ...]:
        return (self.file,)

    def notice(self, *texts: str) -> None:
        self.origin = replace(self.origin, notices=tuple(dict.fromkeys((*self.origin.notices, *texts))))

    def head(self, name: str) -> list[str]:
        return [row[self._positions[name]] for row in self.first_rows.values()]

    @abstractmethod
    def _pieces(self, wanted: Wanted, progress: Progress) -> Iterable[Piece]:
        """These columns a stretch of rows at a time. The rows do not depend on which columns they are."""

    def _refuse_if_changed(self) -> None:
        if self.file.stamp() != self.stamp:
            raise InputError(f"{self.name} has changed since it was opened. Reload it.")

    def _collect(self, wanted: Wanted, progress: Progress) -> Piece:
        builders = {name: CellsBuilder(min(self.expected_rows, MAX_ROWS)) for name in wanted}
        rows, count = [np.empty(0, np.uint32)], 0
        for numbers, columns in self._pieces(wanted, progress):
            rows.append(numbers)
            refuse_too_many(self.name, count := count + len(numbers))
            for name, builder in builders.items():
                builder.add(columns[name])
        return np.concatenate(rows), {name: builder.finish() for name, builder in builders.items()}

    def _read(self, wanted: Wanted, progress: Progress) -> Piece:
        self._refuse_if_changed()
        abandoned = threading.Event()

        def heed(_: float) -> None:
            if abandoned.is_set():
                raise CancelledError

        with ThreadPoolExecutor(1) as pool:
            digest = pool.submit(lambda: self.origin.file.sha256 or self.file.sha256(heed))
            try:
                whole = self._collect(wanted, progress)
                self.origin = replace(self.origin, file=replace(self.origin.file, sha256=digest.result()))
            finally:
                abandoned.set()
        self._refuse_if_changed()
        pa.default_memory_pool().release_unused()
        return whole
