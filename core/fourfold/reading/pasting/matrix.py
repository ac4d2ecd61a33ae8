"""A pasted confusion matrix, read as four counts."""

from dataclasses import replace
from functools import lru_cache
from itertools import product

from fourfold.errors import InputError
from fourfold.project.typed import Pasted
from fourfold.reading.pasting import printouts
from fourfold.reading.pasting.block import Block, Printed, numbers_of
from fourfold.reading.pasting.headings import Side, positive_of, truth_side
from fourfold.reading.pasting.review import Answer, Choice, Review, positives_among, refuse_unknown
from fourfold.reading.spelling import key
from fourfold.stats.table.counts import Counts

MAX_CLASSES = 20
CELLS = {(True, True): "tp", (True, False): "fn", (False, True): "fp", (False, False): "tn"}
"""By whether the truth and the call are positive."""
AS_THE_GRID = "There are no headings, so the four counts are taken as the grid is laid out."
Flags = list[bool] | None


def _top_is_headings(printed: Printed) -> bool:
    """Classes called 0 and 1 make headings that look like counts."""
    top, *rest = map(numbers_of, printed.body)
    leads = [line[0] for line in rest[: len(top)] if len(line) > len(top)]
    if sorted(leads) == sorted(top):
        return True
    return len(printed.header) < 2 <= len(rest) and sorted(top) in (["0", "1"], ["1", "2"], ["-1", "1"])


def _printed_block(text: str) -> Block:
    printed = Printed.of(text)
    printed = printed.with_top_as_headings() if _top_is_headings(printed) else printed
    # A last row that happens to add up is a class like any other if the block is square only with it.
    for shape in (printed.without_total_row(2), printed):
        block = shape.block(len(shape.body)) if len(shape.body) > 1 else None
        # Without headings, a number before each row's counts is not known to be its label.
        if block and not (block.columns.bare and any(label.isdecimal() for label in block.rows.labels)):
            return block
    raise InputError(
        f"That has {len(printed.body)} rows of {len(numbers_of(printed.body[-1]))} counts, and the extra ones are not "
        "totals. A confusion matrix has as many rows as columns. Indeterminate results have a row of their own, "
        "and ordered categories go on Ratings."
    )


def _block(text: str) -> Block:
    block = printouts.nested_list(text) or printouts.weka(text) or _printed_block(text)
    if len(block.counts) > MAX_CLASSES:
        raise InputError(f"That matrix has {len(block.counts)} classes. The limit is {MAX_CLASSES}.")
    if any(len(set(side.keys)) < len(side.keys) for side in (block.rows, block.columns)):
        raise InputError("Two rows or two columns have the same heading, so they cannot be told apart.")
    return block


def _positives(block: Block, named: tuple[str, ...], classes: tuple[str, str]) -> tuple[Flags, Flags]:
    """Of the rows and of the columns. Calling one side's "no" positive turns the other side round too."""
    sides = block.rows, block.columns
    flags = [positives_among(side, named, classes) for side in sides]
    for own, other in ((0, 1), (1, 0)):
        usual, found = positive_of(sides[own].labels), flags[other]
        only_own = not set(map(key, named)) & set(sides[other].keys)
        if usual is not None and found and only_own and set(map(key, named)) & {sides[own].keys[1 - usual]}:
            flags[other] = [not flag for flag in found]
    return flags[0], flags[1]


def _class_choice(pasted: Pasted, side: Side, flags: Flags, names: tuple[str, str], kept: tuple[str, ...]) -> Choice:
    """`kept` are the positive labels of the other side. Of more than two classes, several can be positive."""
    several = len(side.labels) > 2
    chosen = {label for label in side.labels if key(label) in map(key, pasted.positive)} if several else set()
    answers = []
    for at, label in enumerate(side.labels):
        positive = [own for own in side.labels if own in chosen ^ {label}]
        # Making every class positive would leave nothing to compare with.
        positive = [label] if len(positive) == len(side.labels) else positive
        answers.append(Answer(label, bool(flags and flags[at]), replace(pasted, positive=(*kept, *positive))))
    question = f"Which of the {len(side.labels)} classes are positive?" if several else f"Which {names[1]} is positive?"
    return Choice(names[0], question, "positive", tuple(answers))


