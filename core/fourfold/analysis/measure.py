"""One figure of the results, with its name and what it is about."""

from typing import Literal, NamedTuple

from fourfold.stats.result import Result

Style = Literal["percent", "points", "index", "ratio", "count", "money", "p", "score", "text"]
"""`points` is a difference between percentages; `score` is in the user's units; `text` has only a note."""


class Measure(NamedTuple):
    """One row of the CSV report. `group` names a subgroup, a category, a bin or a threshold."""

    key: str
    name: str
    result: Result
    style: Style
    classifier: str = ""
    group: str = ""


Lines = list[tuple[str, list[Measure]]]
"""Measures that belong together, such as those of one category, each lot with its name."""


def flattened(lines: Lines) -> list[Measure]:
    return [measure for _, measures in lines for measure in measures]


def stated(key: str, name: str, text: str, classifier: str = "") -> Measure:
    return Measure(key, name, Result(None, note=text), "text", classifier)


def tally(key: str, name: str, count: float, classifier: str = "", group: str = "") -> Measure:
    return Measure(key, name, Result(count), "count", classifier, group)


def in_sample(measure: Measure) -> Measure:
    """Labelled as the sample's own, beside the figure that follows an entered prevalence."""
    return measure._replace(key=f"{measure.key}_in_sample", name=f"{measure.name}, in the sample")
