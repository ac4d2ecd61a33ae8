"""A column of labels, and which of them mean positive."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fourfold.errors import InputError
from fourfold.limits import MAX_LABELS
from fourfold.project.design import Design, Meaning, Role
from fourfold.reading.cells import Cells
from fourfold.reading.spelling import MISSING, key, tidy
from fourfold.sample.sample import Mask
from fourfold.sentences import quoted

LABEL_ROLES = (Role.POSITIVE, Role.NEGATIVE, Role.EXCLUDE)
Roles = dict[str, Role]
"""By label key."""

PLAIN_PAIRS = (
    ({"1"}, {"0", "-1"}),
    ({"true", "t"}, {"false", "f"}),
    ({"yes", "y"}, {"no", "n"}),
    ({"positive", "pos", "p", "+", "+ve"}, {"negative", "neg", "n", "-", "-ve"}),
)
# How alike two words must be for one to pass as a slip of typing for the other.
TYPO_LIKENESS = 0.6


@dataclass(frozen=True)
class Label:
    key: str
    spellings: tuple[str, ...]
    rows: int
    words: tuple[int, ...]
    """The positions of its spellings among the column's different texts."""

    @property
    def name(self) -> str:
        """The commonest spelling."""
        return tidy(self.spellings[0])


@dataclass(frozen=True, eq=False)
class Labels:
    """`labels` are those that occur in the rows that were counted, the commonest first."""

    column: str
    cells: Cells
    labels: tuple[Label, ...]

    @staticmethod
    def of(column: str, cells: Cells, within: Mask | None = None, missing: frozenset[str] = MISSING) -> Labels:
        words, codes = cells.distinct
        counted = codes if within is None else codes[within]
        rows = np.zeros(len(words) + 1, np.int64)
        # Counting widens each code to eight bytes, so a long column is counted a part at a time.
        for part in np.array_split(counted, len(counted) // 1_000_000 + 1):
            rows += np.bincount(part.astype(np.intp) + 1, minlength=len(rows))
        rows = rows[1:]
        if len(present := np.flatnonzero(rows)) > MAX_LABELS + len(missing):
            raise InputError(f'"{column}" has over {MAX_LABELS:,} different values, so it is not a column of labels.')
        by_key: dict[str, dict[int, str]] = {}
        for word in sorted(present.tolist(), key=lambda word: -rows[word]):
            text = words[word].as_py()
            if key(text) not in missing and text not in cells.absent:
                by_key.setdefault(key(text), {})[word] = text
        labels = (
            Label(own, tuple(texts.values()), int(rows[list(texts)].sum()), tuple(texts))
            for own, texts in by_key.items()
        )
        return Labels(column, cells, tuple(labels))

    @property
    def keys(self) -> list[str]:
        return [label.key for label in self.labels]

    def lookup(self, values: Iterable[int], otherwise: int) -> NDArray[np.int8]:
        """For each row, the one of `values` that belongs to its label."""
        words, codes = self.cells.distinct
        table = np.full(len(words) + 1, otherwise, np.int8)
        for label, value in zip(self.labels, values, strict=True):
            table[list(label.words)] = value
        found: NDArray[np.int8] = table[codes]
        return found

    def named(self, roles: Roles, role: Role | None) -> list[str]:
        return [label.name for label in self.labels if roles.get(label.key) is role]

    def notice(self) -> list[str]:
        spellings = (list(dict.fromkeys(map(str.strip, label.spellings))) for label in self.labels)
        merged = [quoted(own, 4) for own in spellings if len(own) > 1]
        if not merged:
            return []
        return [f'In "{self.column}", these spellings are read as one label: {"; ".join(merged[:5])}.']


def _stated(design: Design, column: str) -> Roles:
    """The roles that were named for this column, or with the empty name for no column."""
    roles: Roles = {}
    for meaning in design.meanings:
        if meaning.column == column and meaning.role in LABEL_ROLES:
            earlier = roles.setdefault(key(meaning.value), meaning.role)
            if earlier is not meaning.role:
                raise InputError(
                    f'"{meaning.value}" is given as both {earlier.value} and {meaning.role.value}. Choose one.'
                )
    return roles


def _classes(roles: Roles) -> set[Role]:
    return set(roles.values()) - {Role.EXCLUDE}


def _plain_pair(keys: list[str]) -> Roles:
    """Of labels such as yes and no, which need no asking. A third label does not hide them."""
    for positive, negative in PLAIN_PAIRS:
        pair = {own: Role.POSITIVE if own in positive else Role.NEGATIVE for own in keys if own in positive | negative}
        if pair and len(_classes(pair)) == len(pair) >= min(len(keys), 2):
            return pair
    return {}


def _agrees(pair: Roles, own: str, role: Role) -> bool:
    """Whether a role that the user gave leaves the pair as it is: it is the pair's own, or that of a typo of it."""
    if own in pair:
        return pair[own] is role
    return any(
        side is role and SequenceMatcher(None, own, word).ratio() >= TYPO_LIKENESS for word, side in pair.items()
    )


def assign(labels: Labels, design: Design, truth: Roles | None = None) -> Roles:
    """The role of each label that the user named or that is beyond doubt. `truth` is given for predicted labels."""
    general, own = _stated(design, ""), _stated(design, labels.column)
    shared = {label: role for label, role in (truth or {}).items() if label in labels.keys}
    # Calls coded 1 and 2 beside a truth of 0 and 1 share a label with it, but not its meaning.
    if _classes(own) and len(_classes(shared)) < 2:
        shared = {}
    roles = {label: role for label, role in (shared | general | own).items() if label in labels.keys}
    classed = {label: role for label, role in roles.items() if role is not Role.EXCLUDE}
    left = [label for label in labels.keys if label not in roles]
    if design.against_rest and (Role.POSITIVE in classed.values() or len(shared) > 1):
        return dict.fromkeys(left, Role.NEGATIVE) | roles
    # Where "no" is the positive class, a column of 1 and 0 could be either way round.
    known = (truth or {}) | general | own
    turned = any(known.get(label) is Role.POSITIVE for _, negative in PLAIN_PAIRS for label in negative)
    pair = {} if turned else _plain_pair([*classed, *left])
    if pair and all(_agrees(pair, label, role) for label, role in classed.items()):
        return pair | roles
    if len(left) == len(_classes(roles)) == 1 and not shared.keys() & classed.keys():
        roles[left[0]] = Role.NEGATIVE if Role.POSITIVE in roles.values() else Role.POSITIVE
    return roles


def with_role(design: Design, labels: Labels, roles: Roles, label: Label, role: Role | None) -> Design:
    """With one label's role changed, and the others' held as the user saw them. Of two, the other changes sides."""
    changed = {own: old for own, old in roles.items() if own != label.key}
    if role in (Role.POSITIVE, Role.NEGATIVE) and len(labels.labels) == 2:
        changed = {own: old for own, old in changed.items() if old is not role}
    if role:
        changed[label.key] = role
    names = {each.key: each.name for each in labels.labels}
    is_truth = labels.column == design.truth

    def superseded(meaning: Meaning) -> bool:
        applies = meaning.column == labels.column or (
            is_truth and not meaning.column and meaning.role is not Role.EXCLUDE
        )
        return applies and key(meaning.value) in names

    others = [meaning for meaning in design.meanings if not superseded(meaning)]
    return replace(
        design, meanings=(*others, *(Meaning(new, names[own], labels.column) for own, new in changed.items()))
    )


def positive_mask(truth: Any, positive: Any) -> Mask:
    """Which of these labels are the positive one, for callers in Python."""
    import pandas as pd

    from fourfold.reading.arrow_tables import PandasFrame

    if getattr(truth, "ndim", 1) != 1:
        raise InputError("The truth must be one column of labels.")
    labels = Labels.of("truth", PandasFrame(pd.Series(truth).to_frame("truth")).cells("truth"))
    if not (known := labels.lookup([1] * len(labels.labels), 0)).all():
        raise InputError(f"The truth at position {known.argmin()} is missing. Drop such rows first.")
    roles = assign(labels, Design(meanings=() if positive is None else (Meaning(Role.POSITIVE, str(positive)),)))
    if len(roles) < len(labels.labels) or (positive is not None and key(str(positive)) not in roles):
        names = quoted([label.name for label in labels.labels])
        raise InputError(f"The truth has the labels {names}. It needs two, with positive= naming one of them.")
    return labels.lookup((roles[label.key] is Role.POSITIVE for label in labels.labels), 0).view(bool)