def _class_choices(pasted: Pasted, block: Block, rows: Flags, columns: Flags) -> list[Choice]:
    down, across = block.rows, block.columns
    both_worded = positive_of(down.labels) is not None and positive_of(across.labels) is not None
    if set(down.keys) == set(across.keys) or both_worded:
        return [_class_choice(pasted, across, columns, ("Positive is", "class"), ())]
    kept = [tuple(label for label in pasted.positive if key(label) in side.keys) for side in (down, across)]
    return [
        _class_choice(pasted, down, rows, ("Positive row is", "row"), kept[1]),
        _class_choice(pasted, across, columns, ("Positive column is", "column"), kept[0]),
    ]


def _class_names(block: Block, flags: list[bool]) -> tuple[str, str] | None:
    """Labels that both sides share name the classes."""
    if block.rows.bare or set(block.rows.keys) != set(block.columns.keys) or (block.remark and len(flags) == 2):
        return None
    positive, negative = (
        [label for label, flag in zip(block.rows.labels, flags, strict=True) if flag == side] for side in (True, False)
    )
    return " or ".join(positive), " or ".join(negative) if len(negative) < 3 else "the rest"


def _contested(pasted: Pasted, block: Block) -> bool:
    """caret takes the first class as positive unless told otherwise, so a "no" there may be a slip."""
    usual = positive_of(block.rows.labels)
    return (
        not pasted.positive
        and usual is not None
        and printouts.stated_positive(pasted.text) == block.rows.labels[1 - usual]
    )


def _with_what_is_stated(pasted: Pasted, block: Block) -> Pasted:
    if block.rows.bare and block.columns.bare and len(block.counts) == 2:
        truth_in = pasted.truth_in or truth_side(block.rows, block.columns) or "columns"
        return replace(pasted, truth_in=truth_in, positive=pasted.positive or block.rows.labels[:1])
    stated = printouts.stated_positive(pasted.text)
    heeded = stated in block.rows.labels and not _contested(pasted, block)
    return replace(
        pasted,
        truth_in=pasted.truth_in or truth_side(block.rows, block.columns),
        positive=pasted.positive or ((stated,) if heeded else ()),
    )


@lru_cache(maxsize=8)
def read_matrix(pasted: Pasted, classes: tuple[str, str] = ("Positive", "Negative")) -> Review[Counts]:
    if named := printouts.named_cells(pasted.text):
        grid = tuple((cell.upper(), f"{count:,}") for cell, count in named.items())
        return Review(Counts(**named), grid=grid, remark="Each count is named, so its place does not matter.")
    block = _block(pasted.text)
    refuse_unknown(pasted.positive, block.rows, block.columns)
    untouched, pasted = pasted == Pasted(pasted.text), _with_what_is_stated(pasted, block)
    rows, columns = (None, None) if _contested(pasted, block) else _positives(block, pasted.positive, classes)
    sides = (Answer(side, pasted.truth_in == side, replace(pasted, truth_in=side)) for side in ("rows", "columns"))
    choices = (
        Choice("The truth is in", "Is the truth in the rows or in the columns?", "truth-in", tuple(sides)),
        *_class_choices(pasted, block, rows, columns),
    )
    texts = [[f"{count:,}" for count in line] for line in block.counts]
    counts, names = None, None
    if rows and columns and pasted.truth_in:
        sums = dict.fromkeys(Counts._fields, 0)
        for r, c in product(range(len(rows)), repeat=2):
            cell = CELLS[(rows[r], columns[c]) if pasted.truth_in == "rows" else (columns[c], rows[r])]
            sums[cell] += block.counts[r][c]
            texts[r][c] += f" {cell.upper()}"
        counts, names = Counts(**sums), _class_names(block, rows)
    lines = (("", *block.columns.labels), *((label, *own) for label, own in zip(block.rows.labels, texts, strict=True)))
    as_the_grid = block.rows.bare and block.columns.bare and len(texts) == 2 and pasted.truth_in == "columns"
    return Review(counts, choices, lines, (AS_THE_GRID if as_the_grid else block.remark) * untouched, names)
