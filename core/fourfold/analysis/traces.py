"""The curves that plots draw. They are thinned to the outline, so no reported figure may come from them."""

import numpy as np

from fourfold.analysis.classifier import Scored
from fourfold.stats.curve.curve import Curve
from fourfold.stats.curve.points import other_limits
from fourfold.stats.result import Floats, Numbers
from fourfold.stats.table.metrics import ALL_METRICS

BAND_FPR = np.linspace(0, 1, 201)
Trace = tuple[Floats, Floats]


def cutoffs(column: Scored) -> Floats:
    """Where the traces are taken, strictest first."""
    return column.curve.outline[0]


def metric(column: Scored, key: str, prevalence: float | None = None) -> Floats:
    values: Floats = ALL_METRICS[key].values(column.curve.outline[1].at_prevalence(prevalence))
    return values


def roc(curve: Curve) -> Trace:
    """False and true positive rates, from the origin."""
    counts = curve.outline[1]
    return np.append(0, counts.fp / counts.negatives), np.append(0, counts.tp / counts.positives)


def grey_stretch(column: Scored) -> Trace:
    """The ROC curve from the rule-in cut-off to the rule-out one."""
    assert column.zones
    (low, high), curve, marks = (each.value for each in column.zones), column.curve, cutoffs(column)
    between = marks[(marks * curve.sign < high * curve.sign) & (marks * curve.sign > low * curve.sign)]
    counts = curve.counts_at(np.array([high, *between[:: len(between) // 150 + 1], low]))
    return counts.fp / counts.negatives, counts.tp / counts.positives


def roc_band(column: Scored, level: float) -> tuple[Floats, Floats, Floats]:
    """False positive rates, with the lower and the upper limit of sensitivity at each."""
    return BAND_FPR, *other_limits(column.curve, "specificity", 1 - BAND_FPR, level)


def precision_recall(column: Scored, prevalence: float | None) -> Trace:
    return metric(column, "sensitivity"), metric(column, "ppv", prevalence)


def gain(column: Scored, prevalence: float | None) -> Trace:
    """The share of the subjects taken, and the share of the positives among them."""
    counts = column.curve.outline[1].at_prevalence(prevalence)
    return counts.called_positive / counts.total, metric(column, "sensitivity")


def lift(column: Scored, prevalence: float | None) -> Trace:
    taken, found = gain(column, prevalence)
    return taken, found / taken


def class_scores(column: Scored) -> tuple[Floats, Floats]:
    curve = column.curve
    return curve.in_units(curve.positives.values), curve.in_units(curve.negatives.values)


def class_shares(column: Scored, cuts: Numbers) -> list[Floats]:
    """For each class, its share in each stretch between these scores, the outer two being open-ended."""
    curve, shares = column.curve, []
    for scores in (curve.positives, curve.negatives):
        under = scores.below(cuts) if curve.sign > 0 else scores.size - scores.below(-cuts, "right")
        shares.append(np.diff(under, prepend=0, append=scores.size) / scores.size)
    return shares
