"""What the headings of a printed table state: which side is the truth, and which class is positive."""

import re
from dataclasses import dataclass

from fourfold.reading import vocabulary
from fourfold.reading.spelling import key
from fourfold.reading.vocabulary import word_set

NEGATIVE = vocabulary.NEGATIVES | word_set("0 -1 - ~ false no n not non without absent undetected nonreactive")
POSITIVE = vocabulary.POSITIVES | word_set("1 + true yes y with present detected reactive")
# Words that name the truth whatever stands beside them, as in "Reference test".
SURELY_TRUTH = vocabulary.TRUTH - {"class", "label", "labels"} | {"standard", "comparator"}
CALLS = vocabulary.CALL | vocabulary.TEST | {"classified", "screening", "t"}
TRUTHS = vocabulary.TRUTH | vocabulary.CONDITION | {"d"}
SUBJECTS = word_set("case cases control controls diseased healthy sick well patients")


def _tokens(label: str) -> set[str]:
    plain = re.sub(r"(?<=[+-])ve\b", "", re.sub("[−–]", "-", label.lower()))
    return set(re.findall(r"^-1$|[^\W\d_]+|\d+|[+~]|(?<!\w)-|-(?!\w)", plain))


def positive_of(labels: tuple[str, ...]) -> int | None:
    """The position of the positive one of two labels, where their words say."""
    if len(labels) != 2:
        return None
    first, second = map(_tokens, labels)
    own = first - second, second - first
    negative = [bool(words & NEGATIVE) for words in own]
    # Beside a 2, a 1 may mean either.
    numbered = any(word.isdecimal() and word not in "01" for words in own for word in words)
    positive = [bool(words & POSITIVE) and not numbered for words in own]
    if negative[0] != negative[1]:
        return negative.index(False)
    return positive.index(True) if positive[0] != positive[1] and not any(negative) else None


@dataclass(frozen=True)
class Side:
    """The rows or the columns. One that is `bare` has labels that only count: 1st, 2nd…"""

    title: str
    labels: tuple[str, ...]
    bare: bool = False

    @staticmethod
    def of(title: str, labels: tuple[str, ...], size: int) -> "Side":
        if len(labels) == size and all(labels):
            return Side(title.strip(), labels)
        ordinals = (
            f"{n}{({1: 'st', 2: 'nd', 3: 'rd'}).get(n if n < 20 else n % 10, 'th')}" for n in range(1, size + 1)
        )
        return Side(title.strip(), tuple(ordinals), bare=True)

    @property
    def keys(self) -> list[str]:
        return list(map(key, self.labels))

    def truthfulness(self) -> int:
        """Over 0 if it is headed as the truth, and under 0 if as the calls."""
        shared = set.intersection(*(set(vocabulary.words_of(label)) for label in self.labels))
        words = vocabulary.words_of(self.title) | shared
        if words & SURELY_TRUTH and not words & vocabulary.CALL:
            return 2
        if words & CALLS:
            return -2
        return int(bool(words & TRUTHS))

    @property
    def names_subjects(self) -> bool:
        return any(_tokens(label) & SUBJECTS for label in self.labels)


def truth_side(rows: Side, columns: Side) -> str:
    """`rows`, `columns`, or the empty text where the headings do not say."""
    down, across = rows.truthfulness(), columns.truthfulness()
    if down == across == 0 and not rows.bare and not columns.bare:
        down, across = rows.names_subjects, columns.names_subjects
    return "rows" if down > across else "columns" if across > down else ""


def _opposites(labels: tuple[str, str]) -> bool:
    """Whether two labels differ only in words that make one positive and the other negative."""
    return _tokens(labels[0]) ^ _tokens(labels[1]) <= POSITIVE | NEGATIVE and positive_of(labels) is not None


def split_headings(cells: list[str], width: int, rows: tuple[str, ...], spaced: bool) -> tuple[str, tuple[str, ...]]:
    """The corner and the columns' labels. There are no labels if single spaces leave it unclear where each ends."""
    if len(cells) >= width:
        # R parts the corner from the first label by a single space.
        corner, _, first = cells[-width].rpartition(" ")
        if spaced and first in rows and cells[-width] not in rows:
            cells = [*cells[:-width], corner, first, *cells[1 - width :]]
        return " ".join(cells[:-width]), tuple(cells[-width:])
    words = " ".join(cells).split() if spaced else []
    if len(words) == width or sorted(words[-width:]) == sorted(rows):
        return " ".join(words[:-width]), tuple(words[-width:])
    for start in range(len(words) - 1 if width == 2 else 0):
        for middle in range(start + 1, len(words)):
            labels = " ".join(words[start:middle]), " ".join(words[middle:])
            balanced = abs((middle - start) - (len(words) - middle)) <= 1
            if sorted(labels) == sorted(rows) or (balanced and _opposites(labels)):
                return " ".join(words[:start]), labels
    return " ".join(cells), ()
