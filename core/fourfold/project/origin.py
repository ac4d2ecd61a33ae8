"""Where a table came from: all that a saved project knows of its files. It never holds their folders."""

from dataclasses import dataclass

from fourfold.project.design import Condition, Meaning, Operator

COHORTS = ("development", "validation")
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}


@dataclass(frozen=True)
class Layout:
    """How a file is laid out. An empty text or None means: find out from the file. Rows count from 1."""

    sheet: str = ""
    encoding: str = ""
    separator: str = ""
    header_row: int | None = None
    """0 if there is no header."""
    last_row: int | None = None


@dataclass(frozen=True)
class FileRecord:
    name: str
    layout: Layout = Layout()
    sha256: str = ""
    size: int = 0
    credit: str = ""


@dataclass(frozen=True)
class Stacking:
    """A file with one row for each subject and model. The `measures` are the columns that differ by model."""

    model: str
    measures: tuple[str, ...]
    spread: tuple[tuple[str, str, str], ...] = ()
    """Each column that this made, with its measure and its model."""


@dataclass(frozen=True)
class Appended:
    """A second file of validation rows. `column` says which file each row is from; its rows are numbered on `after`."""

    file: FileRecord
    column: str = ""
    after: int = 0

    @property
    def condition(self) -> Condition:
        return Condition(self.column, Operator.IS, COHORTS[1])


@dataclass(frozen=True)
class LeftOut:
    """Rows left out for one reason. The tallies are of positives, of negatives, and of those of no known class."""

    reason: str
    by_class: tuple[int, int, int]
    where: str
    subjects: tuple[int, int, int] | None = None
    """What the rows stand for, if they have frequencies."""

    @property
    def rows(self) -> int:
        return sum(self.by_class)


@dataclass(frozen=True)
class Settled:
    """What a project of format 1 had settled before it was saved. It kept only the rows in use."""

    meanings: tuple[Meaning, ...] = ()
    left_out: tuple[LeftOut, ...] = ()
    indeterminate: tuple[tuple[str, tuple[int, int]], ...] = ()


@dataclass(frozen=True)
class Origin:
    """A file, stacked if `stacking` says so, and then joined to each of `joins`, both by `key`."""

    file: FileRecord
    key: str = ""
    """The column that names each row, where a row number would not."""
    stacking: Stacking | None = None
    joins: tuple[FileRecord, ...] = ()
    class_columns: tuple[str, str] | None = None
    """The file's column of positives' scores and that of negatives', if it has one for each class."""
    typed: bool = False
    """Whether the user typed the table into an empty sheet."""
    unsaved: int = 0
    """How many columns the files have that a saved project does not."""
    notices: tuple[str, ...] = ()
    settled: Settled = Settled()
    appended: Appended | None = None

    @property
    def files(self) -> tuple[FileRecord, ...]:
        return self.file, *self.joins, *([self.appended.file] if self.appended else [])
