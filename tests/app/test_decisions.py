"""From figures to a decision, in the window and from the command line."""

import csv
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QPushButton

from fourfold.report.blocks import Note
from fourfold.report.wording.command import one_line
from fourfold_app.design.table_files import JoinDialog
from fourfold_app.window.dialogs.planner import PlannerDialog
from shell import arguments_of
from support import DATA

RUNS = DATA / "runs"


@pytest.fixture
def cohort(app):
    app.open(RUNS / "cohort.csv")
    return app


def apply(app, editor):
    app.click(editor.confirm)
    app.wait()


def by_command(app, command, monkeypatch):
    monkeypatch.chdir(RUNS)
    return command(*arguments_of(one_line(app.document.analysis)), "--csv=-")


def test_markers_are_ticked_combined_and_their_scores_exported(cohort, tmp_path, command, monkeypatch):
    app = cohort
    app.click(app.inputs.data.classifiers.add)
    app.click(next(each for each in app.dialog().findChildren(QPushButton) if each.text() == "Combine several…"))
    editor = app.dialog()
    assert editor.ticked() == ("a", "b", "c")
    apply(app, editor)
    assert app.headline()["AUC"] == "0.850" and app.results.headline.subject.text().startswith("panel ≥")
    assert "+ 0.0686228 × a + 1.01632 × b" in app.block(Note, "Formula of panel").text
    editor = app.choose(app.inputs.data.classifiers.menu(), "Combine markers…")
    app.pick(editor.way, "any")
    editor.list.item(2).setCheckState(Qt.CheckState.Unchecked)
    apply(app, editor)
    assert (
        by_command(app, command, monkeypatch).value("tp", classifier="either") == app.document.analysis.focus.counts.tp
    )
    page = app.tab("data")
    page.sort_by(page.model.rows.headings.index("panel"))
    app.wait()
    page.card.actions()[1].trigger()
    app.wait()
    scores = [float(row["panel"]) for row in csv.DictReader((tmp_path / "out.csv").open(encoding="utf-8-sig"))]
    assert len(scores) == 420 and scores == sorted(scores)
    app.command("Save")
    app.wait()
    assert command("report", tmp_path / "out.fourfold", "--csv=-").value("auc", classifier="panel") == pytest.approx(
        0.84955876
    )


def test_two_cutoffs_are_set_and_dragged_without_crossing(app, command, monkeypatch):
    app.open(RUNS / "first.csv")
    apply(app, app.choose(app.inputs.cutoff.menu(), "Rule-out and rule-in cut-offs…"))
    low, high = (each.value for each in app.document.analysis.focus.scored.zones)
    plot = app.tab("zones").views[1]
    app.drag(plot, (low, 0), (low + 2, 0), (low + 5, 0), (high + 20, 0))
    app.wait()
    assert [each.value for each in app.document.analysis.focus.scored.zones] == [high, high]
    assert app.document.analysis.focus.scored.cutoff.value == 116
    assert by_command(app, command, monkeypatch).value("zone_positives", group="grey") == 0
    app.click(app.inputs.cutoff.extras.chips[0].edit)
    app.dialog().values[0].setText("200")
    apply(app, app.dialog())
    assert "cross" in app.inputs.cutoff.problem.text() and app.results.veil.isVisible()


def test_outcomes_are_valued_and_the_best_cutoff_taken(app):
    app.open(RUNS / "first.csv")
    app.pick(app.inputs.cutoff.rule, "payoff")
    for entry, text in zip(app.dialog().values, ("1", "-9", "-1", ""), strict=True):
        entry.setText(text)
    apply(app, app.dialog())
    tp, fn, fp, _ = app.document.analysis.focus.counts
    assert app.table("Payoff").rows[0].cells[1] == str(tp - 9 * fn - fp).replace("-", "−")
    listing = app.tab("thresholds").view.grid.model().listing
    assert listing.columns(slice(None))[-1][1].max() == tp - 9 * fn - fp and "Called" in listing.headings
    app.click(app.inputs.cutoff.extras.chips[0].remove)
    app.wait()
    assert app.inputs.cutoff.rule.currentData() == "youden" and "payoff" not in app.results.shown_tabs()


def test_a_capacity_and_a_signed_cutoff_are_typed(app):
    app.open(RUNS / "first.csv")
    app.pick(app.inputs.cutoff.rule, "top")
    app.type(app.inputs.cutoff.target.entry, "30")
    app.wait()
    assert 25 < app.document.analysis.focus.counts.called_positive <= 30
    app.type(app.inputs.cutoff.value.entry, ">140")
    app.wait()
    assert app.results.headline.subject.text().startswith("a > 140")
    app.pick(app.inputs.cutoff.direction, True)
    app.wait()
    assert app.inputs.cutoff.value.entry.text() == "<140" and app.results.headline.subject.text().startswith("a < 140")


def test_a_requirement_on_typed_counts_shows_beside_the_headline(app):
    assert not app.inputs.requirements.isVisible()
    app.type_counts(95, 4, 5, 146)
    app.click(app.inputs.requirements.add)
    app.dialog().bound.setText("90")
    app.click(app.dialog().confirm)
    assert "write 90%" in app.dialog().problem.text()
    app.dialog().bound.setText("90%")
    apply(app, app.dialog())
    assert app.results.headline.badge.text() == "Requirement not met"
    assert app.table("Requirements").rows[0].cells == ("Sensitivity, lower limit, at least 90%", "88.8%", "Not met")
    app.type(app.inputs.counts.tables.grid.cells["fn"], "2")
    assert app.results.headline.badge.text() == "Requirement met"


