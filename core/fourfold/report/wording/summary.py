"""The findings in a few plain sentences."""

from fourfold.analysis import metrics
from fourfold.analysis.classifier import Classifier
from fourfold.analysis.comparison import contrasts
from fourfold.analysis.cutoff import corrected_rates
from fourfold.analysis.results import Results
from fourfold.report.sections import overview, population
from fourfold.report.sections.differences import pair_sentence
from fourfold.report.sections.rows import conditions
from fourfold.report.wording import display
from fourfold.sample.sample import amount_left_out
from fourfold.sentences import counted, listed, percent

SPELLED_OUT = 2


def _subjects(results: Results) -> str:
    (positive, negative), sample, first = results.class_names, results.sample, results.classifiers[0].counts
    if not sample and len(results.classifiers) > 1:
        return f"{len(results.classifiers)} tables are compared as independent samples."
    positives, negatives = map(sample.subjects, sample.sides) if sample else (first.positives, first.negatives)
    where = (
        f" where {conditions(results.project.design)}"
        if sample and sample.origin and results.project.design.filters
        else ""
    )
    by = " by the comparator, which is not a reference standard" if results.settings.no_reference else ""
    everyone = counted(positives + negatives, "subject")
    text = f'Of {everyone}{where}, {positives:,} were "{positive}" and {negatives:,} "{negative}"{by}.'
    return f"{text} Left out: {amount_left_out(sample.left_out)} more." if sample and sample.left_out else text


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


def subject_line(results: Results, c: Classifier) -> str:
    """What the headline is about: the classifier, its cut-off and the rows."""
    name = f"{c.name} {display.rule(c.scored)}" if c.scored else c.name
    design = results.project.design
    where = f" where {conditions(design)}" if results.project.source == "file" and design.filters else ""
    return f"{name}, on {counted(c.counts.total, 'subject')}{where}"
