"""Several studies: coupled forest plots, the studies in ROC space, and the pooled figures."""

from dataclasses import replace

import numpy as np

from fourfold.analysis import metrics, studies
from fourfold.analysis.classifier import Classifier
from fourfold.analysis.measure import Measure
from fourfold.analysis.results import Results
from fourfold.report.blocks import Block, Note, Row, Table, results_table
from fourfold.report.figure import Colour, Figure, Layer, Probe, diagonal, forest
from fourfold.report.sections import overview
from fourfold.report.sections.roc import roc_axes
from fourfold.report.wording import display
from fourfold.sentences import counted, percent
from fourfold.stats.result import Result

# A longer list of studies goes on in further plots, so that each fits a page.
FOREST_ROWS = 40
POOLED = "Pooled"


def noun(results: Results) -> str:
    """As in "14 studies"."""
    count, rows_are = len(results.classifiers), results.project.studies.rows_are
    return (
        f"{count} studies"
        if rows_are == "studies" and count > 1
        else counted(count, rows_are[:-1] if rows_are == "tests" else "table")
    )


def _forests(results: Results) -> list[Figure]:
    lines: list[tuple[str, list[Measure], Colour]] = [(c.name, metrics.rates(c), 0) for c in results.classifiers]
    if studies.fit(results):
        lines.append((POOLED, studies.pooled(results), 1))
    figures, level = [], percent(results.settings.level)
    for first in range(0, len(results.classifiers), FOREST_ROWS):
        is_last = first + FOREST_ROWS >= len(results.classifiers)
        for side in (0, 1):
            own_lines = lines[first : None if is_last else first + FOREST_ROWS]
            rows = [(name, own[side].result, colour) for name, own, colour in own_lines]
            name = lines[0][1][side].name
            figure = forest(
                f"studies-{lines[0][1][side].key}",
                name + (", continued" if first else ""),
                f"With {level} intervals.",
                name,
                rows,
                percent=True,
            )
            figures.append(replace(figure, x=replace(figure.x, low=0, high=1)))
    return figures


def _pooled_layers(results: Results) -> tuple[list[Layer], list[Layer]]:
    """Those under the studies' points, and those over them."""
    if not (model := studies.fit(results)):
        return [], []
    level, under = results.settings.level, []
    if model.correlated:
        under.append(
            Layer("area", *model.region(level, predicting=False), 1, f"{percent(level)} confidence region", 0.22)
        )
        under.append(
            Layer("dashed", *model.region(level, predicting=True), 1, f"{percent(level)} prediction region", 1.3)
        )
    if curve := studies.summary_curve(results):
        under.append(Layer("line", *curve, "ink", "Summary ROC curve", 1.6))
    found, cleared = (each.result.value or 0 for each in studies.pooled(results)[:2])
    return under, [Layer("points", (1 - cleared,), (found,), 1, POOLED, 12)]


def roc_space(results: Results) -> Figure:
    drawn = [c for c in results.classifiers if c.counts.positives and c.counts.negatives]
    fpr, tpr = (np.array([c.evaluation[key].value for c in drawn], float) for key in ("fpr", "sensitivity"))

    def describe(at: int) -> str:
        figures = (f"{each.name} {display.with_interval(each.result, each.style)}" for each in metrics.rates(drawn[at]))
        return "\n".join([drawn[at].name, *figures])

    under, over = _pooled_layers(results)
    layers = [*under, diagonal(), Layer("rings", fpr, tpr, 0, noun(results), 8), *over]
    caption = "Each ring is one row of the sheet. The diagonal is chance."
    if under:
        caption += " The confidence region is for the pooled point, and the prediction region for a new study."
    return roc_axes(
        "roc", "Summary ROC plot" if over else "ROC plot", caption, results.settings, layers, Probe(fpr, tpr, describe)
    )


def pooled_table(results: Results) -> Table:
    spread = studies.heterogeneity(results)
    items: list[Measure | str] = [POOLED, *studies.pooled(results), *(["Heterogeneity"] if spread else []), *spread]
    return results_table(f"Pooled over {noun(results)}", items, results.settings.level)


def opening_table(results: Results) -> Table:
    if studies.fit(results):
        return overview.short_table("Pooled figures", studies.pooled(results), results.settings.level)
    sizes = zip(*((c.counts.positives, c.counts.negatives) for c in results.classifiers), strict=True)
    rows = tuple(Row((name, f"{sum(own):,}")) for name, own in zip(results.class_names, sizes, strict=True))
    return Table(f"Subjects in {noun(results)}", ("Class", "Subjects"), "lr", rows)


def _sheet(results: Results) -> Table:
    rows = (
        Row(
            (
                c.name,
                *(f"{n:,}" for n in c.counts),
                *(display.with_interval(e.result, e.style) for e in metrics.rates(c)),
            )
        )
        for c in results.classifiers
    )
    columns = ("", "TP", "FN", "FP", "TN", *(each.name for each in metrics.rates(results.focus)))
    return Table("Row by row", columns, "lrrrrrr", tuple(rows), f"With {percent(results.settings.level)} intervals.")


def _range(results: Results, side: int) -> str:
    rates = [metrics.rates(c)[side] for c in results.classifiers]
    values = [each.result.value for each in rates if each.result.value is not None]
    ends = (display.parts(Result(end), "percent")[0] for end in (min(values, default=None), max(values, default=None)))
    return f"{display.lowered(rates[0].name)} ran from {' to '.join(ends)}"


def findings(results: Results) -> str:
    subjects = counted(sum(c.counts.total for c in results.classifiers), "subject")
    text = f"Across {noun(results)} with {subjects}, {_range(results, 0)} and {_range(results, 1)}."
    if not studies.fit(results):
        reason = studies.why_unpooled(results)
        return text if reason == studies.FITTING else f"{text} Nothing is pooled: {reason}."
    level, new = results.settings.level, studies.heterogeneity(results)[:4:2]
    first, second = (
        f"{display.lowered(each.name)} was {display.with_interval(each.result, each.style, level)}"
        for each in studies.pooled(results)[:2]
    )
    reach = " and ".join(f"{display.parts(each.result, each.style)[1]}%" for each in new)
    return (
        f"{text} Pooled, {first} and {second}. In a new study, the {percent(level)} prediction intervals are {reach}."
    )


def blocks(results: Results, shown: tuple[Classifier, ...]) -> list[Block]:
    forests = _forests(results)
    return [*forests[:2], *([pooled_table(results)] if studies.fit(results) else []), *forests[2:], _sheet(results)]


def brief(results: Results) -> list[Block]:
    """The report opens with the pooled figures."""
    spread, level = studies.heterogeneity(results) if studies.fit(results) else [], results.settings.level
    return [*_forests(results), *([results_table("Heterogeneity", spread, level)] if spread else []), _sheet(results)]


def statements(results: Results) -> list[Measure]:
    return [Note("What the studies show", findings(results)).statement()]
