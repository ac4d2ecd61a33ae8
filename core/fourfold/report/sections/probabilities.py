"""Whether the scores can be trusted as probabilities, and whether acting on them helps."""

import numpy as np

from fourfold.analysis.classifier import Classifier
from fourfold.analysis.results import Analysis
from fourfold.report.blocks import Block, Entry, Table, grid_table, results_table
from fourfold.report.figure import Axis, Figure, Layer, diagonal, segments
from fourfold.report.sections import overview
from fourfold.report.wording import display
from fourfold.stats.calibration.calibration import BINS, Calibration, net_benefit
from fourfold.stats.result import Result
from fourfold.stats.table.proportions import PROPORTION_METHODS

THRESHOLDS = np.arange(1, 100) / 100
LISTED_THRESHOLDS = (0.05, 0.1, 0.2, 0.3, 0.5)
HISTOGRAM_HEIGHT = 0.14


def _scores(analysis: Analysis, c: Classifier, fit: Calibration) -> Table:
    level = c.settings.level
    entries = (
        Entry("brier", "Brier score", fit.brier.result(level), "ratio", c.name),
        Entry("log_loss", "Log loss", fit.log_loss.result(level), "ratio", c.name),
        Entry("calibration_intercept", "Calibration intercept", fit.intercept.result(level), "index", c.name),
        Entry("calibration_slope", "Calibration slope", fit.slope.result(level), "index", c.name),
        Entry("spiegelhalter_z", "Spiegelhalter's z", fit.spiegelhalter_z, "index", c.name),
        Entry("p_spiegelhalter", "p, probabilities are right", fit.spiegelhalter_p, "p", c.name),
    )
    footer = (
        "Lower losses are better. The intercept, fitted with the slope fixed at 1, is ideally 0; under 0 the "
        "probabilities are too high. The slope is ideally 1; under 1 they are too extreme."
    )
    return results_table(overview.titled(analysis, "Calibration", c), entries, level, footer)


def _reliability(analysis: Analysis, c: Classifier, fit: Calibration) -> tuple[Figure, Table]:
    method, level = PROPORTION_METHODS[c.settings.interval], display.percent(c.settings.level)
    observed = [method.result(b.events, b.subjects, c.settings.level) for b in fit.bins]
    x, y = [b.mean_predicted for b in fit.bins], [result.value for result in observed]
    tallest = max(b.subjects for b in fit.bins)
    bars_x = [(b.number + edge) / BINS for b in fit.bins for edge in (0.04, 0.04, 0.96, 0.96)]
    bars_y = [up * HISTOGRAM_HEIGHT * b.subjects / tallest for b in fit.bins for up in (0, 1, 1, 0)]
    layers = (
        Layer("area", bars_x, bars_y, "faint", "Subjects in each bin", 0.4),
        diagonal("Perfect calibration"),
        segments([(at, at) for at in x], [(r.lower or 0, r.upper or 1) for r in observed], "ink", 1),
        Layer("line", x, y, c.index, size=1.5),
        Layer("points", x, y, c.index, f"Observed, with {level} interval", 8),
    )
    axes = Axis("Predicted probability", percent=True), Axis("Observed share of positives", percent=True)
    figure = Figure(
        overview.titled(analysis, "Reliability", c), "Ten equal-width bins; empty ones are left out.", *axes, layers, 1
    )
    rows = []
    for b, result in zip(fit.bins, observed, strict=True):
        name = f"{b.number / BINS:g} to {(b.number + 1) / BINS:g}"
        entries = (
            Entry("bin_subjects", "Subjects in the bin", Result(b.subjects), "count", c.name, name),
            Entry("bin_positives", "Positives in the bin", Result(b.events), "count", c.name, name),
            Entry("bin_predicted", "Mean predicted probability", Result(b.mean_predicted), "percent", c.name, name),
            Entry("bin_observed", "Observed share of positives", result, "percent", c.name, name),
        )
        rows.append((name, entries))
    columns = ["Probability", "Subjects", "Positives", "Mean predicted", f"Observed ({level} CI)"]
    return figure, grid_table(overview.titled(analysis, "Reliability bins", c), columns, rows)


def _decisions(classifiers: list[Classifier]) -> tuple[Figure, Table]:
    listed = np.array(LISTED_THRESHOLDS)

    def row(key: str, name: str, classifier: str, values: np.ndarray) -> tuple[str, list[Entry]]:
        places = (f"threshold {threshold:g}" for threshold in LISTED_THRESHOLDS)
        return classifier or "Treat all", [
            Entry(key, name, Result(v), "index", classifier, at) for v, at in zip(values, places, strict=True)
        ]

    curves = [(c, c.scored.curve) for c in classifiers if c.scored]
    first = curves[0][1]
    layers = [
        Layer("dashed", THRESHOLDS, net_benefit(first, THRESHOLDS)[1], "ink", "Treat all", 1.2),
        Layer("line", (0, 1), (0, 0), "faint", "Treat none", 1.5),
        *(Layer("line", THRESHOLDS, net_benefit(curve, THRESHOLDS)[0], c.index, c.name) for c, curve in curves),
    ]
    rows = [row("net_benefit", "Net benefit", c.name, net_benefit(curve, listed)[0]) for c, curve in curves]
    rows.append(row("net_benefit_treat_all", "Net benefit of treating all", "", net_benefit(first, listed)[1]))
    prevalence = classifiers[0].counts.positives / classifiers[0].counts.total
    axes = Axis("Threshold probability", percent=True), Axis("Net benefit", -prevalence / 5, prevalence * 1.05)
    caption = "A model helps where it lies above both treating all and treating none."
    return (
        Figure("Decision curve", caption, *axes, tuple(layers)),
        grid_table(
            "Net benefit", ["Threshold", *map(display.percent, LISTED_THRESHOLDS)], rows, "Treating none gives 0."
        ),
    )


def calibrated(analysis: Analysis) -> list[Classifier]:
    return [c for c in analysis.classifiers if c.scored and c.scored.calibration]


def blocks(analysis: Analysis, shown: tuple[Classifier, ...]) -> list[Block]:
    """If no classifier shown holds probabilities, the first that does stands in."""
    everyone = calibrated(analysis)
    plots: list[Block] = []
    tables: list[Block] = []
    for c in [c for c in shown if c.scored and c.scored.calibration] or everyone[:1]:
        assert c.scored and c.scored.calibration
        figure, bins = _reliability(analysis, c, c.scored.calibration)
        plots.append(figure)
        tables += [_scores(analysis, c, c.scored.calibration), bins]
    decision, benefit = _decisions(everyone)
    return [*plots, decision, *tables, benefit]
