"""The table of metrics. An entry here reaches the window, the reports, the command line and Python."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from fourfold.stats.result import Numbers, Result
from fourfold.stats.table import formulas as f
from fourfold.stats.table.counts import Counts
from fourfold.stats.table.proportions import independent_difference
from fourfold.stats.table.ratios import likelihood_ratio, odds_ratio

Parts = Callable[[Counts], tuple[Numbers, ...]]
Interval = Callable[[Counts, float], Result | None]

EMPTY_MARGINS = {
    "positives": "there are no actual positives",
    "negatives": "there are no actual negatives",
    "called_positive": "nothing was called positive",
    "called_negative": "nothing was called negative",
}


@dataclass(frozen=True)
class Metric:
    """A function of the four counts.

    `written` is the formula, with cells and other metrics in braces. The interval is the user's choice for a
    `proportion` (successes, trials), else `interval`, else (or when that gives None) quantiles of Dirichlet draws.
    `margins` are those whose emptiness leaves the metric undefined.
    """

    key: str
    name: str
    other_names: str
    written: str
    meaning: str
    caveat: str
    formula: f.Formula
    style: Literal["percent", "index", "ratio"] = "percent"
    bounds: tuple[float, float] = (0, 1)
    margins: tuple[str, ...] = tuple(EMPTY_MARGINS)
    proportion: Parts | None = None
    ratio: Parts | None = None
    interval: Interval | None = None

    def values(self, counts: Counts) -> Numbers:
        """NaN for 0/0 and infinity for x/0."""
        with np.errstate(all="ignore"):
            return self.formula(counts.floats())


def _share(
    key: str, name: str, others: str, written: str, meaning: str, caveat: str, part: f.Formula, whole: str
) -> Metric:
    """A proportion: `part` of the subjects in the margin called `whole`."""
    return Metric(
        key, name, others, written, meaning, caveat, lambda c: part(c) / getattr(c, whole),
        margins=(whole,), proportion=lambda c: (part(c), getattr(c, whole)),
    )  # fmt: skip


def _likelihood(
    key: str, name: str, others: str, written: str, meaning: str, caveat: str, parts: Parts, call: str
) -> Metric:
    """A ratio of two proportions, given by `parts` as x1, n1, x2, n2."""

    def formula(counts: Counts) -> Numbers:
        x1, n1, x2, n2 = parts(counts)
        return x1 * n2 / (x2 * n1)

    def interval(counts: Counts, level: float) -> Result:
        x1, n1, x2, n2 = parts(counts)
        return likelihood_ratio(x1, n1, x2, n2, level)

    return Metric(
        key, name, others, written, meaning, caveat, formula, "ratio", (0, math.inf),
        margins=("positives", "negatives", call), ratio=parts, interval=interval,
    )  # fmt: skip


def _youden_interval(c: Counts, level: float) -> Result:
    return independent_difference(c.tp, c.positives, c.fp, c.negatives, level)


def _balanced_interval(c: Counts, level: float) -> Result:
    j = _youden_interval(c, level)
    value, lower, upper = ((part + 1) / 2 for part in (j.value, j.lower, j.upper) if part is not None)
    return Result(value, lower, upper, j.method)


_ALL = "({TP} + {FN} + {FP} + {TN})"
_PREVALENCE = "It changes with prevalence, so it holds only where positives are as common as in this sample."
_NO_TN = "It ignores true negatives and changes with prevalence."

# fmt: off
GROUPS: dict[str, tuple[Metric, ...]] = {
    "Main": (
        _share("sensitivity", "Sensitivity", "recall, true positive rate", "{TP} / ({TP} + {FN})",
               "The share of actual positives that were called positive.",
               "Calling everything positive scores 100%, so read it with specificity.",
               lambda c: c.tp, "positives"),
        _share("specificity", "Specificity", "true negative rate, selectivity", "{TN} / ({TN} + {FP})",
               "The share of actual negatives that were called negative.",
               "Calling everything negative scores 100%, so read it with sensitivity.",
               lambda c: c.tn, "negatives"),
        _share("accuracy", "Accuracy", "proportion correct", "({TP} + {TN}) / " + _ALL,
               "The share of all calls that were right.",
               "When one class is rare, always calling the other one scores well.",
               lambda c: c.tp + c.tn, "total"),
        Metric("efficiency", "Efficiency", "", "({sensitivity} + {specificity} + {accuracy}) / 3",
               "The mean of sensitivity, specificity and accuracy.",
               "Some laboratories use this word for plain accuracy, so quote the formula with it.",
               lambda c: (f.sensitivity(c) + f.specificity(c) + f.accuracy(c)) / 3),
        _share("ppv", "Positive predictive value", "PPV, precision", "{TP} / ({TP} + {FP})",
               "The share of positive calls that were right.", _PREVALENCE, lambda c: c.tp, "called_positive"),
        _share("npv", "Negative predictive value", "NPV", "{TN} / ({TN} + {FN})",
               "The share of negative calls that were right.", _PREVALENCE, lambda c: c.tn, "called_negative"),
        Metric("balanced_accuracy", "Balanced accuracy", "balanced classification rate (BCR)",
               "({sensitivity} + {specificity}) / 2", "The accuracy if both classes were equally common.",
               "It treats a miss and a false alarm as equally bad.",
               lambda c: (f.sensitivity(c) + f.specificity(c)) / 2, interval=_balanced_interval),
        Metric("f1", "F1 score", "F-score, Dice coefficient", "2 × {TP} / (2 × {TP} + {FP} + {FN})",
               "The harmonic mean of sensitivity and positive predictive value.", _NO_TN, f.f_score(1), "index"),
    ),
    "Ratios": (
        _likelihood("lr_positive", "Positive likelihood ratio", "LR+", "{sensitivity} / (1 − {specificity})",
                    "The factor by which a positive call multiplies the odds of being positive.",
                    "With few false positives it is very uncertain; read its interval.",
                    lambda c: (c.tp, c.positives, c.fp, c.negatives), "called_positive"),
        _likelihood("lr_negative", "Negative likelihood ratio", "LR−", "(1 − {sensitivity}) / {specificity}",
                    "The factor by which a negative call multiplies the odds of being positive.",
                    "With few false negatives it is very uncertain; read its interval.",
                    lambda c: (c.fn, c.positives, c.tn, c.negatives), "called_negative"),
        Metric("dor", "Diagnostic odds ratio", "DOR", "({TP} × {TN}) / ({FP} × {FN})",
               "The odds of a positive call among positives, over those among negatives.",
               "Very different pairs of sensitivity and specificity give the same ratio.",
               lambda c: c.tp * c.tn / (c.fp * c.fn), "ratio", (0, math.inf), interval=odds_ratio),
    ),
    "Errors": (
        _share("error_rate", "Error rate", "misclassification rate", "({FP} + {FN}) / " + _ALL,
               "The share of all calls that were wrong.",
               "When one class is rare, always calling the other one scores well.",
               lambda c: c.fp + c.fn, "total"),
        _share("fpr", "False positive rate", "fall-out, type I error rate, 1 − specificity", "{FP} / ({FP} + {TN})",
               "The share of actual negatives that were called positive.",
               "It is not the chance that a positive call is wrong: that is the false discovery rate.",
               lambda c: c.fp, "negatives"),
        _share("fnr", "False negative rate", "miss rate, type II error rate, 1 − sensitivity", "{FN} / ({FN} + {TP})",
               "The share of actual positives that were called negative.",
               "It is not the chance that a negative call is wrong: that is the false omission rate.",
               lambda c: c.fn, "positives"),
        _share("fdr", "False discovery rate", "1 − PPV", "{FP} / ({FP} + {TP})",
               "The share of positive calls that were wrong.", _PREVALENCE, lambda c: c.fp, "called_positive"),
        _share("for", "False omission rate", "1 − NPV", "{FN} / ({FN} + {TN})",
               "The share of negative calls that were wrong.", _PREVALENCE, lambda c: c.fn, "called_negative"),
    ),
    "Other summaries": (
        _share("prevalence", "Prevalence", "base rate", "({TP} + {FN}) / " + _ALL,
               "The share of the sample that is actually positive.",
               "If cases and controls were recruited separately, it says nothing about any population.",
               lambda c: c.positives, "total"),
        _share("positive_rate", "Share called positive", "selection rate, positivity, apparent prevalence",
               "({TP} + {FP}) / " + _ALL, "The share of all subjects that were called positive.",
               "It says nothing of whether those calls were right.", lambda c: c.called_positive, "total"),
        Metric("youden_j", "Youden's J", "informedness", "{sensitivity} + {specificity} − 1",
               "How far the calls are above guessing: 0 is chance and 1 is perfect.",
               "It treats a miss and a false alarm as equally bad.",
               f.youden_j, "index", (-1, 1), interval=_youden_interval),
        Metric("markedness", "Markedness", "deltaP", "{ppv} + {npv} − 1",
               "How much likelier a subject is to be positive after a positive call than after a negative one.",
               _PREVALENCE, lambda c: f.youden_j(Counts(c.tp, c.fp, c.fn, c.tn)), "index", (-1, 1),
               ("called_positive", "called_negative"),
               interval=lambda c, level: _youden_interval(Counts(c.tp, c.fp, c.fn, c.tn), level)),
        Metric("mcc", "Matthews correlation", "MCC, phi coefficient",
               "({TP} × {TN} − {FP} × {FN}) / √(({TP} + {FP}) × ({TP} + {FN}) × ({TN} + {FP}) × ({TN} + {FN}))",
               "The correlation between the calls and the truth, from −1 to 1.",
               "It falls as either class becomes rare, even when the test is unchanged.", f.mcc, "index", (-1, 1)),
        Metric("kappa", "Cohen's kappa", "κ",
               "2 × ({TP} × {TN} − {FP} × {FN}) / (({TP} + {FP}) × ({FP} + {TN}) + ({TP} + {FN}) × ({FN} + {TN}))",
               "Agreement beyond what chance would give: 0 is chance and 1 is perfect.",
               "It can be low despite high agreement when one class is rare.",
               f.kappa, "index", (-1, 1)),
        Metric("f0_5", "F0.5 score", "F-beta with β = 0.5", "1.25 × {TP} / (1.25 × {TP} + 0.25 × {FN} + {FP})",
               "Like F1, but a false alarm weighs more than a miss.", _NO_TN, f.f_score(0.25), "index"),
        Metric("f2", "F2 score", "F-beta with β = 2", "5 × {TP} / (5 × {TP} + 4 × {FN} + {FP})",
               "Like F1, but a miss weighs more than a false alarm.", _NO_TN, f.f_score(4), "index"),
        Metric("jaccard", "Jaccard index", "threat score, intersection over union", "{TP} / ({TP} + {FP} + {FN})",
               "Of the subjects that are positive or were called positive, the share that are both.", _NO_TN,
               lambda c: c.tp / (c.tp + c.fp + c.fn), "index"),
        Metric("fowlkes_mallows", "Fowlkes-Mallows index", "G-measure", "√({ppv} × {sensitivity})",
               "The geometric mean of sensitivity and positive predictive value.", _NO_TN,
               lambda c: np.sqrt(f.ppv(c) * f.sensitivity(c)), "index", margins=("positives", "called_positive")),
        Metric("g_mean", "G-mean", "geometric mean", "√({sensitivity} × {specificity})",
               "The geometric mean of sensitivity and specificity.",
               "It is 0 whenever either of the two is 0, however good the other is.",
               lambda c: np.sqrt(f.sensitivity(c) * f.specificity(c)), "index"),
    ),
}
# fmt: on
METRICS = {metric.key: metric for group in GROUPS.values() for metric in group}


def _agreement(source: str, key: str, name: str, other_names: str, meaning: str) -> Metric:
    caveat = "Both methods can agree and be wrong, so this is no measure of correctness."
    return replace(METRICS[source], key=key, name=name, other_names=other_names, meaning=meaning, caveat=caveat)


# What can be said when the comparator is not a reference standard.
# fmt: off
AGREEMENT = (
    _agreement("sensitivity", "positive_agreement", "Positive percent agreement", "PPA",
               "The share of the comparator's positives that the test also called positive."),
    _agreement("specificity", "negative_agreement", "Negative percent agreement", "NPA",
               "The share of the comparator's negatives that the test also called negative."),
    _agreement("accuracy", "overall_agreement", "Overall percent agreement", "OPA",
               "The share of all subjects on which the two methods agree."),
    METRICS["kappa"],
)
# fmt: on
ALL_METRICS = METRICS | {metric.key: metric for metric in AGREEMENT}
