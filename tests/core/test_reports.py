"""What the report says, and the edge cases that it must explain."""

import csv
import io
import math
from dataclasses import replace

import numpy as np
import pytest
from lxml import html

from fourfold import InputError, Result
from fourfold.analysis.analyse import analyse, finish
from fourfold.analysis.cache import Store
from fourfold.analysis.measure import flattened
from fourfold.analysis.metrics import families
from fourfold.analysis.outcomes import Outcomes
from fourfold.parallel import unwatched
from fourfold.project.project import Project
from fourfold.project.typed import TypedTable
from fourfold.report.blocks import Row, Table
from fourfold.report.contents import build_report
from fourfold.report.figure import Axis, Figure, Layer
from fourfold.report.wording import display
from fourfold.report.wording.glossary import explain
from fourfold.report.writers.columns import column_widths
from fourfold.report.writers.csv_report import csv_text
from fourfold.report.writers.data_rows import DataRows
from fourfold.report.writers.listings import thresholds, write_listings
from fourfold.report.writers.plain import for_pasting, report_text
from fourfold.report.writers.sketch import sketch
from fourfold.samples import SAMPLES
from fourfold.stats.curve.steps import PartialRange
from fourfold.stats.table.significance import holm
from support import HOSTILE, near, project_of


def rows_of(project):
    return list(csv.DictReader(io.StringIO(csv_text(finish(project)))))


def figures(project):
    return {(row["key"], row["classifier"], row["group"]): row for row in rows_of(project)}


def typed(*tables):
    return Project(
        tables=tuple(TypedTable(name, tuple(map(str, cells))) for name, cells in zip("ABC", tables, strict=False))
    )


@pytest.mark.parametrize(
    ("result", "style", "text"),
    [
        (Result(0.7, 0.3968, 0.8922), "percent", "70.0% (39.7–89.2)"),
        (Result(0.99996, 0.9991, 0.99999), "percent", "99.996% (99.910–99.999)"),
        (Result(0.75012, 0.75009, 0.75016), "index", "0.7501 (0.7501–0.7502)"),
        (Result(-0.1, -0.3, 0.05), "points", "−10.0 (−30.0 to 5.0)"),
        (Result(math.inf, 4.123, math.inf), "ratio", "∞ (4.12–∞)"),
        (Result(0.04996), "p", "0.0500"),
        (Result(None, note="why"), "percent", "undefined"),
    ],
)
def test_numbers_keep_the_digits_that_matter(result, style, text):
    assert display.with_interval(result, style) == text


@pytest.mark.parametrize("lower", [False, True])
def test_a_printed_cutoff_gives_the_same_counts_when_typed_back(lower):
    scores = np.random.default_rng(1).normal([[1], [1e-9]], [[1], [1e-12]], (2, 200)).ravel().tolist()
    project = project_of("\n".join(["truth,score", *(f"{n % 2},{x!r}" for n, x in enumerate(scores))]))
    column = finish(project.with_options(0, lower=lower)).focus.scored
    printed = [float(display.rule(column, x)[2:].replace("−", "-")) for x in scores]
    assert [column.curve.counts_at(x) for x in printed] == [column.curve.counts_at(x) for x in scores]
    assert len(display.rule(column, scores[0])) < 11


def test_every_row_of_the_metrics_is_explained():
    results = finish(
        SAMPLES["CT ratings (Hanley and McNeil)"]().with_settings(partial=PartialRange("sensitivity", 0.9, 1))
    )
    assert all(explain(results.focus, e.key).meaning for e in flattened(families(results.focus)))
    assert explain(results.focus, "sensitivity").formula == "TP / (TP + FN) = 44 / (44 + 7) = 86.3%"


def test_the_rating_table_gives_the_published_auc_and_each_categorys_ratio():
    found = figures(SAMPLES["CT ratings (Hanley and McNeil)"]())
    assert round(float(found["auc", "Rating", ""]["value"]), 3) == 0.893
    assert float(found["category_lr", "Rating", "5 (Definitely abnormal)"]["value"]) == near((33 / 51) / (2 / 58))


def test_a_prevalence_gives_the_sentence_in_people():
    text = " ".join(report_text(build_report(finish(typed((90, 10, 8, 92)).with_settings(prevalence=0.02)))).split())
    assert "Of 1,000 people tested, about 96 test positive, and 18 of them have the condition." in text
    # Wilson: 10/100 gives 5.5% to 17.4% of 20 people, and 8/100 gives 4.1% to 15.0% of 980.
    assert "1 to 4 are missed and 40 to 147 are false alarms" in text


def test_typed_tables_are_compared_as_independent_samples():
    project = typed((56, 14, 1, 9), (48, 32, 1, 9))
    difference = figures(project)["sensitivity_difference", "A vs B", ""]
    # The first example of Newcombe (1998), Stat Med 17:873.
    assert [float(difference[part]) for part in ("value", "lower", "upper")] == near([0.2, 0.0524, 0.3339], abs=5e-5)
    assert "independent samples" in report_text(build_report(finish(project)))


