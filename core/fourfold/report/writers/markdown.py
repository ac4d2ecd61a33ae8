"""The report as Markdown, for a pull request or a wiki. It is text alone, so it has no figures."""

import re
from collections.abc import Iterator

from fourfold.report.blocks import Note, Table
from fourfold.report.contents import Report
from fourfold.report.figure import Figure
from fourfold.report.writers.outline import Heading, Numbered, outline, printable

# Markup anywhere in a line; then what starts a list, a rule or a link by itself.
_MARKUP = re.compile(r"[\\`*_\[\]<>|&~$#@]|^[-+=]|:(?=//|\w+:)|(?<=www)\.")


def escaped(text: str) -> str:
    plain = _MARKUP.sub(r"\\\g<0>", " ".join(printable(text).split()))
    return re.sub(r"^(\d+)([.)])(?= |$)", r"\1\\\2", plain)


def _paragraphs(text: str) -> Iterator[str]:
    return (escaped(line) for line in text.splitlines() if line.strip())


def _table(table: Table) -> str:
    def line(texts: tuple[str, ...]) -> str:
        cells = list(map(escaped, texts)) if len(texts) > 1 else [f"**{escaped(texts[0])}**"]
        return f"| {' | '.join(cells + [''] * (len(table.columns) - len(cells)))} |"

    rule = f"|{'|'.join('---:' if side == 'r' else ':---' for side in table.align)}|"
    return "\n".join([line(table.columns), rule, *(line(row.cells) for row in table.rows)])


def _item(item: Heading | Numbered) -> Iterator[str]:
    if isinstance(item, Heading):
        yield f"## {escaped(item.title)}"
        return
    if item.caption:
        yield f"**{escaped(item.caption)}**"
    if isinstance(block := item.block, Table):
        yield _table(block)
        yield from _paragraphs(block.footer)
    elif isinstance(block, Note) and block.code:
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", block.text))])
        yield f"{fence}\n{printable(block.text)}\n{fence}"
    elif isinstance(block, Note):
        yield from _paragraphs(block.text)


def markdown_bytes(report: Report) -> bytes:
    items = [item for item in outline(report) if isinstance(item, Heading) or not isinstance(item.block, Figure)]
    # A section of figures alone would be left with only its heading.
    items = [
        item
        for item, after in zip(items, [*items[1:], None], strict=True)
        if not (isinstance(item, Heading) and isinstance(after, Heading))
    ]
    opening = (
        line for text in (report.options.author, report.options.notes, report.summary) for line in _paragraphs(text)
    )
    parts = [f"# {escaped(report.title)}", *opening, *(part for item in items for part in _item(item))]
    return ("\n\n".join(parts) + "\n").encode()
