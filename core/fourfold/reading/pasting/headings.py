"""What the headings of a printed table state: which side is the truth, and which class is positive."""

import re
from dataclasses import dataclass

from fourfold.reading import vocabulary
from fourfold.reading.spelling import key
from fourfold.reading.vocabulary import word_set

NEGATIVE = vocabulary.NEGATIVES | word_set("0 -1 - ~ false no n not non without absent undetected nonreactive free")
POSITIVE = vocabulary.POSITIVES | word_set("1 + true yes y with present detected reactive")
# "Non-survivors" and "not viable" are more often the positives.
GOOD = vocabulary.NEGATIVES | word_set("survivor survivors survived survival alive viable responder responders")
SURELY_TRUTH = word_set("truth true actual actuals reference ref gold standard target comparator confirmatory")
SURELY_CALLS = vocabulary.CALL | word_set("classified suspected")
LIKELY_TRUTH = vocabulary.CONDITION | word_set("outcome label labels class d")
LIKELY_CALLS = vocabulary.TEST | word_set("screening t")
SUBJECTS = word_set("case cases control controls diseased healthy sick well patients")
PLAIN = word_set("0 1 no yes false true neg pos negative positive")
_SIZE = re.compile(r"(?i)n|no\.|number|patients|subjects|(n|no\.?|number) (of .*|tested)")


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
    if first & second & GOOD:
        return None
    if negative[0] != negative[1]:
        return negative.index(False)
    # "Cases" beside "Deaths" is everyone.
    is_clear = positive[0] != positive[1] and not any(negative) and not (first | second) & SUBJECTS
    return positive.index(True) if is_clear else None


@dataclass(frozen=True)
class Side:
    """The rows or the columns. One that is `bare` has labels that only count: 1st, 2nd…"""

    title: str
    labels: tuple[str, ...]
    bare: bool = False

    @staticmethod
    def of(title: str, labels: tuple[str, ...], size: int) -> Side:
        if len(labels) == size and all(labels):
            return Side(title.strip(), labels)
        ordinals = (
            f"{n}{({1: 'st', 2: 'nd', 3: 'rd'}).get(n if n < 20 else n % 10, 'th')}" for n in range(1, size + 1)
        )
        return Side(title.strip(), tuple(ordinals), bare=True)

    @property
    def keys(self) -> list[str]:
        return list(map(key, self.labels))

    @property
    def counts_everyone(self) -> str:
        """A label that heads the number of subjects rather than a class, or the empty text."""
        if set(self.keys) in ({"y", "n"}, {"p", "n"}) or set(self.keys) & vocabulary.NEGATIVES:
            return ""
        return next((label for label in self.labels if _SIZE.fullmatch(label)), "")

    def hints(self, other: Side) -> set[int]:
        """What its words say that it is: the truth (2 surely, 1 likely) or the calls (−2, −1)."""
        words = vocabulary.words_of(self.title) | frozenset.intersection(*map(vocabulary.words_of, self.labels))
        sure = {hint for hint, own in ((2, SURELY_TRUTH), (-2, SURELY_CALLS)) if words & own}
        likely = {hint for hint, own in ((1, LIKELY_TRUTH), (-1, LIKELY_CALLS)) if words & own}
        # In y_test and test_labels, "test" is the part of the data that was held out.
        if "test" in words and words & {"y", "label", "labels"}:
            likely = {1}
        own_subjects = self.names_subjects and not other.names_subjects and not other.bare
        return (sure or likely) | ({1} if own_subjects else set())

    @property
    def names_subjects(self) -> bool:
        return any(_tokens(label) & SUBJECTS for label in self.labels)


def truth_side(rows: Side, columns: Side) -> str:
    """`rows`, `columns`, or the empty text where the headings say nothing or contradict each other."""
    for_rows = [*rows.hints(columns), *(-hint for hint in columns.hints(rows))]
    sides = {"rows" if hint > 0 else "columns" for hint in for_rows}
    # The truth is often a test too, so that word alone settles nothing unless it is all of a label, as in "Test +".
    only_a_test = [*rows.hints(columns), *columns.hints(rows)] == [-1] and not any(
        _tokens(side.labels[0]) - POSITIVE - NEGATIVE in ({"test"}, {"t"}) for side in (rows, columns)
    )
    return sides.pop() if len(sides) == 1 and not only_a_test else ""


def _opposites(labels: tuple[str, str]) -> bool:
    """Whether two labels differ only in words that make one positive and the other negative."""
    return _tokens(labels[0]) ^ _tokens(labels[1]) <= POSITIVE | NEGATIVE and positive_of(labels) is not None


def split_headings(cells: list[str], width: int, rows: tuple[str, ...], spaced: bool) -> tuple[str, tuple[str, ...]]:
    """The corner and the columns' labels. There are no labels if single spaces leave it unclear where each ends."""
    words = " ".join(cells).split() if spaced else []
    # R parts the corner and the labels by single spaces or by wider ones, as the counts under them need.
    if words and sorted(words[-width:]) == sorted(rows):
        return " ".join(words[:-width]), tuple(words[-width:])
    if len(words) == 3 and width == 2 and all(word.lower() in PLAIN for word in words[1:]):
        return words[0], (words[1], words[2])
    if len(cells) >= width:
        return " ".join(cells[:-width]), tuple(cells[-width:])
    if len(words) == width:
        return "", tuple(words)
    for start in range(len(words) - 1 if width == 2 else 0):
        for middle in range(start + 1, len(words)):
            labels = " ".join(words[start:middle]), " ".join(words[middle:])
            balanced = abs((middle - start) - (len(words) - middle)) <= 1
            if sorted(labels) == sorted(rows) or (balanced and _opposites(labels)):
                return " ".join(words[:start]), labels
    return " ".join(cells), ()
