"""Stretches of a score: the three zones of two cut-offs, bands, and each class's quartiles."""

from itertools import pairwise

import numpy as np

from fourfold.analysis.categories import ratio_of
from fourfold.analysis.classifier import Classifier, Scored
from fourfold.analysis.measure import Lines, Measure, flattened, tally
from fourfold.analysis.results import Results
from fourfold.errors import InputError
from fourfold.sentences import exact
from fourfold.stats.calibration.reliability import equal_count_edges
from fourfold.stats.curve.curve import Curve
from fourfold.stats.curve.cutoffs import Cutoff
from fourfold.stats.result import Result, widened
from fourfold.stats.table.population import probability_after

ZONES = ("rule-out", "grey", "rule-in")
QUARTILES = {"quartile_lower": "Lower quartile", "median": "Median", "quartile_upper": "Upper quartile"}


def refuse_crossed(column: Scored, low: Cutoff, high: Cutoff) -> None:
    if low.value * column.curve.sign > high.value * column.curve.sign:
        spelled, way = column.marker.spelled, "above" if column.curve.sign > 0 else "below"
        met = (
            " One cut-off between them meets both targets, so ask for more."
            if low.request.is_fitted and high.request.is_fitted
            else ""
        )
        raise InputError(
            f"The cut-offs cross: rule-out, {spelled(low.value)}, is {way} rule-in, {spelled(high.value)}.{met}"
        )


def quartile_edges(curve: Curve) -> tuple[float, ...]:
    """Observed scores that part the subjects about into quarters."""
    ends = curve.in_units(equal_count_edges(curve, 4))
    return tuple(sorted(edge for end in ends.tolist() if (edge := curve.neighbour(end, stricter=True)) is not None))


def _ratio(c: Classifier, positives: float, negatives: float, cautious_side: int | None) -> Result:
    """Where these rows chose its edge, a zone's interval allows for one more subject of the class it keeps out."""
    assert c.scored
    found = ratio_of(c, positives, negatives)
    if cautious_side is None:
        return found
    counts, curve = [positives, negatives], c.scored.curve
    counts[cautious_side] = min(counts[cautious_side] + curve.worth[cautious_side], curve.sizes[cautious_side])
    other = ratio_of(c, *counts)
    return widened(found, (other.lower, other.upper), f"{found.method}, widened for optimism")


def _lines(c: Classifier, kind: str, edges: list[float], names: list[str]) -> Lines:
    """`edges` and `names` run from the least suspicious up."""
    assert c.scored
    curve, lines = c.scored.curve, []
    counts, prior = curve.stretches(edges), c.settings.prevalence or c.prevalence
    shares = counts.at_prevalence(prior).called_positive
    for at, name in enumerate(names):
        chosen = kind == "zone" and c.scored.zones_chosen_here
        ratio = _ratio(c, int(counts.tp[at]), int(counts.fp[at]), {0: 0, 2: 1}.get(at) if chosen else None)
        positives, negatives = (curve.amounts(own[at]).item() for own in (counts.tp, counts.fp))
        measures = [
            tally(f"{kind}_positives", f"Positives in the {kind}", positives, c.name, name),
            tally(f"{kind}_negatives", f"Negatives in the {kind}", negatives, c.name, name),
            Measure(
                f"{kind}_share", f"Share of subjects in the {kind}", Result(float(shares[at])), "percent", c.name, name
            ),
            Measure(f"{kind}_lr", f"Likelihood ratio of the {kind}", ratio, "ratio", c.name, name),
            Measure(
                f"{kind}_probability", "Post-test probability", probability_after(ratio, prior), "percent", c.name, name
            ),
        ]
        lines.append((name, measures))
    return lines


def zone_lines(c: Classifier) -> Lines:
    return (
        _lines(c, "zone", [each.value for each in c.scored.zones], list(ZONES)) if c.scored and c.scored.zones else []
    )


def band_lines(c: Classifier) -> Lines:
    """From the lowest scores up. A band includes the edge at which it becomes more suspicious."""
    if not c.scored or not c.scored.bands:
        return []
    marks, sign = list(map(exact, c.scored.bands)), c.scored.curve.sign
    if sign > 0:
        names = [f"< {marks[0]}", *(f"{low} to < {high}" for low, high in pairwise(marks)), f"≥ {marks[-1]}"]
    else:
        names = [f"≤ {marks[0]}", *(f"> {low} to {high}" for low, high in pairwise(marks)), f"> {marks[-1]}"]
    return _lines(c, "band", list(c.scored.bands[::sign]), names[::sign])[::sign]


def quartile_lines(c: Classifier) -> Lines:
    assert c.scored
    curve, lines = c.scored.curve, []
    for name, scores in (("positives", curve.positives), ("negatives", curve.negatives)):
        values = curve.in_units(scores.quantiles(np.array([0.25, 0.5, 0.75])))[:: curve.sign].tolist()
        measures = zip(QUARTILES.items(), map(Result, values), strict=True)
        lines.append((name, [Measure(key, title, result, "score", c.name, name) for (key, title), result in measures]))
    return lines


def measures(results: Results) -> list[Measure]:
    found = []
    for c in results.classifiers:
        for zone, cutoff in zip(ZONES[::2], c.scored.zones if c.scored and c.scored.zones else (), strict=False):
            found.append(Measure("zone_cutoff", f"Cut-off for {zone}", Result(cutoff.value), "score", c.name, zone))
        found += flattened([*zone_lines(c), *band_lines(c)])
    return found
