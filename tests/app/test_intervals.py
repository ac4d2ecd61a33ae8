"""Intervals and verdicts on scores, each against its definition worked out directly."""

import math

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, special, stats

import fourfold
from fourfold.analysis.analyse import finish
from fourfold.report.contents import build_report, with_options
from fourfold.report.figure import Figure
from fourfold.report.wording import display
from fourfold.stats.result import Result
from fourfold.stats.table.proportions import PROPORTION_METHODS
from support import limits, near, project_of

Z = stats.norm.ppf(0.975)


def wilson(p, n, z=Z):
    """The two roots of (p − x)² = z² x (1 − x) / n."""
    return sorted(np.roots([1 + z * z / n, -2 * p - z * z / n, p * p]))


def placements(high, low):
    wins = (high[:, None] > low) + (high[:, None] == low) / 2
    return wins.mean(axis=1), wins.mean(axis=0)


def effective_size(high, low):
    classes = placements(high, low)
    auc = classes[0].mean()
    rhos = [
        (((own - auc) ** 2).sum() + 1 / 4) / ((len(own) - 1) * auc * (1 - auc) + 1 / 2) / len(own) for own in classes
    ]
    return auc, 1 / sum(rhos)


def markers(positives, negatives, seed=1):
    generator = np.random.default_rng(seed)
    truth = np.repeat([1, 0], (positives, negatives))
    shared = generator.normal(size=len(truth))
    scores = {
        name: shift * truth + 0.7 * (shared + generator.normal(size=len(truth)))
        for name, shift in zip("abc", (1.6, 1.0, 1.5), strict=True)
    }
    return pd.DataFrame({"truth": truth, **scores})


def classes(table, name):
    return (table[name][table.truth == side].to_numpy() for side in (1, 0))


@pytest.fixture
def report(command, tmp_path):
    def run(table, *options):
        table.to_csv(path := tmp_path / "data.csv", index=False)
        return command("report", path, "--truth=truth", *options, "--csv=-")

    return run


def test_the_default_auc_interval_and_its_test_follow_the_formula(report):
    table = markers(12, 40).round(1)
    run, (auc, size) = report(table, "--score=a"), effective_size(*classes(table, "a"))
    assert run.limits("auc") == near(wilson(auc, size))
    assert run.value("p_auc") == near(2 * stats.norm.sf((auc - 0.5) / math.sqrt(0.25 / size)))
    assert limits(fourfold.roc(table.truth, table.a).auc_interval()) == near(wilson(auc, size))


def test_in_a_large_sample_it_agrees_with_delongs_and_so_does_the_difference(report):
    table = markers(3000, 3000)
    new, old = (
        report(table, "--score=a", "--score=c", f"--auc-interval={way}", "--resamples=0") for way in ("wilson", "wald")
    )
    for key in ("auc", "auc_difference"):
        assert new.limits(key) == near(old.limits(key), abs=3e-4)


def test_subgroups_are_compared_by_squaring_and_adding(report):
    table = markers(40, 60).assign(site=np.tile(["x", "y", "y", "y"], 25))
    table.loc[table.site == "x", "a"] = table.b - table.truth
    run = report(table, "--score=a", "--group=site", "--resamples=0")
    group = next(row["group"] for row in run.rows if row["key"] == "auc_difference")
    a, b = (effective_size(*classes(table[table.site == site], "a")) for site in group.split(" vs "))

    def interval(z):
        (low_a, high_a), (low_b, high_b) = wilson(*a, z), wilson(*b, z)
        return a[0] - b[0] - math.hypot(a[0] - low_a, high_b - b[0]), a[0] - b[0] + math.hypot(
            high_a - a[0], b[0] - low_b
        )

    assert run.limits("auc_difference", group=group) == near(list(interval(Z)))
    touching = optimize.brentq(lambda z: interval(z)[int(a[0] < b[0])], 0.01, 20)
    assert run.value("p_delong", group=group) == near(2 * stats.norm.sf(touching), rel=1e-2)


