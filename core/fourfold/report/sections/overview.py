"""The 2×2 table, the headline and the table of metrics."""

from collections.abc import Iterable

from fourfold.analysis import metrics
from fourfold.analysis.classifier import Classifier
from fourfold.analysis.measure import Measure
from fourfold.analysis.results import Results
from fourfold.project.project import CLASSES, Project
from fourfold.project.typed import TypedTable
from fourfold.report.blocks import Block, Row, Table, results_table
from fourfold.report.wording import display
from fourfold.sentences import amount, percent

TWO_NAMES = {"sensitivity": "Sensitivity (recall)", "ppv": "PPV (precision)", "npv": "NPV", "ks": "KS distance"}
LONGEST_FRACTION = 12


def axis_names(project: Project) -> tuple[str, str]:
    """What the columns and the rows of the 2×2 table are."""
    settings = project.settings
    across, down = ("Comparator", "Test") if settings.no_reference else ("Actual", "Called")
    return display.capitalised(settings.reference_standard or across), display.capitalised(settings.index_test or down)


def call_names(results: Results) -> tuple[str, str]:
    """A named test is positive or negative. Otherwise a call goes by the class that it names."""
    return CLASSES if results.settings.index_test or results.settings.condition else results.class_names


def titled(results: Results, title: str, c: Classifier) -> str:
    """With the classifier's name, unless it is a lone typed table that the user has not named."""
    unnamed = len(results.classifiers) == 1 and not c.column and c.name == TypedTable().name
    return title if unnamed else f"{title}: {c.name}"


def class_headings(results: Results) -> tuple[str, ...]:
    """As in "Actual Yes", unless the condition is named."""
    across = axis_names(results.project)[0]
    return (
        results.class_names if results.settings.condition else tuple(f"{across} {name}" for name in results.class_names)
    )


def fourfold_table(results: Results, c: Classifier) -> Table:
    down = axis_names(results.project)[1]
    n, settings = c.counts, results.settings
    calls = [
        f"{down} {name.lower() if settings.index_test or settings.condition else name}" for name in call_names(results)
    ]
    rows = (
        (calls[0], n.tp, n.fp, n.called_positive),
        (calls[1], n.fn, n.tn, n.called_negative),
        ("Total", n.positives, n.negatives, n.total),
    )
    called = f"Called positive when {c.name} {display.rule(c.scored)}. " if c.scored else ""
    if results.development:
        called = f"Validation rows. {called}"
    return Table(
        titled(results, "Weighted counts" if c.is_weighted else "Counts", c),
        ("", *class_headings(results), "Total"),
        "lrrr",
        tuple(Row((name, *map(amount, counts))) for name, *counts in rows),
        f'{called}The positive class is "{results.class_labels[0]}".'
        if results.sample or not settings.condition
        else "",
    )


def short_table(title: str, measures: list[Measure], level: float) -> Table:
    rows = tuple(Row((each.name, *display.parts(each.result, each.style))) for each in measures)
    return Table(title, ("Figure", "Value", f"{percent(level)} CI"), "lrr", rows)


def row_name(each: Measure) -> str:
    return TWO_NAMES.get(each.key, each.name) if each.name not in metrics.ML_NAMES.values() else each.name


def fraction(c: Classifier, key: str) -> str:
    """As in "7/10". The empty text for a figure that is no proportion."""
    parts = [amount(each) for each in metrics.fraction(c, key) or ()]
    # A long one gets spaces, at which a narrow column can wrap.
    return (" / " if len("".join(parts)) > LONGEST_FRACTION else "/").join(parts)


def counted_table(c: Classifier, title: str, items: Iterable[Measure | str]) -> Table:
    """With each proportion's n/N. The reason for an undefined figure stands in place of its interval."""
    rows = []
    for item in items:
        if isinstance(item, str):
            rows.append(Row((item,)))
            continue
        value, interval = display.parts(item.result, item.style)
        last = item.result.note if value == "undefined" else interval
        rows.append(Row((row_name(item), fraction(c, item.key), value, last), item.key))
    return Table(title, ("", "n/N", "Value", f"{percent(c.settings.level)} CI"), "lrrr", tuple(rows))


def every_metric(c: Classifier) -> list[Measure | str]:
    """Each family after its heading."""
    items: list[Measure | str] = []
    for heading, measures in metrics.families(c):
        items += [heading, *measures]
    return items


def metrics_table(results: Results, c: Classifier) -> Table:
    span = c.settings.partial if c.scored and not c.settings.no_reference else None
    footer = f"Partial AUC is over {span.axis} {percent(span.low)} to {percent(span.high)}." if span else ""
    if c.settings.prevalence and not c.settings.no_reference:
        footer += " Predictive values and the like are the sample's. Population has them at the entered prevalence."
    return results_table(titled(results, "Metrics", c), every_metric(c), c.settings.level, footer.strip())


def blocks(results: Results, shown: tuple[Classifier, ...]) -> list[Block]:
    return [table for c in shown for table in (fourfold_table(results, c), metrics_table(results, c))]
