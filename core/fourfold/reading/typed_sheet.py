"""A small table that the user types in. Each edit makes a new frame, so that it can be undone."""

from collections.abc import Sequence
from itertools import count

import numpy as np
import pyarrow as pa

from fourfold.errors import InputError
from fourfold.project.origin import FileRecord, Origin
from fourfold.reading.cells import TEXT, Cells
from fourfold.reading.frame import Frame, MemoryFrame
from fourfold.reading.spelling import key, tidy

MOST_ROWS, MOST_COLUMNS = 10_000, 50
TRUTH, SCORE = "truth", "score"
Columns = dict[str, list[str]]


def _sheet(columns: Columns) -> Frame:
    """Empty rows at the end are dropped."""
    length = max((row for texts in columns.values() for row, text in enumerate(texts, 1) if text.strip()), default=0)
    if length > MOST_ROWS or len(columns) > MOST_COLUMNS:
        raise InputError(f"A typed sheet takes {MOST_ROWS:,} rows and {MOST_COLUMNS} columns. Open a file for more.")
    cells = {name: Cells.of_texts(pa.array((texts + [""] * length)[:length], TEXT)) for name, texts in columns.items()}
    return MemoryFrame(Origin(FileRecord("Typed sheet"), typed=True), np.arange(1, length + 1, dtype=np.uint32), cells)


def _columns(sheet: Frame) -> Columns:
    return {name: sheet.cells(name).texts(range(len(sheet.rows))) for name in sheet.names}


def empty_sheet() -> Frame:
    return _sheet({"id": [], TRUTH: [], SCORE: []})


def _add_column(columns: Columns) -> None:
    taken = set(map(key, columns))
    columns[next(name for number in count(len(columns) + 1) if key(name := f"Column {number}") not in taken)] = []


def with_column(sheet: Frame) -> Frame:
    _add_column(columns := _columns(sheet))
    return _sheet(columns)


def with_block(sheet: Frame, rows: Sequence[int], column: int, block: Sequence[Sequence[str]]) -> Frame:
    """With these rows of texts written in those rows, from one column on. The sheet grows to take them."""
    columns = _columns(sheet)
    while len(columns) < min(column + max(map(len, block)), MOST_COLUMNS + 1):
        _add_column(columns)
    listed = list(columns.values())
    for r, texts in zip(rows, block, strict=False):
        for own, text in zip(listed[column:], texts, strict=False):
            own += [""] * (r + 1 - len(own))
            own[r] = text
    return _sheet(columns)


def with_name(sheet: Frame, old: str, new: str) -> Frame:
    if not tidy(new) or (sheet.has(new) and sheet.column_named(new) != old):
        raise InputError("Give each column a name of its own.")
    return _sheet({tidy(new) if name == old else name: texts for name, texts in _columns(sheet).items()})
