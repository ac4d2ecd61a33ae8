"""Projects of format 1, which held only the rows in use, already classed, with the positive ones first.

They become a frame of those rows and a design that says what the user had said, so that the estimates are the same
and the design still fits the data file.
"""

import math
import zipfile
from dataclasses import dataclass, replace
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa

from fourfold.limits import MAX_CLASSIFIERS
from fourfold.parallel import Progress
from fourfold.project.design import Confidence, Design, Grain, Grouping, Meaning, Role
from fourfold.project.design_options import DESIGN_OPTIONS
from fourfold.project.origin import FileRecord, Layout, LeftOut, Origin, Settled
from fourfold.project.project import Options, Project, ReportOptions, Source
from fourfold.project.settings import Settings
from fourfold.project.stored_table import read_array, require
from fourfold.project.typed import Ratings, TypedTable
from fourfold.reading.cells import TEXT, Cells
from fourfold.reading.frame import Frame, MemoryFrame
from fourfold.sample import confidence
from fourfold.sample.account import listed_places
from fourfold.sample.groups import MOST_NUMBERED_GROUPS
from fourfold.sample.missing_codes import suspect_codes
from fourfold.sample.proposal import propose
from fourfold.sample.reshaping import CELL, CLASS, SCORE, by_class_columns
from fourfold.sentences import exact

CALLS = ("negative call", "positive call")


@dataclass(frozen=True)
class _Layout(Layout):
    decimal: str = ""


@dataclass(frozen=True)
class _Choices:
    truth: str
    count: str
    group: str
    positive: tuple[str, ...]
    negative: tuple[str, ...]
    exclude: tuple[str, ...]
    class_columns: tuple[str, str] | None


@dataclass(frozen=True)
class _Marker:
    name: str
    predicted: bool
    below: float | None
    above: float | None
    indeterminate: tuple[int, int]


@dataclass(frozen=True)
class _LeftOut:
    reason: str
    positives: int
    negatives: int
    unknown: int
    first_rows: tuple[int, ...]

    def migrated(self) -> LeftOut:
        by_class = self.positives, self.negatives, self.unknown
        return LeftOut(
            self.reason, by_class, listed_places(list(map(str, self.first_rows)), sum(by_class) > len(self.first_rows))
        )


@dataclass(frozen=True)
class _About:
    name: str
    classes: tuple[str, str]
    markers: tuple[_Marker, ...]
    sha256: str
    size: int
    layout: _Layout
    choices: _Choices
    groups: tuple[str, ...]
    left_out: tuple[_LeftOut, ...]
    notices: tuple[str, ...]
    credit: str


@dataclass(frozen=True)
class _Typed:
    name: str
    cells: tuple[str, ...]
    by_size: bool


@dataclass(frozen=True)
class _Manifest:
    source: Source
    tables: tuple[_Typed, ...]
    classes: tuple[str, str]
    ratings: Ratings
    rating_options: Options
    file_options: tuple[Options, ...]
    settings: Settings
    report: ReportOptions
    about: _About | None
    split: int


def _labelled(codes: Any, words: tuple[str, ...]) -> Cells:
    require(codes.min() >= -1 and codes.max() < len(words), "labels")
    return Cells(len(codes), None, codes.astype(np.int8), pa.array(words, TEXT))


def _scores(marker: _Marker, values: Any) -> Cells:
    require(not np.isnan(values).any(), "scores")
    if marker.predicted:
        return _labelled(values, CALLS)
    cells = Cells(len(values), values, marks=frozenset("."))
    for limit, side, sign in ((marker.below, -math.inf, "<"), (marker.above, math.inf, ">")):
        if limit is not None:
            cells = cells.overwritten(values == math.nextafter(limit, side), [f"{sign}{exact(limit)}"])
    return cells


def _group_column(about: _About) -> str:
    """A column could be the group as well as the truth or a classifier, and its two sets of cells differ."""
    choices = about.choices
    taken = (choices.truth, choices.count, *(marker.name for marker in about.markers))
    return f"{choices.group} (group)" if choices.group in taken else choices.group


