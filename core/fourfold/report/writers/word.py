"""The report as a Word document, with real tables, captions and heading styles."""

import io
import re
from datetime import UTC, datetime
from functools import partial
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor

from fourfold.report.blocks import Note, Table
from fourfold.report.contents import Report
from fourfold.report.writers.columns import column_widths
from fourfold.report.writers.outline import Heading, Numbered, Pictures, is_reference, outline, printable
from fourfold.version import __version__

PAPERS = {"A4": (210, 297), "Letter": (215.9, 279.4)}
MARGIN, END_MARGIN = 20, 15
# Each style's size in points, and the space before and after it.
STYLES = {
    "Normal": (10, 0, 6),
    "Title": (18, 0, 8),
    "Heading 1": (12, 14, 4),
    "Heading 2": (10, 8, 2),
    "Caption": (9, 9, 3),
    "Table Text": (8, 1, 1),
    "Table Note": (8, 3, 6),
    "Reference": (8, 0, 0),
    "Command": (8, 0, 0),
}
KEPT_WHOLE = 24
# About how wide a letter of a table is, and what a cell needs besides, in millimetres.
LETTER, BOLD_LETTER, PADDING = 1.6, 1.75, 4.2
NARROW = " .,:;()/-filjrt"


def _element(tag: str, **attributes: object) -> Any:
    return OxmlElement(tag, {qn(f"w:{name}"): str(value) for name, value in attributes.items()})


def _field(paragraph: Any, instruction: str, shown: str) -> None:
    """Such as a caption's number, which Word renumbers when the table is moved into a manuscript."""
    field = _element("w:fldSimple", instr=instruction)
    field.append(paragraph.add_run(shown)._r)
    paragraph._p.append(field)


def _rule(cell: Any, *sides: str) -> None:
    borders = _element("w:tcBorders")
    for side in sides:
        borders.append(_element(f"w:{side}", val="single", sz=6, color="000000"))
    cell._tc.get_or_add_tcPr().append(borders)


def _length(text: str, letter: float = LETTER) -> float:
    """About how wide a text is, in millimetres. Word sets it, so it cannot be measured."""
    return letter * sum(0.5 if each in NARROW else 1.3 if each.isupper() or each in "%mw" else 1 for each in text)


def _broken(text: str, width: float) -> str:
    """Before its interval if it needs two lines, since Word would break it at the dash."""
    is_figure = re.search(r"\d%? \([−\d∞]", text)
    return text.replace(" (", "\n(", 1) if is_figure and _length(text) + PADDING > width + 0.01 else text


