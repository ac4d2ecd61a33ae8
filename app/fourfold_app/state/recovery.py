"""Unsaved work kept on disk, for the next start after a crash."""

import os
import shutil
import tempfile
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from fourfold import InputError
from fourfold.atomic_write import Writer, write_files
from fourfold.parallel import Progress
from fourfold.project.project import Project
from fourfold.project.project_file import manifest_of, read_project, saved_columns, write_project
from fourfold.reading.source import DataFile
from fourfold_app.state.document import Document
from fourfold_app.state.jobs import Job
from fourfold_app.state.preferences import home

DELAY_MS = 1000
WHOLE, EDITS, PLACE = "work.fourfold", "edits.json", "path"


class Locked:
    """One window's recovery folder. Its lock goes stale only when that window's process has died."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.lock = QLockFile(str(folder / "lock"))
        self.lock.setStaleLockTime(0)

    def read(self, progress: Progress) -> Project:
        edits = self.folder / EDITS
        return read_project(DataFile.at(self.folder / WHOLE), progress, edits.read_bytes() if edits.exists() else None)

    def project_path(self) -> Path | None:
        """Where the work was last saved, if it ever was."""
        place = self.folder / PLACE
        return Path(os.fsdecode(name)) if place.exists() and (name := place.read_bytes()) else None

    def describe(self) -> str:
        path, written = (
            self.project_path(),
            max(file.stat().st_mtime for file in self.folder.iterdir() if file.name != "lock"),
        )
        return f"{f'in {path.name} ' if path else ''}from {datetime.fromtimestamp(written):%d %B, %H:%M}"

    def remove(self) -> None:
        self.lock.unlock()
        shutil.rmtree(self.folder, ignore_errors=True)


def abandoned() -> Locked | None:
    """The latest work of a window that did not close cleanly, now locked by this one."""
    for folder in sorted(home().glob("recovery-*"), key=lambda folder: -folder.stat().st_mtime):
        if (found := Locked(folder)).lock.tryLock(0):
            if (folder / WHOLE).exists():
                return found
            found.remove()
    return None


class Recovery(QObject):
    """The rows are written once for each table and choice of columns; each later edit writes only a small manifest."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self._own: Locked | None = None
        self._written: Project | None = None
        self._job: Job | None = None
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self._timer.timeout.connect(self._write)
        document.changed.connect(self._schedule)

    def _schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def adopt(self, found: Locked, project: Project) -> None:
        """Takes over restored work, so that it is on disk at every moment."""
        self.clear()
        self._own, self._written = found, project

    def clear(self) -> None:
        self._timer.stop()
        if self._own:
            self._own.remove()
        self._own = self._written = None

    def _write(self) -> None:
        document, project, earlier = self._document, self._document.project, self._written
        if self._job in document.jobs.running:
            return self._schedule()
        if not document.modified:
            # Deleting a large file can take a tenth of a second.
            if saved := self._own:
                self._job = document.jobs.start("", lambda _: saved.remove())
            self._own = self._written = None
            return None
        if project == earlier:
            return None
        try:
            # mkdtemp makes a folder that only this user can enter.
            self._own = self._own or Locked(Path(tempfile.mkdtemp(prefix="recovery-", dir=home())))
        except OSError as error:
            return self._complain(error)
        if not self._own.lock.isLocked():
            self._own.lock.tryLock(0)
        folder, place = self._own.folder, os.fsencode(document.path or "")

        def work(progress: Progress) -> None:
            writers: dict[Path, Writer] = {folder / PLACE: lambda stream: stream.write(place)}
            if earlier and earlier.frame is project.frame and saved_columns(earlier) == saved_columns(project):
                writers[folder / EDITS] = lambda stream: stream.write(manifest_of(project))
            else:
                (folder / EDITS).unlink(missing_ok=True)
                writers[folder / WHOLE] = lambda stream: write_project(project, stream, progress)
            write_files(writers)

        self._job = document.jobs.start("", work, lambda _: setattr(self, "_written", project), self._complain)
        return None

    def _complain(self, error: Exception) -> None:
        if isinstance(error, InputError | OSError):
            self._document.said.emit("Unsaved work cannot be kept for recovery. Save it soon.")
