"""What a workbook's own XML says and calamine does not: hidden rows, formulas with no value, and how far it reaches."""

import io
import re
import zipfile
from dataclasses import dataclass, field
from xml.etree import ElementTree

from fourfold.errors import InputError
from fourfold.reading.source import DataFile

MAX_UNPACKED = 1_000_000_000
MAX_CELLS = 50_000_000
Span = tuple[tuple[int, int], tuple[int, int]]
"""The first and the last cell of a merged range, each as its row and its column counted from 0."""

_CELL = rb'<c r="([A-Z]{1,3})(\d{1,9})"'
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


@dataclass
class Markup:
    hidden_rows: int = 0
    uncalculated: list[Span] = field(default_factory=list)
    merged: list[Span] | None = None
    """None where calamine can tell."""


def unpacked(file: DataFile) -> io.BytesIO:
    """The same archive, written afresh. Calamine refuses one whose two records of a member's time differ."""
    with file.open() as stream, zipfile.ZipFile(stream) as archive, zipfile.ZipFile(copy := io.BytesIO(), "w") as fresh:
        if (size := sum(member.file_size for member in archive.infolist())) > MAX_UNPACKED:
            raise InputError(f"{file.name} unpacks to {size / 1e9:.1f} GB. The limit is 1 GB; save the sheet as CSV.")
        for name in dict.fromkeys(archive.namelist()):
            fresh.writestr(name, archive.read(name))
    copy.seek(0)
    return copy


def _place(letters: bytes, digits: bytes) -> tuple[int, int]:
    return int(digits) - 1, sum((letter - 64) * 26**power for power, letter in enumerate(letters[::-1])) - 1


def _refuse_far_cells(xml: bytes, sheet: str) -> None:
    """A sheet is loaded as one full rectangle. Cells that have only a colour do not count towards it."""
    declared = re.search(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"', xml[:4096])
    corner = _place(declared[1], declared[2]) if declared else (0, 0)
    if (corner[0] + 1) * (corner[1] + 1) <= MAX_CELLS:
        return
    filled = re.findall(_CELL + rb"[^>/]*><(?:v|is|f)\b", xml)
    letters = max((letters for letters, _ in filled), key=lambda letters: (len(letters), letters), default=b"A")
    digits = max((digits for _, digits in filled), key=int, default=b"1")
    row, column = _place(letters, digits)
    if (row + 1) * (column + 1) > MAX_CELLS:
        raise InputError(
            f'The sheet "{sheet}" reaches cell {(letters + digits).decode()}, past the limit of {MAX_CELLS:,} cells. '
            "Delete the stray cells, or save the table as CSV."
        )


def _excel(archive: zipfile.ZipFile, sheet: str) -> Markup:
    listed = next(
        s
        for s in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        if s.get("name") == sheet
    )
    relation = next(value for name, value in listed.attrib.items() if name.endswith("}id"))
    relations = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(each.get("Target", "") for each in relations if each.get("Id") == relation)
    xml = archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
    _refuse_far_cells(xml, sheet)
    markup = Markup()
    if b'hidden="' in xml:
        markup.hidden_rows = len(re.findall(rb'<row [^>]*hidden="(?:1|true)"[^>]*(?<!/)><c', xml))
    if b"<f" in xml:
        # A formula that gave the empty text is marked as having given text.
        valueless = _CELL + rb'(?![^>]*t="str")[^>]*><f(?:[^>]*/>|[^>]*>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
        markup.uncalculated = [(_place(*cell),) * 2 for cell in re.findall(valueless, xml)]
    return markup


def _open_document(archive: zipfile.ZipFile, sheet: str) -> Markup:
    xml, merged = archive.read("content.xml"), list[Span]()
    markup = Markup(merged=merged)
    if b"-spanned" not in xml and b"table:visibility" not in xml:
        return markup

    def count(element: ElementTree.Element, name: str) -> int:
        return int(element.get(f"{_TABLE}number-{name}", 1))

    table = next(t for t in ElementTree.fromstring(xml).iter(f"{_TABLE}table") if t.get(f"{_TABLE}name") == sheet)
    r = 0
    for row in table.iter(f"{_TABLE}table-row"):
        if row.get(f"{_TABLE}visibility", "visible") != "visible" and "".join(row.itertext()):
            markup.hidden_rows += count(row, "rows-repeated")
        c = 0
        for cell in row:
            last = r + count(cell, "rows-spanned") - 1, c + count(cell, "columns-spanned") - 1
            if last != (r, c):
                merged.append(((r, c), last))
            c += count(cell, "columns-repeated")
        r += count(row, "rows-repeated")
    return markup


def markup_of(content: io.BytesIO, sheet: str) -> Markup:
    """Empty for the binary formats."""
    if bytes(content.getbuffer()[:2]) != b"PK":
        return Markup()
    with zipfile.ZipFile(content) as archive:
        if "content.xml" in archive.namelist():
            return _open_document(archive, sheet)
        return _excel(archive, sheet) if "xl/workbook.xml" in archive.namelist() else Markup()
