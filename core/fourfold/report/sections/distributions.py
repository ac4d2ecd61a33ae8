"""Plots along the score axis: the two classes' distributions, and the metrics at each cut-off."""

from dataclasses import dataclass

import numpy as np

from fourfold.analysis import metrics, payoff, traces
from fourfold.analysis.classifier import Classifier, Scored
from fourfold.analysis.results import Results
from fourfold.analysis.terms import ALL_METRICS
from fourfold.report.figure import Axis, Colour, Figure, Layer
from fourfold.report.sections import overview
from fourfold.report.sections.roc import probe
from fourfold.report.wording import display
from fourfold.stats.result import Floats, Numbers

MOST_DOTS = 600
MOST_BARS = 30
BINS = 60


@dataclass(frozen=True)
class _Scale:
    """Places scores on the axis. Infinite and far outlying ones are drawn at its ends."""

    low: float
    high: float
    log: bool

    @staticmethod
    def of(column: Scored) -> "_Scale":
        curve, cutoffs = column.curve, traces.cutoffs(column)
        finite = np.sort(cutoffs[np.abs(cutoffs) < 1e150])
        if not len(finite):
            return _Scale(-1, 1, False)
        trim = len(finite) // 50 if curve.rows > 5000 and len(finite) > 500 and not column.in_unit_range else 0
        low, middle, high = finite[trim], finite[len(finite) // 2], finite[-1 - trim]
        if low == high:
            return _Scale(low - max(abs(low), 1), high + max(abs(high), 1), False)
        skewed = low > 0 and high / 50 > low and middle - low < (high - low) / 12
        return _Scale(low, high, bool(skewed and not (column.in_unit_range and high > 0.5)))

    def place(self, scores: Numbers) -> Numbers:
        clipped = np.clip(scores, self.low, self.high)
        return np.log10(clipped) if self.log else clipped

    def axis(self, name: str, bars: Floats | None) -> Axis:
        low, high = self.place(self.low), self.place(self.high)
        margin = (high - low) / (40 if bars is None else 2 * max(len(bars) - 1, 1))
        ticks = None
        if self.log:
            powers = range(int(np.floor(low)), int(high) + 2, int((high - low) / 6) + 1)
            marks = [m * 10.0**power for power in powers for m in ((1, 3) if high - low < 3.5 else (1,))]
            ticks = tuple((float(np.log10(mark)), f"{mark:g}") for mark in marks)
        elif bars is not None and len(bars) <= 10:
            ticks = tuple((float(x), f"{x:.6g}") for x in bars)
        return Axis(f"{name} (log scale)" if self.log else name, low - margin, high + margin, ticks=ticks)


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
    return Layer("line", (x, x), (low, high), "ink", size=1.6, moving=True)


def _grey_zone(column: Scored, scale: _Scale, low: float, high: float = 1.05) -> list[Layer]:
    if not column.zones:
        return []
    left, right = (scale.place(each.value) for each in column.zones)
    return [
        Layer("area", (left, left, right, right), (low, high, high, low), "faint", "Grey zone", 0.22, moving=True),
        *(Layer("dashed", (x, x), (low, high), "ink", size=1.2, moving=True) for x in (left, right)),
    ]


def distribution_figure(results: Results, c: Classifier) -> Figure:
    assert c.scored
    column, curve = c.scored, c.scored.curve
    scale = _Scale.of(column)
    bars, (low, high) = _bars(column, scale), scale.place(np.array([scale.low, scale.high]))
    classes: tuple[tuple[int, Colour], ...] = ((1, "positive"), (-1, "negative"))
    layers = []
    if bars is None and curve.rows <= MOST_DOTS and curve.positives.cumulative is None:
        caption = f"Each dot is one {'row' if curve.dependence else 'subject'}."
        for scores, (side, colour) in zip(traces.class_scores(column), classes, strict=True):
            x, y = _dots(scale.place(scores), high - low)
            layers.append(Layer("points", x, y + side / 2, colour, size=7 if curve.rows < 100 else 4))
    else:
        caption = "Bars show the share of each class, positives upward; extreme scores are in the end bars."
        if bars is None:
            edges = np.linspace(low, high, BINS + 1)
            left, right, cuts = edges[:-1], edges[1:], edges[1:-1]
        else:
            half = 0.4 * max(np.diff(bars).min(initial=high - low), (high - low) / 100)
            left, right, cuts = bars - half, bars + half, (bars[1:] + bars[:-1]) / 2
        shares = traces.class_shares(column, 10**cuts if scale.log else cuts)
        for share, (side, colour) in zip(shares, classes, strict=True):
            top = side * share / np.max(shares)
            x, y = np.column_stack([left, left, right, right]), np.column_stack([0 * top, top, top, 0 * top])
            layers.append(Layer("area", x.ravel(), y.ravel(), colour, size=0.75))
    positive, negative = results.class_names
    return Figure(
        overview.titled(results, "Scores by class", c),
        f"{caption} The line is the cut-off, {display.rule(column)}.",
        scale.axis(c.name, bars),
        Axis(overview.axis_names(results.project)[0], -1.05, 1.05, ticks=((0.5, positive), (-0.5, negative))),
        (*layers, *_grey_zone(column, scale, -1.05), _cursor(column, scale, -1.05)),
        probe=probe(c, scale.place(traces.cutoffs(column)), None),
    )


def by_cutoff_figure(results: Results, c: Classifier) -> Figure:
    assert c.scored
    scale = _Scale.of(c.scored)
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
    return Figure(
        overview.titled(results, f"Metrics by cut-off{display.at_prevalence(c.settings.prevalence)}", c),
        f"The upright line is the cut-off, {display.rule(c.scored)}.",
        scale.axis(f"Cut-off on {c.name}", _bars(c.scored, scale)),
        Axis("", percent=True),
        (*layers, *_grey_zone(c.scored, scale, -0.05), _cursor(c.scored, scale, -0.05)),
        probe=probe(c, x, None),
    )


def payoff_figure(results: Results, c: Classifier) -> Figure:
    assert c.scored
    scale, values = _Scale.of(c.scored), payoff.trace(c)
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
    caption = f"The upright line is the cut-off, {display.rule(c.scored)}."
    return Figure(title, caption, across, Axis("Payoff", low - margin, high + margin), layers, probe=probe(c, x, None))
