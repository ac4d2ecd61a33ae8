"""Every row accounted for: from the rows read to the four cells."""

from fourfold.analysis import metrics
from fourfold.analysis.account import best_and_worst
from fourfold.analysis.classifier import Classifier
from fourfold.analysis.results import Results
from fourfold.report.blocks import Block, Row, Table, grid_table
from fourfold.report.sections import overview
from fourfold.sample.dataset import Dataset
from fourfold.sentences import counted


def short_account(data: Dataset) -> str:
    used, left = len(data.rows), data.rows_left_out
    return f"{used:,} of {used + left:,} rows used; {left:,} left out" if left else f"All {used:,} rows used"


def _flow(results: Results, data: Dataset, shown: tuple[Classifier, ...]) -> Table:
    left_out, used = data.about.left_out, (data.split, len(data.rows) - data.split, 0)

    def line(name: str, *counts: int | None) -> Row:
        return Row((name, *("" if n is None else f"{n:,}" for n in (*counts, sum(filter(None, counts))))))

    lost = [(x.positives, x.negatives, x.unknown) for x in left_out]
    rows = [line("Rows read", *map(sum, zip(used, *lost, strict=True)))]
    for x, counts in zip(left_out, lost, strict=True):
        rows.append(line(f"  − Left out: {x.reason} ({x.where})", *counts))
    rows.append(line("= Rows used", *used))
    if data.weights is not None:
        rows.append(line("Subjects that they stand for", shown[0].counts.positives, shown[0].counts.negatives, None))
    for c in shown:
        rows.append(line(f"  → {c.name}: called positive", c.counts.tp, c.counts.fp, None))
        rows.append(line(f"  → {c.name}: called negative", c.counts.fn, c.counts.tn, None))
    footer = "A row is used only if it is complete for every classifier." * (len(data.scores) > 1)
    columns = ("", *results.project.class_names, "No class", "All")
    return Table("From rows read to the four cells", columns, "lrrrr", tuple(rows), footer)


def _bounds(results: Results, c: Classifier) -> Table:
    assert c.column
    positives, negatives = c.column.marker.indeterminate
    plain = [metrics.measure(c, key) for key in metrics.rate_keys(c.settings)]
    rows = [("Left out, as reported", plain), *best_and_worst(c)]
    footer = f"Results left out by the user: {counted(positives, 'positive')} and {counted(negatives, 'negative')}."
    return grid_table(
        overview.titled(results, "Indeterminate results", c), ["", *(e.name for e in plain)], rows, footer
    )


def blocks(results: Results, shown: tuple[Classifier, ...]) -> list[Block]:
    assert results.data
    bounds = (_bounds(results, c) for c in shown if c.column and any(c.column.marker.indeterminate))
    return [_flow(results, results.data, shown), *bounds]
