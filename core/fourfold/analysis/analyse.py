"""From a project to its results.

`analyse` is quick enough for every keystroke: it uses the slow results that are in the store and lists the rest as
pending tasks. `finish` runs them all.
"""

import math
from dataclasses import replace

import numpy as np

from fourfold.analysis.cache import Requests, Store
from fourfold.analysis.classifier import Classifier, Scored
from fourfold.analysis.results import Pair, Results
from fourfold.errors import InputError
from fourfold.parallel import Progress, in_parallel, unwatched
from fourfold.project.parsing import parse_cutoff
from fourfold.project.project import Options, Project, Settings
from fourfold.sample.dataset import Dataset, Marker
from fourfold.stats.calibration.calibration import calibrate
from fourfold.stats.curve.comparison import Agreement, agreements, paired_variances
from fourfold.stats.curve.curve import Curve
from fourfold.stats.curve.cutoffs import FIXED, RULES, Cutoff, Request, choose
from fourfold.stats.resampling import bootstrap

# Up to this many scores, everything but resampling takes a few milliseconds.
INLINE_SCORES = 20_000


def _sorted(scores: tuple[np.ndarray, np.ndarray], weights: tuple[np.ndarray, np.ndarray] | None, lower: bool) -> Curve:
    """A curve with the figures that every view needs already computed, so that reading them never stalls."""
    curve = Curve.of(scores, weights, lower)
    if curve.has_both_classes:
        _ = curve.auc, curve.outline
        figures = ("auc_variance", "average_precision", "ks", "mann_whitney")
        in_parallel(lambda name: getattr(curve, name), figures, curve.rows)
    return curve


def _group_curves(data: Dataset, index: int, lower: bool, progress: Progress) -> tuple[tuple[str, Curve], ...]:
    assert data.groups is not None
    count = len(data.about.groups)

    def parts(side: slice) -> tuple[list[np.ndarray], list[np.ndarray] | None]:
        assert data.groups is not None
        order = np.argsort(data.groups[side], kind="stable")
        starts = data.groups[side][order].searchsorted(np.arange(count, dtype=np.int8))
        weights = None if data.weights is None else np.split(data.weights[side][order], starts)[1:]
        return np.split(data.scores[index][side][order], starts)[1:], weights

    (high, high_weights), (low, low_weights) = in_parallel(
        parts, (slice(data.split), slice(data.split, None)), len(data.rows)
    )

    def curve(g: int) -> Curve:
        return _sorted(
            (high[g], low[g]), (high_weights[g], low_weights[g]) if high_weights and low_weights else None, lower
        )

    curves = in_parallel(curve, range(count), len(data.rows), progress)
    return tuple((name, curve) for name, curve in zip(data.about.groups, curves, strict=True) if curve.rows)


def _check_limits(marker: Marker, cutoff: float) -> None:
    """Refuses a cut-off beyond a detection limit, where `<x` could fall on either side of it."""
    for limit, side, sign in ((marker.below, -1, "<"), (marker.above, 1, ">")):
        if limit is not None and side * cutoff > side * math.nextafter(limit, side * math.inf):
            raise InputError(
                f"Values written {sign}{limit:g} could lie on either side of a cut-off of {cutoff:g}. "
                f"Choose a cut-off within the measured range.",
            )


def _column(data: Dataset, index: int, options: Options, settings: Settings, requests: Requests) -> Scored | None:
    marker, lower, get = data.about.markers[index], options.lower, requests.get
    own = index, lower
    curve = get(
        ("curve", own), "sorting", lambda _: _sorted(data.by_class(data.scores[index]), data.class_weights, lower)
    )
    request = Request(FIXED, 1.0) if marker.predicted else parse_cutoff(options.cutoff, settings.prevalence)
    if curve is None:
        return None
    if request.kind in RULES:
        cutoff = get(("rule", own, request), "sorting", lambda _: choose(curve, request))
        if cutoff is None:
            return None
    else:
        _check_limits(marker, request.number)
        cutoff = Cutoff(request.number, request)
    column = Scored(marker, curve, cutoff)
    slow = {}
    if data.groups is not None:
        slow["group_curves"] = get(("groups", own), "estimating", lambda p: _group_curves(data, index, lower, p))
    if not marker.predicted and not settings.no_reference:
        plan, span = bootstrap.Plan(settings.resamples, settings.seed), settings.partial
        if options.probabilities and column.in_unit_range:
            slow["calibration"] = get(("calibration", own), "estimating", lambda _: calibrate(curve))
        if span:
            slow["partial_area"] = get(
                ("area", own, span), "estimating", lambda _: float(curve.steps.partial_auc(span))
            )
        if plan.resamples:
            slow["replicates"] = get(
                ("band", own, plan), "resampling", lambda p: bootstrap.resample_curve(curve, plan, p)
            )
        if plan.resamples and request.kind in RULES:
            slow["cutoff_replicates"] = get(
                ("optimism", own, request, plan),
                "resampling",
                lambda p: bootstrap.resample_cutoff(curve, cutoff, plan, p),
            )
        if plan.resamples and span:
            slow["partial_replicates"] = get(
                ("partial", own, span, plan), "resampling", lambda p: bootstrap.resample_partial(curve, span, plan, p)
            )
    return replace(column, **slow)


