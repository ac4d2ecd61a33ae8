"""From a project to its results.

`analyse` is quick enough for every keystroke: it uses the slow results that are in the store and lists the rest as
pending tasks. `finish` runs them all.
"""

import math
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from typing import Any

from fourfold.analysis import curves, subgroups, zones
from fourfold.analysis.cache import Requests, Store
from fourfold.analysis.classifier import Classifier, Scored
from fourfold.analysis.results import CUTOFF, Results
from fourfold.analysis.typed import of_counts, unfinished
from fourfold.errors import InputError
from fourfold.parallel import Progress, unwatched
from fourfold.project.design import Combination, Grain, Grouping
from fourfold.project.parsing import parse_bands, request_for
from fourfold.project.project import Project
from fourfold.project.settings import Settings
from fourfold.sample.ratings import rating_sample
from fourfold.sample.sample import Groups, Marker, Sample
from fourfold.sentences import distinct
from fourfold.stats.calibration.calibration import calibrate
from fourfold.stats.curve.auc import partial_share
from fourfold.stats.curve.curve import Curve
from fourfold.stats.curve.cutoffs import CHOSEN, RULES, Cutoff, choose
from fourfold.stats.curve.summaries import precision_share
from fourfold.stats.dependence.tallies import Tallies
from fourfold.stats.resampling import bootstrap

# Up to this many scores, everything but resampling takes a few milliseconds.
INLINE_SCORES = 20_000
# However few its rows, a classifier takes as long as this many scores.
LEAST_WORK = 4000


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

    if column.by_rule:
        found["cutoff_replicates"] = ask(bootstrap.resample_cutoff, column.cutoff, plan)
    if settings.auc_interval == "bootstrap":
        found["replicates"] = ask(bootstrap.resample_auc, plan)
        found["partial_replicates"] = (
            ask(bootstrap.resample_partial, settings.partial, plan) if settings.partial else None
        )
    return found


def _cutoff(results: Results, index: int, curve: Curve, text: str, requests: Requests) -> Cutoff | None:
    """A rule is applied to the development rows, if there are any."""
    assert results.sample
    request = request_for(text, results.settings.prevalence, results.settings.payoff)
    if request.sign == -curve.sign:
        way = "lower" if curve.sign < 0 else "higher"
        raise InputError(f'The cut-off "{text}" points the wrong way, since {way} scores mean positive.')
    if not request.is_fitted:
        _check_limits(results.sample.markers[index], request.value)
        return Cutoff(request.value, request)
    if not (source := _fitted_on(results, index) if results.development else curve):
        return None
    found: Cutoff | None = requests.get(
        ("rule", index, curve.sign, request), "sorting", lambda _: choose(source, request)
    )
    return found


def _fitted_on(results: Results, index: int) -> Curve | None:
    """The development rows' curve."""
    classifiers = results.development.classifiers if results.development else ()
    return column.curve if classifiers and (column := classifiers[index].column) else None


def _with_zones(results: Results, index: int, column: Scored, requests: Requests) -> Scored | None:
    options, curve = results.project.options[index], column.curve
    if options.bands:
        edges = parse_bands(options.bands) or zones.quartile_edges(_fitted_on(results, index) or curve)
        for edge in edges:
            _check_limits(column.marker, edge)
        column = replace(column, bands=edges)
    if not options.zones:
        return column
    low, high = (_cutoff(results, index, curve, text, requests) for text in options.zones)
    if not low or not high:
        return None
    zones.refuse_crossed(column, low, high)
    kinds = {low.request.kind, high.request.kind}
    return replace(
        column,
        zones=(low, high),
        zones_chosen_here=CHOSEN in kinds or bool(kinds & set(RULES) and not results.development),
    )


def _in_parts(results: Results, index: int, column: Scored, requests: Requests) -> Scored:
    """With the curves of its groups and folds, and where the rows are not independent, the tallies of its cells."""
    sample, sign, cutoff = results.sample, column.curve.sign, column.cutoff.value
    assert sample

    def divided(groups: Groups) -> dict[str, Curve] | None:
        compute = partial(curves.group_curves, sample, groups, index, sign < 0)
        found: dict[str, Curve] | None = requests.get(
            ("group curves", index, sign, groups.grouping), "estimating", compute
        )
        return found

    def tallied(part: Hashable, own: dict[str, Curve]) -> dict[str, Tallies]:
        def compute(_: Progress) -> dict[str, Tallies]:
            return dict(zip(own, curves.cell_tallies(sample, index, list(own.values()), cutoff), strict=True))

        if not sample.is_dependent or not own:
            return {}
        return requests.get(("tallies", index, sign, cutoff, part), "estimating", compute) or {}

    by_group = {each.grouping: found for each in results.groups if (found := divided(each)) is not None}
    return replace(
        column,
        tallies=tallied(None, {"": column.curve}).get(""),
        group_curves=by_group,
        group_tallies={grouping: tallied(grouping, own) for grouping, own in by_group.items()},
        fold_curves=(results.folds and divided(results.folds)) or {},
    )


