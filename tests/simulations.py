"""How often each default 95% interval holds the truth, and how often each default 5% test errs.

    uv run python tests/simulations.py [RUNS] [auc|scores|tables|subjects|weights|studies]

prints the worst setting and the mean of each, which are the figures in the manual. Everything is seeded.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.special import expit, ndtri

from fourfold.analysis import comparison, metrics, probabilities, subgroups, traces
from fourfold.analysis.classifier import Classifier, Group, Scored
from fourfold.analysis.curves import Asked, paired_areas, rankings
from fourfold.analysis.results import Results
from fourfold.parallel import unwatched
from fourfold.project.project import Project
from fourfold.project.settings import Settings
from fourfold.sample.sample import Marker, Sample
from fourfold.stats.calibration.calibration import calibrate
from fourfold.stats.curve.auc import auc_interval, partial_share
from fourfold.stats.curve.curve import Curve
from fourfold.stats.curve.cutoffs import FIXED, Request, choose
from fourfold.stats.curve.points import other_rate
from fourfold.stats.curve.steps import PartialRange
from fourfold.stats.curve.summaries import precision_share
from fourfold.stats.resampling import bootstrap
from fourfold.stats.result import Result
from fourfold.stats.table.counts import Counts
from fourfold.stats.table.evaluation import evaluate
from fourfold.stats.table.metrics import METRICS
from fourfold.stats.table.pooling import pool
from fourfold.stats.table.population import predictive_values
from fourfold.stats.table.proportions import independent_difference, paired_difference
from fourfold.stats.table.significance import fisher, mcnemar
from simulated_designs import CLUSTERED, WEIGHTED, design_shares
from tally import LEVEL, POPULATION, Tally

PREVALENCE, SPAN = 0.05, PartialRange("specificity", 0.8, 1)
SETTINGS = Settings(resamples=200, partial=SPAN)
RULES = {
    "Youden": Request(),
    "95% sensitivity": Request("sensitivity", 0.95),
    "90% specificity": Request("specificity", 0.9),
}
BAND_AT = {"0.5%": 1, "10%": 20, "50%": 100}


class Scores(NamedTuple):
    """Binormal. The positives' spread is twice the negatives' if `wide`, and `tied` scores have five grades."""

    positives: int
    negatives: int
    auc: float
    shape: str

    @property
    def shift(self):
        return ndtri(self.auc) * (5 if self.shape == "wide" else 2) ** 0.5

    def classes(self, high, low, weaker=False):
        scores = high * (2 if self.shape == "wide" else 1) + self.shift - 0.5 * weaker, low
        grades = self.shift / 2 + np.array([-1.2, -0.4, 0.4, 1.2])
        return tuple(grades.searchsorted(own) * 1.0 for own in scores) if self.shape == "tied" else scores


SIZES = (10, 10), (30, 30), (10, 100), (100, 10), (12, 300), (100, 100), (1000, 1000)
SCORES = [
    Scores(*size, auc, shape) for size in SIZES for auc in (0.5, 0.7, 0.9, 0.97) for shape in ("even", "wide", "tied")
]


def _true_figures(curve, prevalence):
    return {
        "auc": curve.auc,
        "partial_auc": partial_share(curve, SPAN).value * SPAN.width,
        "average_precision": precision_share(curve, prevalence).value,
        "matched_sensitivity": other_rate(curve, "specificity", 0.9),
        "ks": curve.ks,
    }


class ScoreTrial:
    def __init__(self, setting):
        self.setting, self.tally = setting, Tally()
        self.prevalence = setting.positives / (setting.positives + setting.negatives)
        self.world = Curve.of(setting.classes(POPULATION, POPULATION))
        self.true = _true_figures(self.world, self.prevalence)
        self.weaker = _true_figures(Curve.of(setting.classes(POPULATION, POPULATION, True)), self.prevalence)
        self.rare_precision = precision_share(self.world, PREVALENCE).value
        self.cutoffs = {name: choose(self.world, rule).value for name, rule in RULES.items() if self._has_cutoff(rule)}
        self.calibrated = setting.shape == "even" and setting.auc > 0.5
        if self.calibrated:
            self.losses = {
                share: calibrate(self._posterior(self.world, share), share) for share in (self.prevalence, PREVALENCE)
            }

    def _has_cutoff(self, rule):
        """On noise every cut-off is as good by Youden's rule, and no grade may reach a target."""
        if rule.kind == "youden":
            return self.setting.auc > 0.5
        return rule.kind == "sensitivity" or self.world.counts_at(self.world.positives.values[-1]).fp <= 0.1 * len(
            POPULATION
        )

    def _posterior(self, curve, share):
        shift, classes = self.setting.shift, (curve.positives.values, curve.negatives.values)
        return Curve.of(tuple(expit(shift * own - shift**2 / 2 + np.log(share / (1 - share))) for own in classes))

    @staticmethod
    def _classifier(curve, rule, index=0, settings=SETTINGS, **slow):
        cutoff = choose(curve, rule)
        column = Scored(Marker(str(index)), curve, cutoff, **slow)
        return Classifier(index, str(index), curve.counts_at(cutoff.value).whole(), settings, column)

    def one_curve(self, curve):
        tally = self.tally
        c = self._classifier(
            curve, Request(FIXED), partial=partial_share(curve, SPAN), precision=precision_share(curve, PREVALENCE)
        )
        for each in metrics.over_all_cutoffs(c):
            if each.key in self.true:
                tally.interval(each.key, each.result, self.true[each.key])
            elif each.key == "p_auc" and self.setting.auc == 0.5:
                tally.test("AUC against 0.5", each.result)
        tally.interval("average_precision_at_prevalence", c.average_precision(True), self.rare_precision)
        fpr, lower, upper = traces.roc_band(c.scored, LEVEL, np.linspace(0, 1, 201))
        for name, at in BAND_AT.items():
            tally.interval(
                f"ROC band at {name}",
                Result(0, lower[at], upper[at]),
                other_rate(self.world, "specificity", 1 - fpr[at]),
            )

    def rules(self, curve, seed):
        for name, rule in RULES.items():
            try:
                cutoff = choose(curve, rule)
            except ValueError:
                continue
            replicates = bootstrap.resample_cutoff(curve, cutoff, bootstrap.Plan(SETTINGS.resamples, seed))
            c, true = self._classifier(curve, rule, cutoff_replicates=replicates), self.world.counts_at(cutoff.value)
            if name in self.cutoffs:
                self.tally.interval(f"cut-off, {name}", c.cutoff_result(), self.cutoffs[name])
            # The corrected figures have the intervals of the observed ones.
            true = true.at_prevalence(self.prevalence)
            for key in ("sensitivity", "specificity", "youden_j", "lr_positive", "lr_negative"):
                self.tally.interval(f"{key} at a cut-off for {name}", c.metric(key), METRICS[key].values(true))

    def calibration(self, curve):
        for name, share, entered in (("", self.prevalence, None), (" at a prevalence", PREVALENCE, PREVALENCE)):
            own, true = self._posterior(curve, share), self.losses[share]
            c = self._classifier(own, Request(FIXED), calibration=calibrate(own, entered))
            truths = {
                "brier": true.brier.mean,
                "log_loss": true.log_loss.mean,
                "calibration_intercept": 0,
                "calibration_slope": 1,
            }
            for each in probabilities.scores(c):
                if each.key in truths:
                    self.tally.interval(each.key + name, each.result, truths[each.key])
                elif each.key == "p_spiegelhalter":
                    self.tally.test("calibration" + name, each.result)

    def comparisons(self, markers):
        """The first three markers are equally good, and the last is weaker."""
        truth = np.arange(sum(self.setting[:2])) < self.setting.positives
        names = tuple(Marker(str(at)) for at in range(len(markers)))
        sample = Sample(("", ""), names, (truth, ~truth), tuple(map(np.concatenate, markers)))
        curves = dict(enumerate(map(Curve.of, markers)))
        results = Results(
            Project(settings=SETTINGS),
            tuple(self._classifier(curve, Request(FIXED), at) for at, curve in curves.items()),
            areas=paired_areas(sample, curves, unwatched),
            rankings=rankings(sample, curves, Asked(LEVEL, None, SPAN, 0.9), unwatched),
            sample=sample,
        )
        for contrast in comparison.contrasts(results):
            key, name = contrast.key, f"difference in {contrast.key}"
            self.tally.test(name, contrast.pairs["0", "1"].p)
            self.tally.interval(name, contrast.pairs["0", "3"].estimate, self.true[key] - self.weaker[key])
            equal = replace(contrast, pairs={pair: own for pair, own in contrast.pairs.items() if "3" not in pair})
            self.tally.test("any difference among three", equal.overall().result)

    def groups(self, curve, other):
        groups = tuple(
            Group(str(at), own, evaluate(Counts(1, 1, 1, 1), LEVEL, "wilson"), "wilson")
            for at, own in enumerate((curve, other))
        )
        contrast, *_ = subgroups.compare(self._classifier(curve, Request(FIXED)), groups)
        self.tally.test("difference between subgroups", contrast.pairs["0", "1"].p)


