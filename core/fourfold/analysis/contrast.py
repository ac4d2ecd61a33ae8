"""One figure compared across pairs. Classifiers and subgroups share it."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from fourfold.analysis.measure import Measure, Style
from fourfold.stats.curve.differences import Difference
from fourfold.stats.result import Result
from fourfold.stats.table.significance import holm, simes

Names = tuple[str, str]


class Verdict(Enum):
    """What the test shows of A against B."""

    HIGHER = auto()
    LOWER = auto()
    NOT_SHOWN = auto()
    UNTESTED = auto()


@dataclass(frozen=True)
class Contrast:
    """`within` names the classifier whose groups the pairs are, if they are groups."""

    key: str
    name: str
    style: Style
    p_key: str
    pairs: dict[Names, Difference]
    level: float
    within: str = ""

    @property
    def adjusted(self) -> bool:
        return len(self.pairs) > 1

    @cached_property
    def deciding(self) -> dict[Names, Result]:
        """Each pair's p-value, Holm-adjusted when there are several."""
        tests = [difference.p for difference in self.pairs.values()]
        return dict(zip(self.pairs, holm(tests) if self.adjusted else tests, strict=True))

    def verdict(self, pair: Names) -> Verdict:
        p, difference = self.deciding[pair].value, self.pairs[pair].estimate.value
        if p is None or difference is None:
            return Verdict.UNTESTED
        if p >= 1 - self.level:
            return Verdict.NOT_SHOWN
        return Verdict.HIGHER if difference > 0 else Verdict.LOWER

    def differs(self, pair: Names) -> bool:
        return pair in self.pairs and self.verdict(pair) in (Verdict.HIGHER, Verdict.LOWER)

    def measures_of(self, pair: Names) -> list[Measure]:
        (estimate, p), label = self.pairs[pair], " vs ".join(pair)
        where = (self.within, label) if self.within else (label, "")
        found = [
            Measure(f"{self.key}_difference", f"Difference in {self.name}", estimate, self.style, *where),
            Measure(self.p_key, f"p, {self.name}", p, "p", *where),
        ]
        if self.adjusted:
            found.append(
                Measure(f"{self.p_key}_holm", f"p, {self.name}, Holm-adjusted", self.deciding[pair], "p", *where)
            )
        return found

    def overall(self) -> Measure | None:
        """The test that no two of three or more differ."""
        if not self.adjusted:
            return None
        p = simes([difference.p for difference in self.pairs.values()])
        return Measure(f"p_{self.key}_overall", f"p, {self.name}, any difference", p, "p", self.within)

    def measures(self) -> list[Measure]:
        overall = self.overall()
        return ([overall] if overall else []) + [measure for pair in self.pairs for measure in self.measures_of(pair)]
