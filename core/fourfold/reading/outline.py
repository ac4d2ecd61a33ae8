"""Where the table lies among a sheet's rows. Rows at its edges that fit none of its columns are not data."""

import re
from collections import Counter
from dataclasses import dataclass
from statistics import median

from fourfold.errors import InputError, Remedy
from fourfold.project.origin import Layout
from fourfold.reading.profile import Filled, Profile, filled_cells
from fourfold.reading.spelling import is_missing, key, tidy
from fourfold.sentences import counted, quoted

Rows = dict[int, list[str]]
"""By row number."""

SEARCHED_ROWS = 100
JUDGED_ROWS = 300
LAST_ROWS = 30
"""How many closing rows are searched for notes and summaries."""
_SUMMARY = re.compile(
    r"((grand |sub)?totals?|sum|mean|average|median|min(imum)?|max(imum)?|st(d|dev)\.?"
    r"|summe|gesamt|mittelwert|totale|moyenne)(\s*[:(].*)?"
)


def is_blank(row: list[str]) -> bool:
    return not "".join(row).strip()


def _could_head(profile: Profile, row: Filled) -> bool:
    fit = profile.fit(row)
    if fit.words_over_numbers:
        return fit.telling <= fit.words_over_numbers or all(text.isdecimal() for text in list(row.values())[1:])
    return not fit.telling if fit.one_offs else not fit.fitting


