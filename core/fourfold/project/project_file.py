"""The `.fourfold` file: a zip of `project.json` and NumPy arrays. The format is in docs/data-files.md."""

import zipfile
import zlib
from dataclasses import dataclass, fields, replace
from tokenize import TokenError
from typing import TYPE_CHECKING, Any, BinaryIO

import msgspec
import numpy as np

from fourfold.errors import InputError
from fourfold.limits import MAX_CLASSIFIERS, MAX_STUDIES
from fourfold.parallel import Progress, unwatched
from fourfold.project import parsing
from fourfold.project.design import DECIMALS, PER_SUBJECT, Grain, Joining
from fourfold.project.origin import Origin
from fourfold.project.project import Entered, Project
from fourfold.project.requirements import parse_requirement
from fourfold.project.settings import SETTINGS
from fourfold.project.stored_table import StoredColumn, read_array, read_cells, require, write_array, write_cells
from fourfold.project.typed import MAX_CATEGORIES
from fourfold.reading.source import DataFile

if TYPE_CHECKING:
    from fourfold.reading.frame import Frame

SUFFIX = ".fourfold"
FORMAT, VERSION = "fourfold-project", 2
MANIFEST, TABLE = "project.json", "table.json"
MAX_MANIFEST = 20_000_000
_DAMAGE = (
    zipfile.BadZipFile,
    TokenError,
    zlib.error,
    msgspec.DecodeError,
    ValueError,
    KeyError,
    EOFError,
    RuntimeError,
)


@dataclass(frozen=True)
class _Envelope:
    format: str
    version: int


@dataclass(frozen=True)
class _Manifest(_Envelope):
    project: Entered


@dataclass(frozen=True)
class _Table:
    origin: Origin
    columns: tuple[StoredColumn, ...]


def _parts(entered: Entered) -> dict[str, Any]:
    return {each.name: getattr(entered, each.name) for each in fields(Entered)}


def _json(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value))


def manifest_of(project: Project) -> bytes:
    """All of a project but its table."""
    return _json(_Manifest(FORMAT, VERSION, Entered(**_parts(project))))


def saved_columns(project: Project) -> tuple[str, ...]:
    """Those that the design uses or keeps, in the table's order. A typed sheet has no file to go back to."""
    if not (frame := project.frame):
        return ()
    from fourfold.sample.subjects import noticed

    used = {*project.design.columns, frame.origin.key, *noticed(frame, project.design)}
    return tuple(name for name in frame.names if name in used or frame.origin.typed) or frame.names[:1]


def _write_table(archive: zipfile.ZipFile, project: Project, progress: Progress) -> None:
    from fourfold.sample.derive import wanted_for

    frame, names = project.frame, saved_columns(project)
    assert frame
    numeric = wanted_for(frame, project.design)
    by_value = {each.column for each in project.design.groupings if each.grain is not Grain.BANDS}
    by_value.add(project.design.fold)
    columns = frame.load({name: numeric.get(name, False) and name not in by_value for name in names}, progress)
    origin = replace(frame.origin, unsaved=frame.origin.unsaved + len(frame.names) - len(names))
    archive.writestr(TABLE, _json(_Table(origin, tuple(StoredColumn.of(*column) for column in columns.items()))))
    write_array(archive, "rows", frame.rows)
    for number, cells in enumerate(columns.values()):
        write_cells(archive, number, cells)
        progress((number + 1) / len(columns))


def write_project(project: Project, stream: BinaryIO, progress: Progress = unwatched) -> None:
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(MANIFEST, manifest_of(project))
        if project.frame:
            _write_table(archive, project, progress)


def is_project(file: DataFile) -> bool:
    start = file.start(64)
    return file.name.lower().endswith(SUFFIX) or (start.startswith(b"PK") and MANIFEST.encode() in start)


def _text(archive: zipfile.ZipFile, name: str) -> bytes:
    require(archive.getinfo(name).file_size <= MAX_MANIFEST, "settings")
    return archive.read(name)


def _read_table(archive: zipfile.ZipFile, progress: Progress) -> Frame:
    from fourfold.reading.frame import MemoryFrame

    table, rows = msgspec.json.decode(_text(archive, TABLE), type=_Table), read_array(archive, "rows", np.uint32)
    columns = {}
    for number, stored in enumerate(table.columns):
        columns[stored.name] = read_cells(archive, number, stored, len(rows))
        progress((number + 1) / len(table.columns))
    return MemoryFrame(table.origin, rows, columns)


def _check(project: Project) -> None:
    design, frame = project.design, project.frame
    require(
        0 < len(project.tables) <= MAX_CLASSIFIERS and all(len(table.cells) == 4 for table in project.tables), "tables"
    )
    require(len(project.paired.cells) == 8, "paired counts")
    require(
        len(project.studies.rows) <= MAX_STUDIES and all(len(row.cells) == 4 for row in project.studies.rows), "studies"
    )
    require(len(project.ratings.rows) <= MAX_CATEGORIES, "ratings")
    require(set(design.classifiers) <= {options.column for options in project.column_options} - {""}, "classifiers")
    require({*design.columns, frame.origin.key if frame else ""} <= {*(frame.names if frame else ()), ""}, "columns")
    require(all(bool(each.edges) == (each.grain is Grain.BANDS) for each in design.groupings), "groups")
    require(project.look.is_sound, "styles")
    require(design.per_subject in ("", *PER_SUBJECT), "subjects")
    require(design.decimal in ("", *DECIMALS.values()), "decimal marks")
    for name, setting in SETTINGS.items():
        if (value := getattr(project.settings, name)) is not None and not setting.is_switch:
            setting.parse(setting.write(value))
    for cutoff in (project.rule, *(options.cutoff for options in (project.rating_options, *project.column_options))):
        parsing.parse_cutoff(cutoff or project.rule)
    for options in (project.rating_options, *project.column_options):
        parsing.parse_bands(options.bands or parsing.QUARTILES)
        for cutoff in options.zones or ():
            parsing.parse_cutoff(cutoff)
    for text in project.requirements:
        parse_requirement(text)
    joined = {name for each in design.joint_calls for name in each.members}
    require(
        joined <= {*design.scored, *design.predicted} and all(each.members for each in design.combinations),
        "combinations",
    )
    require(all(kind is not Joining.FORMULA for _, kind in project.paired.joint), "combinations")


def _read(archive: zipfile.ZipFile, version: int, text: bytes, progress: Progress) -> Project:
    if version == 1:
        from fourfold.project.format_1 import migrated

        return migrated(archive, text, progress)
    entered = msgspec.json.decode(text, type=_Manifest).project
    return Project(**_parts(entered), frame=_read_table(archive, progress) if len(archive.namelist()) > 1 else None)


def read_project(file: DataFile, progress: Progress = unwatched, edits: bytes | None = None) -> Project:
    """`edits` is a later manifest for the same table, as crash recovery keeps."""
    with file.open() as stream:
        try:
            with zipfile.ZipFile(stream) as archive:
                text = edits or _text(archive, MANIFEST)
                envelope = msgspec.json.decode(text, type=_Envelope)
                require(envelope.format == FORMAT and envelope.version >= 1, "contents")
                if envelope.version <= VERSION:
                    _check(project := _read(archive, envelope.version, text, progress))
                    return project
        except _DAMAGE as error:
            cause = str(error).strip("\"'")
            raise InputError(f"{file.name} is damaged or is not a Fourfold project ({cause}).") from error
    raise InputError(
        f"{file.name} was saved by a newer Fourfold (format {envelope.version}). Update Fourfold to open it."
    )
