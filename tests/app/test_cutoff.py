"""Choosing a cut-off in the window."""

import csv

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from fourfold.report.sections.cutoff import origin


def cutoff(app):
    return app.document.analysis.focus.scored.cutoff.value


def cells(app):
    return [app.inputs.matrix.cells[key].text() for key in ("tp", "fn", "fp", "tn")]


@pytest.mark.parametrize(
    ("view", "start", "end"),
    [
        ("roc", (0, 0.25), (0.5, 1)),
        ("recall", (0.25, 1), (1, 2 / 3)),
        ("scores", (9, 0), (3.2, 0)),
        ("metrics", (9, 0.5), (3, 0.5)),
    ],
)
def test_dragging_on_any_plot_moves_everything_as_one_undo_step(app, study, view, start, end):
    app.open(study)
    page = app.tab("cutoff")
    app.drag(getattr(page, view), start, end)
    assert (cutoff(app), cells(app), app.headline()["Sensitivity"]) == (3, ["4", "0", "2", "2"], "100.0%")
    assert app.inputs.cutoff.value.entry.text() == "3" and "by inspection" in page.table.footer.text()
    assert page.scores.chart.figure.layers[-1].x == (3, 3) and page.roc.chart.figure.layers[-1].x == (0.5,)
    app.keys("Ctrl+Z")
    assert cutoff(app) == 6 and not app.document.history.can_move(-1)


def test_a_notice_that_appears_moves_nothing(app):
    app.sample()
    view = app.tab("cutoff").roc
    place = view.mapTo(app.window, view.rect().center())
    assert not app.results.notices.isVisible()
    app.pick(app.inputs.cutoff.direction, True)
    app.wait()
    assert "below 0.5" in app.results.notices.text.text() and app.results.notices.isVisible()
    assert view.mapTo(app.window, view.rect().center()) == place


def test_a_rule_is_for_every_classifier_unless_one_is_given_its_own(app):
    def rules():
        app.wait()
        return [c.scored.cutoff.request.kind for c in app.document.analysis.classifiers]

    app.sample()
    app.pick(app.inputs.cutoff.rule, "specificity")
    assert rules() == ["specificity"] * 3
    app.click(app.inputs.cutoff.own)
    app.pick(app.inputs.cutoff.rule, "f1")
    assert rules() == ["f1", "specificity", "specificity"]
    app.click(app.inputs.cutoff.own)
    assert rules() == ["specificity"] * 3


def test_dragging_follows_the_reversed_axis(app, study):
    app.open(study)
    app.document.edit(app.document.project.with_settings(specificity_axis=True))
    chart = app.tab("metrics").roc.chart
    assert chart.place_of(1, 0).x() < chart.place_of(0, 0).x()
    app.drag(app.results.page.roc, (0.25, 1))
    assert cutoff(app) == 2


def test_hovering_reads_out_the_cutoff(app, study):
    app.open(study)
    chart = app.results.page.roc.chart
    for point in ((0.3, 0.7), (0.25, 0.75)):
        QTest.mouseMove(chart.viewport(), chart.place_of(*point).toPoint())
    assert chart.readout.text() == "Cut-off ≥ 6\nSensitivity 75.0%\nSpecificity 75.0%"


def test_a_typed_value_is_specified_and_a_stepped_one_is_chosen(app, study):
    app.open(study)
    app.type(entry := app.inputs.cutoff.value.entry, "4,5")
    assert (cutoff(app), entry.text(), origin(app.document.analysis.focus.scored)) == (
        4.5,
        "4,5",
        "specified by the user",
    )
    QTest.keyClick(entry, Qt.Key.Key_Down)
    assert (entry.text(), origin(app.document.analysis.focus.scored)) == ("4", "chosen on these data by inspection")
    QTest.keyClick(app.results.page.roc.chart, Qt.Key.Key_Right)
    assert cutoff(app) == 3


def test_an_unreachable_target_is_refused_with_the_best(app, study):
    app.open(study)
    app.pick(app.inputs.cutoff.direction, True)
    app.pick(app.inputs.cutoff.rule, "ppv")
    assert "The best is 50%" in app.inputs.cutoff.problem.text() and app.results.veil.isVisible()
    app.type(app.inputs.cutoff.target.entry, "50%")
    assert cutoff(app) == 9 and not app.results.veil.isVisible()


def test_scrolling_over_a_drop_down_changes_nothing(app, study):
    app.open(study)
    box = app.inputs.cutoff.direction
    QTest.wheelEvent(app.window.windowHandle(), box.mapTo(app.window, box.rect().center()), QPoint(0, -120))
    assert not app.document.history.can_move(-1)


def test_an_auc_under_a_half_offers_the_flip(app, study):
    app.open(study)
    app.pick(app.inputs.cutoff.direction, True)
    assert app.headline()["AUC"] == "0.219"
    app.click(app.results.notices.button)
    assert app.headline()["AUC"] == "0.781"


def test_the_threshold_table_selects_and_exports(app, tmp_path):
    app.sample()
    view = app.tab("thresholds").view
    QTest.keyClick(view.grid, Qt.Key.Key_Home, Qt.KeyboardModifier.ControlModifier)
    second = view.grid.visualRect(view.grid.model().index(1, 0))
    QTest.mouseClick(view.grid.viewport(), Qt.MouseButton.LeftButton, pos=second.center())
    assert (cutoff(app), cells(app)[0]) == (27.42, "2")
    view.actions()[1].trigger()
    app.wait()
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as stream:
        assert len(list(csv.DictReader(stream))) == 456


def test_resampling_fills_in_and_can_be_cancelled(app, study):
    app.open(study)
    remark, status = app.results.headline.tiles[0].remark, app.window.statusBar()
    app.document.edit(app.document.project.with_settings(seed=2))
    assert remark.text() == "corrected: …"
    app.click(status.stop)
    app.wait()
    assert remark.text() == "corrected: …" and status.stop.text() == "Resume"
    app.click(status.stop)
    app.wait()
    assert remark.text().endswith("%")


def test_outdated_numbers_are_dimmed_until_the_worker_has_new_ones(app, study, monkeypatch):
    monkeypatch.setattr("fourfold.analysis.analyse.INLINE_SCORES", 0)
    app.open(study)
    app.pick(app.inputs.cutoff.direction, True)
    assert app.results.veil.isVisible() and app.headline()["AUC"] == "0.781"
    app.wait()
    assert not app.results.veil.isVisible() and app.headline()["AUC"] == "0.219"
