"""Text that people type, read as values. Nothing is altered to make it fit."""

import math
import re
import unicodedata
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from fourfold.errors import InputError, Remedy
from fourfold.limits import MAX_GROUPS
from fourfold.stats.curve.cutoffs import CHOSEN, FIXED, PAYOFF, RULES, TOP, Request
from fourfold.stats.curve.steps import PartialRange
from fourfold.stats.table.counts import MAX_COUNT

MAX_RESAMPLES = 100_000
OTHER_NAMES = {"recall": "sensitivity", "precision": "ppv", "fpr": "specificity"}
QUARTILES = "quartiles"
NONE = "none"
"""Stands for a score that has no zones or no bands, where others do."""
_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]{1,3})?|[+-]?inf(inity)?")


def _plain(text: str) -> str:
    # NFKC would turn 10² into 102, so only full-width characters and spaces go through it.
    wide = re.sub(r"[\s\uff01-\uff5e]", lambda match: unicodedata.normalize("NFKC", match[0]), text)
    return wide.strip().lower().replace("−", "-").replace("∞", "inf")


def parse_count(text: str) -> int:
    """A whole number from 0 to 10^12, with or without thousands marks."""
    plain = _plain(text)
    if re.fullmatch(r"[1-9]\d{0,2}(([, '’_]\d{3})+|(\.\d{3}){2,})", plain):
        plain = re.sub(r"\D", "", plain)
    if not _NUMBER.fullmatch(plain.replace(",", ".")):
        raise InputError(f'"{text.strip()}" is not a number. Type a whole number, such as 12.')
    value = Decimal(plain.replace(",", "."))
    if value < 0:
        raise InputError("A count cannot be negative.")
    if value > MAX_COUNT:
        raise InputError(f"A count can be at most {MAX_COUNT:,}.")
    if value != int(value) or re.fullmatch(r"[1-9]\d{0,2}\.000", plain):
        raise InputError(f"A count is a whole number, without a decimal mark: not {text.strip()}.")
    return int(value)


def parse_number(text: str) -> float:
    """A number with either decimal mark, or a percentage."""
    plain = _plain(text)
    digits = plain.removesuffix("%").rstrip()
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", digits):
        either = f"{digits.replace(',', '')} or {digits.replace(',', '.')}"
        raise InputError(f"{digits} can be read two ways. Type {either}.")
    if not _NUMBER.fullmatch(digits := digits.replace(",", ".")):
        raise InputError(f'"{text.strip()}" is not a number.' if plain else "Type a number.")
    return float(Decimal(digits).scaleb(-2)) if plain.endswith("%") else float(digits)


def parse_share(text: str, ends: bool = False) -> float:
    """A proportion between 0 and 1, which it may equal only with `ends`."""
    value = parse_number(text)
    if not (0 <= value <= 1 if ends else 0 < value < 1):
        hint = f" For {value:g} percent, type {value:g}%." if 1 <= value <= 100 and "%" not in text else ""
        raise InputError(f"{text.strip()} is not {'from 0 to 1' if ends else 'above 0 and below 1'}.{hint}")
    return value


def parse_level(text: str) -> float:
    level = parse_share(text)
    if not 0.5 <= level <= 0.9999:
        raise InputError("The confidence level must be from 50% to 99.99%.")
    return level


def parse_resamples(text: str) -> int:
    resamples = parse_count(text)
    if resamples and not 100 <= resamples <= MAX_RESAMPLES:
        raise InputError(f"Resamples must be from 100 to {MAX_RESAMPLES:,}, or 0 to skip them.")
    return resamples


class Payoff(NamedTuple):
    """The value of each outcome."""

    tp: float
    fn: float
    fp: float
    tn: float


def parse_payoff(text: str) -> Payoff:
    parts = text.split(";" if ";" in text else ",")
    if len(parts) != len(Payoff._fields):
        raise InputError("Give four values, for TP, FN, FP and TN, as in 90,-400,-170,5, with no thousands marks.")
    return Payoff(*map(parse_value, parts))


def parse_value(text: str) -> float:
    if not abs(value := parse_number(text)) <= 1e15:
        raise InputError("The value of an outcome must lie between −10^15 and 10^15.")
    return value


