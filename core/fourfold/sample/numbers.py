"""A column of numbers as people write them."""

import math
import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fourfold.errors import InputError
from fourfold.reading.cells import MISSING, is_missing, key, looks_numeric, tidy
from fourfold.sentences import counted
from fourfold.stats.result import Floats

NATIVE_MISSING = ["", "NA", "N/A", "NaN", "nan", "#N/A", "NULL", "null"]
Mask = NDArray[np.bool_]


def _form(mark: str) -> str:
    """A number with this decimal mark, and perhaps thousands marks."""
    point, group = re.escape(mark), "[.' ]" if mark == "," else "[,' ]"
    whole = rf"([0-9]+|[1-9][0-9]{{0,2}}({group}[0-9]{{2,3}})*{group}[0-9]{{3}})"
    return rf"[+-]?(({whole}({point}[0-9]*)?|{point}[0-9]+)(e[+-]?[0-9]+)?|inf|infinity)"


FORMS = {mark: _form(mark) for mark in ".,"}


def _marks_shown(texts: list[str]) -> set[str]:
    """The decimal marks of those texts that can be read only one way."""
    cleaned = {text.strip(" <>=%").lower() for text in texts if "." in text or "," in text}
    fits = ([mark for mark, form in FORMS.items() if re.fullmatch(form, text)] for text in cleaned)
    return {marks[0] for marks in fits if len(marks) == 1}


def sample_decimal(columns: list[list[str]]) -> str:
    """The decimal mark of a file's numeric columns, if they show one and agree."""
    numeric = [cells[:100] for cells in columns if all(looks_numeric(t) or is_missing(t) for t in cells[:100])]
    marks = _marks_shown([text for cells in numeric for text in cells])
    return marks.pop() if len(marks) == 1 else ""


def is_plain(sample: list[str], decimal: str, point_assumed: bool) -> bool:
    """Whether a column can be left to pandas, which reads a plain number with this mark and no other."""
    marks = _marks_shown(sample)
    return marks == {decimal} or (not marks and (point_assumed or not re.search("[.,]", "".join(sample))))


@dataclass(frozen=True)
class NumberCells:
    """`values` is NaN where a cell is empty or is text. `texts` is indexed by position."""

    values: Floats
    texts: "pd.Series[str]"

    def followed_by(self, other: "NumberCells") -> "NumberCells":
        later = other.texts.set_axis(other.texts.index + len(self.values))
        return NumberCells(np.concatenate([self.values, other.values]), pd.concat([self.texts, later]))


class NumberCollector:
    def __init__(self) -> None:
        # It grows in place, where a list of pieces would need twice the memory to be joined.
        self._values = bytearray()
        self._texts = [pd.Series([], dtype="str")]
        self._length = 0

    def add(self, cells: "pd.Series[Any]") -> None:
        cells = cells.set_axis(pd.RangeIndex(self._length, self._length + len(cells)))
        self._length += len(cells)
        if cells.dtype.kind in "fiu":
            self._values += cells.to_numpy(float, na_value=np.nan).tobytes()
            return
        values = np.full(len(cells), np.nan)
        if cells.dtype == object:
            native = np.array([isinstance(cell, float) for cell in cells], bool)
            values[native], cells = cells[native].to_numpy(float), cells[~native]
        self._values += values.tobytes()
        self._texts.append(cells.dropna().astype("str"))

    def finish(self) -> NumberCells:
        return NumberCells(np.frombuffer(self._values), pd.concat(self._texts))


@dataclass(frozen=True)
class Numbers:
    """`values` is NaN where missing. `coded` marks the codes that the user named; `indeterminate`, those in words."""

    values: Floats
    coded: Mask | None
    indeterminate: Mask | None
    below: float | None
    above: float | None
    notices: tuple[str, ...]


def _first(mask: "pd.Series[bool]") -> int:
    return int(mask.index[int(mask.argmax())])


