"""Opening and saving: everything that replaces the current work, and so must ask first."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QMessageBox

from fourfold import InputError
from fourfold.parallel import Progress
from fourfold.project.project import Project
from fourfold.project.project_file import is_project, read_project, write_project
from fourfold.reading.source import DataFile, Stamp
from fourfold.sample.dataset import Choices, Dataset, Layout
from fourfold.samples import SAMPLE_FILES, SAMPLES
from fourfold_app.importer.dialog import ImportDialog
from fourfold_app.state.document import Document
from fourfold_app.state.jobs import Job
from fourfold_app.state.preferences import Preferences, Recent
from fourfold_app.state.recovery import Recovery, abandoned
from fourfold_app.widgets.controls import ask, complain, message_box
from fourfold_app.window import exporting

OPENABLE = (
    "Data and projects (*.csv *.tsv *.txt *.tab *.dat *.xlsx *.xlsm *.xls *.ods *.parquet *.fourfold);;All files (*)"
)
Button = QMessageBox.StandardButton
SAVE_AS, REPLACE = "Save as…", "Replace"


def _read(file: DataFile, layout: Layout, choices: Choices, progress: Progress) -> Dataset:
    from fourfold.reading.formats import open_table
    from fourfold.sample.importing import build_dataset

    return build_dataset(open_table(file, layout), choices, progress)


class FileCommands:
    def __init__(self, document: Document, preferences: Preferences) -> None:
        self._document, self._window, self._preferences = document, document.window, preferences
        self.recovery = Recovery(document)
        self._opening: Job | None = None
        self._saving: Job | None = None
        self._given_up: Project | None = None

    def _complain(self, error: Exception) -> None:
        complain(self._window, error)

    def _start(
        self,
        label: str,
        work: Callable[[Progress], Any],
        done: Callable[[Any], object],
        failed: Callable[[Exception], object] | None = None,
    ) -> None:
        """Only the latest request to open something counts."""
        if self._opening:
            self._opening.cancel()
        self._opening = self._document.jobs.start(label, work, done, failed or self._complain)

    def when_safe(self, proceed: Callable[[], object]) -> None:
        """Goes on once unsaved work has been saved or given up, and not if the user cancels or the save fails."""
        if not self._document.modified:
            proceed()
            return
        box = message_box(self._window, QMessageBox.Icon.Question, "Save your changes first?")
        box.setStandardButtons(Button.Save | Button.Discard | Button.Cancel)
        box.setDefaultButton(Button.Save)
        answer = box.exec()
        box.deleteLater()
        if answer == Button.Discard:
            proceed()
        elif answer == Button.Save:
            self.save(then=lambda: self.when_safe(proceed))

    def _replace(
        self, project: Project, path: Path | None = None, stamp: Stamp | None = None, unsaved: bool = False
    ) -> None:
        load = partial(self._document.load, project, path, stamp, unsaved)
        given_up, self._given_up = self._given_up, None
        if self._document.project is given_up:
            load()
        else:
            self.when_safe(load)

    def _ask_first(self, start: Callable[[], object]) -> None:
        """Asks before an import rather than after it. The work is still replaced only if the import succeeds."""

        def proceed() -> None:
            self._given_up = self._document.project
            start()

        self.when_safe(proceed)

    def new(self) -> None:
        self._ask_first(partial(self._replace, Project()))

    def open_sample(self, name: str) -> None:
        def done(project: Project) -> None:
            if project.dataset:
                self._document.origins[project.dataset] = DataFile.at(SAMPLE_FILES[name])
            self._replace(project)

        self._ask_first(lambda: self._start("Opening the sample", lambda _: SAMPLES[name](), done))

    def _ask_source(self, title: str) -> Path | None:
        name, _ = QFileDialog.getOpenFileName(
            self._window, title, self._preferences.text("folder", str(Path.home())), OPENABLE
        )
        return Path(name) if name else None

    def choose_file(self) -> None:
        if path := self._ask_source("Open"):
            self.open_path(path)

    def open_path(self, path: Path, recent: Recent | None = None) -> None:
        """With `recent`, a data file is read with the choices made last time."""
        try:
            file = DataFile.at(path := path.absolute())
            saved, stamp = is_project(file), file.stamp()
        except InputError as error:
            return self._complain(error)
        self._preferences.setValue("folder", str(path.parent))

        def opened(project: Project) -> None:
            self._preferences.remember(Recent(str(path)))
            self._replace(project, path, stamp)

        if saved:
            return self._ask_first(lambda: self._start(f"Opening {file.name}", partial(read_project, file), opened))
        if recent and recent.choices:
            return self._ask_first(partial(self._read_again, file, recent.layout, recent.choices, fresh=True))
        return self._ask_first(partial(self._import, file, Layout(), None, fresh=True))

    def paste_table(self) -> None:
        if text := QGuiApplication.clipboard().text():
            self._ask_first(partial(self._import, DataFile.pasted(text), Layout(), None, fresh=True))
        else:
            self._complain(
                InputError("The clipboard holds no text. Copy the table's cells, with their headings, first.")
            )

    def _import(self, file: DataFile, layout: Layout, choices: Choices | None, fresh: bool) -> None:
        if self._opening:
            self._opening.cancel()
        ImportDialog(self._document, file, layout, choices, lambda dataset: self._imported(file, dataset, fresh)).open()

    def _read_again(self, file: DataFile, layout: Layout, choices: Choices, fresh: bool) -> None:
        """If the old choices no longer fit the file, the import view opens to say why."""
        self._start(
            f"Reading {file.name}",
            lambda progress: _read(file, layout, choices, progress),
            lambda dataset: self._imported(file, dataset, fresh),
            lambda _: self._import(file, layout, choices, fresh),
        )

    def _imported(self, file: DataFile, dataset: Dataset, fresh: bool) -> None:
        self._document.origins[dataset] = file
        if file.path:
            self._preferences.remember(Recent(str(file.path), dataset.about.layout, dataset.about.choices))
        if fresh:
            self._replace(Project().with_dataset(dataset), unsaved=True)
        else:
            self._document.edit(self._document.project.with_dataset(dataset))

    def _again(self, read: Callable[[DataFile, Layout, Choices, bool], None]) -> None:
        if not (dataset := self._document.project.dataset):
            return
        file = self._document.origins.get(dataset)
        if not file and (path := self._ask_source(f"Find {dataset.about.name}")):
            file = DataFile(path.name, path)
        if file:
            read(file, dataset.about.layout, dataset.about.choices, False)

    def change_columns(self) -> None:
        self._again(self._import)

    def reload(self) -> None:
        self._again(self._read_again)

    def _changed_elsewhere(self, path: Path) -> bool:
        return path.is_file() and DataFile.at(path).stamp() != self._document.stamp

    def _save_target(self, rename: bool) -> Path | None:
        document = self._document
        # A save that is still under way has changed the file, but this window has yet to hear of it.
        own_change = self._saving in document.jobs.running
        if document.path and not rename:
            if own_change or not self._changed_elsewhere(document.path):
                return document.path
            question = f"{document.path.name} has been changed elsewhere. Replacing it would erase that change."
            answer = ask(self._window, question, SAVE_AS, REPLACE)
            if answer != SAVE_AS:
                return document.path if answer == REPLACE else None
        return exporting.ask_target(self._window, exporting.suggested_name(document), "fourfold")

    def save(self, rename: bool = False, then: Callable[[], object] = lambda: None) -> None:
        document = self._document
        try:
            document.require_valid_entries()
            path = self._save_target(rename)
        except InputError as error:
            return self._complain(error)
        if not path:
            return None
        project, history = document.project, document.history
        document.end_gesture()

        def done(stamp: Stamp) -> None:
            self._preferences.remember(Recent(str(path)))
            if document.history is history:
                document.mark_saved(project, path, stamp)
            then()

        self._saving = exporting.write(document, path, partial(write_project, project), done, after=self._saving)
        return None

    def offer_recovery(self) -> bool:
        """Whether the user took back work left by a crash."""
        if not (found := abandoned()):
            return False
        box = message_box(
            self._window,
            QMessageBox.Icon.Question,
            f"Fourfold closed with unsaved work {found.describe()}. Restore it?",
        )
        restore, discard = box.addButton("Restore", QMessageBox.ButtonRole.AcceptRole), box.addButton(Button.Discard)
        box.setEscapeButton(box.addButton("Not now", QMessageBox.ButtonRole.RejectRole))
        box.setDefaultButton(restore)
        box.exec()

        def restored(project: Project) -> None:
            self._document.load(project, found.project_path(), unsaved=True)
            self.recovery.adopt(found, project)

        if box.clickedButton() is restore:
            self._start("Restoring", found.read, lambda project: self.when_safe(lambda: restored(project)))
        elif box.clickedButton() is discard:
            found.remove()
        return box.clickedButton() is restore
