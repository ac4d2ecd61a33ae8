"""Classifiers that are made from others: by a fitted formula, or by following their calls."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fourfold.errors import InputError
from fourfold.parallel import Progress
from fourfold.project.design import Combination, Design, Joining, Role
from fourfold.reading.spelling import MISSING, key, looks_numeric, natural_order
from fourfold.sample.column import Column
from fourfold.sample.labels import Labels
from fourfold.sample.sample import Marker, Mask, Sample, positions
from fourfold.stats.regression.combination import Fitting, Term, combine
from fourfold.stats.result import Floats

MOST_LEVELS = 12


def holds_words(column: Column, design: Design) -> bool:
    """Whether it has no number at all, as a column of sexes has none."""
    cells = column.cells
    if design.order_of(column.name) or (cells.numbers is not None and not np.isnan(cells.numbers).all()):
        return False
    return not any(map(looks_numeric, cells.words[:1000].to_pylist()))


def indicators(column: Column, design: Design, within: Mask) -> list[Term]:
    """One for each word but the first, which the others are compared with."""
    missing = MISSING | set(map(key, design.values(Role.EXCLUDE, column.name)))
    labels = Labels.of(column.name, column.cells, within, missing)
    names = sorted((label.name for label in labels.labels), key=natural_order)
    if not 1 < len(names) <= MOST_LEVELS:
        raise InputError(
            f'To be combined, "{column.name}" needs numbers or 2 to {MOST_LEVELS} words. It has {len(names)}.'
        )
    codes = labels.lookup((names.index(label.name) for label in labels.labels), -1)
    return [Term(column.name, np.where(codes < 0, np.nan, codes == at), name) for at, name in enumerate(names) if at]


def _fitting(sample: Sample, index: int) -> Fitting:
    positives, negatives = sample.sides_of(index)
    rows = positions(
        positives | negatives if sample.weights is None else (positives | negatives) & (sample.weights > 0)
    )
    weights = None if sample.weights is None else sample.weights[rows]
    if not sample.is_dependent:
        return Fitting(rows, positives[rows], weights, None)
    subjects = np.arange(len(rows))
    if sample.subjects and sample.is_clustered:
        subjects = np.unique(sample.subjects.codes[rows], return_inverse=True)[1]
    return Fitting(rows, positives[rows], weights, subjects, sample.clusters(index).shortage)


def _with_marker(sample: Sample, index: int, scores: Floats, **changes: object) -> Sample:
    marker = replace(sample.markers[index], **changes)  # type: ignore[arg-type]
    return replace(
        sample,
        markers=(*sample.markers[:index], marker, *sample.markers[index + 1 :]),
        scores=(*sample.scores[:index], scores, *sample.scores[index + 1 :]),
        development=sample.development and _with_marker(sample.development, index, scores, **changes),
    )


def _refuse_infinite(terms: Sequence[Term], rows: Mask) -> None:
    for term in terms:
        if (np.isinf(term.values) & rows).any():
            raise InputError(f'"{term.column}" has infinite values, which cannot be combined.')


def with_formulas(
    sample: Sample, design: Design, terms: dict[str, list[Term]], seed: int, progress: Progress
) -> Sample:
    """They are fitted on the development rows, or else cross-validated. `terms` are by column."""
    for index, formula in enumerate(design.formulas, len(design.scores)):
        if sample.has_frequencies and not sample.development and not sample.is_clustered:
            raise InputError(f'"{formula.name}" cannot be cross-validated on frequencies. Give each subject a row.')
        own = [term for column in formula.members for term in terms[column]]
        try:
            _refuse_infinite(own, np.logical_or(*sample.sides_of(index)))
            fitting = _fitting(sample.development or sample, index)
            model, scores = combine(own, fitting, None if sample.development else seed, progress)
        except InputError as error:
            raise error.afresh(f"{formula.name}: ") from error
        sample = _with_marker(sample, index, scores, model=model)
    return sample


def with_joint_call(sample: Sample, joint: Combination, members: Sequence[int], calls: Sequence[Mask]) -> Sample:
    """With one more classifier, from the positive calls of others. It has a result where they all have one."""
    follow = np.logical_or if joint.joining is Joining.ANY else np.logical_and
    scores, complete = follow.reduce(calls).astype(float), all(sample.markers[index].complete for index in members)
    for index in members:
        scores[np.isnan(sample.scores[index])] = np.nan
    marker = Marker(joint.name, predicted=True, complete=complete, joint=joint)
    found = replace(sample, markers=(*sample.markers, marker), scores=(*sample.scores, scores))
    if not all(map(found.amount, found.sides_of(len(sample.markers)))):
        raise InputError(f'The classifiers in "{joint.name}" do not share rows of both classes.')
    return found
