"""Every row accounted for: from the rows read to the four cells."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from fourfold.analysis import metrics
from fourfold.analysis.account import best_and_worst
from fourfold.analysis.classifier import Classifier
from fourfold.analysis.measure import Measure, stated
from fourfold.analysis.results import Results
from fourfold.project.design import Design, Operator
from fourfold.report.blocks import Block, Row, Table, grid_table
from fourfold.report.sections import overview
from fourfold.sample.sample import Mask, Sample
from fourfold.sentences import amount, counted, listed


def short_account(sample: Sample) -> str:
    used, left = sample.rows_used, sample.rows_left_out
    return f"{used:,} of {used + left:,} rows" if left else counted(used, "row")


def extent(sample: Sample, rows: int, subjects: int, kind: str = "") -> str:
    """As in "168 rows from 40 subjects". `kind` goes before the first noun."""
    weighted = ", weighted" if sample.unit else ""
    if sample.is_clustered:
        return f"{counted(rows, kind + 'row')} from {counted(subjects, 'subject')}{weighted}"
    return counted(rows, kind + "subject") + weighted


def whole_extent(sample: Sample, kind: str = "") -> str:
    return extent(sample, sum(map(sample.amount, sample.sides)), sample.subjects.count if sample.subjects else 0, kind)


def conditions(design: Design) -> str:
    """The filters as a phrase. Several values of one column are alternatives."""
    alternatives: dict[str, list[str]] = {}
    for each in design.filters:
        if each.operator is Operator.IS:
            alternatives.setdefault(each.column, []).append(each.value or "missing")
    phrases = [f"{column} is {listed(values, 'or')}" for column, values in alternatives.items()]
    return listed(phrases + [str(each) for each in design.filters if each.operator is not Operator.IS])


def _line(name: str, *counts: float | None) -> Row:
    return Row((name, *("" if n is None else amount(n) for n in (*counts, sum(filter(None, counts))))))


def _used(sample: Sample, count: Callable[[Mask], int]) -> list[int]:
    """In each class: the rows evaluated, those merged into them, and the development rows."""
    parts = [sample.sides, *filter(None, [sample.merged])]
    own = [sum(count(sides[side]) for sides in parts) for side in (0, 1)]
    return [a + b for a, b in zip(own, _used(sample.development, count), strict=True)] if sample.development else own


def _to_the_cells(sample: Sample, count: Callable[[Mask], int], in_subjects: bool) -> list[Row]:
    """The steps between the rows used and what the four cells add up to."""
    rows = []
    if sample.development:
        rows.append(_line("  − For development", *_used(sample.development, count), None))
        rows.append(_line("= For validation", *_used(replace(sample, development=None), count), None))
    if sample.merged:
        rows.append(_line("= Subjects, each positive if any of its rows is", *sample.class_rows, None))
    elif sample.has_frequencies and not in_subjects:
        rows.append(_line("Subjects that they stand for", *map(sample.amount, sample.sides), None))
    if sample.unit:
        rows.append(_line("Sum of their weights", *map(sample.total, sample.sides), None))
    return rows


def _flow(results: Results, sample: Sample, shown: tuple[Classifier, ...]) -> Table:
    """In subjects where rows have frequencies, unless the project kept only how many rows were left out."""
    in_subjects = sample.has_frequencies and all(entry.subjects for entry in sample.left_out)
    noun = "Subjects" if in_subjects and not sample.is_clustered else "Rows"
    count: Callable[[Mask], int] = sample.amount if in_subjects else lambda rows: int(np.count_nonzero(rows))
    used = (*_used(sample, count), 0)
    lost = [entry.subjects if in_subjects and entry.subjects else entry.by_class for entry in sample.left_out]
    rows = [_line(f"{noun} read", *map(sum, zip(used, *lost, strict=True)))]
    for entry, counts in zip(sample.left_out, lost, strict=True):
        rows.append(_line(f"  − Left out: {entry.reason} ({entry.where})", *counts))
    rows += [_line(f"= {noun} used", *used), *_to_the_cells(sample, count, in_subjects)]
    for c in shown:
        if not sample.markers[c.index].complete:
            lacking = (
                sample.total(side & ~own) for side, own in zip(sample.sides, sample.sides_of(c.index), strict=True)
            )
            rows.append(_line(f"  → {c.name}: no result", *lacking, None))
        rows.append(_line(f"  → {c.name}: called positive", c.counts.tp, c.counts.fp, None))
        rows.append(_line(f"  → {c.name}: called negative", c.counts.fn, c.counts.tn, None))
    footer = ""
    if len(sample.markers) > 1:
        own = results.project.design.own_rows
        footer = (
            "Each classifier uses all the rows that it has."
            if own
            else "A row is used only if it is complete for every classifier."
        )
    if sample.is_clustered:
        footer = f"Evaluated: {whole_extent(sample)}. {footer}".strip()
    columns = ("", *results.class_names, "No class", "All")
    return Table(
        f"From {noun.lower()} read to {'the four cells' if shown else 'those evaluated'}",
        columns,
        "lrrrr",
        tuple(rows),
        footer,
    )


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


def brief(results: Results) -> list[Block]:
    """The table of the rows only where some were not evaluated, and without the four cells."""
    sample = results.sample
    found = blocks(results, ())
    if sample and not (sample.left_out or sample.development or sample.merged or sample.unit):
        found = found[1:]
    return [
        *found,
        *(_bounds(results, c) for c in results.classifiers if any(c.indeterminate) and not results.of_studies),
    ]