@dataclass(frozen=True)
class NumberReader:
    """Reads one column. `decimal` is the user's choice of mark, and `hint` what the rest of the file suggests."""

    name: str
    cells: NumberCells
    rows: NDArray[np.uint32]
    decimal: str
    hint: str
    point_assumed: bool

    def _refuse(self, position: int, complaint: str) -> InputError:
        text = tidy(self.cells.texts.loc[position])[:60]
        return InputError(f'Row {self.rows[position]:,}, column "{self.name}": "{text}" {complaint}')

    def _mark(self, fits: dict[str, "pd.Series[bool]"], texts: "pd.Series[str]") -> str:
        """The column's decimal mark: the user's, else the one its own cells show, else the file's."""
        if self.decimal:
            return self.decimal
        shown = {mark: only for mark, other in (".,", ",.") if (only := fits[mark] & ~fits[other]).any()}
        if len(shown) == 2:
            rare = min(shown.values(), key=lambda only: only.sum())
            raise self._refuse(_first(rare), "has a different decimal mark from the rest of the column. Use one mark.")
        if shown or self.hint:
            return next(iter(shown), self.hint)
        # Whole numbers in the hundreds beside 1.652 suggest that the point marks thousands.
        hundreds = texts.str.fullmatch("[1-9][0-9]{2}").any() and not texts.str.match(r"[0-9]{3}\.").any()
        two_ways = fits["."] & texts.str.contains("," if self.point_assumed and not hundreds else "[.,]")
        if two_ways.any():
            complaint = "can be read two ways. Say whether the decimal mark is a point or a comma (--decimal)."
            raise self._refuse(_first(two_ways), complaint)
        return "."

    def _parse(self, texts: "pd.Series[str]") -> "pd.Series[float]":
        percent = texts.str.endswith("%")
        texts = texts.str.strip("<>≤≥=%$€£ ")
        fits = {mark: texts.str.fullmatch(form) for mark, form in FORMS.items()}
        mark = self._mark(fits, texts)
        if not fits[mark].all():
            position = _first(~fits[mark])
            if fits["."].loc[position] or fits[","].loc[position]:
                raise self._refuse(position, f'does not have "{mark}" as its decimal mark (--decimal).')
            raise self._refuse(position, "is not a number. Correct it, or name it as a missing value (--exclude).")
        for thousands in " '" + ("." if mark == "," else ","):
            texts = texts.str.replace(thousands, "", regex=False)
        texts = texts.str.replace(",", ".", regex=False)
        if percent.any():
            # Shifting the exponent gives the same double as typing the fraction, which dividing would not.
            shifted = percent & ~texts.str.contains("[ei]")
            values = texts.mask(shifted, texts + "e-2").astype("float64[pyarrow]").astype(float)
            if (np.abs(values[~percent]) > 0).any() or (np.abs(self.cells.values) > 0).any():
                raise self._refuse(_first(percent), "is a percentage, but other values in the column are not.")
            return values.mask(percent & ~shifted, values / 100)
        return texts.astype("float64[pyarrow]").astype(float)

    def _rank_limits(self, values: Floats, sides: dict[int, NDArray[np.intp]]) -> tuple[dict[int, float], list[str]]:
        """Moves `<x` and `>x` just past their limit, provided that no measured value lies beyond it."""
        limits, notices = {}, []
        measured = np.delete(values, np.concatenate(list(sides.values())))
        for side, positions in sides.items():
            if not len(positions):
                continue
            innermost = int(positions[np.argmin(side * values[positions])])
            limits[side] = limit = float(values[innermost])
            if (side * measured > side * limit).any() or (side * values[sides[-side]] > side * limit).any():
                raise self._refuse(
                    innermost,
                    f"cannot be ranked, since measured values are {'under' if side < 0 else 'over'} that limit too. "
                    "Write them all as that limit, or leave it out (--exclude).",
                )
            notices.append(
                f'"{self.name}" has {counted(len(positions), "value")} like "{tidy(self.cells.texts.loc[innermost])}", '
                f"ranked as a tie {'below' if side < 0 else 'above'} every measured value."
            )
        for side, limit in limits.items():
            values[sides[side]] = math.nextafter(limit, side * math.inf)
        return limits, notices

    def _suspect_codes(self, values: Floats) -> tuple[str, ...]:
        """A notice for a run of nines that lies far outside the other values."""
        ends = float(np.fmin.reduce(values, initial=np.inf)), float(np.fmax.reduce(values, initial=-np.inf))
        suspects = [end for end in ends if re.fullmatch(r"-9+|99+|-?9{3,}8", f"{end:.0f}") and end.is_integer()]
        others = values[np.isfinite(values) & ~np.isin(values, suspects)] if suspects else values[:0]
        return tuple(
            f'"{self.name}" holds {code:.0f}, far from its other values. If that means missing, name it as '
            "a missing value."
            for code in suspects
            if len(others) > 3 and np.abs(others - code).min() > 2 * np.ptp(others)
        )

    def read(self, codes: list[str]) -> Numbers:
        values, texts = self.cells.values, self.cells.texts
        if not len(texts) and not codes:
            return Numbers(values, None, None, None, None, self._suspect_codes(values))
        values, coded = values.copy(), np.zeros(len(values), bool)
        texts = texts.str.lower()
        if not texts.str.isascii().all():
            wide = texts.str.contains("[\uff01-\uff5e\u3000]")
            texts[wide] = texts[wide].str.normalize("NFKC")
            for old, new in (
                ("[\u00a0\u202f\u2009]", " "),
                ("[−–]", "-"),
                ("’", "'"),
                ("∞", "inf"),
                ("[\u200b\ufeff]", ""),
            ):
                texts = texts.str.replace(old, new, regex=True)
        texts = texts.str.strip(" \t\n'\"=")
        named = texts.isin([key(code) for code in codes] + [code.lower() for code in codes])
        coded[texts.index[named]] = True
        worded = np.zeros(len(values), bool)
        worded[texts.index[texts.isin([key(code) for code in codes if not looks_numeric(code)])]] = True
        texts = texts[~(named | texts.isin([*MISSING, "null"]))]
        values[texts.index] = self._parse(texts)
        numeric = [
            float(plain) for code in codes if re.fullmatch(r"-?\d+(\.\d+)?", plain := key(code).replace(",", "."))
        ]
        coded |= np.isin(values, numeric)
        values[coded] = np.nan
        sides = {
            side: texts.index[texts.str.startswith(signs)].to_numpy(np.intp)
            for side, signs in ((-1, ("<", "≤")), (1, (">", "≥")))
        }
        sides = {side: positions[~coded[positions]] for side, positions in sides.items()}
        limits, notices = self._rank_limits(values, sides) if any(map(len, sides.values())) else ({}, [])
        masks = [mask if mask.any() else None for mask in (coded, worded)]
        return Numbers(
            values, masks[0], masks[1], limits.get(-1), limits.get(1), (*notices, *self._suspect_codes(values))
        )
