"""Study size, against pROC's power.roc.test and epiR's epi.ssdxsesp."""

import pytest

import fourfold
from support import near, reference

PLANS = reference("planning")


@pytest.mark.parametrize("case", PLANS["one_auc"])
def test_one_auc(case):
    given, expected = case["input"], case["result"]
    test = {"alpha": given["sig.level"], "two_sided": given["alternative"] == "two.sided"}
    if "ncases" not in given:
        plan = fourfold.plan_auc(given["auc"], given["power"], given["kappa"], **test)
        assert [plan.positives, plan.negatives] == near([expected["ncases"], expected["ncontrols"]])
    elif "power" not in given:
        assert fourfold.auc_power(given["auc"], given["ncases"], given["ncontrols"], **test) == near(expected["power"])
    else:
        auc = fourfold.detectable_auc(given["ncases"], given["ncontrols"], given["power"], **test)
        assert auc == near(expected["auc"], abs=2e-4)


@pytest.mark.parametrize("case", PLANS["precision"])
def test_precision(case):
    plan, expected = fourfold.plan_precision(*case["input"].values()), case["result"]
    assert plan.for_sensitivity == near(expected["n_for_sensitivity_unrounded"])
    assert plan.for_specificity == near(expected["n_for_specificity_unrounded"])
    assert plan.subjects == max(expected["n_for_sensitivity"], expected["n_for_specificity"])


def test_an_auc_at_chance_cannot_be_planned_for():
    with pytest.raises(fourfold.InputError, match=r"AUC must be above 0\.5"):
        fourfold.plan_auc(0.5)
