"""What a result means at a given prevalence."""

import math

import numpy as np

from fourfold.stats.result import Numbers, Result, estimate, undefined

MERCALDO = "Mercaldo logit"


def post_test(prior: Numbers, ratio: float) -> Numbers:
    """Bayes' rule: the probability after a result with this likelihood ratio, for priors inside 0 to 1."""
    return np.ones_like(prior) if math.isinf(ratio) else prior * ratio / (prior * ratio + 1 - prior)


def probability_after(ratio: Result, prior: float) -> Result:
    """The likelihood ratio and its interval carried through Bayes' rule (Mercaldo, Lau and Zhou 2007)."""
    if ratio.value is None:
        return undefined(ratio.note)
    if ratio.lower is None or ratio.upper is None:
        return Result(float(post_test(prior, ratio.value)), note=ratio.note)
    limits = post_test(prior, ratio.lower), post_test(prior, ratio.upper)
    method = MERCALDO if ratio.method == "log method" else f"{ratio.method} through Bayes' rule"
    return estimate(post_test(prior, ratio.value), limits, method, (0, 1))


def predictive_values(lr_positive: Result, lr_negative: Result, prevalence: float) -> tuple[Result, Result]:
    """PPV and NPV where positives have this prevalence."""
    ppv = probability_after(lr_positive, prevalence)
    missed = probability_after(lr_negative, prevalence)
    value, lower, upper = (None if p is None else 1 - p for p in (missed.value, missed.upper, missed.lower))
    return ppv, Result(value, lower, upper, missed.method, missed.note)