def test_no_reference_standard_claims_no_truth():
    for sample in SAMPLES.values():
        project = sample().with_settings(no_reference=True, prevalence=0.1)
        keys = {row["key"] for row in rows_of(project)}
        assert keys >= {"positive_agreement", "negative_agreement", "overall_agreement", "kappa", "p_mcnemar"}
        assert keys.isdisjoint({"sensitivity", "accuracy", "ppv", "auc", "lr_positive", "ppv_at_prevalence", "brier"})
        assert not any(
            word in report_text(build_report(finish(project))).lower() for word in ("sensitivity", "specificity", "auc")
        )


def test_accuracy_no_better_than_the_larger_class_is_noticed():
    assert "larger class" in figures(typed((1, 4, 5, 90)))["notice", "A", ""]["note"]
    assert ("notice", "A", "") not in figures(typed((4, 1, 1, 94)))


def test_identical_columns_are_not_called_equal():
    project = project_of("truth,a,b\n1,3,3\n1,1,1\n0,2,2\n0,0,0\n", scores=("a", "b"))
    found = figures(project)
    assert (found["auc_difference", "a vs b", ""]["value"], found["p_delong", "a vs b", ""]["value"]) == ("0", "1")
    assert "does not mean that they are equal" in build_report(finish(project)).summary


def test_holm_steps_down():
    adjusted = holm([Result(0.04), Result(None), Result(0.01), Result(0.03)])
    assert [result.value for result in adjusted] == [0.06, None, 0.03, 0.06]


def test_a_group_with_one_class_shows_what_it_can():
    found = figures(project_of("truth,score,g\n1,3,a\n0,1,a\n1,4,b\n1,0,b\n0,2,\n", group="g"))
    assert found["sensitivity", "score", "b"]["value"] == "0.5"
    assert (found["auc", "score", "b"]["value"], found["auc", "score", "b"]["note"]) == (
        "",
        "the group has no negatives",
    )
    assert found["n_ungrouped", "score", ""]["value"] == "1"


def test_certain_and_separating_probabilities_are_explained():
    wrong = figures(project_of("truth,score\n1,0\n1,0.8\n0,0.3\n0,0.9\n"))
    assert (
        wrong["log_loss", "score", ""]["value"] == "inf"
        and "exactly 0 or 1" in wrong["calibration_slope", "score", ""]["note"]
    )
    project = project_of("truth,score\n1,0.7\n1,0.8\n0,0.3\n0,0.2\n")
    assert "separate" in figures(project)["calibration_slope", "score", ""]["note"]
    assert ("brier", "score", "") not in figures(project.with_options(0, probabilities=False))


def test_indeterminate_results_get_best_and_worst_cases():
    text = "truth,call,n\n1,1,8\n1,0,2\n1,?,5\n0,0,9\n0,1,1\n0,?,2\n"
    found = figures(project_of(text, predicted=("call",), count="n", exclude=("?",)))
    keys = [f"{key}_{case}_case" for key in ("sensitivity", "specificity") for case in ("best", "worst")]
    assert [float(found[key, "call", ""]["value"]) for key in keys] == near([13 / 15, 8 / 15, 11 / 12, 9 / 12])


def test_a_cutoff_under_a_detection_limit_is_refused():
    with pytest.raises(InputError, match="either side"):
        finish(project_of("truth,score\n1,3\n0,<1\n").with_options(0, cutoff="0.5"))


def test_frequencies_give_what_repeated_rows_give():
    generator = np.random.default_rng(1)
    rows = [
        (f"{r % 2},{generator.integers(1, 9) / 10},{generator.integers(1, 9) / 10},g{r % 3}", generator.integers(0, 5))
        for r in range(60)
    ]
    choices = {"scores": ("a", "b"), "group": "g"}
    weighted = figures(
        project_of("\n".join(["truth,a,b,g,n", *(f"{row},{n}" for row, n in rows)]), count="n", **choices)
    )
    repeated = figures(project_of("\n".join(["truth,a,b,g", *(row for row, n in rows for _ in range(n))]), **choices))
    for place, row in repeated.items():
        for part in ("value", "lower", "upper"):
            if row[part] and place[0] not in ("n_read", "n_used"):
                assert float(weighted[place][part]) == near(row[part], rel=1e-7), place


