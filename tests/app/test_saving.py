"""Nothing is lost: saving, asking first, recovery and unexpected errors."""

import os
import re
import stat
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtWidgets import QApplication

import fourfold_app
from driver import Driver
from fourfold_app.state.preferences import home
from fourfold_app.widgets.theme import DARK, current_inks
from fourfold_app.window.dialogs.crash import CrashDialog, report_exception
from fourfold_app.window.dialogs.manual import PAGES, ManualDialog

CRASH = """
import os, sys, pathlib
from fourfold_app.startup import start_qt; start_qt(False)
from fourfold_app.state import recovery; recovery.DELAY_MS = 1
from fourfold_app.state.preferences import home
from fourfold.project.project_file import manifest_of
from driver import Driver
app = Driver(); app.open(pathlib.Path(sys.argv[1]))
app.type(app.inputs.cutoff.value.entry, "5"); app.wait(lambda: list(home().glob("*/work.fourfold")))
app.type(app.inputs.cutoff.value.entry, "2")
app.wait(lambda: manifest_of(app.document.project) in [edits.read_bytes() for edits in home().glob("*/edits.json")])
os._exit(9)
"""


def test_a_project_reopens_after_its_data_file_has_gone(app, study, tmp_path):
    app.open(study)
    app.type(app.inputs.cutoff.value.entry, "4")
    shown = app.headline()
    assert app.window.isWindowModified()
    app.keys("Ctrl+S")
    app.wait()
    assert not app.window.isWindowModified() and app.window.windowTitle().startswith("out")
    study.unlink()
    app.command("New")
    app.window.files.open_path(tmp_path / "out.fourfold")
    app.wait()
    assert app.headline() == shown


def test_closing_and_opening_ask_first(app, answers, tmp_path):
    app.type_counts(7, 2, 3, 11)
    answers += ["Cancel", "Cancel", "Save"]
    app.window.close()
    app.sample()
    assert app.window.isVisible() and app.document.project.source == "counts"
    app.window.close()
    app.wait(lambda: not app.window.isVisible())
    assert (tmp_path / "out.fourfold").exists() and not answers


def test_a_failed_save_keeps_the_window_and_the_work(app, answers, tmp_path):
    (tmp_path / "out.fourfold").mkdir()
    app.type_counts(7, 2, 3, 11)
    answers.append("Save")
    app.window.close()
    assert "cannot be written" in app.complaint()
    assert app.window.isVisible() and app.window.isWindowModified()


def test_work_comes_back_after_a_crash_and_goes_on_a_clean_exit(app, study, answers):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    assert subprocess.run([sys.executable, "-c", CRASH, study], env=environment).returncode == 9
    (folder,) = home().glob("recovery-*")
    assert os.name == "nt" or stat.S_IMODE(folder.stat().st_mode) == 0o700
    answers += ["Restore", "Discard"]
    assert app.window.files.offer_recovery()
    app.wait(lambda: app.document.shown)
    assert app.inputs.cutoff.value.entry.text() == "2" and app.window.isWindowModified()
    app.window.close()
    assert not folder.exists()


def test_another_open_windows_work_is_not_offered(app):
    app.type_counts(7, 2, 3, 11)
    app.wait(lambda: list(home().glob("*/work.fourfold")))
    other = Driver()
    assert not other.window.files.offer_recovery()
    other.close()


def test_saving_removes_the_recovery_file(app):
    app.type_counts(7, 2, 3, 11)
    app.wait(lambda: list(home().glob("*/work.fourfold")))
    app.command("Save")
    app.wait(lambda: not list(home().glob("recovery-*")))
    assert not app.window.isWindowModified()


def test_theme_and_size_persist(app):
    app.type_counts(7, 2, 3, 11)
    app.command("Dark")
    assert app.results.page.roc.chart.inks is DARK
    app.document.saved = app.document.project
    app.window.close()
    other = Driver()
    assert current_inks() is DARK and other.window.preferences.value("geometry")
    other.close()


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_error_is_shown_and_logged_and_the_work_survives(app, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", report_exception)
    app.type_counts(7, 2, 3, 11)
    app.document.jobs.start("", lambda _: 1 / 0, print, lambda _: None)
    app.wait()
    (dialog,) = (each for each in QApplication.topLevelWidgets() if isinstance(each, CrashDialog))
    assert (
        "ZeroDivisionError" in dialog.details.toPlainText()
        and "ZeroDivisionError" in (home() / "errors.log").read_text()
    )
    dialog.close()
    app.type(app.inputs.counts.tables.grid.cells["tp"], "9")
    assert app.headline()["Sensitivity"] == "75.0%"


@pytest.mark.qt_no_exception_capture
def test_an_error_inside_an_event_handler_does_not_end_the_program(app, monkeypatch):
    errors = []
    monkeypatch.setattr(sys, "excepthook", lambda kind, *_: errors.append(kind))
    app.type_counts(7, 2, 3, 11)
    with monkeypatch.context() as broken:
        broken.setattr(app.results.page.roc.chart, "show_figure", lambda _: 1 / 0)
        app.window.resize(1100, 650)
        app.pump()
    assert ZeroDivisionError in errors
    sources = [path.read_text(encoding="utf-8") for path in Path(fourfold_app.__file__).parent.rglob("*.py")]
    assert [
        found for text in sources for found in re.findall(r"(?<!@shielded)\n    def (\w+Event|event\w*)\(", text)
    ] == []


def test_the_manual_opens_offline(app):
    app.command("Manual")
    dialog = app.dialog(ManualDialog)
    for row, title in enumerate(PAGES.values()):
        dialog.contents.setCurrentRow(row)
        assert dialog.browser.toPlainText().startswith(title)
