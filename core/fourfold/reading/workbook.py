"""Excel and OpenDocument workbooks."""

import io
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import Any
from xml.etree import ElementTree

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from fourfold.errors import InputError
from fourfold.parallel import Progress
from fourfold.project.origin import Layout
from fourfold.reading.cells import Cells
from fourfold.reading.frame import HEAD_ROWS, FileFrame, Piece, Wanted, head_size
from fourfold.reading.outline import LAST_ROWS, Outline, find_outline, skipped_notice
from fourfold.reading.sheet_markup import Span, markup_of, unpacked
from fourfold.reading.source import DataFile
from fourfold.reading.spelling import UNCALCULATED, key
from fourfold.sentences import counted, quoted

CHUNK_CELLS = 50_000
_DAMAGE = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    NotImplementedError,
    ElementTree.ParseError,
    KeyError,
)


def _texts(row: list[Any]) -> list[str]:
    return [str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell) for cell in row]


class _Sheet:
    def __init__(self, book: CalamineWorkbook, content: io.BytesIO, name: str, asked: Layout) -> None:
        self.name, self._asked = name, asked
        self.markup = markup_of(content, name)
        self.cells = book.get_sheet_by_name(name, load_merged_cells=self.markup.merged is None)
        merged = self.cells.merged_cell_ranges if self.markup.merged is None else self.markup.merged
        self._left = self.cells.start[1] if self.cells.start else 0
        self._spans: dict[int, list[tuple[Span, bool]]] = defaultdict(list)
        for spans, is_merged in ((self.markup.uncalculated, False), (merged, True)):
            for span in spans:
                self._spans[span[0][0]].append((span, is_merged))

    def rows(self) -> Iterator[list[Any]]:
        """From the sheet's first row and its first column that holds anything. A merged cell fills its whole range."""
        filling: list[tuple[Span, Any]] = []
        for r, row in enumerate(self.cells.iter_rows() if self.cells.height else ()):
            for span, is_merged in self._spans.get(r, ()):
                if 0 <= (c := span[0][1] - self._left) < len(row):
                    filling.append((span, row[c] if is_merged else UNCALCULATED))
            for ((_, first), (_, last)), value in filling:
                for c in range(first - self._left, min(last - self._left + 1, len(row))):
                    row[c] = value
            filling = filling and [(span, value) for span, value in filling if span[1][0] > r]
            yield row

    @cached_property
    def outline(self) -> Outline:
        most = head_size(self.cells.width) + (self._asked.header_row or 0)
        return find_outline([_texts(row) for row in islice(self.rows(), most)], self._asked)

    def describes(self, other: _Sheet) -> bool:
        """Whether it is the codebook of the other: one of its columns lists most of that one's headings."""
        headings = set(map(key, other.outline.names))
        listed = (set(map(key, column)) for column in zip(*self.outline.first_rows.values(), strict=True))
        return any(len(headings & column) >= max(len(headings) / 2, 2) for column in listed)


def _first_table(sheets: Iterator[_Sheet]) -> _Sheet | None:
    """A cover sheet of notes has a single column, and a codebook describes the sheet after it."""
    tables = (sheet for sheet in sheets if sheet.cells.width > 1 and sheet.cells.height > 1)
    chosen = next(tables, None)
    if chosen and chosen.cells.height < HEAD_ROWS:
        return next((later for later in islice(tables, 2) if chosen.describes(later)), chosen)
    return chosen


class WorkbookFrame(FileFrame):
    def __init__(self, file: DataFile, asked: Layout) -> None:
        try:
            content = unpacked(file) if file.start(2) == b"PK" else io.BytesIO(file.start(file.stamp()[0]))
            book = CalamineWorkbook.from_filelike(content)
            by_visibility = sorted(book.sheets_metadata, key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
            self.sheets = tuple(sheet.name for sheet in by_visibility)
            wanted = [name for name in self.sheets if not asked.sheet or key(name) == key(asked.sheet)]
            if not wanted:
                raise InputError(f'There is no sheet "{asked.sheet}". The sheets are {quoted(list(self.sheets))}.')
            sheet = _first_table(_Sheet(book, content, name, asked) for name in wanted)
            self._sheet = sheet = sheet or _Sheet(book, content, wanted[0], asked)
        except _DAMAGE as error:
            raise InputError(
                f"{file.name} is damaged, too large, locked or not a workbook ({error}). Save the table as CSV."
            ) from error
        outline = sheet.outline
        found = replace(asked, sheet=sheet.name, header_row=outline.header_row)
        super().__init__(file, asked, found, outline.names, outline.first_rows)
        self.notice(*outline.notices)
        if len(self.sheets) > 1 and not asked.sheet:
            self.notice(f'Of the {len(self.sheets)} sheets, "{sheet.name}" was read.')
        if hidden := sheet.markup.hidden_rows:
            self.notice(f"The sheet has {counted(hidden, 'hidden row')}. They are included; a filter leaves rows out.")

    def _filled_rows(self) -> Iterator[tuple[int, list[Any]]]:
        outline = self._sheet.outline
        for number, row in islice(enumerate(self._sheet.rows(), 1), outline.first_row - 1, self.asked.last_row):
            is_blank = all(isinstance(cell, str) and not cell.strip() for cell in row)
            if not is_blank and not (
                outline.header[-1:] == row[: len(self.names)][-1:] and outline.is_header(_texts(row))
            ):
                yield number, row

    def _piece(self, rows: dict[int, list[Any]], wanted: Wanted) -> Piece:
        columns = {name: Cells.of_values([row[self._positions[name]] for row in rows.values()]) for name in wanted}
        return np.fromiter(rows, np.uint32), columns

    def sheet_rows(self) -> Iterator[list[Any]]:
        return self._sheet.rows()

    def _pieces(self, wanted: Wanted, progress: Progress) -> Iterator[Piece]:
        filled, size = self._filled_rows(), max(CHUNK_CELLS // self._sheet.cells.width, LAST_ROWS)
        rows = dict(islice(filled, size))
        while len(following := dict(islice(filled, size))) == size:
            progress(min(next(iter(following)) / self._sheet.cells.height, 1))
            yield self._piece(rows, wanted)
            rows = following
        rows |= following
        if not self.asked.last_row:
            closing = {number: _texts(row) for number, row in list(rows.items())[-LAST_ROWS:]}
            notes = self._sheet.outline.notes_among(closing)
            self.notice(*skipped_notice({note: _texts(rows.pop(note)) for note in notes}, "under"))
        yield self._piece(rows, wanted)


def sheet_text(file: DataFile) -> str:
    """The cells of the sheet that would be opened, parted by tabs."""
    rows = islice(WorkbookFrame(file, Layout()).sheet_rows(), HEAD_ROWS)
    return "\n".join("\t".join(" ".join(cell.split()) for cell in _texts(row)) for row in rows)
