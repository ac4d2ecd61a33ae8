"""Several classifiers on the same subjects, or several typed tables."""

from dataclasses import replace
from itertools import combinations

from fourfold.analysis.classifier import Classifier
from fourfold.analysis.results import Analysis
from fourfold.report.blocks import Block, Row, Table, grid_table
from fourfold.report.figure import forest
from fourfold.report.sections import overview
from fourfold.report.sections.differences import Contrast, sentences
from fourfold.report.wording import display
from fourfold.stats.curve.comparison import Difference, paired_delong
from fourfold.stats.result import undefined
from fourfold.stats.table.counts import Counts
from fourfold.stats.table.metrics import ALL_METRICS
from fourfold.stats.table.proportions import independent_difference, paired_difference
from fourfold.stats.table.significance import fisher, mcnemar

SIDE_BY_SIDE = (
    "auc",
    "sensitivity",
    "specificity",
    "accuracy",
    "efficiency",
    "ppv",
    "npv",
    "f1",
    "mcc",
    "lr_positive",
    "lr_negative",
)
ACROSS = 4


def _independent(a: Classifier, b: Classifier, side: int) -> Difference:
    (right_a, wrong_a), (right_b, wrong_b) = ((n.tn, n.fp) if side else (n.tp, n.fn) for n in (a.counts, b.counts))
    if not (right_a + wrong_a and right_b + wrong_b):
        return Difference(*[undefined(f"a table has no {'negatives' if side else 'positives'}")] * 2)
    estimate = independent_difference(right_a, right_a + wrong_a, right_b, right_b + wrong_b, a.settings.level)
    return Difference(estimate, fisher(Counts(right_a, wrong_a, right_b, wrong_b)))


def _paired(analysis: Analysis, a: Classifier, b: Classifier, side: int) -> Difference:
    assert analysis.overlaps
    overlap = analysis.overlaps[side][a.index, b.index]
    # Among negatives a right call is a negative one, which turns the table round.
    both, only_a, only_b, neither = overlap[::-1] if side else overlap
    return Difference(paired_difference(both, only_a, only_b, neither, a.settings.level), mcnemar(only_a, only_b))


def contrasts(analysis: Analysis) -> list[Contrast]:
    """Those that have been computed so far."""
    level, pairs, found = analysis.settings.level, list(combinations(analysis.classifiers, 2)), []
    if analysis.variances is not None:
        areas = {
            (a.name, b.name): paired_delong(
                a.scored.curve, b.scored.curve, analysis.variances.get((a.index, b.index)), level
            )
            for a, b in pairs
            if a.scored and b.scored
        }
        found.append(Contrast("auc", "AUC", "index", "DeLong", "p_delong", areas, level))
    for side, key in enumerate(overview.rate_keys(analysis.settings)) if analysis.overlaps or not analysis.data else ():
        test = "McNemar" if analysis.data else "Fisher"
        rates = {
            (a.name, b.name): _paired(analysis, a, b, side) if analysis.data else _independent(a, b, side)
            for a, b in pairs
        }
        found.append(Contrast(key, ALL_METRICS[key].name.lower(), "points", test, f"p_{key}", rates, level))
    return found


def _side_by_side(classifiers: tuple[Classifier, ...], title: str) -> Table:
    settings = classifiers[0].settings
    keys = overview.headline_keys(settings) if settings.no_reference else SIDE_BY_SIDE
    rows = [
        ("AUC" if key == "auc" else ALL_METRICS[key].name, [overview.entry(c, key) for c in classifiers])
        for key in keys
    ]
    footer = f"With {display.percent(settings.level)} intervals."
    if "auc" in keys and not all(c.scored for c in classifiers):
        footer += " Without scores, AUC is a single-point figure."
    table = grid_table(title, ["", *(c.name for c in classifiers)], rows, footer)
    if not any(c.scored for c in classifiers):
        return table
    cutoffs = Row(("Cut-off", *(display.rule(c.scored) if c.scored else "" for c in classifiers)))
    return replace(table, rows=(cutoffs, *table.rows))


def blocks(analysis: Analysis, shown: tuple[Classifier, ...]) -> list[Block]:
    classifiers, settings, found = analysis.classifiers, analysis.settings, contrasts(analysis)
    parts: list[Block] = []
    with_auc = any(c.scored for c in classifiers) and not settings.no_reference
    for key in ("auc",) if with_auc else overview.rate_keys(settings):
        entries = [(c.name, overview.entry(c, key).result, c.index) for c in classifiers if c.scored or not with_auc]
        name = "AUC" if with_auc else ALL_METRICS[key].name
        parts.append(
            forest(
                f"{name} side by side",
                f"With {display.percent(settings.level)} intervals.",
                name,
                entries,
                not with_auc,
            )
        )
    for first in range(0, len(classifiers), ACROSS):
        parts.append(
            _side_by_side(classifiers[first : first + ACROSS], "Metrics side by side" + ", continued" * bool(first))
        )
    for contrast in found:
        if contrast.key == "auc":
            footer = "DeLong's test for paired curves."
        elif analysis.data:
            footer = "Paired, at each classifier's cut-off, with McNemar's exact test."
            footer += " Cut-offs chosen on these data make it optimistic." * any(
                c.scored.data_driven for c in classifiers if c.scored
            )
        else:
            footer = "The tables are treated as independent samples, with Fisher's exact test."
        parts.append(contrast.table(f"Differences in {contrast.name}", footer))
    if found:
        # Many sentences would bury the plot and the tables, so then they go last.
        parts.insert(0 if len(classifiers) <= 3 else len(parts), sentences("What the comparisons show", found))
    return parts