@pytest.mark.parametrize(
    ("text", "shown", "changed"),
    [
        ("specificity.upper<0.9", "90%", "specificity.upper<0.5"),
        ("Test B: recall ≥ 82.5%", "82.5%", "Test B:sensitivity>=0.5"),
        ("lr_positive>5", "5", "lr_positive>0.5"),
        (
            "Test A vs Test B:sensitivity_difference.lower>=-0.05",
            "-5%",
            "Test A vs Test B:sensitivity_difference.lower>=0.5",
        ),
    ],
)
def test_a_requirement_is_changed_in_its_place(app, text, shown, changed):
    app.pick(app.inputs.counts.have, "paired")
    app.type_counts(88, 3, 7, 4, 0, 6, 5, 187)
    app.document.edit(replace(app.document.project, requirements=(text, "npv>0.1")))
    app.wait()
    app.click(app.inputs.requirements.list.chips[0].edit)
    assert app.dialog().bound.text() == shown
    app.dialog().bound.setText("0.5")
    apply(app, app.dialog())
    assert app.document.project.requirements == (changed, "npv>0.1")


def test_two_typed_tests_are_joined_and_held_to_a_margin(app, command, monkeypatch):
    app.pick(app.inputs.counts.have, "paired")
    app.type_counts(88, 3, 7, 4, 0, 6, 5, 187)
    for box in app.inputs.counts.paired.joint.values():
        app.click(box)
    assert [c.counts for c in app.document.analysis.classifiers[2:]] == [(95, 5, 13, 187), (88, 12, 3, 197)]
    for new, standard in ((0, 1), (1, 0)):
        app.click(app.inputs.requirements.add)
        app.click(app.dialog().margin)
        app.dialog().new.setCurrentIndex(new)
        app.dialog().standard.setCurrentIndex(standard)
        app.dialog().margin.setText("5%")
        apply(app, app.dialog())
    assert [row.cells[2] for row in app.table("Requirements").rows] == ["Met", "Not met"]
    found = by_command(app, command, monkeypatch)
    assert found.status == 1 and "Not met: Difference in sensitivity (Test A vs Test B), upper limit" in found.err


def test_the_planner_takes_the_open_data_as_a_pilot(cohort):
    cohort.command("Plan a study")
    planners = cohort.dialog(PlannerDialog).planners
    assert len(planners) == 6 and all(each.answer.text().startswith("Recruit") for each in planners.values())


def test_requirements_follow_a_typed_test_that_is_renamed(app):
    app.pick(app.inputs.counts.have, "paired")
    app.type_counts(88, 3, 7, 4, 0, 6, 5, 187)
    app.document.edit(replace(app.document.project, requirements=("Test A vs Test B:sensitivity_difference>0",)))
    app.type(app.inputs.counts.paired.names[0], "Test B2")
    assert app.document.project.requirements == ("Test B2 vs Test B:sensitivity_difference>0",)
    assert app.results.headline.badge.text() == "Requirement met"
    app.document.edit(replace(app.document.project, requirements=("Gone:sensitivity>0",)))
    assert app.results.headline.badge.text() == "Requirement not met"
    assert app.table("Requirements").rows[0].cells[2] == "Cannot be judged"


def test_a_renamed_combination_keeps_all_that_was_said_of_it(cohort):
    app = cohort
    apply(app, app.choose(app.inputs.data.classifiers.menu(), "Combine markers…"))
    app.type(app.inputs.cutoff.value.entry, "0.5")
    app.document.edit(replace(app.document.project.with_colour("panel", "#123456"), requirements=("panel:auc>0.8",)))
    app.wait()
    before = app.document.analysis.focus
    editor = app.choose(app.inputs.data.classifiers.menu(), "Change the combination…")
    editor.name.setText("trio")
    apply(app, editor)
    after = app.document.analysis.focus
    assert (after.name, after.counts, after.colour) == ("trio", before.counts, before.colour)
    assert app.results.headline.badge.text() == "Requirement met"
    assert "Between b and trio" in app.block(Note, "Summary").text


def test_a_requirement_on_ppv_is_judged_at_the_entered_prevalence(command):
    counts = "counts", "--tp=90", "--fn=10", "--fp=10", "--tn=90", "--require=ppv>=0.8"
    assert command(*counts).status == 0
    # 0.9 of 1% against 0.1 of 99%.
    assert "(8.3%)" in command(*counts, "--prevalence=0.01").err


def test_a_capacity_is_the_same_as_a_number_or_a_share_at_any_prevalence(command):
    arguments = "report", RUNS / "first.csv", "--truth=y", "--score=a", "--prevalence=0.02", "--csv=-"
    by_number, by_share = (command(*arguments, f"--cutoff=top:{room}").value("cutoff") for room in ("24", "10%"))
    assert by_number == by_share < command(*arguments[:-2], "--csv=-", "--cutoff=top:24").value("cutoff")


def test_zones_of_lesions_speak_of_rows(command):
    found = command("report", RUNS / "lesions.csv", "--truth=y", "--score=a", "--rule-out=0", "--rule-in=1", "--csv=-")
    assert "% of rows (< 0)" in found.text("zones")


def test_a_file_of_labels_offers_to_join_the_scores(app, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(RUNS / "predictions.csv"), ""))
    importer = app.begin_import(RUNS / "labels.csv")
    app.answer("It is in another file", importer.question)
    app.wait(lambda: app.dialog(JoinDialog))
    app.dialog(JoinDialog).accept()
    app.wait(lambda: not app.dialog(JoinDialog))
    app.settled(importer).accept()
    app.wait()
    assert app.results.headline.subject.text().startswith("a ≥")
