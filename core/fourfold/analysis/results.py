"""The results of a project, as one value."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from fourfold.analysis.cache import Task
from fourfold.analysis.classifier import Classifier
from fourfold.analysis.contrast import Contrast
from fourfold.errors import InputError
from fourfold.project.design import Grouping
from fourfold.project.parsing import parse_cutoff
from fourfold.project.project import Project
from fourfold.project.settings import Settings
from fourfold.sample.sample import Groups, Sample
from fourfold.stats.curve.comparison import Agreement, PairedAreas
from fourfold.stats.curve.differences import Difference
from fourfold.stats.table.pooling import Pooled

if TYPE_CHECKING:
    from fourfold.sample.labels import Labels, Roles

Pair = tuple[int, int]
USUAL_SPECIFICITY = 0.9
CUTOFF = "cutoff"
"""The `field` of a problem that lies in a cut-off, not in the data."""


@dataclass(frozen=True)
class Results:
    """No `classifiers` means that the input is unfinished, has a `problem`, or is still being read or sorted."""

    project: Project
    classifiers: tuple[Classifier, ...] = ()
    pending: tuple[Task, ...] = ()
    problem: InputError | None = None
    areas: dict[Pair, PairedAreas] | None = None
    """For each pair of score columns, on the rows that both have."""
    rankings: dict[Pair, dict[str, Difference]] | None = None
    """Likewise, by figure."""
    overlaps: tuple[dict[Pair, Agreement], ...] | None = None
    """Of the calls of each pair of columns, among the positives and among the negatives."""
    pooled: Pooled | str | None = None
    """Of several studies: the fit, or the reason that there is none."""
    sample: Sample | None = field(default=None, repr=False)
    """None for typed counts."""
    groups: tuple[Groups, ...] = field(default=(), repr=False)
    rates: dict[Pair, list[Difference]] | None = None
    """In place of `overlaps` where the rows are not independent: the differences in sensitivity and specificity."""
    group_contrasts: dict[tuple[int, Grouping], list[Contrast]] = field(default_factory=dict, repr=False)
    """By classifier, for groupings with too many pairs to compare without a wait."""
    folds: Groups | None = field(default=None, repr=False)
    development: Results | None = field(default=None, repr=False)
    """Of the rows that everything was fitted on, where these are the validation rows' results."""
    labels: dict[str, tuple[Labels, Roles]] = field(default_factory=dict, repr=False)
    """Of the truth and of each column of calls, with the roles known so far."""

    skipped: tuple[str, ...] = ()
    """Topics that nobody will read, whose slow figures are not worked out."""

    @property
    def settings(self) -> Settings:
        return self.project.settings

    @property
    def question(self) -> InputError | None:
        """A problem with the data or the design, which leaves no figure standing."""
        return self.problem if self.problem and self.problem.field != CUTOFF else None

    @property
    def has_curves(self) -> bool:
        """Whether the input is of a kind that the settings for curves apply to."""
        return self.project.source != "counts"

    @property
    def matched_specificity(self) -> float:
        """At which sensitivities are compared."""
        rule = parse_cutoff(self.project.rule)
        return self.settings.matched_specificity or (rule.number if rule.kind == "specificity" else USUAL_SPECIFICITY)

    @property
    def of_studies(self) -> bool:
        return self.project.uses("studies")

    @property
    def pooling(self) -> bool:
        return self.of_studies and self.project.studies.rows_are == "studies"

    @property
    def paired(self) -> bool:
        """Whether the classifiers are known to have been tried on the same subjects."""
        return bool(self.sample) or self.project.uses("paired")

    @property
    def class_labels(self) -> tuple[str, str]:
        """The positive and the negative class as the input has them."""
        return self.sample.classes if self.sample else self.project.typed_classes

    @property
    def class_names(self) -> tuple[str, str]:
        """By the condition, once it is named."""
        condition = self.settings.condition
        return (condition[0].upper() + condition[1:], f"No {condition}") if condition else self.class_labels

    @property
    def noun(self) -> str:
        """For what is counted."""
        return "row" if self.sample and self.sample.is_clustered else "subject"

    @property
    def class_headings(self) -> tuple[str, str]:
        """Over columns of counts, where a class called 1 or 0 would read as a count."""
        positive, negative = (f"Actual {name}" if len(name) < 3 else name for name in self.class_names)
        return positive, negative

    @property
    def focus(self) -> Classifier:
        """The classifier that the window shows."""
        current = self.project.current
        return next((c for c in self.classifiers if c.index == current), self.classifiers[0])
