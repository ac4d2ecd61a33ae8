"""Delimited text: CSV, TSV and their kin."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import TextIO

import charset_normalizer
import clevercsv
import pandas as pd

from fourfold.dataset import Layout
from fourfold.errors import InputError
from fourfold.files.header import check_totals
from fourfold.files.numbers import NATIVE_MISSING, is_plain
from fourfold.files.source import DataFile
from fourfold.files.table import SAMPLE_CELLS, SAMPLE_ROWS, Table
from fourfold.work import Progress

BLOCK = 1 << 20
LAST_ROWS = 5


@dataclass
class _Survey:
    """The rows after the header: how many, which are empty, and the last few."""

    rows: int = 0
    empty: list[int] = field(default_factory=list)
    last: dict[int, list[str]] = field(default_factory=dict)


def _encoding(file: DataFile) -> str:
    sample = file.start(BLOCK)
    # A sample must not end inside a character.
    while len(sample) > BLOCK - 256 and sample[-1] > 127:
        sample = sample[:-2]
    match = charset_normalizer.from_bytes(sample, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if match is None or "\0" in str(match):
        raise InputError(f"{file.name} is not a table that Fourfold reads. Save it as CSV, Excel, ODS or Parquet.")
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
        if declared:
            lines[0] = ""
        self.layout = replace(
            self.layout, separator=asked.separator or (declared[1] if declared else _separator(lines))
        )
        most = max(
            min(SAMPLE_ROWS, SAMPLE_CELLS // (max(line.count(self.layout.separator) for line in lines[:50]) + 1)), 30
        )
        rows = list(islice(self._records((line + "\n" for line in lines), 1, complete), most + (asked.header_row or 0)))
        self._take_head(rows)
        header = self.layout.header_row or 0
        body = [rows[number - 1] for number in self.sample]
        # R leaves out the heading above its row names.
        if header and self.layout.separator != "," and all(len(r) == len(rows[header - 1]) + 1 and r[-1] for r in body):
            rows[header - 1].insert(0, "")
            self.notices.clear()
            self._take_head(rows)
        self._survey: _Survey | None = None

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
                "encoding",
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

    @contextmanager
    def _body(self) -> Iterator[TextIO]:
        """The text after the header."""
        with self._text() as stream:
            deque(islice(csv.reader(stream, delimiter=self.layout.separator), self._skipped()), 0)
            yield stream

    def _skipped(self) -> int:
        return next(iter(self.sample)) - 1

    def _quick_survey(self, progress: Progress) -> _Survey | None:
        """None unless every line plainly has one field for each column."""
        separator = self.layout.separator.encode()
        line = separator * (len(self.names) - 1) + b"\n"
        others = bytes(set(range(256)) - set(separator + b'"\n'))
        rows, tail, regular = 0, b"", not self.asked.last_row and len(self.names) > 1 and separator != b" "
        with self._body() as stream:
            while block := (stream.read(BLOCK) + stream.readline(BLOCK)).encode():
                if b"\0" in block:
                    raise InputError(f"{self.file.name} is damaged: it has zero bytes after row {rows + 1:,}.")
                block = block.rstrip(b"\n") + b"\n" if len(block) < BLOCK else block
                skeleton = block.translate(None, others)
                count = skeleton.count(b"\n")
                rows, tail = rows + count, tail[-BLOCK // 16 :] + block
                if regular and b'"' in skeleton:
                    skeleton = re.sub(b'"[^"\n]*"', b"", skeleton.replace(b'""', b""))
                regular = regular and skeleton == line * count and b"\n" + line not in tail
                self._check_rows(min(rows, self.asked.last_row or rows))
                progress(stream.buffer.tell() / self.stamp[0])
        if not regular:
            return None
        ends = tail.rsplit(b"\n", LAST_ROWS + 1)[:-1][-LAST_ROWS:]
        first = self._skipped() + rows - len(ends) + 1
        return _Survey(
            rows, [], dict(enumerate(self._records((end.decode(errors="replace") for end in ends), first), first))
        )

    def _full_survey(self, progress: Progress) -> _Survey:
        """Checks each row, since pandas would pad a short one and cut a long one without a word."""
        survey, width, first = _Survey(), len(self.names), self._skipped() + 1
        last: deque[tuple[int, list[str]]] = deque(maxlen=LAST_ROWS)
        with self._body() as stream:
            records = islice(self._records(stream, first), self.asked.last_row and self.asked.last_row - first + 1)
            for number, row in enumerate(records, first):
                if not number % 20_000:
                    progress(stream.buffer.tell() / self.stamp[0])
                if not "".join(row).strip():
                    survey.empty.append(number)
                    continue
                if len(row) != width and (len(row) < width or "".join(row[width:]).strip()):
                    raise self._ragged(number, row)
                last.append((number, row))
        return replace(survey, rows=last[-1][0] - first + 1, last=dict(last))

    def _ragged(self, number: int, row: list[str]) -> InputError:
        check_totals({number: row}, self.sample, self.names)
        start = f"Row {number:,} has {len(row)} field(s) where the table has {len(self.names)}"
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
        if not self._survey:
            survey = self._quick_survey(lambda done: progress(done / 5)) or self._full_survey(
                lambda done: progress(0.2 + done / 5)
            )
            if not self.asked.last_row:
                check_totals(survey.last, self.sample, self.names)
            self._survey = survey
        decimal = self.asked.decimal or self.decimal_hint or "."
        decimal = "." if decimal == self.layout.separator else decimal
        native = {c for c in numbers - labels if is_plain(self.sample_column(c), decimal, self.layout.separator == ",")}
        empty = pd.Index(self._survey.empty)
        with self._body() as stream:
            for chunk in pd.read_csv(
                stream,
                sep=self.layout.separator,
                header=None,
                names=list(range(len(self.names))),
                index_col=False,
                usecols=sorted(labels | numbers),
                dtype={c: "str" if c in numbers else "category" for c in (labels | numbers) - native},
                keep_default_na=False,
                na_values=dict.fromkeys(native, NATIVE_MISSING),
                decimal=decimal,
                skipinitialspace=True,
                skip_blank_lines=False,
                low_memory=False,
                nrows=self._survey.rows,
                chunksize=max(min(100_000, 2_000_000 // len(self.names)), 20),
            ):
                chunk.index += self._skipped() + 1
                progress(0.4 + 0.6 * stream.buffer.tell() / self.stamp[0])
                yield chunk[empty.get_indexer(chunk.index) < 0] if len(empty) else chunk


def _separator(lines: list[str]) -> str:
    sample = "\n".join([line[:2000] for line in lines[:200] if line.strip()][:40])
    marks = [mark for mark in ",;\t|" if sample.count(mark) >= sample.count("\n") / 4 and mark in sample] or [" "]
    dialect = clevercsv.Sniffer().sniff(sample, delimiters=marks) if len(marks) > 1 else None
    return str(dialect.delimiter) if dialect and dialect.delimiter else max(marks, key=sample.count)
