"""The table of topics: when each applies, and its figures. The CSV report and Python read the results through it."""

from collections.abc import Callable
from dataclasses import dataclass

from fourfold.analysis import (
    account,
    categories,
    comparison,
    cutoff,
    folds,
    metrics,
    population,
    probabilities,
    ranking,
    studies,
    subgroups,
    validation,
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
    "categories": Topic(lambda r: any(map(categories.is_rating, r.classifiers)), categories.measures),
    "ranking": Topic(lambda r: _has_scores(r) and not r.settings.no_reference, ranking.measures),
    "validation": Topic(lambda r: r.development, validation.measures),
    "folds": Topic(lambda r: r.project.source == "file" and r.project.design.fold, folds.measures),
    "compare": Topic(lambda r: len(r.classifiers) > 1 and not r.of_studies, comparison.measures),
    "subgroups": Topic(lambda r: r.project.source == "file" and r.project.design.groupings, subgroups.measures),
    "probabilities": Topic(probabilities.calibrated, probabilities.measures),
    "population": Topic(lambda r: not r.settings.no_reference and not r.of_studies, population.measures),
    "rows": Topic(
        lambda r: r.project.source == "file" or any(any(c.indeterminate) for c in r.classifiers), account.measures
    ),
}
