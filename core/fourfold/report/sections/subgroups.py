"""Each group at the common cut-off, and the differences between groups."""

from fourfold.analysis import metrics, subgroups, traces
from fourfold.analysis.classifier import Classifier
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


def _table(results: Results, c: Classifier, column: str) -> Table:
    agreement = c.settings.no_reference
    keys = metrics.headline_keys(c.settings)[:3] if agreement else ("sensitivity", "specificity", "ppv", "npv")
    if subgroups.has_auc(c):
        keys += ("auc",)
    rows = [(g.name, [metrics.measure(c, key, g) for key in ("positives", "negatives", *keys)]) for g in c.groups]
    heads = [key.upper() if len(key) == 3 else ALL_METRICS[key].name for key in keys]
    at = f", at the common cut-off {display.rule(c.scored)}" if c.scored else ""
    footer = f"With {percent(c.settings.level)} intervals{at}."
    if ungrouped := subgroups.ungrouped(c, c.groups):
        footer += f" In no group: {counted(ungrouped, 'subject')}."
    return grid_table(
        overview.titled(results, f"Results by {column}", c), [column, "Pos.", "Neg.", *heads], rows, footer
    )


def _curves(results: Results, c: Classifier, column: str) -> Block:
    layers, labelled = [diagonal()], len(c.groups) <= LABELLED_CURVES
    for colour, group in enumerate(c.groups):
        if group.curve.has_both_classes:
            label = f"{group.name}: AUC {display.with_interval(group.auc, 'index')}" * labelled
            layers.append(Layer("line", *traces.roc(group.curve), colour, label, 2 if labelled else 1))
    title = overview.titled(results, f"ROC curves by {column}", c)
    return roc_axes(title, "One curve for each group that has both classes.", c.settings, layers)


def blocks(results: Results, shown: tuple[Classifier, ...]) -> list[Block]:
    assert results.data
    parts: list[Block] = []
    column, level = results.data.about.choices.group, results.settings.level
    for c in (c for c in shown if c.groups):
        with_auc = subgroups.has_auc(c)
        parts += [_table(results, c, column), *([_curves(results, c, column)] if with_auc else [])]
        for key in ("auc",) if with_auc else metrics.rate_keys(c.settings):
            rows = [(g.name, metrics.measure(c, key, g).result, colour) for colour, g in enumerate(c.groups)]
            name = metrics.measure(c, key).name
            title = overview.titled(results, f"{name} by {column}", c)
            parts.append(forest(title, f"With {percent(level)} intervals.", name, rows, not with_auc))
        for contrast in subgroups.contrasts(c, c.groups):
            title = overview.titled(results, "Differences in AUC between groups", c)
            parts.append(contrast_table(contrast, title, "DeLong's test for separate samples."))
            parts.append(sentences(FINDINGS, [contrast]))
    return parts


def statements(results: Results) -> list[Measure]:
    return [
        sentences(FINDINGS, found).statement()._replace(classifier=c.name)
        for c in results.classifiers
        if (found := subgroups.contrasts(c, c.groups))
    ]
