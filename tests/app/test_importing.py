"""The import view, recent files and Reload."""

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication

from fourfold_app.importer.dialog import ImportDialog
from fourfold_app.window.dialogs.cell_rows import CellRowsDialog
from support import DATA, HOSTILE


def test_a_dropped_ordinary_file_takes_one_confirmation(app, study):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(study))])
    app.window.dropEvent(
        QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    )
    app.wait(lambda: app.dialog(ImportDialog))
    dialog = app.settled(app.dialog(ImportDialog))
    assert dialog.account.text() == '8 of 9 rows used; 1 left out. Positive is "1".'
    dialog.accept()
    app.wait()
    assert app.headline()["AUC"] == "0.781"
    assert app.tab("rows").views[0].table.rows[1].cells[1:] == ("0", "1", "0", "1")


def test_labels_codes_and_the_decimal_mark_are_asked_for(app):
    QGuiApplication.clipboard().setText(
        "diagnosis\tlevel\nill\t1,234\nwell\t1,100\nunsure\t1,500\nwell\t9999\nill\t2,000\n"
    )
    app.command("Paste a table as data")
    dialog = app.settled(app.dialog(ImportDialog))
    assert "Say which label" in dialog.problem.text() and "--" not in dialog.problem.text()
    for row, role in enumerate(("positive", "negative", "exclude")):
        app.pick(dialog.labels.role_box(row), role)
    assert "two ways" in app.settled(dialog).problem.text()
    app.pick(dialog.layout_bar.choices["decimal"], ",")
    app.type(dialog.columns.codes, "9999")
    dialog.accept()
    app.wait(lambda: app.document.shown)
    assert app.document.project.dataset.scores[0].tolist() == [1.234, 2, 1.1] and app.window.isWindowModified()


def test_the_positive_class_can_be_turned_round(app, study):
    dialog = app.begin_import(study)
    app.pick(dialog.labels.role_box(0), "positive")
    assert app.settled(dialog).dataset.about.classes == ("0", "1")


def test_a_failed_or_cancelled_import_leaves_the_work_untouched(app, study, answers, tmp_path):
    app.type_counts(7, 2, 3, 11)
    before = app.document.project
    answers += ["Discard", "Discard"]
    (broken := tmp_path / "broken.xlsx").write_bytes((DATA / "formats/book.xlsx").read_bytes()[:900])
    dialog = app.begin_import(broken)
    assert "damaged" in dialog.problem.text()
    dialog.reject()
    app.window.files.open_path(study)
    app.dialog(ImportDialog).reject()
    app.window.files.open_path(tmp_path / "gone.csv")
    assert "no file" in app.complaint()
    assert app.document.project is before


def test_reload_and_recent_files_keep_the_choices(app, study, answers):
    dialog = app.begin_import(study)
    app.type(dialog.columns.codes, "7")
    app.settled(dialog).accept()
    app.pick(app.inputs.cutoff.direction, True)
    study.write_text(study.read_text() + "j,1,7\nk,1,0\n")
    app.click(app.inputs.data.reload)
    app.wait()
    assert len(app.document.project.dataset.rows) == 7 and app.document.project.options[0].lower
    answers.append("Discard")
    app.command("New")
    app.window.recent.aboutToShow.emit()
    app.window.recent.actions()[0].trigger()
    app.wait()
    assert len(app.document.project.dataset.rows) == 7


def test_a_cell_lists_its_rows(app, study, tmp_path):
    app.open(study)
    app.click(app.inputs.data.grid.cells["fn"])
    app.wait()
    view = app.dialog(CellRowsDialog).view
    assert [view.grid.item(0, column).text() for column in range(3)] == ["5", "1", "3"]
    view.actions()[1].trigger()
    app.wait()
    assert (tmp_path / "out.csv").read_text("utf-8-sig").split() == ['"Row","truth","score"', '5,"1",3']


def test_a_name_that_looks_like_markup_stays_text(app, tmp_path):
    (path := tmp_path / "x.csv").write_text(f"truth,{HOSTILE}\n1,3.5\n1,1.5\n0,2.5\n0,0.5\n")
    app.open(path)
    page = app.tab("cutoff")
    assert page.scores.title.text().endswith(HOSTILE) and page.scores.title.textFormat() == Qt.TextFormat.PlainText
    assert HOSTILE in [item.text() for item in page.scores.chart.scene().items() if hasattr(item, "text")]
