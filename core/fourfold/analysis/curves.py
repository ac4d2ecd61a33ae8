"""Sorting a sample's scores into curves: for each classifier, its groups, and pairs on their shared rows."""

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import NamedTuple, TypeVar

import numpy as np

from fourfold.analysis.results import Pair
from fourfold.parallel import Progress, in_parallel
from fourfold.sample.sample import Groups, Mask, Sample
from fourfold.stats.curve.comparison import Agreement, PairedAreas, agreements, paired_variances
from fourfold.stats.curve.curve import Curve
from fourfold.stats.curve.differences import Difference
from fourfold.stats.curve.rankings import (
    MOST_ROWS,
    Linked,
    matched_differences,
    partial_differences,
    precision_differences,
)
from fourfold.stats.curve.steps import PartialRange
from fourfold.stats.numeric import selected
from fourfold.stats.result import Floats

Found = TypeVar("Found")


class Asked(NamedTuple):
    """What a comparison of rankings depends on."""

    level: float
    prevalence: float | None
    span: PartialRange | None
    specificity: float


def _ready(curve: Curve) -> Curve:
    """With the figures that every view needs already computed, so that reading them never stalls."""
    if curve.has_both_classes:
        _ = curve.auc, curve.outline
        figures = ("auc_squares", "average_precision", "widest_gap", "mann_whitney")
        in_parallel(lambda name: getattr(curve, name), figures, curve.rows)
    return curve


def whole_curve(sample: Sample, index: int, lower: bool) -> Curve:
    return _ready(Curve.of_rows(sample.sides_of(index), sample.scores[index], sample.weights, lower))


def group_curves(sample: Sample, groups: Groups, index: int, lower: bool, progress: Progress) -> dict[str, Curve]:
    """Of the groups that have any row."""
    count = len(groups.names)

    def parts(rows: Mask) -> tuple[list[Floats], list[Floats] | None]:
        codes = selected(rows, groups.codes)
        order = np.argsort(codes, kind="stable")
        starts = codes[order].searchsorted(np.arange(count, dtype=np.int8))

        def split(values: Floats) -> list[Floats]:
            return np.split(selected(rows, values)[order], starts)[1:]

        return split(sample.scores[index]), None if sample.weights is None else split(sample.weights)

    (high, high_weights), (low, low_weights) = in_parallel(parts, sample.sides_of(index), sample.rows)

    def curve(g: int) -> Curve:
        weights = (high_weights[g], low_weights[g]) if high_weights and low_weights else None
        return _ready(Curve.of((high[g], low[g]), weights, lower))

    curves = in_parallel(curve, range(count), sample.rows, progress)
    return {name: curve for name, curve in zip(groups.names, curves, strict=True) if curve.rows}


def _areas_on(sample: Sample, curves: dict[int, Curve], progress: Progress) -> dict[tuple[int, int], PairedAreas]:
    """Of curves that are all on the same rows."""
    indices, listed, sides = list(curves), list(curves.values()), sample.sides_of(*curves)
    weights = None if sample.weights is None else (sample.weights[sides[0]], sample.weights[sides[1]])
    variances = paired_variances(
        listed, lambda at, side: selected(sides[side], sample.scores[indices[at]]), weights, progress
    )
    return {
        (indices[a], indices[b]): PairedAreas.of(listed[a], listed[b], variances.get((a, b)))
        for a, b in combinations(range(len(listed)), 2)
    }


def _on_shared_rows(
    sample: Sample, curves: dict[int, Curve], compare: Callable[[dict[int, Curve]], dict[Pair, Found]]
) -> dict[Pair, Found]:
    """For each pair that shares rows of both classes. `curves` are the classifiers' own, by index."""
    complete = {index: curve for index, curve in curves.items() if sample.markers[index].complete}
    found = compare(complete) if len(complete) > 1 else {}
    for pair in (pair for pair in combinations(curves, 2) if pair not in found):
        sides = sample.sides_of(*pair)
        shared = {
            index: Curve.of_rows(sides, sample.scores[index], sample.weights, curves[index].sign < 0) for index in pair
        }
        found |= compare(shared) if shared[pair[0]].has_both_classes else {}
    return found


def paired_areas(sample: Sample, curves: dict[int, Curve], progress: Progress) -> dict[Pair, PairedAreas]:
    return _on_shared_rows(sample, curves, lambda shared: _areas_on(sample, shared, progress))


def _linked(sample: Sample, curves: dict[int, Curve]) -> Linked:
    """Of a large class, a seeded selection of the rows stands for all."""
    rows, weights = [], []
    for side, size in zip(sample.sides_of(*curves), next(iter(curves.values())).sizes, strict=True):
        own = np.flatnonzero(side if sample.weights is None else side & (sample.weights > 0))
        if len(own) > MOST_ROWS:
            own = own[np.sort(np.random.default_rng(1).integers(0, len(own), MOST_ROWS))]
        frequencies = np.ones(len(own)) if sample.weights is None else sample.weights[own]
        rows.append(own)
        weights.append(np.round(frequencies * size / frequencies.sum()).clip(1))
    scores = [
        (sample.scores[index][rows[0]] * curve.sign, sample.scores[index][rows[1]] * curve.sign)
        for index, curve in curves.items()
    ]
    return Linked(list(curves.values()), scores, (weights[0], weights[1]))


def rankings(
    sample: Sample, curves: dict[int, Curve], asked: Asked, progress: Progress
) -> dict[Pair, dict[str, Difference]]:
    """Each pair's differences in the figures other than AUC that need no cut-off to be chosen."""

    def compare(shared: dict[int, Curve]) -> dict[Pair, dict[str, Difference]]:
        progress(0)
        linked, indices = _linked(sample, shared), list(shared)
        found = {
            "average_precision": precision_differences(linked, asked.prevalence, asked.level),
            "matched_sensitivity": matched_differences(linked, asked.specificity, asked.level),
        }
        if asked.span:
            found["partial_auc"] = partial_differences(linked, asked.span, asked.level)
        return {(indices[a], indices[b]): {key: own[a, b] for key, own in found.items()} for a, b in linked.pairs}

    return _on_shared_rows(sample, curves, compare)


def overlaps(
    sample: Sample, signs: Sequence[int], cutoffs: Sequence[float]
) -> tuple[dict[tuple[int, int], Agreement], ...]:
    """How the calls of each pair overlap, among the positives and among the negatives."""
    calls = [
        s >= cutoff if sign > 0 else s <= cutoff for s, sign, cutoff in zip(sample.scores, signs, cutoffs, strict=True)
    ]
    rows = [sample.sides_of(index) for index in range(len(calls))]
    return tuple(agreements(calls, [own[side] for own in rows], sample.weights) for side in (0, 1))
