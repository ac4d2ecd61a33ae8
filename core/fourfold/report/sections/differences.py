"""Differences between pairs, as tables and plain sentences. Classifiers and subgroups share them."""

from dataclasses import dataclass, replace
from functools import cached_property

from fourfold.report.blocks import Entry, Note, Table, grid_table
from fourfold.report.wording import display
from fourfold.sentences import listed
from fourfold.stats.curve.comparison import Difference
from fourfold.stats.result import Result
from fourfold.stats.table.significance import holm

Names = tuple[str, str]
# Beyond this many pairs, only those shown to differ are printed. The CSV report has them all.
LISTED_PAIRS = 66


@dataclass(frozen=True)
class Contrast:
    """One figure compared across pairs. `within` names the classifier whose groups they are, if they are groups."""

    key: str
    name: str
    style: display.Style
    test: str
    p_key: str
    pairs: dict[Names, Difference]
    level: float
    within: str = ""

    @cached_property
    def deciding(self) -> dict[Names, Result]:
        """Each pair's p-value, Holm-adjusted when there are several."""
        tests = [difference.p for difference in self.pairs.values()]
        return dict(zip(self.pairs, holm(tests) if len(tests) > 1 else tests, strict=True))

    def verdict(self, pair: Names) -> int | None:
        """1 if A is shown higher, −1 if lower, 0 if neither is shown, and None if there is no test."""
        p, difference = self.deciding[pair].value, self.pairs[pair].estimate.value
        if p is None or difference is None:
            return None
        return 0 if p >= 1 - self.level else 1 if difference > 0 else -1

    def table(self, title: str, footer: str = "") -> Table:
        rows, several = {}, len(self.pairs) > 1
        for pair, (estimate, p) in self.pairs.items():
            label = " vs ".join(pair)
            where = (self.within, label) if self.within else (label, "")
            entries = [
                Entry(f"{self.key}_difference", f"Difference in {self.name}", estimate, self.style, *where),
                Entry(self.p_key, f"p, {self.name}, {self.test}", p, "p", *where),
                Entry(f"{self.p_key}_holm", f"p, {self.name}, Holm-adjusted", self.deciding[pair], "p", *where),
            ]
            rows[pair] = entries[: 2 + several]
        unit = ", points" if self.style == "points" else ""
        columns = ["A", "B", f"A − B{unit} ({display.percent(self.level)} CI)", "p", "p, Holm"][: 4 + several]
        listed = list(rows)
        if len(rows) > LISTED_PAIRS:
            listed = [pair for pair in rows if self.verdict(pair)]
            footer += (
                f" Of {len(rows):,} pairs, {len(listed):,} are shown to differ, and up to {LISTED_PAIRS} of those are "
                "listed. The CSV report has every pair."
            )
        table = grid_table(title, columns, ((pair, rows[pair]) for pair in listed[:LISTED_PAIRS]), footer)
        return replace(table, entries=tuple(entry for entries in rows.values() for entry in entries))


def pair_sentence(pair: Names, contrasts: list[Contrast]) -> str:
    a, b = pair
    found: dict[int | None, list[str]] = {1: [], -1: [], 0: [], None: []}
    for contrast in contrasts:
        if pair in contrast.pairs:
            p = contrast.deciding[pair].value
            adjusted = "adjusted " * (len(contrast.pairs) > 1)
            found[contrast.verdict(pair)].append(
                contrast.name + ("" if p is None else f" ({adjusted}{display.p_phrase(p)})")
            )
    shown = [f"{way} {listed(found[sign])}" for sign, way in ((1, "higher"), (-1, "lower")) if found[sign]]
    clauses = [f"{a} has {' and '.join(shown)} than {b}"] if shown else []
    if found[0]:
        opening = "no difference was shown" if clauses else f"Between {a} and {b} no difference was shown"
        clauses.append(f"{opening} in {listed(found[0], 'or')}, which does not mean that they are equal")
    if found[None]:
        opening = "they" if clauses else f"{a} and {b}"
        clauses.append(f"{opening} cannot be tested on {listed(found[None], 'or')}")
    return "; ".join(clauses) + "."


def sentences(title: str, contrasts: list[Contrast]) -> Note:
    pairs = list(dict.fromkeys(pair for contrast in reversed(contrasts) for pair in contrast.pairs))
    if len(pairs) <= LISTED_PAIRS:
        return Note(title, "\n".join(pair_sentence(pair, contrasts) for pair in pairs))
    differing = [pair for pair in pairs if any(pair in c.pairs and c.verdict(pair) for c in contrasts)]
    rest = (
        f"In {len(pairs) - len(differing):,} of {len(pairs):,} pairs no difference was shown, which does "
        "not mean that they are equal."
    )
    return Note(title, "\n".join([*(pair_sentence(pair, contrasts) for pair in differing[:LISTED_PAIRS]), rest]))
