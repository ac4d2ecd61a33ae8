"""Pasted blocks of counts. Headings are heeded where they say which class is which, and totals are checked."""

import re

from fourfold.errors import InputError
from fourfold.project.parsing import parse_count
from fourfold.project.typed import MAX_CATEGORIES, Ratings, TypedTable

Block = list[list[str]]
_NEGATIVE = r"0|-|−|false|no|not|non\w*|neg|negatives?|absent|healthy|well|controls?|normal|benign"
_POSITIVE = r"1|\+|true|yes|pos|positives?|present|diseased?|sick|ill|cases?|abnormal|malignant"
_TOTAL = re.compile(r"(?i)(totals?|sum|all)\W*")


def split_block(text: str) -> Block:
    """The cells of pasted text: separated by tabs if it has any, else by semicolons, spaces or commas."""
    lines = [line for line in text.splitlines() if line.strip()]
    spaced = all(len(line.split()) > 1 for line in lines) and not re.search(r"[^\W\d],", text)
    separator = "\t" if "\t" in text else ";" if ";" in text else r",?\s+" if spaced else ","
    if separator == "," and len(lines) == 1 and re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", lines[0].strip()):
        return [[lines[0].strip()]]
    return [[cell.strip() for cell in re.split(separator, line if "\t" in text else line.strip())] for line in lines]


def _is_count(text: str) -> bool:
    """Whether a cell was meant as a count rather than as a heading."""
    return bool(re.fullmatch(r"[+−-]?\d[\d.,'’\s]*", text))


def _transposed(block: Block) -> Block:
    return [list(column) for column in zip(*block, strict=True)]


def _rectangle(text: str) -> Block:
    """Short rows lack their corner, so they are filled on the left."""
    rows = split_block(text)
    width = max(map(len, rows), default=0)
    return [[""] * (width - len(row)) + row for row in rows]


def _negative_first(headings: list[str], classes: tuple[str, str]) -> bool:
    def side(heading: str) -> int:
        own = [name.casefold() for name in classes]
        if heading.casefold() in own:
            return 1 - 2 * own.index(heading.casefold())
        words = re.findall(r"\w+|[+−-]$", heading.lower())
        return next(
            (s for s, form in ((-1, _NEGATIVE), (1, _POSITIVE)) if any(re.fullmatch(form, w) for w in words)), 0
        )

    return side(headings[0]) < side(headings[1])


def _adds_up(line: list[str]) -> bool:
    return all(map(_is_count, line)) and sum(map(parse_count, line[:-1])) == parse_count(line[-1])


def pasted_table(text: str, name: str, classes: tuple[str, str]) -> TypedTable:
    """From a 2×2 block, laid out like the grid unless its headings say otherwise."""
    rows = _rectangle(text)
    top = next((r for r, row in enumerate(rows) if sum(map(_is_count, row)) >= 2), len(rows))
    body = rows[top:]
    # Classes called 1 and 0 make headings that look like counts.
    numbered = len(body) > 2 and len(body[0]) > 2 and sorted(body[0][1:3]) == sorted(row[0] for row in body[1:3])
    numbered = numbered and not _adds_up(body[0])
    top += numbered
    body = [row for row in rows[top:] if sum(map(_is_count, row)) >= 2]
    left = 1 if numbered else max((next(c for c, cell in enumerate(row) if _is_count(cell)) for row in body), default=0)
    block = [row[left:] for row in body]
    if not (2 <= len(block) <= 3 and 2 <= len(block[0]) <= 3):
        raise InputError("Paste two rows of two counts, laid out as in the grid.")
    if not all(_adds_up(line) for line in (*block, *_transposed(block)) if len(line) == 3):
        raise InputError("The pasted block is larger than 2×2, and its last row or column is not a total.")
    across = rows[top - 1][left:] if top else ["", ""]
    down = [" ".join(row[:left]) for row in body]
    block = [row[:2][:: -1 if _negative_first(across, classes) else 1] for row in block[:2]]
    block = block[:: -1 if _negative_first(down, classes) else 1]
    above = " ".join(cell for row in rows[:top] for cell in row[left:])
    if re.search(r"(?i)\b(actual|truth|reference)", " ".join(down)) or re.search(
        r"(?i)\b(predict|called|test\b)", above
    ):
        block = _transposed(block)
    return TypedTable(name, (block[0][0], block[1][0], block[0][1], block[1][1]))


def pasted_ratings(text: str, classes: tuple[str, str]) -> Ratings:
    """From two columns of counts or two rows of them, positives first unless the headings say otherwise."""

    def without_totals(block: Block) -> Block:
        return [row for row in block if not _TOTAL.fullmatch(row[0])]

    rows = _rectangle(text)
    rows = _transposed(without_totals(_transposed(without_totals(rows))))
    if 2 <= len(rows) <= 3 and len(rows[0]) > 3 and not all(_adds_up(row[-3:]) for row in rows):
        rows = _transposed(rows)
    headed = bool(rows) and (not any(map(_is_count, rows[0][-2:])) or (not rows[0][0] and len(rows[0]) > 2))
    if len(rows) > 2 and len(rows[0]) > 2 and not headed and all(_adds_up(row[-3:]) for row in rows):
        rows = [row[:-1] for row in rows]
    swapped, rows = headed and len(rows[0]) > 1 and _negative_first(rows[0][-2:], classes), rows[headed:]
    if len(rows) > 3 and not any(rows[-1][:-2]) and all(map(_adds_up, _transposed(rows)[-2:])):
        rows.pop()
    if not 2 <= len(rows) <= MAX_CATEGORIES or len(rows[0]) not in (2, 3):
        raise InputError(
            f"Paste 2 to {MAX_CATEGORIES} categories, each with a name if you like, its positives and its negatives."
        )
    return Ratings(tuple((row[0] if len(row) == 3 else "", row[swapped - 2], row[-1 - swapped]) for row in rows))
