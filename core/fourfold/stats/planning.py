"""How many subjects a study needs."""

import math
from dataclasses import dataclass

import numpy as np

from fourfold.errors import InputError
from fourfold.stats.numeric import NORMAL, bisect, critical_z


@dataclass(frozen=True)
class PrecisionPlan:
    """Subjects in all, unrounded, for each of the two intervals."""

    for_sensitivity: float
    for_specificity: float

    @property
    def subjects(self) -> int:
        """Enough for both."""
        return math.ceil(max(self.for_sensitivity, self.for_specificity))


@dataclass(frozen=True)
class AucPlan:
    """Subjects in each class, unrounded."""

    positives: float
    negatives: float

    @property
    def subjects(self) -> int:
        return math.ceil(self.positives) + math.ceil(self.negatives)


_NAMES = {
    "auc": "AUC",
    "half_width": "margin",
    "alpha": "significance level",
    "other": "AUC",
    "expected": "expected rate",
    "required": "required rate",
}


def _require(low: float, high: float, **values: float) -> None:
    for name, value in values.items():
        if not low < value < high:
            raise InputError(
                f"The {_NAMES.get(name, name)} must be above {low:g} and below {high:g}, not {value:g}.", name
            )


def plan_precision(
    sensitivity: float, specificity: float, prevalence: float, half_width: float, level: float = 0.95
) -> PrecisionPlan:
    """Subjects needed for intervals of ± `half_width` on sensitivity and specificity (Buderer 1996)."""
    _require(0, 1, sensitivity=sensitivity, specificity=specificity, level=level)
    _require(1e-12, 1, prevalence=prevalence)
    _require(1e-6, 0.5, half_width=half_width)
    scale = (critical_z(level) / half_width) ** 2
    return PrecisionPlan(
        scale * sensitivity * (1 - sensitivity) / prevalence, scale * specificity * (1 - specificity) / (1 - prevalence)
    )


def _spread(auc: float, ratio: float) -> float:
    """The binormal standard deviation of an AUC from one positive (Obuchowski, Lieber and Wians 2004)."""
    a = NORMAL.inv_cdf(auc) * 1.414
    return math.sqrt(0.0099 * math.exp(-a * a / 2) * (5 * a * a + 8 + (a * a + 8) / ratio))


def _margin(ratio: float, alpha: float, two_sided: bool) -> float:
    _require(1e-12, 0.5, alpha=alpha)
    return NORMAL.inv_cdf(1 - (alpha / 2 if two_sided else alpha)) * _spread(0.5, ratio)


def plan_auc(auc: float, power: float = 0.8, ratio: float = 1, alpha: float = 0.05, two_sided: bool = True) -> AucPlan:
    """Subjects needed to show an AUC above 0.5, with `ratio` negatives for each positive."""
    _require(0.5, 1, auc=auc)
    _require(0.49, 1, power=power)
    _require(1e-6, 1e6, ratio=ratio)
    positives = ((_margin(ratio, alpha, two_sided) + NORMAL.inv_cdf(power) * _spread(auc, ratio)) / (auc - 0.5)) ** 2
    return AucPlan(positives, positives * ratio)


def auc_power(auc: float, positives: float, negatives: float, alpha: float = 0.05, two_sided: bool = True) -> float:
    """The chance that a study of this size shows this AUC to be above 0.5."""
    _require(0.5, 1, auc=auc)
    _require(0, math.inf, positives=positives, negatives=negatives)
    ratio = negatives / positives
    return NORMAL.cdf((math.sqrt(positives) * (auc - 0.5) - _margin(ratio, alpha, two_sided)) / _spread(auc, ratio))


def detectable_auc(
    positives: float, negatives: float, power: float = 0.8, alpha: float = 0.05, two_sided: bool = True
) -> float:
    """The least AUC that a study of this size shows to be above 0.5 with this power."""
    _require(0.49, 1, power=power)
    return float(bisect(lambda auc: auc_power(auc, positives, negatives, alpha, two_sided) < power, 0.5, 1.0, steps=40))


