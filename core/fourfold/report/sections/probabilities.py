"""The reliability diagram, the calibration figures and the decision curve."""

import numpy as np

from fourfold.analysis import probabilities
from fourfold.analysis.classifier import Classifier
from fourfold.analysis.measure import Measure
from fourfold.analysis.results import Results
from fourfold.report.blocks import Block, Note, Table, grid_table, results_table
from fourfold.report.figure import Axis, Figure, Layer, segments
from fourfold.report.sections import overview
from fourfold.report.wording import display
from fourfold.sentences import percent

THRESHOLDS = np.arange(1, 100) / 100
BRIEF = ("brier", "calibration_intercept", "calibration_slope")
HISTOGRAM_HEIGHT = 0.14


def _scores(results: Results, c: Classifier) -> Table:
    footer = (
        "Lower losses are better. The intercept, fitted with the slope fixed at 1, is ideally 0; under 0 the "
        "probabilities are too high. The slope is ideally 1; under 1 they are too extreme."
    )
    own = probabilities.sample_scores(c)
    items: list[Measure | str] = [*probabilities.scores(c), *(["At the sample's own prevalence"] if own else []), *own]
    title = overview.titled(results, f"Calibration{display.at_prevalence(c.settings.prevalence)}", c)
    return results_table(title, items, c.settings.level, footer)


def _histogram(c: Classifier) -> Layer:
    bins = probabilities.fit_of(c).bins
    tallest = max(b.share for b in bins)
    x = [b.low + (b.high - b.low) * edge for b in bins for edge in (0.04, 0.04, 0.96, 0.96)]
    y = [up * HISTOGRAM_HEIGHT * b.share / tallest for b in bins for up in (0, 1, 1, 0)]
    return Layer("area", x, y, "faint", "Number in each bin", 0.4)


def _reliability(results: Results, c: Classifier) -> tuple[Figure, Table]:
    fit, lines, level = probabilities.fit_of(c), probabilities.bins(c), percent(c.settings.level)
    observed = [measures[-1].result for _, measures in lines]
    x, y = [b.mean_predicted for b in fit.bins], [result.value or 0 for result in observed]
    # Skewed probabilities would crowd into one corner of the whole square.
    top = min(1.5 * max(*x, *y), 1) if fit.equal_count else 1
    shown = fit.smooth[0] <= top
    layers = (
        *([] if fit.equal_count else [_histogram(c)]),
        Layer("dashed", (0, top), (0, top), "faint", "Perfect calibration", 1),
        segments([(at, at) for at in x], [(r.lower or 0, min(r.upper or 0, top)) for r in observed], "ink", 1),
        Layer("line", fit.smooth[0][shown], np.minimum(fit.smooth[1][shown], top), c.colour, "Smoothed", 1.8),
        Layer("points", x, y, c.colour, f"Observed, with {level} interval", 8),
    )
    axes = Axis("Predicted probability", 0, top, True), Axis("Observed share of positives", 0, top, True)
    caption = (
        "Bins of equal count; ties stay together."
        if fit.equal_count
        else "Ten bins of equal width; empty ones are left out."
    )
    columns = ["Probability", "Number", "Positives", "Mean predicted", f"Observed ({level} CI)"]
    at = display.at_prevalence(c.settings.prevalence)
    footer = (
        "The number and the positives are the sample's; the two shares are weighted to the prevalence." if at else ""
    )
    return (
        Figure(overview.titled(results, f"Reliability{at}", c), caption, *axes, layers, 1, key="reliability"),
        grid_table(overview.titled(results, f"Reliability bins{at}", c), columns, lines, footer),
    )


def _decisions(classifiers: list[Classifier]) -> tuple[Figure, Table]:
    layers = (
        Layer("dashed", THRESHOLDS, probabilities.benefit(classifiers[0], THRESHOLDS)[1], "ink", "Treat all", 1.2),
        Layer("line", (0, 1), (0, 0), "faint", "Treat none", 1.5),
        *(Layer("line", THRESHOLDS, probabilities.benefit(c, THRESHOLDS)[0], c.colour, c.name) for c in classifiers),
    )
    entered = classifiers[0].settings.prevalence
    prevalence = entered or classifiers[0].prevalence
    at = display.at_prevalence(entered)
    axes = Axis("Threshold probability", percent=True), Axis("Net benefit", -prevalence / 5, prevalence * 1.05)
    caption = "A model helps where it lies above both treating all and treating none."
    columns = ["Threshold", *map(percent, probabilities.LISTED_THRESHOLDS)]
    return (
        Figure(f"Decision curve{at}", caption, *axes, layers, key="decision"),
        grid_table(f"Net benefit{at}", columns, probabilities.benefits(classifiers), "Treating none gives 0."),
    )


def blocks(results: Results, shown: tuple[Classifier, ...]) -> list[Block]:
    """If no classifier shown holds probabilities, the first that does stands in."""
    everyone = probabilities.calibrated(results)
    plots: list[Block] = []
    if len(shown) == 1 and everyone and not (shown[0].scored and shown[0].scored.calibration):
        plots.append(Note(f"This is {everyone[0].name}", f"The scores of {shown[0].name} are not probabilities."))
    tables: list[Block] = []
    for c in [c for c in shown if c.scored and c.scored.calibration] or everyone[:1]:
        figure, bins = _reliability(results, c)
        plots.append(figure)
        tables += [_scores(results, c), bins]
    decision, benefit = _decisions(everyone)
    return [*plots, decision, *tables, benefit]


def brief(results: Results) -> list[Block]:
    """One table over the classifiers, and the reliability plots if they are few."""
    everyone = probabilities.calibrated(results)
    lines = [(c.name, [each for each in probabilities.scores(c) if each.key in BRIEF]) for c in everyone]
    title, footer = (
        f"Calibration{display.at_prevalence(results.settings.prevalence)}",
        "The intercept is ideally 0, and the slope 1.",
    )
    table = grid_table(title, ["", *(each.name for each in lines[0][1])], lines, footer)
    return [table, *(_reliability(results, c)[0] for c in everyone if len(everyone) <= 2)]
