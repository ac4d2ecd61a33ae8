"""The look of the window and of its figures: choosing, zooming, styling and exporting."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from sklearn.metrics import roc_curve

from fourfold.analysis.analyse import finish
from fourfold.options import project_from
from fourfold.project.look import FigureStyle, Look
from fourfold.report.blocks import Note
from fourfold.report.contents import build_report, main_figure
from fourfold.report.figure import Figure, Window
from fourfold.report.sections.distributions import distribution_figure
from fourfold.report.styling import styled
from fourfold.stats.curve.binormal import fit_binormal
from fourfold_app.plots.images import print_chart, size_at
from support import DATA, near

RUNS = DATA / "runs"


def test_the_headline_and_the_rows_are_chosen_and_undone(app):
    app.sample()
    page = app.results.page
    assert page.metrics.table.rows[0].cells[:3] == ("Sensitivity (recall)", "161/212", "75.9%")
    page.choose.trigger()
    app.click(app.dialog().sets["ml"])
    assert list(app.headline()) == ["Precision", "Recall", "F1 score", "Average precision", "AUC"]
    app.pick(app.dialog().headline[2], "mcc")
    app.dialog().rows.findItems("Accuracy", Qt.MatchFlag.MatchExactly)[0].setCheckState(Qt.CheckState.Unchecked)
    assert "Matthews correlation" in app.headline() and "accuracy" not in [row.key for row in page.metrics.table.rows]
    app.dialog().close()
    app.click(page.unfold)
    assert len(page.metrics.table.rows) > 35
    for _ in range(3):
        app.command("Undo")
    assert list(app.headline()) == ["Sensitivity", "Specificity", "Accuracy", "Efficiency", "AUC"]


def test_the_fullest_case_has_nine_tabs_and_no_blank_page(app):
    given = {
        "truth": "y",
        "score": "a",
        "combine": "m=a+b",
        "validate": "part=validation",
        "fold": "fold",
        "group": "sex",
    }
    given |= {"rule-out": "100", "rule-in": "130", "payoff": "1,-1,-1,1", "resamples": "0"}
    project = project_from(RUNS / "cohort.csv", {name: [text] for name, text in given.items()})
    app.document.load(project.with_options(1, zones=None))
    app.wait()
    assert app.results.bars.first.count() == 9 and len(app.results.shown_tabs()) == 15
    for key in app.results.shown_tabs():
        assert all(view.title.text() != "Nothing to show yet" for view in getattr(app.tab(key), "views", ()))
    assert app.block(Note, "This is m").text == "The scores of a are not probabilities."
    app.tab("folds")
    app.results.bars.first.setCurrentIndex(0)
    app.results.bars.first.setCurrentIndex(4)
    assert app.results.page is app.results.pages["folds"]


def test_population_starts_from_the_sample_and_follows_the_slider(app):
    app.type_counts(7, 2, 3, 11)
    page = app.tab("population")
    assert "PPV is 77.8%" in page.views[0].text.text() and app.document.project.settings.prevalence is None
    QTest.keyClick(page.slider, Qt.Key.Key_Home)
    assert app.document.project.settings.prevalence == 0.0001 and page.prevalence.entry.text() == "0.01%"


@pytest.fixture(scope="module")
def fraud():
    generator = np.random.default_rng(0)
    truth = generator.random(300_000) < 0.01
    table = pd.DataFrame({"y": truth, "p": 1 / (1 + np.exp(7 - 4 * truth - 1.5 * generator.normal(size=len(truth))))})
    return table, finish(project_from(table, {"truth": ["y"], "score": ["p"], "resamples": ["0"]}))


def test_a_zoomed_curve_is_traced_afresh_through_every_corner(fraud):
    table, results = fraud
    figure = styled(main_figure(results, results.focus), Look(), Window((0, 0.001), (0, 1)))
    line = next(layer for layer in figure.layers if layer.label.startswith("p: AUC"))
    fpr, tpr, _ = roc_curve(table.y, table.p, drop_intermediate=False)
    assert set(fpr[fpr <= 0.001].round(9)) <= set(line.x.round(9))
    assert set(zip(line.x.round(9), line.y.round(9), strict=True)) <= set(zip(fpr.round(9), tpr.round(9), strict=True))
    logarithmic = styled(main_figure(results, None), Look((FigureStyle("roc", log=True),)))
    assert (logarithmic.x.low, logarithmic.x.log) == (1e-6, True)


def test_the_histogram_of_skewed_scores_is_not_blank(fraud):
    figure = distribution_figure(fraud[1], fraud[1].focus)
    assert figure.x.log and np.count_nonzero(figure.layers[1].y < -0.1) / 2 > 15


def test_a_plot_zooms_pans_and_resets_by_pointer_and_by_keys(app):
    app.sample()
    view, cutoff = app.results.page.roc, app.document.analysis.focus.scored.cutoff
    view.magnifier.trigger()
    app.drag(view, (0, 1), (0.1, 0.9), (0.2, 0.6))
    assert [*view.block.window.x, *view.block.window.y] == near([0, 0.2, 0.6, 1], abs=0.01)
    QTest.keyClick(view.chart, Qt.Key.Key_Right, Qt.KeyboardModifier.ShiftModifier)
    assert list(view.block.window.x) == near([0.05, 0.25], abs=0.01)
    QTest.keyClick(view.chart, Qt.Key.Key_0)
    assert view.block.window == ((0, 1), (0, 1)) and not view.reset.isVisible()
    at = view.chart.place_of(0, 1)
    buttons, keys = Qt.MouseButton.NoButton, Qt.KeyboardModifier.ControlModifier
    turn = QWheelEvent(at, QPointF(), QPoint(), QPoint(0, 120), buttons, keys, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(view.chart.viewport(), turn)
    assert list(view.block.window.x) == near([0, 1 / 1.4], abs=0.01)
    assert app.document.analysis.focus.scored.cutoff == cutoff and not app.document.modified


def test_a_zoomed_plot_shows_nothing_of_the_whole_one(app):
    app.sample()
    view = app.results.page.roc
    view.chart.grab()
    view.reframe((0, 0.1), (0.6, 1))
    cached = view.chart.grab().toImage()
    for item in view.chart.scene().items():
        item.setCacheMode(item.CacheMode.NoCache)
    pixels = [np.frombuffer(image.constBits(), np.uint8).astype(int) for image in (cached, view.chart.grab().toImage())]
    assert np.mean(np.abs(pixels[0] - pixels[1]) > 60) < 0.002


def test_styles_are_undone_saved_and_used_in_the_report(app, tmp_path, command):
    app.sample()
    view = app.results.page.roc
    view.reframe((0, 0.5), (0.5, 1))
    view.restyle.trigger()
    panel = app.dialog().panel
    app.click(panel.keep_zoom)
    app.type(panel.texts["y_label"], "<b>TPR")
    app.type(panel.series[0].name.entry, "Radius")
    app.type(panel.series[1].name.entry, "Radius")
    assert "Another classifier" in panel.series[1].name.problem.text()
    app.type(panel.series[1].name.entry, "")
    next(each for each in panel.series[0].menu().actions() if each.text() == "Wine").trigger()
    for key in ("band", "intervals", "marks"):
        app.click(panel.switches[key])
    app.dialog().close()
    app.command("Undo")
    app.command("Save")
    app.wait()
    report = build_report(finish(project_from(tmp_path / "out.fourfold", {"resamples": ["0"]})))
    for figure in (view.block, report.figures["roc"]):
        assert (figure.y.label, figure.window) == ("<b>TPR", ((0, 0.5), (0.5, 1))) and "Brackets" not in figure.caption
        first = next(layer for layer in figure.layers if layer.label)
        assert (first.entry, first.colour.code) == ("Radius: AUC 0.938", "#882255")
        assert sum(layer.kind == "points" for layer in figure.layers) == 3
    assert command("report", tmp_path / "out.fourfold", "--csv=-").value("tp", classifier="Radius") == 161


def test_the_binormal_fit_is_the_published_one(app):
    """Hanley and McNeil (1982) give a = 1.657, b = 0.713 and an area of 0.911."""
    assert list(fit_binormal((3, 2, 2, 11, 33), (33, 6, 6, 11, 2))) == near([1.657, 0.713], abs=1e-3)
    assert fit_binormal((0, 0, 9), (5, 4, 0)) is None and fit_binormal((0, 4, 9), (5, 4, 0)) is None
    app.sample("CT ratings (Hanley and McNeil)")
    app.results.page.roc.restyle.trigger()
    app.click(app.dialog().panel.switches["binormal"])
    assert "Binormal fit: AUC 0.911" in [layer.label for layer in app.results.page.roc.block.layers]


def test_the_matrix_and_the_flow_carry_the_account_of_the_rows(app, study):
    app.open(study)
    assert [box.text for box in app.block(Figure, "Confusion matrix").boxes] == ["3\nTP", "1\nFN", "1\nFP", "3\nTN"]
    texts = [box.text for box in app.block(Figure, "Flow of subjects").boxes]
    assert texts[:3] == ["Read\n9 rows", 'Left out: 1 row\n1: "score" is missing', "In use\n8 subjects"]
    assert texts[3] == "score positive (≥ 6)\nn = 4" and texts[-2] == "1 (FN)\nn = 1"


@pytest.mark.parametrize("width", [60, 85, 180])
@pytest.mark.parametrize("font_size", [8, 11])
def test_both_axes_of_a_roc_figure_have_the_same_ticks(qapp, fraud, width, font_size):
    figure = styled(main_figure(fraud[1], None), Look((FigureStyle("roc", font_size=font_size),)))
    size_at(figure, width)
    across, up = (axis._tickLevels for axis in print_chart(figure)._axes)
    assert across == up and len(across[0]) >= 3


def test_a_figure_is_exported_from_the_command_line(qapp, command, tmp_path):
    figures = [
        f"--figure={name}={tmp_path / file}"
        for name, file in (("roc", "a.tif"), ("flow", "b.svg"), ("matrix", "c.pdf"))
    ]
    counts = "counts", "--tp=7", "--fn=3", "--fp=2", "--tn=11"
    assert command(*counts, *figures, "--figure-width=85", "--dpi=254", "--greyscale").status == 0
    image = QImage(str(tmp_path / "a.tif"))
    assert (image.width(), image.dotsPerMeterX(), image.allGray()) == (850, 10_000, True)
    assert "23 subjects" in (tmp_path / "b.svg").read_text(encoding="utf-8")
    assert "roc, matrix, flow" in command(*counts, f"--figure=lift={tmp_path / 'd.png'}").err
    assert "png, tiff, svg or pdf" in command(*counts, f"--figure=roc={tmp_path / 'd.gif'}").err


def test_a_figure_is_the_same_whatever_was_drawn_before_it(qapp, command, tmp_path):
    counts = "counts", "--tp=45", "--fn=5", "--fp=12", "--tn=138", "--dpi=96"
    for at, before in enumerate(("matrix", "flow")):
        command(*counts, f"--figure={before}={tmp_path / 'first.png'}", f"--figure=roc={tmp_path / f'{at}.png'}")
    assert (tmp_path / "0.png").read_bytes() == (tmp_path / "1.png").read_bytes()


def test_a_page_that_is_edited_or_left_while_it_arrives_ends_up_current(app):
    app.open(RUNS / "cohort.csv")
    for key in ("subgroups", "compare", "subgroups"):
        app.results.show_tab(key)
        app.pump()
    app.type(app.inputs.cutoff.value.entry, "123")
    app.wait()
    table = app.results.page.views[1]
    assert "≥ 123" in table.footer.text() and table.updatesEnabled() and table.isVisible()
    assert all(view.chart.figure for view in app.results.page.views if hasattr(view, "chart") and view.isVisible())
