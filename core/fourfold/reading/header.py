"""Finding the header among title rows, and naming the columns."""

import re
from collections import Counter
from statistics import median

from fourfold.errors import InputError
from fourfold.reading.cells import is_missing, key, looks_numeric, tidy

Rows = list[list[str]]
SEARCHED_ROWS = 100
JUDGED_COLUMNS = 60
LAST_ROWS = 12
"""How many closing rows are searched for a summary."""
_SUMMARY = re.compile(
    r"((grand |sub)?totals?|sum|mean|average|median|min(imum)?|max(imum)?|sd|st(d|dev)\.?"
    r"|summe|gesamt|mittelwert|totale|moyenne)(\s*[:(].*)?"
)


def find_header(rows: Rows) -> int:
    """The header's row number, or 0 if the data start without one.

    A heading is unlike the cells under it: a word above numbers, or a one-off above labels that repeat.
    """
    filled = {
        number: cells
        for number, row in enumerate(rows[: 3 * SEARCHED_ROWS], 1)
        if (cells := {c: text for c, text in enumerate(row[:JUDGED_COLUMNS]) if not is_missing(text)})
    }
    if not filled:
        return 0
    usual = median(len(cells) for cells in list(filled.values())[len(filled) // 2 :])
    wide = {number: cells for number, cells in filled.items() if len(cells) >= min(max(usual / 2, 2), usual)}
    keys = {c: Counter(key(cells[c]) for cells in wide.values() if c in cells) for c in range(JUDGED_COLUMNS)}
    numeric = {
        c: sum(n for text, n in seen.items() if looks_numeric(text)) * 2 >= seen.total() for c, seen in keys.items()
    }

    def unlike(cells: dict[int, str]) -> int:
        words = [c for c, text in cells.items() if not looks_numeric(text)]
        above_numbers = sum(numeric[c] for c in words)
        one_off = sum(
            not numeric[c] and keys[c][key(cells[c])] == 1 and len(keys[c]) < 0.8 * keys[c].total() for c in words
        )
        return above_numbers + one_off

    candidates: dict[int, int] = {}
    for number, cells in list(wide.items())[:SEARCHED_ROWS]:
        if not (score := unlike(cells)):
            break
        candidates[number] = score
    if not candidates:
        first, cells = next(iter(wide.items()))
        is_data = any(looks_numeric(text) or keys[c][key(text)] > 2 for c, text in cells.items())
        return 0 if is_data else first
    best = [number for number, score in candidates.items() if score == max(candidates.values())]
    # Units or a stray word can tie with the header from below, and a title from above. A title is set off, though.
    return next((n for n in best if n + 1 in filled and not rows[n - 1][0].rstrip().endswith(":")), best[-1])


def column_names(headings: list[str], width: int) -> list[str]:
    """One distinct name for each column. Repeated headings are all numbered, so that none is picked by accident."""
    names = [tidy(headings[c] if c < len(headings) else "") or f"Column {c + 1}" for c in range(width)]
    repeats, seen = Counter(map(key, names)), Counter[str]()
    for c, name in enumerate(names):
        if repeats[key(name)] > 1:
            seen[key(name)] += 1
            names[c] = f"{name} ({seen[key(name)]})"
    return names


def check_totals(last_rows: dict[int, list[str]], sample: dict[int, list[str]], names: list[str]) -> None:
    """Refuses a closing row of totals, which would otherwise count as a subject."""
    rows = (sample | last_rows).values()
    for number, row in last_rows.items():
        c, text = next(((c, text) for c, text in enumerate(row[: len(names)]) if text.strip()), (0, ""))
        # A word that recurs in its column is a label.
        if _SUMMARY.fullmatch(key(text)) and sum(key(text) == key("".join(other[c : c + 1])) for other in rows) == 1:
            raise InputError(
                f'Row {number:,} looks like a summary, not a subject: column "{names[c]}" says "{tidy(text)}". '
                f"Delete it, or set the last row to {number - 1} (--last-row).",
            )