class _Writer:
    def __init__(self, report: Report) -> None:
        self.document, self.report = docx.Document(), report
        page, (width, height) = self.document.sections[0], PAPERS[report.options.paper]
        page.page_width, page.page_height, self.room = Mm(width), Mm(height), width - 2 * MARGIN
        page.left_margin = page.right_margin = Mm(MARGIN)
        page.top_margin = page.bottom_margin = Mm(END_MARGIN)
        page.footer_distance = Mm(END_MARGIN / 2)
        self.styles = {name: self._style(name, *sizes) for name, sizes in STYLES.items()}
        foot = page.footer.paragraphs[0]
        foot.style, foot.alignment = self.styles["Table Note"], WD_ALIGN_PARAGRAPH.RIGHT
        foot.add_run(f"Fourfold {__version__} · Page ")
        _field(foot, "PAGE", "1")
        about = self.document.core_properties
        about.title, about.author = (printable(text)[:250] for text in (report.title, report.options.author))
        about.comments, about.last_modified_by = f"Fourfold {__version__}", about.author
        about.created = about.modified = datetime.now(UTC)

    def _style(self, name: str, size: float, before: float, after: float) -> Any:
        styles = self.document.styles
        style: Any = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        # The template's headings take their font from its theme, which would win over a font's name.
        style.element.get_or_add_rPr()._remove_rFonts()
        style.font.name, style.font.size = "Courier New" if name == "Command" else "Arial", Pt(size)
        style.font.color.rgb = RGBColor(0, 0, 0)
        spacing = style.paragraph_format
        spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1
        return style

    def paragraphs(self, text: str, style: str = "Normal") -> None:
        for line in text.splitlines():
            self.document.add_paragraph(printable(line), self.styles["Reference" if is_reference(line) else style])

    def caption(self, item: Numbered, kept: bool) -> None:
        paragraph = self.document.add_paragraph(f"{item.kind} ", self.styles["Caption"])
        paragraph.paragraph_format.keep_with_next = kept
        _field(paragraph, f"SEQ {item.kind} \\* ARABIC", str(item.number))
        paragraph.add_run(printable(f". {item.block.title}"))

    def _row(self, row: Any, texts: tuple[str, ...], align: str, bold: bool, kept: bool) -> None:
        row._tr.get_or_add_trPr().append(_element("w:cantSplit"))
        cells = row.cells if len(texts) > 1 else [row.cells[0].merge(row.cells[-1])]
        for cell, text, side in zip(cells, texts, align, strict=False):
            paragraph = cell.paragraphs[0]
            # Setting a style by its object looks through all the document's styles for every cell.
            paragraph._p.style = self.styles["Table Text"].style_id
            paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT if side == "r" else WD_ALIGN_PARAGRAPH.LEFT
            paragraph.paragraph_format.keep_with_next = kept
            paragraph.add_run(printable(text)).bold = bold or None

    def table(self, table: Table) -> None:
        made, headed = self.document.add_table(0, len(table.columns)), any(table.columns)
        made.autofit = False
        widths = column_widths(table, self.room, _length, partial(_length, letter=BOLD_LETTER), PADDING)
        for column, width in zip(made.columns, widths, strict=True):
            column.width = Mm(width)
        lines = ([table.columns] if headed else []) + [row.cells for row in table.rows]
        for number, texts in enumerate(lines):
            row, is_header, is_last = made.add_row(), headed and number == 0, number == len(lines) - 1
            kept = bool(table.footer) if is_last else len(lines) <= KEPT_WHOLE or is_header or len(texts) == 1
            texts = texts if len(texts) == 1 else tuple(map(_broken, texts, widths, strict=True))
            self._row(row, texts, table.align, is_header or len(texts) == 1, kept)
            if is_header:
                row._tr.get_or_add_trPr().append(_element("w:tblHeader"))
            sides = (["top"] if number == 0 else []) + (["bottom"] if is_header or is_last else [])
            for cell in row.cells[: len(texts)] if sides else ():
                _rule(cell, *sides)
        self.paragraphs(table.footer or " ", "Table Note")

    def add(self, item: Heading | Numbered, pictures: Pictures) -> None:
        if isinstance(item, Heading):
            self.paragraphs(item.title, "Heading 1")
        elif isinstance(block := item.block, Note):
            self.paragraphs(block.title, "Heading 2")
            self.paragraphs(block.text, "Command" if block.code else "Normal")
        elif isinstance(block, Table):
            if item.kind:
                self.caption(item, kept=True)
            self.table(block)
        else:
            picture, paragraph = pictures[item.number], self.document.add_paragraph()
            paragraph.paragraph_format.keep_with_next = True
            shape = paragraph.add_run().add_picture(
                io.BytesIO(picture.content), width=Mm(min(picture.width, self.room))
            )
            shape._inline.docPr.set("descr", printable(block.title))
            self.caption(item, kept=bool(block.caption))
            self.paragraphs(block.caption, "Table Note")


def word_bytes(report: Report, pictures: Pictures) -> bytes:
    """`pictures` are PNG files."""
    writer, output = _Writer(report), io.BytesIO()
    writer.paragraphs(" ".join(report.title.splitlines()), "Title")
    for text in (report.options.author, report.options.notes, report.summary):
        writer.paragraphs(text)
    for item in outline(report):
        writer.add(item, pictures)
    writer.document.save(output)
    return output.getvalue()
