"""The figures of a combined marker's formula."""

import math

from fourfold.analysis.classifier import Classifier
from fourfold.analysis.measure import Lines, Measure, flattened
from fourfold.analysis.results import Results
from fourfold.stats.calibration.recalibration import Normal
from fourfold.stats.regression.combination import Model
from fourfold.stats.result import Result, withheld

INTERCEPT = "(intercept)"


def model_of(c: Classifier) -> Model | None:
    return c.column.marker.model if c.column else None


def _coefficient(c: Classifier, model: Model, term: str, fitted: Normal) -> Measure:
    found = fitted.result(c.settings.level)
    found = Result(found.value, found.lower, found.upper, "robust Wald" if model.robust else found.method)
    return Measure("coefficient", "Coefficient", withheld(found, model.shortage), "ratio", c.name, term)


def _odds_ratio(coefficient: Measure) -> Measure:
    found = coefficient.result
    ends = (
        None if x is None else math.exp(x) if x < 700 else math.inf for x in (found.value, found.lower, found.upper)
    )
    value, lower, upper = ends
    result = Result(value, lower, upper, found.method, found.note)
    return coefficient._replace(key="odds_ratio", name="Odds ratio for one unit", result=result)


def lines(c: Classifier) -> Lines:
    """For each term its coefficient, its odds ratio, and the test of its column."""
    if not (model := model_of(c)):
        return []
    found: Lines = [(INTERCEPT, [_coefficient(c, model, INTERCEPT, model.intercept)])]
    for term, (column, fitted) in model.coefficients.items():
        coefficient = _coefficient(c, model, term, fitted)
        added = Measure("p_added", "p, the column adds nothing", model.added[column], "p", c.name, term)
        found.append((term, [coefficient, _odds_ratio(coefficient), added]))
    return found


def apparent_auc(c: Classifier, model: Model) -> Measure:
    result = Result(model.apparent_auc, note="on the rows that it was fitted to, which flatters it")
    return Measure("auc_apparent", "AUC, apparent", result, "index", c.name)


def measures(results: Results) -> list[Measure]:
    return [
        each
        for c in results.classifiers
        if (model := model_of(c))
        for each in (*flattened(lines(c)), apparent_auc(c, model))
    ]
