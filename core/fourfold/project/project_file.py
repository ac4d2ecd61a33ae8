"""The `.fourfold` file: a zip of `project.json` and NumPy arrays. The format is in docs/data-files.md."""

import zipfile
import zlib
from dataclasses import dataclass, replace
from typing import Any, BinaryIO

import msgspec
import numpy as np

from fourfold.errors import InputError
from fourfold.parallel import Progress, unwatched
from fourfold.project import parsing
from fourfold.project.project import Options, Project, ReportOptions, Settings, Source
from fourfold.project.typed import MAX_CATEGORIES, Ratings, TypedTable
from fourfold.reading.source import DataFile
from fourfold.sample.dataset import MAX_CLASSIFIERS, MAX_GROUPS, MAX_ROWS, About, Dataset
from fourfold.stats.curve.auc import AUC_INTERVALS
from fourfold.stats.table.counts import are_counts
from fourfold.stats.table.proportions import PROPORTION_METHODS

SUFFIX = ".fourfold"
FORMAT, VERSION = "fourfold-project", 1
MANIFEST = "project.json"
MAX_MANIFEST = 20_000_000


@dataclass(frozen=True)
class _Envelope:
    format: str
    version: int


@dataclass(frozen=True)
class _Manifest(_Envelope):
    source: Source
    tables: tuple[TypedTable, ...]
    classes: tuple[str, str]
    ratings: Ratings
    rating_options: Options
    file_options: tuple[Options, ...]
    settings: Settings
    report: ReportOptions
    about: About | None
    split: int


_SHARED = ("source", "tables", "classes", "ratings", "rating_options", "file_options", "settings", "report")


def manifest_of(project: Project) -> bytes:
    """All of a project but its arrays."""
    data, shared = project.dataset, {name: getattr(project, name) for name in _SHARED}
    manifest = _Manifest(FORMAT, VERSION, **shared, about=data.about if data else None, split=data.split if data else 0)
    return msgspec.json.format(msgspec.json.encode(manifest))


def write_project(project: Project, stream: BinaryIO, progress: Progress = unwatched) -> None:
    data = project.dataset
    arrays: dict[str, Any] = {}
    if data:
        arrays = {"rows": data.rows, "weights": data.weights, "groups": data.groups}
        arrays |= {f"scores-{index}": scores for index, scores in enumerate(data.scores)}
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(MANIFEST, manifest_of(project))
        for done, (name, values) in enumerate(arrays.items(), 1):
            if values is not None:
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    np.lib.format.write_array(member, values, version=(1, 0), allow_pickle=False)
            progress(done / len(arrays))


def is_project(file: DataFile) -> bool:
    start = file.start(64)
    return file.name.lower().endswith(SUFFIX) or (start.startswith(b"PK") and MANIFEST.encode() in start)


def _require(holds: object, what: str) -> None:
    if not holds:
        raise ValueError(f"its {what} are not valid")


def _array(archive: zipfile.ZipFile, name: str, dtype: Any, length: int | None = None) -> Any:
    with archive.open(f"{name}.npy") as member:
        np.lib.format.read_magic(member)
        shape, _, stored = np.lib.format.read_array_header_1_0(member)
        _require(stored == dtype and len(shape) == 1 and shape[0] <= 2 * MAX_ROWS and length in (None, shape[0]), name)
        member.seek(0)
        return np.lib.format.read_array(member, allow_pickle=False)


def _dataset(archive: zipfile.ZipFile, about: About, split: int, progress: Progress) -> Dataset:
    _require(0 < len(about.markers) <= MAX_CLASSIFIERS and len(about.groups) <= MAX_GROUPS, "columns")
    rows = _array(archive, "rows", np.uint32)
    _require(0 < split < len(rows), "classes")
    scores = []
    for index in range(len(about.markers)):
        scores.append(_array(archive, f"scores-{index}", np.float64, len(rows)))
        _require(not np.isnan(scores[-1]).any(), "scores")
        progress(len(scores) / len(about.markers))
    weights = _array(archive, "weights", np.float64, len(rows)) if about.choices.count else None
    if weights is not None:
        _require(are_counts(weights).all() and weights[:split].any() and weights[split:].any(), "frequencies")
    groups = _array(archive, "groups", np.int8, len(rows)) if about.groups else None
    _require(groups is None or -1 <= groups.min() <= groups.max() < len(about.groups), "groups")
    return Dataset(about, split, tuple(scores), rows, weights, groups)


def _check(manifest: _Manifest) -> None:
    settings, tables = manifest.settings, manifest.tables
    _require(0 < len(tables) <= MAX_CLASSIFIERS and all(len(table.cells) == 4 for table in tables), "tables")
    _require(len(manifest.ratings.rows) <= MAX_CATEGORIES, "ratings")
    _require(len(manifest.file_options) == len(manifest.about.markers if manifest.about else ()), "columns")
    _require(settings.interval in PROPORTION_METHODS and settings.auc_interval in AUC_INTERVALS, "methods")
    _require(settings.seed >= 0 and (settings.prevalence is None or 0 < settings.prevalence < 1), "settings")
    _require(not settings.partial or 0 <= settings.partial.low < settings.partial.high <= 1, "settings")
    parsing.parse_level(repr(settings.level))
    parsing.parse_resamples(str(settings.resamples))
    for options in (manifest.rating_options, *manifest.file_options):
        parsing.parse_cutoff(options.cutoff)


def read_project(file: DataFile, progress: Progress = unwatched, edits: bytes | None = None) -> Project:
    """`edits` is a later manifest for the same arrays, as crash recovery keeps."""
    with file.open() as stream:
        try:
            with zipfile.ZipFile(stream) as archive:
                _require(archive.getinfo(MANIFEST).file_size <= MAX_MANIFEST, "settings")
                text = edits or archive.read(MANIFEST)
                envelope = msgspec.json.decode(text, type=_Envelope)
                _require(envelope.format == FORMAT and envelope.version >= 1, "contents")
                if envelope.version <= VERSION:
                    _check(manifest := msgspec.json.decode(text, type=_Manifest))
                    dataset = _dataset(archive, manifest.about, manifest.split, progress) if manifest.about else None
                    return replace(Project(dataset=dataset), **{name: getattr(manifest, name) for name in _SHARED})
        except (
            zipfile.BadZipFile,
            zlib.error,
            msgspec.DecodeError,
            ValueError,
            KeyError,
            EOFError,
            RuntimeError,
        ) as error:
            cause = str(error).strip("\"'")
            raise InputError(f"{file.name} is damaged or is not a Fourfold project ({cause}).") from error
    raise InputError(
        f"{file.name} was saved by a newer Fourfold (format {envelope.version}). Update Fourfold to open it."
    )
