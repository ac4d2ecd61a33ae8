"""Precision-recall, cumulative gain and lift."""

import numpy as np

from fourfold.analysis.classifier import Classifier
from fourfold.analysis.results import Analysis
from fourfold.report.blocks import Block, Entry, grid_table
from fourfold.report.figure import Axis, Figure, Layer, diagonal
from fourfold.report.sections.roc import legend_figure, probe
from fourfold.report.wording import display
from fourfold.stats.result import Numbers, Result
from fourfold.stats.table import formulas
from fourfold.stats.table.counts import Counts

TOP_SHARES = (0.01, 0.05, 0.1, 0.2, 0.5)


def _recall_precision(n: Counts) -> tuple[Numbers, Numbers]:
    return formulas.sensitivity(n), formulas.ppv(n)


def _gain(n: Counts) -> tuple[Numbers, Numbers]:
    return n.called_positive / n.total, formulas.sensitivity(n)


def _lift(n: Counts) -> tuple[Numbers, Numbers]:
    share, found = _gain(n)
    return share, found / share


def _mark(c: Classifier, x: Numbers, y: Numbers) -> Layer:
    return Layer("points", (x,), (y,), c.index, "" if c.scored else c.name, 11, True)


def precision_recall_figure(shown: tuple[Classifier, ...], focus: Classifier | None) -> Figure:
    prevalence = shown[0].counts.positives / shown[0].counts.total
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
            recall, precision = _recall_precision(c.scored.curve.outline[1])
            label = f"{c.name}: AP {legend_figure(c.curve_figure('average_precision'), len(shown))}"
            layers.append(
                Layer("line", np.append(0, np.repeat(recall, 2)[:-1]), np.repeat(precision, 2), c.index, label)
            )
    layers += [_mark(c, *_recall_precision(c.counts)) for c in shown if c.counts.called_positive]
    pointer = probe(focus, *_recall_precision(focus.scored.curve.outline[1])) if focus and focus.scored else None
    caption = "Drawn as steps; AP is average precision. Guessing gives the prevalence. Symbols mark the cut-offs."
    axes = Axis("Recall (sensitivity)", percent=True), Axis("Precision (PPV)", percent=True)
    return Figure("Precision-recall curve", caption, *axes, tuple(layers), 1, pointer)


def blocks(analysis: Analysis, shown: tuple[Classifier, ...]) -> list[Block]:
    focus = shown[0] if len(shown) == 1 else None
    gains, lifts, rows = [diagonal("Guessing")], [Layer("dashed", (0, 1), (1, 1), "faint", "Guessing", 1)], []
    for c in analysis.classifiers:
        if not c.scored:
            continue
        outline = c.scored.curve.outline[1]
        share, found = (np.append(0, part) for part in _gain(outline))
        gains.append(Layer("line", share, found, c.index, c.name))
        # A block of tied scores is entered at random, so lift is level up to the first cut-off.
        x, y = _lift(outline)
        lifts.append(Layer("line", np.append(0, x), np.append(y[0], y), c.index, c.name))
        entries = []
        for top, reached in zip(TOP_SHARES, c.scored.curve.gain(TOP_SHARES), strict=True):
            name = display.percent(top)
            entries.append(Entry(f"gain_{name[:-1]}", f"Gain in the top {name}", Result(reached), "percent", c.name))
            entries.append(
                Entry(f"lift_{name[:-1]}", f"Lift in the top {name}", Result(reached / top), "ratio", c.name)
            )
        rows += [(f"{c.name}: gain", entries[::2]), (f"{c.name}: lift", entries[1::2])]
    called, highest = Axis("Share of subjects called positive", percent=True), max(np.max(layer.y) for layer in lifts)
    return [
        precision_recall_figure(analysis.classifiers, focus),
        Figure("Cumulative gain", "The share of positives found by taking subjects in order of score.", called,
               Axis("Share of positives found", percent=True), tuple(gains), 1),
        Figure("Lift", "How many times more positives that finds than guessing would.", called,
               Axis("Lift", 0, highest * 1.05), tuple(lifts)),
        grid_table("Gain and lift", ["", *(f"Top {display.percent(top)}" for top in TOP_SHARES)], rows),
    ]  # fmt: skip
