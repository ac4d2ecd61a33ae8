"""Tables with a row for each cut-off or each subject. They can have millions, so rows are made on request."""

import codecs
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, BinaryIO, Protocol

import numpy as np

from fourfold.analysis.classifier import Classifier
from fourfold.analysis.thresholds import at_cutoffs, listed_metrics
from fourfold.parallel import Progress, streamed, unwatched
from fourfold.report.wording import display
from fourfold.report.writers.csv_report import as_text
from fourfold.sample.dataset import Dataset
from fourfold.sentences import exact
from fourfold.stats.result import Floats, Result, estimate

CHUNK = 50_000
SHORT_NAMES = {"ppv": "PPV", "npv": "NPV", "lr_positive": "LR+", "lr_negative": "LR−"}


class Listing(Protocol):
    def __len__(self) -> int: ...

    @property
    def headings(self) -> list[str]: ...

    def texts(self, rows: slice) -> list[tuple[str, ...]]:
        """These rows as they are shown."""

    def columns(self, rows: slice) -> list[tuple[str, Any]]:
        """These rows at full precision: named arrays, or one text for a whole column."""


@dataclass(frozen=True)
class Thresholds:
    """Every cut-off of a column, strictest first."""

    classifier: Classifier
    cutoffs: Floats

    def __len__(self) -> int:
        return len(self.cutoffs)

    @property
    def headings(self) -> list[str]:
        return [
            "Cut-off",
            "TP",
            "FN",
            "FP",
            "TN",
            *(SHORT_NAMES.get(m.key, m.name) for m in listed_metrics(self.classifier)),
        ]

    def row_of(self, cutoff: float) -> int:
        """The row that gives the same table as this cut-off; −1 if it calls nobody positive."""
        assert self.classifier.scored
        sign = self.classifier.scored.curve.sign
        return bisect_right(self.cutoffs, -sign * cutoff, key=lambda value: -sign * value) - 1

    def columns(self, rows: slice) -> list[tuple[str, Any]]:
        c, cutoffs = self.classifier, self.cutoffs[rows]
        assert c.scored
        named = [("classifier", c.name), ("positive_if", c.scored.sign), ("cutoff", cutoffs)]
        return [*named, *at_cutoffs(c, cutoffs).items()]

    def texts(self, rows: slice) -> list[tuple[str, ...]]:
        column = self.classifier.scored
        assert column
        cutoffs, *values = (np.atleast_1d(array).tolist() for _, array in self.columns(rows)[2:])
        cells = [
            [display.rule(column, cutoff) for cutoff in cutoffs],
            *([f"{n:,}" for n in counts] for counts in values[:4]),
        ]
        for m, metric in enumerate(listed_metrics(self.classifier)):
            results = (
                Result(None) if np.isnan(value) else estimate(value, (lower, upper), "")
                for value, lower, upper in zip(*values[4 + 3 * m : 7 + 3 * m], strict=True)
            )
            cells.append([display.with_interval(result, metric.style) for result in results])
        return list(zip(*cells, strict=True))


def thresholds(c: Classifier) -> Thresholds:
    assert c.scored
    return Thresholds(c, c.scored.curve.all_cutoffs())


@dataclass(frozen=True)
class CellRows:
    """The rows behind one cell of the 2×2 table."""

    data: Dataset
    positions: Any
    actual: str

    @staticmethod
    def of(data: Dataset, c: Classifier, cell: str) -> "CellRows":
        assert c.column
        positions = data.cell_positions(c.index, c.column.curve.sign < 0, c.column.cutoff.value, cell)
        return CellRows(data, positions, data.about.classes[cell in ("fp", "tn")])

    def __len__(self) -> int:
        return len(self.positions)

    @property
    def headings(self) -> list[str]:
        return [name for name, _ in self.columns(slice(0))]

    def columns(self, rows: slice) -> list[tuple[str, Any]]:
        data, at, choices = self.data, self.positions[rows], self.data.about.choices
        found: list[tuple[str, Any]] = [("Row", data.rows[at]), (choices.truth or "Class", self.actual)]
        for marker, scores in zip(data.about.markers, data.scores, strict=True):
            values = scores[at]
            if marker.predicted:
                values = np.array(["negative", "positive"])[values.astype(int)]
            elif marker.below is not None or marker.above is not None:
                values = np.array([marker.spelled(value).strip('"') for value in values.tolist()], str)
            found.append((marker.name, values))
        if data.weights is not None:
            found.append((choices.count or "Subjects", data.weights[at].astype(np.int64)))
        if data.groups is not None:
            found.append(
                (choices.group, Names([*data.about.groups, ""], data.groups[at] % (len(data.about.groups) + 1)))
            )
        return found

    def texts(self, rows: slice) -> list[tuple[str, ...]]:
        count = len(self.positions[rows])
        cells = (
            [values] * count if isinstance(values, str)
            else [values.names[code] for code in values.codes] if isinstance(values, Names)
            else [exact(v) if isinstance(v, float) else str(v) for v in values.tolist()]
            for _, values in self.columns(rows)
        )  # fmt: skip
        return list(zip(*cells, strict=True))


@dataclass(frozen=True)
class Names:
    """A column of the user's own texts, as positions in a short list."""

    names: list[str]
    codes: Any


def write_listings(
    listings: Sequence[Listing], stream: BinaryIO, progress: Progress = unwatched, mark: bool = True
) -> None:
    """As one CSV table under the first one's header. `mark` starts it with the byte-order mark that Excel needs."""
    import pyarrow as pa
    import pyarrow.csv

    def encoded(job: tuple[Listing, int]) -> Any:
        listing, first = job
        columns, count = listing.columns(slice(first, first + CHUNK)), min(len(listing) - first, CHUNK)
        arrays = [
            pa.repeat(as_text(values), count) if isinstance(values, str)
            else pa.array(map(as_text, values.names)).take(values.codes) if isinstance(values, Names)
            else pa.array(np.atleast_1d(values), from_pandas=True)
            for _, values in columns
        ]  # fmt: skip
        sink, header = pa.BufferOutputStream(), listing is listings[0] and not first
        table = pa.table(arrays, names=[as_text(name) for name, _ in columns])
        pyarrow.csv.write_csv(table, sink, pyarrow.csv.WriteOptions(include_header=header))
        return sink.getvalue()

    stream.write(codecs.BOM_UTF8 * mark)
    jobs = [(listing, first) for listing in listings for first in range(0, max(len(listing), 1), CHUNK)]
    for done, text in enumerate(streamed(encoded, jobs), 1):
        stream.write(text)
        progress(done / len(jobs))
