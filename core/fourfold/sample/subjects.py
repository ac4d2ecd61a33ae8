"""Whose each row is, and the sample in which each subject counts once."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from fourfold.errors import InputError, Remedy
from fourfold.project.design import Design
from fourfold.reading.cells import TEXT, Cells, as_numpy
from fourfold.reading.frame import Frame
from fourfold.reading.spelling import MISSING
from fourfold.reading.vocabulary import PERSON, names_a_person, words_of
from fourfold.sample.column import Column
from fourfold.sample.sample import Mask, Sample, Subjects
from fourfold.sentences import counted
from fourfold.stats.dependence.clusters import Indices
from fourfold.stats.result import Floats

Codes = NDArray[np.int32]
NOBODY = -1
MOST_CANDIDATES = 3
FEWEST_NAMED = 4


def candidates(frame: Frame, design: Design) -> list[str]:
    """The column that names the subjects, or else those whose names say that they might."""
    if design.subject or design.independent:
        return [design.subject] if design.subject else []
    taken = {*design.label_columns, *design.scores, *design.terms, design.count, design.weight}
    return [name for name in frame.names if names_a_person(name) and name not in taken][:MOST_CANDIDATES]


def _named(cells: Cells) -> Codes:
    """Each row's subject, whatever the case or outer spaces of its id, or `NOBODY`."""
    words, codes = cells.distinct
    keys = pc.utf8_lower(pc.utf8_trim_whitespace(words))
    if pc.any(pc.ends_with(keys, ".0")).as_py():
        keys = pc.replace_substring_regex(keys, r"^(\d+)\.0$", r"\1")
    numbers = np.arange(len(words)) if keys.equals(words) else as_numpy(keys.dictionary_encode().indices)
    absent = pc.is_in(keys, pa.array([*MISSING, *map(str.lower, cells.absent)], TEXT))
    of_words = np.where(as_numpy(absent), NOBODY, numbers)
    found: Codes = np.concatenate((of_words, [NOBODY]), dtype=np.int32)[codes]
    return found


def _different(codes: Codes) -> int:
    seen = np.zeros(codes.max(initial=0) + 1, bool)
    seen[codes] = True
    return int(np.count_nonzero(seen))


def _is_id(name: str, codes: Codes, cohorts: Collection[Mask]) -> bool:
    """Whether it repeats within a cohort. A column called just "patient" with few values may be a yes or a no."""
    known = codes != NOBODY
    counts = [(_different(own), len(own)) for own in (codes[rows & known] for rows in cohorts)]
    if words_of(name) <= PERSON and max(different for different, _ in counts) < FEWEST_NAMED:
        return False
    return any(different < rows for different, rows in counts)


def noticed(frame: Frame, design: Design) -> list[str]:
    """The columns that a saved project must keep so that its subjects are noticed again."""
    named = {name: _named(frame.cells(name)) for name in candidates(frame, design)}
    return [name for name, codes in named.items() if _is_id(name, codes, [np.ones(len(codes), bool)])]


def identify(
    frame: Frame, design: Design, columns: dict[str, Column], cohorts: Collection[Mask], notices: list[str]
) -> tuple[str, Codes] | None:
    """The column of subjects and each row's number in it. A row without an id is a subject of its own."""
    for name in candidates(frame, design):
        codes = _named(columns[name].cells)
        if not design.subject:
            if not _is_id(name, codes, cohorts):
                continue
            notices.append(f'"{name}" repeats, so rows with the same value are taken to be of one subject.')
        if len(nameless := np.flatnonzero(codes == NOBODY)):
            codes[nameless] = codes.max() + 1 + np.arange(len(nameless))
            if in_use := sum(int(np.count_nonzero(rows[nameless])) for rows in cohorts):
                notices.append(
                    f'"{name}" is missing in {counted(in_use, "row")}, each counted as a subject of its own.'
                )
        return name, codes
    if design.per_subject:
        raise InputError("Which column names the subjects?", remedies=[Remedy("Choose it", "subject")])
    return None


