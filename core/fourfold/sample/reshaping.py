"""Frames made from others: joined by a key, with stacked models side by side, or from one column for each class."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fourfold.errors import InputError, Remedy
from fourfold.limits import MAX_CLASSIFIERS
from fourfold.parallel import Progress, unwatched
from fourfold.project.origin import COHORTS, Appended, Origin, Stacking
from fourfold.reading.cells import NO_WORD, TEXT, Cells, CellsBuilder, as_numpy
from fourfold.reading.frame import Frame, Piece, Wanted, refuse_too_many
from fourfold.reading.outline import column_names
from fourfold.reading.source import DataFile
from fourfold.reading.spelling import MISSING, natural_order
from fourfold.sample.labels import Labels
from fourfold.sentences import counted, quoted

CLASS, SCORE, CELL, COHORT = "Class", "Score", "Cell", "Cohort"
DIFFERS = "(differs by model)"


def _keys(frame: Frame, name: str, progress: Progress) -> Any:
    """Each row's key, without outer spaces or a trailing `.0`; null where it has none."""
    words, codes = frame.load({name: False}, progress)[name].distinct
    words = pc.utf8_trim_whitespace(words)
    if pc.any(pc.match_substring(words, ".0")).as_py():
        words = pc.replace_substring_regex(words, r"^(\d+)\.0+$", r"\1")
    words = pc.if_else(pc.is_in(words, pa.array(["", "NaN", "nan", "#N/A"], TEXT)), None, words)
    keys = words.take(pa.array(codes, mask=codes == NO_WORD))
    if keys.null_count:
        position = pc.index(keys.is_null(), True).as_py()
        raise InputError(f"{frame.name}: {frame.where(position, name)} is empty. Every row needs a key.")
    return keys


def _first_repeat(codes: Any) -> int | None:
    """The first position whose code has been seen before."""
    if not len(codes) or np.bincount(codes).max() == 1:
        return None
    repeated = np.ones(len(codes), bool)
    repeated[np.unique(codes, return_index=True)[1]] = False
    return int(repeated.argmax())


def _inverse(codes: Any, positions: Any, length: int) -> Any:
    """For each code the position that has it, or −1."""
    found = np.full(length, -1, np.int32)
    found[codes] = positions
    return found


def _absent_where(cells: Cells, rows: Any, phrase: str) -> Cells:
    if not rows.any():
        return cells
    return replace(cells.overwritten(rows, [f"({phrase})"]), absent={**cells.absent, f"({phrase})": phrase})


def _in_order(length: int) -> Any:
    return np.arange(1, length + 1, dtype=np.uint32)


class _Reshaped(Frame):
    def __init__(self, origin: Origin, names: Sequence[str], *parts: Frame) -> None:
        super().__init__(origin, names)
        self.parts = parts

    @property
    def files(self) -> tuple[DataFile, ...]:
        return tuple(file for part in self.parts for file in part.files)