def _find_header(rows: Rows, filled: dict[int, Filled], profile: Profile) -> int:
    """Of the rows above the data, the one that is least like them; 0 if the data start at once."""
    usual = median(len(row) for row in list(filled.values())[len(filled) // 2 :])
    wide = [number for number, row in filled.items() if len(row) >= min(max(usual / 2, 2), usual)][:SEARCHED_ROWS]
    leading = next((at for at, number in enumerate(wide) if not _could_head(profile, filled[number])), len(wide))
    # A block of metadata can look like data, but a blank row sets the table off from it.
    set_off = [n for n in wide[leading:30] if n - 1 not in filled and n + 1 in wide and profile.is_stray(filled[n])]
    candidates = wide[:leading] + [number for number in set_off if not profile.is_stray(filled[number + 1])][:1]

    def merit(number: int) -> tuple[int, bool]:
        fit = profile.fit(filled[number])
        is_title = number + 1 not in filled or rows[number][0].rstrip().endswith(":")
        return fit.words_over_numbers + fit.one_offs - fit.fitting, not is_title

    return max(candidates, key=merit, default=0)


def _spanning(upper: list[str], lower: list[str]) -> list[str]:
    """The headings of a header in two rows, where an upper one spans several lower ones."""
    repeats, above, headings = Counter(map(key, lower)), "", []
    for top, bottom in zip(upper, lower, strict=True):
        above = top if top.strip() or not bottom.strip() else above
        own_enough = bottom.strip() and (repeats[key(bottom)] == 1 or key(bottom) == key(above))
        headings.append(bottom if own_enough else f"{above} {bottom}")
    return headings


def _unnamed(headings: list[str]) -> int:
    return len(headings) - len(set(map(key, headings)) - {""})


def column_names(headings: list[str], width: int) -> list[str]:
    """One distinct name for each column. Repeated headings are all numbered, so that none is picked by accident."""
    names = [tidy(headings[c] if c < len(headings) else "") or f"Column {c + 1}" for c in range(width)]
    while len(repeats := Counter(map(key, names))) < width:
        seen = Counter[str]()
        for c, name in enumerate(names):
            if repeats[key(name)] > 1:
                seen[key(name)] += 1
                names[c] = f"{name} ({seen[key(name)]})"
    return names


def _padded(row: list[str], width: int) -> list[str]:
    return (row + [""] * width)[:width]


def _number(text: str) -> float | None:
    try:
        return None if is_missing(text) else float(text.replace(",", "."))
    except ValueError:
        return None


def _holds_the_extremes(row: list[str], others: list[list[str]], sign: int) -> bool:
    """What tells a row of maxima or minima from a patient named Max or Min."""
    for c, text in enumerate(row):
        if (own := _number(text)) is not None:
            column = (_number(other[c]) for other in others if c < len(other))
            if any(value is not None and sign * value > sign * own for value in column):
                return False
    return True


@dataclass(frozen=True)
class Outline:
    header_row: int
    header: list[str]
    """As written."""
    names: list[str]
    first_rows: Rows
    notices: list[str]

    @property
    def first_row(self) -> int:
        return next(iter(self.first_rows))

    def is_header(self, row: list[str]) -> bool:
        """Whether the header stands here again, as it does where files were joined end to end."""
        if not self.header or self.header[-1] not in row:
            return False
        return list(filter(None, map(key, row))) == list(filter(None, map(key, self.header)))

    def _refuse_summary(self, closing: Rows, others: list[list[str]]) -> None:
        for number, row in closing.items():
            c, word = next((c, key(text)) for c, text in enumerate(row) if text.strip())
            # A word that recurs in its column is a label.
            if not _SUMMARY.fullmatch(word) or sum(key("".join(other[c : c + 1])) == word for other in others) > 1:
                continue
            sign = {"max": 1, "min": -1}.get(word)
            if sign is None or _holds_the_extremes(row, others, sign):
                raise InputError(
                    f'Row {number:,} looks like a summary, not a subject: it says "{tidy(row[c])}".',
                    remedies=[Remedy(f"End the data at row {number - 1:,}", "last-row", str(number - 1))],
                )

    def notes_among(self, closing: Rows) -> list[int]:
        """Which of the last rows are notes under the table. A summary, which could pass for a subject, is refused."""
        known = dict(list(self.first_rows.items())[:JUDGED_ROWS]) | closing
        profile, notes = Profile(filter(None, map(filled_cells, known.values()))), []
        for number in reversed(closing):
            row = closing[number]
            # A comma splits a note such as "Source: the laboratory, 2024" into cells that could fit.
            is_prose = len(row) != len(self.names) and len(row[0].split()) > 1 and number - 1 not in closing
            if number == self.first_row or not (is_prose or profile.is_stray(filled_cells(row))):
                break
            notes.append(number)
        self._refuse_summary({n: row for n, row in closing.items() if n not in notes}, list(known.values()))
        return notes[::-1]


def skipped_notice(rows: Rows, place: str) -> list[str]:
    """For rows at an edge of the table that were not read as data."""
    if not rows:
        return []
    number, row = next(iter(rows.items()))
    text = quoted([" ".join(filter(None, dict.fromkeys(map(tidy, row))))])
    return [f"Not read as data: {counted(len(rows), 'row')} {place} the table, from row {number:,}, {text}."]


def _headings(rows: Rows, header: int, neighbours: list[int], width: int) -> tuple[list[str], int]:
    """The header's texts and its last row, taking in a neighbouring row where that names more of the columns."""
    own = _padded(rows[header], width)
    for other in neighbours:
        upper, lower = (_padded(rows[number], width) for number in sorted((header, other)))
        # One text in the first column is a title, and spans nothing.
        spans = any(text.strip() and text != upper[0] for text in upper[1:])
        if spans and _unnamed(both := _spanning(upper, lower)) < _unnamed(own):
            return both, max(header, other)
    return own, header


def find_outline(sheet: list[list[str]], asked: Layout) -> Outline:
    """From the first rows of a sheet or a file."""
    rows = {number: row for number, row in enumerate(sheet[: asked.last_row], 1) if not is_blank(row)}
    judged = list(rows)[: JUDGED_ROWS + (asked.header_row or 0)]
    filled = {number: cells for number in judged if (cells := filled_cells(rows[number]))}
    profile = Profile(filled.values())
    header = _find_header(rows, filled, profile) if asked.header_row is None and filled else asked.header_row or 0
    below = [number for number in rows if number > header]
    if not below:
        return Outline(header, [], [], {}, [])
    written = rows.get(header, [])
    # R leaves out the heading above its row names, which are all different.
    one_more = all(len(rows[n]) == len(written) + 1 for n in below) and any(rows[n][-1] for n in below)
    if written and one_more and len({rows[n][0] for n in below}) == len(below):
        rows[header] = ["", *written]
    first = rows.get(header) or rows[below[0]]
    table = [rows[number] for number in rows if number >= header]
    width = next((c + 1 for c in reversed(range(len(first))) if any(c < len(r) and r[c].strip() for r in table)), 1)
    strays = {number for number, cells in list(filled.items())[:SEARCHED_ROWS] if profile.is_stray(cells)}
    headings, last = list[str](), header
    if written:
        headings, last = _headings(rows, header, [n for n in (header + 1, header - 1) if n in strays], width)
    start = next((number for number in below if number not in strays), below[0])
    skipped = {number: row for number, row in rows.items() if number < start and number not in (header, last)}
    notices = skipped_notice(skipped, "at the top of")
    if not header:
        notices.append(f"No header row was found, so row {start:,} is read as data.")
    outline = Outline(header, written[:width], column_names(headings, width), {}, notices)
    outline.first_rows.update(
        (n, _padded(row, width)) for n, row in rows.items() if n >= start and not outline.is_header(row)
    )
    return outline