def _origin(about: _About) -> Origin:
    choices = about.choices
    truth = CLASS if choices.class_columns else choices.truth
    meanings = [Meaning(Role.POSITIVE, about.classes[0], truth), Meaning(Role.NEGATIVE, about.classes[1], truth)]
    for name in (marker.name for marker in about.markers if marker.predicted):
        meanings += [Meaning(Role.NEGATIVE, CALLS[0], name), Meaning(Role.POSITIVE, CALLS[1], name)]
    indeterminate = tuple((marker.name, marker.indeterminate) for marker in about.markers)
    own = about.layout
    layout = Layout(own.sheet, own.encoding, own.separator, own.header_row, own.last_row)
    return Origin(
        FileRecord(about.name, layout, about.sha256, about.size, about.credit),
        CELL if choices.class_columns else "",
        class_columns=choices.class_columns,
        # The groups give this one again.
        notices=tuple(text for text in about.notices if not text.endswith("in no group.")),
        settled=Settled(tuple(meanings), tuple(each.migrated() for each in about.left_out), indeterminate),
    )


def _frame(archive: zipfile.ZipFile, about: _About, split: int, progress: Progress) -> Frame:
    rows, choices = read_array(archive, "rows", np.uint32), about.choices
    require(0 < split < len(rows) and 0 < len(about.markers) <= MAX_CLASSIFIERS, "classes")
    if choices.class_columns:
        columns, order = by_class_columns(choices.class_columns, split, rows), np.arange(len(rows))
    else:
        columns, order = {choices.truth: _labelled(np.arange(len(rows)) >= split, about.classes)}, np.argsort(rows)
    for index, marker in enumerate(about.markers):
        name = SCORE if choices.class_columns else marker.name
        columns[name] = _scores(marker, read_array(archive, f"scores-{index}", np.float64, len(rows)))
        progress((index + 1) / len(about.markers))
    if choices.count:
        columns[choices.count] = Cells(len(rows), read_array(archive, "weights", np.float64, len(rows)))
    if about.groups:
        columns[_group_column(about)] = _labelled(read_array(archive, "groups", np.int8, len(rows)), about.groups)
    return MemoryFrame(_origin(about), rows[order], {name: cells.take(order) for name, cells in columns.items()})


def _design(about: _About, frame: Frame) -> Design:
    choices = about.choices
    scores, predicted = (tuple(m.name for m in about.markers if m.predicted == kind) for kind in (False, True))
    design = propose(frame) if choices.class_columns else Design(choices.truth, scores, predicted, choices.count)
    for option in ("positive", "negative", "exclude"):
        for text in getattr(choices, option):
            design = DESIGN_OPTIONS[option].apply(design, text, frame)
    # Leaving out a value of the group column only took its rows out of the groups.
    meanings = [m for m in design.meanings if m.column != _group_column(about) or not m.column]
    confidences = []
    for name in design.scores:
        values = frame.cells(name).numbers
        assert values is not None
        meanings += [Meaning(Role.KEEP, exact(code), name) for code in suspect_codes(values)]
        confidences += [Confidence(name)] if confidence.in_range(values) else []
    grain = Grain.EACH if len(about.groups) > MOST_NUMBERED_GROUPS else Grain.VALUES
    groupings = (Grouping(_group_column(about), grain),) if about.groups else ()
    return replace(
        design,
        meanings=tuple(meanings),
        confidences=tuple(confidences),
        groupings=groupings,
        decimal=about.layout.decimal,
    )


def migrated(archive: zipfile.ZipFile, text: bytes, progress: Progress) -> Project:
    old = msgspec.json.decode(text, type=_Manifest)
    project = Project(
        old.source,
        tuple(TypedTable(each.name, each.cells, "sizes" if each.by_size else "counts") for each in old.tables),
        classes=old.classes,
        ratings=old.ratings,
        rating_options=old.rating_options,
        settings=old.settings,
        report=old.report,
    )
    if old.about:
        require(len(old.file_options) == len(old.about.markers), "columns")
        frame = _frame(archive, old.about, old.split, progress)
        project = project.with_frame(frame, _design(old.about, frame))
        for index, own in enumerate(old.file_options):
            project = project.with_options(index, lower=own.lower, cutoff=own.cutoff, probabilities=own.probabilities)

    def following(options: Options) -> Options:
        return replace(options, cutoff="") if options.cutoff == project.rule else options

    return replace(
        project,
        source=old.source,
        rating_options=following(project.rating_options),
        column_options=tuple(map(following, project.column_options)),
    )
