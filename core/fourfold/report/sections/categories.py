"""The likelihood ratio of each category of a rating."""

import numpy as np

from fourfold.analysis.classifier import Classifier
from fourfold.analysis.results import Analysis
from fourfold.report.blocks import Block, Entry, grid_table
from fourfold.report.sections import overview
from fourfold.report.wording import display
from fourfold.stats.result import Result
from fourfold.stats.table.ratios import likelihood_ratio

MOST_CATEGORIES = 12


def is_rating(c: Classifier) -> bool:
    if not c.scored or c.settings.no_reference:
        return False
    distinct = len(c.scored.curve.outline[0])
    return bool(c.scored.marker.categories) or (distinct <= MOST_CATEGORIES and c.counts.total >= 2 * distinct)


def blocks(analysis: Analysis, shown: tuple[Classifier, ...]) -> list[Block]:
    tables: list[Block] = []
    for c in filter(is_rating, shown):
        assert c.scored
        cutoffs, reached = c.scored.curve.outline
        rows = []
        for value, *own in sorted(
            zip(cutoffs, np.diff(reached.tp, prepend=0), np.diff(reached.fp, prepend=0), strict=True)
        ):
            positives, negatives, name = int(own[0]), int(own[1]), display.score(c.scored.marker, value)
            ratio = likelihood_ratio(positives, c.counts.positives, negatives, c.counts.negatives, c.settings.level)
            entries = (
                Entry("category_positives", "Positives in the category", Result(positives), "count", c.name, name),
                Entry("category_negatives", "Negatives in the category", Result(negatives), "count", c.name, name),
                Entry("category_lr", "Likelihood ratio of the category", ratio, "ratio", c.name, name),
            )
            rows.append((name, entries))
        columns = [
            "Category",
            *analysis.project.class_names,
            f"Likelihood ratio ({display.percent(c.settings.level)} CI)",
        ]
        footer = "A result in a category multiplies the odds of being positive by its likelihood ratio."
        tables.append(grid_table(overview.titled(analysis, "Categories", c), columns, rows, footer))
    return tables
