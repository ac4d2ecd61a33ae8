"""A column of labels, and which of them mean positive."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fourfold.errors import InputError
from fourfold.reading.cells import MISSING, key, tidy
from fourfold.sample.dataset import Choices
from fourfold.sentences import quoted

MAX_LABELS = 1000
Role = Literal["positive", "negative", "exclude"]
ROLES: tuple[Role, ...] = ("positive", "negative", "exclude")
Roles = dict[str, Role]
"""By label key."""

PLAIN_PAIRS = (
    ({"1"}, {"0", "-1"}),
    ({"true", "t"}, {"false", "f"}),
    ({"yes", "y"}, {"no", "n"}),
    ({"positive", "pos", "p", "+", "+ve"}, {"negative", "neg", "n", "-", "-ve"}),
)


@dataclass(frozen=True)
class Label:
    key: str
    spellings: tuple[str, ...]
    rows: int

    @property
    def name(self) -> str:
        """The commonest spelling."""
        return tidy(self.spellings[0])


@dataclass(frozen=True)
class Labels:
    """`codes` are positions in `labels`, and −1 where the cell is missing."""

    column: str
    labels: tuple[Label, ...]
    codes: NDArray[np.int16]

    def lookup(self, values: Iterable[int], missing: int) -> NDArray[np.int8]:
        """For each row, the one of `values` that belongs to its label."""
        return np.array([*values, missing], np.int8)[self.codes]

    def notice(self) -> list[str]:
        merged = [quoted(list(label.spellings), 4) for label in self.labels if len(label.spellings) > 1]
        return (
            [f'In "{self.column}", these spellings are read as one label: {"; ".join(merged[:5])}.'] if merged else []
        )


class LabelCollector:
    def __init__(self, column: str) -> None:
        self._column = column
        self._spellings = {"": 0}
        self._codes = [np.empty(0, np.int16)]
        self._rows = np.zeros(MAX_LABELS + 1, np.int64)

    def add(self, cells: "pd.Series[Any]") -> None:
        codes, texts = pd.factorize(cells)
        known = [self._spellings.setdefault(str(text), len(self._spellings)) for text in texts[: MAX_LABELS + 1]]
        if len(self._spellings) > MAX_LABELS + 1 or len(texts) > MAX_LABELS:
            raise InputError(
                f'"{self._column}" has over {MAX_LABELS:,} different values, so it is not a column of labels.'
            )
        self._codes.append(np.array([*known, 0], np.int16)[codes])
        self._rows += np.bincount(self._codes[-1], minlength=len(self._rows))

    def finish(self) -> Labels:
        by_key: dict[str, list[str]] = {}
        for text in sorted(self._spellings, key=lambda text: -self._rows[self._spellings[text]]):
            if key(text) not in MISSING:
                by_key.setdefault(key(text), []).append(text)
        labels = tuple(
            Label(own, tuple(texts), sum(int(self._rows[self._spellings[text]]) for text in texts))
            for own, texts in by_key.items()
        )
        positions = {label.key: position for position, label in enumerate(labels)}
        merged = np.array([positions.get(key(text), -1) for text in self._spellings], np.int16)
        return Labels(self._column, labels, np.concatenate([merged[codes] for codes in self._codes]))


def named_for(column: str, entries: Iterable[str]) -> list[str]:
    """The values of the entries written `COLUMN=VALUE` for this column."""
    cuts = ((entry[:at], entry[at + 1 :]) for entry in entries for at, sign in enumerate(entry) if sign == "=")
    return [value for name, value in cuts if key(name) == key(column)]


def _named_roles(labels: Labels, choices: Choices, scoped: bool) -> Roles:
    roles: Roles = {}
    for role in ROLES:
        entries = getattr(choices, role)
        for text in named_for(labels.column, entries) if scoped else entries:
            if roles.setdefault(key(text), role) != role:
                raise InputError(f'"{text}" is given as both {roles[key(text)]} and {role}. Choose one.')
    return roles


def assign(labels: Labels, choices: Choices, truth: Roles | None = None) -> Roles:
    """The role of each label that the user named or that is beyond doubt. `truth` is given for predicted labels."""
    known = (truth or {}) | _named_roles(labels, choices, False) | _named_roles(labels, choices, True)
    roles = {label.key: known[label.key] for label in labels.labels if label.key in known}
    left = [label.key for label in labels.labels if label.key not in roles]
    taken = {own: role for own, role in roles.items() if role != "exclude"}
    turned = any(own in negative and role == "positive" for own, role in known.items() for _, negative in PLAIN_PAIRS)
    for positive, negative in () if turned else PLAIN_PAIRS:
        plain: Roles = {
            own: "positive" if own in positive else "negative" for own in (*taken, *left) if own in positive | negative
        }
        # A third label is left for the user, but does not hide a plain pair beside it.
        if (
            plain
            and len(set(plain.values())) == len(plain) >= min(len(taken) + len(left), 2)
            and taken.items() <= plain.items()
        ):
            return plain | roles
    sides = set(taken.values())
    if len(left) == len(sides) == 1 and not (truth and taken.keys() & truth.keys()):
        roles[left[0]] = "negative" if "positive" in sides else "positive"
    return roles


def require_assigned(labels: Labels, roles: Roles, rows: NDArray[np.uint32]) -> None:
    left = [position for position, label in enumerate(labels.labels) if label.key not in roles]
    if not left:
        return
    names = quoted([labels.labels[position].name for position in left])
    if "positive" not in roles.values():
        names = quoted([label.name for label in labels.labels])
        raise InputError(f'Say which label in "{labels.column}" means positive (--positive): it has {names}.')
    where = f" (first in row {rows[np.isin(labels.codes, left).argmax()]:,})"
    raise InputError(
        f'"{labels.column}" also has {names}{where}. Assign each to positive, negative or left out '
        "(--positive, --negative, --exclude).",
    )


def positive_mask(truth: Any, positive: Any) -> NDArray[np.bool_]:
    """Which of these labels are the positive one, for callers in Python."""
    if getattr(truth, "ndim", 1) != 1:
        raise InputError("The truth must be one column of labels.")
    collector = LabelCollector("truth")
    collector.add(pd.Series(truth))
    labels = collector.finish()
    if (labels.codes < 0).any():
        raise InputError(f"The truth at position {labels.codes.argmin()} is missing. Drop such rows first.")
    roles = assign(labels, Choices(positive=() if positive is None else (str(positive),)))
    if len(roles) < len(labels.labels) or (positive is not None and key(str(positive)) not in roles):
        names = quoted([label.name for label in labels.labels])
        raise InputError(f"The truth has the labels {names}. It needs two, with positive= naming one of them.")
    return labels.lookup((roles[label.key] == "positive" for label in labels.labels), 0).view(bool)
