"""Parquet files."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import pandas as pd
import pyarrow as pa
from pyarrow.parquet import ParquetFile

from fourfold.errors import InputError
from fourfold.parallel import Progress
from fourfold.reading.source import DataFile
from fourfold.reading.table import Table, sample_size
from fourfold.sample.dataset import Layout


def _as_written(column: Any) -> Any:
    """Single precision as the decimals that a CSV of it would hold. Merely widened, 0.7 would fall under 0.7."""
    return column.cast(pa.string()).cast(pa.float64()) if pa.types.is_float32(column.type) else column


class ParquetTable(Table):
    """Rows count from 2, as they would under a header in a spreadsheet."""

    def __init__(self, file: DataFile, asked: Layout) -> None:
        super().__init__(file, replace(asked, header_row=1))
        with self._open() as parquet:
            self._total = parquet.metadata.num_rows
            self._check_rows(self._total)
            self._fields = [field.name for field in parquet.schema_arrow if not pa.types.is_nested(field.type)]
            size = sample_size(len(self._fields))
            first: Any = next(parquet.iter_batches(size, columns=self._fields), [])
            columns = [["" if cell is None else str(cell) for cell in column.to_pylist()] for column in first]
        self._take_head([self._fields, *map(list, zip(*columns, strict=True))])
        self.asked = asked

    @contextmanager
    def _open(self) -> Iterator[ParquetFile]:
        with self.file.open() as stream:
            try:
                yield ParquetFile(stream)
            except (pa.ArrowException, OSError) as error:
                raise InputError(f"{self.file.name} is damaged or cut short: {error}") from error

    def _chunks(self, labels: set[int], numbers: set[int], progress: Progress) -> Iterator[pd.DataFrame]:
        row = 2
        with self._open() as parquet:
            for batch in parquet.iter_batches(250_000, columns=[self._fields[c] for c in labels | numbers]):
                chunk = pd.DataFrame(
                    {c: _as_written(batch.column(self._fields[c])).to_pandas() for c in labels | numbers}
                )
                chunk.index += row
                row += len(chunk)
                progress((row - 2) / self._total)
                yield chunk.loc[: self.asked.last_row]
