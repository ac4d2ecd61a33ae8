"""Combined markers, zones, payoff, capacity, requirements and planning, against the peers and exact arithmetic."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics as sk
from sklearn.linear_model import LogisticRegression

import fourfold
from fourfold import InputError
from fourfold.analysis.analyse import finish
from fourfold.analysis.comparison import plan_like
from fourfold.options import project_from
from fourfold.stats.regression.combination import folds_of
from support import DATA, limits, near

COHORT, LESIONS = (pd.read_csv(DATA / "runs" / name) for name in ("cohort.csv", "lesions.csv"))
CELLS = ("tp", "fn", "fp", "tn")


def figures(table=COHORT, **options):
    scores = {} if "combine" in options else {"scores": "a"}
    return fourfold.evaluate(table, **{"truth": "y", "resamples": 0} | scores | options)


def peer(columns, truth, weights=None):
    return LogisticRegression(alpha=0, solver="newton-cholesky", tol=1e-12).fit(columns, truth, weights)


def test_a_formula_with_words_has_the_peers_coefficients_and_likelihood_ratio_tests():
    found, columns = (
        figures(combine={"m": ["a", "site", "age"]}),
        pd.get_dummies(COHORT[["a", "age", "site"]], drop_first=True),
    )
    full, without = peer(columns, COHORT.y), peer(columns[["a", "age"]], COHORT.y)
    for name, value in zip(columns, full.coef_[0], strict=True):
        assert found["odds_ratio", "m", name.replace("_", " = ")].value == near(np.exp(value), rel=1e-7)
    assert found["coefficient", "m", "(intercept)"].value == near(full.intercept_[0], rel=1e-7)
    losses = [
        sk.log_loss(COHORT.y, fit.predict_proba(columns[fit.feature_names_in_]), normalize=False)
        for fit in (without, full)
    ]
    p = stats.chi2.sf(2 * (losses[0] - losses[1]), columns.shape[1] - 2)
    assert found["p_added", "m", "site = West"].value == near(p, rel=1e-6)


@pytest.mark.parametrize("positive", [0, 1])
def test_the_printed_formula_has_the_peers_numbers_with_their_signs(positive):
    printed = figures(combine="m=a+b", positive=str(positive)).to_frame().query("key == 'formula'").note.item()
    terms = printed.split("where L = ")[1].replace("−", "-").replace(" ", "")
    constant, a, b = map(float, re.findall(r"[-+]?[\d.]+", terms))
    fitted = peer(COHORT[["a", "b"]], COHORT.y == positive)
    assert [constant, a, b] == near([*fitted.intercept_, *fitted.coef_[0]], rel=1e-5)


def test_cross_validated_scores_are_those_of_models_that_never_saw_the_subject():
    results = finish(project_from(LESIONS, {"truth": ["y"], "combine": ["m=a+b"], "resamples": ["0"]}))
    folds = folds_of(LESIONS.y.to_numpy() == 1, LESIONS["Patient ID"].to_numpy() - 101, 1)
    assert pd.Series(folds).groupby(LESIONS["Patient ID"]).nunique().max() == 1 and len(set(folds)) == 10
    for fold in range(10):
        fitted = peer(LESIONS[folds != fold][["a", "b"]], LESIONS.y[folds != fold])
        expected = fitted.predict_proba(LESIONS[folds == fold][["a", "b"]])[:, 1]
        assert results.sample.scores[0][folds == fold].tolist() == near(expected.tolist(), abs=1e-5)


def test_weights_reach_the_formula_and_copies_do_not_narrow_its_intervals():
    weighted = figures(combine="m=a+b", weight="c")
    assert weighted["coefficient", "m", "b"].value == near(
        peer(COHORT[["a", "b"]], COHORT.y, COHORT.c).coef_[0][1], rel=1e-7
    )
    plain, copied = figures(combine="m=a+b"), figures(pd.concat([COHORT] * 4), combine="m=a+b", subject="id")
    assert limits(copied["coefficient", "m", "a"]) == near(limits(plain["coefficient", "m", "a"]), rel=0.04)


def test_many_rows_fit_as_the_peer_fits_them():
    generator = np.random.default_rng(0)
    table = pd.DataFrame(generator.normal(size=(120_000, 3)) * [1, 1e4, 1e-3] + [0, 1e6, 0], columns=list("abc"))
    table["y"] = generator.random(len(table)) < 1 / (1 + np.exp(3 - table.a - 500 * table.c))
    scaled = (table[list("abc")] - [0, 1e6, 0]) / [1, 1e4, 1e-3]
    assert figures(table, combine="m=a+b+c")["coefficient", "m", "c"].value == near(
        peer(scaled, table.y).coef_[0][2] * 1e3, rel=1e-7
    )


def test_noise_is_seldom_declared_better_than_chance():
    generator, tests = np.random.default_rng(1), []
    for _ in range(60):
        table = pd.DataFrame(generator.normal(size=(80, 4)), columns=list("abcd")).assign(y=np.arange(80) % 2)
        tests.append(figures(table, combine="m=a+b+c+d")["p_auc"].value)
    assert np.mean(np.array(tests) < 0.05) <= 0.1


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("m=a+one", '"one" is the same in every row'),
        ("m=a+b+twice", '"a" and "twice" say the same'),
        ("m=a+leak", '"leak" separates the classes'),
        ("m=a+quasi", '"quasi" separates the classes'),
        ("m=b+rest", "Together these columns separate"),
        ("m=a+a", '"a" is in "m" twice'),
        ("m=a+y", "is the truth"),
        ("b=a+c", "already the name"),
        ("m=a", "2 to 50 columns"),
        ("m=a+id", "needs numbers or 2 to 12 words"),
    ],
)
def test_a_formula_that_cannot_be_fitted_says_why(formula, message):
    table = COHORT.assign(one=1.5, twice=2 * COHORT.a + 1, leak=COHORT.y * 9 + COHORT.b / 9, rest=COHORT.y - COHORT.b)
    with pytest.raises(InputError, match=message):
        figures(table.assign(quasi=COHORT.y * (COHORT.age > 40)), combine=formula)


def test_a_joint_call_follows_its_members_cutoffs_and_is_not_tested_if_those_were_tuned():
    options = {"scores": ["a", "b"], "lower": "b", "all": "both=a+b", "validate": "part=validation", "group": "sex"}
    found, rows = figures(**options), COHORT[COHORT.part == "validation"]
    called = (rows.a >= found["cutoff", "a"].value) & (rows.b <= found["cutoff", "b"].value)
    assert found["fp", "both"].value == (called & (rows.y == 0)).sum() and found["p_fisher", "both"].value
    assert figures(**options | {"validate": None})["p_fisher", "both"].value is None


@pytest.mark.parametrize("lower", [False, True])
def test_zones_bands_and_quartiles_are_those_of_pandas(lower):
    sign = -1 if lower else 1
    table, edges = COHORT.assign(a=COHORT.a * sign), sorted([100 * sign, 130 * sign])
    found = figures(
        table, lower="a" if lower else None, rule_out=100 * sign, rule_in=130 * sign, bands=edges, prevalence=0.1
    )
    counts = pd.crosstab(pd.cut(COHORT.a, [-np.inf, 100, 130, np.inf], right=False), COHORT.y).to_numpy()
    ratios = counts[:, 1] / 153 / (counts[:, 0] / 267)
    rows = found.to_frame().set_index("key").value
    assert rows["zone_lr"].tolist() == near(ratios.tolist()) and rows["band_lr"].tolist() == near(
        ratios[::sign].tolist()
    )
    assert rows["zone_probability"].tolist() == near((ratios / (ratios + 9)).tolist())
    quartiles = [found[key, "a", "negatives"].value for key in ("quartile_lower", "median", "quartile_upper")]
    assert quartiles == table.a[table.y == 0].quantile([0.25, 0.5, 0.75]).tolist()


def test_bands_by_quartiles_hold_about_a_quarter_each():
    shares = figures(scores="c", bands="quartiles").to_frame().query("key == 'band_share'").value
    assert shares.tolist() == near([0.25] * 4, abs=0.01)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rule_out": 130, "rule_in": 100}, "cross: rule-out, 130, is above rule-in, 100"),
        ({"rule_out": "sensitivity:0.5", "rule_in": "specificity:0.5"}, "One cut-off between them meets both"),
        ({"rule_out": 100}, "together"),
        ({"cutoff": "payoff"}, "needs the value of each outcome"),
        ({"cutoff": "payoff", "payoff": "0,400,170,0"}, "Give costs a minus sign"),
        ({"cutoff": "top:0"}, "strictest cut-off calls 1 positive"),
        ({"cutoff": "top:0.1"}, "500 or 5%"),
        ({"cutoff": ">140", "lower": "a"}, "points the wrong way"),
        ({"require": "sensitivty>=0.9"}, 'no figure "sensitivty"'),
        ({"require": "sensitivity>=90"}, "write 90% or 0.9"),
        ({"require": "sensitivity=0.9"}, "is not a requirement"),
    ],
)
def test_a_decision_that_cannot_be_made_says_why(options, message):
    with pytest.raises(InputError, match=message):
        figures(**options)


@pytest.mark.parametrize("seed", range(12))
def test_payoff_and_capacity_agree_with_trying_every_cutoff(seed):
    generator = np.random.default_rng(seed)
    table = pd.DataFrame({"y": np.arange(60) % 3 == 0, "w": generator.integers(1, 9, 60) / 4})
    table["a"] = (table.y + generator.normal(size=60)).round(1)
    values, prevalence = (int(generator.integers(9)), -int(generator.integers(1, 30)), -3, 1), (None, 0.2)[seed % 2]
    by_class = table.w.groupby(table.y).transform("sum")
    mass = table.w if prevalence is None else table.w / by_class * np.where(table.y, 0.2, 0.8) * table.w.sum()
    worth = [mass @ np.array(values)[2 * ~table.y + (table.a < x)] for x in (*table.a, np.inf)]
    assert figures(table, weight="w", cutoff="payoff", payoff=values, prevalence=prevalence)["payoff"].value == near(
        max(worth)
    )
    assert figures(table, cutoff="top:17")["cutoff"].value == min(x for x in table.a if (table.a >= x).sum() <= 17)
    expected = min(x for x in table.a if mass[table.a >= x].sum() <= 0.3 * mass.sum())
    assert figures(table, weight="w", cutoff="top:30%", prevalence=prevalence)["cutoff"].value == expected


@pytest.mark.parametrize("text", [">120", ">=120", "<120", "<=120"])
def test_a_cutoff_with_a_sign_means_what_it_says(text):
    found = figures(cutoff=text)
    assert (found["tp"].value, found["cutoff"].value) == (len(COHORT.query(f"y == 1 and a {text}")), 120)
    assert f"cut-off of {text[:-3].replace('>=', '≥').replace('<=', '≤')} 120" in repr(found)


def test_a_false_positive_rate_is_a_target_for_specificity():
    assert figures(cutoff="fpr:0.07")["cutoff"] == figures(cutoff="specificity:0.93")["cutoff"]


@pytest.mark.parametrize(
    ("text", "met"),
    [
        ("AUC.lower>0.75", [1, 0]),
        ("b:recall<=60%", [0]),
        ("auc_difference.lower >= −0.05", [1]),
        ("tp.lower>=1", [0, 0]),
        ("n_used>=420", [1]),
    ],
)
def test_a_requirement_is_judged_for_each_classifier_that_has_the_figure(text, met):
    found = figures(scores=["a", "b"], cutoff=[120, 1.1], require=text)
    assert found.to_frame().query("key == 'requirement'").value.tolist() == met and found.met == all(met)


@pytest.mark.parametrize(("expected", "required", "power"), [(0.96, 0.9, 0.8), (0.8, 0.6, 0.9), (1, 0.95, 0.8)])
def test_a_planned_study_has_its_power_from_that_size_on_and_not_before(expected, required, power):
    def chance(n):
        right = np.arange(n // 2, n + 1)
        meets = [stats.binomtest(k, n).proportion_ci(method="wilson").low >= required for k in right.tolist()]
        return stats.binom.pmf(right[meets], n, expected).sum()

    plan = fourfold.plan_requirement(expected, required, power)
    assert chance(plan.subjects - 1) < power <= min(map(chance, range(plan.subjects, plan.subjects + 12)))


def test_a_planned_non_inferiority_study_has_about_its_power():
    from fourfold.stats.table.proportions import paired_difference

    tables = np.random.default_rng(0).multinomial(
        fourfold.plan_non_inferiority(0.05, 0.1), (0.8, 0.05, 0.05, 0.1), 2000
    )
    assert np.mean([paired_difference(*table, 0.95).lower >= -0.05 for table in tables.tolist()]) == near(
        0.81, abs=0.04
    )


def test_two_aucs_are_planned_from_delongs_covariances():
    high, low = (COHORT[COHORT.y == side][["a", "b"]].to_numpy().T for side in (1, 0))
    wins = (np.sign(high[:, :, None] - low[:, None, :]) + 1) / 2
    (va, cov), (_, vb) = np.cov(wins.mean(axis=2)) + np.cov(wins.mean(axis=1)) * 153 / 267
    reach = stats.norm.ppf(0.975) * (2 * va - 2 * cov) ** 0.5 + stats.norm.ppf(0.9) * (va + vb - 2 * cov) ** 0.5
    results = finish(project_from(COHORT, {"truth": ["y"], "score": ["a", "b"], "resamples": ["0"]}))
    plan = plan_like(results, *results.classifiers, 0.9, 0.05)
    assert plan.positives == near((reach / np.subtract(*wins.mean(axis=(1, 2)))) ** 2)
    # The binormal variance is meant to hold for ratings too, so it is the more cautious.
    assert (
        1 < fourfold.plan_two_aucs(0.822, 0.74, cov / (va * vb) ** 0.5, 0.9, 267 / 153).positives / plan.positives < 2
    )
