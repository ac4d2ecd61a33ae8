"""From a project to its results.

`analyse` is quick enough for every keystroke: it uses the slow results that are in the store and lists the rest as
pending tasks. `finish` runs them all.
"""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from fourfold.analysis import curves
from fourfold.analysis.cache import Requests, Store
from fourfold.analysis.classifier import Classifier, Scored
from fourfold.analysis.results import CUTOFF, Results
from fourfold.analysis.typed import of_counts, unfinished
from fourfold.errors import InputError
from fourfold.parallel import Progress, unwatched
from fourfold.project.parsing import parse_cutoff
from fourfold.project.project import Project
from fourfold.project.settings import Settings
from fourfold.sample.ratings import rating_sample
from fourfold.sample.sample import Groups, Marker, Sample
from fourfold.stats.calibration.calibration import calibrate
from fourfold.stats.curve.auc import partial_share
from fourfold.stats.curve.cutoffs import FIXED, RULES, Cutoff, Request, choose
from fourfold.stats.curve.summaries import precision_share
from fourfold.stats.resampling import bootstrap

# Up to this many scores, everything but resampling takes a few milliseconds.
INLINE_SCORES = 20_000


def _check_limits(marker: Marker, cutoff: float) -> None:
    """Refuses a cut-off beyond a detection limit, where `<x` could fall on either side of it."""
    for limit, side, sign in ((marker.below, -1, "<"), (marker.above, 1, ">")):
        if limit is not None and side * cutoff > side * math.nextafter(limit, side * math.inf):
            raise InputError(
                f"Values written {sign}{limit:g} could lie on either side of a cut-off of {cutoff:g}. "
                f"Choose a cut-off within the measured range.",
            )


def _estimates(
    column: Scored, own: Hashable, settings: Settings, requests: Requests, calibrated: bool
) -> dict[str, Any]:
    """Fields of `Scored` that take a pass over the curve."""
    curve, prevalence, span, found = column.curve, settings.prevalence, settings.partial, {}

    def ask(compute: Callable[..., Any], *arguments: Hashable) -> Any:
        return requests.get((compute, own, arguments), "estimating", lambda _: compute(curve, *arguments))

    if calibrated:
        found["calibration"] = ask(calibrate, prevalence, settings.bins)
        found["sample_calibration"] = ask(calibrate, None, settings.bins) if prevalence else None
    if prevalence:
        found["precision"] = ask(precision_share, prevalence)
    if span:
        found["partial"] = ask(partial_share, span)
    return found


def _replicates(column: Scored, own: Hashable, settings: Settings, requests: Requests) -> dict[str, Any]:
    plan, found = bootstrap.Plan(settings.resamples, settings.seed), {}

    def ask(resample: Callable[..., Any], *arguments: Hashable) -> Any:
        return requests.get((resample, own, arguments), "resampling", partial(resample, column.curve, *arguments))

    if column.cutoff.request.kind in RULES:
        found["cutoff_replicates"] = ask(bootstrap.resample_cutoff, column.cutoff, plan)
    if settings.auc_interval == "bootstrap":
        found["replicates"] = ask(bootstrap.resample_auc, plan)
        found["partial_replicates"] = (
            ask(bootstrap.resample_partial, settings.partial, plan) if settings.partial else None
        )
    return found


def _column(
    sample: Sample, groups: Sequence[Groups], project: Project, index: int, requests: Requests
) -> Scored | None:
    marker, options, settings, get = sample.markers[index], project.options[index], project.settings, requests.get
    lower = options.lower and not marker.predicted
    own = index, lower
    curve = get(("curve", own), "sorting", lambda _: curves.whole_curve(sample, index, lower))
    request = Request(FIXED, 1.0) if marker.predicted else parse_cutoff(project.cutoff_of(index), settings.prevalence)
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
    by_group = {
        each.grouping: get(
            ("group curves", own, each.grouping), "estimating", partial(curves.group_curves, sample, each, index, lower)
        )
        for each in groups
    }
    slow: dict[str, Any] = {
        "group_curves": {grouping: found for grouping, found in by_group.items() if found is not None}
    }
    if not marker.predicted and not settings.no_reference:
        slow |= _estimates(column, own, settings, requests, options.probabilities and column.in_unit_range)
        slow |= _replicates(column, own, settings, requests) if settings.resamples else {}
    return replace(column, **slow)


