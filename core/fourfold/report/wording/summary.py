"""The findings in a few plain sentences."""

from fourfold.analysis import metrics
from fourfold.analysis.classifier import Classifier
from fourfold.analysis.comparison import contrasts
from fourfold.analysis.cutoff import corrected_rates
from fourfold.analysis.results import Results
from fourfold.report.sections import overview, population
from fourfold.report.sections.differences import pair_sentence
from fourfold.report.wording import display
from fourfold.sentences import counted, listed, percent

SPELLED_OUT = 2


def _subjects(results: Results) -> str:
    (positive, negative), n = results.project.class_names, results.classifiers[0].counts
    if not results.data and len(results.classifiers) > 1:
        return f"{len(results.classifiers)} tables are compared as independent samples."
    by = " by the comparator, which is not a reference standard" * results.settings.no_reference
    left = results.data.rows_left_out if results.data else 0
    return (
        f'Of {counted(n.total, "subject")}, {n.positives:,} were "{positive}" and {n.negatives:,} '
        f'"{negative}"{by}.' + (f" Left out: {counted(left, 'further row')}." if left else "")
    )


def _finding(results: Results, c: Classifier) -> str:
    n, level = c.counts, c.settings.level
    high, low = (
        display.with_interval(metrics.measure(c, key).result, "percent", level) for key in metrics.rate_keys(c.settings)
    )
    name = overview.titled(results, "", c).removeprefix(": ")
    opening = f"At a cut-off of {display.rule(c.scored)}, {name}" if c.scored else name or "The test"
    if c.settings.no_reference:
        return (
            f"{opening} agreed on {n.tp:,} of {n.positives:,} positives, {high}, and on {n.tn:,} of "
            f"{n.negatives:,} negatives, {low}."
        )
    text = (
        f"{opening} found {n.tp:,} of {n.positives:,} positives, a sensitivity of {high}, and cleared {n.tn:,} of "
        f"{n.negatives:,} negatives, a specificity of {low}."
    )
    if c.scored:
        text = f"The AUC of {name} was {display.with_interval(c.auc, 'index', level)}. {text}"
        corrected = [display.parts(e.result, "percent")[0] for e in corrected_rates(c) if e.result.value is not None]
        if corrected:
            text += f" That cut-off was chosen on these data; on new subjects expect about {listed(corrected)}."
        elif c.scored.data_driven:
            text += " That cut-off was chosen on these data, so these two figures are optimistic."
    return text


def summary(results: Results) -> str:
    classifiers, settings = results.classifiers, results.settings
    paragraphs = [_subjects(results)]
    if len(classifiers) <= SPELLED_OUT:
        paragraphs += [_finding(results, c) for c in classifiers]
    else:
        key = (
            "overall_agreement"
            if settings.no_reference
            else "auc"
            if all(c.scored for c in classifiers)
            else "balanced_accuracy"
        )
        ranked = sorted((metrics.measure(c, key) for c in classifiers), key=lambda e: e.result.value or 0)
        ends = (
            f"{display.with_interval(e.result, e.style, settings.level)} for {e.classifier}"
            for e in (ranked[0], ranked[-1])
        )
        paragraphs.append(
            f"Across {len(classifiers)} classifiers, {display.lowered(ranked[0].name)} ran from {' to '.join(ends)}."
        )
    if len(classifiers) == 2 and (found := contrasts(results)):
        paragraphs.append(pair_sentence((classifiers[0].name, classifiers[1].name), found))
    first = classifiers[0]
    if (
        len(classifiers) == 1
        and settings.prevalence
        and not settings.no_reference
        and first.counts.positives
        and first.counts.negatives
    ):
        paragraphs.append(
            f"Suppose a prevalence of {percent(settings.prevalence)}. "
            f"{population.frequency_sentence(first, settings.prevalence)}"
        )
    return (" " if len(classifiers) == 1 else "\n").join(paragraphs)
