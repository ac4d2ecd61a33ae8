"""The table of a rating's categories."""

from fourfold.analysis import categories
from fourfold.analysis.classifier import Classifier
from fourfold.analysis.results import Results
from fourfold.report.blocks import Block, grid_table
from fourfold.report.sections import overview
from fourfold.sentences import percent


def blocks(results: Results, shown: tuple[Classifier, ...]) -> list[Block]:
    columns = ["Category", *results.class_headings, f"Likelihood ratio ({percent(results.settings.level)} CI)"]
    footer = "A result in a category multiplies the odds of being positive by its likelihood ratio."
    return [
        grid_table(overview.titled(results, "Categories", c), columns, lines, footer)
        for c in shown
        if (lines := categories.lines(c))
    ]
