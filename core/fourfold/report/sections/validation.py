"""The development rows and the validation rows, side by side."""

from dataclasses import replace

from fourfold.analysis import metrics, traces
from fourfold.analysis.classifier import Classifier
from fourfold.analysis.measure import Measure
from fourfold.analysis.results import Results
from fourfold.analysis.validation import side_by_side
from fourfold.project.origin import COHORTS
from fourfold.report.blocks import Block, Note, Row, Table, grid_table, under_headings
from fourfold.report.figure import Colour, Figure, Layer, diagonal
from fourfold.report.sections import compare, cutoff, overview
from fourfold.report.sections.roc import curve_layer, roc_axes
from fourfold.report.sections.rows import whole_extent
from fourfold.report.wording import display
from fourfold.sentences import listed, percent

TITLE = "Development and validation"
BRIEF, SIZES = ("auc",), ("", *metrics.MARGINS)


def _both(results: Results, c: Classifier) -> tuple[Classifier, Classifier]:
    assert results.development
    return results.development.classifiers[c.index], c


def _table(results: Results, c: Classifier) -> Table:
    footer = f"With {percent(c.settings.level)} intervals."
    if c.is_weighted:
        footer += " Positives and negatives are sums of weights."
    if c.scored:
        footer += f" The cut-off, {display.rule(c.scored)}, was {cutoff.origin(c.scored)}."
    if c.scored and c.scored.chosen_on:
        footer += " Choosing a cut-off on the development rows flatters their figures."
    if c.column and c.column.marker.model:
        footer += " The formula was fitted on the development rows, so their figures are apparent ones."
    title = overview.titled(results, TITLE, c)
    table = grid_table(title, ["", *map(str.capitalize, COHORTS)], lines := side_by_side(results, c), footer)
    rows = (row._replace(key=own[0].key) for row, (_, own) in zip(table.rows, lines, strict=True))
    assert results.sample and results.sample.development
    sizes = Row(("Evaluated on", whole_extent(results.sample.development), whole_extent(results.sample)))
    return replace(table, rows=(sizes, *rows))


def _curves(results: Results, c: Classifier) -> Figure:
    layers, colours = [diagonal()], tuple[Colour, Colour](("faint", c.colour))
    for name, own, colour in zip(COHORTS, _both(results, c), colours, strict=True):
        x, y = own.evaluation["fpr"].value or 0, own.evaluation["sensitivity"].value or 0
        path = traces.roc(own.scored.curve) if own.scored else ((0, x, 1), (0, y, 1))
        layers.append(curve_layer(path, colour, f"{name.capitalize()}: AUC", own.auc))
        layers.append(Layer("points", (x,), (y,), colour, size=10, part="marks"))
    title = overview.titled(results, "ROC curves of both cohorts", c)
    return roc_axes("validation", title, "The symbols mark the same cut-off in each.", c.settings, layers)


def finding(results: Results) -> str:
    """The development rows' leading figures. Empty without validation."""
    if not (development := results.development) or not development.sample:
        return ""
    phrases = []
    for c in compare.spelled_out(development.classifiers):
        keys = ("auc",) if c.scored and not c.settings.no_reference else metrics.rate_keys(c.settings)
        for each in (metrics.measure(c, key) for key in keys):
            whose = f" of {c.name}" if len(development.classifiers) > 1 else ""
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


def brief(results: Results) -> list[Block]:
    if len(results.classifiers) == 1:
        table = _table(results, c := results.focus)
        kept = (*SIZES, *BRIEF, *metrics.rate_keys(c.settings), *metrics.shown_keys(c.settings))
        table = replace(table, rows=_rows(table, kept))
        return [table] if c.settings.no_reference else [table, _curves(results, c)]
    tables = {c.name: _table(results, c) for c in results.classifiers}
    kept = (*BRIEF, *metrics.rate_keys(results.settings))
    merged = under_headings(TITLE, {name: replace(own, rows=_rows(own, kept)) for name, own in tables.items()})
    return [replace(merged, rows=(*_rows(next(iter(tables.values())), SIZES), *merged.rows))]


def _rows(table: Table, keys: tuple[str, ...]) -> tuple[Row, ...]:
    return tuple(row for row in table.rows if row.key in keys)
