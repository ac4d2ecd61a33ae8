"""The pooled model, against direct numerical work. The comparison with lme4 is among the runs."""

import numpy as np
import pytest
from scipy import optimize, special, stats

from fourfold.stats.table.counts import Counts
from fourfold.stats.table.pooling import pool

NEW_STUDY = 1 + (1 + 10**0.5) / 20


def simulated(studies, size, between, seed=1):
    generator = np.random.default_rng(seed)
    rates = special.expit(generator.multivariate_normal([1.5, 1.0], between, studies))
    return [Counts(tp, size - tp, size - tn, tn) for tp, tn in generator.binomial(size, rates).tolist()]


@pytest.fixture(scope="module")
def large():
    """Studies this large have known logits, so the fit is their mean and covariance."""
    tables = simulated(20, 10**7, [[0.5, -0.3], [-0.3, 0.4]])
    logits = np.log([[c.tp / c.fn, c.tn / c.fp] for c in tables])
    return pool(tables), logits.mean(axis=0), np.cov(logits.T, bias=True)


def test_very_large_studies_give_the_mean_and_covariance_of_their_logits(large):
    fit, means, between = large
    assert fit.means == pytest.approx(means, rel=1e-3) and fit.between == pytest.approx(between, rel=5e-3)
    assert fit.covariance == pytest.approx(between / 20, rel=2e-2)
    assert fit.correlation == pytest.approx(between[0, 1] / np.sqrt(between[0, 0] * between[1, 1]), rel=5e-3)


def test_the_regions_the_curve_and_the_predictions_follow_their_definitions(large):
    fit, means, between = large
    for predicting, spread in ((False, between / 20), (True, between * NEW_STUDY)):
        fpr, tpr = fit.region(0.95, predicting)
        offsets = special.logit(np.array([tpr, 1 - fpr])).T - means
        distances = np.einsum("ij,jk,ik->i", offsets, np.linalg.inv(spread), offsets)
        assert distances == pytest.approx(np.full(len(fpr), 2 * stats.f.ppf(0.95, 2, 18)), rel=3e-2)
    deviations = np.sqrt(np.diag(between))
    assert special.logit(fit.summary_curve(special.expit(deviations[1] - means[1]))) == pytest.approx(
        means[0] + deviations[0], rel=1e-2
    )
    assert special.logit(fit.predicted(1, 0.95).upper) == pytest.approx(
        means[1] + stats.t.ppf(0.975, 18) * deviations[1] * NEW_STUDY**0.5, rel=1e-2
    )


def test_ratio_limits_match_a_numerical_delta_method(large):
    fit = large[0]
    ratios = {
        "lr_positive": lambda x: np.log(special.expit(x[0]) / special.expit(-x[1])),
        "lr_negative": lambda x: np.log(special.expit(-x[0]) / special.expit(x[1])),
        "dor": sum,
    }
    for key, log_ratio in ratios.items():
        slope = optimize.approx_fprime(fit.means, log_ratio, 1e-7)
        upper = np.exp(log_ratio(fit.means) + stats.t.ppf(0.975, 19) * np.sqrt(slope @ fit.covariance @ slope))
        assert fit.ratios(0.95)[key].upper == pytest.approx(upper, rel=1e-5)


def test_identical_studies_pool_to_their_sum_with_a_t_interval():
    fit = pool([Counts(40, 10, 20, 80)] * 4)
    assert "separate" in fit.method and fit.spread(0) == 0 and fit.summary_curve(np.array([0.2])) is None
    lower = special.expit(np.log(4) - stats.t.ppf(0.975, 3) * np.sqrt(1 / 160 + 1 / 40))
    assert (fit.rate(0, 0.95).value, fit.rate(0, 0.95).lower) == pytest.approx((0.8, lower), rel=1e-3)


def test_no_fit_is_given_where_there_is_none():
    assert "needs 3" in pool([Counts(40, 10, 20, 80)] * 2)
    assert "no finite fit" in pool([Counts(40, 0, 20, 80)] * 6)