def _column(results: Results, index: int, requests: Requests, call: str) -> Scored | None:
    """`call` is the cut-off of a classifier that has only calls, which are held as 1 and 0."""
    sample, options, settings = results.sample, results.project.options[index], results.settings
    assert sample
    marker = sample.markers[index]
    own = index, options.lower and not marker.predicted
    if (curve := requests.get(("curve", own), "sorting", lambda _: curves.whole_curve(sample, *own))) is None:
        return None
    if not (cutoff := _cutoff(results, index, curve, call or results.project.cutoff_of(index), requests)):
        return None
    chosen_on = _fitted_on(results, index) if cutoff.request.is_fitted else None
    column = _in_parts(results, index, Scored(marker, curve, cutoff, chosen_on=chosen_on), requests)
    if marker.predicted or settings.no_reference:
        return column
    calibrated = options.probabilities and column.in_unit_range and "probabilities" not in results.skipped
    slow = _estimates(column, own, settings, requests, calibrated)
    if settings.resamples and not curve.shortage:
        slow |= _replicates(column, own, settings, requests)
    return _with_zones(results, index, replace(column, **slow), requests)


def _compared(results: Results, sample: Sample, columns: list[Scored], requests: Requests) -> Results:
    joint = results.project.design.joint_calls
    signs, cutoffs = tuple(c.curve.sign for c in columns), tuple(c.cutoff.value for c in columns)
    ranked = {index: column.curve for index, column in enumerate(columns) if not column.marker.predicted}
    tested = len(ranked) > 1 and not results.settings.no_reference
    settings = results.settings
    asked = curves.Asked(settings.level, settings.prevalence, settings.partial, results.matched_specificity)
    if sample.is_dependent:
        rates = partial(curves.paired_rates, sample, signs, cutoffs, settings.level)
        results = replace(
            results, rates=requests.get(("rates", joint, signs, cutoffs, settings.level), "estimating", rates)
        )
    else:
        overlaps = requests.get(
            ("overlaps", joint, signs, cutoffs), "estimating", lambda _: curves.overlaps(sample, signs, cutoffs)
        )
        results = replace(results, overlaps=overlaps)
    return replace(
        results,
        areas=requests.get(("areas", signs[: len(ranked)]), "estimating", partial(curves.paired_areas, sample, ranked))
        if tested
        else None,
        rankings=requests.get(
            ("rankings", signs[: len(ranked)], asked), "estimating", partial(curves.rankings, sample, ranked, asked)
        )
        if tested
        else None,
    )


def _with_group_contrasts(results: Results, requests: Requests) -> Results:
    found = {}
    for c in results.classifiers:
        for grouping in subgroups.slow_to_compare(c):
            assert c.column
            key = (
                "group contrasts",
                c.index,
                c.name,
                c.column.curve.sign,
                c.column.cutoff.value,
                c.counts,
                tuple(c.groups),
                grouping,
                c.settings,
            )
            compute = partial(subgroups.compare, c, c.groups[grouping])
            found[c.index, grouping] = requests.get(key, "estimating", compute, slow=True) or []
    return replace(results, group_contrasts=found)


def _joint_column(
    results: Results, joint: Combination, columns: list[Scored], requests: Requests
) -> tuple[Results, Scored | None]:
    """The results gain its calls as one more column of their sample."""
    from fourfold.sample.combining import with_joint_call

    sample, members = results.sample, [results.project.design.classifiers.index(name) for name in joint.members]
    assert sample
    cutoffs = tuple((column.curve.sign, column.cutoff.value) for column in columns)
    requests = requests.apart((results.project.design.joint_calls, cutoffs))

    def extend(_: Progress) -> Sample:
        return with_joint_call(sample, joint, members, [~curves.missed(sample, at, *cutoffs[at]) for at in members])

    if not (extended := requests.get(("joint calls", joint), "sorting", extend)):
        return results, None
    results, tuned = replace(results, sample=extended), any(columns[at].data_driven for at in members)
    return results, _column(results, len(columns), requests, f"{CHOSEN}:1" if tuned else "1")


def _classified(results: Results, requests: Requests) -> Results:
    """With the classifiers of its sample, once they are all sorted."""
    project, sample, found = results.project, results.sample, []
    assert sample
    for index, marker in enumerate(sample.markers):
        try:
            found.append(_column(results, index, requests, "1" if marker.predicted else ""))
        except InputError as error:
            return replace(results, problem=error.afresh(f"{marker.name}: " if len(sample.markers) > 1 else "", CUTOFF))
    if len(columns := [column for column in found if column]) < len(found):
        return results
    for joint in project.design.joint_calls if sample.origin else ():
        try:
            results, column = _joint_column(results, joint, columns, requests)
        except InputError as error:
            return replace(results, problem=error)
        if not column:
            return results
        columns.append(column)
    classifiers, names = [], distinct([project.look.name(c.marker.name) for c in columns])
    for index, (c, name, options) in enumerate(zip(columns, names, project.options, strict=True)):
        counts, colour = c.curve.table_at(c.cutoff.value), project.look.colour(c.marker.name, options.colour)
        classifiers.append(Classifier(index, name, counts, project.settings, c, colour, c.marker.indeterminate))
    return replace(results, classifiers=tuple(classifiers))


