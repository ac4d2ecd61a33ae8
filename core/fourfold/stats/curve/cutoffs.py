"""Rules that choose a cut-off."""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from fourfold.errors import InputError
from fourfold.parallel import BLOCK
from fourfold.sentences import amount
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

    @property
    def example(self) -> str:
        """What follows its key. The empty text if nothing does."""
        return "0.9" if self.target else "5" if self.takes_cost else ""


RULES = {
    "youden": Rule("Youden's J", lambda c, *_: f.youden_j(c)),
    "top-left": Rule("Closest to top left", lambda c, *_: -((c.fn / c.positives) ** 2) - (c.fp / c.negatives) ** 2),
    "f1": Rule("Best F1", lambda c, _, prevalence: f.f_score(1)(c.at_prevalence(prevalence)), by_prevalence=True),
    "cost": Rule("Least cost", _cost_merit, takes_cost=True, by_prevalence=True),
    "sensitivity": Rule("Target sensitivity", _most_specific, f.sensitivity),
    "specificity": Rule("Target specificity", _most_sensitive, f.specificity),
    "ppv": Rule("Target PPV", _most_sensitive, f.ppv, by_prevalence=True),
    "npv": Rule("Target NPV", _most_specific, f.npv, by_prevalence=True),
    "payoff": Rule("Best payoff", _cost_merit, by_prevalence=True),
}
PAYOFF = "payoff"
"""Least cost, with the cost worked out from the value of each outcome."""
TOP = "top"
"""As many subjects as there is capacity for. It takes no notice of the truth."""
FIXED = "fixed"
"""A value that the user specified without looking at these data."""
CHOSEN = "chosen"
"""A value that the user picked while looking at these data."""


@dataclass(frozen=True)
class Request:
    """How to find a cut-off: a key of `RULES` with its target or cost, `TOP` with a number of subjects or a share of
    them, or `FIXED` or `CHOSEN` with the value.
    """

    kind: str = "youden"
    number: float = 0.0
    prevalence: float | None = None
    is_share: bool = False
    sign: int = 0
    """Of a value that was written with one: 1 for > and ≥, and −1 for < and ≤."""
    strict: bool = False

    @property
    def is_fitted(self) -> bool:
        """Whether the cut-off is found among the scores."""
        return self.kind in RULES or self.kind == TOP

    @property
    def value(self) -> float:
        """That of `FIXED` or `CHOSEN`, such that a score at it or beyond is positive."""
        return math.nextafter(self.number, self.sign * math.inf) if self.strict else self.number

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
        if not (rule.merit is _cost_merit and steps.thresholds[1] < np.inf):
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


def _for_capacity(curve: Curve, request: Request) -> Cutoff:
    """The least suspicious observed score that calls no more subjects than there is room for."""
    weight = curve.negative_weight(request.prevalence)
    total = curve.positives.size + weight * curve.negatives.size
    # A number is out of as many subjects as the sample has, whatever the prevalence.
    share = request.number if request.is_share else request.number / (curve.unit or 1) / sum(curve.sizes)
    room = share * total * (1 + 1e-13)

    def fits(score: float) -> bool:
        counts = curve.counts_at(curve.in_units(score))
        return bool(counts.tp + weight * counts.fp <= room)

    classes = curve.positives.values, curve.negatives.values
    found = [scores[at] for scores in classes if (at := bisect_left(scores, True, key=fits)) < len(scores)]
    if not found:
        top = curve.table_at(float(curve.in_units(max(classes[0][-1], classes[1][-1])))).called_positive
        raise InputError(
            f"Even the strictest cut-off calls {amount(top)} positive, which is more than that. Allow more."
        )
    return Cutoff(float(curve.in_units(min(found))), request)


def choose(curve: Curve, request: Request) -> Cutoff:
    """The best cut-off by a rule. Ties are found in exact arithmetic, and the most specific is taken."""
    if request.kind == TOP:
        return _for_capacity(curve, request)
    if request.kind not in RULES:
        return Cutoff(request.value, request)
    rule, steps = RULES[request.kind], curve.steps
    merits = np.concatenate([request.merits(steps, slice(at, at + BLOCK)) for at in range(0, len(steps.tp), BLOCK)])
    if curve.negatives.values[-1] == np.inf:
        merits[0] = -np.inf
    highest = merits.max()
    if rule.target and highest == -np.inf:
        raise _unreachable(curve, request, rule.target)
    number = Fraction(repr(request.number))
    if request.kind == PAYOFF:
        number = number.limit_denominator(10**9) or number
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
