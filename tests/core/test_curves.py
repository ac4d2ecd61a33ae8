"""Curves, cut-offs, comparisons and calibration, against pROC, scikit-learn, rms, dcurves and brute force."""

import math
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy import optimize, special, stats

import fourfold
from fourfold.analysis.analyse import finish
from fourfold.analysis.comparison import contrasts
from fourfold.stats.calibration.calibration import calibrate, net_benefit
from fourfold.stats.curve.comparison import paired_variances, unpaired_delong
from fourfold.stats.curve.curve import Curve
from fourfold.stats.curve.cutoffs import Request, choose
from fourfold.stats.curve.points import other_rate
from fourfold.stats.curve.steps import PartialRange
from fourfold.stats.resampling import bootstrap
from support import CELLS, limits, near, project_of, reference, reference_file

DATASETS = reference("scores")["datasets"]
each_marker = pytest.mark.parametrize(
    ("dataset", "column"), [pytest.param(d, c, id=f"{d['id']}.{c}") for d in DATASETS for c in d["markers"]]
)
WDBC = DATASETS[0]


def analysed(dataset, *columns, **settings):
    choices = {
        "truth": dataset["truth_column"],
        "positive": (dataset["positive_label"],),
        "count": dataset["count_column"] or "",
    }
    project = project_of(reference_file(dataset), scores=columns, **choices).with_settings(**settings)
    for index, column in enumerate(columns):
        project = project.with_options(index, lower=dataset["markers"][column]["direction"] == "lower")
    return finish(project)


def random_scores(generator, most=25):
    sizes = generator.integers(2, most, 2)
    return tuple(generator.integers(0, generator.integers(2, 30), size).astype(float) for size in sizes)


def wins(positives, negatives):
    return (np.sign(np.subtract.outer(positives, negatives)) + 1) / 2


@each_marker
def test_curve_figures_match_the_peers(dataset, column):
    c, expected = analysed(dataset, column, auc_interval="wald").focus, dataset["markers"][column]
    curve = c.scored.curve
    assert [curve.auc, curve.average_precision, curve.ks] == near(
        [expected[key] for key in ("auc", "average_precision", "ks")]
    )
    assert curve.auc_variance == near(expected["delong_variance"])
    assert limits(c.auc) == near(expected["delong_ci95"], rel=1e-7)
    assert curve.mann_whitney.value == near(expected["mann_whitney"]["p"], rel=1e-6, abs=0)
    assert other_rate(curve, "specificity", 0.9) == near(expected["sensitivity_at_specificity_90"])
    for axis, areas in expected["partial_auc"].items():
        span = PartialRange(axis, 0.8, 1)
        assert [raw := curve.steps.partial_auc(span), span.standardise(raw)] == near([areas["raw"], areas["mcclish"]])


@each_marker
def test_rules_find_every_optimum_and_take_the_most_specific(dataset, column):
    curve, best = analysed(dataset, column).focus.scored.curve, dataset["markers"][column]["best_cutoffs"]
    cases = [
        (Request("youden"), best["youden"]),
        (Request("top-left"), best["closest_top_left"]),
        (Request("f1"), best["max_f1"]),
    ]
    cases += [(Request("cost", w["cost"], w["prevalence"]), w["optima"]) for w in best["weighted"]]
    for request, optima in cases:
        cutoff = choose(curve, request)
        found = [tuple(curve.counts_at(value).whole()) for value in (cutoff.value, *cutoff.ties)]
        assert found == sorted(tuple(point[cell] for cell in CELLS) for point in optima), request


@each_marker
def test_bootstrap_intervals_match_proc(dataset, column):
    c = analysed(
        dataset, column, auc_interval="bootstrap", resamples=10_000, partial=PartialRange("specificity", 0.8, 1)
    ).focus
    found = {
        "auc": limits(c.auc),
        "partial_auc_specificity_raw": limits(c.partial_auc()[0]),
    }
    for key, interval in found.items():
        expected = dataset["markers"][column]["bootstrap"][key]
        assert interval == near(expected["ci95"], abs=expected["tolerance"]), key


