"""Gain and lift at the top of the ranking."""

from itertools import chain

from fourfold.analysis.classifier import Classifier
from fourfold.analysis.measure import Measure, in_sample
from fourfold.analysis.results import Results
from fourfold.stats.result import Result

TOP_PERCENTS = (1, 5, 10, 20, 50)


def gains_and_lifts(c: Classifier, prevalence: float | None) -> tuple[list[Measure], list[Measure]]:
    assert c.scored
    shares, gains, lifts = [top / 100 for top in TOP_PERCENTS], [], []
    for top, share, gain in zip(TOP_PERCENTS, shares, c.scored.curve.gain(shares, prevalence), strict=True):
        gains.append(Measure(f"gain_{top}", f"Gain in the top {top}%", Result(gain), "percent", c.name))
        lifts.append(Measure(f"lift_{top}", f"Lift in the top {top}%", Result(gain / share), "ratio", c.name))
    return gains, lifts


def measures(results: Results) -> list[Measure]:
    prevalence = results.settings.prevalence
    found: list[Measure] = []
    for c in (c for c in results.classifiers if c.scored):
        found += chain(*gains_and_lifts(c, prevalence))
        found += map(in_sample, chain(*gains_and_lifts(c, None))) if prevalence else ()
    return found
