"""The Python door to the analysis."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fourfold.errors import InputError
from fourfold.project import parsing
from fourfold.project.typed import TypedTable
from fourfold.stats.curve.auc import AUC_INTERVALS, auc_interval
from fourfold.stats.curve.curve import Curve
from fourfold.stats.curve.cutoffs import choose
from fourfold.stats.resampling import bootstrap
from fourfold.stats.result import Floats, Result
from fourfold.stats.table.counts import MAX_COUNT, are_counts
from fourfold.stats.table.evaluation import Evaluation, evaluate
from fourfold.stats.table.proportions import PROPORTION_METHODS


def _one_of(value: str, choices: Collection[str]) -> str:
    if value not in choices:
        raise InputError(f'"{value}" is not a method. Choose one of: {", ".join(choices)}.')
    return value


def evaluated_table(cells: Sequence[object], level: float, interval: str) -> Evaluation:
    """From TP, FN, FP and TN as a caller gave them."""
    table = TypedTable(cells=tuple(str(cell).removesuffix(".0") or "nothing" for cell in cells))
    for field, problem in table.read()[1].items():
        raise InputError(f"{field}: {problem}")
    return evaluate(table.counts(), parsing.parse_level(str(level)), _one_of(interval, PROPORTION_METHODS))


@dataclass(frozen=True)
class Roc:
    """A ROC curve. Each figure is computed when first asked for, from one sort."""

    _curve: Curve
    _single_precision: bool

    def __repr__(self) -> str:
        return f"Roc(auc={self.auc}, positives={self._curve.positives.size}, negatives={self._curve.negatives.size})"

    @property
    def auc(self) -> float:
        return self._curve.auc

    @property
    def average_precision(self) -> float:
        return self._curve.average_precision

    @property
    def ks(self) -> float:
        return self._curve.ks

    def auc_interval(self, method: str = "wilson", level: float = 0.95, resamples: int = 2000, seed: int = 1) -> Result:
        """`method` is "wilson", "logit", "wald" or "bootstrap"; only the last uses `resamples` and `seed`."""
        level = parsing.parse_level(str(level))
        if _one_of(method, AUC_INTERVALS) != "bootstrap":
            return auc_interval(self._curve, level, method)
        plan = bootstrap.Plan(parsing.parse_resamples(str(resamples)), parsing.parse_count(str(seed)))
        if not plan.resamples:
            raise InputError("A bootstrap interval needs resamples.")
        return bootstrap.auc_interval(self._curve, bootstrap.resample_auc(self._curve, plan), level)

    def cutoff(self, rule: str = "youden", prevalence: float | None = None) -> float:
        """The observed score that a rule chooses. Rules are written as on the command line."""
        share = None if prevalence is None else parsing.parse_share(str(prevalence))
        return choose(self._curve, parsing.request_for(str(rule), share, None)).value

    def at(self, cutoff: float, level: float = 0.95, interval: str = "wilson") -> Mapping[str, Result]:
        """The metrics when scores at or beyond this cut-off are called positive."""
        value = parsing.parse_number(str(cutoff))
        # As in NumPy, a float32 score of 0.7 meets a cut-off of 0.7.
        counts = self._curve.counts_at(float(np.float32(value)) if self._single_precision else value).whole()
        return evaluated_table(counts, level, interval)

    def points(self) -> tuple[Floats, Floats, Floats]:
        """Every cut-off, strictest first, with its sensitivity and its specificity."""
        cutoffs = self._curve.all_cutoffs()
        counts = self._curve.counts_at(cutoffs)
        return cutoffs, counts.tp / counts.positives, counts.tn / counts.negatives


def _is_positive(truth: ArrayLike, positive: Any) -> np.ndarray:
    if np.ma.is_masked(truth):
        raise InputError("Some of the truth is masked. Drop such rows first.")
    if (positive is None or positive is True or str(positive) == "1") and getattr(
        getattr(truth, "dtype", None), "kind", "i"
    ) in "biuf":
        values = np.asarray(truth)
        if values.dtype == bool:
            return values
        if values.dtype.kind in "iuf":
            ones = np.asarray(values == 1)
            if np.count_nonzero(ones) == np.count_nonzero(values):
                return ones
    from fourfold.sample.labels import positive_mask

    return positive_mask(truth, positive)


def _numbers(values: ArrayLike, name: str, length: int) -> Floats:
    try:
        numbers = np.asarray(
            np.ma.filled(values.astype(float), np.nan) if isinstance(values, np.ma.MaskedArray) else values, float
        )
    except (TypeError, ValueError) as error:
        raise InputError(f"The {name} must all be numbers: {error}.") from error
    if numbers.shape not in ((length,), (length, 1)):
        raise InputError(f"There are {length:,} truth values, but the {name} have the shape {numbers.shape}.")
    return numbers.ravel()


def _first_of(scores: Any) -> Any:
    """The first score in its own container, which tells NumPy the precision of pandas' and Arrow's types too."""
    return getattr(scores, "iloc", scores)[:1]


def roc(
    truth: ArrayLike, scores: ArrayLike, *, positive: Any = None, lower: bool = False, counts: ArrayLike | None = None
) -> Roc:
    """The curve of `scores` against `truth`, paired by position. Missing values are refused, never dropped.

    `positive` names the positive label unless the labels are a plain pair such as 1 and 0. `lower` says that low
    scores mean positive. `counts` makes each row stand for that many subjects.
    """
    mask = _is_positive(truth, positive)
    if mask.ndim != 1:
        raise InputError(f"The truth must be one column, not an array of shape {mask.shape}.")
    values = _numbers(scores, "scores", len(mask))
    weights = None if counts is None else _numbers(counts, "counts", len(mask))
    if weights is not None and not are_counts(weights).all():
        raise InputError(f"The counts must be whole numbers from 0 to {MAX_COUNT:,}.")
    curve = Curve.of_rows((mask, ~mask), values, weights, lower)
    if not curve.has_both_classes:
        raise InputError(
            f"The truth has no {'negatives' if curve.positives.size else 'positives'}. A curve needs both."
        )
    # Sorting puts NaN last, which spares a pass over the scores.
    if math.isnan(curve.positives.values[-1]) or math.isnan(curve.negatives.values[-1]):
        raise InputError(f"The score at position {np.isnan(values).argmax()} is missing. Drop such rows first.")
    return Roc(curve, np.asarray(_first_of(scores)).dtype == np.float32)