@pytest.mark.parametrize("pair", WDBC["paired_delong"], ids=lambda pair: pair["a"])
def test_paired_delong_matches_proc(pair):
    difference, p = contrasts(analysed(WDBC, pair["a"], pair["b"], auc_interval="wald"))[0].pairs[pair["a"], pair["b"]]
    assert [difference.value, *limits(difference)] == near([pair["difference"], *pair["ci95"]], rel=1e-7)
    assert p.value == near(pair["p"], rel=1e-6, abs=0)


@pytest.mark.parametrize("column", WDBC["probabilities"])
def test_calibration_matches_the_peers(column):
    scored, expected = analysed(WDBC, column).focus.scored, WDBC["probabilities"][column]
    fit = scored.calibration
    assert [fit.brier.mean, fit.log_loss.mean, fit.spiegelhalter_z.value] == near(
        [expected[k] for k in ("brier", "log_loss", "spiegelhalter_z")]
    )
    assert [fit.intercept.value, fit.slope.value] == near(
        [expected["intercept_slope_fixed"], expected["joint_slope"]], abs=1e-6
    )
    assert fit.spiegelhalter_p.value == near(expected["spiegelhalter_p"], rel=1e-6)
    assert [[round(10 * b.low), b.subjects, b.events, b.mean_predicted] for b in fit.bins] == [
        near([b["bin"], b["n"], b["events"], b["mean_predicted"]]) for b in expected["reliability_bins"]
    ]
    for point in expected["net_benefit"]:
        assert list(net_benefit(scored.curve, point["threshold"])) == near([point["model"], point["treat_all"]])


@pytest.mark.parametrize("case", reference("agreement")["cases"], ids=lambda case: case["id"])
def test_paired_calls_match_statsmodels(case):
    calls = {"both": "1,1", "only_a": "1,0", "only_b": "0,1", "neither": "0,0"}
    rows = [
        f"{truth},{pair},{case[side][kind]}"
        for truth, side in ((1, "positives"), (0, "negatives"))
        for kind, pair in calls.items()
    ]
    expanded = [row.rpartition(",")[0] + ",1" for row in rows for _ in range(int(row.rpartition(",")[2]))]
    for lines, count in ((rows, "n"), (expanded, "")):
        found = contrasts(finish(project_of("\n".join(["truth,a,b,n", *lines]), predicted=("a", "b"), count=count)))
        for contrast, side in zip(found, ("positives", "negatives"), strict=True):
            (difference, p), expected = contrast.pairs["a", "b"], case[side]
            assert difference.value == near(expected[f"{contrast.key}_a"] - expected[f"{contrast.key}_b"])
            assert p.value == near(expected["mcnemar_exact_p"], rel=1e-6)
            assert difference.lower < difference.value < difference.upper


def test_auc_and_variances_equal_the_definition_over_all_pairs():
    generator = np.random.default_rng(1)
    for _ in range(100):
        a = random_scores(generator)
        b = tuple(generator.integers(0, 6, len(side)).astype(float) for side in a)
        curves = [Curve.of(a), Curve.of(b, lower=True)]

        def variance(matrix):
            return matrix.mean(1).var(ddof=1) / matrix.shape[0] + matrix.mean(0).var(ddof=1) / matrix.shape[1]

        assert [curves[0].auc, curves[0].auc_variance] == near([wins(*a).mean(), variance(wins(*a))])
        assert paired_variances(curves, lambda index, side, both=(a, b): both[index][side].copy(), None)[0, 1] == near(
            variance(wins(*a) - (1 - wins(*b)))
        )


