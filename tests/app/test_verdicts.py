"""Figures and sentences whose sign, level or adjustment could be wrong without any estimate changing."""

import math

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, special, stats

from fourfold.samples import WISCONSIN
from support import near, reference

WDBC = reference("scores")["datasets"][0]
Z = stats.norm.ppf(0.975)


@pytest.fixture
def report(command, tmp_path):
    """The CSV report of a table whose truth is in `truth`."""

    def run(columns, *options):
        pd.DataFrame(columns).to_csv(path := tmp_path / "data.csv", index=False)
        return command("report", path, "--truth=truth", "--resamples=0", *options, "--csv=-")

    return run


def wisconsin(command, *options):
    return command("report", WISCONSIN, "--truth=diagnosis", "--positive=malignant", *options, "--csv=-")


def delong_variance(positives, negatives):
    wins = (np.sign(np.subtract.outer(positives, negatives)) + 1) / 2
    return wins.mean(1).var(ddof=1) / len(positives) + wins.mean(0).var(ddof=1) / len(negatives)


@pytest.mark.parametrize(
    ("first", "second", "sentence"),
    [
        ("p_logistic", "mean_texture", "p_logistic has higher AUC"),
        ("mean_texture", "p_logistic", "mean_texture has lower AUC"),
    ],
)
def test_the_sentence_names_the_better_classifier(command, first, second, sentence):
    assert sentence in wisconsin(command, f"--score={first}", f"--score={second}", "--resamples=0").text("compare")


def test_the_verdict_on_three_tables_follows_holms_adjustment(command):
    found = {"A": 19, "B": 13, "C": 16}
    tables = [
        x
        for name, tp in found.items()
        for x in ("--name", name, "--tp", tp, "--fn", 20 - tp, "--fp", 5, "--tn", 15 + tp)
    ]
    run = command("counts", *tables, "--csv=-")
    alone = stats.fisher_exact([[19, 1], [13, 7]]).pvalue
    assert alone < 0.05 < 3 * alone
    assert run.value("p_sensitivity_holm", classifier="A vs B") == near(3 * alone)
    assert "higher" not in run.text("compare")


def test_subgroups_follow_the_direction(report):
    columns = {"truth": [1, 1, 0, 0] * 2, "score": [1, 3, 2, 4, 1, 2, 3, 4], "g": list("aaaabbbb")}
    run = report(columns, "--score=score", "--lower=score", "--group=g", "--cutoff=2")
    assert [run.value("auc", group=group) for group in "ab"] == [0.75, 1]
    assert [run.value("sensitivity", group=group) for group in "ab"] == [0.5, 1]


def test_the_logit_interval_carries_procs_variance(command):
    expected = WDBC["markers"]["mean_texture"]
    auc = expected["auc"]
    half = Z * math.sqrt(expected["delong_variance"]) / (auc * (1 - auc))
    run = wisconsin(command, "--score=mean_texture", "--resamples=0", "--auc-interval=logit")
    assert run.limits("auc") == near(special.expit(special.logit(auc) + np.array([-half, half])).tolist())


def test_newcombes_interval_solves_his_equation_when_the_classes_do_not_overlap(report):
    m, n = 4, 7
    perfect, backwards = (
        report({"truth": truth, "score": range(m + n)}, "--score=score", "--auc-interval=logit")
        for truth in ([0] * n + [1] * m, [1] * m + [0] * n)
    )

    def excess(theta):
        others = (m + n) / 2 - 1
        spread = 1 + others * (1 - theta) / (2 - theta) + others * theta / (1 + theta)
        return (1 - theta) - Z**2 * theta * spread / (m * n)

    root = optimize.brentq(excess, 0.01, 0.99)
    assert perfect.limits("auc") == near([root, 1])
    assert backwards.limits("auc") == near([0, 1 - root])


def test_the_paired_interval_matches_contingencytables(report):
    columns = {
        "truth": [1] * 4 + [0] * 4,
        "a": [1, 1, 0, 0] * 2,
        "b": [1, 0, 1, 0] * 2,
        "n": [88, 7, 0, 5, 2, 2, 4, 142],
    }
    run = report(columns, "--predicted=a", "--predicted=b", "--count=n")
    # R's contingencytables: Newcombe_square_and_add_CI_paired_2x2.
    assert run.limits("sensitivity_difference") == near([0.0160283321017021, 0.136815902379976], abs=1e-7)


