"""Plots along the score axis: the two classes' distributions, and the metrics at each cut-off."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from fourfold.analysis import metrics, payoff, traces
from fourfold.analysis.classifier import Classifier, Scored
from fourfold.analysis.results import Results
from fourfold.analysis.terms import ALL_METRICS
from fourfold.project.look import FigureStyle
from fourfold.report.figure import Axis, Colour, Figure, Layer, Window
from fourfold.report.sections import overview
from fourfold.report.sections.roc import probe, retraced
from fourfold.report.wording import display
from fourfold.stats.result import Floats, Numbers

MOST_DOTS = 600
MOST_BARS = 30
BINS = 60
CLASSES: tuple[tuple[int, Colour], ...] = ((1, "positive"), (-1, "negative"))


@dataclass(frozen=True)
class _Scale:
    """Places scores on the axis. Infinite and far outlying ones are drawn at its ends."""

    low: float
    high: float
    log: bool

    @staticmethod
    def of(column: Scored, style: FigureStyle) -> _Scale:
        """Unless the style says, it is logarithmic where most scores would crowd into a corner."""
        curve, cutoffs = column.curve, traces.cutoffs(column)
        finite = np.sort(cutoffs[np.abs(cutoffs) < 1e150])
        if not len(finite):
            return _Scale(-1, 1, False)
        trim = len(finite) // 50 if curve.rows > 5000 and len(finite) > 500 and not column.in_unit_range else 0
        low, high = finite[trim], finite[-1 - trim]
        if low == high:
            return _Scale(low - max(abs(low), 1), high + max(abs(high), 1), False)
        above = finite[finite > 0]
        if low < 0 or len(above) < 2 or style.log is False:
            return _Scale(low, high, False)
        least = max(low, above[len(above) // 50 if len(above) > 500 else 0])
        skewed = high / 50 > least and traces.middle_score(column) - low < (high - low) / 12
        return _Scale(least, high, True) if least < high and (style.log or skewed) else _Scale(low, high, False)

    def place(self, scores: Numbers) -> Numbers:
        return np.clip(scores, self.low, self.high)

    def along(self, scores: Numbers) -> Numbers:
        """On a scale in which equal steps are equally wide."""
        return np.log(scores) if self.log else scores

    def back(self, places: Numbers) -> Numbers:
        return np.exp(places) if self.log else places

    def axis(self, name: str, bars: Floats | None) -> Axis:
        low, high = self.along(self.low), self.along(self.high)
        margin = 0 if bars is None else (high - low) / (2 * max(len(bars) - 1, 1))
        ticks = tuple((float(x), f"{x:.6g}") for x in bars) if bars is not None and len(bars) <= 10 else None
        return Axis(name, float(self.back(low - margin)), float(self.back(high + margin)), ticks=ticks, log=self.log)


def _bars(column: Scored, scale: _Scale) -> Floats | None:
    """The places of the scores, if they are so few and so tied that each gets a bar."""
    curve = column.curve
    cutoffs = curve.few_cutoffs(min(MOST_BARS, (curve.rows if curve.unit else sum(curve.sizes)) // 3))
    return None if cutoffs is None else np.unique(scale.place(cutoffs))


def _dots(x: Floats, span: float) -> tuple[Floats, Floats]:
    """Heights that spread dots with near-equal scores alternately up and down."""
    x = np.sort(x)
    bins = np.floor((x - x[0]) / span * BINS)
    rank = np.arange(len(x)) - bins.searchsorted(bins)
    offset = (rank + 1) // 2 * np.where(rank % 2, 1, -1)
    return x, offset * min(0.09, 0.42 / max(np.abs(offset).max(), 1))


def _cursor(column: Scored, scale: _Scale, low: float, high: float = 1.05) -> Layer:
    x = scale.place(column.cutoff.value)
    return Layer("line", (x, x), (low, high), "ink", size=1.6, moving=True, part="marks")


def _grey_zone(column: Scored, scale: _Scale, low: float, high: float = 1.05) -> list[Layer]:
    if not column.zones:
        return []
    left, right = (scale.place(each.value) for each in column.zones)
    return [
        Layer("area", (left, left, right, right), (low, high, high, low), "faint", "Grey zone", 0.22, moving=True),
        *(Layer("dashed", (x, x), (low, high), "ink", size=1.2, moving=True) for x in (left, right)),
    ]


def _histogram(column: Scored, scale: _Scale, bars: Floats | None, window: Window | None) -> list[Layer]:
    """Of the whole axis, its end bars take in the scores beyond them."""
    low, high = scale.along(np.array(window.x if window else (scale.low, scale.high)))
    if bars is None:
        edges = scale.back(np.linspace(low, high, BINS + 1))
        left, right = edges[:-1], edges[1:]
        shares = (
            [own[1:-1] for own in traces.class_shares(column, edges)]
            if window
            else traces.class_shares(column, edges[1:-1])
        )
    else:
        places = scale.along(bars)
        half = 0.4 * max(np.diff(places).min(initial=high - low), (high - low) / 100)
        left, right = scale.back(places - half), scale.back(places + half)
        shares = traces.class_shares(column, (bars[1:] + bars[:-1]) / 2)
    layers = []
    for share, (side, colour) in zip(shares, CLASSES, strict=True):
        top = side * share / (np.max(shares) or 1)
        x, y = np.column_stack([left, left, right, right]), np.column_stack([0 * top, top, top, 0 * top])
        layers.append(Layer("area", x.ravel(), y.ravel(), colour, size=0.75))
    return layers


def _zoomable(figure: Figure, results: Results, c: Classifier, build: Callable[[Classifier, Window], Figure]) -> Figure:
    def closer(window: Window) -> Figure:
        (finer,) = retraced(results, "", (c,), window, lambda column: (traces.cutoffs(column), None))
        return build(finer, window)

    assert c.scored
    return replace(
        figure, closer=closer, remarks=(("marks", f"The upright line is the cut-off, {display.rule(c.scored)}."),)
    )


def distribution_figure(results: Results, c: Classifier, zoom: tuple[_Scale, Window] | None = None) -> Figure:
    assert c.scored
    column, curve = c.scored, c.scored.curve
    scale, window = zoom or (_Scale.of(column, results.project.look.style("scores")), None)
    bars, layers = _bars(column, scale), []
    if bars is None and curve.rows <= MOST_DOTS and curve.positives.cumulative is None:
        caption = f"Each dot is one {'row' if curve.dependence else 'subject'}."
        for scores, (side, colour) in zip(traces.class_scores(column), CLASSES, strict=True):
            x, y = _dots(scale.along(scale.place(scores)), scale.along(scale.high) - scale.along(scale.low))
            layers.append(Layer("points", scale.back(x), y + side / 2, colour, size=7 if curve.rows < 100 else 4))
    else:
        beyond = "" if window else "; extreme scores are in the end bars"
        caption, layers = (
            f"Bars show the share of each class, positives upward{beyond}.",
            _histogram(column, scale, bars, window),
        )
    positive, negative = results.class_names
    figure = Figure(
        overview.titled(results, "Scores by class", c),
        caption,
        scale.axis(c.name, bars),
        Axis(overview.axis_names(results.project)[0], -1.05, 1.05, ticks=((0.5, positive), (-0.5, negative))),
        (*layers, *_grey_zone(column, scale, -1.05), _cursor(column, scale, -1.05)),
        probe=probe(c, scale.place(traces.cutoffs(column)), None),
        key="scores",
    )
    return _zoomable(figure, results, c, lambda finer, seen: distribution_figure(results, finer, (scale, seen)))


def by_cutoff_figure(results: Results, c: Classifier, known: _Scale | None = None) -> Figure:
    assert c.scored
    scale = known or _Scale.of(c.scored, results.project.look.style("cutoffs"))
    x = scale.place(traces.cutoffs(c.scored))
    keys = (*metrics.rate_keys(c.settings), *(() if c.settings.no_reference else ("ppv", "npv")))
    looks: tuple[tuple[Colour, bool], ...] = (("positive", True), ("negative", True), ("ink", False), ("faint", False))
    layers = []
    for key, (colour, main) in zip(keys, looks, strict=False):
        metric = ALL_METRICS[key]
        # Between two observed scores a metric keeps the value that it has at the stricter one.
        steps = np.repeat(x, 2)[1:], np.repeat(traces.metric(c.scored, key, c.settings.prevalence), 2)[:-1]
        label = metric.name if len(metric.name) < 15 else metric.other_names.split(",")[0]
        layers.append(Layer("line" if main else "dashed", *steps, colour, label, 2 if main else 1.3))
    figure = Figure(
        overview.titled(results, f"Metrics by cut-off{display.at_prevalence(c.settings.prevalence)}", c),
        "",
        scale.axis(f"Cut-off on {c.name}", _bars(c.scored, scale)),
        Axis("", percent=True),
        (*layers, *_grey_zone(c.scored, scale, -0.05), _cursor(c.scored, scale, -0.05)),
        probe=probe(c, x, None),
        key="cutoffs",
    )
    return _zoomable(figure, results, c, lambda finer, _: by_cutoff_figure(results, finer, scale))


def payoff_figure(results: Results, c: Classifier, known: _Scale | None = None) -> Figure:
    assert c.scored
    scale, values = known or _Scale.of(c.scored, results.project.look.style("payoff")), payoff.trace(c)
    x, level = scale.place(traces.cutoffs(c.scored)), [own[0].result.value or 0 for _, own in payoff.lines(c)]
    low, high = min(values.min(), *level), max(values.max(), *level)
    margin = (high - low) / 20 or 1
    across = scale.axis(f"Cut-off on {c.name}", _bars(c.scored, scale))
    layers = (
        Layer("dashed", (across.low, across.high), (level[1], level[1]), "ink", "Call everyone", 1.1),
        Layer("dashed", (across.low, across.high), (level[2], level[2]), "faint", "Call nobody", 1.1),
        Layer("line", np.repeat(x, 2)[1:], np.repeat(values, 2)[:-1], c.colour, c.name),
        _cursor(c.scored, scale, low - 2 * margin, high + 2 * margin),
    )
    title = overview.titled(results, f"Payoff by cut-off{display.at_prevalence(c.settings.prevalence)}", c)
    up = Axis("Payoff", low - margin, high + margin)
    figure = Figure(title, "", across, up, layers, probe=probe(c, x, None), key="payoff")
    return _zoomable(figure, results, c, lambda finer, _: payoff_figure(results, finer, scale))
