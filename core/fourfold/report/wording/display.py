"""Numbers as text."""

import math
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from functools import lru_cache

from fourfold.analysis.classifier import COMPUTING, RESAMPLING, Scored
from fourfold.analysis.measure import Style
from fourfold.analysis.terms import FIXED, Cutoff
from fourfold.sentences import amount, exact, percent
from fourfold.stats.result import Result

MORE_DECIMALS = 6


def number(value: float, style: Style, extra: int = 0) -> str:
    if math.isnan(value):
        return "–"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if style == "p":
        return (
            "< 0.0001" if value < 1e-4 else f"{value:.4f}" if value < 0.01 or 0.045 < value < 0.055 else f"{value:.3f}"
        )
    if style in ("percent", "points"):
        text = f"{value * 100:.{1 + extra}f}" + ("%" if style == "percent" else "")
    elif style == "ratio" and value:
        decimals = max(2 - math.floor(math.log10(abs(value))) + extra, 0)
        text = f"{value:,.{decimals}f}" if 1e-5 < abs(value) < 1e7 else f"{value:.{2 + extra}e}"
    elif style == "money":
        text = f"{value:,.2f}".removesuffix(".00") if abs(value) >= 1 else f"{value:.3g}"
    elif style == "index":
        text = f"{value:.{3 + extra}f}"
    else:
        text = exact(value) if style == "score" else amount(value)
    # What rounds to zero has no sign.
    return text.replace("-", "−" if text.strip("-0.%") else "", 1) if text.startswith("-") else text


def _extra_decimals(result: Result, style: Style) -> int:
    """Enough that an interval shows its width, and that a value near 0 or 1 keeps a digit of its own."""
    size = abs(result.value or 0)
    for extra in range(MORE_DECIMALS if style in ("percent", "points", "index", "ratio") else 0):
        too_small = 0 < size < 10.0 ** -(3 + extra)
        rounds_to_one = size != 1 and number(size, style, extra) == number(1, style, extra)
        if style != "ratio" and (too_small or rounds_to_one):
            continue
        if result.lower is None or result.upper is None:
            return extra
        lower, upper, zero = (number(end, style, extra) for end in (result.lower, result.upper, 0))
        if lower != upper and {lower.lstrip("−"), upper.lstrip("−")} != {zero}:
            return extra
    return 0


def _rounded(ends: tuple[float, float], digits: int) -> tuple[float, float]:
    low, high = (float(f"{end:.{digits}g}") if abs(end) < 10**digits else round(end, 0) for end in ends)
    return low, high


@lru_cache(maxsize=4096)
def parts(result: Result, style: Style) -> tuple[str, str]:
    """The value and its interval."""
    if result.value is None:
        return ("" if style == "text" else "…" if result.note.endswith("…") else "undefined"), ""
    extra = _extra_decimals(result, style)
    value = number(result.value, style, extra)
    if result.lower is None or result.upper is None:
        return value, "…" if result.note in (RESAMPLING, COMPUTING) else ""
    ends = result.lower, result.upper
    if style == "score":
        ends = next(pair for digits in range(4, 18) if len(set(pair := _rounded(ends, digits))) == 2)
    lower, upper = (number(end, style, extra).removesuffix("%") for end in ends)
    return value, f"{lower} to {upper}" if result.lower < 0 else f"{lower}–{upper}"


def with_interval(result: Result, style: Style, level: float | None = None) -> str:
    """As in `70.0% (39.7–89.2)`, or with a level `70.0% (95% CI 39.7–89.2)`."""
    value, interval = parts(result, style)
    return f"{value} ({f'{percent(level)} CI ' if level else ''}{interval})" if interval else value


def p_phrase(p: float) -> str:
    text = number(p, "p")
    return f"p {text}" if text.startswith("<") else f"p = {text}"


def shortened(column: Scored, value: float) -> float:
    """A cut-off from the data, with no more digits than it takes (and at least six) to give the same counts."""
    marker, sign = column.marker, column.curve.sign
    if len(exact(value)) <= 10 or marker.below is not None or marker.above is not None:
        return value
    neighbour = column.source.neighbour(value, stricter=False)
    if column.chosen_on and (nearer := column.curve.neighbour(value, stricter=False)) is not None:
        neighbour = nearer if neighbour is None or sign * nearer > sign * neighbour else neighbour
    for digits in range(6, 17):
        rounded = float(Context(digits, ROUND_FLOOR if sign > 0 else ROUND_CEILING).create_decimal(exact(value)))
        if neighbour is None or sign * rounded > sign * neighbour:
            return rounded
    return value


def cutoff_value(column: Scored, cutoff: Cutoff | None = None) -> float:
    """The cut-off in use, or another of the column's, as it is shown."""
    cutoff = cutoff or column.cutoff
    return cutoff.request.number if cutoff.request.kind == FIXED else shortened(column, cutoff.value)


def rule(column: Scored, value: float | Cutoff | None = None) -> str:
    """The cut-off in use, another one, or an observed score as one, with its sign: `≥ 15.05`."""
    if value is not None and not isinstance(value, Cutoff):
        return f"{column.sign} {column.marker.spelled(shortened(column, value))}"
    return f"{column.sign_of(value or column.cutoff)} {column.marker.spelled(cutoff_value(column, value))}"


def capitalised(text: str) -> str:
    """A word such as qPCR keeps its spelling."""
    return text if text[1:2].isupper() else text[:1].upper() + text[1:]


def sentence(text: str) -> str:
    return f"{capitalised(text)}." if text else ""


def lowered(name: str) -> str:
    """A metric's name inside a sentence."""
    return name if name[1:2].isupper() else name[:1].lower() + name[1:]


def at_prevalence(prevalence: float | None) -> str:
    """The end of a title."""
    return f" at a prevalence of {percent(prevalence)}" if prevalence else ""
