"""Each group at the common cut-off, and the differences between groups."""

from itertools import combinations

from fourfold.analysis.classifier import Classifier, Group
from fourfold.analysis.contrast import Contrast
from fourfold.analysis.measure import Measure, tally
from fourfold.analysis.metrics import CELLS, MARGINS, headline_keys, measure
from fourfold.analysis.results import Results
from fourfold.stats.curve.comparison import unpaired_auc_difference
from fourfold.stats.curve.differences import Difference
from fourfold.stats.result import undefined
from fourfold.stats.table.metrics import METRICS


def has_auc(c: Classifier) -> bool:
    return bool(c.scored) and not c.settings.no_reference


def ungrouped(c: Classifier, groups: tuple[Group, ...]) -> int:
    return int(c.counts.total - sum(group.evaluation.counts.total for group in groups))


def _difference(a: Group, b: Group) -> Difference:
    if not (a.curve.has_both_classes and b.curve.has_both_classes):
        return Difference(*[undefined("a group has only one class")] * 2)
    return unpaired_auc_difference(a.curve, b.curve, a.evaluation.level, a.method)


def contrasts(c: Classifier, groups: tuple[Group, ...]) -> list[Contrast]:
    if not has_auc(c) or len(groups) < 2:
        return []
    pairs = {(a.name, b.name): _difference(a, b) for a, b in combinations(groups, 2)}
    return [Contrast("auc", "AUC", "index", "p_delong", pairs, c.settings.level, c.name)]


def measures(results: Results) -> list[Measure]:
    found = []
    for c in results.classifiers:
        keys = [*MARGINS, *CELLS, *(headline_keys(c.settings) if c.settings.no_reference else METRICS)]
        if has_auc(c):
            keys.append("auc")
        for grouping, groups in c.groups.items():
            found += [measure(c, key, group) for group in groups for key in keys]
            found.append(
                tally("n_ungrouped", f"Subjects in no group by {grouping.title}", ungrouped(c, groups), c.name)
            )
            found += [each for contrast in contrasts(c, groups) for each in contrast.measures()]
    return found