def test_the_brier_score_and_the_slope_have_their_textbook_errors(command):
    table = pd.read_csv(WISCONSIN)
    truth, p = (table["diagnosis"] == "malignant").to_numpy(), table["p_logistic"].to_numpy()
    run = wisconsin(command, "--score=p_logistic", "--resamples=0")
    losses = (truth - p) ** 2
    factor = math.exp(Z * math.sqrt(stats.sem(losses) ** 2 + 0.25 / len(p) / (len(p) - 1)) / losses.mean())
    assert run.limits("brier") == near([losses.mean() / factor, losses.mean() * factor])
    fit = WDBC["probabilities"]["p_logistic"]
    design = np.column_stack([np.ones(len(p)), special.logit(p)])
    fitted = special.expit(design @ [fit["joint_intercept"], fit["joint_slope"]])
    error = math.sqrt(np.linalg.inv(design.T * (fitted * (1 - fitted)) @ design)[1, 1])
    assert run.limits("calibration_slope") == near(
        [fit["joint_slope"] + side * Z * error for side in (-1, 1)], abs=1e-5
    )


def test_unpaired_delong_has_the_level_asked_for(report):
    generator = np.random.default_rng(1)
    truth, groups = np.arange(90) % 2, np.repeat(["a", "b"], [30, 60])
    scores = generator.normal(truth).round(2)
    options = "--score=score", "--group=g", "--level=0.9", "--auc-interval=wald"
    run = report({"truth": truth, "score": scores, "g": groups}, *options)
    va, vb = (delong_variance(*(scores[(groups == g) & (truth == t)] for t in (1, 0))) for g in "ab")
    freedom = (va + vb) ** 2 / (va**2 / 29 + vb**2 / 59)
    difference = run.value("auc", group="a") - run.value("auc", group="b")
    expected = stats.t.interval(0.9, freedom, difference, math.sqrt(va + vb))
    assert run.limits("auc_difference", group="a vs b") == near(list(expected))


def test_lift_is_the_gain_over_the_share_taken(report):
    run = report({"truth": [1, 1, 0, 1, 0, 0, 0, 0, 1, 0], "score": range(10, 0, -1)}, "--score=score")
    assert [run.value(key) for key in ("gain_20", "lift_20", "gain_50", "lift_50")] == near([0.5, 2.5, 0.75, 1.5])


def test_a_rare_grade_keeps_its_own_category(report):
    grades = np.repeat([1, 2, 3, 1, 2, 3], [1511, 2, 1487, 1709, 1, 1290])
    run = report({"truth": np.repeat([1, 0], 3000), "score": grades}, "--score=score")
    assert [run.value(f"category_{side}", group="2") for side in ("positives", "negatives")] == [2, 1]


def test_net_benefit_follows_the_prevalence(report):
    columns = {"truth": [1, 1, 1, 1, 0, 0, 0, 0], "score": [0.9, 0.8, 0.3, 0.05, 0.6, 0.08, 0.04, 0.02]}
    run = report(columns, "--score=score", "--prevalence=0.02")
    assert run.value("net_benefit", group="threshold 0.1") == near(0.02 * 3 / 4 - 0.98 / 4 / 9)
    assert run.value("net_benefit_treat_all", group="threshold 0.1") == near(0.02 - 0.98 / 9)


def test_calls_worse_than_chance_and_tied_cutoffs_are_noticed(report):
    columns = {"truth": [1, 0, 1, 0], "score": [4, 3, 2, 1], "call": [-1, 1, -1, -1]}
    assert "worse than chance" in report(columns, "--predicted=call").text("notices")
    assert "≥ 4 is used, and ≥ 2 would do as well" in report(columns, "--score=score").text("notices")


def test_a_column_called_test_1_is_named_in_the_summary(command, tmp_path):
    (path := tmp_path / "data.csv").write_text("truth,Test 1\n1,3\n0,1\n1,2\n0,2\n")
    assert "The AUC of Test 1 was 0.875" in command("report", path, "--truth=truth", "--score=Test 1").out
