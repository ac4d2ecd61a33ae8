"""Saying in the window how the study was run."""

import pytest
from PySide6.QtWidgets import QFileDialog

from fourfold.report.figure import Figure
from fourfold.report.wording.command import one_line
from shell import arguments_of
from support import DATA, near

RUNS = DATA / "runs"


def chips(app):
    return {chip.text.text(): chip for chip in app.inputs.data.study.chips}


def subject_line(app):
    return app.results.headline.subject.text()


@pytest.fixture
def same_by_command(app, command, monkeypatch):
    def check():
        monkeypatch.chdir(RUNS)
        found, c = command(*arguments_of(one_line(app.document.analysis)), "--csv=-"), app.document.analysis.focus
        assert found.limits("auc", classifier=c.name) == [c.auc.lower, c.auc.upper]
        assert found.value("tp", classifier=c.name) == c.counts.tp

    return check


def test_a_lesion_study_by_row_by_patient_and_as_independent(app, same_by_command):
    app.open(RUNS / "lesions.csv")
    assert subject_line(app).endswith("on 333 rows from 90 subjects")
    same_by_command()
    app.click(chips(app)["Subjects by Patient ID"].edit)
    app.pick(app.dialog().analysis, "highest")
    app.click(app.dialog().confirm)
    app.wait()
    assert subject_line(app).endswith("on 90 subjects")
    same_by_command()
    app.tab("data")
    assert app.rows()["Outcome"][:2] == ["TP", "Counted with its subject"]
    app.click(chips(app)["Each Patient ID once"].remove)
    app.wait()
    assert subject_line(app).endswith("on 333 subjects") and list(chips(app)) == ["Every row is a subject"]
    same_by_command()


def test_a_column_is_a_frequency_or_a_weight_as_the_user_says(app, same_by_command):
    app.open(RUNS / "weighted.csv")
    editor = app.choose(app.inputs.data.study.menu(), "Weights or frequencies…")
    app.pick(editor.column, "undo")
    app.click(editor.frequency)
    app.click(editor.confirm)
    app.wait()
    app.answer("They are sampling weights")
    assert subject_line(app).endswith("on 420 subjects, weighted")
    assert app.inputs.matrix.totals[2, 1].text() == f"{267 * 20.5:,.0f}"
    same_by_command()
    for key in app.results.shown_tabs():
        app.tab(key)


def test_a_split_and_its_folds_are_proposed_and_shown(app, same_by_command):
    app.open(RUNS / "cohort.csv")
    assert list(chips(app)) == ["Validated on part = validation", "Folds in fold", "By sex"]
    assert subject_line(app) == "a ≥ 116, on 180 validation subjects"
    same_by_command()
    assert ("Positives", "94", "59") in [row.cells for row in app.table("Development and validation").rows]
    assert [row.cells[0] for row in app.table("Results by fold").rows][-3:] == ["5", "Mean", "SD"]
    app.click(app.inputs.matrix.cells["tp"])
    assert set(app.rows()["part"]) == {"validation"} and len(app.rows()["part"]) == 37


def test_opening_the_test_file_offers_to_validate_on_it(app, answers, same_by_command):
    app.open(RUNS / "first.csv")
    answers.append("Discard")
    app.click(app.begin_import(RUNS / "second.csv").validate)
    app.wait()
    assert subject_line(app) == "a ≥ 116, on 180 validation subjects"
    same_by_command()
    app.command("Reload")
    app.wait()
    assert app.document.analysis.focus.counts == (37, 22, 25, 96)
    app.click(chips(app)["Validated on second.csv"].remove)
    app.wait()
    assert subject_line(app) == "a ≥ 116, on 240 subjects"


def test_validation_rows_come_from_a_condition_or_a_file(app, monkeypatch):
    app.open(RUNS / "first.csv")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(RUNS / "first.csv"), ""))
    app.click(app.choose(app.inputs.data.study.menu(), "Validation rows…").from_file)
    assert "holds the development rows" in app.complaint()
    editor = app.choose(app.inputs.data.study.menu(), "Validation rows…")
    app.pick(editor.column, "a")
    app.wait()
    editor.value.setEditText("125")
    app.click(editor.confirm)
    app.wait()
    assert list(chips(app)) == ["Validated on a ≥ 125"] and app.document.analysis.development


def test_months_get_a_trend_in_their_own_order(app, tmp_path):
    lines = (f"{n % 2},{n % 7},{('Mar', 'Jan', 'Feb')[n % 3]}" for n in range(90))
    (path := tmp_path / "months.csv").write_text("\n".join(["truth,score,month", *lines]))
    app.open(path)
    editor = app.choose(app.inputs.data.study.menu(), "Compare groups…")
    app.pick(editor.column, "month")
    app.wait()
    app.click(editor.confirm)
    trend = app.block(Figure, "Trend by month")
    assert [name for _, name in trend.x.ticks] == ["Jan", "Feb", "Mar"]
    places = [layer.x for layer in trend.layers if layer.label]
    assert list(sum(places) / len(places)) == near([at for at, _ in trend.x.ticks])
