"""Differences between classifiers on the same subjects, or between typed tables."""

from itertools import combinations

from fourfold.analysis.classifier import Classifier
from fourfold.analysis.contrast import Contrast
from fourfold.analysis.measure import Measure
from fourfold.analysis.metrics import rate_keys
from fourfold.analysis.results import Results
from fourfold.stats.curve.comparison import Difference, paired_delong
from fourfold.stats.result import Result, undefined
from fourfold.stats.table.counts import Counts
from fourfold.stats.table.metrics import ALL_METRICS
from fourfold.stats.table.proportions import independent_difference, paired_difference
from fourfold.stats.table.significance import fisher, mcnemar

MAYBE_PAIRED = "the tables have the same class sizes, and it has not been said whether the subjects are the same"


def _maybe_paired(results: Results, a: Classifier, b: Classifier) -> bool:
    sizes = [(c.counts.positives + c.indeterminate[0], c.counts.negatives + c.indeterminate[1]) for c in (a, b)]
    return sizes[0] == sizes[1] and not results.project.independent


def unsettled_pair(results: Results) -> tuple[Classifier, Classifier] | None:
    """Two typed tables that may be of the same subjects. Tested as separate samples, a difference could be missed."""
    pairs = combinations(results.classifiers, 2) if results.project.uses("tables") else ()
    return next((pair for pair in pairs if _maybe_paired(results, *pair)), None)


def _independent(results: Results, a: Classifier, b: Classifier, side: int) -> Difference:
    (right_a, wrong_a), (right_b, wrong_b) = ((n.tn, n.fp) if side else (n.tp, n.fn) for n in (a.counts, b.counts))
    if not (right_a + wrong_a and right_b + wrong_b):
        return Difference(*[undefined(f"a table has no {'negatives' if side else 'positives'}")] * 2)
    estimate = independent_difference(right_a, right_a + wrong_a, right_b, right_b + wrong_b, a.settings.level)
    if _maybe_paired(results, a, b):
        return Difference(Result(estimate.value, note=MAYBE_PAIRED), undefined(MAYBE_PAIRED))
    return Difference(estimate, fisher(Counts(right_a, wrong_a, right_b, wrong_b)))


def _paired(results: Results, a: Classifier, b: Classifier, side: int) -> Difference:
    assert results.overlaps
    overlap = results.overlaps[side][a.index, b.index]
    if not sum(overlap):
        return Difference(*[undefined(f"the two share no {'negatives' if side else 'positives'}")] * 2)
    # Among negatives a right call is a negative one, which turns the table round.
    both, only_a, only_b, neither = overlap[::-1] if side else overlap
    return Difference(paired_difference(both, only_a, only_b, neither, a.settings.level), mcnemar(only_a, only_b))


def _areas(results: Results, a: Classifier, b: Classifier) -> Difference:
    assert results.areas is not None
    if not (areas := results.areas.get((a.index, b.index))):
        return Difference(*[undefined("the two do not share rows of both classes")] * 2)
    return paired_delong(areas, results.settings.level)


def contrasts(results: Results) -> list[Contrast]:
    """Those that have been computed so far."""
    if results.of_studies:
        return []
    level, pairs, found = results.settings.level, list(combinations(results.classifiers, 2)), []
    if results.areas is not None:
        areas = {(a.name, b.name): _areas(results, a, b) for a, b in pairs if a.scored and b.scored}
        found.append(Contrast("auc", "AUC", "index", "DeLong", "p_delong", areas, level))
    for side, key in enumerate(rate_keys(results.settings)) if results.overlaps or not results.paired else ():
        test = "McNemar" if results.paired else "Fisher"
        rates = {(a.name, b.name): (_paired if results.paired else _independent)(results, a, b, side) for a, b in pairs}
        found.append(Contrast(key, ALL_METRICS[key].name.lower(), "points", test, f"p_{key}", rates, level))
    return found


def measures(results: Results) -> list[Measure]:
    return [measure for contrast in contrasts(results) for measure in contrast.measures()]
