"""The curves that plots draw. They are thinned to the outline, so no reported figure may come from them."""

from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from fourfold.analysis.classifier import Classifier, Scored
from fourfold.stats.curve.binormal import fit_binormal
from fourfold.stats.curve.curve import Curve
from fourfold.stats.curve.points import other_limits
from fourfold.stats.result import Floats, Numbers
from fourfold.stats.table.metrics import ALL_METRICS

BAND_FPR = np.linspace(0, 1, 101)
MOST_CATEGORIES = 50
Trace = tuple[Floats, Floats]
# By curve and level, so that dragging a cut-off does not work them out again.
_BANDS: WeakKeyDictionary[Curve, dict[float, tuple[Floats, Floats, Floats]]] = WeakKeyDictionary()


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


def roc_band(column: Scored, level: float, fpr: Floats | None = None) -> tuple[Floats, Floats, Floats]:
    """False positive rates, with the lower and the upper limit of sensitivity at each. They crowd with the outline."""
    if fpr is not None:
        return fpr, *other_limits(column.curve, "specificity", 1 - fpr, level)
    if level not in (known := _BANDS.setdefault(column.curve, {})):
        own = roc(column.curve)[0]
        known[level] = roc_band(column, level, np.unique(np.concatenate([BAND_FPR, own[:: len(own) // 200 + 1]])))
    return known[level]


def closer(c: Classifier, in_view: Numbers, logarithmic: bool) -> Classifier:
    """With its outline made fine where it is `in_view`, which is a mask over its present points."""
    assert c.scored
    marks, seen = cutoffs(c.scored), np.flatnonzero(in_view)
    if not len(seen) or c.scored.curve.rows <= len(marks):
        return c
    strict, lax = marks[max(int(seen[0]) - 1, 0)], marks[min(int(seen[-1]) + 1, len(marks) - 1)]
    return replace(c, column=replace(c.scored, curve=c.scored.curve.traced_between(strict, lax, logarithmic)))


def binormal_roc(c: Classifier) -> tuple[Trace, float] | None:
    """The curve that is fitted to a rating's categories, with its area. None if there is no fit."""
    if not c.scored or (scores := c.scored.curve.few_cutoffs(MOST_CATEGORIES)) is None:
        return None
    counts = c.scored.curve.stretches(scores[-2::-1].tolist())
    fit = fit_binormal(tuple(counts.tp.tolist()), tuple(counts.fp.tolist()))
    return fit and (fit.curve(), fit.auc)


def precision_recall(column: Scored, prevalence: float | None) -> Trace:
    return metric(column, "sensitivity"), metric(column, "ppv", prevalence)


def gain(column: Scored, prevalence: float | None) -> Trace:
    """The share of the subjects taken, and the share of the positives among them."""
    counts = column.curve.outline[1].at_prevalence(prevalence)
    return counts.called_positive / counts.total, metric(column, "sensitivity")


def lift(column: Scored, prevalence: float | None) -> Trace:
    taken, found = gain(column, prevalence)
    return taken, found / taken


def middle_score(column: Scored) -> float:
    """About the median of all the subjects."""
    marks, counts = column.curve.outline
    return float(marks[min(counts.called_positive.searchsorted(counts.total[0] / 2), len(marks) - 1)])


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
