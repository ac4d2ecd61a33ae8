"""Numbers that may not be scores at all: codes for a missing value, and totals under a column."""

import re

import numpy as np

from fourfold.sentences import exact
from fourfold.stats.result import Floats

_CODE = re.compile(r"-1|-?9|-?9+[6-9](\.9+)?|-?7{2,}|-?8{2,}|-9\.9+")
MOST_CODES = 4
# A value of one digit is a code only beside this many others; a longer one needs fewer.
EVIDENCE_FOR_A_DIGIT, EVIDENCE = 20, 4


def _is_far(code: float, others: Floats) -> bool:
    low, high, digits = others.min(), others.max(), len(f"{abs(code):.0f}")
    if len(others) < (EVIDENCE if digits > 1 else EVIDENCE_FOR_A_DIGIT) or low == high:
        return False
    # Scores of −1, 0 and 1 are a scale, but −1 among probabilities or concentrations is not.
    if code < 0 <= low:
        return bool(code < -1 or high > 5 or (others != np.floor(others)).any())
    gap = max(low - code, code - high)
    return bool(gap >= (high - low) * {1: 1, 2: 1, 3: 0.5}.get(digits, 0.1))


def suspect_codes(values: Floats) -> list[float]:
    """Values such as −99 or 9999 that lie at an end of the scores and far from the rest."""
    suspects: list[float] = []
    while len(suspects) < MOST_CODES:
        ends = float(np.fmin.reduce(values, initial=np.inf)), float(np.fmax.reduce(values, initial=-np.inf))
        if not (found := [end for end in dict.fromkeys(ends) if _CODE.fullmatch(exact(end))]):
            break
        suspects += found
        values = values[np.isfinite(values) & ~np.isin(values, found)]
    if not suspects:
        return []
    # A real score that only looks like a code, such as 99 just above 95, is one of the others.
    others = np.concatenate([values, [code for code in suspects if len(values) and not _is_far(code, values)]])
    return [code for code in suspects if len(others) and _is_far(code, others)]


def _is_rounded(written: float, value: float) -> bool:
    decimals = len(exact(written).partition(".")[2])
    return abs(written - value) <= 0.51 * 10.0 ** -max(decimals, 1)


def closing_figure(columns: list[tuple[Floats, Floats]]) -> tuple[int, int, str] | None:
    """A sum or a mean among the last values of two columns, each given with its row numbers.

    Returns the column, the position and what it is. A mean can equal a subject's score by chance, so it counts only
    when it is in both columns or is set off by an empty row.
    """
    found: dict[str, list[tuple[int, int]]] = {"sum": [], "mean": []}
    for side, (values, rows) in enumerate(columns):
        for at in range(max(len(values) - 4, 3), len(values)):
            for name, figure in (("sum", values[:at].sum()), ("mean", values[:at].mean())):
                if _is_rounded(values[at], figure) and np.ptp(values[:at]) > 0:
                    towers = name == "sum" and at >= 5 and values[at] > 2 * np.abs(values[:at]).max()
                    if towers or rows[at] - rows[at - 1] > 1:
                        return side, at, name
                    found[name].append((side, at))
    for name, places in found.items():
        from_end = [{len(columns[side][0]) - at for own, at in places if own == side} for side in (0, 1)]
        # Among ratings, a whole number equals the mean too often to be evidence.
        fractional = name == "sum" or any(columns[side][0][at] % 1 for side, at in places)
        if (shared := from_end[0] & from_end[1]) and fractional:
            return 0, len(columns[0][0]) - max(shared), name
    return None
