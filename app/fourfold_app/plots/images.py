"""One figure as an image for another document."""

import re
from functools import cache

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from fourfold.report.figure import Figure
from fourfold_app.plots.chart import Chart
from fourfold_app.widgets.text import print_font
from fourfold_app.widgets.theme import LIGHT

DPI = 96
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
MM = DPI / 25.4


@cache
def print_chart() -> Chart:
    """The one chart that everything is printed through. It is always on white."""
    return Chart(LIGHT, print_font(8), on_screen=False)


def paint_figure(figure: Figure, painter: QPainter, area: QRectF) -> None:
    print_chart().paint_on(figure, painter, area)


def figure_height(figure: Figure, width: float) -> float:
    """The height that suits the figure at this width, with its legend."""
    labels = sum(bool(layer.label) for layer in figure.layers)
    if figure.rows:
        return 56 + 17 * max(figure.rows, 2)
    if not figure.aspect:
        return min(width * 0.52, 220) + 8 * labels
    return print_chart().measure(figure, (width, width + 44 * labels))


def _paint(figure: Figure, device: QPaintDevice, size: QSizeF, scale: float = 1) -> None:
    with QPainter(device) as painter:
        painter.scale(scale, scale)
        paint_figure(figure, painter, QRectF(0, 0, size.width(), size.height()))


def raster(figure: Figure, millimetres: QSizeF, dpi: int) -> QImage:
    image = QImage((millimetres * dpi / 25.4).toSize(), QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    _paint(figure, image, millimetres * MM, dpi / DPI)
    image.setDotsPerMeterX(round(dpi / 0.0254))
    image.setDotsPerMeterY(round(dpi / 0.0254))
    return image


def image_bytes(figure: Figure, kind: str, millimetres: QSizeF, dpi: int) -> bytes:
    """`kind` is `png`, `svg` or `pdf`. Only the first has a resolution."""
    buffer, size = QBuffer(), millimetres * MM
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    if kind == "png":
        raster(figure, millimetres, dpi).save(buffer, "PNG")  # type: ignore[call-overload]
    elif kind == "svg":
        generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        generator.setOutputDevice(buffer)
        generator.setResolution(DPI)
        generator.setSize(QSize(round(size.width()), round(size.height())))
        generator.setViewBox(QRectF(0, 0, size.width(), size.height()))
        generator.setTitle(figure.title)
        generator.setDescription(figure.caption)
        _paint(figure, generator, size)
        return NOT_IN_XML.sub("\ufffd", bytes(buffer.data().data()).decode(errors="replace")).encode()
    else:
        writer = QPdfWriter(buffer)
        writer.setResolution(DPI)
        writer.setPageSize(
            QPageSize(millimetres, QPageSize.Unit.Millimeter, matchPolicy=QPageSize.SizeMatchPolicy.ExactMatch)
        )
        writer.setPageMargins(QMarginsF())
        writer.setTitle(figure.title)
        _paint(figure, writer, size)
    return bytes(buffer.data().data())
