"""How good is a binary classifier or diagnostic test? This package computes; it never imports Qt."""

from fourfold.api import Roc, roc
from fourfold.errors import InputError
from fourfold.stats.planning import (
    auc_power,
    detectable_auc,
    plan_auc,
    plan_non_inferiority,
    plan_precision,
    plan_requirement,
    plan_two_aucs,
)
from fourfold.stats.result import Result
from fourfold.table_api import Figures, evaluate, evaluate_counts
from fourfold.version import __version__

__all__ = [
    "Figures",
    "InputError",
    "Result",
    "Roc",
    "__version__",
    "auc_power",
    "detectable_auc",
    "evaluate",
    "evaluate_counts",
    "plan_auc",
    "plan_non_inferiority",
    "plan_precision",
    "plan_requirement",
    "plan_two_aucs",
    "roc",
]
