"""The likelihood ratio of each category of a rating."""

import numpy as np

from fourfold.analysis.classifier import Classifier
from fourfold.analysis.measure import Lines, Measure, flattened, tally
from fourfold.analysis.results import Results
from fourfold.stats.result import Floats
from fourfold.stats.table.ratios import likelihood_ratio

MOST_CATEGORIES = 12


def _categories(c: Classifier) -> Floats | None:
    """The different scores, strictest first, if they are named or are few and tied."""
    if not c.scored or c.settings.no_reference:
        return None
    named = len(c.scored.marker.categories)
    return c.scored.curve.few_cutoffs(named or min(MOST_CATEGORIES, c.counts.total // 2))


def is_rating(c: Classifier) -> bool:
    return _categories(c) is not None


def lines(c: Classifier) -> Lines:
    """From the lowest score up."""
    if (scores := _categories(c)) is None:
        return []
    assert c.scored
    reached, found = c.scored.curve.counts_at(scores), []
    in_each = np.diff(reached.tp, prepend=0), np.diff(reached.fp, prepend=0)
    for score, positives, negatives in sorted(zip(scores, *(map(int, side) for side in in_each), strict=True)):
        name = c.scored.marker.spelled(score)
        ratio = likelihood_ratio(positives, c.counts.positives, negatives, c.counts.negatives, c.settings.level)
        measures = [
            tally("category_positives", "Positives in the category", positives, c.name, name),
            tally("category_negatives", "Negatives in the category", negatives, c.name, name),
            Measure("category_lr", "Likelihood ratio of the category", ratio, "ratio", c.name, name),
        ]
        found.append((name, measures))
    return found


def measures(results: Results) -> list[Measure]:
    return [measure for c in results.classifiers for measure in flattened(lines(c))]
