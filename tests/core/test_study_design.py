"""Subjects, sampling weights, validation, folds and subgroups, against exact arithmetic and the peers."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics as sk

import fourfold
from fourfold import InputError
from fourfold.analysis.analyse import finish
from fourfold.options import project_from
from fourfold.project.project_file import read_project, write_project
from fourfold.reading.source import DataFile
from fourfold.sample.proposal import propose
from fourfold.stats.curve.curve import Curve
from fourfold.stats.dependence import clusters
from fourfold.stats.resampling import bootstrap
from support import DATA, frame_of, limits, near

LESIONS, COHORT = (pd.read_csv(DATA / "runs" / name) for name in ("lesions.csv", "cohort.csv"))


def figures(table, **options):
    return fourfold.evaluate(table, **{"truth": "y", "scores": "a", "resamples": 0} | options)


def obuchowski(table, columns):
    """The variance of an AUC, or of a difference of two, from the paper's sums over every pair of rows."""
    high, low = table[table.y == 1], table[table.y == 0]
    wins = sum(
        sign * (np.sign(high[name].to_numpy()[:, None] - low[name].to_numpy()) + 1) / 2 for name, sign in columns
    )
    parts = [
        pd.Series(wins.mean(axis=1 - side) - wins.mean(), rows["Patient ID"].to_numpy()).groupby(level=0).sum()
        / len(rows)
        for side, rows in enumerate((high, low))
    ]
    own = sum(len(part) / (len(part) - 1) * (part**2).sum() for part in parts)
    subjects = table["Patient ID"].nunique()
    return own + 2 * subjects / (subjects - 1) * (parts[0] * parts[1]).sum()


def test_the_variance_of_an_auc_and_of_a_difference_is_obuchowskis():
    found = figures(LESIONS, scores=["a", "b"], auc_interval="wald")
    assert found["auc_se", "a"].value == near(obuchowski(LESIONS, [("a", 1)]) ** 0.5, rel=0.01)
    difference = found["auc_difference"]
    error = (difference.upper - difference.value) / stats.norm.ppf(0.975)
    assert error == near(obuchowski(LESIONS, [("a", 1), ("b", -1)]) ** 0.5, rel=0.01)


@pytest.fixture(scope="module")
def probabilities():
    generator = np.random.default_rng(5)
    a, b = generator.beta(2, 3, (2, 1500))
    truth = (generator.random(1500) < a).astype(int)
    return pd.DataFrame({"y": truth, "a": a, "b": (a + b) / 2, "g": np.arange(1500) % 2, "who": np.arange(1500)})


@pytest.mark.parametrize("design", ["copies", "weights"])
def test_copies_and_equal_weights_change_no_estimate_and_hardly_any_interval(probabilities, design):
    options = {"scores": ["a", "b"], "cutoff": 0.4, "group": "g", "partial": "specificity:0.7-1", "prevalence": 0.3}
    if design == "copies":
        other = figures(pd.concat([probabilities] * 4), subject="who", **options)
    else:
        other = figures(probabilities.assign(w=0.0137), weight="w", **options)
    keys = ["section", "classifier", "group", "key"]
    both = figures(probabilities, **options).to_frame().merge(other.to_frame(), on=keys).dropna(subset="lower_x")
    assert len(both) > 200 and both.value_y.tolist() == near(both.value_x.tolist(), rel=1e-6, abs=1e-9)
    ratios = (both.upper_y - both.lower_y) / (both.upper_x - both.lower_x)
    small = both.key.eq("bin_observed") | both.key.str.contains("precision")
    assert both.key[~small & ~ratios.between(0.92, 1.12)].tolist() == [] and ratios[small].between(0.7, 1.8).all()


