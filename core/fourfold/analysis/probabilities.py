"""Whether the scores can be trusted as probabilities, and whether acting on them helps."""

import numpy as np

from fourfold.analysis.classifier import Classifier
from fourfold.analysis.measure import Lines, Measure, flattened, in_sample, tally
from fourfold.analysis.results import Results
from fourfold.stats.calibration.calibration import Calibration, net_benefit
from fourfold.stats.calibration.reliability import Bin, calibration_error, reweighted
from fourfold.stats.result import Floats, Result, estimate, withheld
from fourfold.stats.table.proportions import PROPORTION_METHODS

LISTED_THRESHOLDS = (0.05, 0.1, 0.2, 0.3, 0.5)


def calibrated(results: Results) -> list[Classifier]:
    return [c for c in results.classifiers if c.scored and c.scored.calibration]


def fit_of(c: Classifier) -> Calibration:
    assert c.scored and c.scored.calibration
    return c.scored.calibration


def _scores(c: Classifier, fit: Calibration) -> list[Measure]:
    level = c.settings.level
    error = Result(calibration_error(fit.bins, fit.weight), note="no interval: chance alone puts it above 0")
    return [
        Measure("brier", "Brier score", withheld(fit.brier.result(level), c.shortage), "ratio", c.name),
        Measure("log_loss", "Log loss", withheld(fit.log_loss.result(level), c.shortage), "ratio", c.name),
        Measure(
            "calibration_intercept",
            "Calibration intercept",
            withheld(fit.intercept.result(level), c.shortage),
            "index",
            c.name,
        ),
        Measure(
            "calibration_slope", "Calibration slope", withheld(fit.slope.result(level), c.shortage), "index", c.name
        ),
        Measure("calibration_error", "Calibration error", error, "percent", c.name),
        Measure("spiegelhalter_z", "Spiegelhalter's z", fit.spiegelhalter_z, "index", c.name),
        Measure("p_spiegelhalter", "p, test for miscalibration", fit.spiegelhalter_p, "p", c.name),
    ]


def scores(c: Classifier) -> list[Measure]:
    return _scores(c, fit_of(c))


def sample_scores(c: Classifier) -> list[Measure]:
    """Empty unless a prevalence has been entered. The slope does not depend on it."""
    fit = c.scored and c.scored.sample_calibration
    return [in_sample(each) for each in _scores(c, fit) if each.key != "calibration_slope"] if fit else []


def _observed(c: Classifier, b: Bin, size: float) -> Result:
    method, weight = PROPORTION_METHODS[c.settings.interval], fit_of(c).weight
    share = b.events / b.subjects
    lower, upper = (reweighted(limit, weight) for limit in method.limits(share * size, size, c.settings.level))
    return withheld(estimate(reweighted(share, weight), (lower, upper), method.name, (0, 1)), c.shortage)


def bins(c: Classifier) -> Lines:
    """For each bin its subjects, positives, mean prediction and observed share."""
    lines, fit = [], fit_of(c)
    digits = next(digits for digits in range(3, 18) if len({f"{b.high:.{digits}g}" for b in fit.bins}) == len(fit.bins))
    assert c.scored
    for b, size in zip(fit.bins, fit.bin_sizes, strict=True):
        subjects, events = c.scored.curve.amounts(np.array([b.subjects, b.events])).tolist()
        name, observed = f"{b.low:.{digits}g} to {b.high:.{digits}g}", _observed(c, b, size)
        measures = [
            tally("bin_subjects", "Subjects in the bin", subjects, c.name, name),
            tally("bin_positives", "Positives in the bin", events, c.name, name),
            Measure("bin_predicted", "Mean predicted probability", Result(b.mean_predicted), "percent", c.name, name),
            Measure("bin_observed", "Observed share of positives", observed, "percent", c.name, name),
        ]
        lines.append((name, measures))
    return lines


def benefit(c: Classifier, thresholds: Floats) -> tuple[Floats, Floats]:
    """The net benefit of following the classifier, and of treating everyone."""
    assert c.scored
    return net_benefit(c.scored.curve, thresholds, c.settings.prevalence)


def benefits(classifiers: list[Classifier]) -> Lines:
    def at_thresholds(key: str, name: str, classifier: str, values: Floats) -> list[Measure]:
        return [
            Measure(key, name, Result(value), "index", classifier, f"threshold {threshold:g}")
            for value, threshold in zip(values, LISTED_THRESHOLDS, strict=True)
        ]

    listed = np.array(LISTED_THRESHOLDS)
    lines = [(c.name, at_thresholds("net_benefit", "Net benefit", c.name, benefit(c, listed)[0])) for c in classifiers]
    everyone = benefit(classifiers[0], listed)[1]
    return [*lines, ("Treat all", at_thresholds("net_benefit_treat_all", "Net benefit of treating all", "", everyone))]


def measures(results: Results) -> list[Measure]:
    classifiers = calibrated(results)
    found = [measure for c in classifiers for measure in (*scores(c), *sample_scores(c), *flattened(bins(c)))]
    return found + flattened(benefits(classifiers))
