"""The vocabulary of the results: the names of metrics, rules and methods, which is all of them that a report needs."""

import re
from dataclasses import dataclass
from typing import Any

from fourfold.analysis.measure import Style
from fourfold.stats.curve.auc import NEWCOMBE
from fourfold.stats.curve.cutoffs import CHOSEN, FIXED, MAX_TIES, PAYOFF, RULES, TOP, Cutoff, Request
from fourfold.stats.table.evaluation import DIRICHLET, draws_for
from fourfold.stats.table.metrics import ALL_METRICS, METRICS
from fourfold.stats.table.proportions import PROPORTION_METHODS

__all__ = [
    "ALL_METRICS",
    "CHOSEN",
    "DIRICHLET",
    "FIXED",
    "MAX_TIES",
    "METRICS",
    "NEWCOMBE",
    "OTHER_FIGURES",
    "PAYOFF",
    "PROPORTION_METHODS",
    "RULES",
    "TOP",
    "Cutoff",
    "Request",
    "Term",
    "draws_for",
]


@dataclass(frozen=True)
class Term:
    name: str
    other_names: str
    meaning: str
    caveat: str
    style: Style = "index"
    formula: str = ""


_P = "A large p-value shows only that these data cannot tell; a small one says nothing about size."

# Figures that are not functions of the four counts, and tests.
# fmt: off
OTHER_FIGURES = {
    "auc": Term("AUC", "area under the ROC curve, c-statistic",
                "The chance that a random positive is ranked ahead of a random negative, a tie counting a half.",
                "It measures ranking, not accuracy. From one table it is only the area under one point."),
    "auc_se": Term("Standard error of AUC", "", "How much the AUC would vary from one sample to the next.",
                   "Near 1 the AUC is skewed, so its interval is not AUC ± 2 standard errors.", "ratio"),
    "partial_auc": Term("Partial AUC", "pAUC", "The area under the part of the curve in the chosen range.",
                        "It can be no larger than the width of the range."),
    "partial_auc_standardized": Term("Partial AUC, standardised", "McClish's correction",
                                     "The partial area rescaled so that chance is 0.5 and perfect is 1.",
                                     "Under the chance line it can fall far below 0.5."),
    "average_precision": Term("Average precision", "AP, area under the precision-recall steps",
                              "The mean precision at the score of each positive.",
                              "Guessing scores the prevalence, not 0.5, so it cannot be compared across samples."),
    "average_precision_at_prevalence": Term("Average precision at the prevalence", "",
                                            "Average precision with the negatives weighted to the entered prevalence.",
                                            "It rests on the few highest negatives if the sample has too few of them."),
    "ks": Term("Kolmogorov-Smirnov distance", "KS", "The largest gap between the two classes' distributions.",
               "It ignores direction, and is above 0 even for noise."),
    "p_auc": Term("p, AUC against 0.5", "",
                  "The chance of an AUC this far from 0.5 if the true one were 0.5.", _P, "p"),
    "p_fisher": Term("p, calls unrelated to class", "Fisher's exact test",
                     "The chance of a table this uneven if the calls were unrelated to the class.", _P, "p"),
    "p_mcnemar": Term("p, both disagreements as likely", "McNemar's exact test",
                      "The chance of the two off-diagonal cells differing this much if both were as likely.", _P, "p"),
    "p_no_information": Term("p, accuracy above larger class", "test against the no-information rate",
                             "The chance of an accuracy this high if the calls were no better than always naming the "
                             "larger class.", _P, "p"),
}
# fmt: on


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.strip().lower())


def key_for(name: str) -> str:
    """The key of a figure that goes by this name, such as `sensitivity` for "recall"."""
    named: dict[str, Any] = {**ALL_METRICS, **OTHER_FIGURES}
    others = {_plain(other): key for key, term in named.items() for other in (term.name, *term.other_names.split(","))}
    return name if name in named else (others | {"roc_auc": "auc"}).get(_plain(name), name)
