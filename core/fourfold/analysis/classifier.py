"""The results for one typed table or one column, with its subgroups."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from fourfold.project.design import Grouping
from fourfold.project.look import Tint
from fourfold.project.settings import Settings
from fourfold.sample.sample import Marker
from fourfold.stats.calibration.calibration import Calibration
from fourfold.stats.curve.auc import AUC_INTERVALS, auc_interval, thin_range
from fourfold.stats.curve.curve import Curve
from fourfold.stats.curve.cutoff_limits import NO_METHOD, cutoff_interval
from fourfold.stats.curve.cutoffs import CHOSEN, RULES, TOP, Cutoff
from fourfold.stats.curve.points import WITH_CUTOFF, other_limits
from fourfold.stats.curve.steps import PartialRange
from fourfold.stats.curve.summaries import PRECISION_METHOD, precision_share
from fourfold.stats.dependence.evaluation import DependentEvaluation
from fourfold.stats.dependence.tallies import Tallies
from fourfold.stats.numeric import critical_z
from fourfold.stats.resampling import bootstrap
from fourfold.stats.resampling.bootstrap import CutoffReplicates, Replicates
from fourfold.stats.result import Limits, Result, estimate, undefined, widened, withheld
from fourfold.stats.table.counts import Counts
from fourfold.stats.table.evaluation import TESTS, Evaluation, evaluate
from fourfold.stats.table.metrics import ALL_METRICS
from fourfold.stats.table.proportions import Share

RATES = ("sensitivity", "specificity")
RESAMPLING = "resampling…"
COMPUTING = "computing…"
CHOSEN_HERE = "a test does not hold at a cut-off that was chosen on the same data"
NOT_RESAMPLED = "no interval: resampling is off"


def evaluation_at(curve: Curve, cutoff: float, tallies: Tallies | None, level: float, interval: str) -> Evaluation:
    """Rows that are not independent have no intervals until their `tallies` have been made."""
    if not curve.dependence:
        return evaluate(curve.table_at(cutoff), level, interval)
    reason = curve.shortage or ("" if tallies else COMPUTING)
    return DependentEvaluation(curve.table_at(cutoff), level, interval, tallies, reason)


@dataclass(frozen=True)
class Group:
    name: str
    curve: Curve
    evaluation: Evaluation
    method: str
    """Of the AUC's interval. Groups are not resampled."""

    @cached_property
    def auc(self) -> Result:
        if not self.curve.has_both_classes:
            return undefined(f"the group has no {'negatives' if self.curve.positives.size else 'positives'}")
        return auc_interval(self.curve, self.evaluation.level, "logit" if self.method == "bootstrap" else self.method)


@dataclass(frozen=True)
class Scored:
    """What a column has beyond its four counts. Slow parts are None until they have been computed."""

    marker: Marker
    curve: Curve
    cutoff: Cutoff
    group_curves: dict[Grouping, dict[str, Curve]] = field(default_factory=dict)
    calibration: Calibration | None = None
    sample_calibration: Calibration | None = None
    """At the sample's own prevalence, when another has been entered."""
    precision: Share | None = None
    """Average precision at the entered prevalence."""
    partial: Share | None = None
    """The partial area over the width of its range."""
    replicates: Replicates | None = None
    partial_replicates: Replicates | None = None
    cutoff_replicates: CutoffReplicates | None = None
    tallies: Tallies | None = None
    """Of the four cells, where the rows are not independent."""
    group_tallies: dict[Grouping, dict[str, Tallies]] = field(default_factory=dict)
    fold_curves: dict[str, Curve] = field(default_factory=dict)
    chosen_on: Curve | None = None
    """The development rows' curve, where a rule chose the cut-off on those."""
    zones: tuple[Cutoff, Cutoff] | None = None
    """The rule-out cut-off and the rule-in one."""
    zones_chosen_here: bool = False
    bands: tuple[float, ...] | None = None
    """Their edges, in ascending order."""

    @property
    def by_rule(self) -> bool:
        """Whether a rule chose the cut-off on these very rows."""
        return self.cutoff.request.kind in RULES and not self.chosen_on

    @property
    def data_driven(self) -> bool:
        return self.by_rule or self.cutoff.request.kind == CHOSEN

    @property
    def source(self) -> Curve:
        """The curve whose scores the cut-off was found among."""
        return self.chosen_on or self.curve

    @property
    def sign(self) -> str:
        return "≥" if self.curve.sign > 0 else "≤"

    def sign_of(self, cutoff: Cutoff) -> str:
        """As the user wrote it."""
        return {"≥": ">", "≤": "<"}[self.sign] if cutoff.request.strict else self.sign

    @property
    def next_score(self) -> float | None:
        """The next observed score short of the cut-off. Any value between the two gives the same table."""
        return self.source.neighbour(self.cutoff.value, stricter=False)

    @property
    def in_unit_range(self) -> bool:
        """Whether the scores could be probabilities of being positive."""
        marker, classes = self.marker, (self.curve.positives.values, self.curve.negatives.values)
        measured = marker.below is None and marker.above is None and not (marker.predicted or marker.categories)
        return measured and self.curve.sign > 0 and all(values[0] >= 0 and values[-1] <= 1 for values in classes)


