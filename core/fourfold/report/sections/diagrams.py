"""The confusion matrix as a heat map, and the flow of subjects as STARD draws it (Bossuyt et al. 2015)."""

from fourfold.analysis.classifier import Classifier
from fourfold.analysis.results import Results
from fourfold.report.figure import Axis, Box, Colour, Figure, Layer, segments
from fourfold.report.sections import overview
from fourfold.report.sections.rows import whole_extent
from fourfold.report.wording import display
from fourfold.sample.sample import Sample, amount_left_out
from fourfold.sentences import amount, counted

# The flow diagram is 1 wide, and as high as its lines of text.
GAP, LETTERS = 1.6, 30
MOST_REASONS = 6


def matrix_figure(results: Results, c: Classifier) -> Figure:
    """Shading is always by the share of the actual class, so that a rare class is as plain as a common one."""
    n, boxes, as_shares = c.counts, [], results.project.look.style("matrix").shares
    for name, x, y, whole in (
        ("tp", 0, 1, n.positives),
        ("fn", 0, 0, n.positives),
        ("fp", 1, 1, n.negatives),
        ("tn", 1, 0, n.negatives),
    ):
        count, colour = getattr(n, name), 0 if x != y else 1
        share = count / whole if whole else float("nan")
        text = f"{display.number(share, 'percent') if as_shares else amount(count)}\n{name.upper()}"
        boxes.append(
            Box((x + 0.01, x + 0.99), (y + 0.01, y + 0.99), text, colour, 0.07 + 0.55 * (share if whole else 0), 1.8)
        )
    across, down = overview.axis_names(results.project)
    columns = Axis(across, 0, 2, ticks=tuple(zip((0.5, 1.5), results.class_names, strict=True)))
    rows = Axis(down, 0, 2, ticks=tuple(zip((1.5, 0.5), overview.call_names(results), strict=True)))
    shown = "Shares of each actual class." if as_shares else "Counts, shaded by their share of the actual class."
    title = overview.titled(results, "Confusion matrix", c)
    return Figure(title, shown, columns, rows, (), 1, key="matrix", boxes=tuple(boxes))


