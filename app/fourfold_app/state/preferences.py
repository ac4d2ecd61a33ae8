"""What is remembered between runs: window size, theme and recent files."""

import os
from dataclasses import dataclass
from pathlib import Path

import msgspec
from PySide6.QtCore import QSettings, QStandardPaths

from fourfold.sample.dataset import Choices, Layout

MOST_RECENT = 10


def home() -> Path:
    """The user's own folder for preferences, recovery files and the error log."""
    standard = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
    folder = Path(os.environ.get("FOURFOLD_HOME") or standard)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


@dataclass(frozen=True)
class Recent:
    """`choices` is None for a project file."""

    path: str
    layout: Layout = Layout()
    choices: Choices | None = None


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
        if latest.path == latest.path.encode(errors="replace").decode():
            self.setValue("recent", msgspec.json.encode(kept).decode())
