"""Precision-recall, cumulative gain and lift."""

import numpy as np

from fourfold.analysis import metrics, traces
from fourfold.analysis.classifier import Classifier
from fourfold.analysis.measure import Lines
from fourfold.analysis.population import at_prevalence
from fourfold.analysis.ranking import TOP_PERCENTS, gains_and_lifts
from fourfold.analysis.results import Results
from fourfold.project.look import Part
from fourfold.report.blocks import Block, grid_table
from fourfold.report.figure import Axis, Figure, Layer, Window, diagonal
from fourfold.report.sections.roc import curve_layer, probe, retraced
from fourfold.report.wording import display


def _mark(c: Classifier) -> Layer:
    prevalence, recall = c.settings.prevalence, c.evaluation["sensitivity"].value
    precision = (at_prevalence(c, prevalence)[1].result if prevalence else c.evaluation["ppv"]).value
    return Layer("points", (recall,), (precision,), c.colour, "" if c.scored else c.name, 11, True, "marks")


def precision_recall_figure(results: Results, shown: tuple[Classifier, ...], focus: Classifier | None) -> Figure:
    entered = shown[0].settings.prevalence
    prevalence = entered or shown[0].prevalence
    layers = [
        Layer(
            "dashed",
            (0, 1),
            (prevalence, prevalence),
            "faint",
            f"Prevalence {display.number(prevalence, 'percent')}",
            1,
        )
    ]
    for c in shown:
        if c.scored:
            recall, precision = traces.precision_recall(c.scored, entered)
            steps = np.append(0, np.repeat(recall, 2)[:-1]), np.repeat(precision, 2)
            layers.append(curve_layer(steps, c.colour, f"{c.name}: AP", c.average_precision(bool(entered)), len(shown)))
    layers += [_mark(c) for c in shown if c.counts.called_positive]
    pointer = probe(focus, *traces.precision_recall(focus.scored, entered)) if focus and focus.scored else None
    caption = "Drawn as steps; AP is average precision. Guessing gives the prevalence."
    axes = Axis("Recall (sensitivity)", percent=True), Axis("Precision (PPV)", percent=True)
    key, title = "precision-recall", f"Precision-recall curve{display.at_prevalence(entered)}"

    def closer(window: Window) -> Figure:
        finer = retraced(results, key, shown, window, lambda column: (traces.metric(column, "sensitivity"), None))
        return precision_recall_figure(results, finer, focus and next(c for c in finer if c.index == focus.index))

    remarks: tuple[tuple[Part, str], ...] = (("marks", "Symbols mark the cut-offs."),)
    return Figure(title, caption, *axes, tuple(layers), 1, pointer, key=key, remarks=remarks, closer=closer)


def blocks(results: Results, shown: tuple[Classifier, ...]) -> list[Block]:
    focus = shown[0] if len(shown) == 1 else None
    gains, lifts = [diagonal("Guessing")], [Layer("dashed", (0, 1), (1, 1), "faint", "Guessing", 1)]
    rows: Lines = []
    prevalence = results.settings.prevalence
    at = display.at_prevalence(prevalence)
    for c in results.classifiers:
        if not c.scored:
            continue
        taken, found = (np.append(0, part) for part in traces.gain(c.scored, prevalence))
        gains.append(Layer("line", taken, found, c.colour, c.name))
        # A block of tied scores is entered at random, so lift is level up to the first cut-off.
        x, y = traces.lift(c.scored, prevalence)
        lifts.append(Layer("line", np.append(0, x), np.append(y[0], y), c.colour, c.name))
        rows += zip((f"{c.name}: gain", f"{c.name}: lift"), gains_and_lifts(c, prevalence), strict=True)
        if prevalence:
            rows.append((f"{c.name}: lift in the sample", gains_and_lifts(c, None)[1]))
    called, highest = Axis("Share called positive", percent=True), max(np.max(layer.y) for layer in lifts)
    return [
        precision_recall_figure(results, results.classifiers, focus),
        Figure(f"Cumulative gain{at}", "The share of positives found by going in order of score.",
               called, Axis("Share of positives found", percent=True), tuple(gains), 1, key="gain"),
        Figure(f"Lift{at}", "How many times more positives that finds than guessing would.", called,
               Axis("Lift", 0, highest * 1.05), tuple(lifts), key="lift"),
        grid_table(f"Gain and lift{at}", ["", *(f"Top {top}%" for top in TOP_PERCENTS)], rows),
    ]  # fmt: skip


def brief(results: Results) -> list[Block]:
    """The precision-recall curve, for those who chose to see average precision."""
    focus = results.focus if len(results.classifiers) == 1 else None
    is_chosen = "average_precision" in metrics.shown_keys(results.settings)
    return [precision_recall_figure(results, results.classifiers, focus)] if is_chosen else []
