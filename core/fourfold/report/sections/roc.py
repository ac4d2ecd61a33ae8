"""The ROC plot."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from fourfold.analysis import metrics, traces
from fourfold.analysis.classifier import Classifier, Scored
from fourfold.analysis.results import Results
from fourfold.analysis.terms import ALL_METRICS
from fourfold.project.look import Part
from fourfold.project.settings import Settings
from fourfold.report.figure import Axis, Colour, Figure, Layer, Probe, Window, band, diagonal, forest
from fourfold.report.sections import overview
from fourfold.report.wording import display
from fourfold.sentences import percent
from fourfold.stats.result import Numbers, Result

# With more classifiers than this, the legend leaves out the intervals, which the tables give.
FULL_LEGEND = 8
# With more than this, the classifier in focus has a thicker line than the rest.
EVEN_LINES = 5


def curve_layer(path: Sequence[Numbers], colour: Colour, name: str, result: Result, among: int = 1) -> Layer:
    """`name` ends with that of its figure, as in "a: AUC"."""
    value, interval = display.parts(result, "index")
    return Layer("line", path[0], path[1], colour, f"{name} {value}", interval=interval if among <= FULL_LEGEND else "")


def retraced(
    results: Results,
    key: str,
    shown: Sequence[Classifier],
    window: Window,
    place: Callable[[Scored], Sequence[Numbers]],
) -> tuple[Classifier, ...]:
    """With their outlines made fine within the window. `place` gives where an outline's points are drawn."""
    logarithmic = bool(results.project.look.style(key).log)
    return tuple(traces.closer(c, window.holds(*place(c.scored)), logarithmic) if c.scored else c for c in shown)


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


def roc_axes(
    key: str, title: str, caption: str, settings: Settings, layers: list[Layer], pointer: Probe | None = None
) -> Figure:
    """The layers and the probe are given by false positive rate, whichever way the x-axis is labelled."""
    x = Axis("1 − specificity", percent=True)
    if settings.specificity_axis:
        x, layers = Axis("Specificity", 1, 0, True), [replace(layer, x=1 - np.asarray(layer.x)) for layer in layers]
        pointer = pointer and replace(pointer, x=1 - pointer.x)
    return Figure(title, caption, x, Axis("Sensitivity", percent=True), tuple(layers), 1, pointer, key=key)


def _partial_area(column: Scored, settings: Settings, colour: Colour) -> Layer:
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


def _under(c: Classifier, detailed: bool, whose: str) -> list[Layer]:
    """The shading that goes under every line."""
    layers, level = [], percent(c.settings.level)
    if not c.scored:
        across, up = c.evaluation["fpr"], c.evaluation["sensitivity"]
        if across.lower is None or up.lower is None:
            return []
        x, y = (across.lower, across.upper, across.upper, across.lower), (up.lower, up.lower, up.upper, up.upper)
        label = f"{level} intervals of the point" if detailed else ""
        return [Layer("area", x, y, c.colour, label, 0.14, True, "band")]
    if detailed and not c.settings.no_reference and not c.shortage:
        layers.append(
            band(*traces.roc_band(c.scored, c.settings.level), c.colour, f"{level} band{whose or ', pointwise'}")
        )
    if detailed and c.scored.zones:
        fpr, tpr = traces.grey_stretch(c.scored)
        outline = np.append(fpr, fpr[[-1, 0]]), np.append(tpr, (0, 0))
        layers.append(Layer("area", *outline, "faint", f"Grey zone{whose}", 0.22, True, "marks"))
        layers.append(Layer("rings", fpr[[0, -1]], tpr[[0, -1]], "ink", "Its two cut-offs", 11, True, "marks"))
    if detailed and c.settings.partial:
        layers.append(_partial_area(c.scored, c.settings, c.colour))
    return layers


