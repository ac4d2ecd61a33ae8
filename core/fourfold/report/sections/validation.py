"""The development rows and the validation rows, side by side."""

from dataclasses import replace

from fourfold.analysis import metrics, traces
from fourfold.analysis.classifier import Classifier
from fourfold.analysis.measure import Measure
from fourfold.analysis.results import Results
from fourfold.analysis.validation import side_by_side
from fourfold.project.origin import COHORTS
from fourfold.report.blocks import Block, Note, Row, Table, grid_table
from fourfold.report.figure import Colour, Figure, Layer, diagonal
from fourfold.report.sections import cutoff, overview
from fourfold.report.sections.roc import roc_axes
from fourfold.report.sections.rows import whole_extent
from fourfold.report.wording import display
from fourfold.sentences import listed, percent

SPELLED_OUT = 3


def _both(results: Results, c: Classifier) -> tuple[Classifier, Classifier]:
    assert results.development
    return results.development.classifiers[c.index], c


def _table(results: Results, c: Classifier) -> Table:
    footer = f"With {percent(c.settings.level)} intervals."
    if c.scored:
        footer += f" The cut-off, {display.rule(c.scored)}, was {cutoff.origin(c.scored)}."
    if c.scored and c.scored.chosen_on:
        footer += " That flatters the development figures."
    if c.column and c.column.marker.model:
        footer += " The formula was fitted on the development rows, so their figures are apparent ones."
    title = overview.titled(results, "Development and validation", c)
    table = grid_table(title, ["", *map(str.capitalize, COHORTS)], side_by_side(results, c), footer)
    assert results.sample and results.sample.development
    sizes = Row(("Evaluated on", whole_extent(results.sample.development), whole_extent(results.sample)))
    return replace(table, rows=(sizes, *table.rows))


def _curves(results: Results, c: Classifier) -> Figure:
    layers, colours = [diagonal()], tuple[Colour, Colour](("faint", c.colour))
    for name, own, colour in zip(COHORTS, _both(results, c), colours, strict=True):
        x, y = own.evaluation["fpr"].value or 0, own.evaluation["sensitivity"].value or 0
        path = traces.roc(own.scored.curve) if own.scored else ((0, x, 1), (0, y, 1))
        label = f"{name.capitalize()}: AUC {display.with_interval(own.auc, 'index')}"
        layers += [Layer("line", path[0], path[1], colour, label), Layer("points", (x,), (y,), colour, size=10)]
    title = overview.titled(results, "ROC curves of both cohorts", c)
    return roc_axes(title, "The symbols mark the same cut-off in each.", c.settings, layers)


def finding(results: Results) -> str:
    """The development rows' leading figures. Empty without validation."""
    if not (development := results.development) or not development.sample:
        return ""
    phrases = []
    for c in development.classifiers[:SPELLED_OUT]:
        keys = ("auc",) if c.scored and not c.settings.no_reference else metrics.rate_keys(c.settings)
        for each in (metrics.measure(c, key) for key in keys):
            whose = f" of {c.name}" * (len(development.classifiers) > 1)
            phrases.append(
                f"the {display.lowered(each.name)}{whose} was {display.with_interval(each.result, each.style)}"
            )
    return f"In the {whole_extent(development.sample, 'development ')}, {listed(phrases)}."


def blocks(results: Results, shown: tuple[Classifier, ...]) -> list[Block]:
    found: list[Block] = []
    for c in shown:
        found += [_table(results, c)] if results.settings.no_reference else [_curves(results, c), _table(results, c)]
    return found


def statements(results: Results) -> list[Measure]:
    return [Note("What the development rows show", finding(results)).statement()]
