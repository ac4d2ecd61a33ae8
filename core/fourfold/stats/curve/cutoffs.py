"""Rules that choose a cut-off."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from fourfold.errors import InputError
from fourfold.parallel import BLOCK
from fourfold.stats.curve.curve import Curve
from fourfold.stats.curve.steps import Steps
from fourfold.stats.result import Numbers
from fourfold.stats.table import formulas as f
from fourfold.stats.table.counts import Counts

MAX_TIES = 1000
# Rescaling to a prevalence rounds, which must not fail a target that is met exactly.
SLACK = 1e-14


def _cost_merit(c: Counts, cost: Numbers, prevalence: Numbers) -> Numbers:
    share = c.positives / c.total if prevalence is None else prevalence
    return -(cost * share * c.fn / c.positives + (1 - share) * c.fp / c.negatives) / (cost * share + 1 - share)


def _most_specific(c: Counts, *_: Numbers) -> Numbers:
    return (c.tn + c.tp / (c.positives + 1)) / c.negatives


def _most_sensitive(c: Counts, *_: Numbers) -> Numbers:
    return (c.tp + c.tn / (c.negatives + 1)) / c.positives


@dataclass(frozen=True)
class Rule:
    """Maximises `merit(counts, number, prevalence)`, among the cut-offs where `target` reaches the number.

    A merit is of the order of 1, and uses only arithmetic that also works on fractions.
    """

    name: str
    merit: Callable[[Counts, Numbers, Numbers], Numbers]
    target: f.Formula | None = None
    takes_cost: bool = False
    by_prevalence: bool = False


RULES = {
    "youden": Rule("Youden's J", lambda c, *_: f.youden_j(c)),
    "top-left": Rule("Closest to top left", lambda c, *_: -((c.fn / c.positives) ** 2) - (c.fp / c.negatives) ** 2),
    "f1": Rule("Best F1", lambda c, _, prevalence: f.f_score(1)(c.at_prevalence(prevalence)), by_prevalence=True),
    "cost": Rule("Least cost", _cost_merit, takes_cost=True, by_prevalence=True),
    "sensitivity": Rule("Target sensitivity", _most_specific, f.sensitivity),
    "specificity": Rule("Target specificity", _most_sensitive, f.specificity),
    "ppv": Rule("Target PPV", _most_sensitive, f.ppv, by_prevalence=True),
    "npv": Rule("Target NPV", _most_specific, f.npv, by_prevalence=True),
}
FIXED = "fixed"
"""A value that the user specified without looking at these data."""
CHOSEN = "chosen"
"""A value that the user picked while looking at these data."""


@dataclass(frozen=True)
class Request:
    """How to find a cut-off: a key of `RULES` with its target or cost, or `FIXED` or `CHOSEN` with the value."""

    kind: str = "youden"
    number: float = 0.0
    prevalence: float | None = None

    def merits(self, steps: Steps, index: slice = slice(None)) -> Numbers:
        """The merit of these steps; −infinity where one is ruled out."""
        rule, counts = RULES[self.kind], steps.counts(index)
        with np.errstate(invalid="ignore"):
            merit = rule.merit(counts, self.number, self.prevalence)
            if rule.target:
                merit[
                    ~(rule.target(counts.at_prevalence(self.prevalence)) >= self.number - SLACK * bool(self.prevalence))
                ] = -np.inf
        # Calling nobody positive can be cheapest, but no cut-off does so once a score is infinite.
        if not (rule.takes_cost and steps.thresholds[1] < np.inf):
            merit[counts.tp == 0] = -np.inf
        return merit


@dataclass(frozen=True)
class Cutoff:
    """A cut-off in the user's units, with any others that its rule rates exactly as well."""

    value: float
    request: Request
    ties: tuple[float, ...] = ()
    step: int = 0


def _unreachable(curve: Curve, request: Request, target: f.Formula) -> InputError:
    with np.errstate(invalid="ignore"):
        reached = np.nan_to_num(target(curve.steps.counts(slice(1, None)).at_prevalence(request.prevalence)))
    best = int(reached.argmax())
    at = f" at a prevalence of {request.prevalence * 100:g}%" if request.prevalence else ""
    return InputError(
        f"No cut-off that finds a positive gives a {RULES[request.kind].name.removeprefix('Target ')} of "
        f"{request.number * 100:g}%{at}. The best is {math.floor(reached[best] * 1e4) / 100:g}%, at "
        f"{'≥' if curve.sign > 0 else '≤'} {float(curve.in_units(curve.steps.thresholds[best + 1]))!r}. "
        "Lower the target.",
    )


def choose(curve: Curve, request: Request) -> Cutoff:
    """The best cut-off by a rule. Ties are found in exact arithmetic, and the most specific is taken."""
    if request.kind not in RULES:
        return Cutoff(request.number, request)
    rule, steps = RULES[request.kind], curve.steps
    merits = np.concatenate([request.merits(steps, slice(at, at + BLOCK)) for at in range(0, len(steps.tp), BLOCK)])
    if curve.negatives.values[-1] == np.inf:
        merits[0] = -np.inf
    highest = merits.max()
    if rule.target and highest == -np.inf:
        raise _unreachable(curve, request, rule.target)
    number = Fraction(repr(request.number))
    prevalence = None if request.prevalence is None else Fraction(repr(request.prevalence))
    near = np.flatnonzero(merits >= highest - 2e-15)
    # With very large counts a merit's second term is lost to rounding, and the last of a long run may be the best.
    exact = {
        int(step): rule.merit(Counts(*map(Fraction, steps.counts(step).whole())), number, prevalence)
        for step in (*near[: MAX_TIES - 1], near[-1])
    }
    top = max(exact.values())
    best = [step for step, merit in exact.items() if merit == top]
    value, *ties = curve.in_units(steps.thresholds[best]).tolist()
    return Cutoff(value, request, tuple(ties), best[0])
