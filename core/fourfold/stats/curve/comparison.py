"""Differences between classifiers on the same subjects, and between separate groups."""

import math
from collections.abc import Callable, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from fourfold.parallel import WORTH_THREADS, Progress, in_parallel, unwatched
from fourfold.stats.curve.auc import auc_share
from fourfold.stats.curve.curve import Curve
from fourfold.stats.curve.differences import Difference, share_difference, untested
from fourfold.stats.dependence.clusters import Clusters
from fourfold.stats.numeric import critical_z, sorting_order, two_sided_p
from fourfold.stats.result import Classes, Floats, Numbers, Result, estimate, undefined
from fourfold.stats.table.proportions import Share

# With k subjects in the smaller class, 1 − correlation is raised by this many parts in k.
DOUBT = 4
TOO_FEW = "DeLong's test needs two subjects in each class"


class PairedAreas(NamedTuple):
    """Two AUCs on the same subjects, with DeLong's variance of their difference if each class has two or more."""

    a: Share
    b: Share
    variance: float | None
    correlation: float
    shortage: str = ""

    @staticmethod
    def of(a: Curve, b: Curve, variance: float | None) -> PairedAreas:
        """The correlation is tempered as the intervals are, since a small sample can overstate it."""
        shares, own = (auc_share(a), auc_share(b)), (a.auc_variance or 0, b.auc_variance or 0)
        scale = math.sqrt(max(own[0], shares[0].variance) * max(own[1], shares[1].variance))
        covariance = (sum(own) - (variance or 0)) / 2
        correlation = covariance / scale if scale else 0
        return PairedAreas(
            *shares,
            variance,
            max(correlation - (1 - correlation) * DOUBT / min(a.subjects), min(correlation, 0)),
            a.shortage,
        )


class Agreement(NamedTuple):
    """Subjects of one class by which of two classifiers called them positive."""

    both: int
    only_a: int
    only_b: int
    neither: int


