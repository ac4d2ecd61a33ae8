"""The results of a project, as one value."""

from dataclasses import dataclass, field

from fourfold.analysis.cache import Task
from fourfold.analysis.classifier import Classifier
from fourfold.errors import InputError
from fourfold.project.project import Project, Settings
from fourfold.sample.dataset import Dataset
from fourfold.stats.curve.comparison import Agreement

Pair = tuple[int, int]


@dataclass(frozen=True)
class Results:
    """No `classifiers` means that the input is unfinished, has a `problem`, or is still being sorted."""

    project: Project
    classifiers: tuple[Classifier, ...] = ()
    pending: tuple[Task, ...] = ()
    problem: InputError | None = None
    variances: dict[Pair, float] | None = None
    """Of the difference in AUC, for each pair of score columns."""
    overlaps: tuple[dict[Pair, Agreement], ...] | None = None
    """Of the calls of each pair of columns, among the positives and among the negatives."""
    data: Dataset | None = field(default=None, repr=False)

    @property
    def settings(self) -> Settings:
        return self.project.settings

    @property
    def focus(self) -> Classifier:
        """The classifier that the window shows."""
        return next(c for c in self.classifiers if c.index == self.project.current)
