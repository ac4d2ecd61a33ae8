"""Every row accounted for: from the rows read to the four cells."""

from fourfold.analysis.classifier import Classifier
from fourfold.analysis.results import Analysis
from fourfold.report.blocks import Block, Entry, Row, Table, grid_table
from fourfold.report.sections import overview
from fourfold.sample.dataset import Dataset
from fourfold.sentences import counted
from fourfold.stats.result import Result
from fourfold.stats.table.counts import Counts
from fourfold.stats.table.evaluation import evaluate


def short_account(data: Dataset) -> str:
    used, left = len(data.rows), data.rows_left_out
    return f"{used:,} of {used + left:,} rows used; {left:,} left out" if left else f"All {used:,} rows used"


def _flow(analysis: Analysis, data: Dataset, shown: tuple[Classifier, ...]) -> Table:
    left_out, used = data.about.left_out, (data.split, len(data.rows) - data.split, 0)

    def line(name: str, *counts: int | None) -> Row:
        return Row((name, *("" if n is None else f"{n:,}" for n in (*counts, sum(filter(None, counts))))))

    lost = [(x.positives, x.negatives, x.unknown) for x in left_out]
    rows = [line("Rows read", *map(sum, zip(used, *lost, strict=True)))]
    entries = [
        Entry("n_read", "Rows read", Result(len(data.rows) + data.rows_left_out), "count"),
        Entry("n_used", "Rows used", Result(len(data.rows)), "count"),
        Entry("n_excluded", "Rows left out", Result(data.rows_left_out), "count"),
    ]
    for x, counts in zip(left_out, lost, strict=True):
        where = f"row{'s' * (x.rows > 1)} {', '.join(map(str, x.first_rows))}{'…' * (x.rows > len(x.first_rows))}"
        rows.append(line(f"  − Left out: {x.reason} ({where})", *counts))
        for side, count in zip(("positives", "negatives", "unknown"), counts, strict=True):
            entries.append(
                Entry(f"n_excluded_{side}", f"Left out ({side}): {x.reason}", Result(count, note=where), "count")
            )
    rows.append(line("= Rows used", *used))
    if data.weights is not None:
        rows.append(line("Subjects that they stand for", shown[0].counts.positives, shown[0].counts.negatives, None))
    for c in shown:
        rows.append(line(f"  → {c.name}: called positive", c.counts.tp, c.counts.fp, None))
        rows.append(line(f"  → {c.name}: called negative", c.counts.fn, c.counts.tn, None))
    footer = "A row is used only if it is complete for every classifier." * (len(data.scores) > 1)
    columns = ("", *analysis.project.class_names, "No class", "All")
    return Table("From rows read to the four cells", columns, "lrrrr", tuple(rows), tuple(entries), footer)


def _bounds(analysis: Analysis, c: Classifier) -> Table:
    assert c.column
    (positives, negatives), (tp, fn, fp, tn) = c.column.marker.indeterminate, c.counts
    cases = {
        "best": ("Best case: all right", Counts(tp + positives, fn, fp, tn + negatives)),
        "worst": ("Worst case: all wrong", Counts(tp, fn + positives, fp + negatives, tn)),
    }
    plain = [overview.entry(c, key) for key in overview.rate_keys(c.settings)]
    rows = [("Left out, as reported", plain)]
    for case, (name, counts) in cases.items():
        found = evaluate(counts, c.settings.level, c.settings.interval)
        rows.append(
            (
                name,
                [
                    e._replace(key=f"{e.key}_{case}_case", name=f"{e.name}, {case} case", result=found[e.key])
                    for e in plain
                ],
            )
        )
    footer = f"Results left out by the user: {counted(positives, 'positive')} and {counted(negatives, 'negative')}."
    return grid_table(
        overview.titled(analysis, "Indeterminate results", c), ["", *(e.name for e in plain)], rows, footer
    )


def blocks(analysis: Analysis, shown: tuple[Classifier, ...]) -> list[Block]:
    assert analysis.data
    bounds = (_bounds(analysis, c) for c in shown if c.column and any(c.column.marker.indeterminate))
    return [_flow(analysis, analysis.data, shown), *bounds]
