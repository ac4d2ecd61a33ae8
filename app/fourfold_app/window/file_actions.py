"""Opening and saving: everything that replaces the current work, and so must ask first."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMessageBox

from fourfold import InputError
from fourfold.analysis.cache import Store
from fourfold.errors import Cell, Remedy
from fourfold.options import layout_in
from fourfold.parallel import Progress
from fourfold.project.design import Design
from fourfold.project.origin import Layout
from fourfold.project.project import Project
from fourfold.project.project_file import is_project, read_project, write_project
from fourfold.project.typed import Pasted
from fourfold.reading.pasting.entering import with_pasted
from fourfold.reading.pasting.studies import names_the_cells
from fourfold.reading.source import DataFile, Stamp
from fourfold.samples import SAMPLES
from fourfold_app.design import table_files
from fourfold_app.importer.dialog import ImportDialog
from fourfold_app.state.document import Document
from fourfold_app.state.jobs import Job
from fourfold_app.state.preferences import Preferences, Recent
from fourfold_app.state.recovery import Recovery, abandoned
from fourfold_app.widgets.controls import ask, complain, message_box
from fourfold_app.window import exporting

Button = QMessageBox.StandardButton
SAVE_AS, REPLACE = "Save as…", "Replace"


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
        if not self._document.path:
            self.remember_data()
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

    def _replace(self, project: Project, then: Callable[[], object] = lambda: None, **state: Any) -> None:
        """`state` is what `Document.load` takes."""

        def load() -> None:
            self._document.load(project, **state)
            self.remember_data()
            then()

        given_up, self._given_up = self._given_up, None
        if self._document.project is given_up:
            load()
        else:
            self.when_safe(load)

    def remember_data(self) -> None:
        """Puts the data file among the recent ones, with the choices as they stand."""
        frame, design = self._document.project.frame, self._document.project.design
        paths = [str(file.path) for file in frame.files if file.path] if frame else []
        if frame and len(paths) == len(frame.origin.files) and not frame.origin.file.credit:
            self._preferences.remember(Recent(paths[0], frame.origin, design, tuple(paths[1:])))

    def _ask_first(self, start: Callable[[], object]) -> None:
        """Asks before an import rather than after it. The work is still replaced only if the import succeeds."""

        def proceed() -> None:
            self._given_up = self._document.project
            start()

        self.when_safe(proceed)

    def new(self) -> None:
        self._ask_first(partial(self._replace, Project()))

    def new_sheet(self) -> None:
        def start(_: Progress) -> Project:
            from fourfold.reading.typed_sheet import SCORE, TRUTH, empty_sheet

            return Project().with_frame(empty_sheet(), Design(TRUTH, (SCORE,)))

        def done(project: Project) -> None:
            self._replace(project, partial(self._document.cell_wanted.emit, project.design.truth, 0))

        self._ask_first(lambda: self._start("", start, done))

    def open_sample(self, name: str) -> None:
        self._ask_first(lambda: self._start("Opening the sample", lambda _: SAMPLES[name](), self._replace))

    def choose_file(self) -> None:
        if path := table_files.ask_source(self._window, "Open"):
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
            self._replace(project, path=path, stamp=stamp)

        if saved:
            return self._ask_first(lambda: self._start(f"Opening {file.name}", partial(read_project, file), opened))
        if recent and recent.origin and recent.design:
            return self._ask_first(partial(self._read_again, file, recent))
        if names_the_cells(file.start(500).decode(errors="ignore")):
            return self._open_counts(file)
        return self._ask_first(partial(self._import, file))

    def choose_counts(self) -> None:
        if path := table_files.ask_source(self._window, "Open a sheet of studies"):
            self._open_counts(DataFile.at(path))

    def _open_counts(self, file: DataFile) -> None:
        """It comes in as a paste does: as an edit, which can be undone."""

        def read(_: Progress) -> str:
            from fourfold.reading.pasting.files import text_of

            return text_of(file)

        def enter(text: str) -> None:
            try:
                self._document.edit(with_pasted(replace(self._document.project, source="counts"), Pasted(text)))
            except InputError as error:
                self._complain(error.afresh(f"{file.name}: "))

        self._start(f"Reading {file.name}", read, enter)

    def paste_table(self) -> None:
        if text := QGuiApplication.clipboard().text():
            self._ask_first(partial(self._import, DataFile.pasted(text)))
        else:
            self._complain(
                InputError("The clipboard holds no text. Copy the table's cells, with their headings, first.")
            )

    def _imported(self, project: Project, store: Store | None = None, cell: Cell | None = None) -> None:
        then = partial(self._document.cell_wanted.emit, *cell) if cell else lambda: None
        self._replace(project, then, unsaved=True, store=store)

    def _import(self, file: DataFile, layout: Layout = Layout()) -> None:
        if self._opening:
            self._opening.cancel()
        ImportDialog(self._document, file, layout, self._document.project, self._imported).open()

    def _read_again(self, file: DataFile, recent: Recent) -> None:
        """If the old choices no longer fit the file, the import view opens."""
        origin, design = recent.origin, recent.design
        assert origin and design

        def read(progress: Progress) -> Project:
            files = [file, *(DataFile.at(Path(path)) for path in recent.joined)]
            return Project().with_frame(table_files.read_like(files, origin, design, progress), design)

        self._start(f"Reading {file.name}", read, self._imported, lambda _: self._import(file, origin.file.layout))

    def change_layout(self, remedy: Remedy | None = None) -> None:
        """As a remedy says, or else in the import view. Either way it is an edit."""
        document = self._document
        if not (frame := document.project.frame) or not frame.files:
            return
        layout = frame.origin.file.layout
        if remedy and remedy.value:
            table_files.reload(document, layout_in({remedy.option: [remedy.value]}, layout))
            return

        def changed(draft: Project, _: Store, cell: Cell | None) -> None:
            assert draft.frame
            document.edit(document.project.with_frame(draft.frame, draft.design))
            if cell:
                document.cell_wanted.emit(*cell)

        dialog = ImportDialog(document, frame.files[0], layout, document.project, changed)
        dialog.layout_bar.show()
        dialog.open()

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
