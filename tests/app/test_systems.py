"""What differs on Windows and macOS, imitated so that it is tested everywhere."""

import io
import json
import os
import subprocess
import sys
from pathlib import Path

import mslex
import pytest
from PySide6.QtCore import QUrl
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication, QMessageBox

from fourfold_app.importer.dialog import ImportDialog
from fourfold_app.main import main, tune_numpy
from fourfold_app.window import launch

COUNTS = ["counts", "--tp=90", "--fp=20", "--fn=10", "--tn=80"]


@pytest.fixture
def data(tmp_path):
    (path := tmp_path / "my data.csv").write_text("truth,p>0.5\n1,0.9\n1,0.4\n0,0.5\n0,0.1\n")
    return path


def test_numpy_is_left_alone_where_it_would_warn(monkeypatch):
    monkeypatch.delenv("NPY_DISABLE_CPU_FEATURES", raising=False)
    monkeypatch.setattr(sys, "platform", "win32")
    tune_numpy()
    assert "NPY_DISABLE_CPU_FEATURES" not in os.environ


@pytest.mark.parametrize("name", ["a&b", 'say "x" & y', "%PATH%", "1,2", "end\\", "x^2|y"])
def test_the_equivalent_command_suits_the_command_prompt(command, data, monkeypatch, name):
    monkeypatch.setattr(
        "fourfold.report.wording.command.sys", type("System", (), {"platform": "win32", "frozen": True})
    )
    line = command("report", data, "--truth=truth", "--score=p>0.5", f"--condition={name}", "--csv=-").row("command")
    assert line["note"].startswith('fourfold-cli report "my data.csv" --truth truth --score "p>0.5"')
    assert mslex.split(line["note"])[-2:] == ["--condition", name]


def test_redirected_errors_are_in_utf_8(monkeypatch):
    monkeypatch.setattr(sys, "stderr", io.TextIOWrapper(written := io.BytesIO(), "cp1252", write_through=True))
    assert main(["report", "≥.csv"]) == 2
    assert "≥" in written.getvalue().decode()


def test_a_locked_file_says_to_close_it(command, data, monkeypatch):
    def refuse(*arguments):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(Path, "open", refuse)
    assert "close it there" in command("report", data).err


def test_without_a_console_what_is_printed_goes_in_a_box(qapp, monkeypatch, tmp_path):
    shown = []
    monkeypatch.setattr(QMessageBox, "exec", lambda box: shown.append(box.text()))
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(sys, "stderr", None)
    assert main([*COUNTS, f"--csv={tmp_path / 'out.csv'}"]) == 0
    assert (tmp_path / "out.csv").exists() and not shown
    assert main(["report", "absent.csv"]) == 2
    assert shown == ["fourfold: There is no file absent.csv."]


def test_several_files_open_the_window_on_the_first(app, data, monkeypatch):
    said = []
    app.document.said.connect(said.append)
    monkeypatch.setattr(launch, "run_window", lambda files: app.window.open_paths([Path(each) for each in files]) or 0)
    assert main([str(data), __file__]) == 0
    assert app.dialog(ImportDialog) and "Only my data.csv is opened" in said[-1]


def test_a_file_from_finder_is_opened(app, data):
    QApplication.instance().installEventFilter(launch.FilesFromFinder(app.window))
    QApplication.sendEvent(QApplication.instance(), QFileOpenEvent(QUrl.fromLocalFile(str(data))))
    app.wait(lambda: app.window.findChildren(ImportDialog))
    assert app.dialog(ImportDialog).draft.project.frame.name == "my data.csv"


TICK_LABELS = """
from fourfold_app.startup import start_qt
start_qt(headless=False)
import pyqtgraph as pg
from driver import Driver
drawn, draw = [], pg.AxisItem.drawPicture
def counting(axis, painter, line, ticks, texts):
    drawn.extend(text for _, _, text in texts if axis.orientation == "left")
    draw(axis, painter, line, ticks, texts)
pg.AxisItem.drawPicture = counting
app = Driver()
app.type_counts(90, 20, 10, 80)
app.wait()
app.window.grab()
print(*drawn, flush=True)
import os; os._exit(0)
"""


def test_plots_keep_their_tick_labels_at_72_dpi(tmp_path):
    screen = {"name": "Mac", "width": 1440, "height": 900, "logicalDpi": 72, "logicalBaseDpi": 72}
    (tmp_path / "screen.json").write_text(json.dumps({"screens": [screen]}))
    environment = os.environ | {
        "QT_QPA_PLATFORM": "offscreen:configfile=screen.json",
        "PYTHONPATH": str(Path(__file__).parents[1]),
    }
    done = subprocess.run([sys.executable, "-c", TICK_LABELS], cwd=tmp_path, env=environment, capture_output=True)
    assert done.stdout.decode().split().count("40%"), done
