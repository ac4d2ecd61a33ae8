"""The table of report sections. An entry here reaches the window's tabs, the PDF, the CSV and the terminal."""

from collections.abc import Callable
from dataclasses import dataclass

from fourfold.analysis.classifier import Classifier
from fourfold.analysis.results import Analysis
from fourfold.project.project import ReportOptions
from fourfold.report.blocks import Block, Note, Table
from fourfold.report.figure import Figure
from fourfold.report.sections import (
    categories,
    compare,
    cutoff,
    overview,
    population,
    probabilities,
    provenance,
    ranking,
    rows,
    subgroups,
)
from fourfold.report.sections.roc import main_figure
from fourfold.report.wording.methods import methods
from fourfold.report.wording.notices import notices
from fourfold.report.wording.summary import summary


@dataclass(frozen=True)
class Section:
    """`blocks` is given the classifiers to detail: all of them in a report, the one in focus in the window."""

    title: str
    applies: Callable[[Analysis], object]
    blocks: Callable[[Analysis, tuple[Classifier, ...]], list[Block]]


def _has_scores(analysis: Analysis) -> bool:
    return any(c.scored for c in analysis.classifiers)


SECTIONS = {
    "metrics": Section("Metrics", lambda a: True, overview.blocks),
    "cutoff": Section("Cut-off", _has_scores, cutoff.blocks),
    "categories": Section("Categories", lambda a: any(map(categories.is_rating, a.classifiers)), categories.blocks),
    "ranking": Section("Precision-recall", lambda a: _has_scores(a) and not a.settings.no_reference, ranking.blocks),
    "compare": Section("Compare", lambda a: len(a.classifiers) > 1, compare.blocks),
    "subgroups": Section("Subgroups", lambda a: a.data and a.data.groups is not None, subgroups.blocks),
    "probabilities": Section("Probabilities", probabilities.calibrated, probabilities.blocks),
    "population": Section("Population", lambda a: not a.settings.no_reference, population.blocks),
    "rows": Section("Rows", lambda a: a.project.source == "file", rows.blocks),
}
# The account of the rows is in every report.
OPTIONAL = tuple(key for key in SECTIONS if key != "rows")


@dataclass(frozen=True)
class Report:
    """The whole analysis, ready to print. `opening` has page one's 2×2 tables, headline and main plot."""

    analysis: Analysis
    options: ReportOptions
    summary: str
    opening: tuple[list[Table], Table, Figure]
    parts: dict[str, tuple[str, list[Block]]]
    """Each section's title and blocks, by key."""

    @property
    def default_title(self) -> str:
        if self.analysis.settings.no_reference:
            return "Agreement between two methods"
        return "Comparison of binary tests" if len(self.analysis.classifiers) > 1 else "Accuracy of a binary test"

    @property
    def title(self) -> str:
        return self.options.title.strip() or self.default_title


def build_report(analysis: Analysis) -> Report:
    classifiers = analysis.classifiers
    parts = {key: (s.title, s.blocks(analysis, classifiers)) for key, s in SECTIONS.items() if s.applies(analysis)}
    several = len(classifiers) > 1
    said = [f"{n.classifier}: {n.text}" if n.classifier and several else n.text for n in notices(analysis, classifiers)]
    parts["notices"] = "Notices", [Note("", "\n".join(said))] if said else []
    parts["methods"] = "Methods", [Note("", methods(analysis))]
    parts["settings"] = "To reproduce this report", provenance.blocks(analysis)
    first, names = classifiers[0], (*analysis.project.class_names, *(c.name for c in classifiers))
    all_fit = len(classifiers) <= 3 and max(map(len, names)) <= 25
    return Report(
        analysis,
        analysis.project.report,
        summary(analysis),
        (
            [overview.fourfold_table(analysis, c) for c in classifiers[: None if all_fit else 1]],
            overview.headline_table(analysis),
            main_figure(analysis, None if several else first),
        ),
        {key: part for key, part in parts.items() if part[1]},
    )
