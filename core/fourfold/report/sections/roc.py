"""The ROC plot."""

from dataclasses import replace

import numpy as np

from fourfold.analysis import metrics, traces
from fourfold.analysis.classifier import Classifier, Scored
from fourfold.analysis.results import Results
from fourfold.analysis.terms import ALL_METRICS
from fourfold.project.settings import Settings
from fourfold.report.figure import Axis, Figure, Layer, Probe, band, diagonal, forest
from fourfold.report.sections import overview
from fourfold.report.wording import display
from fourfold.sentences import percent
from fourfold.stats.result import Numbers, Result

# With more classifiers than this, the legend leaves out the intervals, which the tables give.
FULL_LEGEND = 8


def legend_figure(result: Result, among: int) -> str:
    return display.with_interval(result, "index") if among <= FULL_LEGEND else display.parts(result, "index")[0]


def probe(c: Classifier, x: Numbers, y: Numbers | None) -> Probe:
    """Reads out and picks the cut-offs of a column's outline, drawn at these places."""
    assert c.scored
    column, cutoffs = c.scored, traces.cutoffs(c.scored)

    def describe(at: int) -> str:
        figures = (
            f"{ALL_METRICS[key].name} {display.number(traces.metric(column, key)[at], 'percent')}"
            for key in metrics.rate_keys(c.settings)
        )
        return "\n".join([f"Cut-off {display.rule(column, cutoffs[at])}", *figures])

    return Probe(x, y, describe, cutoffs)


def roc_axes(title: str, caption: str, settings: Settings, layers: list[Layer], pointer: Probe | None = None) -> Figure:
    """The layers and the probe are given by false positive rate, whichever way the x-axis is labelled."""
    x = Axis("1 − specificity", percent=True)
    if settings.specificity_axis:
        x, layers = Axis("Specificity", 1, 0, True), [replace(layer, x=1 - np.asarray(layer.x)) for layer in layers]
        pointer = pointer and replace(pointer, x=1 - pointer.x)
    return Figure(title, caption, x, Axis("Sensitivity", percent=True), tuple(layers), 1, pointer)


def _partial_area(column: Scored, settings: Settings, colour: int) -> Layer:
    span = settings.partial
    assert span
    fpr, tpr = traces.roc(column.curve)
    sideways = span.axis == "sensitivity"
    along, height = (tpr, fpr) if sideways else (fpr, tpr)
    low, high = (span.low, span.high) if sideways else (1 - span.high, 1 - span.low)
    inside = (along >= low) & (along <= high)
    edge = np.concatenate([[low, low], along[inside], [high, high]])
    base, ends = float(sideways), np.interp([low, high], along, height)
    # Where the curve is vertical at an end, its own points already reach that end.
    start = height[inside][0] if inside.any() and along[inside][0] == low else ends[0]
    reach = np.concatenate([[base, start], height[inside], [ends[1], base]])
    return Layer("area", *((reach, edge) if sideways else (edge, reach)), colour, "Partial area", 0.3)


def _point(c: Classifier) -> tuple[float, float] | None:
    fpr, tpr = c.evaluation["fpr"].value, c.evaluation["sensitivity"].value
    return None if fpr is None or tpr is None else (fpr, tpr)


def _under(c: Classifier, detailed: bool) -> list[Layer]:
    """The shading that goes under every line."""
    layers, level = [], percent(c.settings.level)
    if not c.scored:
        across, up = c.evaluation["fpr"], c.evaluation["sensitivity"]
        if across.lower is None or up.lower is None:
            return []
        x, y = (across.lower, across.upper, across.upper, across.lower), (up.lower, up.lower, up.upper, up.upper)
        return [Layer("area", x, y, c.colour, f"{level} intervals of the point" * detailed, 0.14, True)]
    if detailed and not c.settings.no_reference and not c.shortage:
        layers.append(band(*traces.roc_band(c.scored, c.settings.level), c.colour, f"{level} band, pointwise"))
    if detailed and c.scored.zones:
        fpr, tpr = traces.grey_stretch(c.scored)
        layers.append(
            Layer("area", np.append(fpr, fpr[[-1, 0]]), np.append(tpr, (0, 0)), "faint", "Grey zone", 0.22, True)
        )
        layers.append(Layer("rings", fpr[[0, -1]], tpr[[0, -1]], "ink", size=11, moving=True))
    if detailed and c.settings.partial:
        layers.append(_partial_area(c.scored, c.settings, c.colour))
    return layers


def roc_figure(results: Results, shown: tuple[Classifier, ...], focus: Classifier | None) -> Figure:
    """`focus` gets the band, the shading and the pointer."""
    points = {c.index: point for c in shown if (point := _point(c))}
    drawn = [c for c in shown if c.index in points]
    under = [layer for c in drawn if len(drawn) <= 4 or c is focus for layer in _under(c, c is focus)]
    lines, marks = [], []
    for c in drawn:
        x, y = points[c.index]
        auc = legend_figure(c.auc, len(drawn))
        label = f"{c.name}: {'AUC' if c.scored else 'single-point AUC'} {auc}"
        width = 2.2 if c is focus or len(drawn) <= 3 else 1.4
        path = traces.roc(c.scored.curve) if c.scored else ((0, x, 1), (0, y, 1))
        lines.append(Layer("line", path[0], path[1], c.colour, label, width, not c.scored))
        marks.append(Layer("points", (x,), (y,), c.colour, size=12 if c is focus else 9, moving=True))
    if focus and focus.scored:
        pointer = probe(focus, *(part[1:] for part in traces.roc(focus.scored.curve)))
    else:

        def describe(at: int) -> str:
            figures = (f"{e.name} {display.with_interval(e.result, e.style)}" for e in metrics.headline(drawn[at])[:2])
            return "\n".join([drawn[at].name, *figures])

        fpr, tpr = np.reshape(list(points.values()), (-1, 2)).T
        pointer = Probe(fpr, tpr, describe)
    curves, level = any(c.scored for c in shown), percent(results.settings.level)
    caption = "Each symbol marks the cut-off in use." if curves else "Each table is one point, joined to the corners."
    caption = (
        f"{caption} The diagonal is chance. Brackets hold {level} intervals." if drawn else "Both classes are needed."
    )
    return roc_axes(
        "ROC curve" if curves else "ROC plot", caption, results.settings, [*under, diagonal(), *lines, *marks], pointer
    )


def main_figure(results: Results, focus: Classifier | None) -> Figure:
    """The ROC plot, or without a reference standard the three agreements."""
    if not results.settings.no_reference:
        return roc_figure(results, results.classifiers, focus)
    c = focus or results.classifiers[0]
    rows = [(e.name.split()[0], e.result, c.colour) for e in metrics.headline(c)[:3]]
    caption = f"With {percent(c.settings.level)} intervals."
    return forest(overview.titled(results, "Agreement", c), caption, "Percent agreement", rows, percent=True)
