"""The counts, metrics and tests of one classifier."""

import math
from collections.abc import Iterable

from fourfold.analysis.classifier import Classifier, Group
from fourfold.analysis.measure import Lines, Measure, flattened, tally
from fourfold.analysis.results import Results
from fourfold.analysis.terms import OTHER_FIGURES
from fourfold.project.figure_sets import SETS
from fourfold.project.settings import Settings
from fourfold.stats.curve.auc import chance_test
from fourfold.stats.curve.summaries import ks_interval
from fourfold.stats.result import Result, undefined
from fourfold.stats.table.evaluation import TESTS
from fourfold.stats.table.metrics import AGREEMENT, ALL_METRICS, GROUPS

CELLS = {"tp": "True positives", "fn": "False negatives", "fp": "False positives", "tn": "True negatives"}
AGREEMENT_CELLS = {
    "tp": "Both positive",
    "fn": "Only the comparator positive",
    "fp": "Only the test positive",
    "tn": "Both negative",
}
ML_NAMES = {"sensitivity": "Recall", "ppv": "Precision"}
MARGINS = {"positives": "Positives", "negatives": "Negatives"}


def cell_names(settings: Settings) -> dict[str, str]:
    return AGREEMENT_CELLS if settings.no_reference else CELLS


def rate_keys(settings: Settings) -> tuple[str, str]:
    """The share right among the positives and among the negatives, under the names that apply."""
    return ("positive_agreement", "negative_agreement") if settings.no_reference else ("sensitivity", "specificity")


def headline_keys(settings: Settings) -> tuple[str, ...]:
    if settings.no_reference:
        return tuple(metric.key for metric in AGREEMENT)
    return settings.headline or SETS["default"].headline


def row_keys(settings: Settings) -> tuple[str, ...]:
    """Of the short table."""
    return headline_keys(settings) if settings.no_reference else settings.metrics or SETS["default"].rows


def shown_keys(settings: Settings) -> tuple[str, ...]:
    """Those of the short table, then any others of the headline."""
    return tuple(dict.fromkeys((*row_keys(settings), *headline_keys(settings))))


def name_of(key: str, settings: Settings) -> str:
    return ML_NAMES[key] if settings.ml_names and key in ML_NAMES else (ALL_METRICS.get(key) or OTHER_FIGURES[key]).name


def fraction(c: Classifier, key: str) -> tuple[float, float] | None:
    """The n and the N of a proportion."""
    if not (metric := ALL_METRICS.get(key)) or not metric.proportion:
        return None
    part, whole = metric.proportion(c.counts)
    return part, whole


def _of_ranking(c: Classifier, key: str) -> Result:
    if not c.scored:
        return undefined("it needs scores")
    return ks_interval(c.scored.curve, c.settings.level) if key == "ks" else c.average_precision()


def measure(c: Classifier, key: str, group: Group | None = None) -> Measure:
    """A count, a metric, a test or the AUC, for the whole sample or one group."""
    subject, where = group or c, group.name if group else ""
    if name := (cell_names(c.settings) | MARGINS).get(key):
        return tally(key, name, getattr(subject.evaluation.counts, key), c.name, where)
    if key == "auc":
        return Measure(key, "AUC" if c.scored else "AUC (single point)", subject.auc, "index", c.name, where)
    if key in ("average_precision", "ks"):
        return Measure(key, OTHER_FIGURES[key].name, _of_ranking(c, key), "index", c.name)
    result = group.evaluation[key] if group else c.metric(key)
    if metric := ALL_METRICS.get(key):
        return Measure(key, name_of(key, c.settings), result, metric.style, c.name, where)
    return Measure(key, OTHER_FIGURES[key].name, result, "p", c.name, where)


def headline(c: Classifier) -> list[Measure]:
    return [measure(c, key) for key in headline_keys(c.settings)]


def rates(c: Classifier) -> list[Measure]:
    return [measure(c, key) for key in rate_keys(c.settings)]


def chosen(c: Classifier, keys: Iterable[str]) -> list[Measure]:
    """Without those that need scores, if it has none."""
    return [measure(c, key) for key in keys if c.scored or key not in ("average_precision", "ks")]


def over_all_cutoffs(c: Classifier) -> list[Measure]:
    assert c.scored
    variance = c.scored.curve.auc_variance
    error = (
        undefined(c.shortage or "a class has a single subject")
        if variance is None or c.shortage
        else Result(math.sqrt(variance), method="Obuchowski" if c.is_dependent else "DeLong")
    )
    found = {"auc": c.auc, "auc_se": error}
    if partial := c.partial_auc():
        found["partial_auc"], found["partial_auc_standardized"] = partial
    found["average_precision"] = c.average_precision()
    if c.settings.prevalence:
        found["average_precision_at_prevalence"] = c.average_precision(at_prevalence=True)
    found["ks"] = ks_interval(c.scored.curve, c.settings.level)
    found["p_auc"] = chance_test(c.scored.curve, c.settings.auc_interval)
    return [
        Measure(key, OTHER_FIGURES[key].name, result, OTHER_FIGURES[key].style, c.name) for key, result in found.items()
    ]


def families(c: Classifier) -> Lines:
    """Every metric and test, under the heading of its family."""
    if c.settings.no_reference:
        return [("Agreement", headline(c)), ("Tests", [measure(c, "p_mcnemar")])]
    lines = [(heading, [measure(c, metric.key) for metric in metrics]) for heading, metrics in GROUPS.items()]
    if c.scored:
        lines.insert(1, ("Over all cut-offs", over_all_cutoffs(c)))
    else:
        lines[0][1].append(measure(c, "auc"))
    return [*lines, ("Tests", [measure(c, key) for key in TESTS])]


def measures(results: Results) -> list[Measure]:
    found = []
    for c in results.classifiers:
        found += [measure(c, key) for key in CELLS | MARGINS]
        found += flattened(families(c))
    return found