@pytest.mark.parametrize("seed", range(6))
def test_every_p_value_agrees_with_the_interval_beside_it(report, seed):
    run = report(markers(60, 90, seed), "--score=a", "--score=b", "--partial=specificity:0.7-1", "--resamples=0")
    for key in ("auc", "average_precision", "partial_auc", "matched_sensitivity"):
        lower, upper = run.limits(f"{key}_difference")
        assert (run.value("p_delong" if key == "auc" else f"p_{key}") < 0.05) == (lower > 0 or upper < 0), key


def test_differences_in_ranking_have_the_spread_of_a_paired_bootstrap(report):
    table, generator = markers(1500, 1500), np.random.default_rng(2)
    run = report(table, "--score=a", "--score=c", "--partial=specificity:0.8-1", "--resamples=0")

    def figures(rows, name):
        high, low = classes(rows, name)
        fpr = 1 - np.sort(low).searchsorted(np.sort(high)[::-1]) / len(low)
        tp = np.arange(1, len(high) + 1)
        return np.array(
            [np.mean(tp / (tp + fpr * len(low))), np.clip(0.2 - fpr, 0, 1).mean(), np.mean(fpr <= 0.1 + 1e-12)]
        )

    resamples = (table.iloc[generator.integers((0, 1500), (1500, 3000), (1500, 2)).ravel()] for _ in range(400))
    spreads = np.std([figures(rows, "a") - figures(rows, "c") for rows in resamples], axis=0)
    keys, values = (
        ("average_precision", "partial_auc", "matched_sensitivity"),
        figures(table, "a") - figures(table, "c"),
    )
    for key, value, spread, most in zip(keys, values, spreads, (1.6, 1.15, 1.4), strict=True):
        lower, upper = run.limits(f"{key}_difference")
        assert run.value(f"{key}_difference") == near(value) and 0.85 < (upper - lower) / (2 * Z * spread) < most, key


def test_average_precision_and_ks_follow_their_formulas(report):
    table = markers(30, 70)
    run, test = report(table, "--score=a"), stats.ks_2samp(*classes(table, "a"))
    assert run.limits("average_precision") == near(wilson(run.value("average_precision"), 30))
    high, low = (np.mean(own > test.statistic_location) for own in classes(table, "a"))
    upper = test.statistic + math.hypot(wilson(high, 30)[1] - high, low - wilson(low, 70)[0])
    assert run.limits("ks") == near([test.statistic - 1.358 * math.sqrt(1 / 30 + 1 / 70), upper], rel=1e-4)


def test_a_target_allows_for_the_cutoffs_own_uncertainty(report):
    table = markers(200, 400)
    (high, low), run = classes(table, "a"), report(table, "--score=a", "--cutoff=specificity:0.9", "--resamples=0")
    # 40 ± (1.96 × 6 + ½) of the 400 negatives could lie beyond the true cut-off.
    laxest, middle, strictest = (np.sort(low)[::-1][wrong] for wrong in (52, 40, 27))
    most, found, least = (np.mean(high > cutoff) for cutoff in (laxest, middle, strictest))
    lower, upper = wilson(found, 200)
    expected = [found - math.hypot(found - lower, found - least), found + math.hypot(upper - found, most - found)]
    assert run.limits("sensitivity") == near(expected)
    assert run.limits("cutoff") == near([laxest, table.a[table.a > strictest].min()])
    assert report(table.iloc[190:], "--score=a", "--cutoff=sensitivity:0.95").limits("cutoff")[0] == -math.inf


def test_intervals_at_a_chosen_cutoff_reach_further_down_and_no_test_is_made_there(report):
    table = markers(30, 30)
    chosen = report(table, "--score=a", "--score=b")
    fixed = report(
        table, "--score=a", "--score=b", *(f"--cutoff={chosen.value('cutoff', classifier=name)!r}" for name in "ab")
    )
    assert (
        chosen.limits("youden_j")[0] < fixed.limits("youden_j")[0]
        and chosen.limits("youden_j")[1] == fixed.limits("youden_j")[1]
    )
    assert chosen.value("sensitivity_difference") == fixed.value("sensitivity_difference")
    for key in ("p_fisher", "p_no_information", "p_sensitivity"):
        assert "chosen" in chosen.row(key)["note"] and not chosen.row(key)["value"] and fixed.row(key)["value"]


