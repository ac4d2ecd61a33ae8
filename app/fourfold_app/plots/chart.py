"""A figure drawn with pyqtgraph, for the screen or for print."""

import math
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPathItem, QGraphicsScene, QGraphicsSimpleTextItem

from fourfold.report.figure import Axis, Figure, Layer
from fourfold.stats.result import Floats, Numbers
from fourfold_app.plots import styles
from fourfold_app.plots.legend import Legend
from fourfold_app.widgets.shield import shielded
from fourfold_app.widgets.theme import Inks

PADDING = 0.025
DRAWN_POINTS = 2000
Ticks = list[tuple[float, str]]


def _fitted(text: str, metrics: QFontMetricsF, room: float) -> str:
    name, tab, figures = text.rpartition("\t")
    if not tab:
        return metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, room)
    return f"{metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, room * 0.55)}   {figures}"


def _ticks(axis: Axis, most: float) -> Ticks:
    low, high = sorted((axis.low, axis.high))
    if axis.ticks is not None:
        return [tick for tick in axis.ticks if low <= tick[0] <= high]
    rough = (high - low) / min(max(most, 2), 6)
    if not rough > 1e-300:
        return [(low, f"{low:g}")]
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(m * power for m in (1, 2, 2.5, 5, 10) if m * power >= rough * 0.999)
    values = [n * step for n in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]
    return [(v, (f"{v * 100:.10g}%" if axis.percent else f"{v:.10g}").replace("-", "−", v < 0)) for v in values]


