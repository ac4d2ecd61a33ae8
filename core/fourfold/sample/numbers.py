"""A column of numbers as people write them. What its cells mean is decided from the whole column, and from it alone."""

import math
import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fourfold.errors import Cell, InputError, Remedy
from fourfold.project.design import Design, Role
from fourfold.reading.cells import TEXT, Cells, as_numpy
from fourfold.reading.spelling import MISSING, NUMBER_FORMS, UNCALCULATED, key, looks_numeric
from fourfold.sample.column import Column
from fourfold.sample.sample import Mask
from fourfold.sentences import counted
from fourfold.stats.result import Floats

SIGNS = {-1: "^[<≤]", 1: "^[>≥]"}
_RESPELLINGS = (("[\u00a0\u202f\u2009]", " "), ("[−–]", "-"), ("’", "'"), ("∞", "inf"), ("[\u200b\ufeff]", ""))


@dataclass(frozen=True)
class Numbers:
    """`values` is NaN where missing. `coded` marks the values that the user left out; `worded`, those in words."""

    values: Floats
    coded: Mask | None = None
    worded: Mask | None = None
    below: float | None = None
    above: float | None = None
    beyond: tuple[str, str] = ("", "")
    notices: tuple[str, ...] = ()


def _cleaned(words: Any) -> Any:
    words = pc.utf8_lower(words)
    if not pc.all(pc.string_is_ascii(words), min_count=0).as_py():
        # NFKC would turn 10² into 102, so only texts with full-width characters go through it.
        wide = pc.match_substring_regex(words, "[\uff01-\uff5e\u3000]")
        words = pc.if_else(wide, pc.utf8_normalize(words, "NFKC"), words)
        for old, new in _RESPELLINGS:
            words = pc.replace_substring_regex(words, old, new)
    return pc.utf8_trim(words, " \t\r\n'\"=")


def _matches(words: Any, pattern: str) -> Mask:
    found: Mask = as_numpy(pc.match_substring_regex(words, pattern))
    return found


def as_number(text: str) -> float | None:
    """A code that the user named, if it is a plain number."""
    plain = key(text).replace(",", ".")
    return float(plain) if re.fullmatch(r"-?\d+(\.\d+)?", plain) else None


