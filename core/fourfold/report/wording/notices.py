"""Things that the reader should know before trusting the figures."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from fourfold.analysis.account import best_and_worst
from fourfold.analysis.classifier import Classifier
from fourfold.analysis.comparison import unsettled_pair
from fourfold.analysis.measure import Measure
from fourfold.analysis.results import Results
from fourfold.analysis.terms import NEWCOMBE
from fourfold.project.typed import TypedTable
from fourfold.reading.pasting.entering import review_of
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
    option: str = ""
    """How to answer it on the command line."""


def _about(c: Classifier) -> Iterator[Notice]:
    n, column = c.counts, c.scored
    if column and column.curve.auc < 0.5 and column.marker.model:
        yield Notice("The formula does no better than chance on rows that it was not fitted to.", c.name)
    elif column and column.curve.auc < 0.5:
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
    if c.is_tuned and not column:
        yield Notice("It follows cut-offs that were chosen on these data, so its figures are optimistic.", c.name)
    if c.shortage:
        yield Notice(f"No interval or test is given, since {c.shortage}.", c.name)
    if c.settings.no_reference:
        return
    if column and c.auc.method == NEWCOMBE:
        why = "The classes do not overlap" if column.curve.auc in (0, 1) else "The AUC's variance cannot be estimated"
        yield Notice(
            f"{why}, so the usual AUC interval would be unreliable. Newcombe's score interval is given.", c.name
        )
    elif column and column.curve.auc in (0, 1):
        yield Notice("The classes do not overlap in this sample. Check that no score was made from the truth.", c.name)
    # A cut-off that is set to rule out, or to rule in, gives up accuracy on purpose.
    deliberate = column and column.cutoff.request.kind not in ("youden", "top-left", "f1")
    if not deliberate and n.positives and n.negatives and n.tp + n.tn <= (larger := max(n.positives, n.negatives)):
        rate = display.number(larger / n.total, "percent")
        yield Notice(f"Accuracy is no better than always calling the larger class, which would score {rate}.", c.name)
    fewest = round(min(column.curve.subjects)) if column and not c.shortage else FEW_SUBJECTS
    if fewest < FEW_SUBJECTS and c.settings.auc_interval != "wilson":
        yield Notice(f"One class has only {counted(fewest, 'subject')}, so this AUC interval is too narrow.", c.name)


def named_rates(rates: list[Measure]) -> str:
    """As in "sensitivity 79.5% and specificity 75.8%"."""
    names = (display.lowered(each.name.partition(",")[0]) for each in rates)
    return listed(
        [f"{name} {display.parts(each.result, each.style)[0]}" for name, each in zip(names, rates, strict=True)]
    )


def _about_published(table: TypedTable, c: Classifier) -> Iterator[Notice]:
    for figure, (count, lowest, highest) in table.implied()[0].items() if table.form == "published" else ():
        if lowest < highest:
            yield Notice(
                f"Any count of right calls from {lowest:,} to {highest:,} rounds to that {figure}. "
                f"The closest, {count:,}, is used.",
                c.name,
            )


def _about_typed(results: Results, shown: tuple[Classifier, ...]) -> Iterator[Notice]:
    project = results.project
    if pair := unsettled_pair(results):
        yield Notice(
            f"{pair[0].name} and {pair[1].name} have the same class sizes, so they are not tested until it is said "
            "whether the subjects are the same.",
            option="--independent, or the command paired",
        )
    if project.uses("tables"):
        yield from (notice for c in shown for notice in _about_published(project.tables[c.index], c))
        if (review := review_of(project)) and review.remark:
            yield Notice(review.remark)
    for c in shown:
        if any(c.indeterminate):
            worst = named_rates(best_and_worst(c)[1][1])
            left = counted(c.indeterminate[0] + c.indeterminate[1], "indeterminate result")
            yield Notice(f"{left} left out. The worst case is {worst}.", c.name)
    if results.of_studies and not project.studies.rows_are and len(results.classifiers) > 1:
        yield Notice("Nothing is pooled until it is said that the rows are studies of one test.", option="--rows")
    entered = [row for row in project.studies.rows if any(row.cells)] if results.of_studies else project.tables
    if not results.paired and (unfinished := len(entered) - len(results.classifiers)):
        yield Notice(f"{counted(unfinished, 'unfinished table')} left out.")


def notices(results: Results, shown: tuple[Classifier, ...]) -> list[Notice]:
    """Those with a remedy come first."""
    found = [notice for c in shown if not results.of_studies for notice in _about(c)]
    if sample := results.sample:
        if lost := sample.left_out:
            why = reasons_left_out(lost) if len(lost) > 1 else f"where {lost[0].reason}"
            found.append(
                Notice(f"{amount_left_out(lost)} left out{':' if len(lost) > 1 else ','} {why}.", remedy="rows")
            )
        found += map(
            Notice,
            (
                *sample.notices,
                *(text for groups in (*results.groups, *filter(None, [results.folds])) for text in groups.notices),
            ),
        )
    else:
        found = [*_about_typed(results, shown), *found]
    return sorted(found, key=lambda notice: not notice.remedy)
