"""Metrics of one table, against pycm, epiR, statsmodels, SciPy and exact arithmetic."""

import math
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

import fourfold
from fourfold.stats.table.counts import Counts
from fourfold.stats.table.metrics import METRICS
from fourfold.stats.table.population import predictive_values
from fourfold.stats.table.proportions import PROPORTION_METHODS
from support import CELLS, limits, near, reference

TABLES = [table for table in reference("counts")["tables"] if table["id"] != "empty"]
each_table = pytest.mark.parametrize("table", TABLES, ids=lambda table: table["id"])


def evaluate(table, **options):
    return fourfold.evaluate_counts(**{cell: table[cell] for cell in CELLS}, **options)


@each_table
def test_values_match_the_peers(table):
    results = evaluate(table)
    for key, expected in table["metrics"].items():
        assert results[key].value == near(expected), key
        assert expected is not None or results[key].note


@each_table
def test_proportion_intervals_match_the_peers(table):
    for level, metrics in table["proportion_intervals"].items():
        for method in PROPORTION_METHODS:
            results = evaluate(table, level=float(level), interval=method)
            source = "jeffreys_boundary" if method == "jeffreys" else method.replace("-", "_")
            for key, intervals in metrics.items():
                if intervals and intervals.get(source):
                    assert limits(results[key]) == near(intervals[source], rel=1e-7), (key, method)


@each_table
def test_other_intervals_match_the_peers(table):
    results, expected = evaluate(table), table["intervals95"]
    full = all(table[cell] for cell in CELLS)
    for key in ("lr_positive", "lr_negative", "dor") if full else ("lr_positive", "lr_negative"):
        if results[key].value is not None and (want := expected.get(f"{key}_log" if full else f"{key}_score")):
            assert limits(results[key]) == near(want, rel=1e-7 if full else 1e-3), key
    if expected.get("youden_newcombe"):
        assert limits(results["youden_j"]) == near(expected["youden_newcombe"], rel=1e-7)
    assert results["accuracy"].lower is not None


@each_table
def test_p_values_match_the_peers(table):
    results = evaluate(table)
    for key, source in (
        ("p_fisher", "fisher"),
        ("p_mcnemar", "mcnemar_exact"),
        ("p_no_information", "accuracy_above_nir"),
    ):
        if table["p_values"].get(source) is not None:
            assert results[key].value == near(table["p_values"][source], rel=1e-6, abs=1e-300), key


def test_the_worked_examples():
    assert fourfold.evaluate_counts(tp=2, fn=2, fp=2, tn=2)["efficiency"].value == 0.5
    expected = (Fraction(7, 10) + Fraction(11, 13) + Fraction(18, 23)) / 3
    assert fourfold.evaluate_counts(tp=7, fn=3, fp=2, tn=11)["efficiency"].value == near(expected)


@pytest.mark.parametrize("cells", [(0, 5, 7, 9), (6, 0, 3, 11), (4, 2, 0, 8), (3, 9, 5, 0), (5, 0, 0, 7)])
def test_an_odds_ratio_with_a_zero_cell_has_scipys_exact_interval(cells):
    expected = stats.contingency.odds_ratio(np.reshape(cells, (2, 2))).confidence_interval()
    assert limits(evaluate(dict(zip(CELLS, cells, strict=True)))["dor"]) == near(list(expected), rel=1e-6)


def test_every_interval_is_sound_from_zero_to_a_trillion():
    generator = np.random.default_rng(1)
    for _ in range(250):
        cells = generator.choice([0, 0, 1, 2, 7, 40, 10**6, 10**12 - 1, 10**12], 4).tolist()
        if any(cells):
            method = generator.choice(list(PROPORTION_METHODS))
            for key, result in evaluate(dict(zip(CELLS, cells, strict=True)), interval=method).items():
                low, high = METRICS[key].bounds if key in METRICS else (0, 1)
                if result.value is None or key not in METRICS:
                    assert result.note or low <= result.value <= high, (cells, key)
                else:
                    assert low <= result.lower <= result.value <= result.upper <= high, (cells, key, result)
                    assert result.lower < result.upper and result.method, (cells, key)


def test_a_formula_gives_the_same_for_arrays_as_for_one_table():
    cells = np.random.default_rng(2).integers(0, 4, (4, 40))
    for metric in METRICS.values():
        one_by_one = [metric.values(Counts(*column)) for column in cells.T]
        np.testing.assert_array_equal(metric.values(Counts(*cells)), one_by_one)


def test_predictive_values_follow_mercaldos_logit():
    table = fourfold.evaluate_counts(tp=90, fn=10, fp=16, tn=184)
    ppv, npv = predictive_values(table["lr_positive"], table["lr_negative"], 0.02)
    z = stats.norm.ppf(0.975)
    for result, odds, variance in (
        (ppv, 0.9 * 0.02 / (0.08 * 0.98), 0.1 / 0.9 / 100 + 0.92 / 0.08 / 200),
        (npv, 0.92 * 0.98 / (0.1 * 0.02), 0.9 / 0.1 / 100 + 0.08 / 0.92 / 200),
    ):
        expected = [1 / (1 + math.exp(-side * z * math.sqrt(variance)) / odds) for side in (0, -1, 1)]
        assert [result.value, *limits(result)] == near(expected)


@pytest.mark.parametrize("bad", [-1, 2.5, "x", None, 10**12 + 1, math.nan, True])
def test_a_bad_count_is_refused(bad):
    with pytest.raises(fourfold.InputError, match="fn"):
        fourfold.evaluate_counts(tp=1, fn=bad, fp=1, tn=1)
