"""Which reader a file needs, told from its first bytes rather than its name."""

from fourfold.dataset import Layout
from fourfold.errors import InputError
from fourfold.files.source import DataFile
from fourfold.files.table import Table
from fourfold.files.text import TextTable


def open_table(file: DataFile, layout: Layout) -> Table:
    start = file.start(4096)
    if not start:
        raise InputError(f"{file.name} is empty.")
    if start.startswith((b"\x1f\x8b", b"BZh9", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd")):
        raise InputError(f"{file.name} is compressed. Unpack it first.")
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from fourfold.files.workbook import WorkbookTable

        return WorkbookTable(file, layout)
    if start.startswith(b"PAR1") and b"\0" in start:
        from fourfold.files.parquet import ParquetTable

        return ParquetTable(file, layout)
    return TextTable(file, layout)
