"""What several studies of one test show together."""

import numpy as np

from fourfold.analysis import metrics
from fourfold.analysis.measure import Measure, tally
from fourfold.analysis.results import Results
from fourfold.stats.result import Floats, Result, undefined
from fourfold.stats.table.metrics import ALL_METRICS
from fourfold.stats.table.pooling import Pooled

FITTING = "fitting…"
UNPOOLED = {
    "": "it has not been said whether the rows are studies of one test",
    "tests": "the rows are different tests",
    "studies": FITTING,
}
RATIOS = ("lr_positive", "lr_negative", "dor")


def fit(results: Results) -> Pooled | None:
    return results.pooled if isinstance(results.pooled, Pooled) else None


def why_unpooled(results: Results) -> str:
    """The empty text if there is a fit."""
    if fit(results):
        return ""
    return results.pooled if isinstance(results.pooled, str) else UNPOOLED[results.project.studies.rows_are]


def pooled(results: Results) -> list[Measure]:
    """The two rates, then the ratios that follow from them."""
    model, level, rates = fit(results), results.settings.level, metrics.rate_keys(results.settings)
    found = dict.fromkeys((*rates, *RATIOS), undefined(why_unpooled(results)))
    if model:
        found = {key: model.rate(side, level) for side, key in enumerate(rates)} | model.ratios(level)
    return [
        Measure(f"pooled_{key}", ALL_METRICS[key].name, result, ALL_METRICS[key].style)
        for key, result in found.items()
        if key in rates or not results.settings.no_reference
    ]


def leading_figures(results: Results) -> list[Measure]:
    """The pooled ones where there are to be any, and else those of the classifier in focus."""
    return pooled(results) if results.pooling else metrics.headline(results.focus)


def heterogeneity(results: Results) -> list[Measure]:
    if not (model := fit(results)):
        return []
    found = []
    for side, key in enumerate(metrics.rate_keys(results.settings)):
        name, predicted = ALL_METRICS[key].name, model.predicted(side, results.settings.level)
        spread = Result(model.spread(side), note="standard deviation of the logit")
        found.append(Measure(f"predicted_{key}", f"{name} in a new study", predicted, "percent"))
        found.append(Measure(f"tau_{key}", f"{name}, spread between studies", spread, "index"))
    reason = "one of the two does not vary between studies" if model.correlated else "too few studies to estimate it"
    correlation = undefined(reason) if model.correlation is None else Result(model.correlation)
    return [*found, Measure("pooled_correlation", "Correlation of the two logits", correlation, "index")]


def summary_curve(results: Results) -> tuple[Floats, Floats] | None:
    """Over the false positive rates that the studies had, and no further."""
    seen = [rate for c in results.classifiers if (rate := c.evaluation["fpr"].value) is not None]
    if not (model := fit(results)):
        return None
    fpr = np.clip(np.linspace(min(seen), max(seen), 101), 1e-4, 1 - 1e-4)
    tpr = model.summary_curve(fpr)
    return None if tpr is None else (fpr, tpr)


def measures(results: Results) -> list[Measure]:
    figures = [each._replace(name=f"{each.name}, pooled") for each in pooled(results)] if results.pooled else []
    return [tally("n_studies", "Rows of the sheet", len(results.classifiers)), *figures, *heterogeneity(results)]
