"""Acceptance criteria, as people write them."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from fourfold.errors import InputError
from fourfold.project.design import Operator
from fourfold.project.parsing import parse_number

MAX_REQUIREMENTS = 50
FIELDS = {"value": "", "lower": "lower limit", "upper": "upper limit"}
_FORM = re.compile(
    r"(?:(?P<classifier>.+):)?(?P<key>[\w -]+?)(?:\.(?P<field>lower|upper))? *(?P<sign>[<>]=?)(?P<bound>[^<>]+)"
)


class Requirement(NamedTuple):
    """Without a `classifier` it is for every one that has the figure."""

    key: str
    field: str
    operator: Operator
    bound: float
    classifier: str = ""


def parse_requirement(text: str) -> Requirement:
    if not (found := _FORM.fullmatch(text.strip()[:1000].replace("≥", ">=").replace("≤", "<="))):
        raise InputError(f'"{text}" is not a requirement. Write it as in "sensitivity.lower>=0.9".')
    classifier, bound = (found["classifier"] or "").strip(), parse_number(found["bound"])
    return Requirement(found["key"].strip(), found["field"] or "value", Operator(found["sign"]), bound, classifier)


def stated_once(texts: Iterable[str]) -> tuple[str, ...]:
    """The requirements without repeats, if there are not too many."""
    distinct = tuple(dict.fromkeys(texts))
    if len(distinct) > MAX_REQUIREMENTS:
        raise InputError(f"There can be up to {MAX_REQUIREMENTS} requirements.")
    return distinct


def renamed_in(texts: Iterable[str], names: Mapping[str, str]) -> tuple[str, ...]:
    """The requirements with the new name in place of each old one, alone or in a pair."""
    pairs = {f"{a} vs {b}": f"{names[a]} vs {names[b]}" for a in names for b in names}
    changed = {old.strip().casefold(): new for old, new in {**pairs, **names}.items() if old != new}

    def renamed(name: str) -> str:
        return changed.get(name.strip().casefold(), name)

    def followed(text: str) -> str:
        whose, colon, rest = text.rpartition(":")
        return (
            (renamed(whose) if renamed(whose) != whose else " vs ".join(map(renamed, whose.split(" vs "))))
            + colon
            + rest
        )

    return tuple(map(followed, texts))
