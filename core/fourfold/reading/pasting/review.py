"""How a paste was read, and what about it is the user's to say."""

from dataclasses import dataclass
from typing import NamedTuple

from fourfold.errors import InputError, Remedy
from fourfold.project.typed import Pasted
from fourfold.reading.pasting.headings import Side, positive_of
from fourfold.reading.spelling import key
from fourfold.sentences import quoted


class Answer(NamedTuple):
    """`pasted` is the paste with this answer given, or for one of several that is `chosen`, taken back."""

    label: str
    chosen: bool
    pasted: Pasted


class Choice(NamedTuple):
    """`option` is the command line's name for it."""

    label: str
    question: str
    option: str
    answers: tuple[Answer, ...]

    @property
    def open(self) -> bool:
        return not any(answer.chosen for answer in self.answers)


@dataclass(frozen=True)
class Review[Table]:
    """`table` is None while any choice is open. `grid` is the block in its own order, with what each count became."""

    table: Table | None
    choices: tuple[Choice, ...] = ()
    grid: tuple[tuple[str, ...], ...] = ()
    remark: str = ""
    classes: tuple[str, str] | None = None

    def question(self) -> InputError | None:
        if not (unsettled := [choice for choice in self.choices if choice.open]):
            return None
        remedies = [
            Remedy(f"{choice.label} {' or '.join(answer.label for answer in choice.answers)}", choice.option)
            for choice in unsettled
        ]
        return InputError(" ".join(choice.question for choice in unsettled), remedies=remedies)


def positives_among(side: Side, named: tuple[str, ...], classes: tuple[str, str]) -> list[bool] | None:
    """For each label whether it is positive: as the user `named` them, or by the class names, or by their words."""
    if any(flags := [own in map(key, named) for own in side.keys]):
        return None if all(flags) else flags
    if len(side.labels) == 2 and set(side.keys) == set(map(key, classes)):
        return [own == key(classes[0]) for own in side.keys]
    position = positive_of(side.labels)
    return None if position is None else [at == position for at in (0, 1)]


def refuse_unknown(named: tuple[str, ...], *sides: Side) -> None:
    known = {key(label): label for side in sides for label in side.labels}
    for label in named:
        if key(label) not in known:
            raise InputError(f'The table has no class "{label}". It has {quoted(list(known.values()))}.')