@dataclass(frozen=True)
class Classifier:
    """`index` is its place among the tables or the columns. `column` is None for a typed table."""

    index: int
    name: str
    counts: Counts
    settings: Settings
    column: Scored | None = None
    colour: int | Tint = 0
    indeterminate: tuple[float, float] = (0, 0)
    """Positive and negative subjects whose result was neither, who are not in `counts`."""

    def _evaluated(self, interval: str) -> Evaluation:
        if not (column := self.column):
            return evaluate(self.counts, self.settings.level, interval)
        return evaluation_at(column.curve, column.cutoff.value, column.tallies, self.settings.level, interval)

    @cached_property
    def evaluation(self) -> Evaluation:
        return self._evaluated(self.settings.interval)

    @property
    def shortage(self) -> str:
        """Why it has no interval or test, or the empty text."""
        return self.column.curve.shortage if self.column else ""

    @property
    def is_dependent(self) -> bool:
        return bool(self.column and self.column.curve.dependence)

    @property
    def is_tuned(self) -> bool:
        """Whether its cut-off, or that of a classifier that it follows, was chosen on the rows that judge it."""
        return bool(self.column and self.column.data_driven)

    @property
    def is_weighted(self) -> bool:
        return bool(self.column and self.column.curve.unit)

    @property
    def id(self) -> str:
        """Its column, or its typed name."""
        return self.column.marker.name if self.column else self.name

    @property
    def prevalence(self) -> float:
        """The share of positives in the sample."""
        return float(self.counts.positives / self.counts.total)

    @property
    def scored(self) -> Scored | None:
        """The column, if it holds scores rather than predicted labels."""
        return self.column if self.column and not self.column.marker.predicted else None

    def _resampled(self, value: float, replicates: Replicates | None) -> Result:
        if replicates:
            return replicates.result(value, self.settings.level)
        return Result(value, note=RESAMPLING if self.settings.resamples else NOT_RESAMPLED)

    @cached_property
    def auc(self) -> Result:
        """Without scores this is the area under one point, which equals balanced accuracy."""
        scored, settings = self.scored, self.settings
        if not scored:
            single = self.evaluation["balanced_accuracy"]
            note = single.note or "single-point figure: it equals balanced accuracy"
            return Result(single.value, single.lower, single.upper, single.method, note)
        if settings.auc_interval != "bootstrap" or self.shortage:
            return auc_interval(scored.curve, settings.level, settings.auc_interval)
        if scored.replicates:
            return bootstrap.auc_interval(scored.curve, scored.replicates, settings.level)
        return self._resampled(scored.curve.auc, None)

    def average_precision(self, at_prevalence: bool = False) -> Result:
        assert self.scored
        share = self.scored.precision if at_prevalence else precision_share(self.scored.curve)
        method = AUC_INTERVALS["wilson"] if self.is_dependent else PRECISION_METHOD
        return withheld(share.result(self.settings.level, method), self.shortage) if share else undefined(COMPUTING)

    def _partial_area(self, scored: Scored, share: Share, span: PartialRange) -> Result:
        area = share.value * span.width
        if self.settings.auc_interval == "bootstrap" and not self.shortage:
            return self._resampled(area, scored.partial_replicates)
        if thin := thin_range(scored.curve, span):
            return Result(area, note=thin)
        below, above = share.reach(critical_z(self.settings.level))
        return estimate(
            area, (area - below * span.width, area + above * span.width), AUC_INTERVALS["wilson"], (0, span.width)
        )

    def partial_auc(self) -> tuple[Result, Result] | None:
        """Raw and standardised."""
        scored, span = self.scored, self.settings.partial
        if not scored or not span or not scored.partial:
            return None
        raw = self._partial_area(scored, scored.partial, span)
        value, lower, upper = (None if x is None else span.standardise(x) for x in (raw.value, raw.lower, raw.upper))
        below = "the curve is below the chance line here" if value is not None and value < 0.5 else ""
        return raw, Result(value, lower, upper, raw.method, raw.note or below)

    def cutoff_result(self) -> Result:
        assert self.scored
        if self.scored.cutoff.request.kind == TOP:
            return Result(self.scored.cutoff.value, note=NO_METHOD)
        if self.scored.cutoff.request.kind not in RULES:
            return Result(self.scored.cutoff.request.number, note="no interval: no rule chose it")
        return cutoff_interval(self.scored.source, self.scored.cutoff, self.settings.level)

    @cached_property
    def _cautious(self) -> Evaluation | None:
        """Of the table with its optimism taken out in full, once resampling has found it."""
        replicates = self.scored and self.scored.cutoff_replicates
        if not self.scored or not replicates or not replicates.usable:
            return None
        return self.evaluation.with_counts(replicates.cautious(self.counts, self.scored.curve.effective_sizes))

    @property
    def _is_corrected(self) -> bool:
        scored, settings = self.scored, self.settings
        return bool(
            scored and scored.by_rule and settings.resamples and not settings.no_reference and not self.shortage
        )

    def _across_cutoffs(self, scored: Scored, key: str) -> Limits:
        """Under a target for one rate, a metric's values with the other rate at each of its limits."""
        request, n = scored.cutoff.request, self.counts
        rates = np.array(other_limits(scored.curve, request.kind, request.number, self.settings.level))
        if request.kind == "specificity":
            tables = Counts(rates * n.positives, (1 - rates) * n.positives, n.fp, n.tn)
        else:
            tables = Counts(n.tp, n.fn, (1 - rates) * n.negatives, rates * n.negatives)
        values = ALL_METRICS[key].values(tables)
        return (None, None) if np.isnan(values).any() else (values.min(), values.max())

    def metric(self, key: str) -> Result:
        """A metric or a test of the table, allowing for a cut-off that these data chose."""
        if self.is_tuned and key in TESTS:
            return undefined(CHOSEN_HERE)
        if not self.scored or not self.scored.data_driven:
            return self.evaluation[key]
        request, found = self.scored.cutoff.request, self.evaluation[key]
        if request.kind in RATES and key in (*RATES, "lr_positive", "lr_negative") and key != request.kind:
            found = widened(found, self._across_cutoffs(self.scored, key), WITH_CUTOFF)
        if key == request.kind and self._is_corrected:
            # A high target puts the rate so near 100% that only the exact interval reaches far enough.
            exact = self._evaluated("clopper-pearson")[key]
            found = widened(found, (exact.lower, exact.upper), exact.method)
        if not self._is_corrected or key == "prevalence" or found.value is None:
            return found
        if not self.scored.cutoff_replicates:
            return Result(found.value, note=RESAMPLING)
        other = self._cautious[key] if self._cautious else found
        return widened(found, (other.lower, other.upper), f"{found.method}, widened for optimism")

    def corrected(self, key: str) -> Result | None:
        """`sensitivity` or `specificity` less its optimism, for a rule's cut-off when resampling is on."""
        if not self.scored or not self._is_corrected:
            return None
        replicates, observed = self.scored.cutoff_replicates, self.metric(key)
        if not replicates or not replicates.usable:
            return undefined("no resample met the target" if replicates else RESAMPLING)
        value = observed.value - getattr(replicates, f"{key}_optimism")
        missed = self.settings.resamples - replicates.usable
        note = f"{missed:,} resamples could not meet the target" if missed else ""
        if observed.lower is None:
            return Result(value, note=observed.note)
        return estimate(value, (observed.lower, observed.upper), observed.method, (0, 1), note)

    @cached_property
    def groups(self) -> dict[Grouping, tuple[Group, ...]]:
        """Each subgroup at the common cut-off. Where two groupings share a name, each of theirs says its column."""
        if not self.column:
            return {}
        cutoff, level, interval = self.column.cutoff.value, self.settings.level, self.settings.interval
        uses = Counter(name for curves in self.column.group_curves.values() for name in curves)
        found = {}
        for grouping, curves in self.column.group_curves.items():
            prefix = f"{grouping.column}: " if any(uses[name] > 1 for name in curves) else ""
            tallies = self.column.group_tallies.get(grouping, {})
            found[grouping] = tuple(
                Group(
                    prefix + name,
                    curve,
                    evaluation_at(curve, cutoff, tallies.get(name), level, interval),
                    self.settings.auc_interval,
                )
                for name, curve in curves.items()
            )
        return found
