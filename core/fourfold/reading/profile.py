"""What the columns of a table usually hold, and whether a row fits them."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from fourfold.reading.spelling import is_missing, key, looks_numeric

JUDGED_COLUMNS = 60
Filled = dict[int, str]
"""The keys of a row's cells that hold anything, by column."""


def filled_cells(row: list[str]) -> Filled:
    return {c: key(text) for c, text in enumerate(row[:JUDGED_COLUMNS]) if not is_missing(text)}


def _shape(text: str) -> str:
    """What ids or dates have in common: "P17" and "Q3" are both "a9"."""
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d]+", "a", text))


@dataclass(frozen=True)
class Fit:
    """How the cells of one row compare with their columns."""

    fitting: int
    """Numbers among numbers, labels that recur, and ids shaped like the others."""
    telling: int
    """Numbers among numbers that no heading would be: fractions, and values that recur."""
    words_over_numbers: int
    one_offs: int
    """Words seen nowhere else in a column whose other words repeat."""


class Profile:
    def __init__(self, rows: Iterable[Filled]) -> None:
        listed = list(rows)
        lower_half = listed[len(listed) // 2 :]
        self.width = max((max(row) + 1 for row in listed), default=0)
        self._numeric = {
            c for c in range(self.width) if self._often_numeric([row[c] for row in lower_half if c in row])
        }
        counted = [row for row in listed if self._counts(row)]
        self._seen = [Counter(row[c] for row in counted if c in row) for c in range(self.width)]
        self._shapes = [Counter(_shape(row[c]) for row in lower_half if c in row) for c in range(self.width)]

    @staticmethod
    def _often_numeric(texts: list[str]) -> bool:
        return 4 * sum(map(looks_numeric, texts)) >= max(len(texts), 1)

    def _counts(self, row: Filled) -> bool:
        """Rows without a number are no evidence of what recurs, or a repeated header would vouch for itself."""
        return not self._numeric or any(looks_numeric(row[c]) for c in self._numeric if c in row)

    def _is_id(self, c: int, text: str) -> bool:
        shape = _shape(text)
        return "9" in shape and 2 * self._shapes[c][shape] > self._shapes[c].total()

    def fit(self, row: Filled) -> Fit:
        """Of one of the rows that the profile was made from."""
        fitting = telling = 0
        words: set[str] = set()
        one_offs: set[str] = set()
        own = int(self._counts(row))
        for c, text in row.items():
            seen = self._seen[c]
            recurs = seen[text] > own
            if c in self._numeric and looks_numeric(text):
                fitting += 1
                telling += recurs or not text.lstrip("-").isdecimal()
            elif recurs or (c not in self._numeric and self._is_id(c, text)):
                fitting += 1
            elif c in self._numeric:
                words.add(text)
            elif len(seen) < 0.8 * seen.total():
                one_offs.add(text)
        return Fit(fitting, telling, len(words), len(one_offs - words))

    def is_stray(self, row: Filled) -> bool:
        """Whether a row fits none of the columns, as a title, a row of units or a note does not."""
        fit, narrow = self.fit(row), 2 * len(row) <= self.width
        return bool(row) and not fit.fitting and (narrow or fit.words_over_numbers > 0)
