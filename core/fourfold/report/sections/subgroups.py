"""Each group at the common cut-off, and the differences between groups."""

from dataclasses import replace
from itertools import combinations

from fourfold.analysis.classifier import Classifier, Group
from fourfold.analysis.results import Analysis
from fourfold.report.blocks import Block, Entry, Table, grid_table
from fourfold.report.figure import Layer, diagonal, forest
from fourfold.report.sections import overview
from fourfold.report.sections.differences import Contrast, sentences
from fourfold.report.sections.roc import rates, roc_axes
from fourfold.report.wording import display
from fourfold.sentences import counted
from fourfold.stats.curve.comparison import Difference, unpaired_delong
from fourfold.stats.result import Result, undefined
from fourfold.stats.table.metrics import ALL_METRICS, METRICS

# More curves than this cannot be told apart, so they go unlabelled and thin.
LABELLED_CURVES = 12


def _table(analysis: Analysis, c: Classifier, column: str) -> Table:
    agreement = c.settings.no_reference
    keys = overview.headline_keys(c.settings)[:3] if agreement else ("sensitivity", "specificity", "ppv", "npv")
    keys += ("auc",) if c.scored and not agreement else ()
    names = {"positives": "Positives", "negatives": "Negatives"} | overview.cell_names(c.settings)

    def count(group: Group, key: str) -> Entry:
        return Entry(key, names[key], Result(getattr(group.evaluation.counts, key)), "count", c.name, group.name)

    rows = [
        (g.name, [count(g, "positives"), count(g, "negatives"), *(overview.entry(c, key, g) for key in keys)])
        for g in c.groups
    ]
    heads = [key.upper() if len(key) == 3 else ALL_METRICS[key].name for key in keys]
    footer = f"With {display.percent(c.settings.level)} intervals" + (
        f", at the common cut-off {display.rule(c.scored)}." if c.scored else "."
    )
    if ungrouped := c.counts.total - sum(g.evaluation.counts.total for g in c.groups):
        footer += f" In no group: {counted(ungrouped, 'subject')}."
    table = grid_table(
        overview.titled(analysis, f"Results by {column}", c), [column, "Pos.", "Neg.", *heads], rows, footer
    )
    cells = (count(g, key) for g in c.groups for key in overview.CELLS)
    lone = Entry("n_ungrouped", "Subjects in no group", Result(ungrouped), "count", c.name)
    return replace(table, entries=(*table.entries, *cells, lone))


def every_metric(c: Classifier) -> list[Entry]:
    """For the CSV report, which has room for all of them."""
    keys = overview.headline_keys(c.settings) if c.settings.no_reference else METRICS
    return [overview.entry(c, key, group) for group in c.groups for key in keys]


def _difference(a: Group, b: Group) -> Difference:
    if not (a.curve.has_both_classes and b.curve.has_both_classes):
        return Difference(*[undefined("a group has only one class")] * 2)
    return unpaired_delong(a.curve, b.curve, a.evaluation.level)


def _curves(analysis: Analysis, c: Classifier, column: str) -> Block:
    layers, labelled = [diagonal()], len(c.groups) <= LABELLED_CURVES
    for colour, group in enumerate(c.groups):
        if group.curve.has_both_classes:
            label = f"{group.name}: AUC {display.with_interval(group.auc, 'index')}" * labelled
            layers.append(Layer("line", *rates(group.curve), colour, label, 2 if labelled else 1))
    title = overview.titled(analysis, f"ROC curves by {column}", c)
    return roc_axes(title, "One curve for each group that has both classes.", c.settings, layers)


def blocks(analysis: Analysis, shown: tuple[Classifier, ...]) -> list[Block]:
    assert analysis.data
    parts: list[Block] = []
    column, level = analysis.data.about.choices.group, analysis.settings.level
    for c in (c for c in shown if c.groups):
        with_auc = bool(c.scored) and not c.settings.no_reference
        parts += [_table(analysis, c, column), *([_curves(analysis, c, column)] if with_auc else [])]
        for key in ("auc",) if with_auc else overview.rate_keys(c.settings):
            rows = [(g.name, overview.entry(c, key, g).result, colour) for colour, g in enumerate(c.groups)]
            name = overview.entry(c, key).name
            title = overview.titled(analysis, f"{name} by {column}", c)
            parts.append(forest(title, f"With {display.percent(level)} intervals.", name, rows, not with_auc))
        if with_auc and len(c.groups) > 1:
            pairs = {(a.name, b.name): _difference(a, b) for a, b in combinations(c.groups, 2)}
            contrast = Contrast("auc", "AUC", "index", "DeLong", "p_delong", pairs, level, c.name)
            parts.append(
                contrast.table(
                    overview.titled(analysis, "Differences in AUC between groups", c),
                    "DeLong's test for separate samples.",
                )
            )
            parts.append(sentences("What the groups show", [contrast]))
    return parts