@pytest.mark.parametrize("seed", range(60))
def test_awkward_small_data_always_give_a_sound_report(seed):
    generator = np.random.default_rng(seed)
    pools = [[0, 1], [0.5], [0, 0.2, 0.9, 1], [-math.inf, 0, math.inf], [1e-300, 1, 1e300], [-1e308, 1e308], range(20)]
    a, b = (list(pools[at]) for at in generator.integers(len(pools), size=2))
    lines = [
        ",".join(str(generator.choice(pool)) for pool in ([r % 2], a, b, [0, 1], list("xyz"), [1, 3, 10**11]))
        for r in range(generator.integers(2, 9))
    ]
    project = project_of(
        "\n".join(["truth,a,b,p,g,n", *lines]), scores=("a", "b"), predicted=("p",), group="g", count="n" * (seed % 2)
    )
    project = project.with_settings(resamples=100, prevalence=0.01, partial=PartialRange("sensitivity", 0.5, 1))
    project = project.with_options(
        0, lower=seed % 3 == 0, cutoff=str(generator.choice(["youden", "f1", "cost:0.1", "0.5", "inf", "top-left"]))
    )
    for row in rows_of(project):
        assert "nan" not in (row["value"], row["lower"], row["upper"]) and (row["value"] or row["note"]), row
        assert not row["lower"] or float(row["lower"]) <= float(row["value"]) <= float(row["upper"]), row
    assert thresholds(finish(project).focus).texts(slice(0, 5))


def test_moving_the_cutoff_or_the_level_redoes_nothing_slow():
    project, store = project_of("truth,score\n1,3\n1,1\n0,2\n0,0\n").with_settings(resamples=100), Store()
    curve = finish(project, store).focus.scored.curve
    moved = analyse(project.with_options(0, cutoff="chosen:2").with_settings(level=0.9), store)
    assert moved.pending == () and moved.focus.scored.curve is curve


def test_the_threshold_table_has_every_cutoff_as_the_metrics_give_it():
    project = SAMPLES["CT ratings (Hanley and McNeil)"]().with_settings(resamples=0)
    write_listings([thresholds(finish(project).focus)], stream := io.BytesIO())
    rows = list(csv.DictReader(io.StringIO(stream.getvalue().decode("utf-8-sig"))))
    assert [(row["cutoff"], row["tp"], row["fp"]) for row in rows] == [
        ("5", "33", "2"),
        ("4", "44", "13"),
        ("3", "46", "19"),
        ("2", "48", "25"),
        ("1", "51", "58"),
    ]
    results = finish(project.with_options(0, cutoff="3")).focus.evaluation
    for key in ("sensitivity", "npv", "lr_positive", "lr_negative"):
        assert [float(rows[2][key + part]) for part in ("", "_lower", "_upper")] == near(
            [results[key].value, results[key].lower, results[key].upper]
        )
    assert rows[4]["npv"] == ""


def test_a_users_text_never_becomes_a_formula_or_markup():
    text = f"truth,{HOSTILE},@g\n+a,3,-x\n+a,1,=y\n-b,2,-x\n-b,0,=y\n"
    project = project_of(text, scores=(HOSTILE,), group="@g", positive=("+a",))
    results = finish(replace(project, report=replace(project.report, title="=A1")))
    data_rows = DataRows(project.frame, Outcomes.of(results), None, {}).with_every_column(project.design, unwatched)
    report, texts = build_report(results), []
    for listing in (thresholds(results.focus), data_rows):
        write_listings([listing], stream := io.BytesIO())
        texts.append(stream.getvalue().decode("utf-8-sig"))
    tables = [block for _, blocks in report.parts.values() for block in blocks if isinstance(block, Table)]
    cells = [cell for text in (csv_text(results), *texts) for row in csv.reader(io.StringIO(text)) for cell in row]
    cells += [cell for table in tables for cell in for_pasting(table)[0].replace("\n", "\t").split("\t")]
    assert all(f"'{HOSTILE}" in text for text in (csv_text(results), *texts))
    assert [cell for cell in cells if cell[:1] in tuple("=+-@") and not cell[1:2].isdigit() and cell != "-inf"] == []
    assert not any("<b>" in for_pasting(table)[1] for table in tables)


@pytest.mark.parametrize(
    ("align", "width", "expected"), [("lrr", 36, [14, 12, 10]), ("lrl", 28, [9, 7, 12]), ("lrl", 19.5, [8.5, 6.5, 4.5])]
)
def test_columns_share_what_is_spare_and_a_last_one_of_text_takes_most(align, width, expected):
    table = Table("", ("a", "b", "c"), align, (Row(("x" * 8, "x" * 6, "x" * 4)),))
    assert column_widths(table, width, len, len, 0) == near(expected)


def test_a_crowded_table_wraps_its_cells_before_it_breaks_a_word_of_a_heading():
    table = Table("", ("Negative", "a", "b"), "rrr", (Row(("9", "50% (40–60)", "50% (40–60)")),))
    assert column_widths(table, 24, len, len, 0) == near([8, 8, 8])


def test_a_notebooks_plot_spans_its_frame_when_the_axes_do_not_start_at_zero():
    line = Layer("line", np.array([0.2, 0.6]), np.array([0.5, 0.9]), 0)
    drawing = html.fromstring(sketch(Figure("", "", Axis("", 0.2, 0.6), Axis("", 0.5, 0.9), (line,), key="roc")))
    left, top, width, height = (float(drawing.find("rect").get(name)) for name in ("x", "y", "width", "height"))
    points = drawing.find("polyline").get("points").replace(",", " ").split()
    assert [float(each) for each in points] == near([left, top + height, left + width, top])
