"""Everything the user entered, as one immutable value."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from fourfold.project.typed import Ratings, TypedTable, rating_dataset
from fourfold.sample.dataset import Dataset
from fourfold.stats.curve.steps import PartialRange

Source = Literal["counts", "ratings", "file"]


@dataclass(frozen=True)
class Options:
    """How one column of scores is read."""

    lower: bool = False
    cutoff: str = "youden"
    probabilities: bool = True
    """Whether scores that lie in 0 to 1 are taken as probabilities."""


@dataclass(frozen=True)
class Settings:
    level: float = 0.95
    interval: str = "wilson"
    auc_interval: str = "logit"
    resamples: int = 2000
    seed: int = 1
    prevalence: float | None = None
    partial: PartialRange | None = None
    specificity_axis: bool = False
    no_reference: bool = False


@dataclass(frozen=True)
class ReportOptions:
    title: str = ""
    author: str = ""
    notes: str = ""
    paper: Literal["A4", "Letter"] = "A4"
    omitted: tuple[str, ...] = ()
    """Keys of the sections left out of the PDF."""


@dataclass(frozen=True)
class Project:
    """All three kinds of input are kept, so that switching between them loses nothing; `source` is in use."""

    source: Source = field(default="counts", compare=False)
    tables: tuple[TypedTable, ...] = (TypedTable(),)
    classes: tuple[str, str] = ("Positive", "Negative")
    ratings: Ratings = Ratings()
    rating_options: Options = Options()
    dataset: Dataset | None = None
    file_options: tuple[Options, ...] = ()
    settings: Settings = Settings()
    report: ReportOptions = ReportOptions()
    focus: int = field(default=0, compare=False)
    """The table or classifier that the window shows. Changing it, or `source`, is not an edit."""

    @property
    def data(self) -> Dataset | None:
        """The rows in use: None for typed counts and for unfinished input."""
        if self.source == "ratings":
            return rating_dataset(self.ratings, self.class_names)
        return self.dataset if self.source == "file" else None

    @property
    def class_names(self) -> tuple[str, str]:
        if self.source == "file" and self.dataset:
            return self.dataset.about.classes
        return self.classes[0].strip() or "Positive", self.classes[1].strip() or "Negative"

    @property
    def options(self) -> tuple[Options, ...]:
        """For each classifier of `data`."""
        return (self.rating_options,) if self.source == "ratings" else self.file_options

    @property
    def current(self) -> int:
        """`focus`, within the tables or classifiers that there are."""
        return max(min(self.focus, len(self.tables if self.source == "counts" else self.options) - 1), 0)

    def with_settings(self, **changes: Any) -> "Project":
        return replace(self, settings=replace(self.settings, **changes))

    def with_options(self, index: int, **changes: Any) -> "Project":
        changed = replace(self.options[index], **changes)
        if self.source == "ratings":
            return replace(self, rating_options=changed)
        return replace(self, file_options=(*self.file_options[:index], changed, *self.file_options[index + 1 :]))

    def with_table(self, table: TypedTable) -> "Project":
        """With the table in focus replaced."""
        return replace(self, tables=(*self.tables[: self.current], table, *self.tables[self.current + 1 :]))

    def with_dataset(self, dataset: Dataset) -> "Project":
        """Showing this dataset. Columns keep their direction and cut-off when the same file is read again."""
        same = self.dataset and self.dataset.about.name == dataset.about.name
        earlier = self.dataset.about.markers if self.dataset and same else ()
        kept = {marker.name: options for marker, options in zip(earlier, self.file_options, strict=False)}
        options = tuple(Options() if m.predicted else kept.get(m.name, Options()) for m in dataset.about.markers)
        return replace(self, source="file", dataset=dataset, file_options=options, focus=0)
