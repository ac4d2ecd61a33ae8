"""The reliability diagram, the calibration figures and the decision curve."""

import numpy as np

from fourfold.analysis import probabilities
from fourfold.analysis.classifier import Classifier
from fourfold.analysis.results import Results
from fourfold.report.blocks import Block, Table, grid_table, results_table
from fourfold.report.figure import Axis, Figure, Layer, diagonal, segments
from fourfold.report.sections import overview
from fourfold.sentences import percent

THRESHOLDS = np.arange(1, 100) / 100
HISTOGRAM_HEIGHT = 0.14


def _scores(results: Results, c: Classifier) -> Table:
    footer = (
        "Lower losses are better. The intercept, fitted with the slope fixed at 1, is ideally 0; under 0 the "
        "probabilities are too high. The slope is ideally 1; under 1 they are too extreme."
    )
    return results_table(overview.titled(results, "Calibration", c), probabilities.scores(c), c.settings.level, footer)


def _reliability(results: Results, c: Classifier) -> tuple[Figure, Table]:
    bins, lines, level = probabilities.fit_of(c).bins, probabilities.bins(c), percent(c.settings.level)
    observed = [measures[-1].result for _, measures in lines]
    x, y = [b.mean_predicted for b in bins], [result.value for result in observed]
    tallest = max(b.subjects for b in bins)
    bars_x = [(b.number + edge) / 10 for b in bins for edge in (0.04, 0.04, 0.96, 0.96)]
    bars_y = [up * HISTOGRAM_HEIGHT * b.subjects / tallest for b in bins for up in (0, 1, 1, 0)]
    layers = (
        Layer("area", bars_x, bars_y, "faint", "Subjects in each bin", 0.4),
        diagonal("Perfect calibration"),
        segments([(at, at) for at in x], [(r.lower or 0, r.upper or 1) for r in observed], "ink", 1),
        Layer("line", x, y, c.colour, size=1.5),
        Layer("points", x, y, c.colour, f"Observed, with {level} interval", 8),
    )
    axes = Axis("Predicted probability", percent=True), Axis("Observed share of positives", percent=True)
    caption = "Ten equal-width bins; empty ones are left out."
    columns = ["Probability", "Subjects", "Positives", "Mean predicted", f"Observed ({level} CI)"]
    return (
        Figure(overview.titled(results, "Reliability", c), caption, *axes, layers, 1),
        grid_table(overview.titled(results, "Reliability bins", c), columns, lines),
    )


def _decisions(classifiers: list[Classifier]) -> tuple[Figure, Table]:
    layers = (
        Layer("dashed", THRESHOLDS, probabilities.benefit(classifiers[0], THRESHOLDS)[1], "ink", "Treat all", 1.2),
        Layer("line", (0, 1), (0, 0), "faint", "Treat none", 1.5),
        *(Layer("line", THRESHOLDS, probabilities.benefit(c, THRESHOLDS)[0], c.colour, c.name) for c in classifiers),
    )
    entered = classifiers[0].settings.prevalence
    prevalence = entered or classifiers[0].prevalence
    at = f" at a prevalence of {percent(entered)}" if entered else ""
    axes = Axis("Threshold probability", percent=True), Axis("Net benefit", -prevalence / 5, prevalence * 1.05)
    caption = "A model helps where it lies above both treating all and treating none."
    columns = ["Threshold", *map(percent, probabilities.LISTED_THRESHOLDS)]
    return (
        Figure(f"Decision curve{at}", caption, *axes, layers),
        grid_table(f"Net benefit{at}", columns, probabilities.benefits(classifiers), "Treating none gives 0."),
    )


def blocks(results: Results, shown: tuple[Classifier, ...]) -> list[Block]:
    """If no classifier shown holds probabilities, the first that does stands in."""
    everyone = probabilities.calibrated(results)
    plots: list[Block] = []
    tables: list[Block] = []
    for c in [c for c in shown if c.scored and c.scored.calibration] or everyone[:1]:
        figure, bins = _reliability(results, c)
        plots.append(figure)
        tables += [_scores(results, c), bins]
    decision, benefit = _decisions(everyone)
    return [*plots, decision, *tables, benefit]
