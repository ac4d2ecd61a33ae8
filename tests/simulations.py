"""Seeded simulations of how the intervals and the optimism correction behave. Run it for the figures in the manual."""

from collections import defaultdict
from itertools import product
from statistics import NormalDist

import numpy as np

from fourfold.stats.curve.auc import delong_interval
from fourfold.stats.curve.curve import Curve
from fourfold.stats.curve.cutoffs import Request, choose
from fourfold.stats.resampling import bootstrap
from fourfold.stats.table.counts import Counts
from fourfold.stats.table.evaluation import evaluate
from fourfold.stats.table.metrics import METRICS

NORMAL = NormalDist()


def auc_coverage(runs, wald=False):
    """For each of 24 binormal settings, how often the 95% interval holds the true AUC."""
    generator, shares = np.random.default_rng(1), []
    for (m, n), auc, spread in product(((15, 15), (30, 30), (10, 100), (100, 100)), (0.7, 0.9, 0.97), (1, 2)):
        shift = NORMAL.inv_cdf(auc) * (1 + spread**2) ** 0.5
        curves = (Curve.of((generator.normal(shift, spread, m), generator.normal(0, 1, n))) for _ in range(runs))
        shares.append(np.mean([r.lower <= auc <= r.upper for r in (delong_interval(c, 0.95, wald) for c in curves)]))
    return np.array(shares)


def metric_coverage(subjects, runs):
    """For each metric, how often its default 95% interval holds the truth, among the samples where it is defined."""
    generator, held = np.random.default_rng(subjects), defaultdict(list)
    for prevalence, (sensitivity, specificity) in product(
        (0.2, 0.5), ((0.7, 0.7), (0.9, 0.8), (0.8, 0.95), (0.95, 0.95))
    ):
        truth = Counts(
            *np.array([sensitivity, 1 - sensitivity, 1 - specificity, specificity])
            * np.repeat([prevalence, 1 - prevalence], 2)
        )
        values = {key: metric.values(truth) for key, metric in METRICS.items()}
        for cells in generator.multinomial(subjects, truth, runs).tolist():
            results = evaluate(Counts(*cells), 0.95, "wilson")
            for key, value in values.items():
                if (result := results[key]).value is not None:
                    held[key].append(result.lower <= value <= result.upper)
    return {key: np.mean(hits) for key, hits in held.items()}


def optimism(runs, resamples):
    """Apparent, corrected and true balanced accuracy at Youden's cut-off, for 30 + 30 from N(1, 1) and N(0, 1)."""
    generator, found = np.random.default_rng(1), []
    for run in range(runs):
        curve = Curve.of((generator.normal(1, 1, 30), generator.normal(0, 1, 30)))
        cutoff = choose(curve, Request())
        counts, replicates = (
            curve.counts_at(cutoff.value),
            bootstrap.resample_cutoff(curve, cutoff, bootstrap.Plan(resamples, run)),
        )
        apparent = (counts.tp + counts.tn) / 60
        corrected = apparent - (replicates.sensitivity_optimism + replicates.specificity_optimism) / 2
        found.append((apparent, corrected, (NORMAL.cdf(1 - cutoff.value) + NORMAL.cdf(cutoff.value)) / 2))
    return np.mean(found, axis=0)


if __name__ == "__main__":
    for method in ("logit", "wald"):
        shares = auc_coverage(4000, method == "wald")
        print(f"AUC, {method}: mean {shares.mean():.1%}, from {shares.min():.1%} to {shares.max():.1%}")
    print("Balanced accuracy: apparent {:.1%}, corrected {:.1%}, true {:.1%}".format(*optimism(2000, 2000)))
    tables = [metric_coverage(subjects, 1000) for subjects in (20, 100, 1000)]
    for key in METRICS:
        print(f"{key:18}", *(f"{table[key]:.1%}" for table in tables))
