"""Two cut-offs with a grey zone between them, bands of a score, and each class's quartiles."""

from dataclasses import replace

from fourfold.analysis import zones
from fourfold.analysis.classifier import Classifier, Scored
from fourfold.analysis.measure import Lines, Measure
from fourfold.analysis.results import Results
from fourfold.report.blocks import Block, Note, Row, Table, grid_table, under_headings
from fourfold.report.figure import Figure
from fourfold.report.sections import cutoff, overview
from fourfold.report.sections.distributions import distribution_figure
from fourfold.report.sections.roc import own_roc_figure
from fourfold.report.wording import display
from fourfold.sentences import percent

OPPOSITES = str.maketrans("≥>≤<", "<≤>≥")


def ranges(column: Scored) -> tuple[str, str, str]:
    """The scores of each zone."""
    assert column.zones
    low, high = (display.rule(column, each) for each in column.zones)
    short_of_low, short_of_high = (text[0].translate(OPPOSITES) + text[1:] for text in (low, high))
    return short_of_low, f"{low} and {short_of_high}", high


def _table(results: Results, c: Classifier, title: str, first: list[str], lines: Lines, footer: str) -> Table:
    level, prevalence = percent(c.settings.level), c.settings.prevalence
    columns = [*first, *results.class_headings, "Share", f"Likelihood ratio ({level} CI)", "Post-test probability"]
    at = display.at_prevalence(prevalence) or " at the sample's prevalence"
    return grid_table(
        overview.titled(results, title, c), columns, lines, f"Shares and probabilities are{at}. {footer}".strip()
    )


def origins(results: Results, column: Scored) -> str:
    assert column.zones
    low, high = (cutoff.origin_of(each.request, validated=bool(results.development)) for each in column.zones)
    return f"The rule-out cut-off was {low}, and the rule-in one {high}."


def _zones(results: Results, c: Classifier) -> Table:
    assert c.scored
    table = _table(results, c, "Three zones", ["Zone"], zones.zone_lines(c), origins(results, c.scored))
    rows = (
        Row((row.cells[0].capitalize(), scores, *row.cells[1:]))
        for row, scores in zip(table.rows, ranges(c.scored), strict=True)
    )
    return replace(table, columns=("Zone", "Scores", *table.columns[1:]), align=f"l{table.align}", rows=tuple(rows))


def _quartiles(results: Results, c: Classifier) -> Table:
    assert c.scored
    spelled, rows = c.scored.marker.spelled, []
    for name, (_, measures) in zip(results.class_headings, zones.quartile_lines(c), strict=True):
        values = [each.result.value or 0 for each in measures]
        rows.append(
            Row((name, *(own if (own := spelled(x)).startswith('"') else spelled(float(f"{x:.6g}")) for x in values)))
        )
    return Table(overview.titled(results, "Quartiles", c), ("Class", *zones.QUARTILES.values()), "lrrr", tuple(rows))


def finding(results: Results, c: Classifier) -> str:
    """Empty without zones."""
    if not c.scored or not (lines := zones.zone_lines(c)):
        return ""
    shares, chances = ([display.parts(own[at].result, "percent")[0] for _, own in lines] for at in (2, 4))
    low, _, high = ranges(c.scored)
    return (
        f"With two cut-offs, {c.name} ruled out {shares[0]} of {results.noun}s ({low}), of which {chances[0]} were "
        f"positive, and ruled in {shares[2]} ({high}), of which {chances[2]} were. The grey zone held {shares[1]}."
        + (f" Those figures are{display.at_prevalence(c.settings.prevalence)}." if c.settings.prevalence else "")
    )


def blocks(results: Results, shown: tuple[Classifier, ...]) -> list[Block]:
    found: list[Block] = []
    for c in shown:
        if c.scored and c.scored.zones:
            found += [_zones(results, c), distribution_figure(results, c), own_roc_figure(results, c)]
        if lines := zones.band_lines(c):
            found.append(_table(results, c, "Bands", ["Scores"], lines, ""))
        if c.scored and (c.scored.zones or lines):
            found.append(_quartiles(results, c))
    return found


def statements(results: Results) -> list[Measure]:
    texts = (finding(results, c) for c in results.classifiers)
    return [Note("What the zones show", text).statement() for text in texts if text]


def brief(results: Results) -> list[Block]:
    """One table of each kind over all the classifiers, and the plot of a lone one's scores."""
    tables: dict[str, dict[str, Table]] = {}
    plots: list[Block] = []
    for c in results.classifiers:
        for block in blocks(results, (c,)):
            if isinstance(block, Table):
                tables.setdefault(block.title.partition(": ")[0], {})[c.name] = block
            elif isinstance(block, Figure) and block.key == "scores" and len(results.classifiers) == 1:
                plots.append(block)
    return [*(under_headings(title, own) for title, own in tables.items()), *plots]
