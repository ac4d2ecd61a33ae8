"""How a table's columns share the width of a page."""

from collections.abc import Callable

from fourfold.report.blocks import Table

Measuring = Callable[[str], float]


def column_widths(table: Table, width: float, plain: Measuring, bold: Measuring, padding: float) -> list[float]:
    """Each column's natural width, the widest giving way if they do not fit and all sharing what is spare."""
    full = [row.cells for row in table.rows if len(row.cells) > 1]
    bodies = [max((plain(cells[c]) for cells in full), default=0) for c in range(len(table.columns))]
    # Headings wrap before cells do.
    for parts in ([[heading] for heading in table.columns], [heading.split() for heading in table.columns]):
        natural = [padding + max([body, *map(bold, own)]) for body, own in zip(bodies, parts, strict=True)]
        if sum(natural) <= width:
            break
    room = width
    for done, own in enumerate(sorted(natural)):
        if own > (share := room / (len(natural) - done)):
            return [min(each, share) for each in natural]
        room -= own
    # Where the last column is text, it takes most of what is spare.
    extra = min(room / len(natural), width / 28) if table.align.endswith("l") else room / len(natural)
    return [*(each + extra for each in natural[:-1]), natural[-1] + room - extra * (len(natural) - 1)]
