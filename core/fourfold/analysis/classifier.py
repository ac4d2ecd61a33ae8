"""The results for one typed table or one column, with its subgroups."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from fourfold.project.design import Grouping
from fourfold.project.settings import Settings
from fourfold.sample.sample import Marker
from fourfold.stats.calibration.calibration import Calibration
from fourfold.stats.curve.auc import delong_interval
from fourfold.stats.curve.curve import Curve
from fourfold.stats.curve.cutoffs import FIXED, RULES, Cutoff
from fourfold.stats.resampling import bootstrap
from fourfold.stats.resampling.bootstrap import CurveReplicates, CutoffReplicates, Replicates
from fourfold.stats.result import Result, estimate, undefined
from fourfold.stats.table.counts import Counts
from fourfold.stats.table.evaluation import Evaluation, evaluate

RESAMPLING = "resampling…"
NOT_RESAMPLED = "no interval: resampling is off"


@dataclass(frozen=True)
class Group:
    name: str
    curve: Curve
    evaluation: Evaluation

    @cached_property
    def auc(self) -> Result:
        if not self.curve.has_both_classes:
            return undefined(f"the group has no {'negatives' if self.curve.positives.size else 'positives'}")
        return delong_interval(self.curve, self.evaluation.level)


@dataclass(frozen=True)
class Scored:
    """What a column has beyond its four counts. Slow parts are None until they have been computed."""

    marker: Marker
    curve: Curve
    cutoff: Cutoff
    group_curves: dict[Grouping, dict[str, Curve]] = field(default_factory=dict)
    calibration: Calibration | None = None
    partial_area: float | None = None
    replicates: CurveReplicates | None = None
    partial_replicates: Replicates | None = None
    cutoff_replicates: CutoffReplicates | None = None

    @property
    def data_driven(self) -> bool:
        return self.cutoff.request.kind != FIXED

    @property
    def sign(self) -> str:
        return "≥" if self.curve.sign > 0 else "≤"

    @property
    def next_score(self) -> float | None:
        """The next observed score short of the cut-off. Any value between the two gives the same table."""
        return self.curve.neighbour(self.cutoff.value, stricter=False)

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
    colour: int = 0
    indeterminate: tuple[int, int] = (0, 0)
    """Positive and negative subjects whose result was neither, who are not in `counts`."""

    @property
    def evaluation(self) -> Evaluation:
        return evaluate(self.counts, self.settings.level, self.settings.interval)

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
        if settings.auc_interval != "bootstrap":
            return delong_interval(scored.curve, settings.level, settings.auc_interval == "wald")
        if scored.replicates:
            return bootstrap.auc_interval(scored.curve, scored.replicates.auc, settings.level)
        return self._resampled(scored.curve.auc, None)

    def curve_figure(self, key: str) -> Result:
        """`average_precision` or `ks`."""
        assert self.scored
        replicates = self.scored.replicates
        return self._resampled(getattr(self.scored.curve, key), getattr(replicates, key) if replicates else None)

    def partial_auc(self) -> tuple[Result, Result] | None:
        """Raw and standardised."""
        scored, span = self.scored, self.settings.partial
        if not scored or not span or scored.partial_area is None:
            return None
        raw = self._resampled(scored.partial_area, scored.partial_replicates)
        value, lower, upper = (None if x is None else span.standardise(x) for x in (raw.value, raw.lower, raw.upper))
        below = "the curve is below the chance line here" if value is not None and value < 0.5 else ""
        return raw, Result(value, lower, upper, raw.method, raw.note or below)

    def cutoff_result(self) -> Result:
        assert self.scored
        value, replicates = self.scored.cutoff.value, self.scored.cutoff_replicates
        if self.scored.cutoff.request.kind not in RULES:
            return Result(value, note="no interval: no rule chose it")
        if replicates and replicates.usable:
            return estimate(value, replicates.cutoffs.limits(self.settings.level), replicates.cutoffs.method)
        return Result(value, note="no resample met the target") if replicates else self._resampled(value, None)

    def corrected(self, key: str) -> Result | None:
        """`sensitivity` or `specificity` less its optimism, for a rule's cut-off when resampling is on."""
        scored = self.scored
        if not scored or scored.cutoff.request.kind not in RULES or not self.settings.resamples:
            return None
        replicates, apparent = scored.cutoff_replicates, self.evaluation[key]
        if not replicates or not replicates.usable:
            return undefined("no resample met the target" if replicates else RESAMPLING)
        optimism = getattr(replicates, f"{key}_optimism")
        value, lower, upper = (x - optimism for x in (apparent.value, apparent.lower, apparent.upper))
        missed = self.settings.resamples - replicates.usable
        note = f"{missed:,} resamples could not meet the target" if missed else ""
        return estimate(value, (lower, upper), f"{apparent.method} less bootstrap optimism", (0, 1), note)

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
            found[grouping] = tuple(
                Group(prefix + name, curve, evaluate(curve.counts_at(cutoff).whole(), level, interval))
                for name, curve in curves.items()
            )
        return found