def _compared(results: Results, data: Dataset, columns: list[Scored], requests: Requests) -> Results:
    signs, cutoffs = tuple(c.curve.sign for c in columns), tuple(c.cutoff.value for c in columns)
    scores, weights = [data.by_class(values) for values in data.scores], data.class_weights
    ranked = [index for index, column in enumerate(columns) if not column.marker.predicted]

    def variances(progress: Progress) -> dict[Pair, float]:
        found = paired_variances([columns[i].curve for i in ranked], [scores[i] for i in ranked], weights, progress)
        return {(ranked[a], ranked[b]): variance for (a, b), variance in found.items()}

    def overlaps(_: Progress) -> tuple[dict[Pair, Agreement], ...]:
        return tuple(
            agreements([s[side] for s in scores], signs, cutoffs, weights and weights[side]) for side in (0, 1)
        )

    tested = len(ranked) > 1 and not results.settings.no_reference
    return replace(
        results,
        overlaps=requests.get(("overlaps", signs, cutoffs), "estimating", overlaps),
        variances=requests.get(("variances", signs), "estimating", variances) if tested else None,
    )


def _typed(project: Project) -> Results:
    """The finished tables, provided that the one in focus is among them."""
    counts = [table.counts() for table in project.tables]
    if not counts[project.current]:
        return Results(project)
    names = [table.name.strip() or "Test" for table in project.tables]
    return Results(
        project,
        tuple(
            Classifier(i, name if names.count(name) == 1 else f"{name} ({i + 1})", table, project.settings)
            for i, (name, table) in enumerate(zip(names, counts, strict=True))
            if table
        ),
    )


def analyse(project: Project, store: Store) -> Results:
    if project.source == "counts":
        return _typed(project)
    if not (data := project.data):
        return Results(project)
    small = len(data.rows) * len(data.scores) <= INLINE_SCORES
    requests = Requests(store.results(project.source, data), inline=small)
    columns = []
    for index, options in enumerate(project.options):
        try:
            columns.append(_column(data, index, options, project.settings, requests))
        except InputError as error:
            name = f"{data.about.markers[index].name}: " if len(data.scores) > 1 else ""
            return Results(project, problem=InputError(f"{name}{error}"), data=data)
    results = Results(project, data=data)
    if len(ready := [column for column in columns if column]) == len(columns):
        classifiers = tuple(
            Classifier(index, c.marker.name, c.curve.counts_at(c.cutoff.value).whole(), project.settings, c)
            for index, c in enumerate(ready)
        )
        results = replace(results, classifiers=classifiers)
        if len(ready) > 1:
            results = _compared(results, data, ready, requests)
        requests.forget_unused(bulky=("curve", "groups"))
    stages = ["sorting", "estimating", "resampling"]
    return replace(results, pending=tuple(sorted(requests.pending, key=lambda task: stages.index(task.stage))))


def finish(project: Project, store: Store | None = None, progress: Progress = unwatched) -> Results:
    """The complete analysis, or the reason that there can be none."""
    store = store or Store()
    while (results := analyse(project, store)).pending:
        for done, task in enumerate(results.pending):
            task.run(lambda part: progress((done + part) / len(results.pending)))  # noqa: B023
            progress((done + 1) / len(results.pending))
    if not results.classifiers:
        raise results.problem or InputError("There is nothing to report yet. Complete the counts or open a file.")
    return results
