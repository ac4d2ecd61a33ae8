"""The cut-off in use, and how well it will hold."""

from fourfold.analysis.classifier import Classifier
from fourfold.analysis.measure import Measure, flattened
from fourfold.analysis.results import Results
from fourfold.analysis.zones import quartile_lines
from fourfold.stats.result import Result


def value(c: Classifier) -> Measure:
    assert c.scored
    result = (
        Result(c.scored.cutoff.value)
        if c.settings.no_reference and not c.scored.cutoff.request.strict
        else c.cutoff_result()
    )
    return Measure("cutoff", f"Positive if {c.scored.sign_of(c.scored.cutoff)}", result, "score", c.name)


def corrected_rates(c: Classifier) -> list[Measure]:
    """Sensitivity and specificity less their optimism, where a rule chose the cut-off."""
    if c.settings.no_reference:
        return []
    return [
        Measure(f"{key}_corrected", f"{key.capitalize()}, corrected", result, "percent", c.name)
        for key in ("sensitivity", "specificity")
        if (result := c.corrected(key))
    ]


def measures(results: Results) -> list[Measure]:
    found = []
    for c in results.classifiers:
        if not (column := c.scored):
            continue
        found += [value(c), *corrected_rates(c), *flattened(quartile_lines(c))]
        if column.next_score is not None:
            found.append(Measure("cutoff_next", "Next observed score", Result(column.next_score), "score", c.name))
        for rank, tie in enumerate(column.cutoff.ties, 1):
            found.append(Measure(f"cutoff_tied_{rank}", "Equally good cut-off", Result(tie), "score", c.name))
    return found