def _evaluated(results: Results, requests: Requests) -> Results:
    if results.development:
        development = _classified(results.development, requests.apart("development"))
        if development.problem:
            return replace(results, problem=development.problem)
        results = replace(results, development=development)
    results = _classified(results, requests)
    if results.development and not results.development.classifiers:
        results = replace(results, classifiers=())
    if (sample := results.sample) and (columns := [c.column for c in results.classifiers if c.column]):
        results = _with_group_contrasts(results, requests)
        if len(columns) > 1 and "compare" not in results.skipped:
            results = _compared(results, sample, columns, requests)
        requests.forget_unused(bulky=("joint calls", "curve", "groups", "group curves"))
    return results if results.problem else replace(results, pending=requests.pending)


def _of_ratings(project: Project, store: Store) -> Results:
    if not (sample := rating_sample(project.ratings, project.typed_classes)):
        return unfinished(project)
    return _evaluated(Results(project, sample=sample), Requests(store.shelf(project.source, sample), inline=True))


def _divided(results: Results, grouping: Grouping, requests: Requests) -> Groups | None:
    from fourfold.sample import groups

    frame, sample = results.project.frame, results.sample
    assert frame and sample
    divide = partial(groups.divide, frame, results.project.design, sample, grouping)
    unread = not frame.holds(groups.wanted_for(grouping))
    found: Groups | None = requests.get(("groups", grouping), "estimating", divide, slow=unread)
    return found


def _with_folds(results: Results, requests: Requests) -> Results:
    """Validation rows need not have any, if the development rows do."""
    if not (column := results.project.design.fold):
        return results
    cohorts, refusals = [results, *filter(None, [results.development])], []
    for at, own in enumerate((requests, requests.apart("development"))[: len(cohorts)]):
        try:
            cohorts[at] = replace(cohorts[at], folds=_divided(cohorts[at], Grouping(column, Grain.EACH), own))
        except InputError as error:
            refusals.append(error)
    if len(refusals) == len(cohorts):
        raise refusals[0]
    return replace(cohorts[0], development=cohorts[1] if results.development else None)


def _of_file(project: Project, store: Store, skipped: tuple[str, ...]) -> Results:
    if not (frame := project.frame):
        return Results(project)
    # Imported here, since typed counts should not wait for Arrow to load.
    from fourfold.sample import derive

    design = project.design
    lower = tuple(each.column for each in project.options if each.lower and design.per_subject)
    seed = project.settings.seed if design.formulas else 1
    requests = Requests(store.shelf(project.source, (frame, design.selection, lower, seed)), inline=False)
    is_small = max(len(frame.rows), LEAST_WORK) * max(len(design.classifiers), 1) <= INLINE_SCORES
    requests.inline = is_small and frame.holds(derive.wanted_for(frame, design))
    found = requests.get(
        ("sample",),
        "reading",
        partial(derive.derive, frame, design.selection, lower=lower, seed=seed),
        slow=bool(design.formulas),
    )
    if found is None:
        return Results(project, pending=requests.pending)
    results = Results(project, problem=found.problem, sample=found.sample, labels=found.labels, skipped=skipped)
    if not found.sample:
        return results
    if found.sample.development:
        results = replace(results, development=Results(project, sample=found.sample.development))
    try:
        groups = [_divided(results, grouping, requests) for grouping in design.groupings]
        results = _with_folds(replace(results, groups=tuple(filter(None, groups))), requests)
    except InputError as error:
        return replace(results, problem=error)
    return _evaluated(results, requests)


def analyse(project: Project, store: Store, skipped: tuple[str, ...] = ()) -> Results:
    if project.source == "counts":
        return of_counts(project, store)
    return _of_ratings(project, store) if project.source == "ratings" else _of_file(project, store, skipped)


def finish(
    project: Project, store: Store | None = None, progress: Progress = unwatched, skipped: tuple[str, ...] = ()
) -> Results:
    """The complete analysis, or the reason that there can be none."""
    store = store or Store()
    while (results := analyse(project, store, skipped)).pending:
        for done, task in enumerate(results.pending):
            task.run(lambda part: progress((done + part) / len(results.pending)))  # noqa: B023
            progress((done + 1) / len(results.pending))
    if not results.classifiers:
        raise results.problem or InputError("There is nothing to report yet. Complete the counts or open a file.")
    return results
