"""Every row accounted for: from the rows read to the four cells."""

from fourfold.analysis import metrics
from fourfold.analysis.account import best_and_worst
from fourfold.analysis.classifier import Classifier
from fourfold.analysis.measure import Measure, stated
from fourfold.analysis.results import Results
from fourfold.project.design import Design, Operator
from fourfold.report.blocks import Block, Row, Table, grid_table
from fourfold.report.sections import overview
from fourfold.sample.sample import Sample
from fourfold.sentences import counted, listed


def short_account(sample: Sample) -> str:
    used, left = sample.rows, sample.rows_left_out
    return f"{used:,} of {used + left:,} rows" if left else counted(used, "row")


def conditions(design: Design) -> str:
    """The filters as a phrase. Several values of one column are alternatives."""
    alternatives: dict[str, list[str]] = {}
    for each in design.filters:
        if each.operator is Operator.IS:
            alternatives.setdefault(each.column, []).append(each.value or "missing")
    phrases = [f"{column} is {listed(values, 'or')}" for column, values in alternatives.items()]
    return listed(phrases + [str(each) for each in design.filters if each.operator is not Operator.IS])


def _flow(results: Results, sample: Sample, shown: tuple[Classifier, ...]) -> Table:
    """In subjects where rows have frequencies, unless the project kept only how many rows were left out."""

    def line(name: str, *counts: int | None) -> Row:
        return Row((name, *("" if n is None else f"{n:,}" for n in (*counts, sum(filter(None, counts))))))

    in_subjects = sample.weights is not None and all(entry.subjects for entry in sample.left_out)
    noun = "Subjects" if in_subjects else "Rows"
    subjects = [sample.subjects(side) for side in sample.sides]
    used = (*(subjects if in_subjects else sample.class_rows), 0)
    lost = [entry.subjects if in_subjects and entry.subjects else entry.by_class for entry in sample.left_out]
    rows = [line(f"{noun} read", *map(sum, zip(used, *lost, strict=True)))]
    for entry, counts in zip(sample.left_out, lost, strict=True):
        rows.append(line(f"  − Left out: {entry.reason} ({entry.where})", *counts))
    rows.append(line(f"= {noun} used", *used))
    if sample.weights is not None and not in_subjects:
        rows.append(line("Subjects that they stand for", *subjects, None))
    for c in shown:
        if not sample.markers[c.index].complete:
            rows.append(
                line(
                    f"  → {c.name}: no result", subjects[0] - c.counts.positives, subjects[1] - c.counts.negatives, None
                )
            )
        rows.append(line(f"  → {c.name}: called positive", c.counts.tp, c.counts.fp, None))
        rows.append(line(f"  → {c.name}: called negative", c.counts.fn, c.counts.tn, None))
    footer = ""
    if len(sample.markers) > 1:
        own = results.project.design.own_rows
        footer = (
            "Each classifier uses all the rows that it has."
            if own
            else "A row is used only if it is complete for every classifier."
        )
    columns = ("", *results.class_names, "No class", "All")
    return Table(f"From {noun.lower()} read to the four cells", columns, "lrrrr", tuple(rows), footer)


def _corrections(sample: Sample) -> Table:
    columns = ((sample.origin and sample.origin.key) or "Row", "Column", "In the file", "Read as")
    rows = tuple(Row((each.place, each.column, each.was, each.now)) for each in sample.corrections)
    return Table("Corrections", columns, "llll", rows, "The data file was not changed.")


def _bounds(results: Results, c: Classifier) -> Table:
    positives, negatives = c.indeterminate
    plain = [metrics.measure(c, key) for key in metrics.rate_keys(c.settings)]
    rows = [("Left out, as reported", plain), *best_and_worst(c)]
    footer = f"Results left out: {counted(positives, 'positive')} and {counted(negatives, 'negative')}."
    return grid_table(
        overview.titled(results, "Indeterminate results", c), ["", *(e.name for e in plain)], rows, footer
    )


def blocks(results: Results, shown: tuple[Classifier, ...]) -> list[Block]:
    found: list[Block] = [_flow(results, results.sample, shown)] if results.sample else []
    if results.sample and results.sample.corrections:
        found.append(_corrections(results.sample))
    return found + [_bounds(results, c) for c in shown if any(c.indeterminate)]


def statements(results: Results) -> list[Measure]:
    if not results.sample:
        return []
    key = (results.sample.origin and results.sample.origin.key) or "row"
    return [
        stated(
            "correction",
            f'Correction of "{each.column}" in {key} {each.place}',
            f'"{each.was}" is read as "{each.now}"',
        )
        for each in results.sample.corrections
    ]
