"""Tables with a row for each cut-off or each subject. They can have millions, so rows are made on request."""

import codecs
import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, BinaryIO, Protocol

import numpy as np

from fourfold.analysis.classifier import Classifier
from fourfold.analysis.thresholds import at_cutoffs, listed_metrics
from fourfold.parallel import Progress, streamed, unwatched
from fourfold.report.wording import display
from fourfold.report.writers.csv_report import FORMULA_STARTS, as_text
from fourfold.sentences import amount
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


def _result(value: float, lower: float, upper: float) -> Result:
    if np.isnan(value) or np.isnan(lower):
        return Result(None if np.isnan(value) else value)
    return estimate(value, (lower, upper), "")


@dataclass(frozen=True)
class Thresholds:
    """Every cut-off of a column, strictest first."""

    classifier: Classifier
    cutoffs: Floats

    def __len__(self) -> int:
        return len(self.cutoffs)

    @property
    def _has_payoff(self) -> bool:
        return bool(self.classifier.settings.payoff) and not self.classifier.settings.no_reference

    @property
    def headings(self) -> list[str]:
        return [
            "Cut-off",
            "TP",
            "FN",
            "FP",
            "TN",
            "Called",
            *(["Payoff"] if self._has_payoff else []),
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
        values = {name: np.atleast_1d(array).tolist() for name, array in self.columns(rows)[2:]}
        cells = [[display.rule(column, cutoff) for cutoff in values["cutoff"]]]
        cells += [list(map(amount, values[name])) for name in ("tp", "fn", "fp", "tn", "called_positive")]
        if self._has_payoff:
            cells.append([display.number(value, "money") for value in values["payoff"]])
        for metric in listed_metrics(self.classifier):
            results = map(_result, *(values[metric.key + end] for end in ("", "_lower", "_upper")), strict=True)
            cells.append([display.with_interval(result, metric.style) for result in results])
        return list(zip(*cells, strict=True))


def thresholds(c: Classifier) -> Thresholds:
    assert c.scored
    return Thresholds(c, c.scored.curve.all_cutoffs())


def _spreadsheet_safe(texts: Any) -> Any:
    """`as_text` for a whole Arrow array. A negative number is no formula."""
    import pyarrow.compute as pc

    formula = pc.match_substring_regex(texts, f"^\\s*[{re.escape(FORMULA_STARTS)}]|^[\\t\\r]")
    number = pc.match_substring_regex(texts, r"^[+-][0-9.,]+([eE][+-]?[0-9]+)?%?$|^-inf$")
    return pc.if_else(pc.and_not(formula, number), pc.replace_substring_regex(texts, "(?s)^(.)", "'\\1"), texts)


def write_listings(
    listings: Sequence[Listing], stream: BinaryIO, progress: Progress = unwatched, mark: bool = True
) -> None:
    """As one CSV table under the first one's header. `mark` starts it with the byte-order mark that Excel needs."""
    import pyarrow as pa
    import pyarrow.csv

    def as_array(values: Any, count: int) -> Any:
        if isinstance(values, str):
            return pa.repeat(as_text(values), count)
        array = values if isinstance(values, pa.Array) else pa.array(np.atleast_1d(values), from_pandas=True)
        return _spreadsheet_safe(array) if pa.types.is_large_string(array.type) else array

    def encoded(job: tuple[Listing, int]) -> Any:
        listing, first = job
        columns, count = listing.columns(slice(first, first + CHUNK)), min(len(listing) - first, CHUNK)
        table = pa.table(
            [as_array(values, count) for _, values in columns], names=[as_text(name) for name, _ in columns]
        )
        sink, header = pa.BufferOutputStream(), listing is listings[0] and not first
        pyarrow.csv.write_csv(table, sink, pyarrow.csv.WriteOptions(include_header=header))
        return sink.getvalue()

    if mark:
        stream.write(codecs.BOM_UTF8)
    jobs = [(listing, first) for listing in listings for first in range(0, max(len(listing), 1), CHUNK)]
    for done, text in enumerate(streamed(encoded, jobs), 1):
        stream.write(text)
        progress(done / len(jobs))
