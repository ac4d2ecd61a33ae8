"""Acceptance criteria, met or not met."""

from fourfold.analysis.requirements import Verdict
from fourfold.analysis.results import Results
from fourfold.project.design import Operator
from fourfold.project.requirements import FIELDS
from fourfold.report.blocks import Row, Table
from fourfold.report.wording import display
from fourfold.sentences import exact, percent

RELATIONS = {Operator.AT_LEAST: "at least", Operator.OVER: "over", Operator.AT_MOST: "at most", Operator.UNDER: "under"}


def _bound(verdict: Verdict) -> str:
    bound, style = verdict.requirement.bound, verdict.figure.style if verdict.figure else "score"
    text = {"percent": percent(bound), "points": f"{percent(bound)[:-1]} points"}.get(style, exact(bound))
    return text.replace("-", "−", 1) if bound < 0 else text


def criterion(results: Results, verdict: Verdict, as_stated: bool = False) -> str:
    """As in "Sensitivity, lower limit, at least 90%". `as_stated`, one for every classifier names none."""
    requirement, figure = verdict.requirement, verdict.figure
    if not figure:
        return verdict.text
    is_named = len(results.classifiers) > 1 and (requirement.classifier or not as_stated)
    whose = f" ({figure.classifier})" if figure.classifier and is_named else ""
    limit = f", {FIELDS[requirement.field]}," if FIELDS[requirement.field] else ""
    return f"{figure.name}{whose}{limit} {RELATIONS[requirement.operator]} {_bound(verdict)}"


def found(verdict: Verdict) -> str:
    """With enough digits to show on which side of the bound it lies."""
    figure, number = verdict.figure, verdict.number
    if not figure or number is None:
        return verdict.problem or (figure.result.note if figure else "") or "it has no interval"
    texts = (
        (display.number(number, figure.style, extra), display.number(verdict.requirement.bound, figure.style, extra))
        for extra in range(8)
    )
    return next((own for own, bound in texts if own != bound), display.number(number, figure.style))


def outcome(verdict: Verdict) -> str:
    if verdict.figure and verdict.number is None and verdict.figure.result.note.endswith("…"):
        return "…"
    return "Cannot be judged" if verdict.problem else "Met" if verdict.met else "Not met"


def sentence(results: Results, verdict: Verdict) -> str:
    return f"{outcome(verdict)}: {criterion(results, verdict)} ({found(verdict)})."


def table(results: Results, verdicts: list[Verdict]) -> Table:
    rows = tuple(Row((criterion(results, each), found(each), outcome(each))) for each in verdicts)
    footer = []
    if any(each.requirement.field != "value" for each in verdicts):
        footer.append(f"Limits are those of two-sided {percent(results.settings.level)} intervals.")
    if at := display.at_prevalence(results.settings.prevalence):
        footer.append(f"PPV, NPV and average precision are{at}, and the rest as sampled.")
    return Table("Requirements", ("Requirement", "Found", "Verdict"), "lrl", rows, " ".join(footer))