def score_shares(runs, setting):
    trial, generator = ScoreTrial(setting), np.random.default_rng(SCORES.index(setting))
    for run in range(runs):
        likeness = (0.3, 0.9)[run % 2]
        noise = [generator.normal(size=(5, size)) for size in setting[:2]]
        high, low = (likeness**0.5 * own[0] + (1 - likeness) ** 0.5 * own[1:] for own in noise)
        markers = [setting.classes(high[at], low[at], weaker=at == 3) for at in range(4)]
        curve = Curve.of(markers[0])
        trial.one_curve(curve)
        trial.rules(curve, run)
        trial.comparisons(markers)
        trial.groups(curve, Curve.of(setting.classes(*generator.normal(size=(2, 200)))))
        if trial.calibrated:
            trial.calibration(curve)
    return trial.tally.shares(runs)


def auc_shares(runs, setting):
    """The default beside the two that are not. It is quick, so it has ten times the runs."""
    tally, generator = Tally(), np.random.default_rng(SCORES.index(setting))
    true = Curve.of(setting.classes(POPULATION, POPULATION)).auc
    for _ in range(10 * runs):
        curve = Curve.of(setting.classes(*(generator.normal(size=size) for size in setting[:2])))
        for method in ("wilson", "logit", "wald"):
            tally.interval(f"auc, {method}", auc_interval(curve, LEVEL, method), true)
    return tally.shares(runs)


