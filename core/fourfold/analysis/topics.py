"""The table of topics: when each applies, and its figures. The CSV report and Python read the results through it."""

from collections.abc import Callable
from dataclasses import dataclass

from fourfold.analysis import (
    account,
    categories,
    comparison,
    cutoff,
    folds,
    formulas,
    metrics,
    payoff,
    population,
    probabilities,
    ranking,
    studies,
    subgroups,
    validation,
    zones,
)
from fourfold.analysis.measure import Measure
from fourfold.analysis.results import Results


@dataclass(frozen=True)
class Topic:
    applies: Callable[[Results], object]
    measures: Callable[[Results], list[Measure]]


def _has_scores(results: Results) -> bool:
    return any(c.scored for c in results.classifiers)


TOPICS = {
    "studies": Topic(lambda r: r.of_studies, studies.measures),
    "metrics": Topic(lambda r: True, metrics.measures),
    "cutoff": Topic(_has_scores, cutoff.measures),
    "zones": Topic(
        lambda r: any(c.scored and (c.scored.zones or c.scored.bands) for c in r.classifiers), zones.measures
    ),
    "payoff": Topic(lambda r: r.settings.payoff and not r.settings.no_reference and not r.of_studies, payoff.measures),
    "categories": Topic(lambda r: any(map(categories.is_rating, r.classifiers)), categories.measures),
    "ranking": Topic(lambda r: _has_scores(r) and not r.settings.no_reference, ranking.measures),
    "formulas": Topic(lambda r: any(map(formulas.model_of, r.classifiers)), formulas.measures),
    "validation": Topic(lambda r: r.development, validation.measures),
    "folds": Topic(lambda r: r.project.source == "file" and r.project.design.fold, folds.measures),
    "compare": Topic(
        lambda r: len(r.classifiers) > 1 and not r.of_studies and "compare" not in r.skipped, comparison.measures
    ),
    "subgroups": Topic(lambda r: r.project.source == "file" and r.project.design.groupings, subgroups.measures),
    "probabilities": Topic(probabilities.calibrated, probabilities.measures),
    "population": Topic(lambda r: not r.settings.no_reference and not r.of_studies, population.measures),
    "rows": Topic(
        lambda r: r.project.source == "file" or any(any(c.indeterminate) for c in r.classifiers), account.measures
    ),
}
