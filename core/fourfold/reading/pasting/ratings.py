"""A pasted table of ordered categories."""

import re
from dataclasses import replace
from functools import lru_cache

from fourfold.errors import InputError
from fourfold.project.typed import MAX_CATEGORIES, Pasted, RatingRow
from fourfold.reading import vocabulary
from fourfold.reading.pasting.block import Block, Printed, numbers_of
from fourfold.reading.pasting.headings import truth_side
from fourfold.reading.pasting.lines import is_number, is_total
from fourfold.reading.pasting.review import Answer, Choice, Review, positives_among, refuse_unknown
from fourfold.reading.spelling import key

SCALE = vocabulary.SCORE | vocabulary.TRUTH | {"grade", "category", "level", "stage", "result"}
AS_THE_GRID = "No headings name the classes, so the positives are taken to come first, as in the grid."
TOP_DOWN = "The categories score 1, 2, 3… from the top down."
UNRATED = {"missing", "unknown", "not done", "not available", "na", "n/a", "nan"}
MISSHAPEN = f"Paste 2 to {MAX_CATEGORIES} categories, each with a name if you like, its positives and its negatives."


def _top_is_headings(printed: Printed) -> bool | None:
    """None where classes called 0 and 1 cannot be told from a first category with those counts."""
    top, second, *rest = printed.body
    if len(printed.header) > 1 or not rest:
        return False
    lines = [line for line in printed.body if not is_total(line[0])]
    if len(numbers_of(second)) > 3 and len(lines) == 3:
        return len(numbers_of(top)) > 4 or len(top) < len(second) or not is_number(top[0])
    if sorted(numbers_of(top)) not in (["0", "1"], ["-1", "1"], ["1", "2"]):
        return False
    if len(top) < len(second) or (not is_number(top[0]) and is_number(second[0])):
        return True
    if is_number(top[0]) or "2" in top:
        return False
    return True if vocabulary.words_of(top[0]) & SCALE else None


def _across(printed: Printed) -> Block | None:
    """Two lines, one for each class."""
    printed = printed.without_total_row(2)
    if len(printed.body) != 2 or (most := min(len(numbers_of(line)) for line in printed.body)) < 3:
        return None
    narrower = printed.block(most - 1)
    labelled = narrower and sorted(narrower.rows.labels) == ["0", "1"] and bool(printed.header)
    totalled = narrower and not any(map(is_number, narrower.rows.labels))
    block = narrower if labelled or totalled else printed.block(most)
    return block.transposed() if block and len(block.counts[0]) > 2 else None


def _in_order(block: Block) -> Block:
    """Numbered categories that were sorted as text, 1, 10, 2, are put in order."""
    names = block.rows.labels
    if len(names) > 2 and all(re.fullmatch(r"[≥>≤<]=? ?[\d.]+", name) for name in names):
        raise InputError("Those rows look cumulative. Each subject must be counted in one category only.")
    if unrated := [name for name in names if key(name) in UNRATED]:
        raise InputError(f'"{unrated[0]}" is not a point on the scale. Paste the table without it.')
    if not all(map(str.isdecimal, names)) or list(map(int, names)) == sorted(map(int, names), reverse=True):
        return block
    order = sorted(range(len(names)), key=lambda at: int(names[at]))
    return replace(
        block,
        counts=[block.counts[at] for at in order],
        rows=replace(block.rows, labels=tuple(names[at] for at in order)),
    )


def _block(printed: Printed) -> Block:
    """With a row for each category."""
    down = printed.without_total_row(3)
    lines = [line for line in printed.body if not is_total(line[0])]
    wide = len(lines) == 2 or max(len(numbers_of(line)) for line in lines) > 4
    block = (_across(printed) if wide else None) or down.block(2)
    if not block or not 2 <= len(block.counts) <= MAX_CATEGORIES:
        raise InputError(MISSHAPEN)
    if len(block.counts) == 2 and truth_side(block.rows, block.columns) == "rows":
        block = block.transposed()
    return _in_order(block)


@lru_cache(maxsize=8)
def read_ratings(pasted: Pasted, classes: tuple[str, str] = ("Positive", "Negative")) -> Review[tuple[RatingRow, ...]]:
    printed, choices = Printed.of(pasted.text), []
    headed = _top_is_headings(printed)
    if headed is None:
        answers = (
            Answer(kind, pasted.top_row == kind, Pasted(pasted.text, top_row=kind)) for kind in ("headings", "counts")
        )
        choices.append(Choice("The top row holds", "Does the top row hold headings or counts?", "", tuple(answers)))
        if not pasted.top_row:
            return Review(None, tuple(choices), tuple(map(tuple, printed.body)))
    block = _block(printed.with_top_as_headings() if headed or pasted.top_row == "headings" else printed)
    side = block.columns
    refuse_unknown(pasted.positive, side)
    flags = positives_among(side, pasted.positive or side.labels[: side.bare], classes)
    answers = (
        Answer(label, bool(flags and flags[at]), replace(pasted, positive=(label,)))
        for at, label in enumerate(side.labels)
    )
    choices.append(Choice("Positive is", "Which class is positive?", "positive", tuple(answers)))
    names = ("",) * len(block.counts) if block.rows.bare else block.rows.labels
    roles = [
        f"{label}: {'positives' if flags[at] else 'negatives'}" if flags else label
        for at, label in enumerate(side.labels)
    ]
    grid = (("", *roles), *((name, f"{a:,}", f"{b:,}") for name, (a, b) in zip(names, block.counts, strict=True)))
    if not flags:
        return Review(None, tuple(choices), grid)
    first = flags.index(True)
    rows = tuple((name, str(line[first]), str(line[1 - first])) for name, line in zip(names, block.counts, strict=True))
    remark = AS_THE_GRID if side.bare and not pasted.positive else TOP_DOWN
    return Review(
        rows, tuple(choices), grid, remark, None if side.bare else (side.labels[first], side.labels[1 - first])
    )
