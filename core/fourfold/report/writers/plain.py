"""Tables and reports as plain text, for the terminal and the clipboard."""

import csv
import html
import io
import re
import textwrap

from fourfold.report.blocks import Block, Note, Table
from fourfold.report.contents import Report
from fourfold.report.writers.csv_report import as_text

WIDTH = 110


def _wrapped(text: str) -> list[str]:
    return [line for paragraph in text.splitlines() for line in textwrap.wrap(paragraph, WIDTH, break_on_hyphens=False)]


def _lines(block: Block) -> list[str]:
    if isinstance(block, Note):
        return [*_wrapped(block.title), *(block.text.splitlines() if block.code else _wrapped(block.text)), ""]
    if not isinstance(block, Table):
        return []
    rows = ([block.columns] if any(block.columns) else []) + [row.cells for row in block.rows]
    widths = [max(len(row[c]) for row in rows if len(row) > 1) for c in range(len(block.columns))]

    def line(cells: tuple[str, ...]) -> str:
        padded = (
            t.rjust(w) if side == "r" else t.ljust(w) for t, w, side in zip(cells, widths, block.align, strict=False)
        )
        return (("  " if len(cells) > 1 else "") + "  ".join(padded)).rstrip()

    return [*_wrapped(block.title), *map(line, rows), *_wrapped(block.footer), ""]


def report_text(report: Report) -> str:
    lines = [report.title, "", *_wrapped(report.summary), ""]
    lines += [line for block in report.opening for line in _lines(block)]
    for title, blocks in report.parts.values():
        lines += [f"== {title} ==", "", *(line for block in blocks for line in _lines(block))]
    # Control characters in a user's text must not steer the terminal.
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", "�", "\n".join(lines))


def pasted_cell(text: str) -> str:
    """A negative number stays one, and nothing else becomes a formula."""
    return text.replace("−", "-") if re.fullmatch(r"[−-][\d.,]+(e[+-]?\d+)?%?", text) else as_text(text)


def for_pasting(table: Table) -> tuple[str, str]:
    """Tab-separated text and HTML, which spreadsheets and word processors paste as a table."""
    rows = ([table.columns] if any(table.columns) else []) + [row.cells for row in table.rows]
    output = io.StringIO()
    csv.writer(output, delimiter="\t", lineterminator="\n").writerows(map(pasted_cell, row) for row in rows)
    marked = []
    for number, row in enumerate(rows):
        tag = "th" if len(row) == 1 or (number == 0 and any(table.columns)) else "td"
        span = f' colspan="{len(table.columns)}"' if len(row) == 1 else ""
        sides = ("right" if side == "r" else "left" for side in table.align)
        marked.append(
            "".join(
                f'<{tag} align="{s}"{span}>{html.escape(pasted_cell(t))}</{tag}>'
                for t, s in zip(row, sides, strict=False)
            )
        )
    return (
        output.getvalue(),
        f'<meta charset="utf-8"><table border="1" cellspacing="0"><tr>{"</tr><tr>".join(marked)}</tr></table>',
    )
