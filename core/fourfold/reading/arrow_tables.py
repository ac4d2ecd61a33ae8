"""Tables whose columns have types: Parquet, JSON Lines and DataFrames."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from fourfold.errors import InputError
from fourfold.parallel import Progress
from fourfold.project.origin import FileRecord, Layout, Origin
from fourfold.reading.cells import Cells
from fourfold.reading.frame import FileFrame, Frame, Piece, Wanted, head_size, refuse_too_many
from fourfold.reading.outline import column_names
from fourfold.reading.source import DataFile

if TYPE_CHECKING:
    import pandas as pd

BATCH_ROWS = 250_000


class _BatchFrame(FileFrame):
    """`first_row` is the number of the first row of data."""

    def __init__(self, file: DataFile, asked: Layout, first_row: int) -> None:
        self.file, self._first_row = file, first_row
        schema = self._schema()
        fields = [field.name for field in schema if not pa.types.is_nested(field.type)]
        names = column_names(fields, len(fields))
        self._fields = dict(zip(names, fields, strict=True))
        batch = next(self._batches(fields, size := head_size(len(fields))), None)
        columns = [Cells.of_arrow(column[:size]) for column in batch.columns] if batch else []
        rows = zip(*(cells.texts(range(cells.length)) for cells in columns), strict=True)
        super().__init__(file, asked, asked, names, {number: list(row) for number, row in enumerate(rows, first_row)})

    def _schema(self) -> Any:
        raise NotImplementedError

    def _batches(self, fields: list[str], size: int, progress: Progress = lambda _: None) -> Iterator[Any]:
        raise NotImplementedError

    def _pieces(self, wanted: Wanted, progress: Progress) -> Iterator[Piece]:
        row = self._first_row
        for batch in self._batches([self._fields[name] for name in wanted], BATCH_ROWS, progress):
            if self.asked.last_row:
                batch = batch[: max(self.asked.last_row + 1 - row, 0)]
            columns = {name: Cells.of_arrow(batch[self._fields[name]]) for name in wanted}
            yield np.arange(row, row := row + len(batch), dtype=np.uint32), columns


class ParquetFrame(_BatchFrame):
    """Rows count from 2, as they would under a header in a spreadsheet."""

    def __init__(self, file: DataFile, asked: Layout) -> None:
        super().__init__(file, asked, 2)

    @contextmanager
    def _open(self) -> Iterator[Any]:
        from pyarrow.parquet import ParquetFile

        with self.file.open() as stream:
            try:
                yield ParquetFile(stream)
            except (pa.ArrowException, OSError) as error:
                raise InputError(f"{self.file.name} is damaged or cut short: {error}") from error

    def _schema(self) -> Any:
        with self._open() as parquet:
            self.expected_rows = parquet.metadata.num_rows
            refuse_too_many(self.file.name, self.expected_rows)
            return parquet.schema_arrow

    def _batches(self, fields: list[str], size: int, progress: Progress = lambda _: None) -> Iterator[Any]:
        with self._open() as parquet:
            for done, batch in enumerate(parquet.iter_batches(size, columns=fields)):
                progress(done * size / parquet.metadata.num_rows)
                yield batch


class JsonLinesFrame(_BatchFrame):
    """One object on each line. It is loaded whole, since only the whole file tells its columns and their types."""

    def __init__(self, file: DataFile, asked: Layout) -> None:
        import pyarrow.json

        with file.open() as packed, file.unpacked(packed) as stream:
            try:
                table = pyarrow.json.read_json(stream)
            except pa.ArrowException as error:
                raise InputError(
                    f"{file.name} cannot be read as JSON Lines, with one object on each line: {error}"
                ) from error
        while any(pa.types.is_struct(field.type) for field in table.schema):
            table = table.flatten()
        self._table = table
        super().__init__(file, asked, 1)

    def _schema(self) -> Any:
        return self._table.schema

    def _batches(self, fields: list[str], size: int, progress: Progress = lambda _: None) -> Iterator[Any]:
        yield from self._table.select(fields).to_batches(size)


class PandasFrame(Frame):
    """Rows count from 0, as `iloc` does. Named levels of the index are columns too."""

    def __init__(self, table: pd.DataFrame, name: str = "DataFrame") -> None:
        refuse_too_many(name, len(table))
        levels = [level for level in table.index.names if level is not None and level not in table.columns]
        self._table = table.reset_index(levels) if levels else table
        headings = [" ".join(map(str, own)) if isinstance(own, tuple) else str(own) for own in self._table.columns]
        super().__init__(Origin(FileRecord(name)), column_names(headings, len(headings)))

    def _cells(self, name: str) -> Cells:
        column = self._table.iloc[:, self.names.index(name)]
        try:
            return Cells.of_arrow(pa.array(column, from_pandas=True))
        except pa.ArrowInvalid, pa.ArrowTypeError, OverflowError:
            # Numbers and words side by side have no Arrow type.
            return Cells.of_values(column.astype(object).where(column.notna(), None))

    def _read(self, wanted: Wanted, progress: Progress) -> Piece:
        columns = {name: replace(self._cells(name), point_presumed=True) for name in wanted}
        return np.arange(len(self._table), dtype=np.uint32), columns