def roc_figure(results: Results, shown: tuple[Classifier, ...], focus: Classifier | None) -> Figure:
    """`focus` gets the band, the shading and the pointer."""
    points = {c.index: point for c in shown if (point := _point(c))}
    drawn = [c for c in shown if c.index in points]
    under = [
        layer
        for c in drawn
        if len(drawn) <= 4 or c is focus
        for layer in _under(c, c is focus, f" of {c.name}" if len(drawn) > 1 else "")
    ]
    lines, marks = [], []
    for c in drawn:
        x, y = points[c.index]
        name = f"{overview.titled(results, '', c).removeprefix(': ')}: ".removeprefix(": ")
        name += "AUC" if c.scored else "single-point AUC" if name else "Single-point AUC"
        width = 2.2 if c is focus or len(drawn) <= EVEN_LINES else 1.4
        path = traces.roc(c.scored.curve) if c.scored else ((0, x, 1), (0, y, 1))
        lines.append(replace(curve_layer(path, c.colour, name, c.auc, len(drawn)), size=width, moving=not c.scored))
        if results.project.look.style("roc").binormal and (fit := traces.binormal_roc(c)):
            whose = f"{c.name}, binormal" if len(drawn) > 1 else "Binormal fit"
            lines.append(Layer("dashed", *fit[0], c.colour, f"{whose}: AUC {display.number(fit[1], 'index')}", 1.5))
        marks.append(Layer("points", (x,), (y,), c.colour, size=12 if c is focus else 9, moving=True, part="marks"))
    if focus and focus.scored:
        pointer = probe(focus, *(part[1:] for part in traces.roc(focus.scored.curve)))
    else:

        def describe(at: int) -> str:
            figures = (f"{e.name} {display.with_interval(e.result, e.style)}" for e in metrics.rates(drawn[at]))
            return "\n".join([drawn[at].name, *figures])

        fpr, tpr = np.reshape(list(points.values()), (-1, 2)).T
        pointer = Probe(fpr, tpr, describe)
    curves, level = any(c.scored for c in shown), percent(results.settings.level)
    caption = "The diagonal is chance." if drawn else "Both classes are needed."
    if results.project.look.style("roc").binormal and curves and not any(map(traces.binormal_roc, drawn)):
        caption += " No binormal curve fits: it needs 3 to 50 categories in which the classes overlap."
    joined = f"{'Each' if len(drawn) > 1 else 'The'} table is one point, joined to the corners."
    marked = "Each symbol marks the cut-off in use." if curves else joined
    remarks: tuple[tuple[Part, str], ...] = ("marks", marked), ("intervals", f"Brackets hold {level} intervals.")
    layers = [*under, diagonal(), *lines, *marks]

    def place(column: Scored) -> tuple[Numbers, Numbers]:
        fpr, tpr = (part[1:] for part in traces.roc(column.curve))
        return 1 - fpr if results.settings.specificity_axis else fpr, tpr

    def closer(window: Window) -> Figure:
        finer = retraced(results, "roc", shown, window, place)
        return roc_figure(results, finer, focus and next(c for c in finer if c.index == focus.index))

    figure = roc_axes("roc", "ROC curve" if curves else "ROC plot", caption, results.settings, layers, pointer)
    return replace(figure, remarks=remarks if drawn else (), closer=closer)


def own_roc_figure(results: Results, c: Classifier) -> Figure:
    """Of one classifier. Among several it is styled apart from the plot of them all."""
    figure = roc_figure(results, (c,), c)
    if len(results.classifiers) == 1:
        return figure
    closer = figure.closer
    assert closer

    def renamed(plain: Figure) -> Figure:
        return replace(plain, title=f"ROC curve: {c.name}", key="roc-each")

    return replace(renamed(figure), closer=lambda window: renamed(closer(window)))


def main_figure(results: Results, focus: Classifier | None) -> Figure:
    """The ROC plot, or without a reference standard the three agreements."""
    if not results.settings.no_reference:
        return roc_figure(results, results.classifiers, focus)
    c = focus or results.classifiers[0]
    rows = [(e.name.split()[0], e.result, c.colour) for e in metrics.headline(c)[:3]]
    caption = f"With {percent(c.settings.level)} intervals."
    return forest(
        "agreement", overview.titled(results, "Agreement", c), caption, "Percent agreement", rows, percent=True
    )
