"""Each group at the common cut-off, and the differences between groups."""

from fourfold.analysis import metrics, subgroups, traces
from fourfold.analysis.classifier import Classifier, Group
from fourfold.analysis.measure import Measure
from fourfold.analysis.results import Results
from fourfold.analysis.terms import ALL_METRICS
from fourfold.report.blocks import Block, Table, grid_table
from fourfold.report.figure import Layer, diagonal, forest
from fourfold.report.sections import overview
from fourfold.report.sections.differences import contrast_table, sentences
from fourfold.report.sections.roc import roc_axes
from fourfold.report.wording import display
from fourfold.sentences import counted, percent

# More curves than this cannot be told apart, so they go unlabelled and thin.
LABELLED_CURVES = 12
FINDINGS = "What the groups show"


def _table(results: Results, c: Classifier, column: str, groups: tuple[Group, ...]) -> Table:
    agreement = c.settings.no_reference
    keys = metrics.headline_keys(c.settings)[:3] if agreement else ("sensitivity", "specificity", "ppv", "npv")
    if subgroups.has_auc(c):
        keys += ("auc",)
    rows = [(g.name, [metrics.measure(c, key, g) for key in ("positives", "negatives", *keys)]) for g in groups]
    heads = [key.upper() if len(key) == 3 else ALL_METRICS[key].name for key in keys]
    at = f", at the common cut-off {display.rule(c.scored)}" if c.scored else ""
    footer = f"With {percent(c.settings.level)} intervals{at}."
    if ungrouped := subgroups.ungrouped(c, groups):
        footer += f" In no group: {counted(ungrouped, 'subject')}."
    return grid_table(
        overview.titled(results, f"Results by {column}", c), [column, "Pos.", "Neg.", *heads], rows, footer
    )


def _curves(results: Results, c: Classifier, column: str, groups: tuple[Group, ...]) -> Block:
    layers, labelled = [diagonal()], len(groups) <= LABELLED_CURVES
    for colour, group in enumerate(groups):
        if group.curve.has_both_classes:
            label = f"{group.name}: AUC {display.with_interval(group.auc, 'index')}" * labelled
            layers.append(Layer("line", *traces.roc(group.curve), colour, label, 2 if labelled else 1))
    title = overview.titled(results, f"ROC curves by {column}", c)
    return roc_axes(title, "One curve for each group that has both classes.", c.settings, layers)


def _breakdown(results: Results, c: Classifier, column: str, groups: tuple[Group, ...]) -> list[Block]:
    parts: list[Block] = [_table(results, c, column, groups)]
    if with_auc := subgroups.has_auc(c):
        parts.append(_curves(results, c, column, groups))
    for key in ("auc",) if with_auc else metrics.rate_keys(c.settings):
        rows = [(g.name, metrics.measure(c, key, g).result, colour) for colour, g in enumerate(groups)]
        name = metrics.measure(c, key).name
        title = overview.titled(results, f"{name} by {column}", c)
        parts.append(forest(title, f"With {percent(c.settings.level)} intervals.", name, rows, not with_auc))
    for contrast in subgroups.contrasts(c, groups):
        title = overview.titled(results, f"Differences in AUC by {column}", c)
        parts += [
            contrast_table(contrast, title),
            sentences(FINDINGS, [contrast]),
        ]
    return parts


def blocks(results: Results, shown: tuple[Classifier, ...]) -> list[Block]:
    return [
        block
        for c in shown
        for grouping, groups in c.groups.items()
        if groups
        for block in _breakdown(results, c, grouping.title, groups)
    ]


def statements(results: Results) -> list[Measure]:
    return [
        sentences(FINDINGS, found).statement()._replace(classifier=c.name)
        for c in results.classifiers
        for groups in c.groups.values()
        if (found := subgroups.contrasts(c, groups))
    ]
