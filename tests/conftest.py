import csv
import io
import os
from pathlib import Path

import pytest

os.environ["QT_QPA_PLATFORM"] = os.environ.get("FOURFOLD_TEST_PLATFORM", "offscreen")
if os.name == "nt" and not os.environ.get("QT_QPA_FONTDIR"):
    # Qt's offscreen platform finds no fonts there unless it is given a folder of them.
    os.environ["QT_QPA_FONTDIR"] = str(Path(__file__).parent / "data" / "fonts")


@pytest.fixture(scope="session")
def qapp():
    """Qt as the program starts it, and with garbage collected on its thread only."""
    from PySide6.QtWidgets import QApplication

    from fourfold_app.startup import start_qt
    from fourfold_app.window.launch import prepare_process

    start_qt(headless=False)
    collector = prepare_process()
    yield QApplication.instance()
    collector.timer.stop()


@pytest.fixture(autouse=True)
def private_home(tmp_path, monkeypatch):
    monkeypatch.setenv("FOURFOLD_HOME", str(tmp_path / "home"))


class Run:
    def __init__(self, status, out, err):
        self.status, self.out, self.err = status, out, err

    @property
    def rows(self):
        return list(csv.DictReader(io.StringIO(self.out)))

    def row(self, key, **where):
        assert self.status == 0, self.err
        return next(row for row in self.rows if ({"key": key, "group": ""} | where).items() <= row.items())

    def value(self, key, **where):
        text = self.row(key, **where)["value"]
        return float(text) if text else None

    def limits(self, key, **where):
        row = self.row(key, **where)
        return [float(row[end]) if row[end] else None for end in ("lower", "upper")]

    def text(self, section):
        """All that a section says in words."""
        assert self.status == 0, self.err
        return " ".join(row["note"] for row in self.rows if row["section"] == section and not row["value"])


@pytest.fixture
def command(capsys):
    """Runs the command line in this process."""
    from fourfold_app.main import main

    def run(*arguments):
        return Run(main([str(argument) for argument in arguments]), *capsys.readouterr())

    return run
