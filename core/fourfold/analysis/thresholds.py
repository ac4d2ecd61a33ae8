"""The table at each of many cut-offs, computed a stretch at a time."""

import numpy as np

from fourfold.analysis import payoff
from fourfold.analysis.classifier import Classifier
from fourfold.analysis.metrics import rate_keys
from fourfold.stats.result import Floats, Numbers
from fourfold.stats.table.counts import Counts
from fourfold.stats.table.metrics import ALL_METRICS, Metric
from fourfold.stats.table.proportions import PROPORTION_METHODS
from fourfold.stats.table.ratios import ratio_limits

PREDICTIVE = ("ppv", "npv")


def listed_metrics(c: Classifier) -> list[Metric]:
    others = () if c.settings.no_reference else (*PREDICTIVE, "lr_positive", "lr_negative")
    return [ALL_METRICS[key] for key in (*rate_keys(c.settings), *others)]


def at_cutoffs(c: Classifier, cutoffs: Floats) -> dict[str, Numbers]:
    """The four counts, then each metric with `_lower` and `_upper`, the number called positive, and any payoff."""
    assert c.scored
    curve, level = c.scored.curve, c.settings.level
    counts, (per_positive, per_negative) = curve.counts_at(cutoffs), curve.worth
    effective = Counts(
        counts.tp / per_positive, counts.fn / per_positive, counts.fp / per_negative, counts.tn / per_negative
    )
    found = {cell: curve.amounts(values) for cell, values in counts._asdict().items()}
    for metric in listed_metrics(c):
        # The classes' effective sizes say nothing of a figure that mixes them.
        if c.shortage or (c.is_dependent and metric.key in PREDICTIVE):
            lower = upper = np.full(len(cutoffs), np.nan)
        elif metric.proportion:
            successes, trials = metric.proportion(effective)
            lower, upper = PROPORTION_METHODS[c.settings.interval].limits(successes, trials, level)
        else:
            assert metric.ratio
            x1, n1, x2, n2 = metric.ratio(effective)
            lower, upper = ratio_limits(x1, n1, x2, n2, level)
        found |= {metric.key: metric.values(counts), f"{metric.key}_lower": lower, f"{metric.key}_upper": upper}
    found["called_positive"] = found["tp"] + found["fp"]
    if c.settings.payoff and not c.settings.no_reference:
        found["payoff"] = payoff.total(counts.floats(), c.settings.payoff, c.settings.prevalence) * (curve.unit or 1)
    return found
