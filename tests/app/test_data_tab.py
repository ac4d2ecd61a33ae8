"""The Data tab, and changing the design in place."""

from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from fourfold_app.window.pages.data_edits import column_menu

PATIENTS = """id,truth,age,site,note
p1,1,34,North,
p2,1,51,South,=cmd
p3,0,45,North,benign cyst
p4,0,12,South,
p5,0,70,North,
p6,1,66,South,
"""
PREDICTIONS = "id,score\np6,1O8\np5,20\np4,150\np3,130\np2,140\np1,120\np9,77\n"


@pytest.fixture
def offered(monkeypatch):
    """The files that the Open dialog answers with, in order."""
    waiting = []
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(waiting.pop(0)), ""))
    return waiting


@pytest.fixture
def cohort(app, tmp_path):
    rows = "".join(
        f"s{n},{n % 2},{n * 7 % 30},{n * 11 % 30}.5,{20 + 2 * n},2024-0{1 + n % 6}-15,{'abc'[n % 3]}\n"
        for n in range(30)
    )
    (path := tmp_path / "cohort.csv").write_text("id,truth,score,other,age,seen,grade\n" + rows)
    app.open(path)
    return path


def type_into_editor(app, text, key=Qt.Key.Key_Return):
    editor = QApplication.focusWidget()
    editor.selectAll()
    QTest.keyClicks(editor, text)
    QTest.keyClick(editor, key)
    app.wait()


def test_join_filter_correct_find_save_and_reopen(app, tmp_path, offered):
    (patients := tmp_path / "patients.csv").write_text(PATIENTS)
    (predictions := tmp_path / "predictions.csv").write_text(PREDICTIONS)
    dialog = app.begin_import(patients)
    offered.append(predictions)
    app.choose(dialog.study.menu(), "Join a file…").accept()
    app.wait()
    assert 'id "p6", column "score": "1O8"' in app.settled(dialog).question.text.text()
    app.answer("Correct it", dialog.question)
    app.window.activateWindow()
    QTest.qWaitForWindowActive(app.window)
    type_into_editor(app, "108")
    editor = app.choose(app.inputs.data.study.menu(), "Filter rows…")
    app.pick(editor.column, "age")
    app.wait()
    app.pick(editor.operator, ">=")
    app.type(editor.value.lineEdit(), "18")
    app.click(editor.confirm)
    app.type(app.inputs.cutoff.value.entry, "10")
    app.click(app.inputs.matrix.cells["fp"])
    found = app.rows()
    assert (found["id"], found["note"], app.headline()["AUC"]) == (["p3", "p5"], ["benign cyst", ""], "0.667")
    app.pick(app.results.page.showing, "LEFT_OUT")
    assert app.rows()["Outcome"] == ['Left out: "age" is not ≥ 18', 'Left out: "age" is missing']
    assert predictions.read_text() == PREDICTIONS
    app.command("Save")
    app.wait()
    assert b"benign cyst" not in (tmp_path / "out.fourfold").read_bytes()
    app.window.files.open_path(tmp_path / "out.fourfold")
    app.wait()
    assert app.headline()["AUC"] == "0.667" and "note" not in app.tab("data").model.rows.headings
    assert [
        row.cells for view in app.tab("summary").views if view.title.text() == "Corrections" for row in view.table.rows
    ] == [("p6", "score", "1O8", "108")]
    offered += [patients, predictions]
    app.click(app.tab("data").find_file)
    assert app.rows()["note"][2] == "benign cyst" and app.headline()["AUC"] == "0.667"


def test_the_rows_sort_search_copy_and_export(app, study, tmp_path):
    app.open(study)
    page = app.tab("data")
    assert app.rows()["Outcome"] == ["TP", "TP", "TP", "FN", "FP", "TN", "TN", "TN", 'Left out: "score" is missing']
    page.sort_by(3)
    assert app.rows()["score"] == ["1", "2", "3", "4", "6", "7", "7", "9", ""]
    page.sort_by(3)
    assert app.rows()["score"] == ["9", "7", "7", "6", "4", "3", "2", "1", ""]
    app.type(page.search, "7")
    assert app.rows()["id"] == ["b", "e"]
    page.card.actions()[0].trigger()
    app.wait()
    assert QGuiApplication.clipboard().text() == "Outcome\tid\ttruth\tscore\nTP\tb\t1\t7\nFP\te\t0\t7\n"
    page.card.actions()[1].trigger()
    app.wait()
    assert (tmp_path / "out.csv").read_text("utf-8-sig").split()[1:] == ['3,"TP","b","1","7"', '6,"FP","e","0","7"']
    QGuiApplication.clipboard().clear()


