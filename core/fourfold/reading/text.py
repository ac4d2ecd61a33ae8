"""Delimited text: CSV, TSV and their kin."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, TextIO

import charset_normalizer
import clevercsv
import pandas as pd

from fourfold.errors import InputError
from fourfold.parallel import Progress, streamed
from fourfold.reading.header import LAST_ROWS, check_totals
from fourfold.reading.source import DataFile
from fourfold.reading.table import Table, sample_size
from fourfold.sample.dataset import MAX_ROWS, Layout
from fourfold.sample.numbers import NATIVE_MISSING, is_plain
from fourfold.sentences import counted

BLOCK = 1 << 20
BLOCK_SIZE = 4 * BLOCK


@dataclass(frozen=True)
class _Block:
    """Whole rows as UTF-8. `filled` numbers those that are not empty (None: all); `last` has the final few."""

    text: bytes
    rows: range
    filled: list[int] | None
    last: dict[int, list[str]]


def _encoding(file: DataFile) -> str:
    sample = file.start(BLOCK)
    # A sample must not end inside a character.
    while len(sample) > BLOCK - 256 and sample[-1] > 127:
        sample = sample[:-2]
    match = charset_normalizer.from_bytes(sample, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if match is None or "\0" in str(match):
        raise InputError(
            f"{file.name} is not a table that Fourfold reads, or is text in an encoding that must be named "
            "(--encoding). Save it as CSV in UTF-8, Excel, ODS or Parquet."
        )
    return match.encoding


class TextTable(Table):
    def __init__(self, file: DataFile, asked: Layout) -> None:
        super().__init__(file, asked)
        self.layout = replace(asked, encoding=asked.encoding or _encoding(file))
        with self._text() as stream:
            start = stream.read(BLOCK)
            complete = not stream.read(1)
        lines = start.split("\n") if complete else start.split("\n")[:-1]
        if not lines:
            raise InputError(f"The first line of {file.name} is over {BLOCK:,} characters long, which is the limit.")
        declared = re.match(r'"?sep=(.)', lines[0], re.IGNORECASE)
        # NumPy writes its header as a comment.
        lines[0] = "" if declared else re.sub(r"^# (?=\w)", "", lines[0])
        self.layout = replace(
            self.layout, separator=asked.separator or (declared[1] if declared else _separator(lines))
        )
        most = sample_size(max(line.count(self.layout.separator) for line in lines[:50]) + 1)
        rows = list(islice(self._records((line + "\n" for line in lines), 1, complete), most + (asked.header_row or 0)))
        self._take_head(rows)
        header = self.layout.header_row or 0
        body = [rows[number - 1] for number in self.sample]
        # R leaves out the heading above its row names.
        if header and self.layout.separator != "," and all(len(r) == len(rows[header - 1]) + 1 and r[-1] for r in body):
            rows[header - 1].insert(0, "")
            self.notices.clear()
            self._take_head(rows)
        # pandas has a cost for each column of each block, so a wide file is read in larger ones.
        self._block_size = BLOCK_SIZE * min(len(self.names) // 1000 + 1, 16)

    @contextmanager
    def _text(self) -> Iterator[TextIO]:
        encoding = self.layout.encoding
        try:
            with self.file.open() as binary:
                yield io.TextIOWrapper(binary, "utf-8-sig" if re.fullmatch("(?i)utf[-_]?8", encoding) else encoding)
        except (UnicodeError, LookupError) as error:
            if isinstance(error, KeyError | IndexError):
                raise
            raise InputError(
                f"{self.file.name} cannot be read as {encoding}. Choose its encoding (--encoding), such as cp1252.",
            ) from error

    def _records(self, lines: Iterable[str], number: int, complete: bool = True) -> Iterator[list[str]]:
        """The fields of each row, from row `number` on."""
        separator = self.layout.separator
        padding = re.compile(f'" +(?={re.escape(separator)}|$)' if separator != " " else '" +$')
        trimmed = (padding.sub('"', line) if '" ' in line else line for line in lines)
        try:
            for record in csv.reader(trimmed, delimiter=separator, skipinitialspace=True, strict=True):
                yield record
                number += 1
        except csv.Error as error:
            if complete or "end of data" not in str(error):
                raise InputError(
                    f'Row {number:,} has a quotation mark (") that is not closed where its cell ends. '
                    "Close it or remove it."
                ) from error

    def _refuse_too_long(self, progress: Progress) -> None:
        """Counts the lines of a file that looks near the limit, which is far quicker than reading them."""
        start = self.file.start(BLOCK)
        end = max((b"\n", b"\r"), key=start.count)
        if not self.asked.last_row and self.stamp[0] * start.count(end) / len(start) > MAX_ROWS / 2:
            with self.file.open() as stream:
                lines = -next(iter(self.sample))
                while block := stream.read(BLOCK):
                    self._check_rows(lines := lines + block.count(end))
                    progress(0)

    def _regular_rows(self, block: bytes) -> int:
        """The number of lines, if each plainly has one field for each column and is not empty; else 0."""
        separator = self.layout.separator.encode()
        line = separator * (len(self.names) - 1) + b"\n"
        if separator == b" " or line == b"\n":
            return 0
        skeleton = block.translate(None, bytes(set(range(256)) - set(separator + b'"\n')))
        if b'"' in skeleton:
            block = block.replace(b'""', b"")
            skeleton = re.sub(b'"[^"\n]*"', b"", skeleton.replace(b'""', b""))
        count = len(skeleton) // len(line)
        return count if skeleton == line * count and b"\n" + line not in block and not block.startswith(line) else 0

    def _audited(self, text: str, stream: TextIO, first: int) -> _Block:
        """Checks each row, since pandas would pad a short one and cut a long one without a word."""
        queue, rest = deque(io.StringIO(text)), []
        width, filled, last = len(self.names), [], deque[tuple[int, list[str]]](maxlen=LAST_ROWS)

        def lines() -> Iterator[str]:
            while queue:
                yield queue.popleft()
            # A quoted cell may run on past the end of the block.
            for line in iter(stream.readline, ""):
                rest.append(line)
                yield line

        for number, row in enumerate(self._records(lines(), first), first):
            if "".join(row).strip():
                if len(row) != width and (len(row) < width or "".join(row[width:]).strip()):
                    raise self._ragged(number, row)
                filled.append(number)
                last.append((number, row))
            if not queue or number == self.asked.last_row:
                break
        return _Block((text + "".join(rest)).encode(), range(first, number + 1), filled, dict(last))

    def _blocks(self, progress: Progress) -> Iterator[_Block]:
        """The data in pieces of whole rows, each checked."""
        first, last = next(iter(self.sample)), dict[int, list[str]]()
        with self._text() as stream:
            deque(islice(csv.reader(stream, delimiter=self.layout.separator), first - 1), 0)
            while first <= (self.asked.last_row or first) and (
                text := stream.read(self._block_size) + stream.readline()
            ):
                if "\0" in text:
                    raise InputError(f"{self.file.name} is damaged: it has zero bytes after row {first - 1:,}.")
                encoded = text.encode()
                rows = range(first, first + self._regular_rows(encoded))
                if rows and rows[-1] <= (self.asked.last_row or rows[-1]):
                    ends = text[-BLOCK // 8 :].rsplit("\n", LAST_ROWS + 1)[1:-1][-LAST_ROWS:]
                    closing = zip(rows[-len(ends) :], csv.reader(ends, delimiter=self.layout.separator), strict=False)
                    block = _Block(encoded, rows, None, dict(closing))
                else:
                    block = self._audited(text, stream, first)
                first, last = block.rows.stop, dict([*last.items(), *block.last.items()][-LAST_ROWS:])
                self._check_rows(first - next(iter(self.sample)))
                progress(stream.buffer.tell() / self.stamp[0])
                yield block
        if not self.asked.last_row:
            check_totals(last, self.sample, self.names)

    def _ragged(self, number: int, row: list[str]) -> InputError:
        check_totals({number: row}, self.sample, self.names)
        start = f"Row {number:,} has {counted(len(row), 'field')} where the table has {len(self.names)}"
        if len(row) < len(self.names):
            return InputError(
                f'{start}: it ends before column "{self.names[len(row)]}". Complete it, or if the data end above it, '
                f"set the last row to {number - 1} (--last-row)."
            )
        return InputError(
            f'{start}: it runs on past column "{self.names[-1]}". Put quotation marks around any value that holds '
            "the separator, or choose another separator (--separator)."
        )

    def _chunks(self, labels: set[int], numbers: set[int], progress: Progress) -> Iterator[pd.DataFrame]:
        separator = self.layout.separator
        decimal = self.asked.decimal or self.decimal_hint or "."
        decimal = "." if decimal == separator else decimal
        native = {c for c in numbers - labels if is_plain(self.sample_column(c), decimal, separator == ",")}

        missing: Any = dict.fromkeys(native, NATIVE_MISSING)

        def parse(block: _Block) -> pd.DataFrame:
            chunk = pd.read_csv(
                io.BytesIO(block.text),
                sep=separator,
                header=None,
                names=list(range(len(self.names))),
                index_col=False,
                usecols=sorted(labels | numbers),
                # As a category, a label such as 007 or 1.10 would be retyped as a number.
                dtype={c: "str" if c in numbers else object for c in (labels | numbers) - native},
                keep_default_na=False,
                na_values=missing,
                decimal=decimal,
                skipinitialspace=True,
                skip_blank_lines=False,
                low_memory=False,
                nrows=len(block.rows),
            ).set_axis(block.rows)
            return chunk if block.filled is None else chunk.loc[block.filled]

        self._refuse_too_long(progress)
        yield from streamed(parse, (block for block in self._blocks(progress) if block.filled != []))


def _separator(lines: list[str]) -> str:
    sample = "\n".join([line[:2000] for line in lines[:200] if line.strip()][:40])
    marks = [mark for mark in ",;\t|" if sample.count(mark) >= sample.count("\n") / 4 and mark in sample] or [" "]
    dialect = clevercsv.Sniffer().sniff(sample, delimiters=marks) if len(marks) > 1 else None
    return str(dialect.delimiter) if dialect and dialect.delimiter else max(marks, key=sample.count)
