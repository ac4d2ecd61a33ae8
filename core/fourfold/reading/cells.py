"""The cells of one column, whatever the format that they came from."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from fourfold.reading.spelling import marks_shown
from fourfold.sentences import exact
from fourfold.stats.result import Floats

Codes = NDArray[np.signedinteger[Any]]
NO_WORD = -1
TEXT = pa.large_string()
# Larger whole numbers, such as long ids, do not survive as doubles.
EXACT_WHOLE = 2**53
# Merging the pieces' repeated words pays only while they are few.
FEW_WORDS = 500_000
_PLAIN_NUMBER = {
    ".": r"^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?$",
    ",": r"^[+-]?([0-9]+,?[0-9]*|,[0-9]+)([eE][+-]?[0-9]+)?$",
    "": r"^[+-]?[0-9]+$",
}


def as_numpy(values: Any) -> Any:
    return values.to_numpy(zero_copy_only=False)


def narrowed(codes: Any, words: int) -> Codes:
    """In the smallest type that can tell this many words apart."""
    return np.asarray(codes).astype(np.min_scalar_type(-words - 1), copy=False)


def _encoded(texts: Any) -> tuple[Any, Codes]:
    """The different texts of an Arrow array, and where each cell's is among them."""
    encoded = texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts
    encoded = encoded.dictionary_encode()
    indices = encoded.indices.cast(pa.int32()).fill_null(NO_WORD) if encoded.null_count else encoded.indices
    return encoded.dictionary.cast(TEXT), narrowed(as_numpy(indices), len(encoded.dictionary))


@dataclass(frozen=True, eq=False)
class Cells:
    """Each cell holds a number, a word, both (a number with a value label) or nothing.

    A text is held as a number only if no reading of the column could make it another. The rest stay words, for
    `sample.numbers` to read with the whole column in view.
    """

    length: int
    numbers: Floats | None = None
    """NaN where a cell has no number."""
    codes: Codes | None = None
    """Positions in `words`, or `NO_WORD`."""
    words: Any = field(default_factory=lambda: pa.nulls(0, TEXT))
    marks: frozenset[str] = frozenset()
    """The decimal marks that the texts now held as numbers showed."""
    respelled: bool = False
    """Whether texts are held as numbers, so that 007 can no longer be told from 7."""
    point_presumed: bool = False
    """Whether the format leaves no room for a decimal comma."""
    absent: Mapping[str, str] = field(default_factory=dict)
    """Words that the source itself declares to stand for no value, each with a phrase that says so."""

    @staticmethod
    def of_texts(texts: Any) -> Cells:
        words, codes = _encoded(texts)
        return Cells(len(codes), None, codes, words)

    @staticmethod
    def of_letters(letters: Any) -> Cells:
        """From Arrow's texts of one byte each."""
        values = np.frombuffer(letters.combine_chunks().buffers()[1], np.uint8, len(letters))
        present, codes = np.flatnonzero(np.bincount(values)), np.zeros(256, np.int8)
        # As in any other column, the words are in the order in which they first come.
        present = present[np.argsort([np.argmax(values == own) for own in present])]
        codes[present] = np.arange(len(present))
        return Cells(len(values), None, codes.take(values), pa.array(map(chr, present), TEXT))

    @staticmethod
    def of_number_texts(texts: Any) -> Cells:
        """From texts that are meant as numbers."""
        shown = marks_shown(texts[:200].drop_null().to_pylist())
        mark = shown.pop() if len(shown) == 1 else ""
        plain = pc.match_substring_regex(texts, _PLAIN_NUMBER[mark])
        digits = pc.if_else(plain, texts, None)
        if mark == ",":
            digits = pc.replace_substring(digits, ",", ".")
        words, codes = _encoded(pc.if_else(plain, None, texts))
        numbers = as_numpy(digits.cast(pa.float64()))
        return Cells(len(codes), numbers, codes if len(words) else None, words, frozenset(mark), respelled=True)

    @staticmethod
    def of_values(values: Iterable[Any]) -> Cells:
        """From Python's own numbers, texts, dates and the like. None, NaN and the empty text are empty cells."""
        numbers: list[float] = []
        texts: list[str | None] = []
        for value in values:
            is_number = isinstance(value, float) or (type(value) is int and abs(value) < EXACT_WHOLE)
            numbers.append(value if is_number else math.nan)
            texts.append(None if is_number or value is None else str(value) or None)
        words, codes = _encoded(pa.array(texts, TEXT))
        return Cells(len(codes), np.array(numbers, float), codes if len(words) else None, words)

    @staticmethod
    def of_arrow(values: Any) -> Cells:
        """From a typed column. Single precision becomes the decimals that a CSV of it would hold."""
        kind = values.type
        if pa.types.is_dictionary(kind):
            return Cells.of_arrow(values.cast(kind.value_type))
        if pa.types.is_integer(kind):
            ends = [abs(end or 0) for end in pc.min_max(values).as_py().values()]
            values = values.cast(pa.float64()) if max(ends) < EXACT_WHOLE else values
        elif pa.types.is_float32(kind) or pa.types.is_float16(kind) or pa.types.is_decimal(kind):
            values = values.cast(TEXT).cast(pa.float64())
        elif pa.types.is_boolean(kind):
            values = pc.if_else(values, "True", "False")
        if pa.types.is_float64(values.type):
            return Cells(len(values), as_numpy(values))
        if pa.types.is_string(kind) or pa.types.is_large_string(kind):
            return Cells.of_texts(values)
        try:
            return Cells.of_texts(values.cast(TEXT))
        except pa.ArrowNotImplementedError, pa.ArrowInvalid:
            return Cells.of_values(values.to_pylist())

    def take(self, positions: Any) -> Cells:
        """A position of −1 gives an empty cell."""
        nowhere = positions < 0
        numbers = None if self.numbers is None else np.where(nowhere, np.nan, self.numbers[positions])
        codes = None if self.codes is None else np.where(nowhere, NO_WORD, self.codes[positions])
        return replace(self, length=len(positions), numbers=numbers, codes=codes)

    def overwritten(self, where: Any, texts: Sequence[str]) -> Cells:
        """With these texts in those cells: one for each position, or one for all of a mask."""
        words = pa.concat_arrays([self.words, pa.array(texts, TEXT)])
        codes = narrowed(
            np.full(self.length, NO_WORD, np.int8) if self.codes is None else self.codes, len(words)
        ).copy()
        codes[where] = np.arange(len(self.words), len(words))
        numbers = None if self.numbers is None else self.numbers.copy()
        if numbers is not None:
            numbers[where] = np.nan
        return replace(self, numbers=numbers, codes=codes, words=words)

    def texts(self, positions: Any) -> list[str]:
        """These cells as they are shown."""
        part = self.take(np.asarray(positions, np.intp))
        words = [None] * part.length if part.codes is None else part.word_array().to_pylist()
        numbers = [math.nan] * part.length if part.numbers is None else part.numbers.tolist()
        return [
            word or ("" if math.isnan(number) else exact(number)) for word, number in zip(words, numbers, strict=True)
        ]

    def word_array(self) -> Any:
        """Each cell's word, or null."""
        if self.codes is None:
            return pa.nulls(self.length, TEXT)
        return self.words.take(pa.array(self.codes, mask=self.codes == NO_WORD))

    @cached_property
    def distinct(self) -> tuple[Any, Codes]:
        """The different texts, numbers among them, and the position of each cell's, or `NO_WORD`."""
        words, codes = self.words, np.full(self.length, NO_WORD, np.int8) if self.codes is None else self.codes
        if self.numbers is not None:
            unlabelled = np.isnan(self.numbers) | (codes != NO_WORD)
            # Adding zero turns −0.0 into 0.0.
            encoded = pa.array(self.numbers + 0.0, mask=unlabelled).dictionary_encode()
            positions = as_numpy(encoded.indices.fill_null(0)) + len(words)
            words, codes = (
                pa.concat_arrays([words, _number_texts(encoded.dictionary)]),
                np.where(unlabelled, codes, positions),
            )
        return _merged(words, codes)


