"""Short runs of the simulations whose full figures are in the manual."""

import pytest

import simulations


def test_the_default_auc_interval_covers():
    assert 0.93 <= simulations.auc_coverage(250).mean() <= 0.97


@pytest.mark.parametrize("subjects", [20, 100, 1000])
def test_every_default_interval_covers(subjects):
    assert {key: share for key, share in simulations.metric_coverage(subjects, 120).items() if share < 0.92} == {}


def test_the_correction_removes_at_least_half_of_the_bias():
    apparent, corrected, true = simulations.optimism(400, 200)
    assert abs(corrected - true) <= (apparent - true) / 2
