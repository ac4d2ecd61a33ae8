"""Counts in each form that people have them: in the window, saved, exported and on the command line."""

from pathlib import Path

import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QAbstractButton

from fourfold.analysis.analyse import finish
from fourfold.project.project_file import read_project, write_project
from fourfold.reading.source import DataFile
from fourfold.report.contents import build_report
from fourfold.report.writers.csv_report import csv_text
from fourfold.report.writers.plain import report_text
from fourfold_app.outputs import FORMATS, report_bytes
from printed_layouts import LAYOUTS
from shell import arguments_of
from support import near

STUDIES = Path(__file__).parents[1] / "data" / "runs" / "studies.csv"


def paste(app, text, widget=None):
    QGuiApplication.clipboard().setText(text)
    app.keys("Ctrl+V", widget)


def rates(app):
    return list(app.headline().values())[:2]


def saved_and_exported(app, tmp_path):
    """The report of the project once it has been saved and reopened."""
    with (path := tmp_path / "kept.fourfold").open("wb") as stream:
        write_project(app.document.project, stream)
    results = finish(read_project(DataFile.at(path)))
    assert results.project == app.document.project
    assert csv_text(results) == csv_text(finish(app.document.project))
    assert report_bytes(FORMATS["pdf"], results).startswith(b"%PDF")
    return report_text(build_report(results))


def test_the_first_screen_has_four_cells_and_no_button(app):
    assert not [each for each in app.inputs.counts.findChildren(QAbstractButton) if each.isVisible()]


def test_every_layout_comes_through_the_clipboard(app):
    for name, text in LAYOUTS.items():
        paste(app, text, app.inputs.counts.tables.grid.cells["fn"])
        assert rates(app) == ["87.5%", "83.3%"], name
        assert app.results.review.isVisible() and "35" in app.results.review.block.toPlainText()
        app.click(app.inputs.counts.tables.clear)


def test_an_unclear_paste_shows_no_result_until_it_is_answered(app, tmp_path):
    review = app.results.review
    paste(app, "\tdog\tcat\ndog\t50\t10\ncat\t5\t35")
    assert "rows or in the columns" in app.results.prompt.text() and not app.results.headline.isVisible()
    app.click(review.buttons["The truth is in", "rows"])
    assert not app.results.headline.isVisible()
    app.click(review.buttons["Positive is", "cat"])
    assert rates(app) == ["87.5%", "83.3%"] and '40 were "cat"' in saved_and_exported(app, tmp_path)
    app.click(review.buttons["The truth is in", "columns"])
    assert rates(app) == ["77.8%", "90.9%"]
    app.keys("Ctrl+Z")
    app.click(review.buttons["Positive is", "dog"])
    app.click(review.dismiss)
    assert rates(app) == ["83.3%", "87.5%"] and not review.isVisible()
    assert app.document.analysis.class_names == ("dog", "cat")


def test_a_refused_paste_keeps_the_counts(app):
    app.type_counts(35, 10, 5, 50)
    paste(app, "1\t2\t9\n3\t4\t9", app.inputs.counts.tables.grid.cells["tn"])
    assert "not totals" in app.inputs.counts.tables.problem.text() and rates(app) == ["87.5%", "83.3%"]


def test_a_header_of_0_and_1_on_ratings_names_the_classes(app):
    app.inputs.sources.setCurrentIndex(1)
    paste(app, "rating 0 1\n1 33 3\n2 6 2\n3 6 2\n4 11 11\n5 2 33\n", app.inputs.ratings.entries[0][0])
    # Hanley and McNeil (1982).
    assert app.headline()["AUC"] == "0.893"
    app.click(app.results.review.buttons["Positive is", "0"])
    assert app.headline()["AUC"] == "0.107"


def test_published_figures(app, tmp_path):
    panel = app.inputs.counts.tables
    app.pick(app.inputs.counts.have, "published")
    for key, text in {"sensitivity": "85%", "specificity": "90", "n": "50", "m": "1000"}.items():
        app.type(panel.entries["published"][key], text)
    assert "42 (84%) and 43 (86%)" in panel.problem.text() and not app.document.analysis.classifiers
    app.type(panel.entries["published"]["sensitivity"], "84%")
    assert [cell.text() for cell in panel.worked_out.cells.values()] == ["42", "100", "8", "900"]
    assert "from 895 to 905" in app.results.notices.text.text()
    assert "reconstructed" in saved_and_exported(app, tmp_path)


