"""The count behind a percentage as a paper prints it."""

import math
import re
from fractions import Fraction
from typing import NamedTuple

from fourfold.errors import InputError
from fourfold.project.parsing import parse_number


class Implied(NamedTuple):
    """The counts from `lowest` to `highest` all round to the printed figure. `closest` is the nearest of them."""

    closest: int
    lowest: int
    highest: int


def printed_share(text: str) -> tuple[Fraction, Fraction]:
    """The share, and the unit of its last digit. A number over 1 is a percentage, with or without the sign."""
    value = parse_number(text)
    is_percent = "%" in text or value > 1
    share = value / 100 if is_percent and "%" not in text else value
    if not 0 <= share <= 1 or "e" in text.lower():
        raise InputError(f"{text.strip()} is not a percentage from 0 to 100.")
    if text.strip() == "1":
        raise InputError("1 can be read two ways. Type 1% or 100%.")
    decimals = re.search(r"[.,](\d*)", text)
    places = (len(decimals[1]) if decimals else 0) + 2 * is_percent
    unit = Fraction(1, 10 ** (places or 2))
    return round(Fraction(share) / unit) * unit, unit


def implied(text: str, size: int) -> Implied:
    """A figure that lies exactly between two printed values may have been rounded either way."""
    share, unit = printed_share(text)
    if not size:
        raise InputError("A class without subjects has no such figure.")
    lowest, highest = max(math.ceil((share - unit / 2) * size), 0), min(math.floor((share + unit / 2) * size), size)
    if lowest > highest:
        nearest = sorted((highest, lowest), key=lambda count: abs(Fraction(count, size) - share))
        named = " and ".join(f"{count:,} ({round(100 * count / size, 2):g}%)" for count in nearest)
        raise InputError(f"No whole number out of {size:,} gives {text.strip()}. The nearest are {named}.")
    return Implied(min(max(round(share * size), lowest), highest), lowest, highest)