@pytest.mark.parametrize(("lower", "cell", "ids"), [(False, "fn", "dc"), (False, "tn", "fgh"), (True, "fp", "hgfe")])
def test_a_cell_of_the_matrix_shows_its_rows_worst_first(app, study, lower, cell, ids):
    app.open(study)
    app.pick(app.inputs.cutoff.direction, lower)
    app.type(app.inputs.cutoff.value.entry, "7")
    app.click(app.inputs.matrix.cells[cell])
    assert app.rows()["id"] == list(ids)


def test_classifiers_change_in_place_and_keep_their_colours(app, cohort):
    def colours():
        app.wait()
        return {c.name: c.colour for c in app.document.analysis.classifiers}

    classifiers = app.inputs.data.classifiers
    app.click(classifiers.add)
    app.type(search := app.dialog().search, "oth")
    QTest.keyClick(search, Qt.Key.Key_Return)
    assert colours() == {"score": 0, "other": 1}
    app.choose(classifiers.menu(), "Remove")
    assert colours() == {"other": 1}
    app.command("Undo")
    assert colours() == {"score": 0, "other": 1}


def test_one_of_many_classes_goes_against_the_rest_in_one_click(app, cohort):
    app.click(app.inputs.data.truth)
    editor = app.dialog()
    app.pick(editor.truth.column, "grade")
    app.wait()
    app.click(editor.labels.cellWidget(1, 3))
    app.wait()
    assert app.document.analysis.sample.class_rows == (10, 20) and app.inputs.data.truth.text() == "grade is b"


def test_words_are_put_in_order(app, cohort):
    page = app.tab("data")
    app.choose(column_menu(app.document, page, "grade"), "Use as a classifier")
    app.answer("Put the words in order")
    editor = app.dialog()
    app.click(editor.down)
    app.click(editor.confirm)
    app.wait()
    assert app.document.analysis.sample.markers[1].categories == ("b", "a", "c")


def test_groups_by_bands_and_by_month_are_suggested_and_removed(app, cohort):
    for name in ("age", "seen"):
        editor = app.choose(app.inputs.data.study.menu(), "Compare groups…")
        app.pick(editor.column, name)
        app.wait()
        app.click(editor.confirm)
        app.wait()
    assert [len(groups.names) for groups in app.document.analysis.groups] == [3, 6]
    app.click(app.inputs.data.study.chips[0].remove)
    assert app.tab("subgroups").views[1].table.rows[0].cells[0] == "2024-01"


def test_a_small_data_set_is_typed_and_pasted_into_an_empty_sheet(app, tmp_path):
    app.command("Type a table")
    app.wait()
    grid = app.results.page.grid
    type_into_editor(app, "1", Qt.Key.Key_Tab)
    type_into_editor(app, "8.5")
    QGuiApplication.clipboard().setText("0\t3\n1\t2\n0\t1\n")
    grid.setCurrentIndex(grid.model().index(1, 2))
    app.keys("Ctrl+V", grid)
    app.wait()
    assert app.headline()["AUC"] == "0.750"
    app.document.edit(replace(app.document.project.with_colour("score", "#123456"), requirements=("score:auc>0.7",)))
    editor = app.choose(column_menu(app.document, grid, "score"), "Rename…")
    app.type(editor.name, "CRP")
    app.click(editor.confirm)
    app.wait()
    assert app.document.project.look.label("CRP").colour == "#123456"
    assert app.document.project.requirements == ("CRP:auc>0.7",)
    app.command("Save")
    app.wait()
    app.window.files.open_path(tmp_path / "out.fourfold")
    app.wait()
    app.tab("data")
    assert app.rows()["CRP"] == ["8.5", "3", "2", "1", ""]
    QGuiApplication.clipboard().clear()


def test_a_column_that_only_the_project_holds_is_not_dropped_unasked(app, cohort, tmp_path):
    app.choose(column_menu(app.document, app.window, "age"), "Keep in the saved project")
    app.choose(column_menu(app.document, app.window, "other"), "Use as a classifier")
    for _ in range(2):
        app.command("Save")
        app.wait()
        app.window.files.open_path(tmp_path / "out.fourfold")
        app.wait()
        assert app.document.project.frame.names == ("truth", "score", "other", "age")
        app.choose(app.inputs.data.classifiers.menu(), "Remove")
