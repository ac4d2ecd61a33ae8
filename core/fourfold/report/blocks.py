"""Tables and notes: what the window, the PDF and the terminal all draw from."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from fourfold.analysis.measure import Measure, stated
from fourfold.report.figure import Figure
from fourfold.report.wording import display
from fourfold.sentences import percent


class Row(NamedTuple):
    """A row with a single cell is a heading across the table."""

    cells: tuple[str, ...]
    key: str = ""


@dataclass(frozen=True)
class Table:
    """`align` has `l` or `r` for each column."""

    title: str
    columns: tuple[str, ...]
    align: str
    rows: tuple[Row, ...]
    footer: str = ""


@dataclass(frozen=True)
class Note:
    title: str
    text: str
    code: bool = False

    def statement(self) -> Measure:
        return stated("text", self.title, self.text.replace("\n", " "))


Block = Table | Figure | Note


def results_table(title: str, items: Iterable[Measure | str], level: float, footer: str = "") -> Table:
    """One figure on each row. A text among the entries is a heading."""
    rows = []
    for item in items:
        if isinstance(item, str):
            rows.append(Row((item,)))
            continue
        remark = "; ".join(filter(None, (item.result.method, item.result.note)))
        rows.append(Row((item.name, *display.parts(item.result, item.style), remark), item.key))
    columns = ("Figure", "Value", f"{percent(level)} CI", "Method or note")
    return Table(title, columns, "lrrl", tuple(rows), footer)


def grid_table(
    title: str,
    columns: Sequence[str],
    rows: Iterable[tuple[str | tuple[str, str], Sequence[Measure]]],
    footer: str = "",
) -> Table:
    """Several figures on each row, after its name or two names. The reasons for undefined ones go under the table."""
    listed = [((names,) if isinstance(names, str) else names, row) for names, row in rows]
    named = len(listed[0][0]) if listed else 1
    entries = tuple(entry for _, row in listed for entry in row)
    cells = tuple(Row((*names, *(display.with_interval(e.result, e.style) for e in row))) for names, row in listed)
    reasons = dict.fromkeys(e.result.note for e in entries if e.result.value is None and e.result.note)
    why = f"Undefined where {'; or '.join(reasons)}." if reasons else ""
    align = ("l" * named).ljust(len(columns), "r")
    return Table(title, tuple(columns), align, cells, f"{footer} {why}".strip())


def under_headings(title: str, tables: Mapping[str, Table]) -> Table:
    """Tables with the same columns as one, each under its name."""
    first = next(iter(tables.values()))
    if len(tables) == 1:
        return first
    rows = tuple(row for name, table in tables.items() for row in (Row((name,)), *table.rows))
    shared = [text for text in first.footer.split(". ") if all(text in table.footer for table in tables.values())]
    footer = ". ".join(shared).rstrip(".")
    return Table(title, first.columns, first.align, rows, footer and f"{footer}.")
