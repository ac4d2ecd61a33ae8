"""Delimited text: CSV, TSV and their kin."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from fourfold.errors import InputError, Remedy
from fourfold.limits import MAX_ROWS
from fourfold.parallel import Progress, streamed
from fourfold.project.origin import Layout
from fourfold.reading.cells import TEXT, Cells, as_numpy
from fourfold.reading.frame import FileFrame, Piece, Wanted, head_size, refuse_too_many
from fourfold.reading.outline import LAST_ROWS, Rows, find_outline, is_blank, skipped_notice
from fourfold.reading.source import DataFile
from fourfold.reading.spelling import is_missing, marks_shown
from fourfold.reading.text_file import LONGEST_LINE, end_of_rows, find_encoding, first_text, text_blocks
from fourfold.sentences import counted

BLOCK_SIZE = 1 << 20
CLOSING_LINES = 500
NATIVE_MISSING = ["", "NA", "N/A", "NaN", "nan", "#N/A", "NULL", "null"]
LABELS = pa.dictionary(pa.int32(), pa.string())
# Labels such as 0 and 1, which need no hashing to be told apart.
LETTER = pa.binary(1)


class _EndsInACell(InputError):
    """A block does if a stray quotation mark, as in 5" nail, misled the choice of where to cut it."""


def _separator(lines: list[str]) -> str:
    sample = "\n".join([line[:2000] for line in lines[:200] if line.strip()][:40])
    marks = [mark for mark in ",;\t|" if sample.count(mark) >= sample.count("\n") / 4 and mark in sample] or [" "]
    if len(marks) == 1:
        return marks[0]
    import clevercsv

    dialect = clevercsv.Sniffer().sniff(sample, delimiters=marks)
    return str(dialect.delimiter) if dialect and dialect.delimiter else max(marks, key=sample.count)


def _records(lines: Iterable[str], separator: str, number: int) -> Iterator[list[str]]:
    """The fields of each row, from row `number` on."""
    padding = re.compile(f'" +(?={re.escape(separator)}|$)' if separator != " " else '" +$')
    trimmed = (padding.sub('"', line) if '" ' in line else line for line in lines)
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
    try:
        for record in csv.reader(trimmed, delimiter=separator, skipinitialspace=True, strict=True):
            yield record
            number += 1
    except csv.Error as error:
        raise (_EndsInACell if "end of data" in str(error) else InputError)(
            f'Row {number:,} has a quotation mark (") that is not closed where its cell ends. Close it or remove it.'
        ) from error


def _has_blank(cells: Cells) -> bool:
    if cells.codes is None:
        return cells.numbers is not None and bool(np.isnan(cells.numbers).any())
    return any(not word.strip() for word in cells.words.to_pylist()) if len(cells.words) < 1000 else True


