"""The table of report sections. An entry here reaches the window's tabs, the PDF, the CSV and the terminal."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from fourfold.analysis import metrics
from fourfold.analysis.classifier import Classifier
from fourfold.analysis.measure import Measure
from fourfold.analysis.requirements import judged
from fourfold.analysis.results import Results
from fourfold.analysis.topics import TOPICS
from fourfold.errors import InputError
from fourfold.project.project import ReportOptions
from fourfold.report.blocks import Block, Note, Table
from fourfold.report.figure import Figure
from fourfold.report.sections import (
    categories,
    compare,
    cutoff,
    folds,
    formulas,
    overview,
    payoff,
    population,
    probabilities,
    provenance,
    ranking,
    requirements,
    roc,
    rows,
    studies,
    subgroups,
    validation,
    zones,
)
from fourfold.report.sections.diagrams import flow_figure, matrix_figure
from fourfold.report.styling import styled
from fourfold.report.wording.methods import methods
from fourfold.report.wording.notices import notices
from fourfold.report.wording.summary import summary

Blocks = Callable[[Results, tuple[Classifier, ...]], list[Block]]


@dataclass(frozen=True)
class Section:
    """How one of the analysis's topics is shown.

    `blocks` is given the classifiers to detail: all of them in a report, the one in focus in the window.
    `brief` gives its main parts, for a short report. `statements` are what it says in words, for the CSV report.
    """

    title: str
    blocks: Blocks
    brief: Callable[[Results], list[Block]] = lambda _: []
    statements: Callable[[Results], list[Measure]] = lambda _: []


def _in_full(blocks: Blocks) -> Callable[[Results], list[Block]]:
    return lambda results: blocks(results, results.classifiers)


SECTIONS = {
    "studies": Section("Studies", studies.blocks, studies.brief, studies.statements),
    "metrics": Section("Metrics", overview.blocks),
    "cutoff": Section("Cut-off", cutoff.blocks, statements=cutoff.statements),
    "zones": Section("Zones and bands", zones.blocks, zones.brief, zones.statements),
    "payoff": Section("Payoff", payoff.blocks, payoff.brief),
    "categories": Section("Categories", categories.blocks, _in_full(categories.blocks)),
    "ranking": Section("Precision-recall", ranking.blocks, ranking.brief),
    "formulas": Section("Formula", formulas.blocks, _in_full(formulas.blocks), formulas.statements),
    "compare": Section("Compare", compare.blocks, compare.brief, compare.statements),
    "validation": Section("Validation", validation.blocks, validation.brief, validation.statements),
    "folds": Section("Folds", folds.blocks, folds.brief),
    "subgroups": Section("Subgroups", subgroups.blocks, subgroups.brief, subgroups.statements),
    "probabilities": Section("Probabilities", probabilities.blocks, probabilities.brief),
    "population": Section("Population", population.blocks, population.brief, population.statements),
    "rows": Section("Subjects accounted for", rows.blocks, rows.brief, rows.statements),
}
# The account of the rows is in every report.
OPTIONAL = tuple(key for key in SECTIONS if key != "rows")


@dataclass(frozen=True)
class Report:
    """The analysis as a document. It opens with the summary, any requirements, `beside` and the main `figure`."""

    results: Results
    summary: str
    requirements: Table | None
    above: list[Table]
    """Tables of the opening that need the page's width."""
    beside: list[Table | Figure]
    figure: Figure
    parts: dict[str, tuple[str, list[Block]]]
    """Each section's title and blocks, by key."""
    offered: tuple[str, ...]
    """The sections that it has, or would have if they were not left out."""

    @property
    def options(self) -> ReportOptions:
        return self.results.project.report

    @property
    def default_title(self) -> str:
        results, settings = self.results, self.results.settings
        purpose = f" for {settings.condition}" if settings.condition else ""
        if settings.no_reference:
            names = settings.index_test, settings.reference_standard
            return f"Agreement between {'{} and {}'.format(*names) if all(names) else 'two methods'}{purpose}"
        if len(results.classifiers) > 1 and not results.pooling:
            return f"Comparison of binary tests{purpose}"
        across = f" across {studies.noun(results)}" if results.of_studies else ""
        return f"Accuracy of {settings.index_test or 'a binary test'}{purpose}{across}"

    @property
    def title(self) -> str:
        return self.options.title.strip() or self.default_title

    @property
    def opening(self) -> list[Block]:
        """In the order of reading."""
        return [*filter(None, [self.requirements]), *self.above, *self.beside, self.figure]

    @property
    def blocks(self) -> list[Block]:
        return [*self.opening, *(block for _, blocks in self.parts.values() for block in blocks)]

    @property
    def figures(self) -> dict[str, Figure]:
        """The first of each kind, by key."""
        found: dict[str, Figure] = {}
        for block in self.blocks:
            if isinstance(block, Figure):
                found.setdefault(block.key, block)
        return found


