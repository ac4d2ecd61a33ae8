"""Filters, groups, joins and own rows, against pandas, and the Python door."""

import doctest
import inspect
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import fourfold
from fourfold import InputError, table_api
from shell import arguments_of
from support import DATA, classes, groups_of, near, project_of, sample_of

COHORT = pd.read_csv(DATA / "runs" / "cohort.csv")


def auc(table, score="a"):
    positives, negatives = (table.loc[table["y"] == side, score].dropna().to_numpy() for side in (1, 0))
    return ((np.sign(np.subtract.outer(positives, negatives)) + 1) / 2).mean()


def evaluate(table=COHORT, **options):
    return fourfold.evaluate(table, **{"truth": "y", "scores": "a", "resamples": 0} | options)


@pytest.mark.parametrize("seed", range(25))
def test_random_filters_keep_the_rows_that_pandas_keeps(seed):
    generator = np.random.default_rng(seed)
    sign, age = generator.choice(["<", "<=", ">", ">="]), generator.choice(COHORT["age"][COHORT["age"].between(35, 55)])
    sites, fold = generator.choice(["North", "South", "West"], 2, replace=False).tolist(), generator.integers(1, 5)
    kept = COHORT.query(f"age {sign} {age} and site in {sites} and fold != {fold}")
    found = evaluate(where=[f"AGE {sign} {age}", *(f"site={site.lower()}" for site in sites), f"fold!={fold}"])
    assert (found["n_used"].value, found["n_read"].value, found["auc"].value) == (len(kept), 420, near(auc(kept)))


@pytest.mark.parametrize("seed", range(10))
def test_a_join_and_a_stack_give_what_a_merge_gives(seed):
    labels, scores = (
        COHORT[columns].sample(frac=0.8, random_state=seed + len(columns))
        for columns in (["id", "y"], ["id", "a", "b"])
    )
    merged, joined = labels.merge(scores), evaluate(labels, join=scores, on="id")
    assert (joined["auc"].value, joined["n_used"].value) == (near(auc(merged)), len(merged))
    assert joined["n_read"].value == len(labels.merge(scores, how="outer"))
    stacked = evaluate(
        merged.melt(["id", "y"]).sample(frac=1, random_state=seed), scores="value", stacked="variable", on="id"
    )
    assert [stacked["auc", name].value for name in "ab"] == near([auc(merged, name) for name in "ab"])


def test_a_truth_that_differs_between_a_subjects_rows_is_refused():
    stacked = pd.DataFrame({"id": list("pqrpqr"), "m": list("aaabbb"), "y": [1, 0, 1, 1, 0, 0], "s": range(6)})
    with pytest.raises(InputError, match='differs by model.*id "r"'):  # noqa: RUF043
        evaluate(stacked, scores="s", stacked="m", on="id")


def test_each_classifier_uses_its_own_rows_and_a_pair_those_of_both():
    gaps = COHORT.assign(a=COHORT["a"].mask(COHORT.index % 5 == 0), b=COHORT["b"].mask(COHORT.index % 3 == 0))
    found, both = evaluate(gaps, scores=["a", "b"], own_rows=True, cutoff=[120, 1.2]), gaps.dropna()
    assert [found["auc", name].value for name in "ab"] == near([auc(gaps, name) for name in "ab"])
    assert found["auc_difference"].value == near(auc(both, "a") - auc(both, "b"))
    ill = both[both["y"] == 1]
    assert found["sensitivity_difference"].value == near((ill["a"] >= 120).mean() - (ill["b"] >= 1.2).mean())


def test_a_band_includes_its_lower_edge():
    found = evaluate(group=["age:30,45", "sex"])
    assert found["auc", "a", "30 ≤ age < 45"].value == near(auc(COHORT.query("30 <= age < 45")))
    assert found["auc", "a", "F"].value == near(auc(COHORT.query("sex == 'F'")))
    with pytest.raises(InputError, match=r'too many to compare.*--group "age:\d+,\d+"'):
        evaluate(group="age")


@pytest.mark.parametrize(
    "form", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y %H:%M", "%d%b%Y", "%B %d, %Y", "%Y%m%d"]
)
def test_dates_group_and_filter_however_they_are_written(form):
    dates = pd.Series(pd.date_range("2023-11-02", periods=len(COHORT)))
    table = COHORT.assign(seen=dates.dt.strftime(form))
    found = evaluate(table, group="seen:quarter", where="seen<2024-12-01")
    assert found["auc", "a", "2024 Q1"].value == near(auc(table[dates.between("2024-01-01", "2024-03-31")]))
    assert found["n_used"].value == (dates < "2024-12-01").sum()


def test_dates_that_read_two_ways_are_asked_about():
    content = "truth,score,seen\n1,3,01/02/2024\n0,1,01/03/2024\n"
    with pytest.raises(InputError, match=r'"01/02/2024" can be read two ways.*--dates "dmy"'):
        groups_of(project_of(content, group="seen:month"))
    assert groups_of(project_of(content, group="seen:month", dates="dmy")).names == ("2024-02", "2024-03")


def test_a_bad_cell_in_a_row_that_is_filtered_out_stops_nothing():
    table = pd.DataFrame({"y": [1, 0, 1, "?"], "a": [3, 1, "1O8", 2], "age": [30, 40, 9, 8]})
    assert evaluate(table, where="age>=18")["auc"].value == 1


def test_a_correction_lapses_when_its_cell_changes():
    project = project_of("truth,score\n1,1O8\n0,1\n", correct="score:2=108")
    changed = project.with_frame(project_of("truth,score\n1,5\n0,1\n").frame, project.design)
    assert [classes(sample_of(each)) for each in (project, changed)] == [([108], [1]), ([5], [1])]


def test_python_and_the_command_line_give_the_same_table(command, monkeypatch):
    monkeypatch.chdir(DATA / "runs")
    found = evaluate("stacked.csv", scores="score", stacked="model", on="id", lower="b", exclude={"score": 96.0})
    printed = command(*arguments_of(found["command"].note), "--csv=-").rows
    table = found.to_frame()
    assert list(table.columns) == list(printed[0]) and table["key"].tolist() == [row["key"] for row in printed]
    assert table["value"].dropna().tolist() == [float(row["value"]) for row in printed if row["value"]]


def test_a_figure_goes_by_any_of_its_names_and_a_classifier_must_be_named():
    found = evaluate(scores=["a", "b"], cutoff="sensitivity:0.9")
    assert found["recall", "b"] == found["sensitivity", "b"] and found["precision", "a"] == found["ppv", "a"]
    assert "<table" in found._repr_html_() and "auc" in found
    with pytest.raises(InputError, match="Name one"):
        found["auc"]
    with pytest.raises(InputError, match='"scoring" is not an option'):
        evaluate(scoring="a")


def test_the_public_signatures_can_be_inspected():
    assert list(inspect.signature(fourfold.evaluate).parameters) == ["frame", "options"]
    assert list(inspect.signature(fourfold.Figures).parameters) == ["results"]
    assert list(inspect.signature(fourfold.Figures.to_frame).parameters) == ["self"]


def test_the_examples_run():
    assert doctest.testmod(table_api) == (0, 6)
    manual = (Path(__file__).parents[2] / "docs" / "command-line.md").read_text(encoding="utf-8")
    examples = doctest.DocTestParser().get_doctest(
        "\n".join(re.findall(r"(?s)```pycon\n(.*?)```", manual)), {}, "manual", None, 0
    )
    assert doctest.DocTestRunner().run(examples).failed == 0
