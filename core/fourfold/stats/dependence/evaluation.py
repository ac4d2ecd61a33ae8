"""Every metric of one table whose rows share subjects or carry sampling weights."""

from functools import cached_property

import numpy as np

from fourfold.stats.curve.differences import Difference, share_difference
from fourfold.stats.dependence.tallies import Tallies
from fourfold.stats.numeric import NORMAL
from fourfold.stats.result import Floats, Result, estimate, undefined
from fourfold.stats.table.counts import Counts
from fourfold.stats.table.evaluation import DRAW_SEED, Evaluation, draws_for
from fourfold.stats.table.metrics import ALL_METRICS, Metric
from fourfold.stats.table.proportions import Share, wilson_at

CARRIED = "Wilson quantiles, effective sizes"
CELLS = Counts(*np.eye(4))
"""Each cell as a vector over the four, from which a metric's own definition picks its categories."""


def categories_of(key: str) -> tuple[Floats, Floats]:
    """The part and the whole of a metric that is a proportion."""
    proportion = ALL_METRICS[key].proportion
    assert proportion
    part, whole = proportion(CELLS)
    return part, whole


class DependentEvaluation(Evaluation):
    """`tallies` are over TP, FN, FP and TN. Without them there are only estimates, and `reason` says why."""

    def __init__(self, counts: Counts, level: float, interval: str, tallies: Tallies | None, reason: str = "") -> None:
        super().__init__(counts, level, interval)
        self._tallies, self.reason = None if reason else tallies, reason

    def with_counts(self, counts: Counts) -> DependentEvaluation:
        return DependentEvaluation(counts, self.level, self._interval, self._tallies, self.reason)

    def _share(self, part: Floats, whole: Floats) -> Share:
        assert self._tallies
        size = self._tallies.share(part, whole).size
        counts = np.array(self.counts, float)
        return Share(float(part @ counts / (whole @ counts)) if whole @ counts else 0.5, size)

    def share(self, key: str) -> Share:
        return self._share(*categories_of(key))

    @cached_property
    def _plausible(self) -> Counts:
        """Tables from joint draws of sensitivity, specificity and prevalence, each spread as Wilson's limits are."""
        assert self._tallies
        rates = [categories_of(key) for key in ("sensitivity", "specificity", "prevalence")]
        values, vectors = np.linalg.eigh(self._tallies.correlations(*rates))
        mixing = vectors * np.sqrt(values.clip(0)) @ vectors.T
        normals = mixing @ np.random.default_rng(DRAW_SEED).standard_normal((3, draws_for(self.level)))
        shares = (self._share(*rate) for rate in rates)
        found, cleared, prevalence = (
            wilson_at(value * size, size, z)[1].clip(0, 1) for (value, size), z in zip(shares, normals, strict=True)
        )
        return Counts(found, 1 - found, 1 - cleared, cleared).at_prevalence(prevalence)

    def _with_interval(self, metric: Metric, value: float) -> Result:
        if not self._tallies:
            return Result(value, note=self.reason if self.reason.endswith("…") else f"no interval: {self.reason}")
        if metric.proportion:
            size = self._share(*metric.proportion(CELLS)).size
            limits = self._method.limits(value * size, size, self.level)
            return estimate(value, limits, f"{self._method.name}, effective size", (0, 1))
        draws = metric.values(self._plausible)
        draws = np.sort(draws[~np.isnan(draws)])
        tail = int(len(draws) * (1 - self.level) / 2)
        return estimate(value, (draws[tail], draws[-1 - tail]), CARRIED, metric.bounds)

    def _test(self, key: str) -> Result:
        if not self._tallies:
            return undefined(self.reason)
        if key == "p_no_information":
            accuracy, rate = (
                self.share("accuracy"),
                max(self.counts.positives, self.counts.negatives) / self.counts.total,
            )
            error = np.sqrt(Share(rate, min(accuracy.size, self.share("prevalence").size)).variance)
            p = NORMAL.cdf((rate - accuracy.value) / error) if error else 1.0
            return Result(p, method="score test, effective size, one-sided")
        a, b = (categories_of(rate) for rate in ("sensitivity", "fpr"))
        if key == "p_mcnemar":
            a, b = (CELLS.fp, CELLS.total), (CELLS.fn, CELLS.total)
        correlation = float(self._tallies.correlations(a, b)[0, 1])
        return share_difference(self._share(*a), self._share(*b), correlation, self.level).p


def rate_differences(tallies: Tallies, level: float) -> list[Difference]:
    """A's sensitivity less B's, and its specificity. In each class the categories are: called positive by both, by A
    only, by B only, and by neither.
    """
    found = []
    for side in (0, 1):
        whole = np.repeat([side == 0, side == 1], 4).astype(float)
        right = (whole * (np.tile(called, 2) != side) for called in ([1, 1, 0, 0], [1, 0, 1, 0]))
        a, b = ((part, whole) for part in right)
        if not whole @ tallies.sums:
            found.append(Difference(*[undefined(f"the two share no {'negatives' if side else 'positives'}")] * 2))
        else:
            found.append(
                share_difference(tallies.share(*a), tallies.share(*b), tallies.correlations(a, b)[0, 1], level)
            )
    return found
