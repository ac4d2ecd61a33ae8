"""The cut-off in use: how it was found and how well it will hold."""

from dataclasses import replace

from fourfold.analysis.classifier import Classifier, Scored
from fourfold.analysis.results import Analysis
from fourfold.report.blocks import Block, Entry, Row, Table, results_table, text_entry
from fourfold.report.sections import overview
from fourfold.report.sections.distributions import by_cutoff_figure, distribution_figure
from fourfold.report.sections.roc import roc_figure
from fourfold.report.wording import display
from fourfold.sentences import listed
from fourfold.stats.curve.cutoffs import CHOSEN, FIXED, MAX_TIES, RULES
from fourfold.stats.result import Result

LISTED_TIES = 8


def origin(column: Scored) -> str:
    """How the cut-off came about, as a phrase."""
    request = column.cutoff.request
    if request.kind == FIXED:
        return "specified by the user"
    if request.kind == CHOSEN:
        return "chosen on these data by inspection"
    rule = RULES[request.kind]
    if rule.target:
        return (
            f"chosen on these data for a {display.lowered(rule.name.removeprefix('Target '))} of at least "
            f"{display.percent(request.number)}"
        )
    if rule.takes_cost:
        prevalence = (
            f"a prevalence of {display.percent(request.prevalence)}"
            if request.prevalence
            else "the sample's prevalence"
        )
        return (
            f"chosen on these data for least cost, a false negative costing {request.number:g} false "
            f"positives at {prevalence}"
        )
    return f'chosen on these data by the rule "{rule.name}"'


def remarks(column: Scored) -> str:
    """The range that gives the same table, and any tied optima."""
    cutoff, curve, said = column.cutoff, column.curve, []
    neighbour = curve.neighbour(cutoff.value, stricter=False)
    if neighbour is not None and column.data_driven:
        said.append(
            f"The next observed score is {display.score(column.marker, neighbour)}; any value between gives "
            "the same table."
        )
    if cutoff.ties:
        more = len(cutoff.ties) - LISTED_TIES
        rest = [f"{'at least ' * (len(cutoff.ties) + 1 >= MAX_TIES)}{more} more"] if more > 0 else []
        ties = listed([*(display.rule(column, tie) for tie in cutoff.ties[:LISTED_TIES]), *rest])
        said.append(f"The rule rates {ties} as high; the most specific is used.")
    return " ".join(said)


def corrected_entries(c: Classifier) -> list[Entry]:
    results = {key: None if c.settings.no_reference else c.corrected(key) for key in ("sensitivity", "specificity")}
    return [
        Entry(f"{key}_corrected", f"{key.capitalize()}, corrected", r, "percent", c.name)
        for key, r in results.items()
        if r
    ]


def cutoff_table(analysis: Analysis, c: Classifier) -> Table:
    assert c.scored
    column = c.scored
    result = Result(column.cutoff.value) if c.settings.no_reference else c.cutoff_result()
    name = f"Positive if {display.rule(column)[0]}"
    items = [Entry("cutoff", name, result, "score", c.name)]
    corrected = corrected_entries(c)
    for side, key in enumerate(overview.rate_keys(c.settings)):
        apparent = overview.entry(c, key)
        items += [apparent._replace(name=f"{apparent.name}, apparent"), corrected[side]] if corrected else [apparent]
    honest = " Corrected figures are what to expect on new subjects." if corrected else ""
    footer = f"{display.sentence(origin(column))} {remarks(column)}".strip() + honest
    table = results_table(overview.titled(analysis, "Cut-off", c), items, c.settings.level, footer)
    extra = [text_entry("cutoff_origin", "How the cut-off was found", origin(column), c.name)]
    if (neighbour := column.curve.neighbour(column.cutoff.value, stricter=False)) is not None:
        extra.append(Entry("cutoff_next", "Next observed score", Result(neighbour), "score", c.name))
    for rank, tie in enumerate(column.cutoff.ties, 1):
        extra.append(Entry(f"cutoff_tied_{rank}", "Equally good cut-off", Result(tie), "score", c.name))
    cells = table.rows[0].cells
    first = Row((cells[0], display.score(column.marker, display.cutoff_value(column)), *cells[2:]))
    return replace(table, rows=(first, *table.rows[1:]), entries=(*table.entries, *extra))


def blocks(analysis: Analysis, shown: tuple[Classifier, ...]) -> list[Block]:
    parts: list[Block] = []
    for c in (c for c in shown if c.scored):
        parts.append(cutoff_table(analysis, c))
        # The opening plot of several classifiers has no room for each one's band.
        if len(shown) > 1 and not c.settings.no_reference:
            parts.append(replace(roc_figure(analysis, (c,), c), title=f"ROC curve: {c.name}"))
        parts += [distribution_figure(analysis, c), by_cutoff_figure(analysis, c)]
    return parts