@dataclass(frozen=True)
class RequirementPlan:
    """The subjects needed in the class that the rate is of, and how many of them may be called wrongly."""

    subjects: int
    most_wrong: int


def plan_requirement(expected: float, required: float, power: float = 0.8, level: float = 0.95) -> RequirementPlan:
    """Subjects needed for the lower limit of Wilson's interval to reach `required`, if the true rate is `expected`.

    The exact binomial power rises in a saw-tooth, so this is the size from which it stays at or above `power`.
    """
    from scipy.special import betainc

    _require(0, 1, required=required, level=level)
    _require(required + 1e-3, 1 + 1e-12, expected=expected)
    _require(0.49, 0.9999, power=power)
    z = critical_z(level)
    spread = z * math.sqrt(required * (1 - required)) + NORMAL.inv_cdf(power) * math.sqrt(expected * (1 - expected))
    about = (spread / (expected - required)) ** 2
    sizes = np.arange(max(int(about / 2), 1) if about > 1000 else 1, int(1.5 * about + 20 / (expected - required)))
    # The lower limit reaches the requirement exactly when the score test rejects it.
    needed = np.ceil(sizes * required + z * np.sqrt(sizes * required * (1 - required)) - 1e-9)
    chances = np.where(needed <= sizes, betainc(needed, np.maximum(sizes - needed + 1, 1), expected), 0)
    at = int(np.flatnonzero(chances < power).max(initial=-1)) + 1
    return RequirementPlan(int(sizes[at]), int(sizes[at] - needed[at]))


def plan_non_inferiority(margin: float, disagreement: float, power: float = 0.8, level: float = 0.95) -> int:
    """Subjects of one class needed to show that a test is no worse than an equally good one by more than `margin`.

    `disagreement` is the share of them on whom the two differ (Liu, Hsueh, Hsieh and Chen 2002).
    """
    _require(1e-4, 1, margin=margin, disagreement=disagreement, level=level)
    _require(0.49, 1, power=power)
    # The likeliest share of the rarer disagreement, were the test worse by just the margin.
    slope = 2 * margin - disagreement
    rarer = (math.sqrt(slope**2 + 4 * disagreement * margin * (1 - margin)) - slope) / 4
    at_margin = math.sqrt(2 * rarer + margin - margin**2)
    return math.ceil(((critical_z(level) * at_margin + NORMAL.inv_cdf(power) * math.sqrt(disagreement)) / margin) ** 2)


def plan_from_variances(
    difference: float, variances: tuple[float, float], covariance: float, ratio: float, power: float, alpha: float
) -> AucPlan:
    """Subjects needed to tell two AUCs on the same subjects apart (Obuchowski and McClish 1997), as pROC finds them.

    The variances and the covariance are for a study with one positive. The first variance is the null hypothesis's.
    """
    _require(1e-6, 1, difference=abs(difference))
    _require(0.49, 1, power=power)
    _require(1e-12, 0.5, alpha=alpha)
    if_equal, if_not = (math.sqrt(max(own - 2 * covariance, 0)) for own in (2 * variances[0], sum(variances)))
    positives = ((NORMAL.inv_cdf(1 - alpha / 2) * if_equal + NORMAL.inv_cdf(power) * if_not) / difference) ** 2
    return AucPlan(positives, positives * ratio)


def plan_two_aucs(
    auc: float, other: float, correlation: float = 0.5, power: float = 0.8, ratio: float = 1, alpha: float = 0.05
) -> AucPlan:
    """From the two expected AUCs and the correlation of their estimates, with binormal variances."""
    _require(0.499, 1, auc=auc, other=other)
    _require(-1e-9, 1, correlation=correlation)
    _require(1e-6, 1e6, ratio=ratio)
    if abs(auc - other) <= 1e-6:
        raise InputError("The two AUCs must differ.", "other")
    wider, narrower = sorted((_spread(auc, ratio), _spread(other, ratio)), reverse=True)
    return plan_from_variances(
        auc - other, (wider**2, narrower**2), correlation * wider * narrower, ratio, power, alpha
    )
