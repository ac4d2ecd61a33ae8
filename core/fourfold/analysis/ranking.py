"""Gain and lift at the top of the ranking."""

from fourfold.analysis.classifier import Classifier
from fourfold.analysis.measure import Measure
from fourfold.analysis.results import Results
from fourfold.stats.result import Result

TOP_PERCENTS = (1, 5, 10, 20, 50)


def gains_and_lifts(c: Classifier) -> tuple[list[Measure], list[Measure]]:
    assert c.scored
    shares, gains, lifts = [top / 100 for top in TOP_PERCENTS], [], []
    for top, share, gain in zip(TOP_PERCENTS, shares, c.scored.curve.gain(shares), strict=True):
        gains.append(Measure(f"gain_{top}", f"Gain in the top {top}%", Result(gain), "percent", c.name))
        lifts.append(Measure(f"lift_{top}", f"Lift in the top {top}%", Result(gain / share), "ratio", c.name))
    return gains, lifts


def measures(results: Results) -> list[Measure]:
    return [measure for c in results.classifiers if c.scored for kind in gains_and_lifts(c) for measure in kind]