def _centred_placements(curve: Curve, scores: Floats, side: int, weights: Floats | None) -> Floats:
    """Each row's placement value less the AUC, times the root of its frequency. It is written over `scores`."""
    order, out = sorting_order(scores), scores
    if weights is None:
        waiting = order[:: -curve.sign]
        for placement, subjects in curve.steps.placements(side):
            # Few steps can span most rows, and NumPy holds the interpreter lock for the whole of a repeat.
            for part in np.array_split(np.arange(len(subjects)), int(subjects.sum()) // WORTH_THREADS + 1):
                values = np.repeat(placement[part] - curve.auc, subjects[part].astype(np.intp))
                out[waiting[: len(values)]] = values
                waiting = waiting[len(values) :]
        return out
    other, ranked = (curve.negatives, curve.positives)[side], scores[order] * curve.sign
    beaten = other.share_beaten(ranked)
    out[order] = (1 - beaten if side else beaten) - curve.auc
    out *= np.sqrt(weights)
    return out


def _dependent_variances(curves: Sequence[Curve], selection: Clusters) -> dict[tuple[int, int], float]:
    """Each curve's errors are scaled to its own variance, which a selection of the subjects would miss by a little."""
    errors = []
    for curve in curves:
        own = curve.auc_errors()
        errors.append(own * math.sqrt((curve.auc_variance or 0) / (selection.over_subjects(own**2) or 1)))
    pairs = combinations(range(len(curves)), 2)
    return {(a, b): selection.over_subjects((errors[a] - errors[b]) ** 2) for a, b in pairs}


def paired_variances(
    curves: Sequence[Curve],
    scores: Callable[[int, int], Floats],
    weights: Classes | None,
    progress: Progress = unwatched,
) -> dict[tuple[int, int], float]:
    """The variance of each difference between two AUCs (DeLong 1988). Empty if a class has a single subject.

    `scores(index, side)` gives a copy of one curve's scores of one class, in the same order of rows for every curve.
    """
    sizes = curves[0].sizes
    if min(curves[0].subjects) < 2:
        return {}
    if curves[0].dependence:
        return _dependent_variances(curves, curves[0].dependence.selection)

    def placements(side: int) -> list[Floats]:
        own = weights[side] if weights else None
        return in_parallel(
            lambda index: _centred_placements(curves[index], scores(index, side), side, own),
            range(len(curves)),
            len(curves) * curves[0].rows,
            lambda done: progress((side + done) / 2),
        )

    variances = dict.fromkeys(combinations(range(len(curves)), 2), 0.0)
    for side, n in enumerate(sizes):
        rows = placements(side)
        for row, curve in zip(rows, curves, strict=True):
            if curve.refitted != 1:
                row *= math.sqrt(curve.refitted)
        own = [row @ row for row in rows]
        for a, b in variances:
            squares = own[a] + own[b] - 2 * (rows[a] @ rows[b])
            # For near-identical classifiers that subtraction leaves only rounding error.
            if squares < 1e-6 * own[a]:
                squares = np.square(rows[a] - rows[b]).sum()
            variances[a, b] += float(squares) / (n * (n - 1))
        del rows
    return variances


def _without_variance(difference: float, variance: float | None) -> Difference:
    if variance is None:
        return Difference(Result(difference, note=TOO_FEW), undefined(TOO_FEW))
    reason = "DeLong's variance is zero, as when the rankings are identical or the classes do not overlap"
    p = undefined(reason) if difference else Result(1.0, method="DeLong", note=reason)
    return Difference(Result(difference, note=reason), p)


def paired_delong(areas: PairedAreas, level: float) -> Difference:
    difference, variance = areas.a.value - areas.b.value, areas.variance
    if not variance:
        return _without_variance(difference, variance)
    error, method = math.sqrt(variance), "DeLong paired"
    half = critical_z(level) * error
    return Difference(
        estimate(difference, (difference - half, difference + half), method, (-1, 1)),
        Result(two_sided_p(difference / error), method=method),
    )


def paired_auc_difference(areas: PairedAreas, level: float, method: str) -> Difference:
    if method != "wilson":
        return untested(paired_delong(areas, level), areas.shortage)
    return untested(share_difference(areas.a, areas.b, areas.correlation, level), areas.shortage)


def unpaired_auc_difference(a: Curve, b: Curve, level: float, method: str) -> Difference:
    found = (
        share_difference(auc_share(a), auc_share(b), 0, level) if method == "wilson" else unpaired_delong(a, b, level)
    )
    return untested(found, a.shortage or b.shortage)


def unpaired_delong(a: Curve, b: Curve, level: float) -> Difference:
    """As pROC computes it: Student's t with Welch-Satterthwaite degrees of freedom over the groups' sizes."""
    from scipy.special import stdtr, stdtrit

    difference, va, vb = a.auc - b.auc, a.auc_variance, b.auc_variance
    if va is None or vb is None:
        return _without_variance(difference, None)
    if not va + vb:
        return _without_variance(difference, 0)
    na, nb = (curve.dependence.clusters.count if curve.dependence else sum(curve.sizes) for curve in (a, b))
    freedom = (va + vb) ** 2 / (va**2 / (na - 1) + vb**2 / (nb - 1))
    error, method = math.sqrt(va + vb), "DeLong unpaired"
    half = float(stdtrit(freedom, 0.5 + level / 2)) * error
    return Difference(
        estimate(difference, (difference - half, difference + half), method, (-1, 1)),
        Result(2 * float(stdtr(freedom, -abs(difference) / error)), method=method),
    )


def agreements(
    calls: Sequence[Numbers], rows: Sequence[Numbers], weights: Floats | None
) -> dict[tuple[int, int], Agreement]:
    """How the calls of each pair of classifiers overlap, in the `rows` that both have. Each is a mask."""
    if weights is None:
        calls, rows = [np.packbits(mask) for mask in calls], [np.packbits(mask) for mask in rows]

    def subjects(mask: Numbers) -> int:
        return int(np.bitwise_count(mask).sum() if weights is None else weights[mask].sum())

    tables = {}
    for a, b in combinations(range(len(calls)), 2):
        shared = rows[a] & rows[b]
        by_a, by_b = calls[a] & shared, calls[b] & shared
        both, with_a, with_b = subjects(by_a & by_b), subjects(by_a), subjects(by_b)
        tables[a, b] = Agreement(both, with_a - both, with_b - both, subjects(shared) - with_a - with_b + both)
    return tables
