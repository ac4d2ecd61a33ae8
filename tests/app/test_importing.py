"""The import view, recent files and Reload."""

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication

from fourfold_app.importer.dialog import ImportDialog
from support import DATA, HOSTILE, classes


def test_a_dropped_ordinary_file_takes_one_confirmation(app, study):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(study))])
    app.window.dropEvent(
        QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    )
    app.wait(lambda: app.dialog(ImportDialog))
    dialog = app.settled(app.dialog(ImportDialog))
    assert dialog.account.text() == '8 of 9 rows used. Positive is "1".'
    assert dialog.focusWidget() is dialog.truth.column
    dialog.accept()
    app.wait()
    assert app.headline()["AUC"] == "0.781"
    assert app.table("From rows read").rows[1].cells[1:] == ("0", "1", "0", "1")


def test_labels_codes_and_the_decimal_mark_are_asked_for(app):
    QGuiApplication.clipboard().setText(
        "diagnosis\tlevel\nill\t1,234\nwell\t1,100\nunsure\t1,500\nwell\t9999\nill\t2,000\nill\t3,000\n"
    )
    app.command("Paste a table as data")
    dialog = app.settled(app.dialog(ImportDialog))
    assert "Say which label" in dialog.question.text.text() and "--" not in dialog.question.text.text()
    for row, role in enumerate(("Positive", "Negative", "Leave out")):
        app.pick(app.settled(dialog).truth.labels.role_box(row), role)
    assert "two ways" in app.settled(dialog).question.text.text()
    app.answer("It is 1.234", dialog.question)
    assert "lies far from the other scores" in dialog.question.text.text()
    app.answer("It means missing", dialog.question)
    dialog.accept()
    app.wait(lambda: app.document.shown)
    assert classes(app.document.analysis.sample) == ([1.234, 2, 3], [1.1]) and app.window.isWindowModified()


def test_assigning_a_typo_leaves_yes_and_no_as_they_were(app, tmp_path):
    (path := tmp_path / "t.csv").write_text("truth,score\nYes,5\nYes,4\nYes,4\nNo,1\nNo,2\nmaybe,3\n")
    dialog = app.begin_import(path)
    app.pick(dialog.truth.labels.role_box(2), "Positive")
    assert app.settled(dialog).draft.analysis.sample.classes == ("Yes or maybe", "No")


def test_the_score_follows_the_positive_class(app, tmp_path):
    (path := tmp_path / "caret.csv").write_text("pred,obs,M,R\nM,M,.9,.1\nR,M,.4,.6\nR,R,.2,.8\nM,R,.7,.3\n")
    dialog = app.begin_import(path)
    app.answer('"M" is positive', dialog.question)
    assert dialog.draft.project.design.scores == ("M",)
    app.pick(dialog.truth.labels.role_box(1), "Positive")
    assert app.settled(dialog).draft.project.design.scores == ("R",)


def test_a_doubtful_truth_is_left_empty_and_asked_for(app, tmp_path):
    (path := tmp_path / "t.csv").write_text("fever,cough,crp\n1,0,9.1\n0,1,1.2\n1,1,7.7\n0,0,2.5\n")
    dialog = app.begin_import(path)
    assert dialog.truth.column.currentIndex() == -1 and "holds the truth" in dialog.question.text.text()
    app.pick(dialog.truth.column, "fever")
    app.settled(dialog).accept()
    app.wait()
    assert app.headline()["AUC"] == "1.000"


def test_a_row_of_totals_is_cut_off_with_one_click(app, tmp_path):
    (path := tmp_path / "t.csv").write_text("id,truth,score\na,1,2\nb,0,1\nc,0,3\nTotal,1,6\n")
    dialog = app.begin_import(path)
    app.answer("End the data at row 4", dialog.question)
    assert app.settled(dialog).account.text().startswith("3 rows used")


def test_stacked_models_and_class_columns_are_recognised(app, tmp_path, answers):
    rows = "".join(
        f"s{n},{n % 2},{m},{n * (1 if m == 'lasso' else -1) + 0.5}\n" for n in range(4) for m in ("lasso", "tree")
    )
    (path := tmp_path / "stacked.csv").write_text("id,y,model,score\n" + rows)
    app.open(path)
    assert {c.name: c.auc.value for c in app.document.analysis.classifiers} == {"lasso": 0.75, "tree": 0.25}
    answers.append("Discard")
    path.write_text("cases,controls\n3.1,1.2\n4.4,3.3\n5.2,0.4\n6.5,\n")
    app.open(path)
    assert classes(app.document.analysis.sample) == ([3.1, 4.4, 5.2, 6.5], [1.2, 3.3, 0.4])


def test_another_file_with_the_same_columns_is_offered_the_choices(app, study, tmp_path, answers):
    app.open(study)
    app.pick(app.inputs.cutoff.direction, True)
    (other := tmp_path / "other.csv").write_text("id,truth,score\nx,1,1\ny,0,2\nz,0,5\n")
    answers.append("Discard")
    dialog = app.begin_import(other)
    assert dialog.keep.isVisible() and dialog.draft.project.options[0].lower
    app.click(dialog.keep)
    assert not app.settled(dialog).draft.project.options[0].lower


def test_the_positive_class_can_be_turned_round(app, study):
    dialog = app.begin_import(study)
    app.pick(dialog.truth.labels.role_box(0), "Positive")
    assert app.settled(dialog).draft.analysis.sample.classes == ("0", "1")


def test_a_failed_or_cancelled_import_leaves_the_work_untouched(app, study, answers, tmp_path):
    app.type_counts(7, 2, 3, 11)
    before = app.document.project
    answers += ["Discard", "Discard"]
    (broken := tmp_path / "broken.xlsx").write_bytes((DATA / "formats/book.xlsx").read_bytes()[:900])
    dialog = app.begin_import(broken)
    assert "damaged" in dialog.question.text.text()
    dialog.reject()
    app.window.files.open_path(study)
    app.dialog(ImportDialog).reject()
    app.window.files.open_path(tmp_path / "gone.csv")
    assert "no file" in app.complaint()
    assert app.document.project is before


def test_reload_and_recent_files_keep_the_choices(app, study, answers):
    app.open(study)
    editor = app.choose(app.inputs.data.classifiers.menu(), "Missing values…")
    app.type(editor.codes, "7")
    app.click(editor.confirm)
    app.pick(app.inputs.cutoff.direction, True)
    study.write_text(study.read_text() + "j,1,7\nk,1,0\n")
    app.choose(app.inputs.data.menu(), "Reload")
    assert app.document.analysis.sample.rows == 7 and app.document.project.options[0].lower
    answers.append("Discard")
    app.command("New")
    app.window.recent.aboutToShow.emit()
    app.window.recent.actions()[0].trigger()
    app.wait()
    assert app.document.analysis.sample.rows == 7


def test_a_name_that_looks_like_markup_stays_text(app, tmp_path):
    (path := tmp_path / "x.csv").write_text(f"truth,{HOSTILE}\n1,3.5\n1,1.5\n0,2.5\n0,0.5\n")
    app.open(path)
    page = app.tab("cutoff")
    assert page.scores.title.text().endswith(HOSTILE) and page.scores.title.textFormat() == Qt.TextFormat.PlainText
    assert HOSTILE in [item.text() for item in page.scores.chart.scene().items() if hasattr(item, "text")]
