"""How many subjects a study needs."""

import math
from dataclasses import dataclass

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


_NAMES = {"auc": "AUC", "half_width": "margin", "alpha": "significance level"}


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
