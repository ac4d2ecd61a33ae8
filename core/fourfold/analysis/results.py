"""The results of a project, as one value."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from fourfold.analysis.cache import Task
from fourfold.analysis.classifier import Classifier
from fourfold.errors import InputError
from fourfold.project.project import Project
from fourfold.project.settings import Settings
from fourfold.sample.sample import Groups, Sample
from fourfold.stats.curve.comparison import Agreement, PairedAreas

if TYPE_CHECKING:
    from fourfold.sample.labels import Labels, Roles

Pair = tuple[int, int]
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
    overlaps: tuple[dict[Pair, Agreement], ...] | None = None
    """Of the calls of each pair of columns, among the positives and among the negatives."""
    sample: Sample | None = field(default=None, repr=False)
    """None for typed counts."""
    groups: tuple[Groups, ...] = field(default=(), repr=False)
    labels: "dict[str, tuple[Labels, Roles]]" = field(default_factory=dict, repr=False)
    """Of the truth and of each column of calls, with the roles known so far."""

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
    def class_names(self) -> tuple[str, str]:
        return self.sample.classes if self.sample else self.project.typed_classes

    @property
    def focus(self) -> Classifier:
        """The classifier that the window shows."""
        return next(c for c in self.classifiers if c.index == self.project.current)
