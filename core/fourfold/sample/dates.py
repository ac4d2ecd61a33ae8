"""A column of dates, each as the number YYYYMMDD."""

import re
from functools import reduce
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fourfold.errors import Remedy
from fourfold.project.design import Design
from fourfold.reading.cells import TEXT, as_numpy
from fourfold.reading.spelling import MISSING
from fourfold.sample.column import Column
from fourfold.sample.sample import Mask
from fourfold.stats.result import Floats

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_END = r"(?:$|[ t,])"
_NAME = rf"(?P<m>{'|'.join(MONTHS)})[a-z]*"
_STATED = (
    rf"^(?P<y>\d{{4}})[-/.](?P<m>\d\d?)(?:[-/.](?P<d>\d\d?))?{_END}",
    r"^(?P<y>(?:19|20)\d\d)(?P<m>\d\d)(?P<d>\d\d)$",
    rf"^(?P<d>\d\d?)[-. ]*{_NAME}[-., ]*(?P<y>\d{{4}}|\d\d)(?:$|[ :])",
    rf"^{_NAME}[-. ]*(?:(?P<d>\d\d?),? )?(?P<y>\d{{4}}){_END}",
)
_EITHER_WAY = rf"^(?P<d>\d\d?)[-/.](?P<m>\d\d?)[-/.](?P<y>\d{{4}}|\d\d){_END}"


def parse_date(text: str) -> float | None:
    """A date that the user typed as 2024-03-31."""
    found = re.fullmatch(r"(\d{4})-(\d\d?)-(\d\d?)", text.strip())
    return float(int(found[1]) * 10_000 + int(found[2]) * 100 + int(found[3])) if found else None


def _parts(words: Any, pattern: str) -> list[Floats]:
    """Year, month and day; NaN where the pattern does not match. A date without a day is the month's first."""
    found = pc.extract_regex(words, pattern)
    year, month, day = (pc.struct_field(found, name) for name in "ymd")
    month = reduce(lambda texts, at: pc.replace_substring(texts, MONTHS[at], str(at + 1)), range(12), month)
    day = pc.replace_substring_regex(day, "^$", "1")
    return [as_numpy(part.cast(pa.float64())) for part in (year, month, day)]


def _number(year: Floats, month: Floats, day: Floats) -> Floats:
    # Two-digit years are read as POSIX reads them.
    year = np.where(year < 69, year + 2000, np.where(year < 100, year + 1900, year))
    valid = (month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)
    return np.where(valid, year * 10_000 + month * 100 + day, np.nan)


def read_dates(column: Column, design: Design, within: Mask) -> Floats:
    """NaN where missing. Whether the day or the month comes first is told by the whole column, or else asked."""
    words, codes = column.cells.distinct
    words = pc.utf8_lower(pc.utf8_trim_whitespace(words))

    def first_with(own: Mask) -> int | None:
        rows = np.append(own, False)[codes] & within
        return int(rows.argmax()) if rows.any() else None

    dates = reduce(np.fmin, (_number(*_parts(words, pattern)) for pattern in _STATED))
    year, second, first = _parts(words, _EITHER_WAY)
    day_first = True if (first > 12).any() else False if (second > 12).any() else design.day_first
    if day_first is None and (position := first_with(np.abs(first - second) > 0)) is not None:
        readings = Remedy("The day comes first", "dates", "dmy"), Remedy("The month comes first", "dates", "mdy")
        raise column.refusal(position, "can be read two ways.", *readings)
    dates = np.fmin(dates, _number(year, second, first) if day_first else _number(year, first, second))
    missing = as_numpy(pc.is_in(words, pa.array([*MISSING, *map(str.lower, column.cells.absent)], TEXT)))
    if (position := first_with(np.isnan(dates) & ~missing)) is not None:
        raise column.refusal(position, "is not a date.", column.correction_at(position))
    values: Floats = np.append(dates, np.nan)[codes]
    return values
