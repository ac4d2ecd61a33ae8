"""Which reader a file needs, told from its first bytes rather than its name."""

from fourfold.errors import InputError
from fourfold.reading.source import DataFile
from fourfold.reading.table import Table
from fourfold.reading.text import TextTable
from fourfold.sample.dataset import Layout


def open_table(file: DataFile, layout: Layout) -> Table:
    start = file.start(4096)
    if not start:
        raise InputError(f"{file.name} is empty.")
    if start.startswith((b"\x1f\x8b", b"BZh9", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd")):
        raise InputError(f"{file.name} is compressed. Unpack it first.")
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from fourfold.reading.workbook import WorkbookTable

        return WorkbookTable(file, layout)
    if start.startswith(b"PAR1") and b"\0" in start:
        from fourfold.reading.parquet import ParquetTable

        return ParquetTable(file, layout)
    return TextTable(file, layout)
