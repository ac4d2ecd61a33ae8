"""Every metric of one table, with its interval."""

import math
from collections.abc import Iterator, Mapping
from functools import lru_cache

import numpy as np

from fourfold.stats.result import Result, estimate, undefined
from fourfold.stats.table.counts import Counts
from fourfold.stats.table.metrics import ALL_METRICS, EMPTY_MARGINS, METRICS, Metric
from fourfold.stats.table.proportions import PROPORTION_METHODS
from fourfold.stats.table.significance import above_no_information, fisher, mcnemar

DIRICHLET = "Dirichlet quantiles"
DRAWS = 8000
# Fixed, so that a table always gets the same intervals.
DRAW_SEED = 1

TESTS = {
    "p_fisher": fisher,
    "p_mcnemar": lambda counts: mcnemar(counts.fp, counts.fn),
    "p_no_information": above_no_information,
}


def draws_for(level: float) -> int:
    """Enough that ten lie beyond each limit."""
    return max(DRAWS, round(20 / (1 - level)))


@lru_cache(maxsize=4)
def _plausible_tables(counts: Counts, draws: int) -> Counts:
    """Draws from Dirichlet(counts + ½). They are left unscaled, since no metric depends on the total."""
    generator = np.random.default_rng(DRAW_SEED)
    return Counts(*(generator.standard_gamma(cell + 0.5, draws) for cell in counts))


class Evaluation(Mapping[str, Result]):
    """Results by metric or test key, each computed when first asked for."""

    def __init__(self, counts: Counts, level: float, interval: str) -> None:
        self.counts = counts
        self.level = level
        self._interval, self._method = interval, PROPORTION_METHODS[interval]
        self._results: dict[str, Result] = {}

    def __iter__(self) -> Iterator[str]:
        return iter([*METRICS, *TESTS])

    def __len__(self) -> int:
        return len(METRICS) + len(TESTS)

    def __repr__(self) -> str:
        return f"Evaluation({self.counts}, level={self.level})"

    def __getitem__(self, key: str) -> Result:
        if key not in self._results:
            self._results[key] = self._test(key) if key in TESTS else self._measure(ALL_METRICS[key])
        return self._results[key]

    def with_counts(self, counts: Counts) -> Evaluation:
        """Of another table from the same rows."""
        return evaluate(counts.whole(), self.level, self._interval)

    def _test(self, key: str) -> Result:
        return TESTS[key](self.counts)

    def _measure(self, metric: Metric) -> Result:
        counts = self.counts
        value = metric.values(counts)
        if math.isnan(value):
            return undefined(next(EMPTY_MARGINS[name] for name in metric.margins if not getattr(counts, name)))
        return self._with_interval(metric, value)

    def _with_interval(self, metric: Metric, value: float) -> Result:
        counts = self.counts
        if metric.proportion:
            successes, trials = metric.proportion(counts)
            return self._method.result(successes, trials, self.level)
        if metric.interval and (result := metric.interval(counts, self.level)):
            return result
        draws = np.sort(metric.formula(_plausible_tables(counts, draws_for(self.level))))
        tail = int(len(draws) * (1 - self.level) / 2)
        return estimate(value, (draws[tail], draws[-1 - tail]), DIRICHLET, metric.bounds)


@lru_cache(maxsize=2048)
def evaluate(counts: Counts, level: float, interval: str) -> Evaluation:
    """The evaluation of a table of Python integers, shared by all who ask for it."""
    return Evaluation(counts, level, interval)
