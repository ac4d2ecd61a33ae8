"""Each group at the common cut-off, and the differences between groups."""

from dataclasses import replace

import numpy as np

from fourfold.analysis import metrics, subgroups, traces
from fourfold.analysis.classifier import Classifier, Group
from fourfold.analysis.measure import Measure
from fourfold.analysis.results import Results
from fourfold.analysis.subgroups import Gap
from fourfold.analysis.terms import ALL_METRICS
from fourfold.project.design import Grouping
from fourfold.report.blocks import Block, Note, Row, Table, grid_table, under_headings
from fourfold.report.figure import Axis, Figure, Layer, diagonal, forest, segments
from fourfold.report.sections import overview
from fourfold.report.sections.roc import curve_layer, roc_axes
from fourfold.report.wording import display
from fourfold.sentences import counted, listed, percent

# More curves than this cannot be told apart, so they go unlabelled and thin.
LABELLED_CURVES = 12
FINDINGS = "What the groups show"
AS_ERRORS = {"sensitivity": "fnr", "specificity": "fpr"}
# About this many letters of groups' names fit along an axis.
TICK_LETTERS = 70


def _table(results: Results, c: Classifier, column: str, groups: tuple[Group, ...]) -> Table:
    agreement = c.settings.no_reference
    keys = metrics.headline_keys(c.settings)[:3] if agreement else subgroups.compared_keys(c)
    if subgroups.has_auc(c):
        keys += ("auc",)
    rows = [(g.name, [metrics.measure(c, key, g) for key in ("positives", "negatives", *keys)]) for g in groups]
    heads = [key.upper() if len(key) == 3 else ALL_METRICS[key].name.replace("Share called", "Called") for key in keys]
    footer = f"With {percent(c.settings.level)} intervals."
    footer += f" The common cut-off is {display.rule(c.scored)}." if c.scored else ""
    if not agreement:
        footer += " The false negative rate is 1 − sensitivity, and the false positive rate 1 − specificity."
    if c.is_weighted:
        footer += " Pos. and Neg. are sums of weights."
    if ungrouped := subgroups.ungrouped(c, groups):
        footer += f" In no group: {counted(ungrouped, results.noun)}."
    return grid_table(
        overview.titled(results, f"Results by {column}", c), [column, "Pos.", "Neg.", *heads], rows, footer
    )


def _curves(results: Results, c: Classifier, column: str, groups: tuple[Group, ...]) -> Block:
    layers, labelled = [diagonal()], len(groups) <= LABELLED_CURVES
    for colour, group in enumerate(groups):
        if group.curve.has_both_classes:
            layer = curve_layer(traces.roc(group.curve), colour, f"{group.name}: AUC", group.auc)
            layers.append(layer if labelled else replace(layer, label="", size=1))
    title = overview.titled(results, f"ROC curves by {column}", c)
    return roc_axes("groups-roc", title, "One curve for each group that has both classes.", c.settings, layers)


def _plotted_keys(c: Classifier) -> tuple[str, ...]:
    return *metrics.rate_keys(c.settings), *(["auc"] if subgroups.has_auc(c) else [])


def _trend(results: Results, c: Classifier, column: str, groups: tuple[Group, ...]) -> Figure:
    layers, keys, ends = [], _plotted_keys(c), [0.9]
    for colour, key in enumerate(keys):
        figures = [metrics.measure(c, key, group) for group in groups]
        value, lower, upper = np.array([(e.result.value, e.result.lower, e.result.upper) for e in figures], float).T
        x = np.arange(len(groups)) + 0.1 * (colour - (len(keys) - 1) / 2)
        layers.append(segments(list(zip(x, x, strict=True)), list(zip(lower, upper, strict=True)), colour, 0.9))
        layers.append(Layer("line", x, value, colour, figures[0].name))
        layers.append(Layer("points", x[~np.isnan(value)], value[~np.isnan(value)], colour, size=7))
        ends += [end for end in (*value, *lower) if not np.isnan(end)]
    every = (sum(len(group.name) + 3 for group in groups) - 1) // TICK_LETTERS + 1
    ticks = tuple((at, group.name) for at, group in enumerate(groups))[::every]
    axes = (
        Axis(display.capitalised(column), -0.5, len(groups) - 0.5, ticks=ticks),
        Axis("", int(min(ends) * 10) / 10, 1, True),
    )
    title = overview.titled(results, f"Trend by {column}", c)
    return Figure(title, f"With {percent(c.settings.level)} intervals.", *axes, tuple(layers), key="trend")