RATES = (0.5, 0.5), (0.7, 0.7), (0.9, 0.8), (0.8, 0.95), (0.95, 0.95)
TABLES = [(subjects, prevalence, *rates) for subjects, prevalence, rates in product((20, 100, 1000), (0.2, 0.5), RATES)]


def table_shares(runs, setting):
    (subjects, prevalence, found, cleared), tally = setting, Tally()
    generator, truth = (
        np.random.default_rng(TABLES.index(setting)),
        Counts(found, 1 - found, 1 - cleared, cleared).at_prevalence(prevalence),
    )
    values, rare = {key: metric.values(truth) for key, metric in METRICS.items()}, truth.at_prevalence(PREVALENCE)
    for cells in generator.multinomial(subjects, truth, runs).tolist():
        results, size = evaluate(Counts(*cells), LEVEL, "wilson"), round(subjects * prevalence)
        for key, value in values.items():
            tally.interval(key, results[key], value)
        for key, result in zip(
            ("ppv", "npv"), predictive_values(results["lr_positive"], results["lr_negative"], PREVALENCE), strict=True
        ):
            tally.interval(f"{key}_at_prevalence", result, METRICS[key].values(rare))
        nulls = {
            "p_fisher": values["youden_j"] == 0,
            "p_mcnemar": np.isclose(truth.fp, truth.fn),
            "p_no_information": values["accuracy"] <= max(prevalence, 1 - prevalence),
        }
        for key in filter(nulls.get, nulls):
            tally.test(key, results[key])
        a, b, c = generator.binomial(size, (found, found, found - 0.1)).tolist()
        tally.interval("difference, separate tables", independent_difference(a, size, c, size, LEVEL), 0.1)
        tally.test("difference, separate tables", fisher(Counts(a, size - a, b, size - b)))
        overlap = generator.multinomial(size, (found - 0.12, 0.12, 0.02, 0.98 - found)).tolist()
        tally.interval("difference, same subjects", paired_difference(*overlap, LEVEL), 0.1)
        tally.test("difference, same subjects", mcnemar(*generator.multinomial(size, (0.1, 0.1, 0.8)).tolist()[:2]))
    return tally.shares(runs)


STUDIES = list(product((3, 5, 13, 14, 30), (30, 300), (0.2, 0.8)))


def study_shares(runs, setting):
    """Studies of `size` positives and as many negatives, whose logits have this `spread` and correlate at −0.5."""
    (studies, size, spread), tally, generator = setting, Tally(), np.random.default_rng(STUDIES.index(setting))
    found, cleared = 0.85, 0.8
    true = Counts(found, 1 - found, 1 - cleared, cleared)
    for _ in range(runs):
        between = spread**2 * np.array([[1, -0.5], [-0.5, 1]])
        new, *rates = expit(
            generator.multivariate_normal(np.log([found / true.fn, cleared / true.fp]), between, studies + 1)
        )
        fit = pool([Counts(tp, size - tp, size - tn, tn) for tp, tn in generator.binomial(size, rates).tolist()])
        if isinstance(fit, str):
            continue
        for side, key in enumerate(("sensitivity", "specificity")):
            tally.interval(f"pooled_{key}", fit.rate(side, LEVEL), (found, cleared)[side])
            tally.interval(f"predicted_{key}", fit.predicted(side, LEVEL), new[side])
        for key, result in fit.ratios(LEVEL).items():
            tally.interval(f"pooled_{key}", result, METRICS[key].values(true))
    return tally.shares(runs)


FAMILIES = {
    "auc": (auc_shares, SCORES),
    "scores": (score_shares, SCORES),
    "tables": (table_shares, TABLES),
    "subjects": (design_shares, CLUSTERED),
    "weights": (design_shares, WEIGHTED),
    "studies": (study_shares, STUDIES),
}


def main(runs=1000, *families):
    for family in families or FAMILIES:
        simulate, settings = FAMILIES[family]
        with ProcessPoolExecutor() as workers:
            found = list(workers.map(partial(simulate, int(runs)), settings))
        for name in sorted({name for shares in found for name in shares}):
            own = sorted(
                (shares[name], tuple(setting))
                for shares, setting in zip(found, settings, strict=True)
                if name in shares
            )
            (worst, where), mean = own[0], np.mean([share for share, _ in own])
            if name.startswith("test"):
                worst, mean = 1 - worst, 1 - mean
            print(f"{name:48} worst {worst:6.1%}  mean {mean:6.1%}  of {len(own):2} settings; worst at {where}")


if __name__ == "__main__":
    main(*sys.argv[1:])
