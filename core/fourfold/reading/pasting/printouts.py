"""Printouts with a fixed form of their own."""

import re
from dataclasses import replace

from fourfold.errors import InputError
from fourfold.project.parsing import parse_count
from fourfold.reading.pasting.block import Block
from fourfold.reading.pasting.headings import Side
from fourfold.reading.pasting.lines import is_number, lines_of

CELL_NAMES = {
    "tp": r"tp|true[ _-]?pos(?:itives?)?",
    "fn": r"fn|false[ _-]?neg(?:atives?)?",
    "fp": r"fp|false[ _-]?pos(?:itives?)?",
    "tn": r"tn|true[ _-]?neg(?:atives?)?",
}
SEVERAL = "That names the counts of more than one table. Paste one at a time, or give each a row under TP, FN, FP, TN."
_COUNT = r"(?<![\d.])(\d{1,3}(?:,\d{3})+|\d+)(?![\d%]|\.\d)"


def cell_named(heading: str) -> str | None:
    """`tp`, `fn`, `fp` or `tn`."""
    plain = re.sub(r"\s*\(.*\)", "", heading.strip().lower())
    return next((cell for cell, name in CELL_NAMES.items() if re.fullmatch(name, plain)), None)


def _found(text: str, form: str) -> dict[str, int] | None:
    counts = {
        cell: set(re.findall(form.format(name=name, count=_COUNT), text, re.IGNORECASE))
        for cell, name in CELL_NAMES.items()
    }
    if not all(counts.values()):
        return None
    if any(len(own) > 1 for own in counts.values()):
        raise InputError(SEVERAL)
    return {cell: parse_count(own.pop()) for cell, own in counts.items()}


def _under_names(text: str) -> dict[str, int] | None:
    """Each name has its count in the cell under it."""
    lines, found = [list(filter(None, line)) for line in lines_of(text)], {}
    for names, counts in zip(lines[::2], lines[1::2], strict=False):
        headings = names if len(names) > 1 else names[0].split()
        for heading, count in zip(reversed(headings), reversed(counts), strict=False):
            if (cell := cell_named(heading)) and is_number(count):
                found[cell] = parse_count(count)
    return found if len(found) == 4 else None


def named_cells(text: str) -> dict[str, int] | None:
    """From text such as `TP = 35, FP = 10…` or `35 true positives…`."""
    after = _found(text, r"""\b(?:{name})\b(?: ?\([A-Z]{{2}}\))?["']?[ \t=:(|,]*(?:n ?= ?)?{count}""")
    before = _found(text, r"{count} ?\(?(?:{name})\b")
    side_by_side = all(re.search(rf"(?im)^({name})\W+\d+[\t ,;]+\d+\s*$", text) for name in CELL_NAMES.values())
    repeated = all(len(re.findall(rf"(?i)\b({name})\b", text)) > 1 for name in CELL_NAMES) and not (after or before)
    if (side_by_side and not re.search(r"\d,\d{3}", text)) or repeated:
        raise InputError(SEVERAL)
    if after and before and after != before:
        raise InputError("It is unclear whether each count goes with the name before it or after it. Use TP = 35.")
    return after or before or _under_names(text)


def _square(counts: list[list[str]], labels: tuple[str, ...], remark: str) -> Block:
    if len(counts) < 2 or any(len(line) != len(counts) for line in counts):
        raise InputError("A confusion matrix has as many rows as columns, and at least two.")
    numbers = [list(map(parse_count, line)) for line in counts]
    return Block(numbers, Side("actual", labels), Side("predicted", labels), remark)


def nested_list(text: str) -> Block | None:
    """scikit-learn's `confusion_matrix`, printed or as its repr."""
    if not (whole := re.search(r"\[\s*\[[\d\s.,\[\]e+-]*\]\s*,?\s*\]", text)):
        return None
    counts = [re.findall(r"[\d.e+-]+", line) for line in re.findall(r"\[([^\[\]]*)\]", whole[0])]
    remark = "Read as scikit-learn prints it: the truth in rows, and the classes in sorted order."
    block = _square(counts, tuple(map(str, range(len(counts)))), remark)
    if re.search(r"(?i)\b(rows?|columns?)\b", text):
        # A caption speaks of the layout, so the convention is not relied on.
        return Block(block.counts, replace(block.rows, title=""), replace(block.columns, title=""))
    return block


def weka(text: str) -> Block | None:
    _, marked, table = text.partition("<-- classified as")
    if not marked:
        return None
    lines = re.findall(r"(?m)^([\d ]+)\|\s*[a-z]+ = (.+?)\s*$", table)
    return _square([counts.split() for counts, _ in lines], tuple(label for _, label in lines), "")


def stated_positive(text: str) -> str:
    """The class that caret's summary calls positive."""
    found = re.search(r"'Positive' Class ?: (.+)", text)
    return found[1].strip() if found else ""