@pytest.mark.parametrize("scale", [1e-9, 1, 1e7])
def test_weighted_estimates_are_scikit_learns_at_any_scale(probabilities, scale):
    table = probabilities.assign(w=np.random.default_rng(1).lognormal(0, 1, 1500) * scale)
    found, (fpr, tpr, cutoffs) = figures(table, weight="w"), sk.roc_curve(table.y, table.a, sample_weight=table.w)
    assert found["cutoff"].value == cutoffs[np.argmax(tpr - fpr)]
    called = table.a >= found["cutoff"].value
    assert found["tp"].value == near(table.w[called & (table.y == 1)].sum(), abs=0)
    for key, peer, given in (
        ("auc", sk.roc_auc_score, table.a),
        ("average_precision", sk.average_precision_score, table.a),
        ("brier", sk.brier_score_loss, table.a),
        ("mcc", sk.matthews_corrcoef, called),
    ):
        assert found[key].value == near(peer(table.y, given, sample_weight=table.w))


def test_a_target_under_weights_takes_the_most_sensitive_of_a_long_run():
    table = pd.DataFrame({"y": [1] * 5000 + [0] * 50, "a": -np.arange(5050.0), "w": [1e-3] * 5000 + [1e6] * 50})
    assert figures(table, weight="w", cutoff="sensitivity:0.1")["sensitivity"].value == 1


def test_too_few_subjects_leave_every_estimate_and_no_interval_or_test(probabilities):
    table = probabilities.assign(who=lambda t: t.index % 7, grade=lambda t: (t.a * 4).round(), call=lambda t: t.a > 0.5)
    options = {"scores": ["a", "b", "grade"], "predicted": "call", "group": "g", "prevalence": 0.1, "resamples": 100}
    for method in ("wilson", "bootstrap"):
        found = figures(table, subject="who", partial="specificity:0.5-1", auc_interval=method, **options)
        rows = found.to_frame()
        assert rows.key[rows.lower.notna() | (rows.key.str.startswith("p_") & rows.value.notna())].tolist() == []
        assert found["auc", "a"].value == near(sk.roc_auc_score(table.y, table.a))
        assert "fewer than 10 subjects" in found["sensitivity", "a"].note and "fewer than 10" in found.notices[0]


@pytest.mark.parametrize(
    ("name", "noticed"),
    [("Patient ID", True), ("participant", True), ("subject_no", True), ("MRN", True), ("patient_age", False)],
)
def test_a_repeating_id_is_noticed_by_its_name(name, noticed):
    table = LESIONS.rename(columns={"Patient ID": name})
    found = figures(table)
    assert ("n_subjects" in found, any(name in notice for notice in found.notices)) == (noticed, noticed)
    assert (limits(found["auc"]) == limits(figures(table, independent=True)["auc"])) != noticed


def test_ids_match_whatever_their_case_and_a_missing_one_is_its_own_subject():
    ids = LESIONS["Patient ID"].map("P{}".format)
    untidy = ids.where(ids.index % 2 == 0, ids.str.lower() + " ").mask(ids == "P101")
    found = figures(LESIONS.assign(**{"Patient ID": untidy}))
    assert found["n_subjects"].value == 91 and "missing in 2 rows" in found.notices[-1]


def saved_and_opened(project):
    write_project(project, stream := io.BytesIO())
    return read_project(DataFile("a.fourfold", content=stream.getvalue()))


def test_a_project_keeps_the_ids_only_if_they_repeat():
    given = {"truth": ["y"], "score": ["a"], "resamples": ["0"]}
    project = project_from(LESIONS, given)
    assert finish(saved_and_opened(project)).focus.auc == finish(project).focus.auc
    assert saved_and_opened(project_from(LESIONS.drop_duplicates("Patient ID"), given)).frame.names == ("y", "a")


@pytest.mark.parametrize(
    ("how", "lower", "summary"), [("highest", None, "max"), ("highest", "a", "min"), ("mean", None, "mean")]
)
def test_each_subject_once_is_the_table_that_pandas_makes(how, lower, summary):
    found = figures(LESIONS, per_subject=how, lower=lower, cutoff=0.5)
    table = LESIONS.groupby("Patient ID").agg({"y": "max", "a": summary}).round(10)
    expected = figures(table, lower=lower, cutoff=0.5)
    assert [found[key] for key in ("tp", "fp", "auc", "ppv")] == [expected[key] for key in ("tp", "fp", "auc", "ppv")]
    assert (found["n_used"].value, found["n_subjects"].value) == (333, 90)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"per_subject": "mean", "group": "side"}, "in two groups"),
        ({"per_subject": "mean", "weight": "w"}, "differs within a subject"),
        ({"per_subject": "mean", "independent": True}, "names the subjects"),
        ({"weight": "b"}, 'column "b": "-0.72" is not a sampling weight'),
        ({"count": "w"}, "They are sampling weights"),
        ({"count": "side", "weight": "w"}, "either a frequency or a sampling weight"),
        ({"validate": "y=1"}, "development rows have no positives"),
        ({"validate": "side=7"}, 'No row has "7"'),
    ],
)
def test_a_design_that_cannot_hold_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        figures(LESIONS.assign(side=LESIONS.index % 2, w=LESIONS.index / 7 + 0.1), **options)