def _number_texts(numbers: Any) -> Any:
    """Arrow would write a long whole number, such as an id, with an exponent."""
    whole = pc.and_(pc.equal(pc.floor(numbers), numbers), pc.less(pc.abs(numbers), float(EXACT_WHOLE)))
    return pc.coalesce(pc.if_else(whole, numbers, None).cast(pa.int64()).cast(TEXT), numbers.cast(TEXT))


def _merged(words: Any, codes: Codes) -> tuple[Any, Codes]:
    """With each word standing once."""
    different, places = _encoded(words)
    if len(different) == len(words):
        return words, codes
    return different, narrowed(np.concatenate((places, [NO_WORD])), len(different))[codes]


class CellsBuilder:
    """Joins the pieces of a column as they are read."""

    def __init__(self, expected: int = 0) -> None:
        """With the `expected` length, the numbers are written once. Room that is never written takes no memory."""
        self._expected = expected
        self._numbers: Floats | None = None
        self._pieces: list[Cells] = []
        self._length = 0

    def _room_for(self, length: int) -> Floats:
        if (old := self._numbers) is None or len(old) < length:
            self._numbers = np.empty(max(length + length // 2, self._expected))
            self._numbers[: self._length] = np.nan if old is None else old[: self._length]
        assert self._numbers is not None
        return self._numbers

    def add(self, piece: Cells) -> None:
        end = self._length + piece.length
        if piece.numbers is not None or self._numbers is not None:
            self._room_for(end)[self._length : end] = np.nan if piece.numbers is None else piece.numbers
        self._pieces.append(replace(piece, numbers=None))
        self._length = end

    def _words(self) -> tuple[Any, Codes]:
        words = pa.concat_arrays([piece.words for piece in self._pieces])
        codes = narrowed(np.full(self._length, NO_WORD, np.int8), len(words))
        start = earlier = 0
        for piece in self._pieces:
            if piece.codes is not None:
                own = codes[start : start + piece.length]
                own[:] = piece.codes
                np.add(own, earlier, out=own, where=own != NO_WORD)
            start, earlier = start + piece.length, earlier + len(piece.words)
        return _merged(words, codes) if len(words) <= FEW_WORDS else (words, codes)

    def finish(self) -> Cells:
        cells = Cells(
            self._length,
            marks=frozenset().union(*(piece.marks for piece in self._pieces)),
            respelled=any(piece.respelled for piece in self._pieces),
            absent={word: phrase for piece in self._pieces for word, phrase in piece.absent.items()},
        )
        if self._numbers is not None and self._length:
            cells = replace(cells, numbers=self._numbers[: self._length])
        if any(piece.codes is not None for piece in self._pieces):
            words, codes = self._words()
            cells = replace(cells, words=words, codes=codes)
        return cells
