"""The seeded, stratified bootstrap of a ROC curve.

A resample is a new set of counts over the sorted scores, so nothing is sorted again. Above `EXACT_STEPS` distinct
positive scores, neighbouring scores are pooled, which makes the cost independent of the rows.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from fourfold.parallel import Progress, in_parallel, unwatched
from fourfold.stats.curve.auc import AUC_INTERVALS, newcombe_interval
from fourfold.stats.curve.curve import Curve
from fourfold.stats.curve.cutoffs import Cutoff
from fourfold.stats.curve.steps import PartialRange, Steps
from fourfold.stats.resampling.subjects import SubjectRedraw
from fourfold.stats.result import Floats, Limits, Numbers, Result, estimate
from fourfold.stats.table.counts import Counts

EXACT_STEPS = 1500
# Each batch has a random stream of its own, so the results do not depend on which thread runs it.
BATCH = 50
# A percentile needs at least this many resamples beyond it.
FEWEST_BEYOND = 2
# In simulation the bootstrap finds about this share of a chosen cut-off's optimism.
SHARE_FOUND = 2 / 3

Statistic = Callable[[Steps], Numbers]


@dataclass(frozen=True)
class Plan:
    resamples: int = 2000
    seed: int = 1


@dataclass(frozen=True, eq=False)
class Replicates:
    """A statistic's values over the resamples, sorted along the first axis so that any level is a look-up."""

    values: Floats
    method: str

    def limits(self, level: float) -> Limits:
        tail = int(len(self.values) * (1 - level) / 2)
        return self.values[tail], self.values[-1 - tail]

    def result(self, value: float, level: float, bounds: tuple[float, float] = (0, 1)) -> Result:
        if len(self.values) < (needed := round(2 * FEWEST_BEYOND / (1 - level))):
            return Result(value, note=f"no interval: this level needs {needed:,} resamples")
        return estimate(value, self.limits(level), self.method, bounds)


class _Redraw:
    """Draws one class again, and counts it at the same cumulative marks."""

    def __init__(self, marks: Floats, total: int) -> None:
        edges = np.unique(np.concatenate([[0, total], marks]))
        self._sizes = np.diff(edges).astype(np.int64)
        self._total = total
        self._positions = edges.searchsorted(marks)
        # Drawing subjects one by one is several times cheaper, for each, than a binomial draw for a whole bin.
        few = total < 8 * len(self._sizes)
        self._bin_of = np.repeat(np.arange(len(self._sizes)), self._sizes) if few else None

    def __call__(self, generator: np.random.Generator, count: int) -> Floats:
        bins = len(self._sizes)
        if self._bin_of is None:
            drawn = generator.multinomial(self._total, self._sizes / self._total, count)
        else:
            picks: Numbers = self._bin_of.take(generator.integers(0, self._total, (count, self._total)))
            picks += np.arange(0, count * bins, bins)[:, None]
            drawn = np.bincount(picks.ravel(), minlength=count * bins).reshape(count, bins)
        cumulative = np.zeros((count, bins + 1))
        cumulative[:, 1:] = drawn.cumsum(axis=1)
        return cumulative.take(self._positions, axis=1)


def _row_redraw(steps: Steps) -> Callable[[np.random.Generator, int], Steps]:
    positives = _Redraw(steps.tp, steps.positives)
    negatives = _Redraw(np.concatenate([steps.fp, steps.fp_before]), steps.negatives)

    def redraw(generator: np.random.Generator, count: int) -> Steps:
        fp, fp_before = np.split(negatives(generator, count), 2, axis=1)
        return replace(steps, tp=positives(generator, count), fp=fp, fp_before=fp_before)

    return redraw


def _run(curve: Curve, steps: Steps, plan: Plan, statistics: list[Statistic], progress: Progress) -> list[Floats]:
    redraw = SubjectRedraw(steps, curve.dependence) if curve.dependence else _row_redraw(steps)

    def batch(first: int) -> list[Floats]:
        resampled = redraw(np.random.default_rng([plan.seed, first]), min(BATCH, plan.resamples - first))
        return [statistic(resampled) for statistic in statistics]

    batches = in_parallel(batch, range(0, plan.resamples, BATCH), plan.resamples * len(steps.tp), progress)
    return [np.concatenate(parts) for parts in zip(*batches, strict=True)]


