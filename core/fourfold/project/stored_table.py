"""The columns inside a project file, as NumPy arrays."""

import zipfile
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from fourfold.limits import MAX_ROWS

if TYPE_CHECKING:
    from fourfold.reading.cells import Cells


@dataclass(frozen=True)
class StoredColumn:
    """What a column has beside its arrays."""

    name: str
    has_numbers: bool
    has_words: bool
    marks: tuple[str, ...] = ()
    point_presumed: bool = False
    absent: tuple[tuple[str, str], ...] = ()

    @staticmethod
    def of(name: str, cells: Cells) -> StoredColumn:
        marks, absent = tuple(sorted(cells.marks)), tuple(cells.absent.items())
        return StoredColumn(
            name, cells.numbers is not None, cells.codes is not None, marks, cells.point_presumed, absent
        )


def require(holds: object, what: str) -> None:
    if not holds:
        raise ValueError(f"its {what} are not valid")


def write_array(archive: zipfile.ZipFile, name: str, values: Any) -> None:
    with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
        np.lib.format.write_array(member, values, version=(1, 0), allow_pickle=False)


def read_array(archive: zipfile.ZipFile, name: str, kind: Any, length: int | None = None) -> Any:
    """`kind` is a NumPy type or a family of them."""
    with archive.open(f"{name}.npy") as member:
        np.lib.format.read_magic(member)
        shape, _, stored = np.lib.format.read_array_header_1_0(member)
        require(
            np.issubdtype(stored, kind) and stored.isnative and len(shape) == 1 and length in (None, shape[0]), name
        )
        require(shape[0] * stored.itemsize <= min(archive.getinfo(f"{name}.npy").file_size, 200 * MAX_ROWS), name)
        member.seek(0)
        return np.lib.format.read_array(member, allow_pickle=False)


def write_cells(archive: zipfile.ZipFile, number: int, cells: Cells) -> None:
    if cells.numbers is not None:
        write_array(archive, f"numbers-{number}", cells.numbers)
    if cells.codes is not None:
        _, ends, text = cells.words.buffers()
        ends = np.frombuffer(ends, np.int64)[cells.words.offset :][: len(cells.words) + 1]
        write_array(archive, f"codes-{number}", cells.codes)
        write_array(archive, f"ends-{number}", ends - ends[0])
        write_array(archive, f"words-{number}", np.frombuffer(text or b"", np.uint8)[ends[0] : ends[-1]])


def read_cells(archive: zipfile.ZipFile, number: int, stored: StoredColumn, length: int) -> Cells:
    import pyarrow as pa

    from fourfold.reading.cells import NO_WORD, TEXT, Cells

    numbers = read_array(archive, f"numbers-{number}", np.float64, length) if stored.has_numbers else None
    codes, words = None, pa.nulls(0, TEXT)
    if stored.has_words:
        codes, ends = (
            read_array(archive, f"codes-{number}", np.signedinteger, length),
            read_array(archive, f"ends-{number}", np.int64),
        )
        text = read_array(archive, f"words-{number}", np.uint8)
        require(len(ends) and codes.min(initial=0) >= NO_WORD and codes.max(initial=NO_WORD) < len(ends) - 1, "words")
        words = pa.Array.from_buffers(TEXT, len(ends) - 1, [None, pa.py_buffer(ends), pa.py_buffer(text)])
        words.validate(full=True)
    require(set(stored.marks) <= set(".,"), "decimal marks")
    return Cells(
        length, numbers, codes, words, frozenset(stored.marks), False, stored.point_presumed, dict(stored.absent)
    )
