"""Steps that could lose or alter what the user did."""

import os
import subprocess
import sys
import threading
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QSizeF
from PySide6.QtWidgets import QMessageBox

from driver import Driver
from fourfold import InputError, atomic_write
from fourfold.project.project_file import read_project
from fourfold.reading.source import DataFile
from fourfold_app.outputs import FORMATS
from fourfold_app.plots.images import drawn
from fourfold_app.window import exporting

COUNTS = ("counts", "--tp=7", "--fn=3", "--fp=2", "--tn=11")


def saved_counts(path):
    return read_project(DataFile.at(path)).tables[0].counts()


@pytest.mark.parametrize(("action", "name"), [("Save", "out.fourfold"), ("Export CSV", "out.csv")])
def test_quitting_lets_a_running_write_finish(app, tmp_path, monkeypatch, action, name):
    app.type_counts(7, 2, 3, 11)
    app.document.saved, may_end = app.document.project, threading.Event()
    monkeypatch.setattr(atomic_write.os, "fsync", lambda _: may_end.wait(30))
    app.command(action)
    app.window.close()
    app.pump()
    assert app.window.isVisible()
    may_end.set()
    app.wait(lambda: not app.window.isVisible())
    assert (tmp_path / name).stat().st_size > 500


def test_quitting_lets_a_pdf_be_typeset_and_written(app, tmp_path):
    app.sample()
    exporting.export_document(app.document, FORMATS["pdf"], tmp_path / "out.pdf")
    app.window.close()
    app.wait(lambda: not app.window.isVisible())
    assert (tmp_path / "out.pdf").read_bytes().startswith(b"%PDF")


def test_a_write_that_fails_while_quitting_keeps_the_window(app, tmp_path):
    app.sample("Four typed counts")
    (tmp_path / "out.csv").mkdir()
    app.command("Export CSV")
    app.window.close()
    assert "cannot be written" in app.complaint() and app.window.isVisible()


def test_a_fresh_import_is_unsaved_work(app, study, answers):
    app.open(study)
    answers.append("Cancel")
    app.window.close()
    assert app.window.isVisible() and not answers


def test_a_half_typed_value_is_neither_kept_nor_saved(app, study, tmp_path):
    app.open(study)
    app.type(app.inputs.cutoff.value.entry, "1,200")
    assert app.document.analysis.focus.scored.cutoff.value == 6
    app.command("Save")
    assert "two ways" in app.complaint()
    assert app.window.isWindowModified() and not (tmp_path / "out.fourfold").exists()
    app.type(app.inputs.cutoff.value.entry, "4")
    app.type(app.tab("population").prevalence.entry, "0.5 percent")
    assert app.document.project.settings.prevalence is None


def test_saving_asks_before_erasing_another_windows_change(app, answers, tmp_path):
    path = tmp_path / "out.fourfold"
    app.type_counts(7, 2, 3, 11)
    app.command("Save")
    app.wait()
    other = Driver()
    other.window.files.open_path(path)
    other.wait()
    other.type(other.inputs.counts.tables.grid.cells["tp"], "70")
    other.command("Save")
    other.close()
    app.type(app.inputs.counts.tables.grid.cells["tn"], "12")
    answers.append("Cancel")
    app.command("Save")
    app.wait()
    assert saved_counts(path) == (70, 3, 2, 11) and app.window.isWindowModified()
    answers.append("Replace")
    app.command("Save")
    app.wait()
    assert saved_counts(path) == (7, 3, 2, 12) and not app.dialog(QMessageBox)


def test_a_name_with_a_point_gets_the_suffix_and_replaces_nothing_unasked(app, answers, tmp_path):
    chosen, meant = tmp_path / "study v1.2", tmp_path / "study v1.2.fourfold"
    assert exporting.with_suffix(app.window, chosen, "fourfold") == meant
    meant.touch()
    answers.append("Cancel")
    assert exporting.with_suffix(app.window, chosen, "fourfold") is None


def test_looking_at_another_kind_of_input_keeps_redo(app):
    app.type_counts(7, 2, 3, 11)
    app.command("Undo")
    app.inputs.sources.setCurrentIndex(1)
    app.inputs.sources.setCurrentIndex(0)
    app.command("Redo")
    assert app.headline()["Specificity"] == "84.6%"


def test_a_click_moves_the_cutoff_only_on_the_curve_and_never_a_typed_one(app, study):
    def cutoff_after_click(*point):
        app.drag(app.results.page.roc, point)
        return app.document.analysis.focus.scored.cutoff.value

    app.open(study)
    assert (cutoff_after_click(0.8, 0.2), cutoff_after_click(0.5, 1)) == (6, 3)
    app.type(app.inputs.cutoff.value.entry, "5")
    assert (cutoff_after_click(0.8, 0.2), cutoff_after_click(0.5, 1)) == (5, 5)


def test_a_locked_second_output_leaves_the_first_as_it_was(tmp_path, monkeypatch):
    first, new, locked = (tmp_path / name for name in ("first", "new", "locked"))
    first.write_text("earlier")
    move = Path.replace

    def refuse_locked(draft, target):
        if target == locked:
            raise PermissionError(13, "Access is denied")
        return move(draft, target)

    monkeypatch.setattr(Path, "replace", refuse_locked)
    with pytest.raises(InputError, match="close it there"):
        atomic_write.write_files(dict.fromkeys((first, new, locked), lambda stream: stream.write(b"later")))
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"first": "earlier"}


def test_the_next_save_removes_what_a_killed_one_left(tmp_path):
    code = (
        "import os, sys, pathlib; from fourfold.atomic_write import write_files;"
        "write_files({pathlib.Path(sys.argv[1]): lambda _: os._exit(9)})"
    )
    subprocess.run([sys.executable, "-c", code, tmp_path / "work"])
    assert len(list(tmp_path.glob(".*.part"))) == 1
    atomic_write.write_files({tmp_path / "work": lambda stream: stream.write(b"whole")})
    assert [path.name for path in tmp_path.iterdir()] == ["work"]


def test_an_over_long_name_is_refused_in_words(command, tmp_path):
    name = tmp_path / ("x" * 300)
    for run in (command(*COUNTS, "--csv", name), command("report", name)):
        assert (run.status, run.err.count("\n")) == (2, 1)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")  # noqa: PTH110
def test_a_full_standard_output_is_refused_in_words():
    program = [sys.executable, "-c", "import sys; from fourfold_app.main import main; sys.exit(main())"]
    with Path("/dev/full").open("w") as full:
        run = subprocess.run([*program, *COUNTS], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (run.returncode, run.stderr) == (2, "fourfold: The output cannot be used: No space left on device.\n")


def test_a_report_named_like_its_data_file_can_be_written_again(command, study, tmp_path):
    (tmp_path / "out").mkdir()
    outputs = "--csv", tmp_path / "out" / study.name, "--save", tmp_path / "work.fourfold"
    runs = [command("report", study, "--truth=truth", "--score=score", *outputs) for _ in range(2)]
    runs.append(command("report", tmp_path / "work.fourfold", *outputs))
    assert [run.err for run in runs] == [""] * 3


def test_control_characters_leave_an_svg_valid(app):
    app.type_counts(7, 2, 3, 11)
    figure = app.results.page.roc.chart.figure
    figure = replace(figure, title="a\x01b", x=replace(figure.x, label="c\x1bd"))
    svg = ElementTree.fromstring(drawn(figure, "svg", QSizeF(100, 100), 96)())
    assert "c\ufffdd" in "".join(svg.itertext())
