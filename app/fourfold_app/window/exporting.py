"""Writing files from the window, off its thread."""

import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import BinaryIO

from PySide6.QtWidgets import QFileDialog, QWidget

from fourfold import InputError
from fourfold.analysis.analyse import finish
from fourfold.analysis.results import Results
from fourfold.atomic_write import write_files
from fourfold.parallel import Progress
from fourfold.project.protection import protect_data
from fourfold.reading.source import DataFile, Stamp
from fourfold.report.contents import Report, build_report, with_options
from fourfold.report.writers.listings import Listing, write_listings
from fourfold_app.outputs import FORMATS, Content, Format, drawing, report_bytes
from fourfold_app.plots.images import KINDS
from fourfold_app.state.document import Document
from fourfold_app.state.jobs import Job
from fourfold_app.state.preferences import Preferences
from fourfold_app.widgets.controls import ask, complain

FILTERS = {form.suffix: form.name for form in FORMATS.values()} | KINDS | {"fourfold": "Fourfold project"}


def ask_target(parent: QWidget, name: str, suffix: str) -> Path | None:
    preferences = Preferences()
    dialog = QFileDialog(
        parent, "Save as", preferences.text("folder", str(Path.home())), f"{FILTERS[suffix]} (*.{suffix})"
    )
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(re.sub(r'[\\/:*?"<>|]', "", name)[:100] + f".{suffix}")
    chosen = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    if not chosen:
        return None
    preferences.setValue("folder", str(chosen.parent))
    return with_suffix(parent, chosen, suffix)


def with_suffix(parent: QWidget, chosen: Path, suffix: str) -> Path | None:
    """The file dialog takes the ".2" of "study v1.2" for a suffix, so it neither adds ours nor asks about that file."""
    if chosen.suffix.lower() == f".{suffix}":
        return chosen
    path = chosen.with_name(f"{chosen.name}.{suffix}")
    if os.path.lexists(path) and ask(parent, f"{path.name} already exists. Replace it?", "Replace") is None:
        return None
    return path


def suggested_name(document: Document, what: str = "") -> str:
    project = document.project
    data = project.frame.name if project.source == "file" and project.frame else "Fourfold"
    source = document.path.name if document.path else data
    return f"{Path(source).stem} {what}".strip()


def write(
    document: Document,
    path: Path,
    writer: Callable[[BinaryIO, Progress], object],
    then: Callable[[Stamp], object] = lambda _: None,
    after: Job | None = None,
) -> Job:
    """`after` is an earlier write that must land first."""
    window, project = document.window, document.project

    def fill(progress: Progress, stream: BinaryIO) -> None:
        writer(stream, progress)
        # The last chance for Cancel to keep the earlier file.
        progress(1)

    def work(progress: Progress) -> Stamp:
        if after:
            after.ended.wait()
        protect_data(path, project)
        write_files({path: partial(fill, progress)})
        return DataFile.at(path).stamp()

    def done(stamp: Stamp) -> None:
        document.said.emit(f"Saved {path.name}")
        then(stamp)

    return document.jobs.start(f"Writing {path.name}", work, done, partial(complain, window), writes=True)


def require_results(document: Document) -> None:
    """Refuses to export while what is on show is not what was entered."""
    project = document.project
    document.require_valid_entries()
    for mistake in project.typed.read()[1].values() if project.source != "file" else ():
        raise InputError(f"Correct the marked entry first. {mistake}")
    if not document.analysis.classifiers and not document.analysis.pending:
        raise document.analysis.problem or InputError(
            "There is nothing to export yet. Complete the counts or open a file."
        )


def completer(document: Document) -> Callable[[Progress], Results]:
    """Work for another thread that completes the analysis as it stands now."""
    return partial(finish, document.project, document.store.copy())


def export_figures(parent: QWidget, document: Document, form: Format) -> None:
    """In a format that has every figure, and so nothing to choose."""
    if path := ask_target(parent, suggested_name(document, "report"), form.suffix):
        complete = completer(document)
        write(document, path, lambda stream, progress: stream.write(report_bytes(form, complete(progress))))


def export_listing(parent: QWidget, document: Document, listing: Callable[[Progress], Listing], what: str) -> None:
    if path := ask_target(parent, suggested_name(document, what), "csv"):
        write(document, path, lambda stream, progress: write_listings([listing(progress)], stream, progress))


def export_document(
    document: Document, form: Format, path: Path, complete: Callable[[Progress], Results] | None = None
) -> None:
    """`complete` spares completing the analysis again."""
    options, failed, label = vars(document.project.report), partial(complain, document.window), f"Writing {path.name}"
    results = complete or completer(document)

    def save(content: Content) -> None:
        write(document, path, lambda stream, _: stream.write(content()))

    def draw(report: Report) -> None:
        document.jobs.start(label, drawing(form, report), save, failed, writes=True)

    document.jobs.start(
        label, lambda progress: build_report(with_options(results(progress), **options)), draw, failed, writes=True
    )
