"""Everything the user entered, as one immutable value."""

from collections.abc import Sized
from dataclasses import dataclass, field, replace
from itertools import count
from typing import TYPE_CHECKING, Any, Literal

from fourfold.errors import InputError
from fourfold.project.design import Design
from fourfold.project.look import Label, Look
from fourfold.project.parsing import parse_cutoff
from fourfold.project.requirements import renamed_in
from fourfold.project.settings import Settings
from fourfold.project.typed import RATING, PairedTests, Pasted, Ratings, Studies, TypedTable
from fourfold.sentences import distinct

if TYPE_CHECKING:
    from fourfold.reading.frame import Frame

Source = Literal["counts", "ratings", "file"]
CLASSES = ("Positive", "Negative")
Kind = Literal["tables", "paired", "studies"]
DEFAULT_RULE = "youden"


@dataclass(frozen=True)
class Options:
    """How one classifier is read and drawn. They go by its `column`, and so outlast a change of the other columns."""

    column: str = RATING
    lower: bool = False
    cutoff: str = ""
    """Its own rule or value. Without one it follows the project's rule."""
    probabilities: bool = True
    """Whether scores that lie in 0 to 1 are taken as probabilities."""
    colour: int = 0
    zones: tuple[str, str] | None = None
    """The rule or the value of a rule-out cut-off, and that of a rule-in one."""
    bands: str = ""
    """As `parse_bands` reads them."""


@dataclass(frozen=True)
class ReportOptions:
    title: str = ""
    author: str = ""
    notes: str = ""
    paper: Literal["A4", "Letter"] = "A4"
    omitted: tuple[str, ...] = ()
    """Keys of the sections left out of a document."""
    complete: bool = False
    """Whether a document has every metric, plot and table, rather than the main ones."""


@dataclass(frozen=True)
class Entered:
    """All of a project but its table of rows. Every kind of input is kept, so that switching loses nothing."""

    source: Source = field(default="counts", compare=False)
    """The kind of input in use. Changing it is not an edit."""
    tables: tuple[TypedTable, ...] = (TypedTable(),)
    kind: Kind = "tables"
    """Which of the typed counts are in use."""
    independent: bool = False
    """The user has said that `tables` with the same class sizes are not of the same subjects."""
    paired: PairedTests = PairedTests()
    studies: Studies = Studies()
    classes: tuple[str, str] = CLASSES
    ratings: Ratings = Ratings()
    rating_options: Options = Options()
    design: Design = Design()
    column_options: tuple[Options, ...] = ()
    """For every column that is or has been a classifier."""
    rule: str = DEFAULT_RULE
    """For the cut-off of each classifier that has none of its own."""
    settings: Settings = Settings()
    report: ReportOptions = ReportOptions()
    requirements: tuple[str, ...] = ()
    look: Look = Look()


