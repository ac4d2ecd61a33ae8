"""The files behind a table: reading them again, finding them for a saved project, and joining further ones."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFileDialog, QWidget

from fourfold import InputError
from fourfold.parallel import Progress
from fourfold.project.design import Design
from fourfold.project.origin import Layout, Origin
from fourfold.reading.source import DataFile
from fourfold.sentences import quoted
from fourfold_app.state.document import Document
from fourfold_app.state.preferences import Preferences
from fourfold_app.widgets.controls import Dialog, ask, choice, complain, label, show_text
from fourfold_app.widgets.layouts import column, form
from fourfold_app.widgets.shield import shielded

if TYPE_CHECKING:
    from fourfold.reading.frame import Frame

DATA_SUFFIXES = "csv tsv txt tab dat gz jsonl ndjson xlsx xlsm xls ods parquet sav zsav dta sas7bdat xpt"
OPENABLE = (
    f"Data and projects ({' '.join(f'*.{suffix}' for suffix in DATA_SUFFIXES.split())} *.fourfold);;All files (*)"
)


def ask_source(parent: QWidget, title: str) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, Preferences().text("folder", str(Path.home())), OPENABLE)
    return Path(name) if name else None


def read_like(files: Sequence[DataFile], origin: Origin, design: Design, progress: Progress) -> Frame:
    """These files, read and put together as before. It is refused if a column of the design has gone."""
    # Imported on the worker, since loading Arrow would stall the window.
    from fourfold.reading.formats import open_frame
    from fourfold.sample.derive import wanted_for
    from fourfold.sample.reshaping import reshaped

    frames = [open_frame(file, record.layout) for file, record in zip(files, origin.files, strict=True)]
    frame = reshaped(frames, origin, progress)
    if gone := [name for name in design.columns if name not in frame.names]:
        raise InputError(f"{frame.name} has no column {quoted(gone)}, which the analysis uses.")
    frame.load(wanted_for(frame, design), progress)
    return frame


def reload(document: Document, layout: Layout | None = None) -> None:
    """Reads the files again as an edit. For a saved project it asks where they are, which brings back every column."""
    if not (old := document.project.frame) or old.origin.typed:
        return
    files, origin = list(old.files), old.origin
    for record in origin.files[len(files) :]:
        if not (path := ask_source(document.window, f"Find {record.name}")):
            return
        files.append(DataFile(path.name, path))
    if layout:
        origin = replace(origin, file=replace(origin.file, layout=layout))

    def done(frame: Frame) -> None:
        changed = [a.name for a, b in zip(frame.origin.files, old.origin.files, strict=True) if a.sha256 != b.sha256]
        question = f"{quoted(changed)} is not as it was when the project was saved, so the results may change."
        if changed and not old.files and not ask(document.window, question, "Use it"):
            return
        if document.project.frame is old:
            document.edit(document.project.with_frame(frame, document.project.design))

    work = partial(read_like, files, origin, document.project.design)
    document.jobs.start(f"Reading {files[0].name}", work, done, partial(complain, document.window))


def _opened(first: Frame, path: Path, _: Progress) -> tuple[Frame, list[str]]:
    from fourfold.reading.formats import open_frame
    from fourfold.sample.proposal import shared_keys

    second = open_frame(DataFile.at(path))
    if not (keys := shared_keys(first, second)):
        wanted = f'the key "{first.origin.key}"' if first.origin.key else f"a column name with {first.name}"
        raise InputError(f"{second.name} does not share {wanted}. Its columns are {quoted(list(second.names))}.")
    return second, keys


def _joined(first: Frame, second: Frame, key: str, design: Design, progress: Progress) -> tuple[Frame, Design]:
    from fourfold.sample.proposal import after_joining
    from fourfold.sample.reshaping import JoinedFrame

    frame = JoinedFrame(first, second, key, progress)
    # Until now the rows went by their numbers, and from now on they go by the key.
    positions = ((each, first.position_of(each.place)) for each in design.corrections)
    corrections = tuple(replace(each, place=frame.places([at])[0]) for each, at in positions if at is not None)
    return frame, after_joining(frame, replace(design, corrections=corrections))


class JoinDialog(Dialog):
    def __init__(self, document: Document, first: Frame, second: Frame, keys: list[str]) -> None:
        super().__init__(document.window, f"Join {second.name}")
        self._document, self._frames = document, (first, second)
        self.key = choice("Key", ((name, name) for name in keys), lambda _: self.problem.hide())
        self.problem = label(wrap=True, tone="error")
        self.problem.hide()
        about = label(
            f"The columns of {second.name} are added to the rows that have the same key. Rows that are in only one "
            "file are left out and counted.",
            wrap=True,
        )
        self.setLayout(
            column(about, form(("Key", self.key)), self.problem, self.buttons("Join"), margin=14, spacing=10)
        )
        self.setMinimumWidth(420)

    def _done(self, found: tuple[Frame, Design]) -> None:
        document = self._document
        super().accept()
        document.edit(document.project.with_frame(*found))

    def _failed(self, error: Exception) -> None:
        show_text(self.problem, error.message if isinstance(error, InputError) else "")

    @shielded
    def accept(self) -> None:
        work = partial(_joined, *self._frames, self.key.currentData(), self._document.project.design)
        job = self._document.jobs.start("Joining", work, self._done, self._failed)
        self.finished.connect(lambda _: job.cancel())


def join(document: Document) -> None:
    if not (first := document.project.frame) or not (path := ask_source(document.window, "Join a file")):
        return

    def done(found: tuple[Frame, list[str]]) -> None:
        if document.project.frame is first:
            JoinDialog(document, first, *found).open()

    job = document.jobs.start(
        f"Reading {path.name}", partial(_opened, first, path), done, partial(complain, document.window)
    )
    document.destroyed.connect(job.cancel)


def _appended(first: Frame, file: DataFile, design: Design, progress: Progress) -> Frame:
    from fourfold.reading.formats import open_frame
    from fourfold.sample.derive import wanted_for
    from fourfold.sample.reshaping import appended_to

    frame = appended_to(first, open_frame(file), progress)
    frame.load(wanted_for(frame, replace(design, validation=None)), progress)
    return frame


def add_validation_file(document: Document, file: DataFile) -> None:
    """It takes the place of any other validation rows."""
    old = document.project.frame
    assert old
    first = old.parts[0] if old.origin.appended else old

    def done(frame: Frame) -> None:
        if document.project.frame is old and frame.origin.appended:
            design = replace(document.project.design, validation=frame.origin.appended.condition)
            document.edit(document.project.with_frame(frame, design))

    work = partial(_appended, first, file, document.project.design)
    job = document.jobs.start(f"Reading {file.name}", work, done, partial(complain, document.window))
    document.destroyed.connect(job.cancel)


def choose_validation_file(document: Document) -> None:
    if path := ask_source(document.window, "Open the validation file"):
        add_validation_file(document, DataFile(path.name, path))


def remove_validation_file(document: Document) -> None:
    frame, design = document.project.frame, document.project.design
    assert frame and frame.origin.appended
    if not frame.parts:
        return complain(
            document.window, InputError("The project holds both files' rows. Choose Reload to find the files first.")
        )
    second = frame.origin.appended
    design = replace(
        design,
        validation=None,
        filters=tuple(each for each in design.filters if each.column != second.column),
        groupings=tuple(each for each in design.groupings if each.column != second.column),
        corrections=tuple(each for each in design.corrections if not each.place.endswith(f" of {second.file.name}")),
        kept=tuple(name for name in design.kept if name != second.column),
    )
    return document.edit(document.project.with_frame(frame.parts[0], design))
