"""A report in the order of reading, with its tables and figures numbered. The document writers all walk through it."""

import re
from collections.abc import Iterator, Mapping
from itertools import count
from typing import NamedTuple

from fourfold.report.blocks import Block, Table
from fourfold.report.contents import Report
from fourfold.report.figure import Figure

NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Heading(NamedTuple):
    title: str


class Numbered(NamedTuple):
    """`kind` is `Table` or `Figure`, or empty for what has no number."""

    kind: str
    number: int
    block: Block

    @property
    def caption(self) -> str:
        return f"{self.kind} {self.number}. {self.block.title}" if self.kind else self.block.title


class Picture(NamedTuple):
    """A figure as it was drawn, with its width in millimetres."""

    content: bytes
    width: float


Pictures = Mapping[int, Picture]
"""By the number of the figure."""


def outline(report: Report) -> Iterator[Heading | Numbered]:
    """All that follows the title and the summary."""
    numbers = {"Table": count(1), "Figure": count(1)}

    def numbered(block: Block) -> Numbered:
        kind = "Figure" if isinstance(block, Figure) else "Table" if isinstance(block, Table) and block.title else ""
        return Numbered(kind, next(numbers[kind]) if kind else 0, block)

    yield from map(numbered, report.opening)
    for title, blocks in report.parts.values():
        yield Heading(title)
        yield from map(numbered, blocks)


def printable(text: str) -> str:
    """Without the characters that XML cannot hold."""
    return NOT_IN_XML.sub("\ufffd", text)


def is_reference(line: str) -> bool:
    return bool(re.match(r"\[\d+\] ", line))