class TextFrame(FileFrame):
    """Arrow parses the blocks in which every row is plainly one of data. The others are checked row by row."""

    def __init__(self, file: DataFile, asked: Layout) -> None:
        encoding, notices = find_encoding(file, asked.encoding)
        lines = list(io.StringIO(first_text(file, encoding, 2 * LONGEST_LINE)))
        declared = re.match(r'"?sep=(.)', lines[0], re.IGNORECASE) if lines else None
        # NumPy writes its header as a comment.
        lines[:1] = ["\n" if declared else re.sub(r"^# (?=\w)", "", line) for line in lines[:1]]
        separator = asked.separator or (
            declared[1] if declared else _separator([line.rstrip("\n") for line in lines[:200]])
        )
        most = head_size(max((line.count(separator) for line in lines[:50]), default=0) + 1) + (asked.header_row or 0)
        self._outline = outline = find_outline(
            list(islice(_records(lines, separator, 1), min(most, asked.last_row or most))), asked
        )
        found = replace(asked, encoding=encoding, separator=separator, header_row=outline.header_row)
        super().__init__(file, asked, found, outline.names, outline.first_rows)
        self._header_line = lines[outline.header_row - 1].strip().encode() if outline.header_row else b"\0"
        self.expected_rows = round(1.1 * self.stamp[0] * len(lines) / sum(map(len, lines)))
        self.notice(*notices, *outline.notices)

    def _refuse_too_long(self, progress: Progress) -> None:
        """Counts the lines of a file that looks near the limit, which is far quicker than reading them."""
        start = self.file.start(BLOCK_SIZE)
        end = max((b"\n", b"\r"), key=start.count)
        if not self.asked.last_row and self.stamp[0] * start.count(end) / len(start) > MAX_ROWS / 2:
            with self.file.open() as stream:
                lines = -self._outline.first_row
                while block := stream.read(BLOCK_SIZE):
                    refuse_too_many(self.name, lines := lines + block.count(end))
                    progress(0)

    def _arrow_type(self, name: str, numeric: bool) -> Any:
        """A column that has shown a decimal point, or nothing but whole numbers, can be parsed as it is read."""
        head = self.head(name)
        if not numeric:
            return LETTER if all(len(text.encode()) == 1 for text in head) else LABELS
        if marks_shown(head) == {"."}:
            return pa.float64()
        return pa.int64() if all(text.lstrip("-").isdecimal() or is_missing(text) for text in head) else TEXT

    def _arrow_table(self, block: bytes, types: Mapping[str, Any]) -> Any:
        """None if a row has too few or too many fields, or a cell is not of its type."""
        # Looking for what cannot be there would take a quarter of the time.
        quote = b'"' in block and '"'
        missing = NATIVE_MISSING if b"N" in block or b"n" in block else [""]
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(block),
                pyarrow.csv.ReadOptions(use_threads=False, column_names=self.names, block_size=len(block) + 1),
                pyarrow.csv.ParseOptions(delimiter=self.found.separator, quote_char=quote, ignore_empty_lines=False),
                pyarrow.csv.ConvertOptions(
                    column_types=types, include_columns=list(types), null_values=missing, check_utf8=False
                ),
            )
        except pa.ArrowInvalid:
            return None
        # Among labels NA is a word, which Arrow does not keep in a column of letters.
        return None if any(own.type == LETTER and own.null_count for own in table.columns) else table

    @staticmethod
    def _as_cells(values: Any, numeric: bool) -> Cells:
        if not numeric:
            return Cells.of_letters(values) if values.type == LETTER else Cells.of_texts(values)
        if values.type == TEXT:
            return Cells.of_number_texts(values)
        marks = frozenset(".") if values.type == pa.float64() else frozenset()
        return Cells(len(values), as_numpy(values).astype(float, copy=False), marks=marks, respelled=True)

    def _parsed(self, block: bytes, wanted: Wanted, types: Mapping[str, Any]) -> dict[str, Cells] | None:
        """None if any row needs a closer look."""
        separator = self.found.separator.encode()
        quoted = b'"' in block
        if (
            self._header_line in block
            or (quoted and separator + b' "' in block)
            or (quoted and block.count(b'"', block.rfind(b"\n", 0, -1) + 1) % 2)
            or (separator == b" " and b"  " in block)
        ):
            return None
        table = self._arrow_table(block, types)
        if table is None and LETTER in types.values():
            table = self._arrow_table(block, {name: LABELS if own == LETTER else own for name, own in types.items()})
        if table is None:
            table = self._arrow_table(block, {name: TEXT if numeric else LABELS for name, numeric in wanted.items()})
        # Arrow lets an unclosed quotation mark swallow the rows after it.
        if table is None or (quoted and table.num_rows != block.count(b"\n")):
            return None
        columns = {name: self._as_cells(table[name], numeric) for name, numeric in wanted.items()}
        blank_row = rb'\n[ \t"%s]*\n' % re.escape(separator)
        return None if all(map(_has_blank, columns.values())) and re.search(blank_row, b"\n" + block) else columns

    def _ragged(self, number: int, row: list[str]) -> InputError:
        start = f"Row {number:,} has {counted(len(row), 'field')} where the table has {len(self.names)}"
        if len(row) < len(self.names):
            end = Remedy(f"End the data at row {number - 1:,}", "last-row", str(number - 1))
            return InputError(f'{start}: it ends before column "{self.names[len(row)]}". Complete it.', remedies=[end])
        return InputError(
            f'{start}: it runs on past column "{self.names[-1]}". Put quotation marks around any value that holds '
            "the separator.",
            remedies=[Remedy("Or choose another separator", "separator")],
        )

    def _checked(self, text: str, first: int, at_end: bool) -> tuple[Rows, int]:
        """The rows of data in a block that starts at row `first`, and the number of the row after the block."""
        outline, width, rows, number = self._outline, len(self.names), {}, first - 1
        start = outline.first_row
        for number, row in enumerate(_records(io.StringIO(text), self.found.separator, first), first):
            if number >= start and not is_blank(row):
                if outline.is_header(row):
                    self.notice("The header stands again further down, and is not read as data there.")
                else:
                    rows[number] = row
            if number == self.asked.last_row:
                break
        if at_end and not self.asked.last_row:
            notes = outline.notes_among(dict(list(rows.items())[-LAST_ROWS:]))
            self.notice(*skipped_notice({note: rows.pop(note) for note in notes}, "under"))
        for own, row in rows.items():
            if len(row) != width and (len(row) < width or not is_blank(row[width:])):
                raise self._ragged(own, row)
        return rows, number + 1

    def _blocks(self, progress: Progress) -> Iterator[tuple[bytes, bool]]:
        """Each with whether it is the last."""
        # Each column of each block has a cost, so a wide file is read in larger ones.
        size = BLOCK_SIZE * min(len(self.names) // 250 + 1, 64)
        blocks = text_blocks(self.file, self.found.encoding, size, progress)
        # The rows around the header and the last ones are always checked row by row, so their blocks are kept short.
        block = next(blocks)
        opening = end_of_rows(block.removesuffix(block.split(b"\n", self._outline.first_row)[-1]))
        if block.count(b"\n", opening) > CLOSING_LINES:
            yield block[:opening], False
            block = block[opening:]
        for following in blocks:
            yield block, False
            block = following
        filled = block.rstrip(b'\n \t"' + self.found.separator.encode())
        body, *closing = filled.rsplit(b"\n", CLOSING_LINES)
        end = end_of_rows(body) if len(closing) == CLOSING_LINES else 0
        yield from [(block[:end], False)] if end else []
        yield block[end:], True

    def _pieces(self, wanted: Wanted, progress: Progress) -> Iterator[Piece]:
        self._refuse_too_long(progress)
        types = {name: self._arrow_type(name, numeric) for name, numeric in wanted.items()}

        def parse(block: tuple[bytes, bool]) -> tuple[bytes, bool, dict[str, Cells] | None]:
            text, at_end = block
            return text, at_end, None if at_end else self._parsed(text, wanted, types)

        first, last, unfinished = 1, self.asked.last_row or 2**32, b""
        for text, at_end, columns in streamed(parse, self._blocks(progress)):
            if unfinished:
                text, columns, unfinished = unfinished + text, None, b""
            count = next(iter(columns.values())).length if columns else 0
            if columns and self._outline.first_row <= first and first + count <= last:
                yield np.arange(first, first := first + count, dtype=np.uint32), columns
                continue
            try:
                rows, first = self._checked(text.decode(), first, at_end)
            except _EndsInACell:
                if at_end:
                    raise
                unfinished = text
                continue
            columns = {}
            for name, numeric in wanted.items():
                position = self._positions[name]
                columns[name] = self._as_cells(pa.array([row[position] for row in rows.values()], TEXT), numeric)
            yield np.fromiter(rows, np.uint32), columns
            if first > last:
                return

    def _read(self, wanted: Wanted, progress: Progress) -> Piece:
        rows, columns = super()._read(wanted, progress)
        presumed = self.found.separator in (",", " ")
        return rows, {name: replace(cells, point_presumed=presumed) for name, cells in columns.items()}