def _compared(results: Results, sample: Sample, columns: list[Scored], requests: Requests) -> Results:
    signs, cutoffs = tuple(c.curve.sign for c in columns), tuple(c.cutoff.value for c in columns)
    ranked = {index: column.curve for index, column in enumerate(columns) if not column.marker.predicted}
    tested = len(ranked) > 1 and not results.settings.no_reference
    settings = results.settings
    asked = curves.Asked(settings.level, settings.prevalence, settings.partial, results.matched_specificity)
    return replace(
        results,
        overlaps=requests.get(
            ("overlaps", signs, cutoffs), "estimating", lambda _: curves.overlaps(sample, signs, cutoffs)
        ),
        areas=requests.get(("areas", signs), "estimating", partial(curves.paired_areas, sample, ranked))
        if tested
        else None,
        rankings=requests.get(("rankings", signs, asked), "estimating", partial(curves.rankings, sample, ranked, asked))
        if tested
        else None,
    )


def _evaluated(results: Results, requests: Requests) -> Results:
    """With the classifiers of its sample, once they are all sorted."""
    project, sample, columns = results.project, results.sample, []
    assert sample
    for index, marker in enumerate(sample.markers):
        try:
            columns.append(_column(sample, results.groups, project, index, requests))
        except InputError as error:
            return replace(results, problem=error.afresh(f"{marker.name}: " if len(sample.markers) > 1 else "", CUTOFF))
    if len(ready := [column for column in columns if column]) == len(columns):
        classifiers = tuple(
            Classifier(
                index,
                c.marker.name,
                c.curve.counts_at(c.cutoff.value).whole(),
                project.settings,
                c,
                options.colour,
                c.marker.indeterminate,
            )
            for index, (c, options) in enumerate(zip(ready, project.options, strict=True))
        )
        results = replace(results, classifiers=classifiers)
        if len(ready) > 1:
            results = _compared(results, sample, ready, requests)
        requests.forget_unused(bulky=("curve", "groups", "group curves"))
    return replace(results, pending=requests.pending)


def _of_ratings(project: Project, store: Store) -> Results:
    if not (sample := rating_sample(project.ratings, project.typed_classes)):
        return unfinished(project)
    return _evaluated(Results(project, sample=sample), Requests(store.shelf(project.source, sample), inline=True))


def _of_file(project: Project, store: Store) -> Results:
    if not (frame := project.frame):
        return Results(project)
    # Imported here, since typed counts should not wait for Arrow to load.
    from fourfold.sample import derive, groups

    design = project.design
    requests = Requests(store.shelf(project.source, (frame, design.selection)), inline=False)
    requests.inline = (
        frame.holds(derive.wanted_for(design)) and len(frame.rows) * max(len(design.classifiers), 1) <= INLINE_SCORES
    )
    found = requests.get(("sample",), "reading", partial(derive.derive, frame, design.selection))
    if found is None:
        return Results(project, pending=requests.pending)
    results = Results(project, problem=found.problem, sample=found.sample, labels=found.labels)
    if not found.sample:
        return results
    divided = []
    for grouping in design.groupings:
        divide = partial(groups.divide, frame, design, found.sample, grouping)
        try:
            divided.append(
                requests.get(
                    ("groups", grouping), "estimating", divide, slow=not frame.holds(groups.wanted_for(grouping))
                )
            )
        except InputError as error:
            return replace(results, problem=error)
    return _evaluated(replace(results, groups=tuple(filter(None, divided))), requests)


def analyse(project: Project, store: Store) -> Results:
    if project.source == "counts":
        return of_counts(project, store)
    return _of_ratings(project, store) if project.source == "ratings" else _of_file(project, store)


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
