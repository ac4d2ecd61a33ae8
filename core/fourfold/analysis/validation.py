"""The development rows' figures, beside those of the validation rows."""

from fourfold.analysis import cutoff, folds, metrics, population, probabilities
from fourfold.analysis.classifier import Classifier
from fourfold.analysis.measure import Lines, Measure
from fourfold.analysis.results import Results
from fourfold.project.origin import COHORTS

SIDE_BY_SIDE = ("sensitivity", "specificity", "ppv", "npv", "accuracy", "lr_positive", "lr_negative", "prevalence")
CALIBRATION = ("brier", "calibration_intercept", "calibration_slope")


def _figures(c: Classifier) -> dict[str, Measure]:
    found = [metrics.measure(c, key) for key in metrics.MARGINS]
    if c.settings.no_reference:
        return {each.key: each for each in (*found, *metrics.headline(c))}
    if c.scored:
        found += [each for each in metrics.over_all_cutoffs(c) if each.key in ("auc", "average_precision")]
    found += [metrics.measure(c, key) for key in SIDE_BY_SIDE]
    if c.scored and c.scored.calibration:
        found += [each for each in probabilities.scores(c) if each.key in CALIBRATION]
    return {each.key: each for each in found}


def side_by_side(results: Results, c: Classifier) -> Lines:
    """Each figure in the development rows and in the validation rows."""
    assert results.development
    before, after = _figures(results.development.classifiers[c.index]), _figures(c)
    return [(after[key].name, [before[key], after[key]]) for key in after if key in before]


def measures(results: Results) -> list[Measure]:
    development = results.development
    assert development
    found = [*metrics.measures(development), *cutoff.measures(development), *folds.summaries(development)]
    found += [each for c in probabilities.calibrated(development) for each in probabilities.scores(c)]
    found += [] if results.settings.no_reference else population.measures(development)
    return [each._replace(group=COHORTS[0]) for each in found]
