"""Every row accounted for, and what results that were left out could have done."""

from fourfold.analysis.classifier import Classifier
from fourfold.analysis.measure import Lines, Measure, flattened, tally
from fourfold.analysis.metrics import measure, rate_keys
from fourfold.analysis.results import Results
from fourfold.stats.result import Result
from fourfold.stats.table.counts import Counts
from fourfold.stats.table.evaluation import evaluate


def best_and_worst(c: Classifier) -> Lines:
    """Sensitivity and specificity had the indeterminate results been all right, or all wrong."""
    if not c.column or not any(c.column.marker.indeterminate):
        return []
    (positives, negatives), (tp, fn, fp, tn) = c.column.marker.indeterminate, c.counts
    cases = {
        "best": ("Best case: all right", Counts(tp + positives, fn, fp, tn + negatives)),
        "worst": ("Worst case: all wrong", Counts(tp, fn + positives, fp + negatives, tn)),
    }
    reported, lines = [measure(c, key) for key in rate_keys(c.settings)], []
    for case, (name, counts) in cases.items():
        found = evaluate(counts, c.settings.level, c.settings.interval)
        bounds = [
            m._replace(key=f"{m.key}_{case}_case", name=f"{m.name}, {case} case", result=found[m.key]) for m in reported
        ]
        lines.append((name, bounds))
    return lines


def measures(results: Results) -> list[Measure]:
    data = results.data
    assert data
    found = [
        tally("n_read", "Rows read", len(data.rows) + data.rows_left_out),
        tally("n_used", "Rows used", len(data.rows)),
        tally("n_excluded", "Rows left out", data.rows_left_out),
    ]
    for lost in data.about.left_out:
        for side in ("positives", "negatives", "unknown"):
            result = Result(getattr(lost, side), note=lost.where)
            found.append(Measure(f"n_excluded_{side}", f"Left out ({side}): {lost.reason}", result, "count"))
    return found + [each for c in results.classifiers for each in flattened(best_and_worst(c))]