class _Reader:
    """Works on the column's different words, and only then on its rows."""

    def __init__(self, column: Column, design: Design, within: Mask) -> None:
        self.column, self.design, self.within = column, design, within
        cells = column.cells
        self.words = _cleaned(cells.words)
        self.digits = pc.utf8_trim(self.words, "<>≤≥=%$€£ ")
        self.unnumbered = np.ones(cells.length, bool) if cells.numbers is None else np.isnan(cells.numbers)
        occurs = np.zeros(len(cells.words) + 1, bool)
        assert cells.codes is not None
        occurs[cells.codes[self.unnumbered]] = True
        self.unread = occurs[:-1] & ~self.among([*MISSING, "null", *cells.absent])
        self.word_values = np.full(len(cells.words), np.nan)

    def among(self, texts: list[str]) -> Mask:
        spellings = pa.concat_arrays([_cleaned(pa.array(texts, TEXT)), pa.array(map(key, texts), TEXT)])
        found: Mask = as_numpy(pc.is_in(self.words, spellings))
        return found

    def rows(self, words: Mask) -> Mask:
        return self.column.rows_with(words) & self.unnumbered & self.within

    def first(self, words: Mask) -> int | None:
        """The first row that matters and holds one of these words."""
        return int(rows.argmax()) if words.any() and (rows := self.rows(words)).any() else None

    def settle(self, texts: list[str], value: float) -> Mask:
        """Gives these words a value that the user stated."""
        own = self.among(texts) & self.unread
        self.word_values[own] = value
        self.unread &= ~own
        return own

    def _mark(self, fits: dict[str, Mask]) -> str:
        """The decimal mark that the column shows; else the user's, where any cell can be read two ways."""
        cells = self.column.cells
        only = {mark: fits[mark] & ~fits[other] & self.unread for mark, other in (".,", ",.")}
        shown = set(cells.marks) | {mark for mark, words in only.items() if words.any()}
        if shown:
            return max(
                shown, key=lambda mark: (mark in cells.marks, np.count_nonzero(self.column.rows_with(only[mark])))
            )
        if self.design.decimal:
            return self.design.decimal
        marked = self.unread & fits["."] & _matches(self.digits, "[.,]")
        has_whole = not self.unnumbered.all() or (self.unread & _matches(self.digits, "^[+-]?[0-9]+$")).any()
        # A program that prints three decimals prints them in every cell, so whole numbers suggest thousands.
        if cells.point_presumed and not has_whole:
            marked &= _matches(self.digits, ",")
        if (position := self.first(marked)) is None:
            return "."
        text = self.column.text(position)
        as_fraction, as_thousands = text.replace(",", "."), re.sub("[.,]", "", text)
        point, comma = (as_fraction, as_thousands) if "." in text else (as_thousands, as_fraction)
        readings = Remedy(f"It is {point}", "decimal", "point"), Remedy(f"It is {comma}", "decimal", "comma")
        raise self.column.refusal(position, "can be read two ways.", *readings)

    def _not_a_number(self, position: int, other_mark: bool) -> InputError:
        column, text = self.column, self.column.text(position)
        correct, scoped = column.correction_at(position), f"{column.name}={text}"
        if text == UNCALCULATED:
            return uncalculated(column, position)
        if other_mark:
            return column.refusal(position, "has a different decimal mark from the rest of the column.", correct)
        leave_out = Remedy("Leave it out", "exclude", scoped)
        if self.unnumbered.all() and np.isnan(self.word_values).all() and not any(map(str.isdecimal, text)):
            return column.refusal(
                position,
                "is not a number.",
                Remedy("Put the words in order", "order", f"{column.name}=…", Cell(column.name, position)),
            )
        if any(map(str.isdecimal, text)) or column.name not in self.design.scores:
            return column.refusal(position, "is not a number.", correct, leave_out)
        ends = (
            Remedy("It is above every number", "highest", scoped),
            Remedy("It is below every number", "lowest", scoped),
        )
        return column.refusal(
            position,
            "is not a number. If it is a result, leaving it out biases the figures.",
            *ends,
            correct,
            leave_out,
        )

    def parse(self) -> None:
        """Reads the words that are left as numbers."""
        fits = {mark: _matches(self.digits, form) for mark, form in NUMBER_FORMS.items()}
        mark = self._mark(fits)
        digits = pc.if_else(pa.array(self.unread & fits[mark]), self.digits, None)
        digits = pc.replace_substring_regex(digits, "[ '.]" if mark == "," else "[ ',]", "")
        digits = pc.replace_substring(digits, ",", ".")
        percent = self.unread & _matches(self.words, "%$")
        # Shifting the exponent gives the same double as typing the fraction, which dividing would not.
        shifted = percent & ~_matches(self.digits, "[ei]")
        digits = pc.if_else(
            pa.array(shifted), pc.replace_substring_regex(digits, "$", "e-2", max_replacements=1), digits
        )
        values = as_numpy(digits.cast(pa.float64()))
        self.word_values[self.unread] = np.where(percent & ~shifted, values / 100, values)[self.unread]
        if (position := self.first(self.unread & ~fits[mark])) is not None:
            assert self.column.cells.codes is not None
            word = self.column.cells.codes[position]
            raise self._not_a_number(position, fits["."][word] or fits[","][word])
        numbers = self.column.cells.numbers
        has_plain = (np.abs(values[self.unread & ~percent]) > 0).any() or (
            numbers is not None and (np.abs(numbers) > 0).any()
        )
        if has_plain and (position := self.first(percent)) is not None:
            complaint = "is a percentage, but other values in the column are not."
            raise self.column.refusal(position, complaint, self.column.correction_at(position))

    def values(self) -> Floats:
        cells = self.column.cells
        values = np.full(cells.length, np.nan) if cells.numbers is None else cells.numbers.copy()
        assert cells.codes is not None
        values[self.unnumbered] = np.append(self.word_values, np.nan)[cells.codes[self.unnumbered]]
        return values

    def rank_limits(self, values: Floats) -> tuple[dict[int, float], list[str]]:
        """Moves `<x` and `>x` just past their limit, provided that no measured value lies beyond it."""
        words = {side: self.unread & _matches(self.words, sign) for side, sign in SIGNS.items()}
        if not any(own.any() for own in words.values()):
            return {}, []
        sides = {side: self.rows(own) & ~np.isnan(values) for side, own in words.items()}
        limits, notices = {}, []
        for side, rows in sides.items():
            if not len(positions := np.flatnonzero(rows)):
                continue
            innermost = int(positions[np.argmin(side * values[positions])])
            limits[side] = limit = float(values[innermost])
            text, passes = self.column.text(innermost), values < limit if side < 0 else values > limit
            if (passes & np.isfinite(values) & self.within & ~rows).any():
                raise self.column.refusal(
                    innermost,
                    f"cannot be ranked, since measured values are {'under' if side < 0 else 'over'} that limit too.",
                    self.column.correction_at(innermost),
                    Remedy("Leave it out", "exclude", f"{self.column.name}={text}"),
                )
            notices.append(
                f'"{self.column.name}" has {counted(len(positions), "value")} like "{text}", '
                f"ranked as a tie {'below' if side < 0 else 'above'} every measured value."
            )
        for side, limit in limits.items():
            values[sides[side]] = math.nextafter(limit, side * math.inf)
        return limits, notices