def test_many_blocks_give_what_midranks_give():
    generator = np.random.default_rng(2)
    scores = tuple(generator.normal(shift, 1, size).round(5) for shift, size in ((1, 90_000), (0, 130_000)))
    ranks = np.split(stats.rankdata(np.concatenate(scores)), [len(scores[0])])
    beaten = [
        (rank - stats.rankdata(own)) / len(other) for rank, own, other in zip(ranks, scores, scores[::-1], strict=True)
    ]
    curve, variance = Curve.of(scores), sum(side.var(ddof=1) / len(side) for side in beaten)
    assert [curve.auc, curve.auc_variance] == near([beaten[0].mean(), variance], abs=0)
    assert paired_variances([curve, Curve.of(scores, lower=True)], lambda _, side: scores[side].copy(), None)[
        0, 1
    ] == near(4 * variance, abs=0)


def test_a_large_calibration_fit_solves_the_likelihood_equations():
    generator = np.random.default_rng(8)
    x = generator.normal(-1, 2, 500_000)
    truth, p = generator.random(len(x)) < special.expit(0.3 + 0.8 * x), special.expit(x)
    fit = calibrate(Curve.of_rows((truth, ~truth), p))

    def gradient(line):
        residuals = truth - special.expit(line[0] + line[1] * x)
        return residuals.mean(), (residuals * x).mean()

    assert fit.intercept.value == near(optimize.brentq(lambda a: gradient((a, 1))[0], -2, 2), abs=1e-7)
    assert fit.slope.value == near(optimize.fsolve(gradient, (0, 1), xtol=1e-12)[1], abs=1e-7)


def test_unpaired_delong_is_welchs_test_on_the_two_variances():
    a, b = (random_scores(np.random.default_rng(seed), 60) for seed in (3, 4))
    curves, sizes = [Curve.of(a), Curve.of(b)], [sum(map(len, scores)) for scores in (a, b)]
    summaries = [x for c, n in zip(curves, sizes, strict=True) for x in (c.auc, math.sqrt(c.auc_variance * n), n)]
    assert unpaired_delong(*curves, 0.95).p.value == near(
        stats.ttest_ind_from_stats(*summaries, equal_var=False).pvalue
    )


def test_a_target_rule_gives_the_best_cutoff_that_meets_it():
    generator = np.random.default_rng(5)
    for _ in range(60):
        curve, target = (
            Curve.of(random_scores(generator), lower=generator.random() < 0.5),
            Fraction(int(generator.integers(3, 11)), 10),
        )
        tables = [t for t in (curve.counts_at(cutoff).whole() for cutoff in curve.all_cutoffs()) if t.tp]
        for kind, right, whole, gain in (
            ("sensitivity", "tp", "positives", lambda t: (t.tn, t.tp)),
            ("specificity", "tn", "negatives", lambda t: (t.tp, t.tn)),
            ("ppv", "tp", "called_positive", lambda t: (t.tp, t.tn)),
            ("npv", "tn", "called_negative", lambda t: (t.tn, t.tp)),
        ):
            meeting = [t for t in tables if getattr(t, whole) and getattr(t, right) >= target * getattr(t, whole)]
            try:
                chosen = curve.counts_at(choose(curve, Request(kind, float(target))).value).whole()
            except fourfold.InputError as refusal:
                assert "The best is" in str(refusal)
                assert kind == "npv" or not meeting
            else:
                assert chosen == max(meeting, key=gain), (kind, target)


def test_gain_splits_ties_evenly():
    curve = Curve.of((np.array([4.0, 3, 3, 1]), np.array([3.0, 3, 2, 2, 1, 0])))
    assert curve.gain([0.1, 0.3, 0.5, 0.6, 0.8, 1]) == near([1 / 4, 2 / 4, 3 / 4, 3 / 4, 3.5 / 4, 1])


def test_resampling_depends_on_the_seed_and_not_on_the_threads(monkeypatch):
    curve = Curve.of(tuple(np.random.default_rng(6).normal([[1], [0]], 1, (2, 400))))

    def replicates(threads, seed):
        monkeypatch.setattr("fourfold.parallel.THREADS", threads)
        return bootstrap.resample_auc(curve, bootstrap.Plan(seed=seed)).values.tolist()

    assert replicates(1, 1) == replicates(5, 1) != replicates(5, 2)