def with_subjects(sample: Sample, column: str, codes: Codes, positive_rows: Mask | None = None) -> Sample:
    used = sample.sides[0] | sample.sides[1]
    if sample.weights is not None:
        used &= sample.weights > 0
    count = _different(codes if used.all() else codes[used])
    return replace(sample, subjects=Subjects(column, codes, count, count < sample.amount(used), positive_rows))


def in_both(codes: Codes, first: Mask, second: Mask) -> int:
    """How many subjects have rows in each."""
    return _different(codes[first]) + _different(codes[second]) - _different(codes[first | second])


def _summarised(scores: Floats, subjects: Indices, frequencies: Floats, how: str, lower: bool) -> Floats:
    """For each subject, of the scores that it has."""
    count, known = int(subjects.max()) + 1, ~np.isnan(scores)
    if how == "mean":
        with np.errstate(invalid="ignore"):
            means = np.bincount(subjects[known], (scores * frequencies)[known], count) / np.bincount(
                subjects[known], frequencies[known], count
            )
        # The same scores in another order must give the same mean, or ties would be broken by rounding.
        return _to_digits(means)
    extremes = np.full(count, np.nan)
    (np.fmin if lower else np.fmax).at(extremes, subjects, scores)
    return extremes


def _to_digits(values: Floats, digits: int = 13) -> Floats:
    with np.errstate(all="ignore"):
        scale = 10.0 ** np.clip(digits - np.ceil(np.log10(np.abs(values))), 0, 22)
        return np.where(np.isfinite(values) & (scale < 1e22), np.rint(values * scale) / scale, values)


def once_each(sample: Sample, design: Design, lower: Collection[str]) -> Sample:
    """A subject is positive if any of its rows is, and so is its call. `lower` names the scores that run downwards."""
    assert sample.subjects
    used = sample.sides[0] | sample.sides[1]
    rows = np.flatnonzero(used if sample.weights is None else used & (sample.weights > 0))
    codes, first, subjects = np.unique(sample.subjects.codes[rows], return_index=True, return_inverse=True)
    telling = sample.sides[0] if sample.subjects.positive_rows is None else sample.subjects.positive_rows
    telling = telling if sample.weights is None else telling & (sample.weights > 0)
    leading, positive = rows[first], np.isin(codes, sample.subjects.codes[telling])
    if sample.weights is not None and sample.unit and (sample.weights[rows] != sample.weights[leading][subjects]).any():
        raise InputError(f'"{design.weight}" differs within a subject, so the subjects have no weights of their own.')
    frequencies = sample.weights[rows] if sample.weights is not None and not sample.unit else np.ones(len(rows))
    sides, scores = (np.zeros(len(used), bool), np.zeros(len(used), bool)), []
    sides[0][leading[positive]] = sides[1][leading[~positive]] = True
    for marker, own in zip(sample.markers, sample.scores, strict=True):
        how = "highest" if marker.predicted else design.per_subject
        if how == "mean" and (
            marker.categories or marker.below is not None or marker.above is not None or any(marker.beyond)
        ):
            raise InputError(
                f'"{marker.name}" has words or values beyond a limit, which have no mean.',
                remedies=[Remedy("Take the most suspicious score", "per-subject", "highest")],
            )
        scores.append(own.copy())
        scores[-1][leading] = _summarised(
            own[rows], subjects, frequencies, how, marker.name in lower and not marker.predicted
        )
    others = ~(sides[0] | sides[1])
    return replace(
        sample,
        # A subject with an indeterminate row may have a result from another.
        markers=tuple(replace(marker, indeterminate=(0, 0)) for marker in sample.markers),
        sides=sides,
        scores=tuple(scores),
        weights=sample.weights if sample.unit else None,
        merged=(sample.sides[0] & others, sample.sides[1] & others),
        development=sample.development and once_each(sample.development, design, lower),
    )