class _Flow:
    """Boxes from the top down, with arrows between them."""

    def __init__(self) -> None:
        self.boxes: list[Box] = []
        self.lines: list[tuple[tuple[float, float], tuple[float, float]]] = []
        self.heads: list[tuple[float, float]] = []
        self.y = 0.0

    def box(self, middle: float, width: float, text: str, fill: Colour | None = None) -> float:
        """Returns how far down it reaches."""
        lines = sum(len(line) // round(LETTERS * width / 0.3) + 1 for line in text.splitlines())
        bottom = self.y - lines - 0.7
        self.boxes.append(Box((middle - width / 2, middle + width / 2), (bottom, self.y), text, fill, 0.14))
        return bottom

    def arrow(self, x: float, start: float) -> None:
        self.lines.append(((x, x), (start, self.y)))
        self.heads.append((x, self.y))

    def step(self, text: str, aside: str = "") -> None:
        """One more box on the stem, with any that leaves the stem before it."""
        start = self.y
        if aside:
            self.y -= GAP / 2
            bottom = self.box(0.8, 0.39, aside)
            self.lines.append(((0.5, 0.605), ((self.y + bottom) / 2,) * 2))
            self.y = bottom + GAP / 3
        if self.boxes:
            self.y -= GAP
            self.arrow(0.5, start)
        self.y = self.box(0.5, 0.42, text)

    def branch(self, sources: list[float], texts: list[str], width: float, fills: list[Colour | None]) -> list[float]:
        """A row of boxes, shared out evenly among the boxes above. Returns their middles."""
        start, each = self.y, len(texts) // len(sources)
        middles = [(at + 0.5) / len(texts) for at in range(len(texts))]
        self.y -= GAP * 1.2
        for at, source in enumerate(sources):
            own, level = middles[at * each : (at + 1) * each], start - GAP / 2
            self.lines += [((source, source), (start, level)), ((own[0], own[-1]), (level, level))]
            for middle in own:
                self.arrow(middle, level)
        self.y = min(
            [self.box(middle, width, text, fill) for middle, text, fill in zip(middles, texts, fills, strict=True)]
        )
        self.boxes[-len(texts) :] = [box._replace(y=(self.y, box.y[1])) for box in self.boxes[-len(texts) :]]
        return middles

    def layers(self) -> tuple[Layer, ...]:
        heads = (
            Layer("area", (x - 0.007, x + 0.007, x), (y + 0.45, y + 0.45, y), "ink", size=1) for x, y in self.heads
        )
        return segments([x for x, _ in self.lines], [y for _, y in self.lines], "ink", 1), *heads


def _reasons(sample: Sample) -> str:
    lines = [f"{entry.rows:,}: {entry.reason[:60]}" for entry in sample.left_out[:MOST_REASONS]]
    others = sum(entry.rows for entry in sample.left_out[MOST_REASONS:])
    rest = [f"{others:,}: other reasons"] if others else []
    return "\n".join([f"Left out: {amount_left_out(sample.left_out)}", *lines, *rest])


def _stem(flow: _Flow, results: Results, c: Classifier) -> None:
    sample = results.sample
    if not sample or not sample.origin:
        unclear = c.indeterminate[0] + c.indeterminate[1]
        flow.step(f"Tested\n{counted(c.counts.total + unclear, 'subject')}")
        if unclear:
            flow.step(
                f"With a definite result\n{counted(c.counts.total, 'subject')}", f"Indeterminate: {amount(unclear)}"
            )
        return
    flow.step(f"Read\n{counted(sample.rows_used + sample.rows_left_out, 'row')}")
    if sample.left_out:
        whole = counted(sample.rows_used, "row") if sample.development else whole_extent(sample)
        flow.step(f"In use\n{whole}", _reasons(sample))
    if sample.development:
        flow.step(f"Validation\n{whole_extent(sample)}", f"Development\n{whole_extent(sample.development)}")
    elif not sample.left_out and (sample.subjects or sample.weights is not None):
        flow.step(f"Evaluated\n{whole_extent(sample)}")
    if not sample.markers[c.index].complete:
        flow.step(
            f"With a result\n{'weight' if c.is_weighted else 'n ='} {amount(c.counts.total)}",
            f"No result from {c.name[:40]}",
        )


def flow_figure(results: Results, c: Classifier) -> Figure:
    flow, n, (ill, well) = _Flow(), c.counts, (name[:40] for name in results.class_names)
    _stem(flow, results, c)
    name, rule = c.name[:40], f" ({display.rule(c.scored)})" if c.scored else ""
    size = "weight" if c.is_weighted else "n ="
    calls = [
        f"{name} positive{rule}\n{size} {amount(n.called_positive)}",
        f"{name} negative\n{size} {amount(n.called_negative)}",
    ]
    middles = flow.branch([0.5], calls, 0.42, [None, None])
    cells = zip((ill, well, ill, well), ("TP", "FP", "FN", "TN"), (n.tp, n.fp, n.fn, n.tn), strict=True)
    flow.branch(
        middles, [f"{label} ({cell})\n{size} {amount(count)}" for label, cell, count in cells], 0.23, [0, 1, 1, 0]
    )
    axes = Axis("", 0, 1, ticks=()), Axis("", flow.y - 0.2, 0.2, ticks=())
    caption = f"The last row is by {results.settings.reference_standard or 'the actual class'}."
    if c.is_weighted:
        caption += " The last two rows are sums of weights."
    title = overview.titled(results, "Flow of subjects", c)
    return Figure(
        title, caption, *axes, flow.layers(), rows=round(-flow.y * 0.85) - 2, key="flow", boxes=tuple(flow.boxes)
    )