def _forests(results: Results, c: Classifier, column: str, groups: tuple[Group, ...]) -> list[Figure]:
    figures = []
    for key in _plotted_keys(c):
        rows = [(g.name, metrics.measure(c, key, g).result, colour) for colour, g in enumerate(groups)]
        name = metrics.measure(c, key).name
        title = overview.titled(results, f"{name} by {column}", c)
        figures.append(
            forest(f"groups-{key}", title, f"With {percent(c.settings.level)} intervals.", name, rows, key != "auc")
        )
    return figures


def _sides(c: Classifier, gap: Gap) -> tuple[str, list[tuple[str, str]]]:
    """The figure's name, then the higher and the lower group, each with its value. A rate is told as its errors."""
    key, ordered = gap.contrast.key, [gap.high, gap.low]
    if key in AS_ERRORS:
        key, ordered = AS_ERRORS[key], ordered[::-1]
    figures = [metrics.measure(c, key, group) for group in ordered]
    name = gap.contrast.name if key == gap.contrast.key else figures[0].name.lower()
    return name, [(each.group, display.parts(each.result, each.style)[0]) for each in figures]


def _gaps_table(results: Results, c: Classifier, column: str, gaps: list[Gap]) -> Table:
    rows, several = [], gaps[0].contrast.adjusted
    for gap in gaps:
        (name, sides), overall = _sides(c, gap), gap.contrast.overall()
        tests = [*([overall.result] if overall else []), gap.contrast.deciding[gap.pair]]
        cells = [f"{group}: {value}" for group, value in sides]
        cells.append(display.with_interval(gap.difference, gap.contrast.style))
        rows.append(Row((display.capitalised(name), *cells, *(display.parts(p, "p")[0] for p in tests))))
    tests_named = ("p, any gap", "p, Holm") if several else ("p",)
    columns = ("", "Higher", "Lower", f"Gap ({percent(c.settings.level)} CI)", *tests_named)
    footer = "Gaps between percentages are in points." + (" The CSV report has every pair." if several else "")
    title = overview.titled(results, f"{'Widest gaps' if several else 'Gaps'} by {column}", c)
    return Table(title, columns, "lll".ljust(len(columns), "r"), tuple(rows), footer)


def _phrase(c: Classifier, gap: Gap) -> str:
    name, ((high, most), (low, least)) = _sides(c, gap)
    p = display.p_phrase(gap.contrast.deciding[gap.pair].value or 0)
    if gap.contrast.adjusted:
        p = f"adjusted {p}"
    return f"{name}: {most} for {high} against {least} for {low} ({p})"


def _caveat(gap: Gap, comparisons: int) -> str:
    """Unless the gap would stand even Bonferroni's adjustment for all the figures that were looked at."""
    stands = (gap.contrast.deciding[gap.pair].value or 0) * comparisons < 1 - gap.contrast.level
    return "" if stands else f" Among {comparisons} such comparisons, one like it can arise by chance."


