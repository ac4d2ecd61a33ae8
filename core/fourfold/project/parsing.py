"""Text that people type, read as values. Nothing is altered to make it fit."""

import math
import re
import unicodedata
from decimal import Decimal

from fourfold.errors import InputError
from fourfold.stats.curve.cutoffs import CHOSEN, FIXED, RULES, Request
from fourfold.stats.curve.steps import PartialRange
from fourfold.stats.table.counts import MAX_COUNT

MAX_RESAMPLES = 100_000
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


def parse_cutoff(text: str, prevalence: float | None = None) -> Request:
    """A number, `chosen:NUMBER`, a rule's key, or a rule's key with `:TARGET` or `:COST`."""
    kind, colon, argument = text.strip().lower().partition(":")
    if kind == CHOSEN:
        return Request(CHOSEN, parse_number(argument))
    if kind not in RULES:
        if kind[:1].isalpha() and not kind.startswith("inf"):
            raise InputError(f'"{text}" is not a cut-off. Give a number or one of: {", ".join(RULES)}.')
        return Request(FIXED, parse_number(text))
    rule = RULES[kind]
    if bool(colon) != bool(rule.target or rule.takes_cost):
        example = f"{kind}:0.9" if rule.target else f"{kind}:5" if rule.takes_cost else kind
        raise InputError(f"Write this rule as in {example}.")
    if rule.takes_cost:
        cost = parse_number(argument)
        if not 0 < cost < math.inf:
            raise InputError("The cost of a false negative over that of a false positive must be above 0.")
        return Request(kind, cost, prevalence)
    return Request(
        kind, parse_share(argument, ends=True) if rule.target else 0.0, prevalence if rule.by_prevalence else None
    )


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