def test_a_selection_of_subjects_gives_what_all_of_them_give(monkeypatch):
    generator = np.random.default_rng(2)
    who = np.repeat(np.arange(20_000), 5)
    y = (generator.random(20_000) < 0.1)[who]
    a, b = y + generator.normal(size=20_000)[who] + generator.normal(size=(2, len(who)))
    table = pd.DataFrame({"y": y, "a": a, "b": b, "who": who})

    def widths():
        found = figures(table, scores=["a", "b"], subject="who", cutoff=1, auc_interval="bootstrap", resamples=1000)
        return [np.ptp(limits(found[key])) for key in (("auc", "a"), ("ks", "a"), ("ppv", "a"), "auc_difference")]

    whole = widths()
    monkeypatch.setattr(clusters, "MOST_ROWS", 15_000)
    monkeypatch.setattr(clusters, "MOST_CELLS", 9000)
    assert widths() == near(whole, rel=0.1)


def test_from_a_selection_the_difference_from_a_constant_is_as_uncertain_as_the_auc(monkeypatch):
    generator = np.random.default_rng(3)
    who = np.repeat(np.arange(10_000), 3)
    y = (generator.random(10_000) < 0.4)[who]
    table = pd.DataFrame({"y": y, "a": y + generator.normal(size=len(who)), "flat": 0.5, "who": who})
    monkeypatch.setattr(clusters, "MOST_ROWS", 3000)
    found = figures(table, scores=["a", "flat"], subject="who", cutoff=0.5, auc_interval="wald")
    assert np.ptp(limits(found["auc_difference"])) == near(np.ptp(limits(found["auc", "a"])))


def test_the_bootstrap_draws_whole_subjects():
    generator, by_subject = np.random.default_rng(3), [rows for _, rows in LESIONS.groupby("Patient ID")]
    by_subject = [rows[["y", "a"]].to_numpy() for rows in by_subject]
    drawn = (np.concatenate([by_subject[at] for at in generator.integers(0, 90, 90)]) for _ in range(2000))
    areas = [Curve.of((rows[rows[:, 0] == 1, 1], rows[rows[:, 0] == 0, 1])).auc for rows in drawn]
    curve = finish(project_from(LESIONS, {"truth": ["y"], "score": ["a"]})).focus.scored.curve
    found = bootstrap.resample_auc(curve, bootstrap.Plan()).limits(0.95)
    assert list(found) == near(list(np.quantile(areas, [0.025, 0.975])), abs=0.008)


def test_validation_rows_take_no_part_in_the_cutoff_and_count_it_as_specified():
    later = COHORT.part == "validation"
    fitted = figures(COHORT[~later], cutoff="specificity:0.9", resamples=100)
    found = figures(COHORT, validate="part=validation", cutoff="specificity:0.9", resamples=100)
    specified = figures(COHORT[later], cutoff=fitted["cutoff"].value)
    assert found["cutoff"] == fitted["cutoff"] and "sensitivity_corrected" not in found
    assert [found[key] for key in ("sensitivity", "p_fisher")] == [
        specified[key] for key in ("sensitivity", "p_fisher")
    ]
    assert found["sensitivity", "a", "development"] == fitted["sensitivity"]
    assert [found[key].value for key in ("n_read", "n_used", "n_development", "n_validation")] == [420, 420, 240, 180]