def _pool(curve: Curve, even: int, tails: int, also: Numbers = ()) -> tuple[Steps, str]:
    """The steps to resample, and the method's name."""
    steps, name = curve.steps, "bootstrap of subjects" if curve.dependence else AUC_INTERVALS["bootstrap"]
    if len(steps.tp) <= EXACT_STEPS:
        return steps, name
    reached = curve.counts_at(curve.landmarks(even, tails)).tp
    ends = np.concatenate([steps.tp.searchsorted(reached), np.asarray(also, np.intp)])
    return steps.pooled(ends), f"{name}, neighbouring scores pooled"


def resample(curve: Curve, plan: Plan, statistics: list[Statistic], progress: Progress = unwatched) -> list[Replicates]:
    """Replicates of each statistic. Pooled ones are moved by the little that pooling moves the estimate."""
    steps, method = _pool(curve, 250, 150)
    replicates = []
    for statistic, values in zip(statistics, _run(curve, steps, plan, statistics, progress), strict=True):
        if steps is not curve.steps:
            values += statistic(curve.steps) - statistic(steps)
        replicates.append(Replicates(np.sort(values, axis=0), method))
    return replicates


def resample_auc(curve: Curve, plan: Plan, progress: Progress = unwatched) -> Replicates:
    return resample(curve, plan, [Steps.auc], progress)[0]


def auc_interval(curve: Curve, replicates: Replicates, level: float) -> Result:
    """The percentile interval, or Newcombe's when the resamples do not vary."""
    lower, upper = replicates.limits(level)
    return newcombe_interval(curve, level) if lower == upper else replicates.result(curve.auc, level)


def resample_partial(curve: Curve, span: PartialRange, plan: Plan, progress: Progress = unwatched) -> Replicates:
    return resample(curve, plan, [lambda steps: steps.partial_auc(span)], progress)[0]


@dataclass(frozen=True)
class CutoffReplicates:
    """A rule applied afresh to each resample in which it has an answer (`usable` of them)."""

    sensitivity_optimism: float
    specificity_optimism: float
    usable: int

    def cautious(self, counts: Counts, sizes: tuple[float, float]) -> Counts:
        """The table with right calls turned into wrong ones, enough to undo the whole of the bias.

        They are turned a subject at a time, in classes that are worth so many independent subjects.
        """
        tp, fn, fp, tn = counts
        missed, alarmed = (
            min(max(math.ceil(optimism / SHARE_FOUND * size - 0.25), 0) * (total / size), right)
            for optimism, size, total, right in (
                (self.sensitivity_optimism, sizes[0], counts.positives, tp),
                (self.specificity_optimism, sizes[1], counts.negatives, tn),
            )
        )
        return Counts(tp - missed, fn + missed, fp + alarmed, tn - alarmed)


def resample_cutoff(curve: Curve, cutoff: Cutoff, plan: Plan, progress: Progress = unwatched) -> CutoffReplicates:
    """Optimism is how much better each resample's own cut-off does there than on the whole sample (Efron 1983)."""
    # Pooling must stay fine near the chosen cut-off, where the resampled ones fall.
    near = np.geomspace(1, len(curve.steps.tp), 200).astype(np.intp)
    steps, _ = _pool(curve, 60, 40, cutoff.step + np.concatenate([-near, [0], near]))

    def refit(resampled: Steps) -> Floats:
        merits = cutoff.request.merits(resampled)
        best, rows = merits.argmax(axis=1), np.arange(len(merits))
        sensitivity = (resampled.tp[rows, best] - steps.tp[best]) / steps.positives
        specificity = (steps.fp[best] - resampled.fp[rows, best]) / steps.negatives
        fits = np.column_stack([sensitivity, specificity])
        return np.compress(np.isfinite(merits[rows, best]), fits, axis=0)

    fits = _run(curve, steps, plan, [refit], progress)[0]
    optimism = fits.sum(axis=0) / max(len(fits), 1)
    return CutoffReplicates(optimism[0], optimism[1], len(fits))
