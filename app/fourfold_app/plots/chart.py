"""A figure drawn with pyqtgraph, for the screen or for print."""

import math
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPathItem, QGraphicsScene, QGraphicsSimpleTextItem

from fourfold.report.figure import Axis, Figure, Layer
from fourfold.stats.result import Floats, Numbers
from fourfold_app.plots import styles
from fourfold_app.plots.legend import Legend
from fourfold_app.plots.lettering import Lettering
from fourfold_app.plots.scales import Scale, Ticks, ticks
from fourfold_app.widgets.shield import shielded
from fourfold_app.widgets.theme import Inks

DRAWN_POINTS = 2000
# Far outside a zoomed plot, a dashed line would be laid out for millions of pixels.
MOST_BEYOND = 3000
INSET = 6
ELIDED = Qt.TextElideMode.ElideMiddle


def _without_outside(x: Floats, y: Floats, plot: QRectF) -> tuple[Floats, Floats]:
    """Of each run of points beyond one edge of the plot, only its ends matter."""
    beyond = (x < -9) + 2 * (x > plot.width() + 9) + 4 * (y < -9) + 8 * (y > plot.height() + 9)
    kept = np.ones(len(x), bool)
    kept[1:-1] = (beyond[1:-1] == 0) | (beyond[1:-1] != beyond[:-2]) | (beyond[1:-1] != beyond[2:])
    return x[kept], y[kept]


def _subdivided(layer: Layer, axis: Axis) -> tuple[Numbers, Numbers]:
    """A line of few points, cut finely where it is in view, since there it may bend or be very long."""
    x, y = np.asarray(layer.x, float), np.asarray(layer.y, float)
    if len(x) > 1 and x[0] > x[-1] and layer.kind != "area":
        x, y = x[::-1], y[::-1]
    if layer.kind not in ("line", "dashed") or not 1 < len(x) < 60 or not (np.diff(x) >= 0).all() or x[0] == x[-1]:
        return x, y
    inner = np.geomspace(axis.low, axis.high, 80) if axis.log else np.array([axis.low, axis.high])
    inner = inner[(inner > x[0]) & (inner < x[-1]) & ~np.isin(inner, x)]
    order = np.argsort(np.append(x, inner), kind="stable")
    return np.append(x, inner)[order], np.append(y, np.interp(inner, x, y))[order]


