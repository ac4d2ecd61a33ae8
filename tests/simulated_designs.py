"""Studies with several rows for each subject or with sampling weights, put through the whole analysis."""

from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit, ndtri

from fourfold.analysis import comparison, metrics, probabilities, subgroups, traces
from fourfold.analysis.analyse import finish
from fourfold.analysis.measure import flattened
from fourfold.errors import InputError
from fourfold.project.design import Design, Grouping
from fourfold.project.origin import FileRecord, Origin
from fourfold.project.project import Project
from fourfold.reading.cells import Cells
from fourfold.reading.frame import MemoryFrame
from fourfold.stats.calibration.calibration import calibrate
from fourfold.stats.curve.auc import partial_share
from fourfold.stats.curve.curve import Curve
from fourfold.stats.curve.cutoffs import Request, choose
from fourfold.stats.curve.points import other_rate
from fourfold.stats.curve.steps import PartialRange
from fourfold.stats.curve.summaries import precision_share
from fourfold.stats.result import Result
from fourfold.stats.table.metrics import METRICS
from tally import LEVEL, POPULATION, Tally

SPAN = PartialRange("specificity", 0.7, 1)
RULES = "youden", "specificity:0.9"


class Run(NamedTuple):
    """Subjects have `rows` rows on average, whose scores share `likeness` of their variance.

    Their truth is the same in all their rows, or only alike if `mixed`. `weights` says how they were sampled.
    """

    subjects: int
    rows: int
    auc: float
    likeness: float = 0.5
    mixed: bool = False
    weights: str = ""

    @property
    def prevalence(self):
        return 0.04 if self.weights == "down-sampled" else 0.35

    @property
    def shift(self):
        return ndtri(self.auc) * 2**0.5

    def probability(self, score):
        return expit(self.shift * score - self.shift**2 / 2 + logit(self.prevalence))

    def _chances(self, generator, subject, truth, score):
        if self.weights == "down-sampled":
            return np.where(truth, 1, 1 / 20)
        if self.weights == "verified":
            return np.where(score > self.shift / 2, 1, 1 / 5)
        return np.minimum(np.exp(generator.normal(-2, 0.8, subject.max() + 1)), 1)[subject]

    def table(self, generator):
        people = self.subjects * {"": 1, "down-sampled": 11, "verified": 2, "uneven": 6}[self.weights]
        subject = np.repeat(np.arange(people), 1 + generator.poisson(self.rows - 1, people))

        def alike(likeness):
            shared = generator.normal(size=people)[subject]
            return likeness**0.5 * shared + (1 - likeness) ** 0.5 * generator.normal(size=len(subject))

        truth, common = alike(0.4 if self.mixed else 1) < ndtri(self.prevalence), alike(self.likeness)
        a, b = (self.shift * truth + (common + alike(self.likeness)) / 2**0.5 for _ in range(2))
        columns = {"y": truth, "a": self.probability(a), "b": self.probability(b), "who": subject, "site": subject % 2}
        if self.weights:
            chances = self._chances(generator, subject, truth, a)
            draws = generator.random(people)[subject] if self.weights == "uneven" else generator.random(len(subject))
            columns = {name: own[draws < chances] for name, own in (columns | {"w": 1 / chances}).items()}
        cells = {name: Cells(len(own), own.astype(float)) for name, own in columns.items()}
        return MemoryFrame(Origin(FileRecord("simulated")), np.arange(len(columns["y"]), dtype=np.uint32) + 2, cells)


CLUSTERED = [
    Run(subjects, rows, auc, likeness, mixed)
    for subjects, rows, (auc, likeness), mixed in product(
        (15, 40, 150), (2, 5, 20), ((0.75, 0.7), (0.92, 0.4)), (False, True)
    )
]
WEIGHTED = [
    Run(subjects, rows, auc, weights=kind)
    for (subjects, rows), auc, kind in product(
        ((60, 1), (400, 1), (60, 5)), (0.75, 0.92), ("down-sampled", "verified", "uneven")
    )
]


class DesignTrial:
    def __init__(self, run):
        self.run, self.tally = run, Tally()
        self.world = world = Curve.of((run.probability(POPULATION + run.shift), run.probability(POPULATION)))
        self.cutoff, fit = float(run.probability(run.shift / 2)), calibrate(world, run.prevalence)
        self.truths = self._at(self.cutoff) | {
            "auc": world.auc,
            "partial_auc": partial_share(world, SPAN).value * SPAN.width,
            "average_precision": precision_share(world, run.prevalence).value,
            "ks": world.ks,
            "brier": fit.brier.mean,
            "log_loss": fit.log_loss.mean,
            "calibration_intercept": 0,
            "calibration_slope": 1,
        }
        self.cutoffs = dict(zip(RULES, (self.cutoff, choose(world, Request("specificity", 0.9)).value), strict=True))

    def _at(self, cutoff):
        counts = self.world.counts_at(cutoff).at_prevalence(self.run.prevalence)
        return {key: metric.values(counts) for key, metric in METRICS.items()}

    def fixed_cutoff(self, project):
        tally, results = self.tally, finish(project.with_rule(repr(self.cutoff)))
        c = results.classifiers[0]
        for each in (*flattened(metrics.families(c)), *probabilities.scores(c)):
            if each.key in self.truths:
                tally.interval(each.key, each.result, self.truths[each.key])
            elif each.key == "p_spiegelhalter":
                tally.test("calibration", each.result)
        if not c.shortage:
            fpr, lower, upper = traces.roc_band(c.scored, LEVEL, np.array([0.1]))
            true = other_rate(self.world, "specificity", 1 - fpr[0])
            tally.interval("ROC band at 10%", Result(0, lower[0], upper[0]), true)
        for contrast in comparison.contrasts(results):
            tally.test(f"difference in {contrast.key}", contrast.pairs["a", "b"].p)
        for contrast in subgroups.compare(c, *c.groups.values()):
            tally.test(f"subgroups' {contrast.key}", contrast.pairs["0", "1"].p)

    def rule(self, project, rule):
        (c,) = finish(project.with_rule(rule).with_settings(resamples=200)).classifiers
        true = self._at(c.scored.cutoff.value)
        self.tally.interval(f"cut-off, {rule}", c.cutoff_result(), self.cutoffs[rule])
        for key in ("sensitivity", "specificity"):
            self.tally.interval(f"{key} at a cut-off for {rule}", c.metric(key), true[key])


def design_shares(runs, run):
    trial, generator = DesignTrial(run), np.random.default_rng((CLUSTERED + WEIGHTED).index(run))
    roles = {"subject": "who", "weight": "w" * bool(run.weights)}
    for _ in range(runs):
        project = Project(frame=run.table(generator), source="file").with_settings(resamples=0)
        both = project.with_design(Design("y", ("a", "b"), groupings=(Grouping("site"),), **roles))
        try:
            trial.fixed_cutoff(both.with_settings(partial=SPAN))
            for rule in RULES:
                trial.rule(project.with_design(Design("y", ("a",), **roles)).with_options(0, probabilities=False), rule)
        except InputError:
            continue
    return trial.tally.shares(runs)