class JoinedFrame(_Reshaped):
    """The first frame's rows, and then those that only the second has. A name that both have gets the file's added."""

    def __init__(self, first: Frame, second: Frame, on: str, progress: Progress = unwatched) -> None:
        if first.origin.class_columns:
            raise InputError("A table with one column for each class has no key to join by.")
        if first.origin.appended:
            raise InputError("Join files before adding the validation file. Remove it, join, and add it again.")
        key, other = first.column_named(on), second.column_named(on)
        if first.origin.key not in ("", key):
            raise InputError(f'The rows already go by "{first.origin.key}". Join this file by that column too.')
        keys = _keys(first, key, progress), _keys(second, other, progress)
        encoded = pa.concat_arrays(list(keys)).dictionary_encode()
        codes = np.split(as_numpy(encoded.indices), [len(keys[0])])
        for frame, own, texts in zip((first, second), codes, keys, strict=True):
            if (position := _first_repeat(own)) is not None:
                raise InputError(
                    f'"{key}" repeats in {frame.name}: "{texts[position]}" is there again in row '
                    f"{frame.rows[position]:,}. Each key must name one row."
                )
        length = len(encoded.dictionary)
        if length == len(keys[0]) + len(keys[1]):
            samples = [quoted(own[:3].to_pylist()) for own in keys]
            raise InputError(
                f'No "{key}" is in both files: {first.name} has {samples[0]}, and {second.name} {samples[1]}.'
            )
        self._positions = [_inverse(own, np.arange(len(own)), length) for own in codes]
        added = [name for name in second.names if name != other]
        renamed = [f"{name} ({PurePath(second.name).stem})" if first.has(name) else name for name in added]
        names = column_names([*first.names, *renamed], len(first.names) + len(added))
        self._sources = dict(
            zip(names, [*((0, name) for name in first.names), *((1, name) for name in added)], strict=True)
        )
        self.twins = {
            first.column_named(name): own
            for name, own in zip(added, names[len(first.names) :], strict=True)
            if first.has(name)
        }
        """The second frame's name for each column that the first has too."""
        notices = [*first.origin.notices, *(f"{second.name}: {notice}" for notice in second.origin.notices)]
        if self.twins:
            notices.append(
                f"The columns of {second.name} whose names were taken are {quoted(list(self.twins.values()))}."
            )
        origin = replace(first.origin, key=key, joins=(*first.origin.joins, second.origin.file), notices=tuple(notices))
        super().__init__(origin, names, first, second)
        self.rows = _in_order(length)
        self._loaded[key] = Cells(length, None, np.arange(length, dtype=np.int32), encoded.dictionary)

    def _read(self, wanted: Wanted, progress: Progress) -> Piece:
        columns = {}
        for side, (part, positions) in enumerate(zip(self.parts, self._positions, strict=True)):
            own = {name: self._sources[name][1] for name in wanted if self._sources[name][0] == side}
            loaded = part.load({source: wanted[name] for name, source in own.items()}, progress)
            for name, source in own.items():
                columns[name] = _absent_where(
                    loaded[source].take(positions), positions < 0, f"missing: no match in {part.name}"
                )
        return self.rows, columns


class StackedFrame(_Reshaped):
    """From a row for each subject and model to one for each subject, with each measure's models side by side."""

    def __init__(self, base: Frame, stacking: Stacking, on: str, progress: Progress = unwatched) -> None:
        key, model = base.column_named(on), base.column_named(stacking.model)
        measures = tuple(map(base.column_named, stacking.measures))
        if not measures or len({key, model, *measures}) < len(measures) + 2:
            raise InputError("Choose different columns for the model, the subject and the scores.")
        base.load({key: False, model: False}, progress)
        labels = Labels.of(model, base.cells(model), missing=MISSING - {"na"})
        if not 0 < len(labels.labels) <= MAX_CLASSIFIERS:
            raise InputError(
                f'"{model}" names {counted(len(labels.labels), "model")}. It must name 1 to {MAX_CLASSIFIERS}.'
            )
        self.models = sorted((label.name for label in labels.labels), key=natural_order)
        of_model = labels.lookup((self.models.index(label.name) for label in labels.labels), -1)
        if of_model.min() < 0:
            raise InputError(f"{base.where(int(of_model.argmin()), model)} is empty. Every row needs a model.")
        encoded = _keys(base, key, progress).dictionary_encode()
        self._subjects, length = as_numpy(encoded.indices), len(encoded.dictionary)
        self._positions = []
        for number, name in enumerate(self.models):
            own = np.flatnonzero(of_model == number)
            if (repeat := _first_repeat(self._subjects[own])) is not None:
                raise InputError(
                    f'"{key}" repeats for the model "{name}": "{encoded[own[repeat]].as_py()}" is there again in row '
                    f"{base.rows[own[repeat]]:,}. Each subject may have one row for each model."
                )
            self._positions.append(_inverse(self._subjects[own], own, length))
        shared = [name for name in base.names if name not in (model, *measures)]
        spread = [(measure, number) for measure in measures for number in range(len(self.models))]
        plain = len(measures) == 1 and not any(
            base.has(name) and base.column_named(name) in shared for name in self.models
        )
        headings = [self.models[number] if plain else f"{self.models[number]}: {measure}" for measure, number in spread]
        names = column_names([*shared, *headings], len(shared) + len(spread))
        self.spread = dict(zip(names[len(shared) :], spread, strict=True))
        """The measure and the model behind each new column."""
        stacking = Stacking(
            model, measures, tuple((name, measure, self.models[at]) for name, (measure, at) in self.spread.items())
        )
        super().__init__(replace(base.origin, key=key, stacking=stacking), names, base)
        self.rows = _in_order(length)
        self._loaded[key] = Cells(length, None, np.arange(length, dtype=np.int32), encoded.dictionary)

    def _shared(self, cells: Cells) -> Cells:
        """Each subject's one value. Where its rows disagree the cell says so, and is then refused like any odd word."""
        chosen = np.maximum.reduce(self._positions)
        codes = cells.distinct[1]
        differs = np.zeros(len(chosen), bool)
        differs[self._subjects[codes != codes[chosen][self._subjects]]] = True
        return cells.take(chosen).overwritten(differs, [DIFFERS]) if differs.any() else cells.take(chosen)

    def _read(self, wanted: Wanted, progress: Progress) -> Piece:
        sources = {name: self.spread[name][0] if name in self.spread else name for name in wanted}
        numeric = {
            source: all(wanted[name] for name in wanted if sources[name] == source) for source in sources.values()
        }
        loaded, columns = self.parts[0].load(numeric, progress), {}
        for name, source in sources.items():
            if name in self.spread:
                positions = self._positions[self.spread[name][1]]
                columns[name] = _absent_where(
                    loaded[source].take(positions), positions < 0, "not given for this subject"
                )
            else:
                columns[name] = self._shared(loaded[source])
        return self.rows, columns