def _thinned(figure: Figure, x: Floats, y: Floats, side: float) -> tuple[Floats, Floats]:
    """Points evenly spaced along a line, with both ends of each longer segment. Many lines share one budget."""
    most = max(DRAWN_POINTS // sum(layer.kind == "line" for layer in figure.layers), 200)
    if len(x) <= 2 * most or not np.isfinite(y).all():
        return x, y
    steps = (np.abs(np.diff(x)) + np.abs(np.diff(y))) / side
    stretches = np.floor(np.cumsum(steps) * most / 2)
    kept = np.concatenate([[True], (np.diff(stretches, prepend=0)[:-1] > 0) | (steps[1:] * most > 2), [True]])
    return x[kept], y[kept]


def _of_aspect(room: QRectF, aspect: float | None) -> QRectF:
    """The largest plot that fits, centred at the top, in whole pixels."""
    width, height = max(room.width(), 20), max(room.height(), 20)
    if aspect:
        height = min(height, width / aspect)
        width = height * aspect
    return QRectF(round(room.left() + max(room.width() - width, 0) / 2), round(room.top()), round(width), round(height))


def _same(a: Layer, b: Layer) -> bool:
    return (a.colour, a.size, a.solid) == (b.colour, b.size, b.solid) and all(
        np.array_equal(p, q, equal_nan=True) for p, q in ((a.x, b.x), (a.y, b.y))
    )


class _AxisItem(pg.AxisItem):  # type: ignore[misc]
    @shielded
    def paint(self, painter: QPainter, *rest: object) -> None:
        super().paint(painter, *rest)
        painter.setClipRect(styles.NO_CLIP)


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
        self._lettering = Lettering(font, inks)
        self._legend.setZValue(2)
        self._lettering.setZValue(2)
        for item in (self._lettering, self._legend, self.view, *self._axes, *self._titles):
            self.scene().addItem(item)
        for item in (self._grid, *self._axes, *self._titles, self._legend):
            self._cache(item, True)
        self._items: list[tuple[Layer, Any]] = []
        self._frame: object = None
        self._axes_drawn: object = None
        self._placed: object = None
        self._used = 0.0
        self.plot, self.scales = QRectF(), (Scale(), Scale())

    def _cache(self, item: QGraphicsItem, still: bool) -> None:
        mode = QGraphicsItem.CacheMode
        item.setCacheMode(mode.DeviceCoordinateCache if still and self._on_screen else mode.NoCache)

    def pixels(self, x: Numbers, y: Numbers) -> tuple[Floats, Floats]:
        """From the plot's bottom left corner. The view is kept at 1:1, so that pens need not be cosmetic."""
        return self.scales[0].share(x) * self.plot.width(), self.scales[1].share(y) * self.plot.height()

    def place_of(self, x: float, y: float) -> QPointF:
        across, up = self.pixels(x, y)
        return QPointF(self.plot.left() + float(across), self.plot.bottom() - float(up))

    def show_figure(self, figure: Figure, size: tuple[float, float] | None = None) -> None:
        """Only the layers that changed or moved are redrawn."""
        self.figure = figure
        self.measure(figure, size or (self.width(), self.height()))
        moved, spare, self._items = self._placed != (self.plot, self.scales), self._items, []
        self._placed = self.plot, self.scales
        for depth, layer in enumerate(figure.layers, 1):
            alike = [pair for pair in spare if (pair[0].kind, pair[0].moving) == (layer.kind, layer.moving)]
            unchanged = next((pair for pair in alike if _same(pair[0], layer)), None)
            if reused := unchanged or next(iter(alike), None):
                spare.remove(reused)
            item = reused[1] if reused else self._new_item(layer)
            if moved:
                # Qt keeps the old bitmap of an item that is larger than the view.
                self._cache(item, False)
                self._cache(item, not layer.moving)
            if moved or not unchanged:
                self._fill(item, layer, figure)
            item.setZValue(depth)
            self._items.append((layer, item))
        for _, item in spare:
            self.view.removeItem(item)
        boxes = [(QRectF(self.place_of(b.x[0], b.y[1]), self.place_of(b.x[1], b.y[0])), b) for b in figure.boxes]
        notes = [
            (QRectF(self.plot.right() + 10, self.place_of(1, y).y() - 12, 400, 24), text) for y, text in figure.notes
        ]
        self._lettering.arrange(boxes, notes)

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
        (x, y), pen = self.pixels(*_subdivided(layer, figure.x)), styles.pen(layer, self.inks)
        if layer.kind not in ("points", "rings"):
            x, y = (own.clip(-MOST_BEYOND, 2 * MOST_BEYOND) for own in _without_outside(x, y, self.plot))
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
            x, y = _thinned(figure, x, y, self.plot.height()) if self._on_screen and layer.kind == "line" else (x, y)
            item.setData(x=x, y=y, pen=pen, connect="finite", antialias=True)

    def _is_clear(self, figure: Figure, corner: QRectF) -> bool:
        """Whether no data lie in this part of the plot, which is given in shares of it."""
        across, up = Scale.of(figure.x), Scale.of(figure.y)
        for layer in (
            each for each in figure.layers if each.kind != "area" and not each.moving and each.colour != "faint"
        ):
            x, y = across.share(layer.x), up.share(layer.y)
            if ((x >= corner.left()) & (x <= corner.right()) & (y >= corner.top()) & (y <= corner.bottom())).any():
                return False
        return True

    def _corner_for(self, figure: Figure, labelled: list[Layer], plot: QRectF) -> QPointF | None:
        """Where the legend goes inside the plot, if it does."""
        wanted = figure.style.legend
        if not labelled or wanted == "outside" or (wanted == "auto" and not (figure.aspect and figure.zooms)):
            return None
        size = self._legend.arrange(labelled, plot.width() - 2 * INSET, plot.height(), single_column=True).size()
        width, height = (size.width() + INSET) / plot.width(), (size.height() + INSET) / plot.height()
        corners = [QRectF(x, y, width, height) for y in (0, 1 - height) for x in (1 - width, 0)]
        clear = next(
            (each for each in corners[: 2 if wanted == "auto" else None] if self._is_clear(figure, each)), None
        )
        if wanted == "auto" and (not clear or width > 0.85 or height > 0.35):
            return None
        corner = clear or corners[0]
        left = plot.left() + corner.left() * plot.width() + (0 if corner.left() else INSET)
        return QPointF(left, plot.bottom() - corner.bottom() * plot.height() + (INSET if corner.top() else 0))

    def _arrange(self, figure: Figure, labelled: list[Layer], room: QRectF, size: QSizeF) -> QRectF:
        """The plot within its `room`, with the legend inside it, beside it or under it."""
        below = size.height() - room.bottom()
        plot = _of_aspect(room, figure.aspect)
        if corner := self._corner_for(figure, labelled, plot):
            self._legend.setPos(corner)
            self._used = plot.bottom() + below
            return plot
        spare = room.width() - plot.width()
        if len(labelled) > 3 and spare > 230:
            self._legend.arrange(labelled, spare, size.height() - room.top())
            plot.moveLeft(room.left())
            self._legend.setPos(plot.topRight() + QPointF(16, 0))
            self._used = size.height()
            return plot
        most = max(size.height() * 0.42, 0 if self._on_screen else size.height() - size.width() * 0.8)
        legend = self._legend.arrange(labelled, size.width() - 8, most)
        plot = _of_aspect(room.adjusted(0, 0, 0, -legend.height()), figure.aspect)
        self._legend.setPos(max(min(plot.left(), size.width() - legend.width() - 2), 4), plot.bottom() + below)
        self._used = plot.bottom() + below + legend.height()
        return plot

    def measure(self, figure: Figure, size: tuple[float, float]) -> float:
        """Lays out the plot, its axes and its legend, and returns the height that they take."""
        (width, height), metrics, style = size, QFontMetricsF(self._font), figure.style
        labelled = [layer for layer in figure.layers if layer.label and self.with_legend and style.legend != "none"]
        noted = max((metrics.horizontalAdvance(text) + 14 for _, text in figure.notes), default=0)
        frame = figure.x, figure.y, figure.aspect, size, style, noted, [(x.entry, x.kind, x.colour) for x in labelled]
        if frame == self._frame:
            return self._used
        line, bare = metrics.height(), figure.x.ticks == ()
        for_names = (width - noted) * (0.42 if figure.rows else 0.2) + 20
        # The two axes of a square plot get the same ticks.
        most_up = (min(height, width) if figure.aspect else height) / line / (3.4 if figure.aspect else 2.6) - 1
        y_ticks = [(at, metrics.elidedText(text, ELIDED, for_names)) for at, text in ticks(figure.y, most_up)]
        widest = max((metrics.horizontalAdvance(text) for _, text in y_ticks), default=0)
        for_label = line + 2 if figure.y.label else 0
        left, right = (4, 4) if bare else (widest + 12 + for_label, max(1.3 * line, noted))
        top, bottom = line / 2, 6 if bare else 2 * line + 14
        plot = self._arrange(
            figure, labelled, QRectF(left, top, width - left - right, height - top - bottom), QSizeF(*size)
        )
        x_ticks = self._x_ticks(figure, plot, most_up)
        if (
            figure.aspect == 1
            and figure.window.y == tuple(sorted(figure.window.x))
            and figure.zooms
            and not figure.x.log
        ):
            y_ticks = x_ticks if figure.x.percent == figure.y.percent else y_ticks
        axes = (figure.x, figure.y, plot, x_ticks, y_ticks, style.hidden)
        if axes != self._axes_drawn:
            self._draw_axes(figure, plot, (x_ticks, y_ticks), widest + 10)
        self._frame, self._axes_drawn = frame, axes
        return self._used

    def _x_ticks(self, figure: Figure, plot: QRectF, most_up: float) -> Ticks:
        """As many as fit side by side."""
        metrics = QFontMetricsF(self._font)
        if figure.x.ticks is not None:
            found = ticks(figure.x, 0)
            return [(at, metrics.elidedText(text, ELIDED, plot.width() / len(found) + 8)) for at, text in found]
        for most in (8, 6, 5, 4, 3, 2):
            found = ticks(figure.x, min(most, most_up) if figure.aspect else most)
            if all((metrics.horizontalAdvance(text) + 8) * (len(found) - 0.7) <= plot.width() for _, text in found):
                break
        return found

    def _draw_axes(self, figure: Figure, plot: QRectF, marks: tuple[Ticks, Ticks], gutter: float) -> None:
        metrics, width, height = QFontMetricsF(self._font), plot.width(), plot.height()
        self.plot, self.scales = plot, (Scale.of(figure.x), Scale.of(figure.y))
        self.view.setGeometry(plot)
        self.view.setRange(xRange=(0, width), yRange=(0, height), padding=0)
        self.view.updateMatrix()
        across, up = (
            [(float(scale.share(at)), text) for at, text in own] for scale, own in zip(self.scales, marks, strict=True)
        )
        lines = [((x * width,) * 2, (0.0, height)) for x, _ in across]
        lines += [((0.0, width), (y * height,) * 2) for y, _ in up if figure.y.ticks is None]
        lines = [] if "grid" in figure.style.hidden or figure.boxes else lines
        self._grid.setData(*(np.ravel([line[part] for line in lines]) for part in (0, 1)), connect="pairs")
        # A hidden axis takes no size, so this comes first.
        for item, axis in zip(self._axes, (figure.x, figure.y), strict=True):
            item.setVisible(axis.ticks != ())
        self._axes[0].setHeight(tall := metrics.height() + 8)
        self._axes[1].setWidth(gutter)
        boxes = (
            QRectF(plot.left(), plot.bottom(), width, tall),
            QRectF(plot.left() - gutter, plot.top(), gutter, height),
        )
        for item, box, own in zip(self._axes, boxes, (across, up), strict=True):
            item.setGeometry(box)
            item.setRange(0, 1)
            item.setTicks([own])
        for title, axis, room in zip(self._titles, (figure.x, figure.y), (width, height), strict=True):
            text = f"{axis.label} (log scale)" if axis.log and not figure.style.x_label else axis.label
            title.setText(metrics.elidedText(text, ELIDED, room + 30))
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
