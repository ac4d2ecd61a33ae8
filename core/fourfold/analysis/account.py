"""Every row accounted for, and what results that were left out could have done."""

import numpy as np

from fourfold.analysis.classifier import Classifier
from fourfold.analysis.measure import Lines, Measure, flattened, tally
from fourfold.analysis.metrics import measure, rate_keys
from fourfold.analysis.results import Results
from fourfold.project.origin import COHORTS
from fourfold.stats.dependence.evaluation import DependentEvaluation
from fourfold.stats.result import Result
from fourfold.stats.table.counts import Counts

UNTALLIED = "these rows are not independent"


def best_and_worst(c: Classifier) -> Lines:
    """Sensitivity and specificity had the indeterminate results been all right, or all wrong."""
    if not any(c.indeterminate):
        return []
    (positives, negatives), (tp, fn, fp, tn) = c.indeterminate, c.counts
    cases = {
        "best": ("Best case: all right", Counts(tp + positives, fn, fp, tn + negatives)),
        "worst": ("Worst case: all wrong", Counts(tp, fn + positives, fp + negatives, tn)),
    }
    reported, lines = [measure(c, key) for key in rate_keys(c.settings)], []
    for case, (name, counts) in cases.items():
        found = c.evaluation.with_counts(counts)
        if c.is_dependent:
            found = DependentEvaluation(counts, c.settings.level, c.settings.interval, None, UNTALLIED)
        bounds = [
            m._replace(key=f"{m.key}_{case}_case", name=f"{m.name}, {case} case", result=found[m.key]) for m in reported
        ]
        lines.append((name, bounds))
    return lines


def rows_of(results: Results, c: Classifier) -> tuple[int, int]:
    """The positive and the negative rows in use that a classifier has a result for."""
    assert results.sample
    positives, negatives = results.sample.sides_of(c.index)
    return int(np.count_nonzero(positives)), int(np.count_nonzero(negatives))


def _indeterminate(c: Classifier) -> list[Measure]:
    sides = zip(("positives", "negatives"), c.indeterminate, strict=True)
    return [tally(f"indeterminate_{side}", f"Indeterminate {side}", count, c.name) for side, count in sides]


def measures(results: Results) -> list[Measure]:
    if not (sample := results.sample):
        return [each for c in results.classifiers for each in (*_indeterminate(c), *flattened(best_and_worst(c)))]
    found = [
        tally("n_read", "Rows read", sample.rows_used + sample.rows_left_out),
        tally("n_used", "Rows used", sample.rows_used),
        tally("n_excluded", "Rows left out", sample.rows_left_out),
    ]
    for group, cohort in (("", sample), (COHORTS[0], sample.development)):
        if cohort and cohort.subjects:
            found.append(tally("n_subjects", "Subjects", cohort.subjects.count, group=group))
    if sample.development:
        found.append(tally("n_development", "Development rows", sample.development.rows_used))
        found.append(tally("n_validation", "Validation rows", sample.rows_used - sample.development.rows_used))
    for lost in sample.left_out:
        for side, rows in zip(("positives", "negatives", "unknown"), lost.by_class, strict=True):
            found.append(
                Measure(
                    f"n_excluded_{side}", f"Left out ({side}): {lost.reason}", Result(rows, note=lost.where), "count"
                )
            )
        if lost.subjects:
            found.append(tally("n_excluded_subjects", f"Subjects left out: {lost.reason}", sum(lost.subjects)))
    for c in results.classifiers:
        if not sample.markers[c.index].complete:
            found.append(tally("n_own_rows", "Rows with a result", sum(rows_of(results, c)), c.name))
        found += flattened(best_and_worst(c))
    return found