def _findings(c: Classifier, column: str, gaps: list[Gap], classifiers: int = 1) -> list[str]:
    """The largest gap that is shown, then those in the error rates, then the rest by name alone."""
    shown = [gap for gap in gaps if gap.is_shown]
    untested = [gap for gap in gaps if gap.contrast.deciding[gap.pair].value is None]
    tested = (len(gaps) - len(untested)) * classifiers
    said = [f"By {column}, the largest gap shown is in {_phrase(c, gap)}.{_caveat(gap, tested)}" for gap in shown[:1]]
    said += [f"There is also one in {_phrase(c, gap)}." for gap in shown[1:] if gap.contrast.key in AS_ERRORS]
    if others := [_sides(c, gap)[0] for gap in shown[1:] if gap.contrast.key not in AS_ERRORS]:
        said.append(f"Groups also differ in {listed(others)}.")
    if level := sorted((_sides(c, gap)[0] for gap in gaps if not gap.is_shown and gap not in untested), key=str.lower):
        opening = "No gap" if shown else f"By {column}, no gap"
        said.append(f"{opening} was shown in {listed(level, 'or')}, which does not mean that there is none.")
    if untested:
        names, reason = [_sides(c, gap)[0] for gap in untested], untested[0].contrast.deciding[untested[0].pair].note
        said.append(f"The groups were not tested on {listed(names, 'or')}, since {reason.rstrip('.')}.")
    return said


def _gaps(results: Results, c: Classifier, grouping: Grouping) -> list[Gap]:
    return subgroups.gaps(subgroups.contrasts(results, c, grouping), c.groups[grouping])


def leading_finding(results: Results) -> str:
    """For a summary: one sentence on each grouping, of the classifier with the largest gap."""
    said = []
    for grouping in (each.grouping for each in results.groups):
        found = [
            (c, gaps) for c in results.classifiers if grouping in c.groups and (gaps := _gaps(results, c, grouping))
        ]
        if found:
            c, gaps = max(found, key=lambda own: own[1][0].weight)
            whose = f", for {c.name}" if len(results.classifiers) > 1 and gaps[0].is_shown else ""
            said.append(_findings(c, grouping.title + whose, gaps, len(found))[0])
    return " ".join(said)


def _breakdown(results: Results, c: Classifier, grouping: Grouping) -> list[Block]:
    column, groups, gaps = grouping.title, c.groups[grouping], _gaps(results, c, grouping)
    parts: list[Block] = [Note(FINDINGS, " ".join(_findings(c, column, gaps)))] if gaps else []
    parts.append(_table(results, c, column, groups))
    if subgroups.is_ordered(results, grouping):
        parts.append(_trend(results, c, column, groups))
    else:
        parts += _forests(results, c, column, groups)
    parts += [_curves(results, c, column, groups)] if subgroups.has_auc(c) else []
    return [*parts, _gaps_table(results, c, column, gaps)] if gaps else parts


def blocks(results: Results, shown: tuple[Classifier, ...]) -> list[Block]:
    return [
        block for c in shown for grouping, own in c.groups.items() if own for block in _breakdown(results, c, grouping)
    ]


def statements(results: Results) -> list[Measure]:
    return [
        Note(FINDINGS, " ".join(_findings(c, grouping.title, gaps))).statement()._replace(classifier=c.name)
        for c in results.classifiers
        for grouping in c.groups
        if (gaps := _gaps(results, c, grouping))
    ]


def brief(results: Results) -> list[Block]:
    """For each grouping the findings, one table over all the classifiers, and a lone classifier's plots."""
    found: list[Block] = []
    for grouping in (each.grouping for each in results.groups):
        column, several = grouping.title, len(results.classifiers) > 1
        divided = [c for c in results.classifiers if c.groups.get(grouping)]
        said: dict[str, list[str]] = {}
        for c in divided:
            said.setdefault(" ".join(_findings(c, column, _gaps(results, c, grouping))), []).append(c.name)
        lines = (f"{listed(names)}. {text}" if several else text for text, names in said.items() if text)
        found.append(Note("", "\n".join(lines)))
        for with_auc in (True, False):
            alike = {
                c.name: _table(results, c, column, c.groups[grouping])
                for c in divided
                if subgroups.has_auc(c) == with_auc
            }
            found += [under_headings(f"Results by {column}", alike)] if alike else []
        if several:
            continue
        for c in divided:
            ordered, groups = subgroups.is_ordered(results, grouping), c.groups[grouping]
            found += [_trend(results, c, column, groups)] if ordered else _forests(results, c, column, groups)[:2]
    return found
