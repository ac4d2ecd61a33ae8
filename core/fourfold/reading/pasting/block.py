"""The block of counts among printed lines, with its headings and without its totals."""

import re
from dataclasses import dataclass
from itertools import groupby

from fourfold.errors import InputError
from fourfold.project.parsing import parse_count
from fourfold.reading.pasting.headings import Side, split_headings
from fourfold.reading.pasting.lines import Line, is_number, is_total, lines_of, separator_of

NO_TABLE = "That has no table: two or more rows that end in plain counts, or counts named TP, FN, FP and TN."
_SHARES = re.compile(r"(?i)%|percent|expected count|class.(precision|recall|error)")


@dataclass(frozen=True)
class Block:
    counts: list[list[int]]
    rows: Side
    columns: Side
    remark: str = ""
    """What was taken for granted in reading it."""

    def transposed(self) -> Block:
        return Block([list(line) for line in zip(*self.counts, strict=True)], self.columns, self.rows, self.remark)


def numbers_of(line: Line) -> Line:
    """The cells at its end that are numbers."""
    first = len(line)
    while first and is_number(line[first - 1]):
        first -= 1
    return line[first:]


def _ends_in_total(cells: Line) -> bool:
    return sum(map(parse_count, cells[:-1])) == parse_count(cells[-1])


def _refuse_gaps(lines: list[Line]) -> None:
    """A blank among the counts would shift the others along. Headings may start with one."""
    counted = [line for line in lines if sum(cell.isdecimal() for cell in line) > 1]
    counted = [line for line in counted[bool(counted and not counted[0][0]) :] if len(line) == len(counted[-1])]
    columns = [column for column in zip(*counted, strict=True) if any(cell.isdecimal() for cell in column)]
    if any("" in column for column in columns[-2:]):
        raise InputError("A cell among the counts is blank. Put 0 there if there were none.")


