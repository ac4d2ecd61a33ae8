"""The 2×2 table, the headline and the table of metrics."""

from fourfold.analysis import metrics
from fourfold.analysis.classifier import Classifier
from fourfold.analysis.measure import Measure
from fourfold.analysis.results import Results
from fourfold.project.project import Project
from fourfold.project.typed import TypedTable
from fourfold.report.blocks import Block, Row, Table, grid_table, results_table
from fourfold.report.wording import display
from fourfold.sentences import percent


def axis_names(project: Project) -> tuple[str, str]:
    """What the columns and the rows of the 2×2 table are."""
    return ("Comparator", "Test") if project.settings.no_reference else ("Actual", "Called")


def titled(results: Results, title: str, c: Classifier) -> str:
    """With the classifier's name, unless it is a lone typed table that the user has not named."""
    unnamed = len(results.classifiers) == 1 and not c.column and c.name == TypedTable().name
    return title if unnamed else f"{title}: {c.name}"


def fourfold_table(results: Results, c: Classifier) -> Table:
    (positive, negative), (across, down) = results.class_names, axis_names(results.project)
    n = c.counts
    rows = (
        (f"{down} {positive}", n.tp, n.fp, n.called_positive),
        (f"{down} {negative}", n.fn, n.tn, n.called_negative),
        ("Total", n.positives, n.negatives, n.total),
    )
    called = f"Called positive when {c.name} {display.rule(c.scored)}. " if c.scored else ""
    return Table(
        titled(results, "Counts", c),
        ("", f"{across} {positive}", f"{across} {negative}", "Total"),
        "lrrr",
        tuple(Row((name, *(f"{count:,}" for count in counts))) for name, *counts in rows),
        f'{called}The positive class is "{positive}".',
    )


def headline_table(results: Results) -> Table:
    classifiers, level = results.classifiers, percent(results.settings.level)
    if len(classifiers) == 1:
        rows = tuple(Row((e.name, *display.parts(e.result, e.style))) for e in metrics.headline(classifiers[0]))
        return Table("Headline figures", ("Figure", "Value", f"{level} CI"), "lrr", rows)
    single = " Without scores, AUC is a single-point figure." * (
        not results.settings.no_reference and not all(c.scored for c in classifiers)
    )
    names = [e.name.removesuffix(" (single point)") for e in metrics.headline(classifiers[0])]
    return grid_table(
        "Headline figures",
        ["", *names],
        ((c.name, metrics.headline(c)) for c in classifiers),
        f"With {level} intervals.{single}",
    )


def metrics_table(results: Results, c: Classifier) -> Table:
    items: list[Measure | str] = []
    for heading, measures in metrics.families(c):
        items += [heading, *measures]
    span = c.settings.partial if c.scored and not c.settings.no_reference else None
    footer = f"Partial AUC is over {span.axis} {percent(span.low)} to {percent(span.high)}." if span else ""
    return results_table(titled(results, "Metrics", c), items, c.settings.level, footer)


def blocks(results: Results, shown: tuple[Classifier, ...]) -> list[Block]:
    return [table for c in shown for table in (fourfold_table(results, c), metrics_table(results, c))]