def test_tables_with_the_same_class_sizes_get_no_verdict_until_the_subjects_are_known(app, tmp_path):
    panel = app.inputs.counts.tables
    app.type_counts(95, 4, 5, 146)
    app.click(panel.add)
    app.type_counts(88, 6, 12, 144)
    assert "p =" not in app.tab("compare").views[0].text.text()
    app.click(panel.different)
    # SciPy: fisher_exact([[95, 5], [88, 12]]).
    assert "p = 0.126" in app.results.page.views[0].text.text()
    app.keys("Ctrl+Z")
    app.click(panel.same)
    for cell, count in zip(app.inputs.counts.paired.cells, (88, 7, 0, 5, 2, 2, 4, 142), strict=True):
        app.type(cell, str(count))
    # Seven of seven discordant pairs: 2 / 2⁷.
    assert "Test 1 has higher sensitivity (p = 0.016)" in app.tab("compare").views[0].text.text()
    assert [c.counts for c in app.document.analysis.classifiers] == [(95, 5, 4, 146), (88, 12, 6, 144)]
    assert "Who tested positive" in saved_and_exported(app, tmp_path)
    app.pick(app.inputs.counts.have, "counts")
    app.wait()
    assert all(view.height() >= view.minimumSizeHint().height() for view in app.results.page.views if view.isVisible())


def test_indeterminate_results_and_names(app, tmp_path):
    panel = app.inputs.counts.tables
    app.type_counts(35, 10, 5, 50)
    app.click(panel.add_indeterminate)
    for entry, text in zip(panel.indeterminate, "46", strict=True):
        app.type(entry, text)
    app.command("Settings")
    for key, text in {
        "condition": "appendicitis",
        "index_test": "ultrasound",
        "reference_standard": "histology",
    }.items():
        app.type(app.inputs.settings.controls[key].entry, text)
    text = " ".join(saved_and_exported(app, tmp_path).split())
    # 35/44 and 50/66; 39/44 and 56/66.
    assert (
        "wrong gives sensitivity 79.5% and specificity 75.8%, and as right sensitivity 88.6% and specificity 84.8%"
        in text
    )
    assert "Ultrasound was evaluated for appendicitis against histology. Of 100 subjects with a definite result" in text
    assert "Ultrasound positive" in text and '"Positive"' not in text


def test_studies_are_typed_and_pooled_only_when_they_are_of_one_test(app, tmp_path):
    app.pick(app.inputs.counts.have, "studies")
    panel = app.inputs.counts.studies
    paste(app, "\n".join(line.split(",", 1)[1] for line in STUDIES.read_text().splitlines()[1:]), panel.sheet)
    app.wait()
    assert len(app.document.analysis.classifiers) == 14 and app.document.analysis.pooled is None
    app.click(panel.answers[1])
    assert "Nothing is pooled" in saved_and_exported(app, tmp_path)
    app.pick(panel.rows_are, "studies")
    app.wait()
    # lme4's glmer.
    assert rates(app) == ["92.5%", "78.2%"] and "Pooled figures" in saved_and_exported(app, tmp_path)
    assert app.tab("studies").views[0].isVisible()
    panel.sheet.setCurrentIndex(panel.sheet.model().index(0, 1))
    panel.sheet.edit(panel.sheet.currentIndex())
    app.type(panel.sheet.focusWidget(), "4x")
    assert "Study 1, TP" in panel.problem.text() and len(app.document.analysis.classifiers) == 13
    app.command("Export CSV")
    assert "not a number" in app.complaint()


def test_a_sheet_of_studies_opens_as_one(app):
    app.window.files.open_path(STUDIES)
    app.wait(lambda: app.document.analysis.pooled)
    assert rates(app) == ["92.5%", "78.2%"]


@pytest.mark.parametrize(
    "arguments",
    [
        ["counts", STUDIES],
        ["paired", "--positives=88,7,0,5", "--negatives=2,2,4,142", "--condition=sepsis"],
        [
            "counts",
            "--sensitivity=87.5",
            "--specificity=83%",
            "--n-positive=40",
            "--n-negative=60",
            "--indeterminate=4,6",
        ],
        [
            "counts",
            *[
                "--tp",
                "9",
                "--fn",
                "1",
                "--fp",
                "2",
                "--tn",
                "8",
                "--tp",
                "7",
                "--fn",
                "3",
                "--fp",
                "1",
                "--tn",
                "9",
                "--independent",
            ],
        ],
    ],
)
def test_the_equivalent_command_gives_the_same_figures(command, arguments):
    first = command(*arguments, "--csv=-")
    again = command(*arguments_of(first.row("command")["note"]), "--csv=-")
    assert [row for row in first.rows if row["value"]] == [row for row in again.rows if row["value"]] != []


def test_pooled_ratios_follow_from_the_pooled_rates(command):
    run = command("counts", STUDIES, "--csv=-")
    found, cleared = run.value("pooled_sensitivity"), run.value("pooled_specificity")
    assert run.value("pooled_lr_positive") == near(found / (1 - cleared))
    assert run.value("pooled_dor") == near(found * cleared / (1 - found) / (1 - cleared))
    assert run.limits("predicted_sensitivity")[0] < run.limits("pooled_sensitivity")[0]


@pytest.mark.parametrize(
    ("text", "words"), [("", "is empty"), ("Study,TP,FN,FP,TN\nA,9,1,2,8\nB,,3,1,9", "B, TP: It is blank")]
)
def test_a_file_of_counts_with_a_gap_is_refused(command, tmp_path, text, words):
    (path := tmp_path / "counts.csv").write_text(text)
    run = command("counts", path)
    assert run.status == 2 and words in run.err
