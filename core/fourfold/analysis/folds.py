"""Each figure's mean and spread over the folds of a cross-validation. Folds share their fitting, so none is tested."""

import numpy as np

from fourfold.analysis.classifier import Classifier
from fourfold.analysis.measure import Measure, tally
from fourfold.analysis.metrics import CELLS, headline_keys
from fourfold.analysis.results import Results
from fourfold.analysis.terms import ALL_METRICS, METRICS, OTHER_FIGURES
from fourfold.stats.curve.points import other_rate
from fourfold.stats.result import Floats, Result, undefined
from fourfold.stats.table.counts import Counts

CURVE_FPR = np.linspace(0, 1, 201)
RANKING = ("auc", "average_precision")


def with_folds(results: Results) -> Results | None:
    """The results that have folds: these, or else the development rows'."""
    cohorts = [each for each in (results, results.development) if each and each.folds]
    return next((each for each in cohorts if each.folds and len(each.folds.names) > 1), cohorts[0] if cohorts else None)


def _tables(c: Classifier) -> Counts:
    assert c.column
    tables = [curve.table_at(c.column.cutoff.value) for curve in c.column.fold_curves.values()]
    return Counts(*np.reshape(tables, (-1, 4)).T)


def keys_of(c: Classifier) -> tuple[str, ...]:
    if c.settings.no_reference:
        return headline_keys(c.settings)
    return *(RANKING if c.scored else ()), *METRICS


def in_each(c: Classifier, key: str) -> list[Measure]:
    """One figure in each fold."""
    assert c.column
    curves, term = c.column.fold_curves, OTHER_FIGURES.get(key) or ALL_METRICS[key]
    if key in RANKING:
        values = [getattr(curve, key) if curve.has_both_classes else np.nan for curve in curves.values()]
    else:
        values = ALL_METRICS[key].values(_tables(c)).tolist()
    found = (undefined("the fold lacks a class or a call") if np.isnan(value) else Result(value) for value in values)
    return [
        Measure(key, term.name, result, term.style, c.name, f"fold {name}")
        for name, result in zip(curves, found, strict=True)
    ]


def mean_and_spread(c: Classifier, key: str) -> list[Measure]:
    """The standard deviation has n − 1. A figure that some fold lacks has neither."""
    if not (each := in_each(c, key)):
        return []
    values = np.array([own.result.value for own in each], float)
    if lacking := int(np.count_nonzero(~np.isfinite(values))):
        mean = spread = undefined(f"it is undefined or infinite in {lacking} of {len(values)} folds")
    else:
        mean = Result(float(values.mean()))
        spread = Result(float(values.std(ddof=1))) if len(values) > 1 else undefined("there is one fold")
    name, style = each[0].name, each[0].style
    return [
        Measure(f"{key}_mean", f"{name}, mean over folds", mean, style, c.name),
        Measure(f"{key}_sd", f"{name}, SD over folds", spread, style, c.name),
    ]


def mean_curve(c: Classifier) -> tuple[Floats, Floats, Floats]:
    """False positive rates, with the mean and the standard deviation of the folds' sensitivities at each."""
    assert c.column
    curves = [curve for curve in c.column.fold_curves.values() if curve.has_both_classes]
    rates = np.array([other_rate(curve, "specificity", 1 - CURVE_FPR) for curve in curves])
    return CURVE_FPR, rates.mean(axis=0), rates.std(axis=0, ddof=min(len(curves) - 1, 1))


def summaries(results: Results) -> list[Measure]:
    return [each for c in results.classifiers for key in keys_of(c) for each in mean_and_spread(c, key)]


def measures(results: Results) -> list[Measure]:
    found, folded = summaries(results), with_folds(results)
    for c in folded.classifiers if folded else ():
        assert c.column
        for cell, counts in _tables(c)._asdict().items():
            names = (f"fold {name}" for name in c.column.fold_curves)
            found += [tally(cell, CELLS[cell], n, c.name, name) for name, n in zip(names, counts.tolist(), strict=True)]
        found += [each for key in keys_of(c) for each in in_each(c, key)]
    return found
