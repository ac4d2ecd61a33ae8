"""The 2×2 table, the headline and the table of metrics."""

import math

from fourfold.analysis.classifier import Classifier, Group
from fourfold.analysis.results import Analysis
from fourfold.project.project import Project, Settings
from fourfold.report.blocks import Block, Entry, Row, Table, grid_table, results_table
from fourfold.report.wording import display
from fourfold.report.wording.glossary import OTHER_FIGURES
from fourfold.stats.result import Result, undefined
from fourfold.stats.table.metrics import AGREEMENT, ALL_METRICS, GROUPS

CELLS = {"tp": "True positives", "fn": "False negatives", "fp": "False positives", "tn": "True negatives"}
AGREEMENT_CELLS = {
    "tp": "Both positive",
    "fn": "Only the comparator positive",
    "fp": "Only the test positive",
    "tn": "Both negative",
}


def cell_names(settings: Settings) -> dict[str, str]:
    return AGREEMENT_CELLS if settings.no_reference else CELLS


def axis_names(project: Project) -> tuple[str, str]:
    """What the columns and the rows of the 2×2 table are."""
    return ("Comparator", "Test") if project.settings.no_reference else ("Actual", "Called")


def rate_keys(settings: Settings) -> tuple[str, str]:
    """The share right among the positives and among the negatives, under the names that apply."""
    return ("positive_agreement", "negative_agreement") if settings.no_reference else ("sensitivity", "specificity")


def headline_keys(settings: Settings) -> tuple[str, ...]:
    if settings.no_reference:
        return tuple(metric.key for metric in AGREEMENT)
    return "sensitivity", "specificity", "accuracy", "efficiency", "auc"


def entry(c: Classifier, key: str, group: Group | None = None) -> Entry:
    """A metric, a test or the AUC, for the whole sample or one group."""
    subject, where = group or c, group.name if group else ""
    if key == "auc":
        return Entry(key, "AUC" if c.scored else "AUC (single point)", subject.auc, "index", c.name, where)
    if metric := ALL_METRICS.get(key):
        return Entry(key, metric.name, subject.evaluation[key], metric.style, c.name, where)
    return Entry(key, OTHER_FIGURES[key].name, subject.evaluation[key], "p", c.name, where)


def headline(c: Classifier) -> list[Entry]:
    return [entry(c, key) for key in headline_keys(c.settings)]


def titled(analysis: Analysis, title: str, c: Classifier) -> str:
    """With the classifier's name, unless it is a lone typed table that the user has not named."""
    unnamed = len(analysis.classifiers) == 1 and c.name == "Test 1"
    return title if unnamed else f"{title}: {c.name}"


def fourfold_table(analysis: Analysis, c: Classifier) -> Table:
    (positive, negative), (across, down) = analysis.project.class_names, axis_names(analysis.project)
    n = c.counts
    rows = (
        (f"{down} {positive}", n.tp, n.fp, n.called_positive),
        (f"{down} {negative}", n.fn, n.tn, n.called_negative),
        ("Total", n.positives, n.negatives, n.total),
    )
    names = cell_names(c.settings) | {"positives": "Positives", "negatives": "Negatives"}
    called = f"Called positive when {c.name} {display.rule(c.scored)}. " if c.scored else ""
    return Table(
        titled(analysis, "Counts", c),
        ("", f"{across} {positive}", f"{across} {negative}", "Total"),
        "lrrr",
        tuple(Row((name, *(f"{count:,}" for count in counts))) for name, *counts in rows),
        tuple(Entry(key, name, Result(getattr(n, key)), "count", c.name) for key, name in names.items()),
        f'{called}The positive class is "{positive}".',
    )


def headline_table(analysis: Analysis) -> Table:
    classifiers, level = analysis.classifiers, display.percent(analysis.settings.level)
    if len(classifiers) == 1:
        rows = tuple(Row((e.name, *display.parts(e.result, e.style))) for e in headline(classifiers[0]))
        return Table("Headline figures", ("Figure", "Value", f"{level} CI"), "lrr", rows)
    single = " Without scores, AUC is a single-point figure." * (
        not analysis.settings.no_reference and not all(c.scored for c in classifiers)
    )
    names = [e.name.removesuffix(" (single point)") for e in headline(classifiers[0])]
    return grid_table(
        "Headline figures",
        ["", *names],
        ((c.name, headline(c)) for c in classifiers),
        f"With {level} intervals.{single}",
    )


def curve_entries(c: Classifier) -> list[Entry]:
    """The figures that come from all cut-offs at once."""
    if not c.scored:
        return [entry(c, "auc")]
    variance = c.scored.curve.auc_variance
    results = {
        "auc": c.auc,
        "auc_se": undefined("a class has a single subject")
        if variance is None
        else Result(math.sqrt(variance), method="DeLong"),
        **dict(zip(("partial_auc", "partial_auc_standardized"), c.partial_auc() or (), strict=False)),
        "average_precision": c.curve_figure("average_precision"),
        "ks": c.curve_figure("ks"),
        "p_auc": c.scored.curve.mann_whitney,
    }
    return [
        Entry(key, OTHER_FIGURES[key].name, result, OTHER_FIGURES[key].style, c.name) for key, result in results.items()
    ]


def metrics_table(analysis: Analysis, c: Classifier) -> Table:
    items: list[Entry | str] = []
    if c.settings.no_reference:
        items += ["Agreement", *headline(c), "Tests", entry(c, "p_mcnemar")]
    else:
        for heading, metrics in GROUPS.items():
            items += [heading, *(entry(c, metric.key) for metric in metrics)]
            if heading == "Main":
                items += ["Over all cut-offs", *curve_entries(c)] if c.scored else curve_entries(c)
        items += ["Tests", *(entry(c, key) for key in ("p_fisher", "p_mcnemar", "p_no_information"))]
    span = c.settings.partial if c.scored and not c.settings.no_reference else None
    footer = (
        f"Partial AUC is over {span.axis} {display.percent(span.low)} to {display.percent(span.high)}." if span else ""
    )
    return results_table(titled(analysis, "Metrics", c), items, c.settings.level, footer)


def blocks(analysis: Analysis, shown: tuple[Classifier, ...]) -> list[Block]:
    return [table for c in shown for table in (fourfold_table(analysis, c), metrics_table(analysis, c))]
