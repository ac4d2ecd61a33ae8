"""What the calls are worth, given the value of each outcome."""

from fourfold.analysis.classifier import Classifier
from fourfold.analysis.measure import Lines, Measure, flattened, in_sample
from fourfold.analysis.results import Results
from fourfold.project.parsing import Payoff
from fourfold.stats.result import Floats, Numbers, Result, undefined
from fourfold.stats.table.counts import Counts


def total(counts: Counts, values: Payoff, prevalence: float | None) -> Numbers:
    """For as many subjects as the table has, of whom the `prevalence` are positive if there is one."""
    worth = sum(count * value for count, value in zip(counts.at_prevalence(prevalence), values, strict=True))
    return worth * counts.total if prevalence else worth


def _figures(c: Classifier, counts: Counts, suffix: str, whose: str, prevalence: float | None) -> list[Measure]:
    assert c.settings.payoff
    if prevalence and not (counts.positives and counts.negatives):
        summed = each = undefined("a prevalence needs both classes")
    else:
        value = float(total(counts, c.settings.payoff, prevalence))
        summed, each = Result(value), Result(value / counts.total)
    return [
        Measure(f"payoff{suffix}", f"Payoff{whose}", summed, "money", c.name),
        Measure(f"payoff{suffix}_per_subject", f"Payoff{whose}, per subject", each, "money", c.name),
    ]


def lines(c: Classifier) -> Lines:
    """Of following the classifier, and of the two ways of doing without it."""
    n, prevalence = c.counts, c.settings.prevalence
    return [
        (c.name, _figures(c, n, "", "", prevalence)),
        (
            "Call everyone positive",
            _figures(c, Counts(n.positives, 0, n.negatives, 0), "_all", " of calling all", prevalence),
        ),
        (
            "Call nobody positive",
            _figures(c, Counts(0, n.positives, 0, n.negatives), "_none", " of calling none", prevalence),
        ),
    ]


def trace(c: Classifier) -> Floats:
    """At each cut-off of the outline, for drawing."""
    assert c.scored and c.settings.payoff
    curve = c.scored.curve
    values: Floats = total(curve.outline[1], c.settings.payoff, c.settings.prevalence) * (curve.unit or 1)
    return values


def measures(results: Results) -> list[Measure]:
    found = []
    for c in results.classifiers:
        found += flattened(lines(c))
        found += map(in_sample, _figures(c, c.counts, "", "", None)) if c.settings.prevalence else ()
    return found
