"""The settings. One field here reaches the window, the options, the project file, the CSV report and Python."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from fourfold.errors import InputError
from fourfold.project import figure_sets, parsing
from fourfold.sentences import exact, percent
from fourfold.stats.calibration.reliability import BINNINGS
from fourfold.stats.curve.auc import AUC_INTERVALS
from fourfold.stats.curve.steps import PartialRange
from fourfold.stats.table.proportions import PROPORTION_METHODS


@dataclass(frozen=True)
class Setting:
    """A setting is typed (`read` and `write`), is one of some `choices`, or with neither is on or off.

    `hint` is an example of what to type. `report_key` is its key in the CSV report, where that is not its name.
    """

    label: str
    help: str
    read: Callable[[str], Any] | None = None
    write: Callable[[Any], str] = str
    choices: Mapping[str, str] = field(default_factory=dict)
    hint: str = ""
    curves_only: bool = False
    report_key: str = ""
    is_look: bool = False
    """Whether it only chooses what is shown. The window sets those beside the metrics."""

    @property
    def is_switch(self) -> bool:
        return not self.read and not self.choices

    def parse(self, text: str) -> Any:
        if self.choices and text not in self.choices:
            raise InputError(f'"{text}" is not a method. Choose one of: {", ".join(self.choices)}.')
        return self.read(text) if self.read else text if self.choices else True


def _setting(default: Any, label: str, help: str, **details: Any) -> Any:
    return field(default=default, metadata={"setting": Setting(label, help, **details)})


def _span(span: PartialRange) -> str:
    return f"{span.axis}:{exact(span.low)}-{exact(span.high)}"


# fmt: off
@dataclass(frozen=True)
class Settings:
    condition: str | None = _setting(
        None, "Condition", "what the test looks for", read=str.strip, hint="such as appendicitis")
    index_test: str | None = _setting(
        None, "Test", "the name of the test", read=str.strip, hint="such as ultrasound")
    reference_standard: str | None = _setting(
        None, "Reference standard", "how the truth was established", read=str.strip, hint="such as histology")
    level: float = _setting(
        0.95, "Confidence level", "confidence level", read=parsing.parse_level, write=percent)
    interval: str = _setting(
        "wilson", "Interval for proportions", "interval for proportions",
        choices={key: method.name for key, method in PROPORTION_METHODS.items()})
    auc_interval: str = _setting(
        "wilson", "Interval for AUC", "interval for AUC", choices=AUC_INTERVALS, curves_only=True)
    resamples: int = _setting(
        2000, "Bootstrap resamples", "bootstrap resamples; 0 skips them", read=parsing.parse_resamples,
        curves_only=True)
    seed: int = _setting(
        1, "Seed", "the bootstrap's seed", read=parsing.parse_count, curves_only=True)
    prevalence: float | None = _setting(
        None, "Prevalence", "the prevalence among the people who will be tested", read=parsing.parse_share,
        write=percent, hint="such as 2% or 0.02", report_key="entered_prevalence")
    partial: PartialRange | None = _setting(  # noqa: RUF009
        None, "Partial AUC", "partial AUC, as in specificity:0.8-1", read=parsing.parse_partial, write=_span,
        hint="such as specificity 80-100%", curves_only=True, report_key="partial_range")
    matched_specificity: float | None = _setting(
        None, "Compare at specificity", "the specificity at which classifiers' sensitivities are compared",
        read=parsing.parse_share, write=percent, hint="90%, or the rule's target", curves_only=True)
    bins: str = _setting(
        "auto", "Calibration bins", "calibration bins of equal width or equal count", choices=BINNINGS,
        curves_only=True)
    specificity_axis: bool = _setting(
        False, "Specificity on the ROC plot's x-axis", "label the ROC plot's x-axis as specificity")
    no_reference: bool = _setting(
        False, "No reference standard", "the truth is only a comparator: report agreement")
    payoff: parsing.Payoff | None = _setting(  # noqa: RUF009
        None, "Value of TP, FN, FP, TN", "the value of each outcome, as TP,FN,FP,TN", read=parsing.parse_payoff,
        write=lambda values: ",".join(map(exact, values)), hint="such as 90, -400, -170, 5",
        report_key="outcome_values")
    headline: tuple[str, ...] | None = _setting(
        None, "Headline figures", "up to five keys for the headline, or clinical or ml",
        read=figure_sets.parse_headline, write=",".join, is_look=True)
    metrics: tuple[str, ...] | None = _setting(
        None, "Rows of the table", "the keys in the short table of metrics, or clinical or ml",
        read=figure_sets.parse_rows, write=",".join, is_look=True)
    ml_names: bool = _setting(
        False, "Machine-learning names", "say recall and precision for sensitivity and PPV", is_look=True)
# fmt: on


SETTINGS: dict[str, Setting] = {each.name: each.metadata["setting"] for each in fields(Settings)}
