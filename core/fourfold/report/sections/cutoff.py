"""The cut-off in use: how it was found and how well it will hold."""

from dataclasses import replace

from fourfold.analysis import metrics
from fourfold.analysis.classifier import Classifier, Scored
from fourfold.analysis.cutoff import corrected_rates, value
from fourfold.analysis.measure import Measure, stated
from fourfold.analysis.population import at_prevalence
from fourfold.analysis.results import Results
from fourfold.analysis.terms import CHOSEN, FIXED, MAX_TIES, RULES, TOP, Request
from fourfold.report.blocks import Block, Row, Table, results_table
from fourfold.report.sections import overview
from fourfold.report.sections.distributions import by_cutoff_figure, distribution_figure
from fourfold.report.sections.roc import own_roc_figure
from fourfold.report.wording import display
from fourfold.sentences import amount, listed, percent

LISTED_TIES = 8
UNDER_ITS_RATE = "\u2003corrected"


def _capacity(request: Request) -> str:
    return percent(request.number) if request.is_share else amount(request.number)


def origin(column: Scored) -> str:
    """How the cut-off came about, as a phrase."""
    return origin_of(column.cutoff.request, validated=bool(column.chosen_on))


def origin_of(request: Request, validated: bool) -> str:
    if request.kind == FIXED:
        return "specified by the user"
    if request.kind == CHOSEN:
        return "chosen on these data by inspection"
    chosen = f"chosen on {'the development rows' if validated else 'these data'}"
    if request.kind == TOP:
        return f"{chosen} to call at most {_capacity(request)} positive{display.at_prevalence(request.prevalence)}"
    rule = RULES[request.kind]
    if rule.target:
        return (
            f"{chosen} for a {display.lowered(rule.name.removeprefix('Target '))} of at least "
            f"{percent(request.number)}{display.at_prevalence(request.prevalence)}"
        )
    if rule.takes_cost:
        prevalence = (
            f"a prevalence of {percent(request.prevalence)}" if request.prevalence else "the sample's prevalence"
        )
        return f"{chosen} for least cost, a false negative costing {request.number:g} false positives at {prevalence}"
    return f'{chosen} by the rule "{rule.name}"{display.at_prevalence(request.prevalence)}'


def rule_name(column: Scored) -> str:
    """How the cut-off came about, in a few words."""
    request = column.cutoff.request
    if request.kind == TOP:
        return f"Top {_capacity(request)}"
    if not (rule := RULES.get(request.kind)):
        return "Specified" if request.kind == FIXED else "Picked by hand"
    if rule.target:
        return f"{rule.name} {percent(request.number)}"
    return f"{rule.name}, {request.number:g}:1" if rule.takes_cost else rule.name


def remarks(column: Scored) -> str:
    """The range that gives the same table, and any tied optima."""
    cutoff, neighbour, said = column.cutoff, column.next_score, []
    if neighbour is not None and column.data_driven and not column.chosen_on:
        said.append(
            f"The next observed score is {column.marker.spelled(neighbour)}; any value between gives the same table."
        )
    if cutoff.ties:
        more = len(cutoff.ties) - LISTED_TIES
        at_least = "at least " if len(cutoff.ties) + 1 >= MAX_TIES else ""
        rest = [f"{at_least}{more} more"] if more > 0 else []
        ties = listed([*(display.rule(column, tie) for tie in cutoff.ties[:LISTED_TIES]), *rest])
        said.append(f"The rule rates {ties} as high; the most specific is used.")
    return " ".join(said)


def cutoff_table(results: Results, c: Classifier) -> Table:
    assert c.scored
    column, items, corrected = c.scored, [value(c)], corrected_rates(c)
    for side, key in enumerate(metrics.rate_keys(c.settings)):
        apparent = metrics.measure(c, key)
        items += [apparent, corrected[side]._replace(name=UNDER_ITS_RATE)] if corrected else [apparent]
    if prevalence := column.cutoff.request.prevalence if not c.settings.no_reference else None:
        _, ppv, _, npv = at_prevalence(c, prevalence)
        items += [each._replace(name=each.name[:3] + display.at_prevalence(prevalence)) for each in (ppv, npv)]
    honest = (
        " Correction removes most of the optimism on average; on new subjects, rely on the intervals."
        if corrected
        else ""
    )
    footer = f"{display.sentence(origin(column))} {remarks(column)}".strip() + honest
    table = results_table(overview.titled(results, "Cut-off", c), items, c.settings.level, footer)
    name, _, *rest = table.rows[0].cells
    first = Row((name, column.marker.spelled(display.cutoff_value(column)), *rest))
    return replace(table, rows=(first, *table.rows[1:]))


def statements(results: Results) -> list[Measure]:
    return [
        stated("cutoff_origin", "How the cut-off was found", origin(c.scored), c.name)
        for c in results.classifiers
        if c.scored
    ]


def blocks(results: Results, shown: tuple[Classifier, ...]) -> list[Block]:
    parts: list[Block] = []
    for c in (c for c in shown if c.scored):
        parts.append(cutoff_table(results, c))
        # The opening plot of several classifiers has no room for each one's band.
        if len(shown) > 1 and not c.settings.no_reference:
            parts.append(own_roc_figure(results, c))
        parts += [distribution_figure(results, c), by_cutoff_figure(results, c)]
    return parts