def _is_filled(cells: Cells) -> Any:
    filled = np.zeros(cells.length, bool) if cells.numbers is None else ~np.isnan(cells.numbers)
    if cells.codes is not None:
        blank = pc.is_in(pc.utf8_lower(pc.utf8_trim_whitespace(cells.words)), pa.array(MISSING, TEXT))
        filled |= np.append(~as_numpy(blank), False)[cells.codes]
    return filled


class ByClassFrame(_Reshaped):
    """A row for each filled cell of the positives' column and of the negatives'. Both then share marks and limits."""

    def __init__(self, base: Frame, columns: tuple[str, str], progress: Progress = unwatched) -> None:
        names = base.column_named(columns[0]), base.column_named(columns[1])
        if names[0] == names[1]:
            raise InputError("Choose one column of positives' scores and another of negatives'.")
        loaded, scores = base.load(dict.fromkeys(names, True), progress), CellsBuilder()
        positions = [np.flatnonzero(_is_filled(loaded[name])) for name in names]
        for name, own in zip(names, positions, strict=True):
            scores.add(loaded[name].take(own))
        notices = (*base.origin.notices, "Each filled cell of the two columns is counted as one row.")
        super().__init__(
            replace(base.origin, key=CELL, class_columns=names, notices=notices), (CELL, CLASS, SCORE), base
        )
        self.rows = base.rows[np.concatenate(positions)]
        self._loaded = by_class_columns(names, len(positions[0]), self.rows)
        self._loaded[SCORE] = replace(scores.finish(), respelled=False, point_presumed=loaded[names[0]].point_presumed)

    def _read(self, wanted: Wanted, progress: Progress) -> Piece:
        return self.rows, self._loaded


def by_class_columns(names: tuple[str, str], positives: int, rows: Any) -> dict[str, Cells]:
    """The class of each row, and the cell of the file that it came from."""
    classes = Cells(len(rows), None, (np.arange(len(rows)) >= positives).astype(np.int8), pa.array(names, TEXT))
    places = pc.binary_join_element_wise(classes.word_array(), pa.array(rows).cast(TEXT), pa.scalar(" ", TEXT))
    return {CELL: Cells(len(rows), None, np.arange(len(rows), dtype=np.int32), places), CLASS: classes}


