"""How much subjects and sampling weights add to the variances of the calibration figures."""

from typing import NamedTuple

import numpy as np

from fourfold.stats.calibration.recalibration import Normal
from fourfold.stats.calibration.reliability import Bin, reweighted
from fourfold.stats.curve.curve import Curve
from fourfold.stats.curve.dependence import Dependence
from fourfold.stats.dependence.tallies import effective_size
from fourfold.stats.numeric import expit, logit
from fourfold.stats.result import Classes

NEAR_CERTAIN = 1e-15


class Inflations(NamedTuple):
    brier: float = 1
    log_loss: float = 1
    intercept: float = 1
    slope: float = 1
    spiegelhalter: float = 1


def _of_mean(dependence: Dependence, losses: Classes, prevalence: float | None) -> float:
    selection, masses = dependence.selection, dependence.masses
    if prevalence is None:
        mean = (selection.over_rows(0, losses[0]) + selection.over_rows(1, losses[1])) / sum(masses)
        return selection.inflation((losses[0] - mean, losses[1] - mean))
    high, low = dependence.centred(losses)
    return selection.inflation((high * prevalence / masses[0], low * (1 - prevalence) / masses[1]))


def _of_coefficient(dependence: Dependence, logits: Classes, coefficient: Normal, is_slope: bool) -> float:
    """The sandwich variance over the model's own."""
    selection, (intercept, slope) = dependence.selection, coefficient.fit
    fitted = [expit(intercept + slope * own) for own in logits]

    def information(values: Classes) -> float:
        return sum(selection.over_rows(side, fitted[side] * (1 - fitted[side]) * values[side]) for side in (0, 1))

    levers = np.ones_like(logits[0]), np.ones_like(logits[1])
    if is_slope:
        centre = information(logits) / (information(levers) or 1)
        levers = logits[0] - centre, logits[1] - centre
    influence = (1 - fitted[0]) * levers[0], -fitted[1] * levers[1]
    seen = selection.over_rows(0, influence[0] ** 2) + selection.over_rows(1, influence[1] ** 2)
    expected = information((levers[0] ** 2, levers[1] ** 2))
    return selection.inflation(influence) * max(seen / (expected or 1), 1)


def inflations(curve: Curve, prevalence: float | None, intercept: Normal, slope: Normal) -> Inflations:
    if not (dependence := curve.dependence):
        return Inflations()
    high, low = (np.clip(own, NEAR_CERTAIN, 1 - NEAR_CERTAIN) for own in dependence.scores)
    logits = logit(high), logit(low)
    sure, wary = (reweighted(own, 1 / curve.negative_weight(prevalence)) for own in (high, low))
    return Inflations(
        _of_mean(dependence, ((1 - high) ** 2, low**2), prevalence),
        _of_mean(dependence, (-np.log(high), -np.log1p(-low)), prevalence),
        _of_coefficient(dependence, logits, intercept, is_slope=False),
        _of_coefficient(dependence, logits, slope, is_slope=True),
        dependence.selection.inflation(((1 - sure) * (1 - 2 * sure), -wary * (1 - 2 * wary))),
    )


def bin_sizes(curve: Curve, bins: tuple[Bin, ...]) -> tuple[float, ...]:
    """For the share of positives in each bin."""
    if not (dependence := curve.dependence):
        return tuple(each.subjects for each in bins)
    selection, edges = dependence.selection, np.array([each.high for each in bins])
    places, sizes = [edges.searchsorted(own) for own in dependence.scores], []
    for at, each in enumerate(bins):
        events, others = (selection.totals(side, (places[side] == at).astype(float)) for side in (0, 1))
        share, rows = each.events / each.subjects, events + others
        # A class that the bin happens to lack would have come in rows of its usual weight.
        lacking = [
            curve.worth[side] for side, count in enumerate((each.events, each.subjects - each.events)) if not count
        ]
        mass = selection.over_subjects(rows)
        worst = max([selection.over_subjects(rows**2) / mass if mass else max(curve.worth), *lacking])
        variance = selection.over_subjects((events - share * rows) ** 2) / (mass or 1) / each.subjects
        sizes.append(effective_size(share, variance, each.subjects / worst))
    return tuple(sizes)