def test_a_validation_file_may_be_written_differently_and_names_its_own_rows(tmp_path):
    later = COHORT.part == "validation"
    COHORT[~later].to_csv(first := tmp_path / "first.csv", index=False)
    other = COHORT[later].rename(columns=str.upper)[["B", "Y"]]
    other.to_csv(second := tmp_path / "second.csv", index=False, sep=";", decimal=",")
    expected = figures(COHORT, scores="b", validate="part=validation")
    assert figures(first, scores="b", validate_file=second)["ppv"] == expected["ppv"]
    project = project_from(first, {"truth": ["y"], "score": ["b"], "validate-file": [second]})
    assert finish(saved_and_opened(project)).focus.auc == expected["auc"]
    with pytest.raises(InputError, match=r'180 rows where "a" is not in second.csv'):
        figures(first, validate_file=second)
    second.write_text("b,y\n1.5,1\n1O8,0\n0.2,0\n")
    with pytest.raises(InputError, match=r"Row 3 of second\.csv"):
        figures(first, scores="b", validate_file=second)
    assert figures(first, scores="b", validate_file=second, correct="b:3 of second.csv=108")["auc"].value == 0.5


def test_subjects_in_both_cohorts_are_pointed_out():
    table = LESIONS.assign(late=LESIONS.index >= 1)
    assert "occur in both cohorts" in " ".join(figures(table.assign(late=table.index % 2), validate="late=1").notices)


def test_folds_have_a_mean_and_a_spread_and_no_tests():
    found = figures(COHORT, fold="fold", cutoff=120)
    rates = [sk.recall_score(rows.y, rows.a >= 120) for _, rows in COHORT.groupby("fold")]
    assert [found["sensitivity_mean"].value, found["sensitivity_sd"].value] == near(
        [np.mean(rates), np.std(rates, ddof=1)]
    )
    assert not found.to_frame().query("section == 'folds'").key.str.startswith("p_").any()
    only_before = COHORT.assign(fold=COHORT.fold.mask(COHORT.part == "validation"))
    areas = [sk.roc_auc_score(rows.y, rows.a) for _, rows in only_before.groupby("fold")]
    found = figures(only_before, fold="fold", validate="part=validation")
    assert found["auc_mean", "a", "development"].value == near(np.mean(areas))


def test_the_verdict_on_groups_leads_with_the_largest_gap_that_is_shown():
    """The counts of the two largest groups are those of ProPublica's COMPAS analysis (Angwin et al. 2016)."""
    tables = {"Black": (1369, 532, 805, 990), "White": (505, 461, 349, 1139), "Tiny": (2, 0, 2, 0)}
    cells = (1, 1), (1, 0), (0, 1), (0, 0)
    rows = [(name, *cell, n) for name, counts in tables.items() for cell, n in zip(cells, counts, strict=True)]
    table = pd.DataFrame(rows, columns=["race", "y", "call", "n"])
    found = figures(table, scores=None, predicted="call", count="n", group="race")
    assert found["p_ppv", "call", "Black vs White"].value == near(stats.fisher_exact([[1369, 805], [505, 349]])[1])
    assert found["positive_rate_difference", "call", "Black vs White"].value == near(2174 / 3696 - 854 / 2454)
    said = found.to_frame().query("section == 'subgroups' and key == 'text'").note.item()
    assert said.startswith("By race, the largest gap shown is in share called positive: 58.8% for Black against 34.8%")
    assert "false positive rate: 44.8% for Black against 23.5% for White" in said and said.count(". ") < 5


def test_many_groups_are_compared_too():
    found = figures(COHORT.assign(ward=COHORT.index % 12), group="ward", cutoff=120)
    assert len(found.to_frame().query("key == 'p_specificity'")) == 66


def test_the_proposal_finds_how_the_study_was_run():
    design = propose(frame_of(COHORT.assign(sample_weight=COHORT.b, weight=COHORT.c).to_csv(index=False)))
    assert (design.validation.written, design.fold, design.weight) == ("part=validation", "fold", "sample_weight")
    assert [each.column for each in design.groupings] == ["sex"] and "fold" not in design.scores
    sorted_file = "y,score,split\n" + "1,0.7,train\n0,0.2,train\n" * 800 + "1,0.6,val\n0,0.1,test\n"
    assert propose(frame_of(sorted_file)).validation.written == "split=test"
