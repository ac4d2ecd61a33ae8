"""The files of SPSS, Stata and SAS, with their value labels and declared missing values."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyreadstat

from fourfold.errors import InputError
from fourfold.parallel import Progress
from fourfold.project.origin import Layout
from fourfold.reading.cells import TEXT, Cells
from fourfold.reading.frame import FileFrame, Piece, Wanted, head_size, refuse_too_many
from fourfold.reading.outline import column_names
from fourfold.reading.source import DataFile
from fourfold.sentences import exact

DECLARED = "declared missing"
Reader = Callable[..., Any]


def _reader(start: bytes) -> tuple[Reader, dict[str, bool]]:
    """The function that reads this format, and the option that makes it keep the declared missing values."""
    if start.startswith(b"$FL"):
        return pyreadstat.read_sav, {"user_missing": True}
    if start.startswith(b"HEADER RECORD"):
        return pyreadstat.read_xport, {}
    return pyreadstat.read_sas7bdat if start.startswith(b"\0\0") else pyreadstat.read_dta, {"user_missing": True}


def _is_declared(value: Any, codes: list[Any], ranges: list[dict[str, Any]]) -> bool:
    comparable = (each for each in ranges if isinstance(each["lo"], str) == isinstance(value, str))
    return value in codes or any(each["lo"] <= value <= each["hi"] for each in comparable)


class StatisticalFrame(FileFrame):
    """Rows count from 1, as these programs number their cases."""

    def __init__(self, file: DataFile, asked: Layout) -> None:
        self.file = file
        self._reader, self._options = _reader(file.start(16))
        about = self._table(metadataonly=True)[1]
        refuse_too_many(file.name, about.number_rows or 0)
        fields = about.column_names
        names = column_names(fields, len(fields))
        self._fields = dict(zip(names, fields, strict=True))
        self._catalogue = self._sas_labels()
        values, about = self._table(row_limit=head_size(len(fields)))
        columns = [self._cells(values[field], field, about) for field in fields]
        rows = zip(*(cells.texts(range(cells.length)) for cells in columns), strict=True)
        super().__init__(file, asked, asked, names, {number: list(row) for number, row in enumerate(rows, 1)})

    def _table(self, **options: Any) -> tuple[dict[str, list[Any]], Any]:
        with self.file.open() as stream:
            try:
                values, about = self._reader(stream, output_format="dict", **self._options, **options)
            except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError, OverflowError) as error:
                raise InputError(f"{self.file.name} is damaged or cut short: {error}") from error
        return values, about

    def _sas_labels(self) -> dict[str, dict[Any, str]]:
        """SAS keeps value labels, by format, in a catalogue beside the data."""
        if self._reader is not pyreadstat.read_sas7bdat or not (path := self.file.path):
            return {}
        for catalogue in (path.with_suffix(".sas7bcat"), path.with_name("formats.sas7bcat")):
            if catalogue.is_file():
                try:
                    return dict(pyreadstat.read_sas7bcat(catalogue, output_format="dict")[1].value_labels)
                except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
                    raise InputError(f"{catalogue.name} is damaged: {error}") from error
        return {}

    def _cells(self, values: list[Any], field: str, about: Any) -> Cells:
        """A labelled number keeps both: it is a score by its number and a class or a group by its label."""
        sas_format = re.sub(r"[\d.]+$", "", about.original_variable_types.get(field) or "")
        labels = about.variable_value_labels.get(field) or self._catalogue.get(sas_format, {})
        codes, ranges = about.missing_user_values.get(field, []), about.missing_ranges.get(field, [])
        single = about.readstat_variable_types.get(field) == "float"
        # As for Parquet, single precision is read as the decimals that it prints as.
        plain = [float(str(np.float32(v))) if single and isinstance(v, float) else v for v in values]
        cells = Cells.of_values(plain)
        if not (labels or codes or ranges):
            return cells
        absent = {v for v in set(values) if v is not None and _is_declared(v, codes, ranges)}
        named = {v: exact(v) if isinstance(v, float) else str(v) for v in absent} | labels
        words = Cells.of_texts(pa.array([named.get(v, v if isinstance(v, str) else None) for v in values], TEXT))
        assert cells.numbers is not None
        numbers = np.where([value in absent for value in values], np.nan, cells.numbers)
        return replace(words, numbers=numbers, absent={named[value]: DECLARED for value in absent})

    def _pieces(self, wanted: Wanted, progress: Progress) -> Iterator[Piece]:
        values, about = self._table(usecols=[self._fields[name] for name in wanted], row_limit=self.asked.last_row or 0)
        columns = {name: self._cells(values[self._fields[name]], self._fields[name], about) for name in wanted}
        yield np.arange(1, next(iter(columns.values())).length + 1, dtype=np.uint32), columns
