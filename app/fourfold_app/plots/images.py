"""One figure as an image for another document."""

from collections.abc import Callable
from functools import lru_cache, partial

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QImageWriter, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from fourfold import InputError
from fourfold.report.figure import Figure
from fourfold.report.writers.outline import printable
from fourfold_app.plots.chart import Chart
from fourfold_app.widgets.text import Text, print_font
from fourfold_app.widgets.theme import GREYS, LIGHT

DPI = 96
MM = DPI / 25.4
KINDS = {"png": "PNG", "tiff": "TIFF", "svg": "SVG", "pdf": "PDF"}
RASTERS = ("png", "tiff")
COLUMN_MM, PAGE_MM = 85, 180
WIDTHS_MM, DPIS = (40, 500), (72, 1200)
MOST_PIXELS = 80_000_000


@lru_cache(maxsize=4)
def _chart(font_size: float, greyscale: bool) -> Chart:
    return Chart(GREYS[LIGHT] if greyscale else LIGHT, print_font(font_size), on_screen=False)


def print_chart(figure: Figure) -> Chart:
    """The chart that figures of this style are printed through. It is always on white."""
    return _chart(figure.style.font_size, figure.style.greyscale)


def paint_figure(figure: Figure, painter: QPainter, area: QRectF) -> None:
    print_chart(figure).paint_on(figure, painter, area)


def figure_height(figure: Figure, width: float) -> float:
    """The height that suits the figure at this width, with its legend."""
    labels, scale = sum(bool(layer.label) for layer in figure.layers), figure.style.font_size / 8
    if figure.rows:
        return (56 + 17 * max(figure.rows, 2)) * scale
    if not figure.aspect:
        return min(width * 0.52, 220) + 8 * labels * scale
    return print_chart(figure).measure(figure, (width, width + 44 * labels * scale))


def _heading(figure: Figure, width: float) -> Text | None:
    """A journal sets the title as a caption, so an image has one only if the user gave it."""
    return (
        Text(figure.title, print_font(figure.style.font_size + 1, bold=True), width - 8) if figure.style.title else None
    )


def size_at(figure: Figure, millimetres: float) -> QSizeF:
    """For this width."""
    heading = _heading(figure, millimetres * MM)
    return QSizeF(millimetres, (figure_height(figure, millimetres * MM) + (heading.height if heading else 0) + 2) / MM)


def _paint(figure: Figure, device: QPaintDevice, size: QSizeF, scale: float = 1) -> None:
    with QPainter(device) as painter:
        painter.scale(scale, scale)
        top = 0.0
        if heading := _heading(figure, size.width()):
            heading.draw(painter, 4, 0)
            top = min(heading.height, size.height() / 2)
        paint_figure(figure, painter, QRectF(0, top, size.width(), size.height() - top))


def raster(figure: Figure, millimetres: QSizeF, dpi: int) -> QImage:
    image = QImage((millimetres * dpi / 25.4).toSize(), QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    _paint(figure, image, millimetres * MM, dpi / DPI)
    image.setDotsPerMeterX(round(dpi / 0.0254))
    image.setDotsPerMeterY(round(dpi / 0.0254))
    return image


def usual_width(figure: Figure) -> int:
    return PAGE_MM if figure.rows else COLUMN_MM


def refuse_too_large(millimetres: QSizeF, dpi: int) -> None:
    if millimetres.width() * millimetres.height() * (dpi / 25.4) ** 2 > MOST_PIXELS:
        raise InputError("That is over 80 million pixels. Lower the size or the resolution.", "dpi")


def _encoded(image: QImage, kind: str, greyscale: bool) -> bytes:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    encoder = QImageWriter(buffer, kind.encode())
    if kind == "tiff":
        # This is LZW, which loses nothing and which journals ask for.
        encoder.setCompression(1)
    if not encoder.write(
        image.convertToFormat(QImage.Format.Format_Grayscale8 if greyscale else QImage.Format.Format_RGB888)
    ):
        raise InputError(f"The image cannot be written: {encoder.errorString()}.")
    return bytes(buffer.data().data())


def drawn(figure: Figure, kind: str, millimetres: QSizeF, dpi: int) -> Callable[[], bytes]:
    """Draws it now, on Qt's thread. What is returned gives the file's content, which is slow, on any thread."""
    if kind not in RASTERS:
        content = _vectors(figure, kind, millimetres)
        return lambda: content
    refuse_too_large(millimetres, dpi)
    return partial(_encoded, raster(figure, millimetres, dpi), kind, figure.style.greyscale)


def _vectors(figure: Figure, kind: str, millimetres: QSizeF) -> bytes:
    buffer, size = QBuffer(), millimetres * MM
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    if kind == "svg":
        generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        generator.setOutputDevice(buffer)
        generator.setResolution(DPI)
        generator.setSize(QSize(round(size.width()), round(size.height())))
        generator.setViewBox(QRectF(0, 0, size.width(), size.height()))
        generator.setTitle(figure.title)
        generator.setDescription(figure.caption)
        _paint(figure, generator, size)
        return printable(bytes(buffer.data().data()).decode(errors="replace")).encode()
    if kind == "pdf":
        writer = QPdfWriter(buffer)
        writer.setResolution(DPI)
        writer.setPageSize(
            QPageSize(millimetres, QPageSize.Unit.Millimeter, matchPolicy=QPageSize.SizeMatchPolicy.ExactMatch)
        )
        writer.setPageMargins(QMarginsF())
        writer.setTitle(figure.title)
        _paint(figure, writer, size)
    return bytes(buffer.data().data())
