"""Precision-recall, cumulative gain and lift."""

import numpy as np

from fourfold.analysis import traces
from fourfold.analysis.classifier import Classifier
from fourfold.analysis.measure import Lines
from fourfold.analysis.population import at_prevalence
from fourfold.analysis.ranking import TOP_PERCENTS, gains_and_lifts
from fourfold.analysis.results import Results
from fourfold.report.blocks import Block, grid_table
from fourfold.report.figure import Axis, Figure, Layer, diagonal
from fourfold.report.sections.roc import legend_figure, probe
from fourfold.report.wording import display


def _mark(c: Classifier) -> Layer:
    prevalence, recall = c.settings.prevalence, c.evaluation["sensitivity"].value
    precision = (at_prevalence(c, prevalence)[1].result if prevalence else c.evaluation["ppv"]).value
    return Layer("points", (recall,), (precision,), c.colour, "" if c.scored else c.name, 11, True)


def precision_recall_figure(shown: tuple[Classifier, ...], focus: Classifier | None) -> Figure:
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
            label = f"{c.name}: AP {legend_figure(c.average_precision(bool(entered)), len(shown))}"
            layers.append(
                Layer("line", np.append(0, np.repeat(recall, 2)[:-1]), np.repeat(precision, 2), c.colour, label)
            )
    layers += [_mark(c) for c in shown if c.counts.called_positive]
    pointer = probe(focus, *traces.precision_recall(focus.scored, entered)) if focus and focus.scored else None
    caption = "Drawn as steps; AP is average precision. Guessing gives the prevalence. Symbols mark the cut-offs."
    axes = Axis("Recall (sensitivity)", percent=True), Axis("Precision (PPV)", percent=True)
    return Figure(f"Precision-recall curve{display.at_prevalence(entered)}", caption, *axes, tuple(layers), 1, pointer)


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
    called, highest = Axis("Share of subjects called positive", percent=True), max(np.max(layer.y) for layer in lifts)
    return [
        precision_recall_figure(results.classifiers, focus),
        Figure(f"Cumulative gain{at}", "The share of positives found by taking subjects in order of score.",
               called, Axis("Share of positives found", percent=True), tuple(gains), 1),
        Figure(f"Lift{at}", "How many times more positives that finds than guessing would.", called,
               Axis("Lift", 0, highest * 1.05), tuple(lifts)),
        grid_table(f"Gain and lift{at}", ["", *(f"Top {top}%" for top in TOP_PERCENTS)], rows),
    ]  # fmt: skip
