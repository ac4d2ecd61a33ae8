"""How a table's columns share the width of a page."""

from collections.abc import Callable

from fourfold.report.blocks import Table

Measuring = Callable[[str], float]


def _bodies(table: Table) -> list[list[str]]:
    """Each column's cells, without the headings that span the table."""
    full = [row.cells for row in table.rows if len(row.cells) > 1]
    return [[cells[c] for cells in full] for c in range(len(table.columns))]


def least_widths(table: Table, width: float, plain: Measuring, padding: float) -> list[float]:
    """What keeps each column's numbers whole, and its words too unless they are very long."""
    widths = []
    for c, cells in enumerate(_bodies(table)):
        longest = padding + max((plain(word) for cell in cells for word in cell.split()), default=0)
        widths.append(longest if table.align[c] == "r" else min(longest, width / 4))
    return widths


def _shared(wishes: list[float], room: float) -> list[float]:
    """The small wishes are met, and the large ones get equal parts of what is left."""
    for done, own in enumerate(sorted(wishes)):
        if own > (share := room / (len(wishes) - done)):
            return [min(each, share) for each in wishes]
        room -= own
    return wishes


def column_widths(table: Table, width: float, plain: Measuring, bold: Measuring, padding: float) -> list[float]:
    """Each column's natural width, the widest giving way if they do not fit and all sharing what is spare."""
    bodies = [max(map(plain, cells), default=0) for cells in _bodies(table)]
    on_one_line = [bold(heading) for heading in table.columns]
    wrapped = [max(map(bold, heading.split()), default=0) for heading in table.columns]
    # Headings wrap before cells do.
    for headings in (on_one_line, wrapped):
        natural = [padding + max(body, heading) for body, heading in zip(bodies, headings, strict=True)]
        if (spare := width - sum(natural)) >= 0:
            # Where the last column is text, it takes most of what is spare.
            extra = min(spare / len(natural), width / 28) if table.align.endswith("l") else spare / len(natural)
            return [*(each + extra for each in natural[:-1]), natural[-1] + spare - extra * (len(natural) - 1)]
    least = least_widths(table, width, plain, padding)
    if sum(least) > width:
        return _shared(natural, width)
    with_whole_headings = [max(own, padding + heading) for own, heading in zip(least, wrapped, strict=True)]
    if sum(with_whole_headings) <= width:
        least = with_whole_headings
    more = _shared([wish - own for wish, own in zip(natural, least, strict=True)], width - sum(least))
    return [own + extra for own, extra in zip(least, more, strict=True)]