def _cost_ratio(payoff: Payoff | None) -> float:
    if not payoff:
        raise InputError("The best payoff needs the value of each outcome.", remedies=[Remedy("Give them", "payoff")])
    if not (payoff.tp > payoff.fn and payoff.tn > payoff.fp):
        raise InputError(
            "For a best payoff, TP must be worth more than FN, and TN more than FP. Give costs a minus sign."
        )
    return (payoff.tp - payoff.fn) / (payoff.tn - payoff.fp)


def _parse_value(text: str) -> Request:
    plain = text.strip().replace("≥", ">=").replace("≤", "<=")
    if not (signed := re.fullmatch(r"([<>])(=?)(.*)", plain)):
        return Request(FIXED, parse_number(text))
    number = parse_number(signed[3])
    return Request(FIXED, number, sign=1 if signed[1] == ">" else -1, strict=not signed[2] and math.isfinite(number))


def _parse_capacity(text: str, prevalence: float | None) -> Request:
    if text.strip().endswith("%"):
        return Request(TOP, parse_share(text, ends=True), prevalence, is_share=True)
    try:
        return Request(TOP, parse_count(text), prevalence)
    except InputError as error:
        raise InputError("Give the most subjects to call as a whole number or a share, as in 500 or 5%.") from error


def parse_cutoff(text: str, prevalence: float | None = None) -> Request:
    """A number with or without a sign, `chosen:NUMBER`, `top:N`, or a rule's key with any `:TARGET` or `:COST`.

    The best payoff still lacks its cost, which `request_for` gives it.
    """
    kind, colon, argument = text.strip().lower().partition(":")
    if kind == CHOSEN:
        return Request(CHOSEN, parse_number(argument))
    if kind == TOP:
        return _parse_capacity(argument, prevalence)
    if not (rule := RULES.get(OTHER_NAMES.get(kind, kind))):
        if kind[:1].isalpha() and not kind.startswith("inf"):
            raise InputError(f'"{text}" is not a cut-off. Give a number or one of: {", ".join([*RULES, TOP])}.')
        return _parse_value(text)
    if bool(colon) != bool(rule.example):
        example = f"{kind}:{rule.example}" if rule.example else kind
        raise InputError(f"Write this rule as in {example}.")
    number = parse_share(argument, ends=True) if rule.target else parse_number(argument) if rule.takes_cost else 0.0
    if rule.takes_cost and not 0 < number < math.inf:
        raise InputError("The cost of a false negative over that of a false positive must be above 0.")
    if kind == "fpr":
        number = float(1 - Decimal(repr(number)))
    return Request(OTHER_NAMES.get(kind, kind), number, prevalence if rule.by_prevalence else None)


def request_for(text: str, prevalence: float | None, payoff: Payoff | None) -> Request:
    request = parse_cutoff(text, prevalence)
    return replace(request, number=_cost_ratio(payoff)) if request.kind == PAYOFF else request


def parse_bands(text: str) -> tuple[float, ...]:
    """The edges of bands of a score. There are none for `quartiles`, which the scores decide."""
    return () if text.strip().lower() == QUARTILES else parse_edges(text)


def parse_partial(text: str) -> PartialRange:
    """`specificity:LOW-HIGH` or `sensitivity:LOW-HIGH`."""
    match = re.fullmatch(r"(specificity|sensitivity)[: ] *(.+?)(?:(?<!e)-|–| to )(.+)", text.strip().lower())
    if not match:
        raise InputError("Give a partial range as in specificity:0.8-1 or sensitivity:0.9-1.")
    low = match[2] + "%" if match[3].endswith("%") and "%" not in match[2] else match[2]
    ends = [parse_share(end, ends=True) for end in (low, match[3])]
    if ends[1] - ends[0] < 1e-6:
        raise InputError("The range must run from a lower value to a higher one.")
    return PartialRange("specificity" if match[1] == "specificity" else "sensitivity", *ends)


def parse_edges(text: str) -> tuple[float, ...]:
    """The edges of bands, with commas between them, or semicolons where they have decimal commas."""
    edges = tuple(sorted({parse_number(part) for part in text.split(";" if ";" in text else ",") if part.strip()}))
    if not 0 < len(edges) < MAX_GROUPS:
        raise InputError(f"Give 1 to {MAX_GROUPS - 1} edges, as in 40, 60.")
    return edges
