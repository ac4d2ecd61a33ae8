"""Which figures lead: the headline and the short table."""

from typing import NamedTuple

from fourfold.errors import InputError
from fourfold.stats.table.metrics import METRICS

HEADLINE_SIZE = 5
CHOOSABLE = ("auc", "average_precision", "ks", *METRICS)


class FigureSet(NamedTuple):
    name: str
    headline: tuple[str, ...]
    rows: tuple[str, ...]


# fmt: off
SETS = {
    "default": FigureSet(
        "Default", ("sensitivity", "specificity", "accuracy", "efficiency", "auc"),
        ("sensitivity", "specificity", "accuracy", "efficiency", "ppv", "npv", "error_rate", "balanced_accuracy",
         "f1")),
    "clinical": FigureSet(
        "Clinical", ("sensitivity", "specificity", "ppv", "npv", "auc"),
        ("sensitivity", "specificity", "ppv", "npv", "lr_positive", "lr_negative", "dor", "accuracy", "prevalence")),
    "ml": FigureSet(
        "Machine learning", ("ppv", "sensitivity", "f1", "average_precision", "auc"),
        ("ppv", "sensitivity", "f1", "fpr", "accuracy", "balanced_accuracy", "mcc", "average_precision", "auc")),
}
# fmt: on


def _keys(text: str) -> tuple[str, ...]:
    keys = tuple(dict.fromkeys(part.strip().lower() for part in text.split(",")))
    if unknown := [key for key in keys if key not in CHOOSABLE]:
        raise InputError(
            f'"{unknown[0]}" is not a figure. Give {" or ".join(SETS)}, or some of: {", ".join(CHOOSABLE)}.'
        )
    return keys


def parse_headline(text: str) -> tuple[str, ...]:
    if len(keys := SETS[text].headline if text in SETS else _keys(text)) > HEADLINE_SIZE:
        raise InputError(f"The headline takes up to {HEADLINE_SIZE} figures.")
    return keys


def parse_rows(text: str) -> tuple[str, ...]:
    return SETS[text].rows if text in SETS else _keys(text)
