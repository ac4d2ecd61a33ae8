"""Sorting a sample's scores into curves: for each classifier, its groups, and pairs on their shared rows."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from fourfold.parallel import Progress, in_parallel
from fourfold.sample.sample import Groups, Mask, Sample
from fourfold.stats.curve.comparison import Agreement, PairedAreas, agreements, paired_variances
from fourfold.stats.curve.curve import Curve
from fourfold.stats.numeric import selected
from fourfold.stats.result import Floats


def _ready(curve: Curve) -> Curve:
    """With the figures that every view needs already computed, so that reading them never stalls."""
    if curve.has_both_classes:
        _ = curve.auc, curve.outline
        figures = ("auc_variance", "average_precision", "ks", "mann_whitney")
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
    if not listed[0].has_both_classes:
        return {}
    weights = None if sample.weights is None else (sample.weights[sides[0]], sample.weights[sides[1]])
    variances = paired_variances(
        listed, lambda at, side: selected(sides[side], sample.scores[indices[at]]), weights, progress
    )
    return {
        (indices[a], indices[b]): PairedAreas(listed[a].auc, listed[b].auc, variances.get((a, b)))
        for a, b in combinations(range(len(listed)), 2)
    }


def paired_areas(sample: Sample, curves: dict[int, Curve], progress: Progress) -> dict[tuple[int, int], PairedAreas]:
    """For each pair that shares rows of both classes. `curves` are the classifiers' own, by index."""
    complete = {index: curve for index, curve in curves.items() if sample.markers[index].complete}
    found = _areas_on(sample, complete, progress) if len(complete) > 1 else {}
    for pair in (pair for pair in combinations(curves, 2) if pair not in found):
        sides = sample.sides_of(*pair)
        shared = {
            index: Curve.of_rows(sides, sample.scores[index], sample.weights, curves[index].sign < 0) for index in pair
        }
        found |= _areas_on(sample, shared, progress)
    return found


def overlaps(
    sample: Sample, signs: Sequence[int], cutoffs: Sequence[float]
) -> tuple[dict[tuple[int, int], Agreement], ...]:
    """How the calls of each pair overlap, among the positives and among the negatives."""
    calls = [
        s >= cutoff if sign > 0 else s <= cutoff for s, sign, cutoff in zip(sample.scores, signs, cutoffs, strict=True)
    ]
    rows = [sample.sides_of(index) for index in range(len(calls))]
    return tuple(agreements(calls, [own[side] for own in rows], sample.weights) for side in (0, 1))
