"""Typed input in the window."""

import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLineEdit, QWidgetItem
from shiboken6 import Shiboken

from fourfold_app.widgets.layouts import column, holding, order_tabs, row
from fourfold_app.window.dialogs.planner import PlannerDialog


def visible_tabs(app):
    return app.results.shown_tabs()


def test_four_numbers_and_three_tabs_give_the_answer(app):
    app.type_counts(2, 2, 2, 2)
    assert app.headline()["Efficiency"] == "50.0%"
    assert "larger class" in app.results.notices.text.text()
    assert visible_tabs(app) == ["metrics", "population", "summary"]


def test_results_and_totals_follow_each_keystroke(app):
    app.type_counts(7, 2, 3, 1)
    assert app.headline()["Specificity"] == "33.3%"
    app.type(app.inputs.counts.tables.grid.cells["tn"], "11")
    assert list(app.headline().values()) == ["70.0%", "84.6%", "78.3%", "77.6%", "0.773"]
    assert [total.text() for total in app.inputs.counts.tables.grid.totals.values()] == ["9", "14", "10", "13", "23"]


@pytest.mark.parametrize(
    ("text", "words"), [("-5", "negative"), ("12.5", "whole"), ("x", "not a number"), ("1000000000001", "at most")]
)
def test_a_bad_entry_is_marked_kept_and_not_exported(app, text, words):
    app.type_counts(7, 2, 3, 11)
    app.type(cell := app.inputs.counts.tables.grid.cells["fn"], text)
    assert cell.text() == text and cell.wrong and words in app.inputs.counts.tables.problem.text()
    assert app.results.veil.isVisible()
    app.command("Export CSV")
    assert words in app.complaint() and not app.results.page.metrics.copy_action.isEnabled()
    app.type(cell, "1000000000000")
    assert not cell.wrong and not app.results.veil.isVisible()


def test_outdated_plots_really_look_dimmed(app):
    def darkest():
        area = app.results.page.roc.chart
        image = app.window.grab(area.rect().translated(area.mapTo(app.window, area.rect().topLeft()))).toImage()
        image.convertTo(image.Format.Format_RGB32)
        return min(image.bits().tobytes())

    app.command("Light")
    app.type_counts(7, 2, 3, 11)
    app.pump()
    assert darkest() < 50
    app.type(app.inputs.counts.tables.grid.cells["tp"], "7x")
    assert darkest() > 130


def test_class_sizes_and_correct_calls(app):
    panel = app.inputs.counts.tables
    app.pick(app.inputs.counts.have, "sizes")
    for key, text in {"n": "10", "m": "13", "tp": "12", "tn": "11"}.items():
        app.type(panel.entries["sizes"][key], text)
    assert "only 10 positives" in panel.problem.text()
    app.type(panel.entries["sizes"]["tp"], "7")
    app.pick(app.inputs.counts.have, "counts")
    assert [cell.text() for cell in panel.grid.cells.values()] == ["7", "3", "2", "11"]


def test_paste_transpose_clear_and_undo(app):
    QGuiApplication.clipboard().setText("7\t2\n3\t11\n")
    app.keys("Ctrl+V")
    app.click(app.inputs.counts.tables.transpose)
    assert app.headline()["Sensitivity"] == "77.8%"
    app.click(app.inputs.counts.tables.clear)
    assert app.results.prompt.isVisible()
    app.keys("Ctrl+Z")
    app.keys("Ctrl+Z")
    assert app.headline()["Sensitivity"] == "70.0%"
    app.command("Redo")
    assert app.headline()["Sensitivity"] == "77.8%"


def test_a_selected_metric_is_explained_with_the_users_numbers(app):
    app.type_counts(0, 0, 3, 11)
    page = app.results.page
    page.metrics.grid.setCurrentCell([row.key for row in page.metrics.table.rows].index("ppv"), 0)
    assert "precision" in page.explanation.text() and "Nothing was called positive" in page.explanation.text()
    assert "0 / (0 + 0)" in page.formula.text()


def test_a_bad_setting_is_marked_and_a_good_one_applies(app):
    app.type_counts(7, 2, 3, 11)
    app.command("Settings")
    level = app.inputs.settings.controls["level"]
    app.type(level.entry, "95")
    assert "type 95%" in level.problem.text() and app.results.veil.isVisible()
    app.type(level.entry, "95%")
    app.pick(app.inputs.settings.controls["interval"], "clopper-pearson")
    # R: binom.test(7, 10) gives 0.3475 to 0.9333.
    assert app.results.headline.tiles[0].interval.text() == "95% CI 34.8–93.3"
    app.click(app.inputs.settings.controls["no_reference"])
    assert list(app.headline())[:2] == ["Positive percent agreement", "Negative percent agreement"]
    assert "population" not in visible_tabs(app)


def test_several_tables_are_compared(app):
    app.type_counts(7, 2, 3, 11)
    app.click(app.inputs.counts.tables.add)
    app.type_counts(9, 1, 2, 12)
    app.type(app.inputs.counts.tables.name, "Lab")
    assert "Between Test 1 and Lab" in app.tab("compare").views[0].text.text()
    app.keys("Ctrl+Z")
    assert app.inputs.counts.tables.name.text() == "Test 2"


def test_a_pasted_rating_table_gives_a_curve(app):
    app.inputs.sources.setCurrentIndex(1)
    QGuiApplication.clipboard().setText("3\t33\n2\t6\n2\t6\n11\t11\n33\t2\n")
    app.keys("Ctrl+V", app.inputs.ratings.entries[0][1])
    assert app.headline()["AUC"] == "0.893" and "categories" in visible_tabs(app)
    app.type(app.inputs.ratings.entries[1][2], "-6")
    assert "Row 2" in app.inputs.ratings.problem.text() and app.results.veil.isVisible()


def test_a_prevalence_shows_what_a_result_means(app):
    app.type_counts(90, 8, 10, 92)
    page = app.tab("population")
    app.type(page.prevalence.entry, "2%")
    assert "96 test positive, and 18 of them" in page.views[0].text.text()


def test_the_planner_answers_and_refuses_in_words(app):
    app.command("Plan a study")
    dialog = app.dialog(PlannerDialog)
    assert dialog.precision.answer.text().startswith("Recruit 692 subjects")
    app.type(dialog.auc.form.entries["auc"], "0.4")
    assert "above 0.5" in dialog.auc.form.problems["auc"].text() and not dialog.auc.answer.text()


def test_every_control_has_a_name_and_the_window_fits_a_small_screen(app):
    app.sample()
    app.command("Settings")
    for key in visible_tabs(app):
        app.tab(key)
        assert (app.window.width(), app.window.height()) == (1280, 720)
    for kind in (QLineEdit, QComboBox, QAbstractButton):
        shown = [each for each in app.window.findChildren(kind) if each.isVisible()]
        assert [
            each for each in shown if not (each.accessibleName() or (kind is QAbstractButton and each.text()))
        ] == []


def test_tab_follows_the_layout_and_leaves_no_wrapper_of_a_layout_item(app):
    def items():
        return sum(isinstance(each, QWidgetItem) for each in Shiboken.getAllValidWrappers())

    first, second, third = (QLineEdit() for _ in range(3))
    panel = holding(column(third, inner := row(), first))
    inner.addWidget(second)
    before = items()
    order_tabs(panel)
    assert (third.nextInFocusChain(), second.nextInFocusChain()) == (second, first) and items() <= before