def main_figure(results: Results, focus: Classifier | None) -> Figure:
    return studies.roc_space(results) if results.of_studies else roc.main_figure(results, focus)


def opening_tables(results: Results) -> tuple[list[Table], list[Table]]:
    """Those that need the page's width, and those that go beside the main figure."""
    if results.of_studies:
        return [], [studies.opening_table(results)]
    if len(results.classifiers) > 1:
        return compare.side_by_side(results, complete=False), []
    (c,) = results.classifiers
    chosen = overview.counted_table(c, "Main figures", metrics.chosen(c, metrics.shown_keys(c.settings)))
    return [], [overview.fourfold_table(results, c), chosen]


def _section(results: Results, key: str) -> list[Block]:
    if not results.project.report.complete:
        return SECTIONS[key].brief(results)
    # Every metric of every study would run to hundreds of pages. The CSV report has them.
    found = SECTIONS[key].blocks(results, () if results.of_studies else results.classifiers)
    return [*found, *diagrams(results)] if key == "rows" else found


def diagrams(results: Results) -> list[Figure]:
    """Of the classifier in focus."""
    return [] if results.of_studies else [matrix_figure(results, results.focus), flow_figure(results, results.focus)]


def _notices(results: Results) -> list[Block]:
    several = len(results.classifiers) > 1
    said = (
        f"{n.classifier}: {n.text}" if n.classifier and several else n.text
        for n in notices(results, results.classifiers)
    )
    return [Note("", text)] if (text := "\n".join(said)) else []


def build_report(results: Results) -> Report:
    options, look, classifiers = results.project.report, results.project.look, results.classifiers
    (above, beside), lone = opening_tables(results), classifiers[0] if len(classifiers) == 1 else None
    plots = [styled(figure, look) for figure in compare.forests(results)] if above else []
    sections = {}
    for key in (key for key in SECTIONS if TOPICS[key].applies(results)):
        blocks = (styled(block, look) if isinstance(block, Figure) else block for block in _section(results, key))
        repeated: set[tuple[type, str]] = {(type(block), block.title) for block in beside} | {
            (Figure, plot.title) for plot in plots
        }
        if fresh := [block for block in blocks if (type(block), block.title) not in repeated]:
            sections[key] = SECTIONS[key].title, fresh
    parts = {key: part for key, part in sections.items() if key not in options.omitted}
    described = methods(results, list(parts), options.complete)
    parts |= {"notices": ("Notices", said)} if (said := _notices(results)) else {}
    parts["methods"] = "Methods", [Note("", described)]
    parts["settings"] = "To reproduce this report", provenance.blocks(results)
    criteria = requirements.table(results, verdicts) if (verdicts := judged(results)) else None
    figure = styled(main_figure(results, lone), look)
    return Report(results, summary(results), criteria, above, [*beside, *plots], figure, parts, tuple(sections))


def checked_options(given: Mapping[str, Any]) -> dict[str, Any]:
    """As `ReportOptions` names them, from the names of the command line's options."""
    if unknown := given.keys() - {"title", "author", "notes", "paper", "complete", "omit"}:
        raise InputError(f'"{unknown.pop()}" is not an option of a report.')
    omitted = (given["omit"],) if isinstance(given.get("omit"), str) else tuple(given.get("omit", ()))
    for name, values, choices in (("paper", [given.get("paper", "A4")], ("A4", "Letter")), ("omit", omitted, OPTIONAL)):
        if not set(values) <= set(choices):
            raise InputError(f"--{name} must be one of: {', '.join(choices)}.")
    return {name: value for name, value in given.items() if name != "omit"} | ({"omitted": omitted} if omitted else {})


def with_options(results: Results, **changes: Any) -> Results:
    """With other `ReportOptions`, on which no figure depends."""
    project = results.project
    return replace(results, project=replace(project, report=replace(project.report, **changes)))


def named_figure(results: Results, key: str) -> Figure:
    """By its kind. Where each classifier has one, it is the first one's."""
    figures = build_report(with_options(results, complete=True, omitted=())).figures
    figures |= {each.key: styled(each, results.project.look) for each in diagrams(results)}
    if key not in figures:
        raise InputError(f'These results have no figure "{key}". They have: {", ".join(figures)}.')
    return figures[key]
