"""Sorting a sample's scores into curves: for each classifier, its groups, and pairs on their shared rows."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import combinations
from typing import NamedTuple

import numpy as np

from fourfold.analysis.results import Pair
from fourfold.parallel import Progress, in_parallel
from fourfold.sample.sample import Groups, Mask, Sample, positions
from fourfold.stats.curve.comparison import Agreement, PairedAreas, agreements, paired_variances
from fourfold.stats.curve.curve import Curve
from fourfold.stats.curve.dependence import Dependence
from fourfold.stats.curve.differences import Difference, untested
from fourfold.stats.curve.rankings import (
    MOST_ROWS,
    Linked,
    matched_differences,
    partial_differences,
    precision_differences,
)
from fourfold.stats.curve.steps import PartialRange
from fourfold.stats.dependence.clusters import Clusters, Indices
from fourfold.stats.dependence.evaluation import rate_differences
from fourfold.stats.dependence.tallies import Tallies
from fourfold.stats.numeric import selected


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
        figures = ["auc_squares", "average_precision", "widest_gap"]
        figures += ["effective_sizes", "sample_precision_variance"] if curve.dependence else ["mann_whitney"]
        in_parallel(lambda name: getattr(curve, name), figures, curve.rows)
    return curve


def _as_run(curve: Curve, sample: Sample, index: int, clusters: Callable[[], Clusters]) -> Curve:
    """With the sample's subjects and sampling weights, if it has any, and any cross-validation of the scores."""
    if (model := sample.markers[index].model) and model.folds:
        curve = replace(curve, refitted=1 + model.noise)
    if not sample.is_dependent:
        return curve
    own = clusters()
    high, low = own.selection.take(sample.scores[index])
    return replace(curve, dependence=Dependence(own, (high * curve.sign, low * curve.sign)), unit=sample.unit)


def whole_curve(sample: Sample, index: int, lower: bool) -> Curve:
    curve = Curve.of_rows(sample.sides_of(index), sample.scores[index], sample.weights, lower)
    return _ready(_as_run(curve, sample, index, lambda: sample.clusters(index)))


def group_curves(sample: Sample, groups: Groups, index: int, lower: bool, progress: Progress) -> dict[str, Curve]:
    """Of the groups that have any row."""
    count = len(groups.names)

    def by_group(side: Mask) -> list[Indices]:
        codes = selected(side, groups.codes)
        order = np.argsort(codes, kind="stable")
        return np.split(positions(side)[order], codes[order].searchsorted(np.arange(count, dtype=np.int8)))[1:]

    positives, negatives = in_parallel(by_group, sample.sides_of(index), sample.rows)

    def curve(g: int) -> Curve:
        high, low, scores = positives[g], negatives[g], sample.scores[index]
        weights = None if sample.weights is None else (sample.weights[high], sample.weights[low])
        plain = Curve.of((scores[high], scores[low]), weights, lower)
        return _ready(_as_run(plain, sample, index, lambda: sample.clusters_of((high, low)))) if plain.rows else plain

    curves = in_parallel(curve, range(count), sample.rows, progress)
    return {name: curve for name, curve in zip(groups.names, curves, strict=True) if curve.rows}


def missed(sample: Sample, index: int, sign: int, cutoff: float) -> Mask:
    """The rows that are called negative."""
    return sample.scores[index] < cutoff if sign > 0 else sample.scores[index] > cutoff


def cell_tallies(sample: Sample, index: int, curves: Sequence[Curve], cutoff: float) -> list[Tallies]:
    """Over TP, FN, FP and TN, for each of one classifier's curves."""
    negative = missed(sample, index, curves[0].sign, cutoff)
    clusters = [curve.dependence.clusters for curve in curves if curve.dependence]
    return [own.tallies(own.take(negative), 2) for own in clusters]


def paired_rates(
    sample: Sample, signs: Sequence[int], cutoffs: Sequence[float], level: float, progress: Progress
) -> dict[Pair, list[Difference]]:
    """The differences in sensitivity and in specificity, among rows that are not independent."""
    negative = [missed(sample, index, *own).view(np.int8) for index, own in enumerate(zip(signs, cutoffs, strict=True))]
    found, pairs = {}, list(combinations(range(len(negative)), 2))
    for done, (a, b) in enumerate(pairs):
        progress(done / len(pairs))
        clusters = sample.clusters(a, b)
        tallies = clusters.tallies(clusters.take(2 * negative[a] + negative[b]), 4)
        found[a, b] = [untested(own, clusters.shortage) for own in rate_differences(tallies, level)]
    return found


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


def _on_shared_rows[Found](
    sample: Sample, curves: dict[int, Curve], compare: Callable[[dict[int, Curve]], dict[Pair, Found]]
) -> dict[Pair, Found]:
    """For each pair that shares rows of both classes. `curves` are the classifiers' own, by index."""
    complete = {index: curve for index, curve in curves.items() if sample.markers[index].complete}
    found = compare(complete) if len(complete) > 1 else {}
    for pair in (pair for pair in combinations(curves, 2) if pair not in found):
        sides = sample.sides_of(*pair)
        clusters, shared = cache(partial(sample.clusters, *pair)), {}
        for index in pair:
            plain = Curve.of_rows(sides, sample.scores[index], sample.weights, curves[index].sign < 0)
            shared[index] = _as_run(plain, sample, index, clusters)
        found |= compare(shared) if shared[pair[0]].has_both_classes else {}
    return found


def paired_areas(sample: Sample, curves: dict[int, Curve], progress: Progress) -> dict[Pair, PairedAreas]:
    return _on_shared_rows(sample, curves, lambda shared: _areas_on(sample, shared, progress))


def _linked(sample: Sample, curves: dict[int, Curve]) -> Linked:
    """Of a large class, a seeded selection of the rows stands for all."""
    if sample.is_dependent:
        return Linked.of_dependent(list(curves.values()))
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
        shortage = linked.curves[0].shortage
        return {
            (indices[a], indices[b]): {key: untested(own[a, b], shortage) for key, own in found.items()}
            for a, b in linked.pairs
        }

    return _on_shared_rows(sample, curves, compare)


def overlaps(
    sample: Sample, signs: Sequence[int], cutoffs: Sequence[float]
) -> tuple[dict[tuple[int, int], Agreement], ...]:
    """How the calls of each pair overlap, among the positives and among the negatives."""
    calls = [~missed(sample, index, *own) for index, own in enumerate(zip(signs, cutoffs, strict=True))]
    rows = [sample.sides_of(index) for index in range(len(calls))]
    return tuple(agreements(calls, [own[side] for own in rows], sample.weights) for side in (0, 1))
