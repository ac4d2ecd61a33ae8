"""Differences between classifiers on the same subjects, or between typed tables."""

from itertools import combinations

from fourfold.analysis.classifier import CHOSEN_HERE, COMPUTING, Classifier
from fourfold.analysis.contrast import Contrast
from fourfold.analysis.measure import Measure, Style, stated
from fourfold.analysis.metrics import rate_keys, shown_keys
from fourfold.analysis.results import Results
from fourfold.errors import InputError
from fourfold.project.parsing import parse_cutoff
from fourfold.sentences import percent
from fourfold.stats.curve.comparison import paired_auc_difference
from fourfold.stats.curve.differences import Difference, untested
from fourfold.stats.curve.points import WITH_CUTOFF, other_limits, other_rate
from fourfold.stats.planning import AucPlan, plan_from_variances
from fourfold.stats.result import Result, estimate, undefined, withheld
from fourfold.stats.table.counts import Counts
from fourfold.stats.table.metrics import ALL_METRICS
from fourfold.stats.table.proportions import independent_difference, paired_difference
from fourfold.stats.table.significance import fisher, mcnemar

UNSHARED = Difference(*[undefined("the two do not share rows of both classes")] * 2)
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
    found = independent_difference(right_a, right_a + wrong_a, right_b, right_b + wrong_b, a.settings.level)
    if _maybe_paired(results, a, b):
        return Difference(Result(found.value, note=MAYBE_PAIRED), undefined(MAYBE_PAIRED))
    return Difference(found, fisher(Counts(right_a, wrong_a, right_b, wrong_b)))


def _paired(results: Results, a: Classifier, b: Classifier, side: int) -> Difference:
    found = results.rates[a.index, b.index][side] if results.rates else _from_overlap(results, a, b, side)
    return untested(found, CHOSEN_HERE if a.is_tuned or b.is_tuned else "")


def _from_overlap(results: Results, a: Classifier, b: Classifier, side: int) -> Difference:
    assert results.overlaps
    overlap = results.overlaps[side][a.index, b.index]
    if not sum(overlap):
        return Difference(*[undefined(f"the two share no {'negatives' if side else 'positives'}")] * 2)
    # Among negatives a right call is a negative one, which turns the table round.
    both, only_a, only_b, neither = overlap[::-1] if side else overlap
    found = paired_difference(both, only_a, only_b, neither, a.settings.level)
    return Difference(found, mcnemar(only_a, only_b))


def _areas(results: Results, a: Classifier, b: Classifier) -> Difference:
    assert results.areas is not None
    if not (areas := results.areas.get((a.index, b.index))):
        return UNSHARED
    return paired_auc_difference(areas, results.settings.level, results.settings.auc_interval)


def plan_like(results: Results, a: Classifier, b: Classifier, power: float, alpha: float) -> AucPlan:
    """The size of a study that could tell these two AUCs apart, with these data as its pilot."""
    assert a.scored and b.scored
    areas = (results.areas or {}).get((min(a.index, b.index), max(a.index, b.index)))
    own = a.scored.curve.auc_variance, b.scored.curve.auc_variance
    if not areas or not areas.variance or not own[0] or not own[1] or a.is_dependent or results.project.design.own_rows:
        raise InputError(
            "A pilot needs both scores on the same independent subjects, with some overlap of the classes."
        )
    positives, negatives = a.scored.curve.sizes
    variances, covariance = (own[0] * positives, own[1] * positives), (own[0] + own[1] - areas.variance) / 2 * positives
    return plan_from_variances(
        areas.a.value - areas.b.value, variances, covariance, negatives / positives, power, alpha
    )


def ranking_terms(results: Results) -> dict[str, tuple[str, Style]]:
    """The name and style of each figure, besides AUC, on which curves are compared."""
    settings = results.settings
    at = f" at {percent(settings.prevalence)} prevalence" if settings.prevalence else ""
    terms: dict[str, tuple[str, Style]] = {"average_precision": (f"average precision{at}", "index")}
    if settings.partial:
        terms["partial_auc"] = "partial AUC", "index"
    return terms | {
        "matched_sensitivity": (f"sensitivity at {percent(results.matched_specificity)} specificity", "points")
    }


def ranking_figures(results: Results, c: Classifier) -> dict[str, Measure]:
    """One classifier's own figures under `ranking_terms`. They are blank for predicted labels."""
    terms = ranking_terms(results)
    if not c.scored:
        return {key: stated(key, name, "", c.name) for key, (name, _) in terms.items()}
    curve, specificity, partial = c.scored.curve, results.matched_specificity, c.partial_auc()
    limits = other_limits(curve, "specificity", specificity, c.settings.level)
    found = {
        "average_precision": c.average_precision(bool(c.settings.prevalence)),
        "partial_auc": partial[0] if partial else undefined(COMPUTING),
        "matched_sensitivity": estimate(other_rate(curve, "specificity", specificity), limits, WITH_CUTOFF, (0, 1)),
    }
    return {
        key: Measure(
            key,
            name[0].upper() + name[1:],
            withheld(found[key], c.shortage),
            "percent" if style == "points" else style,
            c.name,
        )
        for key, (name, style) in terms.items()
    }


def contrasts(results: Results) -> list[Contrast]:
    """Those that have been computed so far."""
    if results.of_studies:
        return []
    level, pairs, found = results.settings.level, list(combinations(results.classifiers, 2)), []
    if results.areas is not None:
        areas = {(a.name, b.name): _areas(results, a, b) for a, b in pairs if a.scored and b.scored}
        found.append(Contrast("auc", "AUC", "index", "p_delong", areas, level))
    for key, (name, style) in ranking_terms(results).items() if results.rankings is not None else ():
        differences = {
            (a.name, b.name): (results.rankings or {}).get((a.index, b.index), {}).get(key, UNSHARED)
            for a, b in pairs
            if a.scored and b.scored
        }
        found.append(Contrast(key, name, style, f"p_{key}", differences, level))
    for side, key in (
        enumerate(rate_keys(results.settings)) if results.overlaps or results.rates or not results.paired else ()
    ):
        rates = {(a.name, b.name): (_paired if results.paired else _independent)(results, a, b, side) for a, b in pairs}
        found.append(Contrast(key, ALL_METRICS[key].name.lower(), "points", f"p_{key}", rates, level))
    return found


def is_asked_for(results: Results, key: str) -> bool:
    """Of the figures on which classifiers are compared. A short report has only those."""
    if key == "matched_sensitivity":
        return bool(results.settings.matched_specificity) or parse_cutoff(results.project.rule).kind == "specificity"
    return key != "average_precision" or key in shown_keys(results.settings)


def main_contrasts(results: Results) -> list[Contrast]:
    return [each for each in contrasts(results) if is_asked_for(results, each.key)]


def measures(results: Results) -> list[Measure]:
    scored = [c for c in results.classifiers if c.scored and results.rankings is not None]
    matched = [ranking_figures(results, c)["matched_sensitivity"] for c in scored]
    return matched + [measure for contrast in contrasts(results) for measure in contrast.measures()]
