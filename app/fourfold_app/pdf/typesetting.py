"""Text, tables and figures as measured pieces, and pieces as pages."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen

from fourfold.report.blocks import Table
from fourfold.report.figure import Figure
from fourfold.report.writers.columns import column_widths, least_widths
from fourfold_app.plots.images import figure_height, paint_figure
from fourfold_app.widgets.text import Text, print_font
from fourfold_app.widgets.theme import LIGHT

KEPT_WHOLE = 20
CELL_PADDING, ROW_PADDING = 6, 1.3
Draw = Callable[[QPainter, float, float], None]


@dataclass(frozen=True)
class Piece:
    """What is never split. `keep` ties it to the next piece; `header` is repeated above it at the top of a page.

    One that `floats` and does not fit waits for the next page, and lets what follows fill this one.
    """

    height: float
    draw: Draw | None = None
    keep: bool = False
    header: Piece | None = None
    floats: bool = False


Page = list[tuple[float, Piece]]


def _bounded(text: str, width: float) -> str:
    """Cut to about fifteen lines, so that a row always fits on a page."""
    most = int(2.5 * width)
    return text if len(text) <= most else text[:most] + "…"


def _inked(colour: str, draw: Draw, painter: QPainter, x: float, y: float) -> None:
    painter.setPen(QColor(colour))
    draw(painter, x, y)


def paragraphs(
    text: str, font: QFont, width: float, colour: str = LIGHT.ink, keep: bool = False, gap: float = 0
) -> Iterator[Piece]:
    """A piece for each line. A paragraph's first and last lines are never left alone on a page."""
    for paragraph in text.splitlines():
        laid = Text(paragraph, font, width)
        last = len(laid.line_heights) - 1
        for number, height in enumerate(laid.line_heights):
            tied = keep or (number < last and number in (0, last - 1))
            below = gap if number == last else 0
            yield Piece(height + below, partial(_inked, colour, partial(laid.draw_line, number)), tied)


def stacked(pieces: Iterable[Piece]) -> Piece:
    listed = list(pieces)

    def draw(painter: QPainter, x: float, y: float) -> None:
        for piece in listed:
            if piece.draw:
                piece.draw(painter, x, y)
            y += piece.height

    return Piece(sum(piece.height for piece in listed), draw)


def beside(left: Piece, right: Piece, offset: float) -> Piece:
    def draw(painter: QPainter, x: float, y: float) -> None:
        for piece, shift in ((left, 0.0), (right, offset)):
            if piece.draw:
                piece.draw(painter, x + shift, y)

    return Piece(max(left.height, right.height), draw)


def rule(width: float, weight: float, keep: bool = False, colour: str = LIGHT.ink) -> Piece:
    def draw(painter: QPainter, x: float, y: float) -> None:
        painter.setPen(QPen(QColor(colour), weight))
        painter.drawLine(QPointF(x, y + 1.5), QPointF(x + width, y + 1.5))

    return Piece(3, draw, keep)


def _column_widths(table: Table, width: float) -> list[float]:
    plain, bold = (QFontMetricsF(print_font(8, bold=bold)).horizontalAdvance for bold in (False, True))
    return column_widths(table, width, plain, bold, 2 * CELL_PADDING + 2)


def numbers_fit(table: Table, width: float) -> bool:
    return (
        sum(least_widths(table, width, QFontMetricsF(print_font(8)).horizontalAdvance, 2 * CELL_PADDING + 2)) <= width
    )


def table_pieces(table: Table, caption: str, width: float) -> Iterator[Piece]:
    caption = _bounded(caption, width)
    widths, plain, bold = _column_widths(table, width), print_font(8), print_font(8, bold=True)

    def row(cells: tuple[str, ...], font: QFont) -> Piece:
        spans = widths if len(cells) > 1 else [width]
        texts = [
            Text(
                _bounded(cell, span),
                font,
                span - 2 * CELL_PADDING,
                side == "r",
            )
            for cell, span, side in zip(cells, spans, table.align, strict=False)
        ]

        def draw(painter: QPainter, x: float, y: float) -> None:
            if len(cells) == 1:
                painter.fillRect(QRectF(x, y, width, height), QColor(LIGHT.window))
            painter.setPen(QColor(LIGHT.ink))
            for text, span in zip(texts, spans, strict=True):
                text.draw(painter, x + CELL_PADDING, y + ROW_PADDING)
                x += span

        height = max(text.height for text in texts) + 2 * ROW_PADDING
        return Piece(height, draw)

    heading = [row(table.columns, bold), rule(width, 0.5)] if any(table.columns) else []
    header = stacked([rule(width, 1), *heading])
    yield from paragraphs(caption, print_font(8.5, bold=True), width, keep=True, gap=2)
    yield replace(header, keep=True)
    if caption:
        header = stacked([*paragraphs(f"{caption} (continued)", print_font(8.5, bold=True), width, gap=2), header])
    for number, (cells, _) in enumerate(table.rows):
        tied = len(cells) == 1 or number == 0 or number >= len(table.rows) - 2 or len(table.rows) <= KEPT_WHOLE
        yield replace(row(cells, bold if len(cells) == 1 else plain), keep=tied, header=header)
    yield rule(width, 1, keep=bool(table.footer))
    yield from paragraphs(table.footer, print_font(7.5), width, LIGHT.faint)


def figure_piece(figure: Figure, caption: str, width: float, most_height: float) -> Piece:
    height = min(figure_height(figure, width), most_height)
    plot = Piece(height + 4, lambda painter, x, y: paint_figure(figure, painter, QRectF(x, y, width, height)))
    title = paragraphs(_bounded(caption, width), print_font(8.5, bold=True), width)
    return stacked([plot, *title, *paragraphs(_bounded(figure.caption, width), print_font(7.5), width, LIGHT.faint)])


class Pages:
    """Fills pages of one height with pieces."""

    def __init__(self, height: float) -> None:
        self._pages: list[Page] = [[]]
        self._height, self._y = height, 0.0
        self._tied: list[Piece] = []
        self._waiting: list[Piece] = []

    def _place(self, piece: Piece) -> None:
        if piece.draw or self._y:
            self._pages[-1].append((self._y, piece))
            self._y += piece.height

    def _fits(self, height: float) -> bool:
        return not self._y or self._y + height <= self._height

    def _turn(self) -> None:
        self._pages.append([])
        self._y = 0
        while self._waiting and self._fits(self._waiting[0].height):
            self._place(self._waiting.pop(0))

    def add(self, piece: Piece) -> None:
        if piece.floats and not self._tied and (self._waiting or not self._fits(piece.height)):
            self._waiting.append(piece)
            return
        self._tied.append(piece)
        if piece.keep:
            return
        tied, self._tied = self._tied, []
        # Figures keep their order, so one that is tied to a heading goes after any that wait.
        while piece.floats and self._waiting:
            self._turn()
        needed = sum(each.height for each in tied)
        for number, each in enumerate(tied):
            room = needed if number == 0 and needed < self._height else each.height
            if not self._fits(room):
                if not any(rest.draw for rest in tied[number:]):
                    return
                self._turn()
                while not self._fits(room + (each.header.height if each.header else 0)):
                    self._turn()
                if each.header:
                    self._place(each.header)
            self._place(each)

    def finish(self) -> list[Page]:
        self.add(Piece(0))
        while self._waiting:
            self._turn()
        return self._pages
