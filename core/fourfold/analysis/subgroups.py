"""Each group at the common cut-off, and the differences between groups."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from fourfold.analysis.classifier import Classifier, Group
from fourfold.analysis.contrast import Contrast, Names
from fourfold.analysis.measure import Measure, tally
from fourfold.analysis.metrics import CELLS, MARGINS, headline_keys, measure, rate_keys
from fourfold.analysis.results import Results
from fourfold.parallel import Progress, unwatched
from fourfold.project.design import Grouping
from fourfold.stats.curve.comparison import unpaired_auc_difference
from fourfold.stats.curve.differences import Difference, share_difference, untested
from fourfold.stats.dependence.evaluation import DependentEvaluation
from fourfold.stats.result import Result, undefined
from fourfold.stats.table.counts import Counts
from fourfold.stats.table.metrics import ALL_METRICS, METRICS
from fourfold.stats.table.proportions import independent_difference
from fourfold.stats.table.significance import fisher

# The pairs of more groups than this are compared in the background.
COMPARED_AT_ONCE = 8


class Gap(NamedTuple):
    """The two groups that are furthest apart in one figure: the higher first."""

    contrast: Contrast
    pair: Names
    high: Group
    low: Group

    @property
    def is_shown(self) -> bool:
        return self.contrast.differs(self.pair)

    @property
    def difference(self) -> Result:
        """The higher less the lower."""
        found = self.contrast.pairs[self.pair].estimate
        if self.pair[0] == self.high.name:
            return found
        value, lower, upper = (None if x is None else -x for x in (found.value, found.upper, found.lower))
        return Result(value, lower, upper, found.method, found.note)

    @property
    def weight(self) -> tuple[bool, float]:
        """A gap counts for as much as its interval leaves beyond doubt, so that a tiny group does not lead by luck."""
        return self.is_shown, (self.difference.lower if self.is_shown else self.difference.value) or 0


def has_auc(c: Classifier) -> bool:
    return bool(c.scored) and not c.settings.no_reference


def ungrouped(c: Classifier, groups: tuple[Group, ...]) -> float:
    assert c.column
    counts = sum(c.column.curve.sizes) - sum(sum(group.curve.sizes) for group in groups)
    amount: float = c.column.curve.amounts(np.int64(counts)).item()
    return amount


def is_ordered(results: Results, grouping: Grouping) -> bool:
    """Whether there are enough groups, in an order of their own, to show a trend."""
    groups = next(each for each in results.groups if each.grouping == grouping)
    return groups.ordered and len(groups.names) > 2


def compared_keys(c: Classifier) -> tuple[str, ...]:
    predictive = () if c.settings.no_reference else ("ppv", "npv")
    return *rate_keys(c.settings), "positive_rate", *predictive


def _areas(a: Group, b: Group) -> Difference:
    if not (a.curve.has_both_classes and b.curve.has_both_classes):
        return Difference(*[undefined("a group has only one class")] * 2)
    return unpaired_auc_difference(a.curve, b.curve, a.evaluation.level, a.method)


def _rates(a: Group, b: Group, key: str) -> Difference:
    """Groups are taken as independent. Where subjects have rows in both, that errs on the side of caution."""
    first, second, proportion = a.evaluation, b.evaluation, ALL_METRICS[key].proportion
    assert proportion
    (x1, n1), (x2, n2) = proportion(first.counts), proportion(second.counts)
    if not (n1 and n2):
        return Difference(*[undefined(f"in a group {(second if n1 else first)[key].note}")] * 2)
    if not isinstance(first, DependentEvaluation) or not isinstance(second, DependentEvaluation):
        return Difference(independent_difference(x1, n1, x2, n2, first.level), fisher(Counts(x1, n1 - x1, x2, n2 - x2)))
    if reason := first.reason or second.reason:
        return untested(Difference(Result(x1 / n1 - x2 / n2), undefined(reason)), reason)
    return share_difference(first.share(key), second.share(key), 0, first.level)


def compare(c: Classifier, groups: tuple[Group, ...], progress: Progress = unwatched) -> list[Contrast]:
    pairs, level, found = {(a.name, b.name): (a, b) for a, b in combinations(groups, 2)}, c.settings.level, []
    if not pairs:
        return []
    if has_auc(c):
        areas = {names: _areas(*pair) for names, pair in pairs.items()}
        found.append(Contrast("auc", "AUC", "index", "p_delong", areas, level, c.name))
    for done, key in enumerate(keys := compared_keys(c)):
        progress(done / len(keys))
        rates = {names: _rates(*pair, key) for names, pair in pairs.items()}
        name = key.upper() if len(key) == 3 else ALL_METRICS[key].name.lower()
        found.append(Contrast(key, name, "points", f"p_{key}", rates, level, c.name))
    return found


def slow_to_compare(c: Classifier) -> list[Grouping]:
    """The groupings with many pairs, once all that their comparison needs is at hand."""
    if not (column := c.column):
        return []
    many = [grouping for grouping, curves in column.group_curves.items() if len(curves) > COMPARED_AT_ONCE]
    return [grouping for grouping in many if column.group_tallies[grouping] or not c.is_dependent]


def contrasts(results: Results, c: Classifier, grouping: Grouping) -> list[Contrast]:
    """Empty while those of many groups are being computed."""
    if len(c.groups[grouping]) > COMPARED_AT_ONCE:
        return results.group_contrasts.get((c.index, grouping), [])
    return compare(c, c.groups[grouping])


def gaps(found: list[Contrast], groups: tuple[Group, ...]) -> list[Gap]:
    """The widest in each figure; those that are shown come first, the largest leading."""
    by_name, widest = {group.name: group for group in groups}, []
    for contrast in found:
        each = []
        for pair, (difference, _) in contrast.pairs.items():
            if difference.value is not None:
                high, low = pair if difference.value >= 0 else pair[::-1]
                each.append(Gap(contrast, pair, by_name[high], by_name[low]))
        widest += [max(each, key=lambda gap: gap.weight)] if each else []
    return sorted(widest, key=lambda gap: gap.weight, reverse=True)


def measures(results: Results) -> list[Measure]:
    found = []
    for c in results.classifiers:
        agreement = (*headline_keys(c.settings), "positive_rate")
        keys = [*MARGINS, *CELLS, *(agreement if c.settings.no_reference else METRICS)]
        if has_auc(c):
            keys.append("auc")
        for grouping, groups in c.groups.items():
            found += [measure(c, key, group) for group in groups for key in keys]
            found.append(
                tally("n_ungrouped", f"Subjects in no group by {grouping.title}", ungrouped(c, groups), c.name)
            )
            found += [each for contrast in contrasts(results, c, grouping) for each in contrast.measures()]
    return found
