"""Things that the reader should know before trusting the figures."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from fourfold.analysis.classifier import Classifier
from fourfold.analysis.results import Results
from fourfold.analysis.terms import NEWCOMBE
from fourfold.report.wording import display
from fourfold.sample.sample import amount_left_out, reasons_left_out
from fourfold.sentences import counted, listed

FEW_SUBJECTS = 10


@dataclass(frozen=True)
class Notice:
    """`remedy` is something that the window can offer as a button."""

    text: str
    classifier: str = ""
    remedy: Literal["", "flip", "rows"] = ""


def _about(c: Classifier) -> Iterator[Notice]:
    n, column = c.counts, c.scored
    if column and column.curve.auc < 0.5:
        way = "lower" if column.curve.sign > 0 else "higher"
        found = "Agreement is worse than chance" if c.settings.no_reference else "AUC is below 0.5"
        yield Notice(
            f"{found}: positives tend to score {way}. Check the direction and the positive class.", c.name, "flip"
        )
    elif (j := c.evaluation["youden_j"].value) is not None and j < 0:
        yield Notice(
            "The calls are worse than chance. Check which label is positive, and that none is reversed.", c.name
        )
    if column and (ties := column.cutoff.ties):
        others = listed([display.rule(column, tie) for tie in ties[:3]] + (["others"] if ties[3:] else []))
        yield Notice(
            f"Several cut-offs tie for best: {display.rule(column)} is used, and {others} would do as well.", c.name
        )
    if c.settings.no_reference:
        return
    if column and c.auc.method == NEWCOMBE:
        why = "The classes do not overlap" if column.curve.auc in (0, 1) else "The AUC's variance cannot be estimated"
        yield Notice(
            f"{why}, so the usual AUC interval would be unreliable. Newcombe's score interval is given.", c.name
        )
    if n.positives and n.negatives and n.tp + n.tn <= (larger := max(n.positives, n.negatives)):
        rate = display.number(larger / n.total, "percent")
        yield Notice(f"Accuracy is no better than always calling the larger class, which would score {rate}.", c.name)
    if column and (fewest := min(n.positives, n.negatives)) < FEW_SUBJECTS and c.settings.resamples:
        yield Notice(f"One class has only {counted(fewest, 'subject')}, so bootstrap intervals are too narrow.", c.name)


def notices(results: Results, shown: tuple[Classifier, ...]) -> list[Notice]:
    """Those with a remedy come first."""
    found = [notice for c in shown for notice in _about(c)]
    if sample := results.sample:
        if lost := sample.left_out:
            why = reasons_left_out(lost) if len(lost) > 1 else f"where {lost[0].reason}"
            found.append(
                Notice(f"{amount_left_out(lost)} left out{':' if len(lost) > 1 else ','} {why}.", remedy="rows")
            )
        found += map(Notice, (*sample.notices, *(text for groups in results.groups for text in groups.notices)))
    elif unfinished := len(results.project.tables) - len(results.classifiers):
        found.append(Notice(f"{counted(unfinished, 'unfinished table')} left out."))
    return sorted(found, key=lambda notice: not notice.remedy)
