"""Whether the results meet the user's acceptance criteria."""

import math
from typing import NamedTuple

from fourfold.analysis import metrics
from fourfold.analysis.measure import Measure
from fourfold.analysis.results import Results
from fourfold.analysis.terms import METRICS, key_for
from fourfold.analysis.topics import TOPICS
from fourfold.errors import InputError
from fourfold.project.design import COMPARISONS
from fourfold.project.requirements import Requirement, parse_requirement
from fourfold.reading.spelling import key as plain
from fourfold.stats.result import Result

AT_PREVALENCE = ("ppv", "npv", "average_precision")


class Verdict(NamedTuple):
    """Of one requirement for one classifier. Without a `figure` it cannot be judged, and `problem` says why."""

    text: str
    requirement: Requirement
    figure: Measure | None
    problem: str = ""

    @property
    def number(self) -> float | None:
        return getattr(self.figure.result, self.requirement.field) if self.figure else None

    @property
    def met(self) -> bool:
        """A figure that is undefined, or a limit that is withheld, meets nothing."""
        if (number := self.number) is None:
            return False
        # A figure that is exactly on its bound can miss it by rounding.
        bound = self.requirement.bound
        if math.isclose(number, bound, rel_tol=1e-14):
            number = bound
        return bool(COMPARISONS[self.requirement.operator](number, bound))

    def as_measure(self) -> Measure:
        note = "" if self.number is not None else self.problem or (self.figure.result.note if self.figure else "")
        whose = self.figure.classifier if self.figure else ""
        return Measure("requirement", "Requirement met", Result(int(self.met), note=note), "count", whose, self.text)


def whole_sample_figures(results: Results, key: str = "") -> list[Measure]:
    """Those with this key, or all that a requirement can be about."""
    if key in METRICS and not results.settings.no_reference:
        return [metrics.measure(c, key) for c in results.classifiers]
    found: list[Measure] = []
    for name, topic in TOPICS.items():
        # These have only figures of groups, and take long.
        if name not in ("subgroups", "validation") and topic.applies(results) and not (key and found):
            found += [each for each in topic.measures(results) if not each.group and key in ("", each.key)]
    return found


def _problem(requirement: Requirement, figures: list[Measure]) -> str:
    if not figures:
        whose = f' for "{requirement.classifier}"' if requirement.classifier else ""
        return f'the results have no figure "{requirement.key}"{whose}'
    if figures[0].style in ("percent", "points", "p") and abs(requirement.bound) > 1:
        return f"{requirement.key} runs up to 1, so write {requirement.bound:g}% or {requirement.bound / 100:g}"
    return ""


def judged(results: Results) -> list[Verdict]:
    verdicts = []
    for text in results.project.requirements:
        requirement = parse_requirement(text)
        key = key_for(requirement.key)
        if results.settings.prevalence and key in AT_PREVALENCE and not results.of_studies:
            key += "_at_prevalence"
        # Of several studies, it is the pooled figure that is meant.
        pooled = whole_sample_figures(results, f"pooled_{key}") if results.pooling else []
        figures = pooled or whole_sample_figures(results, key)
        figures = [each for each in figures if plain(requirement.classifier) in ("", plain(each.classifier))]
        if problem := _problem(requirement, figures):
            verdicts.append(Verdict(text, requirement, None, problem))
        else:
            verdicts += [Verdict(text, requirement, figure) for figure in figures]
    return verdicts


def judged_in_full(results: Results) -> list[Verdict]:
    """For a pipeline, in which a mistyped requirement must not pass for one that was missed."""
    verdicts = judged(results)
    for verdict in (each for each in verdicts if each.problem):
        raise InputError(f'The requirement "{verdict.text}" cannot be judged: {verdict.problem}.')
    return verdicts
