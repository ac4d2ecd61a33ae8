"""Excel and OpenDocument workbooks."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from fourfold.errors import InputError
from fourfold.parallel import Progress
from fourfold.reading.cells import key
from fourfold.reading.header import LAST_ROWS, check_totals
from fourfold.reading.source import DataFile
from fourfold.reading.table import Table, sample_size
from fourfold.sample.dataset import Layout
from fourfold.sentences import quoted

MAX_UNPACKED = 1_000_000_000
MAX_CELLS = 50_000_000
CHUNK_CELLS = 50_000


def _check_size(file: DataFile) -> None:
    """A sheet is loaded as one full rectangle, so both its text and its extent must be bounded beforehand."""
    with file.open() as stream, zipfile.ZipFile(stream) as archive:
        if (size := sum(member.file_size for member in archive.infolist())) > MAX_UNPACKED:
            raise InputError(f"{file.name} unpacks to {size / 1e9:.1f} GB. The limit is 1 GB; save the sheet as CSV.")
        for name in archive.namelist():
            if name.startswith("xl/worksheets/") and name.endswith(".xml"):
                with archive.open(name) as sheet:
                    corner = re.search(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"', sheet.read(4096))
                columns = sum((letter - 64) * 26**i for i, letter in enumerate(corner[1][::-1])) if corner else 0
                if corner and columns * int(corner[2]) > MAX_CELLS:
                    raise InputError(
                        f"A sheet of {file.name} reaches cell {(corner[1] + corner[2]).decode()}, past the limit of "
                        f"{MAX_CELLS:,} cells. Delete the stray cells, or save the table as CSV."
                    )


def _text(cell: Any) -> str:
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


class WorkbookTable(Table):
    def __init__(self, file: DataFile, asked: Layout) -> None:
        super().__init__(file, asked)
        try:
            if file.start(2) == b"PK":
                _check_size(file)
            with file.open() as stream:
                book = CalamineWorkbook.from_filelike(stream)
            by_visibility = sorted(book.sheets_metadata, key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
            self.sheets = tuple(sheet.name for sheet in by_visibility)
            wanted = [name for name in self.sheets if not asked.sheet or key(name) == key(asked.sheet)]
            if not wanted:
                raise InputError(f'There is no sheet "{asked.sheet}". The sheets are {quoted(list(self.sheets))}.')
            # A cover sheet of notes has a single column.
            load = partial(book.get_sheet_by_name, load_merged_cells=False)
            self._sheet = next((s for s in map(load, wanted) if s.width > 1 and s.height > 1), None) or load(wanted[0])
        except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
            raise InputError(
                f"{file.name} is damaged, too large, locked or not a workbook ({error}). Save the table as CSV."
            ) from error
        self.layout = replace(asked, sheet=self._sheet.name)
        most = sample_size(self._sheet.width) + (asked.header_row or 0)
        self._take_head([list(map(_text, row)) for row in islice(self._rows(), most)])
        if len(self.sheets) > 1 and not asked.sheet:
            self.notices.append(f'Of the {len(self.sheets)} sheets, "{self._sheet.name}" was read.')

    def _rows(self) -> Iterator[list[Any]]:
        return self._sheet.iter_rows() if self._sheet.height else iter(())

    def _chunks(self, labels: set[int], numbers: set[int], progress: Progress) -> Iterator[pd.DataFrame]:
        numbered = islice(enumerate(self._rows(), 1), self.layout.header_row, self.asked.last_row)
        filled = ((number, row) for number, row in numbered if any(cell != "" and cell != " " for cell in row))
        last: list[tuple[int, list[Any]]] = []
        while chunk := dict(islice(filled, max(CHUNK_CELLS // self._sheet.width, 10))):
            cells = {c: [row[c] for row in chunk.values()] for c in labels | numbers}
            for c in labels - numbers:
                cells[c] = list(map(_text, cells[c]))
            last = [*last, *chunk.items()][-LAST_ROWS:]
            progress(min(last[-1][0] / self._sheet.height, 1))
            yield pd.DataFrame(cells, index=list(chunk), dtype=object)
        if not self.asked.last_row:
            check_totals({number: list(map(_text, row)) for number, row in last}, self.sample, self.names)
