"""What the user said about a table. Columns are named exactly as the table names them."""

import operator
from dataclasses import dataclass, replace
from enum import Enum

from fourfold.sentences import exact

DECIMALS = {"point": ".", "comma": ","}
PER_SUBJECT = {"highest": "most suspicious score", "mean": "mean score"}


class Role(Enum):
    """What a value in a column stands for."""

    POSITIVE = "positive"
    NEGATIVE = "negative"
    EXCLUDE = "exclude"
    KEEP = "keep"
    """A real score, although it looks like a code for a missing one."""
    HIGHEST = "highest"
    LOWEST = "lowest"


@dataclass(frozen=True)
class Meaning:
    """Without a `column` it holds for the truth and every classifier."""

    role: Role
    value: str
    column: str = ""

    def __str__(self) -> str:
        return f"{self.column}={self.value}" if self.column else self.value


@dataclass(frozen=True)
class Order:
    """The words of a score, from the lowest up."""

    column: str
    words: tuple[str, ...]


@dataclass(frozen=True)
class Confidence:
    """A score that is the confidence in the call that another column makes. Without `calls`: one that is not."""

    score: str
    calls: str = ""


class Operator(Enum):
    # Those of two signs come first, so that "<=" is never read as "<".
    NOT = "!="
    AT_MOST = "<="
    AT_LEAST = ">="
    IS = "="
    UNDER = "<"
    OVER = ">"

    @property
    def sign(self) -> str:
        return {"!=": "≠", "<=": "≤", ">=": "≥"}.get(self.value, self.value)


COMPARISONS = {
    Operator.UNDER: operator.lt,
    Operator.AT_MOST: operator.le,
    Operator.OVER: operator.gt,
    Operator.AT_LEAST: operator.ge,
}


@dataclass(frozen=True)
class Condition:
    column: str
    operator: Operator
    value: str

    def __str__(self) -> str:
        return f"{self.column} {self.operator.sign} {self.value}"

    @property
    def written(self) -> str:
        """As the command line takes it."""
        return f"{self.column}{self.operator.value}{self.value}"


class Grain(Enum):
    """How the values of a column become groups."""

    VALUES = ""
    EACH = "each"
    """By value, however many different numbers there are."""
    BANDS = "bands"
    MONTH = "month"
    QUARTER = "quarter"
    YEAR = "year"


@dataclass(frozen=True)
class Grouping:
    column: str
    grain: Grain = Grain.VALUES
    edges: tuple[float, ...] = ()

    @property
    def detail(self) -> str:
        return ",".join(map(exact, self.edges)) or self.grain.value

    @property
    def title(self) -> str:
        by_date = self.grain in (Grain.MONTH, Grain.QUARTER, Grain.YEAR)
        return f"{self.grain.value} of {self.column}" if by_date else self.column


class Joining(Enum):
    """How a combination is made. Each is the name of an option."""

    FORMULA = "combine"
    ANY = "any"
    ALL = "all"


@dataclass(frozen=True)
class Combination:
    """A classifier that is fitted to columns, or that follows the calls of other classifiers."""

    name: str
    joining: Joining
    members: tuple[str, ...]

    @property
    def written(self) -> str:
        return f"{self.name}={'+'.join(self.members)}"


@dataclass(frozen=True)
class Correction:
    """`place` is the row's number, or its key in a table that has one. It applies only to a cell that holds `was`."""

    column: str
    place: str
    was: str
    now: str


@dataclass(frozen=True)
class Design:
    truth: str = ""
    scores: tuple[str, ...] = ()
    predicted: tuple[str, ...] = ()
    count: str = ""
    meanings: tuple[Meaning, ...] = ()
    against_rest: bool = False
    """Whether every label without a role is negative."""
    orders: tuple[Order, ...] = ()
    confidences: tuple[Confidence, ...] = ()
    filters: tuple[Condition, ...] = ()
    groupings: tuple[Grouping, ...] = ()
    corrections: tuple[Correction, ...] = ()
    own_rows: bool = False
    subject: str = ""
    """Without one, a column that is named as a patient's id and repeats is used, unless the rows are `independent`."""
    independent: bool = False
    per_subject: str = ""
    """A key of `PER_SUBJECT`, where each subject is to count once."""
    weight: str = ""
    validation: Condition | None = None
    """The rows that meet it are evaluated, with all that was fitted on the others."""
    fold: str = ""
    decimal: str = ""
    """The decimal mark of numbers that can be read two ways."""
    day_first: bool | None = None
    """Of dates that can be read two ways."""
    kept: tuple[str, ...] = ()
    """Further columns to save with the project."""
    combinations: tuple[Combination, ...] = ()

    @property
    def formulas(self) -> tuple[Combination, ...]:
        return tuple(each for each in self.combinations if each.joining is Joining.FORMULA)

    @property
    def joint_calls(self) -> tuple[Combination, ...]:
        return tuple(each for each in self.combinations if each.joining is not Joining.FORMULA)

    @property
    def terms(self) -> tuple[str, ...]:
        """The columns that the formulas use."""
        return tuple(dict.fromkeys(column for each in self.formulas for column in each.members))

    @property
    def scored(self) -> tuple[str, ...]:
        """The classifiers that have a cut-off. They come first."""
        return *self.scores, *(each.name for each in self.formulas)

    @property
    def classifiers(self) -> tuple[str, ...]:
        """Their names, which are their ids."""
        return *self.scored, *self.predicted, *(each.name for each in self.joint_calls)

    @property
    def label_columns(self) -> tuple[str, ...]:
        calls = (each.calls for each in self.confidences if each.score in self.scores)
        return tuple(dict.fromkeys(filter(None, (self.truth, *self.predicted, *calls))))

    @property
    def columns(self) -> tuple[str, ...]:
        """Every column that the design uses or keeps."""
        named = (
            *self.label_columns,
            *self.scores,
            *self.terms,
            self.count,
            self.subject,
            self.weight,
            self.validation.column if self.validation else "",
            self.fold,
            *(meaning.column for meaning in self.meanings if meaning.role is Role.EXCLUDE),
            *(each.column for each in self.filters),
            *(each.column for each in self.groupings),
            *(each.column for each in self.corrections),
            *self.kept,
        )
        return tuple(dict.fromkeys(filter(None, named)))

    @property
    def selection(self) -> Design:
        """The part that decides the rows in use and their scores."""
        return replace(self, groupings=(), fold="", kept=(), combinations=self.formulas)

    def values(self, role: Role, column: str, general: bool = True) -> list[str]:
        """Those that have this role in this column. `general` takes in those that were named for no column."""
        return [m.value for m in self.meanings if m.role is role and (m.column == column or (general and not m.column))]

    def order_of(self, column: str) -> tuple[str, ...]:
        return next((order.words for order in self.orders if order.column == column), ())
