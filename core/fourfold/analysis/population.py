"""What a result means at the prevalence that the user entered."""

import math

from fourfold.analysis.classifier import Classifier
from fourfold.analysis.measure import Measure
from fourfold.analysis.results import Results
from fourfold.stats.result import Floats, Result
from fourfold.stats.table.counts import Counts
from fourfold.stats.table.population import post_test, predictive_values, probability_after


def crowd(prevalence: float) -> int:
    """1,000 people, or enough more that a few have the condition."""
    return int(10 ** max(3, math.ceil(math.log10(5 / prevalence))))


def expected(c: Classifier, prevalence: float, people: int) -> Counts:
    """The table that this many people would give, in whole people."""
    positives = round(people * prevalence)
    tp = round(positives * c.counts.tp / c.counts.positives)
    fp = round((people - positives) * c.counts.fp / c.counts.negatives)
    return Counts(tp, positives - tp, fp, people - positives - fp)


def error_ranges(c: Classifier, prevalence: float, people: int) -> list[tuple[int, int]]:
    """How few and how many of these people could be missed, and how few and how many falsely alarmed."""
    ranges = []
    for key, share in (("fnr", prevalence), ("fpr", 1 - prevalence)):
        rate = c.metric(key)
        ranges.append((math.floor((rate.lower or 0) * share * people), math.ceil((rate.upper or 1) * share * people)))
    return ranges


def after_result(c: Classifier, ratio_key: str, priors: Floats) -> list[Floats]:
    """The probability after a result for each prior, then its two limits. Empty if the ratio is undefined."""
    ratio = c.metric(ratio_key)
    if ratio.value is None or ratio.lower is None or ratio.upper is None:
        return []
    return [post_test(priors, factor) for factor in (ratio.value, ratio.lower, ratio.upper)]


def at_prevalence(c: Classifier, prevalence: float) -> list[Measure]:
    ppv, npv = predictive_values(c.metric("lr_positive"), c.metric("lr_negative"), prevalence)
    missed = probability_after(c.metric("lr_negative"), prevalence)
    return [
        Measure("pretest_probability", "Probability before the test", Result(prevalence), "percent", c.name),
        Measure("ppv_at_prevalence", "PPV: probability after a positive result", ppv, "percent", c.name),
        Measure("posttest_negative", "Probability after a negative result", missed, "percent", c.name),
        Measure("npv_at_prevalence", "NPV: a negative result is right", npv, "percent", c.name),
    ]


def measures(results: Results) -> list[Measure]:
    prevalence = results.settings.prevalence
    return [measure for c in results.classifiers for measure in at_prevalence(c, prevalence)] if prevalence else []
