"""The report as one HTML file, with no script and nothing to fetch."""

import base64
import html
import re

from fourfold.report.blocks import Note, Table
from fourfold.report.contents import Report
from fourfold.report.writers.outline import Heading, Numbered, Pictures, is_reference, outline, printable
from fourfold.version import __version__

POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1b1f24; background: #fff; max-width: 58rem; margin: 2rem auto;
  padding: 0 1rem; overflow-wrap: break-word; }
h1 { font-size: 1.7rem; line-height: 1.2; border-bottom: 2px solid #0072b2; padding-bottom: .4rem; }
h2 { font-size: 1.2rem; margin: 2rem 0 .5rem; }
h3 { font-size: 1rem; margin: 1rem 0 .2rem; }
p { margin: .4rem 0; }
.table { overflow-x: auto; margin-top: 1.2rem; }
table { border-collapse: collapse; font-size: .86rem; font-variant-numeric: tabular-nums; min-width: 50%;
  border-bottom: 1px solid; }
caption, figcaption b { font-weight: 600; text-align: left; font-size: .92rem; color: #1b1f24; }
th, td { padding: .2rem .6rem; text-align: left; vertical-align: top; }
thead th { border-top: 1px solid; border-bottom: 1px solid #c9ced5; }
tbody th { background: #f3f4f6; }
.r { text-align: right; }
.small, figcaption { font-size: .82rem; color: #555d67; }
figure { display: inline-block; vertical-align: top; max-width: 100%; margin: 1.2rem 1rem .5rem 0; }
img { width: 100%; display: block; }
pre { background: #f3f4f6; padding: .6rem; white-space: pre-wrap; font-size: .82rem; }
@media print { figure, tr { break-inside: avoid; } h2, h3, caption { break-after: avoid; } }
"""
PIXELS_PER_MM = 4.8


def escaped(text: str) -> str:
    return html.escape(printable(text))


def paragraphs(text: str, small: bool = False) -> str:
    opening = ('<p class="small">' if small or is_reference(line) else "<p>" for line in text.splitlines())
    return "".join(f"{tag}{escaped(line)}</p>" for tag, line in zip(opening, text.splitlines(), strict=True))


def _cell(text: str) -> str:
    """An interval is not broken at its dash."""
    return re.sub(r"\([−\d∞][^()]*\)$", r'<span style="white-space:nowrap">\g<0></span>', escaped(text))


def table_html(table: Table, caption: str) -> str:
    def line(texts: tuple[str, ...], tag: str) -> str:
        if len(texts) == 1:
            return f'<tr><th colspan="{len(table.columns)}">{escaped(texts[0])}</th></tr>'
        cells = (f'<{tag} class="{side}">{_cell(text)}</{tag}>' for text, side in zip(texts, table.align, strict=True))
        return f"<tr>{''.join(cells)}</tr>"

    title = f"<caption>{escaped(caption)}</caption>" if caption else ""
    head = f"<thead>{line(table.columns, 'th')}</thead>" if any(table.columns) else ""
    body = "\n".join(line(row.cells, "td") for row in table.rows)
    footer = paragraphs(table.footer, small=True)
    return f'<div class="table"><table>{title}{head}<tbody>{body}</tbody></table></div>{footer}'


def _item(item: Heading | Numbered, pictures: Pictures) -> str:
    if isinstance(item, Heading):
        return f"<h2>{escaped(item.title)}</h2>"
    if isinstance(block := item.block, Table):
        return table_html(block, item.caption)
    if isinstance(block, Note):
        title = f"<h3>{escaped(block.title)}</h3>" if block.title else ""
        return title + (f"<pre>{escaped(block.text)}</pre>" if block.code else paragraphs(block.text))
    picture = pictures[item.number]
    source = f"data:image/svg+xml;base64,{base64.b64encode(picture.content).decode()}"
    return (
        f'<figure style="width: {picture.width * PIXELS_PER_MM:.0f}px">'
        f'<img src="{source}" alt="{escaped(block.title)}">'
        f"<figcaption><b>{escaped(item.caption)}</b><br>{escaped(block.caption)}</figcaption></figure>"
    )


def html_bytes(report: Report, pictures: Pictures) -> bytes:
    """`pictures` are SVG files."""
    lines = [
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta name="generator" content="Fourfold {__version__}">',
        f"<title>{escaped(report.title)}</title><style>{STYLE}</style></head><body>",
        f"<h1>{escaped(report.title)}</h1>",
        paragraphs(report.options.author) + paragraphs(report.options.notes, small=True) + paragraphs(report.summary),
        *(_item(item, pictures) for item in outline(report)),
        "</body></html>\n",
    ]
    return "\n".join(lines).encode()
