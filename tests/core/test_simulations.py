"""A quick slice of the simulations whose full figures are in the manual.

The floors lie under the 90% and 92% of the full run by what a short run can stray.
"""

import numpy as np
import pytest

import simulations
from simulated_designs import Run
from simulations import Scores

HARD = [
    Scores(10, 100, 0.97, "wide"),
    Scores(30, 30, 0.5, "even"),
    Scores(100, 10, 0.9, "even"),
    Scores(100, 100, 0.7, "tied"),
]


def too_low(shares, floor):
    return {name: share for name, share in shares.items() if share < floor}


@pytest.mark.parametrize("setting", HARD)
def test_intervals_and_tests_on_scores_hold(setting):
    shares = simulations.score_shares(200, setting)
    assert len(shares) > 30 and too_low(shares, 0.87) == {}


def test_the_slice_can_tell_a_method_that_fails():
    shares = simulations.auc_shares(100, Scores(12, 300, 0.97, "wide"))
    assert shares["auc, logit"] < 0.8 and shares["auc, wilson"] > 0.92


@pytest.mark.parametrize("setting", [(20, 0.5, 0.5, 0.5), (100, 0.2, 0.95, 0.95), (1000, 0.5, 0.9, 0.8)])
def test_intervals_and_tests_on_tables_hold(setting):
    shares = simulations.table_shares(300, setting)
    assert too_low(shares, 0.88) == {} and np.mean(list(shares.values())) < 0.98


def test_pooled_intervals_hold():
    assert too_low(simulations.study_shares(100, (5, 300, 0.8)), 0.87) == {}


@pytest.mark.parametrize("run", [Run(40, 20, 0.75, 0.7, True), Run(400, 1, 0.92, weights="down-sampled")])
def test_intervals_and_tests_hold_with_subjects_and_weights(run):
    shares = simulations.design_shares(80, run)
    assert len(shares) > 45 and too_low(shares, 0.85) == {} and np.mean(list(shares.values())) > 0.94