def test_pooled_resampling_agrees_with_the_exact_bootstrap(monkeypatch):
    generator = np.random.default_rng(7)
    curve, plan = Curve.of((generator.normal(1.3, 1.2, 4000), generator.normal(0, 1, 7000))), bootstrap.Plan(3000)
    runs = []
    for most in (bootstrap.EXACT_STEPS, 10**9):
        monkeypatch.setattr(bootstrap, "EXACT_STEPS", most)
        runs.append(
            (bootstrap.resample_auc(curve, plan), bootstrap.resample_cutoff(curve, choose(curve, Request()), plan))
        )
    (pooled, pooled_cutoff), (exact, exact_cutoff) = runs
    assert "pooled" in pooled.method and "pooled" not in exact.method
    low, high = exact.limits(0.95)
    assert list(pooled.limits(0.95)) == near([low, high], abs=0.08 * (high - low))
    optimism = [run.sensitivity_optimism + run.specificity_optimism for run in (pooled_cutoff, exact_cutoff)]
    assert optimism[0] == near(optimism[1], abs=0.001)


def test_python_takes_arrays_lists_and_series():
    scores = [0.9, 0.4, 0.5, 0.1]
    for truth in (
        [1, 1, 0, 0],
        np.array([True, True, False, False]),
        pd.Series(["Yes", "yes", "no", "no"]),
        [1, 1, -1, -1],
        pd.Series([1, 1, 0, 0], dtype="Int64"),
    ):
        assert fourfold.roc(truth, scores).auc == 0.75
    curve = fourfold.roc(list("aabb"), pd.Series(scores), positive="b", lower=True, counts=[1, 1, 2, 2])
    assert (curve.auc, curve.cutoff(), curve.at(0.1)["sensitivity"].value) == (0.75, 0.1, 0.5)
    assert [part.tolist() for part in curve.points()] == [[0.1, 0.4, 0.5, 0.9], [0.5, 0.5, 1, 1], [1, 0.5, 0.5, 0]]
    single = fourfold.roc([1, 0], np.float32([[0.7], [0.1]]), positive=True)
    assert single.at(0.7)["sensitivity"].value == 1
    assert scores == [0.9, 0.4, 0.5, 0.1]


@pytest.mark.parametrize(
    "scores",
    [
        *(pd.Series([0.7, 0.1], dtype=kind) for kind in ("float32", "Float32", "float32[pyarrow]")),
        pd.DataFrame({"score": np.float32([0.7, 0.1])}),
        pa.array([0.7, 0.1], pa.float32()),
        pa.chunked_array([[0.7], [0.1]], pa.float32()),
    ],
)
def test_a_single_precision_score_meets_the_cutoff_that_it_prints_as(scores):
    assert fourfold.roc([1, 0], scores).at(0.7)["sensitivity"].value == 1


@pytest.mark.parametrize(
    ("truth", "scores", "cause"),
    [
        ([1, 0, 2], [1, 2, 3], "labels"),
        (["a", "b"], [1, 2], "positive="),
        ([1, None], [1, 2], "missing"),
        ([1, math.nan, 0], [1, 2, 3], "missing"),
        ([1, 0], [1, math.nan], "position 1"),
        ([1, 0], np.ma.array([1, 2], mask=[0, 1]), "position 1"),
        ([1, 1], [1, 2], "no negatives"),
        ([1, 0], [1], "shape"),
        ([1, 0], ["x", 2], "numbers"),
        ([], [], "no positives"),
    ],
)
def test_python_refuses_what_it_would_have_to_guess(truth, scores, cause):
    with pytest.raises(fourfold.InputError, match=cause):
        fourfold.roc(truth, scores)


def test_importing_the_package_loads_nothing_heavy_and_sets_nothing():
    code = (
        "import os, sys; before = dict(os.environ); import fourfold; "
        "print(sorted({'PySide6', 'pandas', 'scipy'} & sys.modules.keys()), before == os.environ)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.strip() == "[] True"