class AppendedFrame(_Reshaped):
    """The development rows of one frame and then the validation rows of another, with the first one's columns."""

    def __init__(self, first: Frame, second: Frame, progress: Progress = unwatched) -> None:
        if not (shared := [name for name in first.names if second.has(name)]):
            raise InputError(
                f"{second.name} has none of the columns of {first.name}: it has {quoted(list(second.names))}."
            )
        if (
            first.files
            and first.files[0].path
            and [each.path for each in first.files] == [each.path for each in second.files]
        ):
            raise InputError(f"{second.name} holds the development rows. Validation needs other rows.")
        for part in (first, second):
            if not len(part.rows):
                part.load({part.column_named(shared[0]): False}, progress)
        refuse_too_many(f"{first.name} with {second.name}", len(first.rows) + len(second.rows))
        names = column_names([*first.names, COHORT], len(first.names) + 1)
        appended = Appended(second.origin.file, names[-1], int(first.rows.max(initial=0)))
        notices = (*first.origin.notices, *(f"{second.name}: {notice}" for notice in second.origin.notices))
        key = first.origin.key if second.has(first.origin.key) else ""
        super().__init__(replace(first.origin, key=key, appended=appended, notices=notices), names, first, second)
        self._sources = dict(zip(names, first.names, strict=False))
        self.rows = np.concatenate([first.rows, second.rows + np.uint32(appended.after)])
        later = np.repeat(np.arange(2, dtype=np.int8), [len(first.rows), len(second.rows)])
        self._loaded[appended.column] = Cells(len(later), None, later, pa.array(COHORTS, TEXT))

    def _later(self, name: str, loaded: dict[str, Cells]) -> Cells:
        second = self.parts[1]
        if not second.has(name):
            lacking = np.ones(len(second.rows), bool)
            return _absent_where(Cells(len(lacking)), lacking, f"not in {second.name}")
        cells = loaded[second.column_named(name)]
        if name != self.origin.key:
            return cells
        # Each file may number its subjects from 1.
        words, codes = cells.distinct
        return Cells(
            len(codes), None, codes, pc.binary_join_element_wise(words, *pa.array([second.name, " of "], TEXT))
        )

    def _read(self, wanted: Wanted, progress: Progress) -> Piece:
        (first, second), sources = self.parts, {self._sources[name]: numeric for name, numeric in wanted.items()}
        earlier = first.load(sources, progress)
        later = second.load({second.column_named(n): own for n, own in sources.items() if second.has(n)}, progress)
        columns = {}
        for name in wanted:
            halves, builder = (earlier[self._sources[name]], self._later(self._sources[name], later)), CellsBuilder()
            for half in halves:
                builder.add(half)
            # One file's decimal mark says nothing of the other's.
            presumed = all(half.point_presumed for half in halves)
            columns[name] = replace(builder.finish(), marks=halves[0].marks & halves[1].marks, point_presumed=presumed)
        return self.rows, columns


def appended_to(first: Frame, second: Frame, progress: Progress = unwatched) -> Frame:
    """The second frame is given the first one's shape."""
    like = replace(first.origin, joins=())
    return AppendedFrame(first, reshaped([second], like, progress), progress)


def reshaped(frames: Sequence[Frame], like: Origin, progress: Progress = unwatched) -> Frame:
    """These files' frames, put together as `like` describes."""
    if like.appended:
        return appended_to(reshaped(frames[:-1], replace(like, appended=None), progress), frames[-1], progress)
    frame, *others = frames
    if like.class_columns:
        frame = ByClassFrame(frame, like.class_columns, progress)
    if (like.stacking or others) and not like.key:
        raise InputError("Which column names the subject of each row?", remedies=[Remedy("Choose it", "on")])
    if like.stacking:
        frame = StackedFrame(frame, like.stacking, like.key, progress)
    for other in others:
        frame = JoinedFrame(frame, other, like.key, progress)
    return frame