@dataclass(frozen=True)
class Printed:
    """`body` is the run of lines that end in counts. Where headings are numbers, they are at first its top line."""

    above: list[Line]
    body: list[Line]
    spaced: bool

    @staticmethod
    def of(text: str) -> Printed:
        _refuse_gaps(lines := lines_of(text))
        lines = [list(filter(None, line)) for line in lines]
        if any(_SHARES.search(cell) for line in lines for cell in line):
            lines = [_without_shares(line) for line in lines]
        runs = [(counts, list(run)) for counts, run in groupby(filter(None, lines), lambda x: len(numbers_of(x)) > 1)]
        tables = [at for at, (counts, run) in enumerate(runs) if counts and len(run) > 1]
        if len(tables) != 1:
            raise InputError("Paste one table at a time." if tables else NO_TABLE)
        above = [line for _, run in runs[: tables[0]] for line in run]
        return Printed(above, runs[tables[0]][1], not separator_of(text))

    def with_top_as_headings(self) -> Printed:
        return Printed([*self.above, self.body[0]], self.body[1:], self.spaced)

    def without_total_row(self, fewest_unnamed: int) -> Printed:
        """A last row without a name is the totals if it adds up at least `fewest_unnamed` rows."""
        *rest, last = self.body
        width = min(len(numbers_of(line)) for line in self.body)
        named = is_total(last[0])
        if not named and (len(rest) < fewest_unnamed or not is_number(last[0])):
            return self
        adds_up = all(_ends_in_total([line[-at] for line in self.body]) for at in range(1, width + 1))
        if named and not adds_up:
            raise InputError("The row of totals is not the sum of the rows above it.")
        return Printed(self.above, rest, self.spaced) if adds_up else self

    @property
    def _header_at(self) -> int:
        """pandas prints the title of the rows on a line of its own, under the headings. SPSS has blank cells there."""
        lone = len(self.above) > 1 and len(self.above[-1]) == 1 and len(self.above[-2]) > 1
        return len(self.above) - 1 - (lone and (not self.spaced or len(self.above[-1][0].split()) == 1))

    @property
    def header(self) -> Line:
        """Without the heading of the totals."""
        cells = self.above[self._header_at] if self.above else []
        if self.spaced and cells:
            cells = [*cells[:-1], re.sub(r"(?i)\s*\b(totals?|sum|all)$", "", cells[-1])]
        return [cell for cell in cells if cell and not is_total(cell)]

    def _has_totals(self, width: int) -> bool:
        named = any(is_total(cell.split()[-1]) for line in self.above[-2:] for cell in line[-1:])
        cells = [numbers_of(line)[-width - 1 :] for line in self.body]
        adds_up = all(len(own) > width and _ends_in_total(own) for own in cells)
        anywhere = named or any(map(is_total, self.above[self._header_at][-width:] if self.above else ()))
        if anywhere and not adds_up:
            raise InputError("The column of totals is not the sum of the counts before it. Each class needs a column.")
        return adds_up and (named or sorted(own[0] for own in cells) != sorted(self.header[-width:]))

    def _titles(self, corner: str) -> tuple[str, str]:
        """Of the rows and of the columns."""
        lines = [line for line in self.above[: self._header_at][-2:] if not re.search(r"\*|^Count$", line[0])]
        titles = [[cell for cell in line if not is_total(cell)] for line in lines]
        over = list(map(" ".join, titles))
        if self._header_at < len(self.above) - 1:
            return self.above[-1][0], corner or " ".join(over)
        if len(halves := re.split(r"\s*[\\/]\s*", corner)) == 2:
            return halves[0], halves[1]
        # SPSS and SAS put both titles on one line.
        if both := next((line for line in titles if len(line) == 2 and not self.spaced), None):
            return both[0], both[1]
        if re.search("[→:>]", corner):
            down, across = (re.search(rf"(\w+) ?{arrow}", corner) for arrow in "↓→")
            return down[1] if down else "", across[1] if across else ""
        # In spaced print, R puts the rows' title in the corner and pandas the columns'. Only R has a line above.
        return "" if self.spaced and not over else corner, " ".join(over[-1:])

    def block(self, width: int) -> Block | None:
        """With this many columns of counts, or None if the lines do not have that shape."""
        if not self.body:
            return None
        if min(len(numbers_of(line)) for line in self.body) < width:
            return None
        totals = self._has_totals(width)
        lines = [line[:-1] if totals else line for line in self.body]
        if {len(numbers_of(line)) - width for line in lines} - {0, 1}:
            return None
        names = [[cell for cell in line[:-width] if cell != "Count"] for line in lines]
        labels = tuple(" ".join(own if self.spaced else own[-1:]) for own in names)
        corner, headings = split_headings(self.header, width, labels, self.spaced)
        # A number between a row's name and its counts is part of the name only as in "Grade 1", "Grade 2".
        stems = {" ".join(own[:-1]) for own in names if len(own) > 1 and is_number(own[-1])}
        if self.spaced and len(stems) > 1 and not set(labels) <= set(headings):
            return None
        row_title, column_title = self._titles(corner)
        beside = [] if self.spaced else names[0][:-1]
        rows, columns = (
            Side.of(" ".join([row_title, *beside]), labels, len(lines)),
            Side.of(column_title, headings, width),
        )
        if size := rows.counts_everyone or columns.counts_everyone:
            raise InputError(f'"{size}" seems to count all the subjects. Each class needs counts of its own.')
        return Block([list(map(parse_count, line[-width:])) for line in lines], rows, columns)


def _without_shares(line: Line) -> Line:
    """SPSS gives percentages lines of their own, or a last column."""
    if numbers_of(line) and any(map(_SHARES.search, line)):
        return []
    cells = [cell for cell in line if not _SHARES.search(cell)]
    return cells[:-1] if cells and re.fullmatch(r"\d*[.,]\d\d?|0\.\d+", cells[-1]) else cells
