"""The text of a small file of counts, so that it can be read as a paste is."""

from fourfold.errors import InputError
from fourfold.reading.pasting.lines import MOST_CHARACTERS
from fourfold.reading.source import DataFile
from fourfold.reading.text_file import find_encoding, first_text


def text_of(file: DataFile) -> str:
    """A workbook's table comes as if copied from it."""
    if not file.stamp()[0]:
        raise InputError(f"{file.name} is empty.")
    if file.stamp()[0] > 10 * MOST_CHARACTERS:
        raise InputError(f"{file.name} is too large to be a table of counts. Open it as data.")
    if file.start(2) in (b"PK", b"\xd0\xcf"):
        from fourfold.reading.workbook import sheet_text

        return sheet_text(file)
    return first_text(file, find_encoding(file, "")[0], 8 * MOST_CHARACTERS + 8)
