"""The one error that bad input raises."""

from collections.abc import Iterable
from typing import NamedTuple

CLOSE_IT_THERE = "If another program, such as Excel, has it open, close it there."
OUT_OF_MEMORY = "There is not enough memory. Choose fewer columns, or use a frequency table."


class Cell(NamedTuple):
    column: str
    position: int


class Remedy(NamedTuple):
    """A way out, as an option of the command line. The window shows it as a button that does the same.

    Without a `value` the user has yet to supply one. `cell` is the one to look at first.
    """

    label: str
    option: str
    value: str = ""
    cell: Cell | None = None

    def __str__(self) -> str:
        return f'{self.label}: --{self.option} "{self.value}"' if self.value else f"{self.label}: --{self.option}"


class InputError(ValueError):
    """Input that cannot be used. The message names the place, and as text the error lists its remedies too.

    `field` names the argument at fault, where a form of several numbers needs to mark it.
    """

    def __init__(self, message: str, field: str = "", remedies: Iterable[Remedy] = ()) -> None:
        self.message, self.field, self.remedies = message, field, tuple(remedies)
        super().__init__(" ".join([message, *(f"{remedy}." for remedy in self.remedies)]))

    def afresh(self, opening: str = "", field: str = "") -> InputError:
        """A copy without the traceback, which would keep every column that it passed through alive."""
        return InputError(opening + self.message, field or self.field, self.remedies)
