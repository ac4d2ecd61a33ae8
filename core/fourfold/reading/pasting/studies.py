"""A sheet with a row of four counts for each study."""

import re

from fourfold.errors import InputError
from fourfold.limits import MAX_STUDIES
from fourfold.project.typed import RowsAre, Studies, TypedTable
from fourfold.reading.pasting.block import numbers_of
from fourfold.reading.pasting.lines import Line, is_number, is_total, lines_of, separator_of
from fourfold.reading.pasting.printouts import cell_named
from fourfold.reading.vocabulary import word_set, words_of
from fourfold.stats.table.counts import Counts

STUDIES = word_set("study studies author authors trial paper publication citation site centre center cohort")
TESTS = word_set("test tests model models marker classifier assay method algorithm threshold cutoff reader")


def _headings(line: Line, spaced: bool) -> Line | None:
    """None unless it names each of the four cells once."""
    for cells in (line, " ".join(line).split()) if spaced else (line,):
        if sorted(filter(None, map(cell_named, cells))) == sorted(Counts._fields):
            return cells
    return None


def names_the_cells(start: str) -> bool:
    """Whether text starts as a sheet of studies does."""
    headings = re.split(r"[\t,;]", start.partition("\n")[0].replace('"', ""))
    return bool(_headings(headings, spaced=True))


def _rows_are(headings: Line) -> RowsAre:
    """A sheet with a column of studies and one of tests may hold several tests, so that settles nothing."""
    words = {word for heading in headings for word in words_of(heading)}
    studies, tests = bool(words & STUDIES), bool(words & TESTS)
    return "" if studies == tests else "studies" if studies else "tests"


def _aligned(line: Line, headings: Line, spaced: bool) -> Line:
    """In spaced print a name may have spaces in it, so the cells are matched to the headings from the right."""
    if spaced:
        line = " ".join(line).split()
        start = max(len(line) - len(headings) + 1, 1)
        return [" ".join(line[:start]), *line[start:]] if not cell_named(headings[0]) else line[-len(headings) :]
    if any(line[len(headings) :]):
        raise InputError(f'The row "{line[0]}" has more cells than there are headings.')
    return [*line, *[""] * len(headings)][: len(headings)]


def _study(line: Line, headings: Line) -> TypedTable:
    cells = {cell_named(heading): cell for heading, cell in zip(headings, line, strict=False)}
    others = [(heading, cell) for heading, cell in zip(headings, line, strict=False) if not cell_named(heading)]
    names = [cell for heading, cell in others if words_of(heading) & (STUDIES | TESTS | {"year", "name", "id"})]
    name = " ".join(names) or next((cell for _, cell in others if not is_number(cell)), "")
    return TypedTable(name.strip(), tuple(cells.get(cell, "") for cell in Counts._fields))


def _without_sum(rows: tuple[TypedTable, ...]) -> tuple[TypedTable, ...]:
    """A last row that has no name and adds up the others is not a study."""
    *others, last = [row.counts() or () for row in rows] or [()]
    is_sum = len(others) > 1 and not rows[-1].name and last == tuple(map(sum, zip(*others, strict=False)))
    return rows[:-1] if is_sum else rows


def limited(rows: tuple[TypedTable, ...]) -> tuple[TypedTable, ...]:
    if len(rows) > MAX_STUDIES:
        raise InputError(f"That makes {len(rows):,} studies. The limit is {MAX_STUDIES}.")
    return rows


def read_studies(text: str) -> Studies | None:
    """None unless a line of headings names TP, FN, FP and TN, in any order."""
    lines, spaced = lines_of(text, asides=True), not separator_of(text)
    for at, line in enumerate(lines[:-1]):
        if headings := _headings(line, spaced):
            if any(cell_named(heading) and "%" in heading for heading in headings):
                raise InputError("Those columns are headed as percentages. Paste the counts alone.")
            body = [own for own in lines[at + 1 :] if not is_total(own[0]) and sum(map(bool, own)) > 1]
            # R and pandas print no heading over the names of the rows.
            if (
                body
                and all(len(" ".join(own).split() if spaced else own) > len(headings) for own in body)
                and cell_named(headings[0])
            ):
                headings = ["", *headings]
            if spaced and len({len(numbers_of(own)) for own in body}) > 1:
                raise InputError("The rows differ in how many numbers they have. Paste them from a spreadsheet.")
            rows = _without_sum(tuple(_study(_aligned(own, headings, spaced), headings) for own in body))
            return Studies(limited(rows), _rows_are(headings)) if rows else None
    return None
