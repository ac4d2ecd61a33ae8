"""The PDF report. Laying out and writing are generators, so that the window can do them a little at a time."""

from collections.abc import Generator, Iterator
from dataclasses import replace
from itertools import count, groupby
from typing import TypeVar

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPageSize, QPainter, QPdfWriter

from fourfold import __version__
from fourfold.report.blocks import Block, Note, Table
from fourfold.report.figure import Figure
from fourfold.report.sections import Report
from fourfold_app.render.images import DPI
from fourfold_app.render.text import print_font
from fourfold_app.render.typesetting import (
    Page,
    Pages,
    Piece,
    beside,
    figure_piece,
    paragraphs,
    rule,
    stacked,
    table_pieces,
)
from fourfold_app.theme import LIGHT

MARGIN, GUTTER, SPACE = 62, 22, 11
Value = TypeVar("Value")


class Printout:
    def __init__(self, report: Report) -> None:
        self.report = report
        self._options = report.options
        self.paper = QPageSize(
            QPageSize.PageSizeId.Letter if self._options.paper == "Letter" else QPageSize.PageSizeId.A4
        )
        self.size = self.paper.sizePixels(DPI)
        self._width, self._height = self.size.width() - 2 * MARGIN, self.size.height() - 2 * MARGIN
        self._half = (self._width - GUTTER) / 2
        self._tables, self._figures = count(1), count(1)
        self.pages: list[Page] = []

    def _table(self, table: Table, width: float) -> Iterator[Piece]:
        yield from table_pieces(table, f"Table {next(self._tables)}. {table.title}" if table.title else "", width)
        yield Piece(SPACE)

    def _figure(self, figure: Figure, width: float) -> Piece:
        return figure_piece(figure, f"Figure {next(self._figures)}. {figure.title}", width, self._height - 120)

    def _note(self, note: Note, points: float) -> Iterator[Piece]:
        yield from paragraphs(note.title, print_font(8.5, bold=True), self._width, keep=True, gap=2)
        font = print_font(7.5 if note.code else points, code=note.code)
        for line in note.text.splitlines():
            reference = line.startswith("[") and not note.code
            yield from paragraphs(
                line, print_font(7.5) if reference else font, self._width, gap=0 if note.code or reference else 3
            )
        yield Piece(SPACE)

    def _opening(self) -> Iterator[Piece]:
        report, options, width = self.report, self._options, self._width
        yield from paragraphs(report.title, print_font(17, bold=True), width, gap=2)
        yield from paragraphs(options.author, print_font(10), width, gap=2)
        yield from paragraphs(options.notes, print_font(9), width, LIGHT.faint)
        yield from (Piece(4), rule(width, 1.5, colour=LIGHT.series[0]), Piece(7))
        yield from paragraphs(report.summary, print_font(9.5), width, gap=3)
        yield Piece(SPACE)
        counts, headline, figure = report.opening
        several = len(report.analysis.classifiers) > 1
        left = [piece for table in (counts, headline)[: 2 - several] for piece in self._table(table, self._half)]
        if len(report.analysis.classifiers) > 4:
            yield beside(stacked(left), Piece(0), 0)
            yield figure_piece(figure, f"Figure {next(self._figures)}. {figure.title}", width, 330)
        else:
            yield beside(stacked(left), self._figure(figure, self._half), self._half + GUTTER)
        yield Piece(SPACE)
        if several:
            yield from self._table(headline, width)

    def _blocks(self, blocks: list[Block]) -> Iterator[Piece]:
        for _, run in groupby(blocks, type):
            waiting: list[Piece] = []
            for block in run:
                if isinstance(block, Table):
                    yield from self._table(block, self._width)
                elif isinstance(block, Note):
                    yield from self._note(block, 8.5)
                elif block.rows and max(len(name) for _, name in block.y.ticks or ()) > 22:
                    yield from (*waiting, Piece(SPACE * len(waiting)), self._figure(block, self._width), Piece(SPACE))
                    waiting = []
                elif waiting:
                    yield from (
                        beside(waiting.pop(), self._figure(block, self._half), self._half + GUTTER),
                        Piece(SPACE),
                    )
                else:
                    waiting.append(self._figure(block, self._half))
            yield from (*waiting, Piece(SPACE * len(waiting)))

    def lay_out(self) -> Generator[float, None, "Printout"]:
        pages = Pages(self._height)
        for piece in self._opening():
            pages.add(piece)
        for done, (key, (title, blocks)) in enumerate(self.report.parts.items()):
            if key in self._options.omitted:
                continue
            pages.add(Piece(3, keep=True))
            for piece in paragraphs(title, print_font(11.5, bold=True), self._width, keep=True, gap=4):
                pages.add(piece)
            body = self._blocks([block for block in blocks if block != self.report.opening[0]])
            for piece in body:
                pages.add(piece if piece.draw or piece.height else replace(piece, keep=True))
                yield done / len(self.report.parts) / 2
        pages.add(Piece(0))
        self.pages = pages.pages
        return self

    def paint(self, number: int, painter: QPainter) -> Iterator[None]:
        """Draws one page, pausing after each piece."""
        for y, piece in self.pages[number]:
            if piece.draw:
                piece.draw(painter, MARGIN, MARGIN + y)
                yield
        font, foot = print_font(7.5), QRectF(MARGIN, MARGIN + self._height + 18, self._width, 16)
        title = QFontMetricsF(font).elidedText(
            " ".join(self.report.title.split()), Qt.TextElideMode.ElideRight, self._width - 200
        )
        painter.setFont(font)
        painter.setPen(QColor(LIGHT.faint))
        painter.drawText(foot, Qt.AlignmentFlag.AlignLeft, title)
        painter.drawText(
            foot, Qt.AlignmentFlag.AlignRight, f"Fourfold {__version__} · Page {number + 1} of {len(self.pages)}"
        )

    def write(self) -> Generator[float, None, bytes]:
        yield from self.lay_out()
        buffer = QBuffer()
        buffer.open(QIODevice.OpenModeFlag.WriteOnly)
        writer = QPdfWriter(buffer)
        writer.setResolution(DPI)
        writer.setPageSize(self.paper)
        writer.setPageMargins(QMarginsF())
        writer.setTitle(self.report.title)
        writer.setAuthor(self._options.author)
        writer.setCreator(f"Fourfold {__version__}")
        with QPainter(writer) as painter:
            for number in range(len(self.pages)):
                if number:
                    writer.newPage()
                for _ in self.paint(number, painter):
                    yield 0.5 + number / len(self.pages) / 2
        return bytes(buffer.data().data())


def at_once(steps: Generator[float, None, Value]) -> Value:
    while True:
        try:
            next(steps)
        except StopIteration as end:
            value: Value = end.value
            return value


def pdf_bytes(report: Report) -> bytes:
    return at_once(Printout(report).write())
