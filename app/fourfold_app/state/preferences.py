"""What is remembered between runs: window size, theme and recent files."""

import contextlib
import os
from dataclasses import dataclass
from pathlib import Path

import msgspec
from PySide6.QtCore import QSettings, QStandardPaths

from fourfold.project.design import Design
from fourfold.project.origin import Origin

MOST_RECENT = 10


def home() -> Path:
    """The user's own folder for preferences, recovery files and the error log."""
    standard = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
    folder = Path(os.environ.get("FOURFOLD_HOME") or standard)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


@dataclass(frozen=True)
class Recent:
    """A project file has only a `path`. A data file has how it was read too, and the paths of any joined to it."""

    path: str
    origin: Origin | None = None
    design: Design | None = None
    joined: tuple[str, ...] = ()


class Preferences(QSettings):
    def __init__(self) -> None:
        super().__init__(str(home() / "preferences.ini"), QSettings.Format.IniFormat)

    def text(self, key: str, default: str = "") -> str:
        return str(self.value(key, default))

    def recent(self) -> list[Recent]:
        try:
            return msgspec.json.decode(self.text("recent", "[]"), type=list[Recent])
        except msgspec.DecodeError:
            return []

    def remember(self, latest: Recent) -> None:
        kept = [latest, *(entry for entry in self.recent() if entry.path != latest.path)][:MOST_RECENT]
        # A name that is not valid Unicode cannot be stored, and is only left off the list.
        with contextlib.suppress(UnicodeError):
            self.setValue("recent", msgspec.json.encode(kept).decode())
