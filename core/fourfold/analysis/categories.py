"""The likelihood ratio of each category of a rating."""

import numpy as np

from fourfold.analysis.classifier import Classifier
from fourfold.analysis.measure import Lines, Measure, flattened, tally
from fourfold.analysis.results import Results
from fourfold.stats.result import Floats, Result, undefined, withheld
from fourfold.stats.table.ratios import likelihood_ratio

MOST_CATEGORIES = 12


def _categories(c: Classifier) -> Floats | None:
    """The different scores, strictest first, if they are named or are few and tied."""
    if not c.scored or c.settings.no_reference:
        return None
    named, curve = len(c.scored.marker.categories), c.scored.curve
    return curve.few_cutoffs(named or min(MOST_CATEGORIES, (curve.rows if curve.unit else c.counts.total) // 2))


def is_rating(c: Classifier) -> bool:
    return _categories(c) is not None


def ratio_of(c: Classifier, positives: float, negatives: float) -> Result:
    """The likelihood ratio of a stretch of scores that holds these counts."""
    assert c.scored
    if not positives + negatives:
        return undefined("nobody has such a score")
    (m, n), (per_positive, per_negative) = c.scored.curve.sizes, c.scored.curve.worth
    parts = positives / per_positive, m / per_positive, negatives / per_negative, n / per_negative
    return withheld(likelihood_ratio(*parts, c.settings.level), c.shortage)


def lines(c: Classifier) -> Lines:
    """From the lowest score up."""
    if (scores := _categories(c)) is None:
        return []
    assert c.scored
    curve, found = c.scored.curve, []
    reached = curve.counts_at(scores)
    in_each = np.diff(reached.tp, prepend=0), np.diff(reached.fp, prepend=0)
    for score, *counts in sorted(zip(scores, *(map(int, side) for side in in_each), strict=True)):
        name, (positives, negatives) = c.scored.marker.spelled(score), curve.amounts(np.array(counts)).tolist()
        measures = [
            tally("category_positives", "Positives in the category", positives, c.name, name),
            tally("category_negatives", "Negatives in the category", negatives, c.name, name),
            Measure("category_lr", "Likelihood ratio of the category", ratio_of(c, *counts), "ratio", c.name, name),
        ]
        found.append((name, measures))
    return found


def measures(results: Results) -> list[Measure]:
    return [measure for c in results.classifiers for measure in flattened(lines(c))]