@dataclass(frozen=True)
class Project(Entered):
    frame: Frame | None = None
    focus: int = field(default=0, compare=False)
    """The table or classifier that the window shows. Changing it is not an edit."""

    def uses(self, kind: Kind) -> bool:
        return self.source == "counts" and self.kind == kind

    @property
    def typed(self) -> TypedTable | PairedTests | Studies | Ratings:
        """What is being typed, unless the source is a file."""
        if self.source == "ratings":
            return self.ratings
        return self.tables[self.current] if self.kind == "tables" else getattr(self, self.kind)

    @property
    def pasted(self) -> Pasted | None:
        """The block that the typed input came from, until it is typed over."""
        return self.typed.pasted if self.source != "file" and isinstance(self.typed, TypedTable | Ratings) else None

    @property
    def named_classes(self) -> tuple[str, str]:
        return self.classes[0].strip() or CLASSES[0], self.classes[1].strip() or CLASSES[1]

    @property
    def typed_classes(self) -> tuple[str, str]:
        """As the user named them, or else as a paste did."""
        first = self.tables[0].pasted if self.uses("tables") else self.pasted
        return first.classes if first and first.classes and self.named_classes == CLASSES else self.named_classes

    @property
    def typed_names(self) -> list[str]:
        """Of the typed tables or the paired tests, if those are in use."""
        if self.uses("paired"):
            return distinct([name.strip() or "Test" for name in self.paired.all_names])
        names = [table.name.strip() or "Test" for table in self.tables] if self.uses("tables") else []
        return (
            [self.settings.index_test] if names == [TypedTable().name] and self.settings.index_test else distinct(names)
        )

    @property
    def options(self) -> tuple[Options, ...]:
        """For each classifier of the rating table or the design."""
        if self.source == "ratings":
            return (self.rating_options,)
        known = {options.column: options for options in self.column_options}
        return tuple(known[column] for column in self.design.classifiers)

    @property
    def has_cutoff(self) -> bool:
        """Whether the classifier in focus does."""
        return self.source == "ratings" or (self.source == "file" and self.current < len(self.design.scored))

    def cutoff_of(self, index: int) -> str:
        return self.options[index].cutoff or self.rule

    @property
    def current(self) -> int:
        """`focus`, within the tables or classifiers that there are."""
        typed: dict[Kind, Sized] = {
            "tables": self.tables,
            "paired": self.paired.all_names,
            "studies": self.studies.rows,
        }
        return max(min(self.focus, len(typed[self.kind] if self.source == "counts" else self.options) - 1), 0)

    def with_settings(self, **changes: Any) -> Project:
        return replace(self, settings=replace(self.settings, **changes))

    def with_options(self, index: int, **changes: Any) -> Project:
        changed = replace(self.options[index], **changes)
        if self.source == "ratings":
            return replace(self, rating_options=changed)
        return replace(
            self, column_options=tuple(changed if old.column == changed.column else old for old in self.column_options)
        )

    def with_rule(self, rule: str) -> Project:
        """With this rule for every classifier on show."""
        project = replace(self, rule=rule)
        for index in range(len(self.options)):
            project = project.with_options(index, cutoff="")
        return project

    def with_cutoff(self, cutoff: str, own: bool = True) -> Project:
        """For the classifier in focus. Unless it is its `own`, it is the rule of all that have none of theirs."""
        if sign := parse_cutoff(cutoff or self.rule).sign:
            return self.with_options(self.current, cutoff=cutoff, lower=sign < 0)
        if own:
            return self.with_options(self.current, cutoff=cutoff)
        return replace(self, rule=cutoff).with_options(self.current, cutoff="")

    def with_direction(self, lower: bool) -> Project:
        """For the classifier in focus. A cut-off that was written with a sign turns with it."""
        old, signs = self.options[self.current], str.maketrans("<>≤≥", "<<≤≤" if lower else ">>≥≥")
        zones = old.zones and tuple(text.translate(signs) for text in old.zones)
        return self.with_options(self.current, lower=lower, cutoff=old.cutoff.translate(signs), zones=zones)

    def with_name(self, classifier: str, name: str) -> Project:
        """Requirements that name the classifier follow it."""
        look, old, new = self.look, self.look.name(classifier), name.strip() or classifier
        if new in (look.name(each.column) for each in self.options if each.column != classifier):
            raise InputError(f'Another classifier is called "{new}".')
        look = look.with_label(replace(look.label(classifier), name="" if new == classifier else new))
        return replace(self, look=look, requirements=renamed_in(self.requirements, {old: new}))

    def after_renaming(self, old: str, new: str) -> Project:
        """For a classifier that is about to get another name: all that was said of it goes along."""
        if old == new:
            return self
        options = (
            replace(each, column=new) if each.column == old else each
            for each in self.column_options
            if each.column != new
        )
        label = self.look.label(old)
        look = self.look.with_label(Label(old)).with_label(replace(label, classifier=new))
        requirements = renamed_in(self.requirements, {self.look.name(old): look.name(new)})
        return replace(self, column_options=tuple(options), look=look, requirements=requirements)

    def following_names(self, earlier: Project) -> Project:
        """Where typed tests were renamed since the `earlier` project, the requirements that name them follow."""
        old, new = earlier.typed_names, self.typed_names
        if self.kind != earlier.kind or len(old) != len(new) or self.requirements != earlier.requirements:
            return self
        followed = renamed_in(self.requirements, dict(zip(old, new, strict=True)))
        return self if followed == self.requirements else replace(self, requirements=followed)

    def with_colour(self, classifier: str, code: str) -> Project:
        return replace(self, look=self.look.with_label(replace(self.look.label(classifier), colour=code)))

    def with_table(self, table: TypedTable) -> Project:
        """With the table in focus replaced."""
        return replace(self, tables=(*self.tables[: self.current], table, *self.tables[self.current + 1 :]))

    def with_design(self, design: Design) -> Project:
        """Classifiers that stay keep their colours and the focus. A new one takes the first colour that is free."""
        known = {options.column: options for options in self.column_options}
        taken = {known[column].colour for column in design.classifiers if column in self.design.classifiers}
        for column in (column for column in design.classifiers if column not in self.design.classifiers):
            options = known.get(column)
            colour = (
                options.colour
                if options and options.colour not in taken
                else next(n for n in count() if n not in taken)
            )
            known[column] = replace(options or Options(column), colour=colour)
            taken.add(colour)
        shown = self.design.classifiers[self.focus : self.focus + 1]
        focus = next((at for at, column in enumerate(design.classifiers) if column in shown), 0)
        return replace(self, design=design, column_options=tuple(known.values()), focus=focus)

    def with_frame(self, frame: Frame, design: Design) -> Project:
        return replace(self, source="file", frame=frame).with_design(design)
