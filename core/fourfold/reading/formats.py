"""Which reader a file needs, told from its first bytes rather than its name."""

import re

from fourfold.errors import InputError
from fourfold.project.origin import Layout
from fourfold.reading.frame import FileFrame
from fourfold.reading.source import DataFile

_STATISTICAL = rb"\$FL[23]|<stata_dta>|[\x6e-\x73][\x01\x02]\x01|\x00{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB"
_WEB_PAGE = rb"(?i)(\xef\xbb\xbf)?\s*(<(!doctype|html|table|head|meta|style|div|\?xml)\b|MIME-Version:)"


def open_frame(file: DataFile, layout: Layout = Layout()) -> FileFrame:
    """Each reader is imported only when it is needed, since their libraries are slow to load."""
    file = file.as_it_is_now()
    with file.open() as packed, file.unpacked(packed) as stream:
        start = stream.read(4096)
    if not start:
        raise InputError(f"{file.name} is empty.")
    if re.match(_WEB_PAGE, start):
        raise InputError(f"{file.name} is a web page or XML, not a table. Open it in Excel and save it as xlsx or CSV.")
    if re.match(rb'(\xef\xbb\xbf)?\s*\{\s*"', start):
        from fourfold.reading.arrow_tables import JsonLinesFrame

        return JsonLinesFrame(file, layout)
    if re.match(rb"\s*\[\s*\{", start):
        raise InputError(f"{file.name} is one JSON array. Save it as JSON Lines, with one object on each line.")
    is_workbook, is_parquet = (
        start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")),
        start.startswith(b"PAR1") and b"\0" in start,
    )
    is_binary = is_workbook or is_parquet or re.match(_STATISTICAL, start)
    if start.startswith((b"BZh9", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd")) or (is_binary and file.start(4) != start[:4]):
        raise InputError(f"{file.name} is compressed. Unpack it first: only text is read through gzip.")
    if is_workbook:
        from fourfold.reading.workbook import WorkbookFrame

        return WorkbookFrame(file, layout)
    if is_parquet:
        from fourfold.reading.arrow_tables import ParquetFrame

        return ParquetFrame(file, layout)
    if is_binary:
        from fourfold.reading.statistical import StatisticalFrame

        return StatisticalFrame(file, layout)
    from fourfold.reading.text import TextFrame

    return TextFrame(file, layout)
