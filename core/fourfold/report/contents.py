"""The table of report sections. An entry here reaches the window's tabs, the PDF, the CSV and the terminal."""

from collections.abc import Callable
from dataclasses import dataclass

from fourfold.analysis.classifier import Classifier
from fourfold.analysis.measure import Measure
from fourfold.analysis.requirements import judged
from fourfold.analysis.results import Results
from fourfold.analysis.topics import TOPICS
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
from fourfold.report.wording.methods import methods
from fourfold.report.wording.notices import notices
from fourfold.report.wording.summary import summary


@dataclass(frozen=True)
class Section:
    """How one of the analysis's topics is shown.

    `blocks` is given the classifiers to detail: all of them in a report, the one in focus in the window.
    `statements` are what it says in words, for the CSV report.
    """

    title: str
    blocks: Callable[[Results, tuple[Classifier, ...]], list[Block]]
    statements: Callable[[Results], list[Measure]] = lambda _: []


SECTIONS = {
    "studies": Section("Studies", studies.blocks, studies.statements),
    "metrics": Section("Metrics", overview.blocks),
    "cutoff": Section("Cut-off", cutoff.blocks, cutoff.statements),
    "zones": Section("Zones", zones.blocks, zones.statements),
    "payoff": Section("Payoff", payoff.blocks),
    "categories": Section("Categories", categories.blocks),
    "ranking": Section("Precision-recall", ranking.blocks),
    "formulas": Section("Formula", formulas.blocks, formulas.statements),
    "validation": Section("Validation", validation.blocks, validation.statements),
    "folds": Section("Folds", folds.blocks),
    "compare": Section("Compare", compare.blocks, compare.statements),
    "subgroups": Section("Subgroups", subgroups.blocks, subgroups.statements),
    "probabilities": Section("Probabilities", probabilities.blocks),
    "population": Section("Population", population.blocks, population.statements),
    "rows": Section("Subjects accounted for", rows.blocks, rows.statements),
}
# The account of the rows is in every report.
OPTIONAL = tuple(key for key in SECTIONS if key != "rows")


@dataclass(frozen=True)
class Report:
    """The whole analysis, ready to print. `opening` has page one's 2×2 tables, headline and main plot."""

    results: Results
    options: ReportOptions
    summary: str
    opening: tuple[list[Table], Table, Figure]
    parts: dict[str, tuple[str, list[Block]]]
    """Each section's title and blocks, by key."""
    requirements: Table | None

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


def main_figure(results: Results, focus: Classifier | None) -> Figure:
    return studies.roc_space(results) if results.of_studies else roc.main_figure(results, focus)


def _opening(results: Results) -> tuple[list[Table], Table, Figure]:
    classifiers = results.classifiers
    figure = main_figure(results, None if len(classifiers) > 1 else classifiers[0])
    if results.of_studies:
        return [], studies.opening_table(results), figure
    names = (*results.class_names, *(c.name for c in classifiers))
    all_fit = len(classifiers) <= 3 and max(map(len, names)) <= 25
    tables = [overview.fourfold_table(results, c) for c in classifiers[: None if all_fit else 1]]
    return tables, overview.headline_table(results), figure


def build_report(results: Results) -> Report:
    classifiers = results.classifiers
    # Every metric of every study would run to hundreds of pages. The CSV report has them.
    detailed = () if results.of_studies else classifiers
    parts = {key: (s.title, s.blocks(results, detailed)) for key, s in SECTIONS.items() if TOPICS[key].applies(results)}
    several = len(classifiers) > 1
    said = [f"{n.classifier}: {n.text}" if n.classifier and several else n.text for n in notices(results, classifiers)]
    parts["notices"] = "Notices", [Note("", "\n".join(said))] if said else []
    parts["methods"] = "Methods", [Note("", methods(results))]
    parts["settings"] = "To reproduce this report", provenance.blocks(results)
    filled = {key: part for key, part in parts.items() if part[1]}
    criteria = requirements.table(results, verdicts) if (verdicts := judged(results)) else None
    return Report(results, results.project.report, summary(results), _opening(results), filled, criteria)