def test_three_classifiers_get_one_overall_test(report):
    run = report(markers(60, 90), "--score=a", "--score=b", "--score=c", "--resamples=0")
    pairs = [float(row["value"]) for row in run.rows if row["key"] == "p_delong"]
    assert run.value("p_auc_overall") == near(stats.false_discovery_control(pairs).min())


def test_too_little_for_an_interval_is_said(report):
    table = markers(30, 30)
    assert "under 10 negatives" in report(table, "--score=a", "--partial=specificity:0.9-1").row("partial_auc")["note"]
    row = report(table, "--score=a", "--auc-interval=bootstrap", "--resamples=100", "--level=99%").row("auc")
    assert not row["lower"] and "needs 400 resamples" in row["note"]


def risks(size, prevalence, seed=3):
    """Right probabilities for a population, of which as many positives as negatives were sampled."""
    table = markers(size, size, seed)
    score = np.random.default_rng(seed).normal(2 * table.truth)
    return table.assign(a=special.expit(2 * score - 2 + special.logit(prevalence)))


@pytest.mark.parametrize("rule", ["ppv:0.5", "npv:0.99", "f1"])
def test_a_prevalence_gives_what_a_sample_with_that_prevalence_would(report, rule):
    table = risks(300, 0.05)
    options = "--score=a", f"--cutoff={rule}", "--resamples=0", "--bins=width"
    entered, plain = report(table, *options, "--prevalence=0.05"), report(table, *options)
    natural = report(table.assign(n=np.where(table.truth, 1, 19)), *options, "--count=n")
    for key in ("cutoff", "lift_5", "gain_20", "brier", "log_loss", "calibration_error"):
        assert entered.value(key) == near(natural.value(key)) != plain.value(key), key
    for key in ("bin_observed", "bin_predicted"):
        assert entered.value(key, group="0 to 0.1") == near(natural.value(key, group="0 to 0.1"))
    assert entered.value("average_precision_at_prevalence") == near(natural.value("average_precision"))
    for key in ("lift_5", "brier", "calibration_intercept"):
        assert entered.value(f"{key}_in_sample") == plain.value(key)


def test_a_right_model_sampled_one_to_one_is_not_called_miscalibrated(report):
    run = report(risks(3000, 0.01), "--score=a", "--prevalence=0.01", "--resamples=0")
    lower, upper = run.limits("calibration_intercept")
    assert lower < 0 < upper and run.value("p_spiegelhalter") > 0.05 > run.value("p_spiegelhalter_in_sample")


def test_skewed_probabilities_get_bins_of_equal_count(report):
    generator = np.random.default_rng(4)
    risk = generator.beta(0.5, 30, 5000)
    table = pd.DataFrame({"truth": generator.binomial(1, risk), "a": risk})
    run, tenths = report(table, "--score=a", "--resamples=0"), table.groupby(pd.qcut(risk, 10), observed=True).mean()
    assert [float(row["value"]) for row in run.rows if row["key"] == "bin_observed"] == near(list(tenths.truth))
    assert run.value("calibration_error") == near((tenths.truth - tenths.a).abs().mean())


def figures(table, section):
    results = finish(project_of(table.to_csv(index=False), scores="a"))
    parts = build_report(with_options(results, complete=True)).parts
    return [block for block in parts[section][1] if isinstance(block, Figure)]


def test_the_smooth_curve_follows_the_true_one_and_the_bars_keep_their_proportions():
    risk = np.random.default_rng(5).beta(2, 2, 40_000)
    table = pd.DataFrame({"truth": np.random.default_rng(6).binomial(1, risk**2), "a": risk})
    layers = {layer.label: layer for layer in figures(table, "probabilities")[0].layers}
    assert np.abs(layers["Smoothed"].y - layers["Smoothed"].x ** 2).max() < 0.04
    sizes = np.histogram(risk, 10, (0, 1))[0]
    assert layers["Number in each bin"].y[1::4] == near(list(0.14 * sizes / sizes.max()))


def test_the_plot_of_the_scores_holds_all_of_them():
    table = markers(30, 30)
    axis = figures(table, "cutoff")[0].x
    assert axis.low <= table.a.min() and table.a.max() <= axis.high