def _thinned(figure: Figure, x: Floats, y: Floats, side: float) -> tuple[Floats, Floats]:
    """Points evenly spaced along a line, with both ends of each longer segment. Many lines share one budget."""
    most = max(DRAWN_POINTS // sum(layer.kind == "line" for layer in figure.layers), 200)
    if len(x) <= 2 * most or not np.isfinite(y).all():
        return x, y
    steps = (np.abs(np.diff(x)) + np.abs(np.diff(y))) / side
    stretches = np.floor(np.cumsum(steps) * most / 2)
    kept = np.concatenate([[True], (np.diff(stretches, prepend=0)[:-1] > 0) | (steps[1:] * most > 2), [True]])
    return x[kept], y[kept]


def _same(a: Layer, b: Layer) -> bool:
    return (a.colour, a.size) == (b.colour, b.size) and all(
        np.array_equal(p, q, equal_nan=True) for p, q in ((a.x, b.x), (a.y, b.y))
    )


class _AxisItem(pg.AxisItem):  # type: ignore[misc]
    """Qt's SVG writer keeps the last clip that was set, so an axis ends with a wide one, and the plot goes last."""

    @shielded
    def paint(self, painter: QPainter, *rest: object) -> None:
        super().paint(painter, *rest)
        painter.setClipRect(QRectF(-5000, -5000, 10_000, 10_000))


class Chart(pg.GraphicsView):  # type: ignore[misc]
    """On screen, layers that hold still are cached as bitmaps. For print none is, so that it stays vector."""

    def __init__(self, inks: Inks, font: QFont, on_screen: bool) -> None:
        super().__init__(background=inks.paper)
        self.setAntialiasing(True)
        self.inks, self._font, self._on_screen = inks, font, on_screen
        self.figure: Figure | None = None
        self.with_legend = True
        self.view = pg.ViewBox(enableMouse=False, enableMenu=False, defaultPadding=0)
        self.view.disableAutoRange()
        self._grid = pg.PlotCurveItem(pen=QPen(QColor(inks.rule), 1), connect="pairs")
        self.view.addItem(self._grid, ignoreBounds=True)
        self.view.setZValue(1)
        self._axes = [
            _AxisItem(side, pen=QPen(QColor(inks.faint), 1), textPen=inks.ink, maxTickLength=4)
            for side in ("bottom", "left")
        ]
        self._titles = [QGraphicsSimpleTextItem(), QGraphicsSimpleTextItem()]
        self._titles[1].setRotation(-90)
        self._legend = Legend(font, inks)
        for axis, title in zip(self._axes, self._titles, strict=True):
            axis.setStyle(
                tickFont=font,
                hideOverlappingLabels=False,
                autoExpandTextSpace=False,
                tickAlpha=255,
                textFillLimits=[(0, 9)],
            )
            axis.enableAutoSIPrefix(False)
            title.setFont(font)
            title.setBrush(QColor(inks.ink))
        for item in (self.view, *self._axes, *self._titles, self._legend):
            self.scene().addItem(item)
        for item in (self._grid, *self._axes, *self._titles, self._legend):
            self._cache(item, True)
        self._items: list[tuple[Layer, Any]] = []
        self._frame: object = None
        self._axes_drawn: object = None
        self._placed: object = None
        self._used = 0.0
        self._plot, self._ranges = QRectF(), [(0.0, 1.0), (0.0, 1.0)]

    def _cache(self, item: QGraphicsItem, still: bool) -> None:
        mode = QGraphicsItem.CacheMode
        item.setCacheMode(mode.DeviceCoordinateCache if still and self._on_screen else mode.NoCache)

    def pixels(self, x: Numbers, y: Numbers) -> tuple[Floats, Floats]:
        """From the plot's bottom left corner. The view is kept at 1:1, so that pens need not be cosmetic."""
        (x0, x1), (y0, y1) = self._ranges
        across, up = (np.asarray(x, float) - x0) / (x1 - x0), (np.asarray(y, float) - y0) / (y1 - y0)
        return across * self._plot.width(), up * self._plot.height()

    def show_figure(self, figure: Figure, size: tuple[float, float] | None = None) -> None:
        """Only the layers that changed or moved are redrawn."""
        self.figure = figure
        self.measure(figure, size or (self.width(), self.height()))
        moved, spare, self._items = self._placed != (self._plot, self._ranges), self._items, []
        self._placed = self._plot, self._ranges
        for depth, layer in enumerate(figure.layers, 1):
            alike = [pair for pair in spare if (pair[0].kind, pair[0].moving) == (layer.kind, layer.moving)]
            unchanged = next((pair for pair in alike if _same(pair[0], layer)), None)
            if reused := unchanged or next(iter(alike), None):
                spare.remove(reused)
            item = reused[1] if reused else self._new_item(layer)
            if moved or not unchanged:
                self._fill(item, layer, figure)
            item.setZValue(depth)
            self._items.append((layer, item))
        for _, item in spare:
            self.view.removeItem(item)

    def _new_item(self, layer: Layer) -> Any:
        if layer.kind == "area":
            item = QGraphicsPathItem()
        elif layer.kind in ("points", "rings"):
            item = pg.ScatterPlotItem(useCache=self._on_screen, antialias=True)
        else:
            item = pg.PlotCurveItem()
            item.setSegmentedLineMode("off")
        self._cache(item, not layer.moving)
        self.view.addItem(item, ignoreBounds=True)
        return item

    def _fill(self, item: Any, layer: Layer, figure: Figure) -> None:
        (x, y), pen = self.pixels(layer.x, layer.y), styles.pen(layer, self.inks)
        if layer.kind == "area":
            item.setPen(pen)
            item.setBrush(styles.brush(layer, self.inks))
            item.setPath(pg.arrayToQPath(x, y))
        elif layer.kind in ("points", "rings"):
            item.setPen(pen, update=False)
            item.setBrush(styles.brush(layer, self.inks), update=False)
            item.setSymbol(styles.symbol(layer), update=False)
            item.setSize(layer.size, update=False)
            item.setData(x=x, y=y)
        else:
            x, y = _thinned(figure, x, y, self._plot.height()) if self._on_screen and layer.kind == "line" else (x, y)
            item.setData(x=x, y=y, pen=pen, connect="finite", antialias=True)

    def measure(self, figure: Figure, size: tuple[float, float]) -> float:
        """Lays out the plot, its axes and its legend, and returns the height that they take."""
        width, height = size
        labelled = [layer for layer in figure.layers if layer.label and self.with_legend]
        frame = figure.x, figure.y, figure.aspect, width, height, [(x.label, x.kind, x.colour) for x in labelled]
        if frame == self._frame:
            return self._used
        metrics = QFontMetricsF(self._font)
        line, bare = metrics.height(), figure.x.ticks == ()
        y_ticks = [
            (at, _fitted(text, metrics, width * (0.42 if figure.rows else 0.2) + 20))
            for at, text in _ticks(figure.y, (height - 60) / 32)
        ]
        widest = max((metrics.horizontalAdvance(text) for _, text in y_ticks), default=0)
        left, right = (4, 4) if bare else (widest + 12 + (line + 2) * bool(figure.y.label), 16)
        top, bottom = line / 2, 6 if bare else 2 * line + 14
        spare = width - left - right - (height - top - bottom) * figure.aspect if figure.aspect else 0
        aside = len(labelled) > 3 and spare > 230
        legend = self._legend.arrange(
            labelled,
            *(
                (spare, height - top)
                if aside
                else (width - 8, height * 0.42 if self._on_screen else max(height * 0.42, height - width * 0.8))
            ),
        )
        across, up = max(width - left - right, 20), max(height - top - bottom - (0 if aside else legend.height()), 20)
        if figure.aspect:
            up = min(up, across / figure.aspect)
            left += 0 if aside else (across - up * figure.aspect) / 2
            across = up * figure.aspect
        plot = QRectF(round(left), round(top), round(across), round(up))
        under = QPointF(max(min(plot.left(), width - legend.width() - 2), 4), plot.bottom() + bottom)
        self._legend.setPos(plot.topRight() + QPointF(right, 0) if aside else under)
        self._used = height if aside else under.y() + legend.height()
        x_ticks = _ticks(figure.x, across / (42 if figure.x.percent else 60))
        axes = (figure.x, figure.y, plot, x_ticks, y_ticks)
        if axes != self._axes_drawn:
            self._draw_axes(figure, plot, (x_ticks, y_ticks), widest + 10)
        self._frame, self._axes_drawn = frame, axes
        return self._used

    def _draw_axes(self, figure: Figure, plot: QRectF, ticks: tuple[Ticks, Ticks], gutter: float) -> None:
        metrics = QFontMetricsF(self._font)
        (x0, x1), (y0, y1) = self._ranges = [
            (axis.low - pad, axis.high + pad)
            for axis in (figure.x, figure.y)
            for pad in [(axis.high - axis.low) * PADDING * (axis.ticks is None)]
        ]
        self.view.setGeometry(plot)
        self._plot = plot
        self.view.setRange(xRange=(0, plot.width()), yRange=(0, plot.height()), padding=0)
        self.view.updateMatrix()
        lines = [((x, x), (y0, y1)) for x, _ in ticks[0]] + [
            ((x0, x1), (y, y)) for y, _ in ticks[1] if figure.y.ticks is None
        ]
        self._grid.setData(
            *self.pixels(*(np.ravel([line[part] for line in lines]) for part in (0, 1))), connect="pairs"
        )
        self._axes[0].setHeight(tall := metrics.height() + 8)
        self._axes[1].setWidth(gutter)
        boxes = (
            QRectF(plot.left(), plot.bottom(), plot.width(), tall),
            QRectF(plot.left() - gutter, plot.top(), gutter, plot.height()),
        )
        for item, axis, box, span, marks in zip(
            self._axes, (figure.x, figure.y), boxes, self._ranges, ticks, strict=True
        ):
            item.setVisible(axis.ticks != ())
            item.setGeometry(box)
            item.setRange(*span)
            item.setTicks([marks])
        for title, axis, room in zip(self._titles, (figure.x, figure.y), (plot.width(), plot.height()), strict=True):
            title.setText(metrics.elidedText(axis.label, Qt.TextElideMode.ElideMiddle, room + 30))
        self._titles[0].setPos(plot.center().x() - self._titles[0].boundingRect().width() / 2, plot.bottom() + tall)
        self._titles[1].setPos(
            plot.left() - gutter - metrics.height() - 2, plot.center().y() + self._titles[1].boundingRect().width() / 2
        )

    def paint_on(self, figure: Figure, painter: QPainter, area: QRectF) -> None:
        """Draws the figure at 1:1 as vectors, laid out for this area."""
        self.resize(math.ceil(area.width()), math.ceil(area.height()))
        source = QRectF(0, 0, area.width(), area.height())
        self.setRange(source, padding=0)
        self.show_figure(figure, (area.width(), area.height()))
        scale = painter.transform().m11()
        exporting = [item for item in self.scene().items() if hasattr(item, "setExportMode")]
        for item in exporting:
            item.setExportMode(True, {"antialias": True, "painter": painter, "resolutionScale": scale})
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        try:
            QGraphicsScene.render(self.scene(), painter, area, source)
        finally:
            painter.restore()
            for item in exporting:
                item.setExportMode(False)