def uncalculated(column: Column, position: int) -> InputError:
    return InputError(
        f"{column.frame.where(position, column.name)} is a formula with no stored value. "
        "Open the workbook in Excel or LibreOffice and save it, so that its formulas are calculated."
    )


def _ranks(column: Column, design: Design, within: Mask, excluded: list[str]) -> Numbers:
    """Words, numbers among them, as 1, 2, 3… in the user's order."""
    words, codes = column.cells.distinct
    as_words = Column(column.frame, column.name, Cells(len(codes), None, codes, words, absent=column.cells.absent), {})
    reader = _Reader(as_words, design, within)
    coded = reader.rows(reader.settle(excluded, math.nan))
    for rank, word in enumerate(design.order_of(column.name), 1):
        reader.settle([word], rank)
    if (position := reader.first(reader.unread)) is not None:
        remedies = (
            Remedy("Change the order", "order", f"{column.name}=…", Cell(column.name, position)),
            column.correction_at(position),
        )
        leave_out = Remedy("Leave it out", "exclude", f"{column.name}={column.text(position)}")
        raise column.refusal(position, "has no place in the order.", *remedies, leave_out)
    return Numbers(reader.values(), coded, coded)


def _numbered(values: Floats, excluded: list[str]) -> Mask | None:
    """The rows that hold a number which the user left out."""
    codes = [number for text in excluded if (number := as_number(text)) is not None]
    return rows if codes and (rows := np.isin(values, codes)).any() else None


def read_numbers(column: Column, design: Design, within: Mask, excluded: list[str]) -> Numbers:
    """A cell that cannot be read is refused only if it is `within` the rows that matter."""
    cells, name = column.cells, column.name
    if design.order_of(name):
        return _ranks(column, design, within, excluded)
    if len(cells.marks) > 1:
        raise InputError(f'"{name}" has both points and commas as decimal marks. Use one mark.')
    if cells.codes is None:
        values = np.full(cells.length, np.nan) if cells.numbers is None else cells.numbers
        coded = _numbered(values, excluded)
        return Numbers(values if coded is None else np.where(coded, np.nan, values), coded)
    reader = _Reader(column, design, within)
    worded = reader.rows(reader.settle([text for text in excluded if not looks_numeric(text)], math.nan))
    coded = worded | reader.rows(reader.settle(excluded, math.nan))
    beyond, notices = [], []
    for role, value, way in ((Role.LOWEST, -math.inf, "below"), (Role.HIGHEST, math.inf, "above")):
        rows = reader.rows(reader.settle(design.values(role, name), value))
        beyond.append(column.text(int(rows.argmax())) if rows.any() else "")
        if beyond[-1]:
            amount = counted(int(np.count_nonzero(rows)), "value")
            notices.append(f'"{name}" has {amount} like "{beyond[-1]}", ranked as a tie {way} every number.')
    reader.parse()
    values = reader.values()
    if (numbered := _numbered(values, excluded)) is not None:
        values[numbered] = np.nan
        coded |= numbered
    limits, ranked = reader.rank_limits(values)
    return Numbers(values, coded, worded, limits.get(-1), limits.get(1), (beyond[0], beyond[1]), (*notices, *ranked))
