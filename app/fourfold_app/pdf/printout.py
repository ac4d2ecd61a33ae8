"""The PDF report. Laying out and writing are generators, so that the window can do them a little at a time."""

from collections.abc import Generator, Iterator
from dataclasses import replace
from itertools import count

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPageSize, QPainter, QPdfWriter

from fourfold import __version__
from fourfold.report.blocks import Block, Note, Table
from fourfold.report.contents import Report
from fourfold.report.figure import Figure
from fourfold.report.writers.outline import is_reference
from fourfold_app.pdf.typesetting import (
    Page,
    Pages,
    Piece,
    beside,
    figure_piece,
    numbers_fit,
    paragraphs,
    rule,
    stacked,
    table_pieces,
)
from fourfold_app.plots.images import DPI
from fourfold_app.widgets.text import print_font
from fourfold_app.widgets.theme import LIGHT

MARGIN, GUTTER, SPACE = 62, 22, 11
OPENING_HEIGHT = 480


def _is_wide(figure: Figure) -> bool:
    paired = figure.key.startswith("studies")
    long_names = bool(figure.rows) and any(len(name) > 18 for _, name in figure.y.ticks or ())
    return figure.key == "flow" or (long_names and not paired)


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

    def _figure(self, figure: Figure, width: float, most_height: float = 0) -> Piece:
        return figure_piece(
            figure, f"Figure {next(self._figures)}. {figure.title}", width, most_height or self._height - 120
        )

    def _note(self, note: Note) -> Iterator[Piece]:
        yield from paragraphs(note.title, print_font(8.5, bold=True), self._width, keep=True, gap=2)
        font = print_font(7.5 if note.code else 8.5, code=note.code)
        for line in note.text.splitlines():
            if is_reference(line) and not note.code:
                # The references stay together, so that no figure floats in between them.
                yield from paragraphs(line, print_font(7.5), self._width, keep=True, gap=0)
            else:
                yield from paragraphs(line, font, self._width, gap=0 if note.code else 3)
        yield Piece(SPACE)

    def _opening(self) -> Iterator[Piece]:
        report, options, width = self.report, self._options, self._width
        yield from paragraphs(report.title, print_font(17, bold=True), width, gap=2)
        yield from paragraphs(options.author, print_font(10), width, gap=2)
        yield from paragraphs(options.notes, print_font(9), width, LIGHT.faint)
        yield from (Piece(4), rule(width, 1.5, colour=LIGHT.series[0]), Piece(7))
        yield from paragraphs(report.summary, print_font(9.5), width, gap=3)
        yield Piece(SPACE)
        if report.requirements:
            yield from self._table(report.requirements, width)
        too_wide = [each for each in report.beside if isinstance(each, Table) and not numbers_fit(each, self._half)]
        above = [*report.above, *too_wide]
        for table in above:
            yield from self._table(table, width)
        left: list[Piece] = []
        for block in (each for each in report.beside if each not in too_wide):
            left += (
                self._table(block, self._half)
                if isinstance(block, Table)
                else [self._figure(block, self._half), Piece(SPACE)]
            )
        pair = beside(stacked(left), self._figure(report.figure, self._half, OPENING_HEIGHT), self._half + GUTTER)
        yield replace(pair, height=pair.height + SPACE, floats=bool(above))

    def _figure_rows(self, figures: list[Figure]) -> Iterator[Piece]:
        """Two abreast, or three with the flat ones stacked. A forest plot with long names gets the whole width."""
        half, offset = self._half, self._half + GUTTER
        while figures:
            first = figures.pop(0)
            if not figures or _is_wide(first) or _is_wide(figures[0]):
                row = (
                    beside(Piece(0), self._figure(first, half), offset / 2)
                    if first.aspect
                    else self._figure(first, self._width)
                )
            else:
                left = self._figure(first, half)
                flat = first.aspect and len(figures) == 2 and not any(each.aspect or _is_wide(each) for each in figures)
                right = [
                    part for _ in range(2 if flat else 1) for part in (Piece(SPACE), self._figure(figures.pop(0), half))
                ]
                row = beside(left, stacked(right[1:]), offset)
            yield replace(row, height=row.height + SPACE, floats=True)

    def _blocks(self, blocks: list[Block]) -> Iterator[Piece]:
        figures: list[Figure] = []
        for block in blocks:
            if isinstance(block, Figure):
                figures.append(block)
                continue
            yield from self._figure_rows(figures)
            yield from self._table(block, self._width) if isinstance(block, Table) else self._note(block)
        yield from self._figure_rows(figures)

    def lay_out(self) -> Generator[float, None, Printout]:
        pages = Pages(self._height)
        for piece in self._opening():
            pages.add(piece)
            yield 0
        for done, (title, blocks) in enumerate(self.report.parts.values()):
            pages.add(Piece(3, keep=True))
            for piece in paragraphs(title, print_font(11.5, bold=True), self._width, keep=True, gap=4):
                pages.add(piece)
            for piece in self._blocks(blocks):
                pages.add(piece)
                yield done / len(self.report.parts) / 2
        self.pages = pages.finish()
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