def test_limits_of_many_proportions_are_pinned_at_the_ends():
    lower, upper = PROPORTION_METHODS["jeffreys"].limits(np.array([0, 7]), 7, 0.95)
    assert (lower[0], upper[1]) == (0, 1)


@pytest.mark.parametrize(
    ("result", "style", "text"),
    [
        (Result(0.000506), "index", "0.0005"),
        (Result(0.0007, 0.0004, 0.0012), "index", "0.0007 (0.0004–0.0012)"),
        (Result(0.0, -0.0003, 0.0002), "points", "0.00 (−0.03 to 0.02)"),
        (Result(0.99996), "percent", "99.996%"),
    ],
)
def test_a_small_figure_keeps_a_digit_of_its_own(result, style, text):
    assert display.with_interval(result, style) == text


def test_a_deliberate_rule_out_cutoff_gets_no_notice_about_accuracy(report):
    table = markers(20, 400)
    assert "larger class" in report(table, "--score=b").text("notices")
    assert "larger class" not in report(table, "--score=b", "--cutoff=sensitivity:0.95").text("notices")


def odd_table(generator):
    rows = int(generator.integers(2, 14))
    pools = [0, 1], [0, 0.5, 1], [-np.inf, 0, 1, np.inf], [0.3], generator.random(rows), [1e-300, 1e-200, 0.2]
    scores = {name: generator.choice(pools[generator.integers(len(pools))], rows) for name in "abc"}
    table = pd.DataFrame({"truth": np.arange(rows) % 2, **scores, "site": generator.choice(["x", "y", "z"], rows)})
    table.loc[2:, "c"] = table.c[2:].where(generator.random(rows - 2) > 0.3)
    return table.assign(n=generator.choice([1, 1, 3, 10**9], rows))


@pytest.mark.parametrize("seed", range(4))
def test_odd_tables_give_sound_figures_or_a_reason(seed):
    generator = np.random.default_rng(seed)
    options = {
        "prevalence": [None, 1e-6, 0.3, 0.999],
        "partial": [None, "specificity:0.5-1", "sensitivity:0-0.3"],
        "cutoff": ["youden", "cost:3", "sensitivity:1", "specificity:0", "specificity:0.5", "npv:0.1", "f1", 0.5],
        "count": [None, "n"],
        "lower": [None, "a"],
        "own_rows": [None, True],
        "bins": ["auto", "count"],
        "level": [0.5, 0.95, 0.9999],
    }
    evaluated = 0
    for _ in range(25):
        chosen = {name: own[generator.integers(len(own))] for name, own in options.items()}
        given = {name: value for name, value in chosen.items() if value is not None}
        try:
            found = fourfold.evaluate(
                odd_table(generator), truth="truth", scores=["a", "b", "c"], group="site", resamples=100, **given
            )
        except fourfold.InputError:
            continue
        assert repr(found)
        for _, each in found._rows:
            value, lower, upper = each.result.value, each.result.lower, each.result.upper
            assert value == value and (value is not None or each.result.note or each.style == "text"), (each, given)
            assert lower is None or (lower <= value <= upper and lower < upper), (each, given)
        evaluated += bool(build_report(found.results).parts)
    assert evaluated >= 12


@pytest.mark.parametrize("rule", ["youden", "sensitivity:0.8", "specificity:0.8"])
def test_scores_turned_round_and_rows_grouped_give_the_same_intervals(report, rule):
    table, options = markers(80, 120).round(1), ("--score=a", "--score=b", f"--cutoff={rule}", "--resamples=0")
    plain = report(table, *options)
    turned = report(table.assign(a=-table.a), *options, "--lower=a")
    grouped = report(table.groupby(["truth", "a", "b"]).size().reset_index(name="n"), *options, "--count=n")
    assert [-end for end in turned.limits("cutoff")[::-1]] == plain.limits("cutoff") == grouped.limits("cutoff")
    for key in ("sensitivity", "specificity", "ks", "average_precision_difference", "matched_sensitivity_difference"):
        assert turned.limits(key) == near(plain.limits(key)) == grouped.limits(key), key
