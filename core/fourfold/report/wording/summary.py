"""The findings in a few plain sentences."""

from fourfold.analysis import metrics
from fourfold.analysis.account import best_and_worst
from fourfold.analysis.classifier import Classifier
from fourfold.analysis.comparison import main_contrasts, unsettled_pair
from fourfold.analysis.cutoff import corrected_rates
from fourfold.analysis.results import Results
from fourfold.analysis.terms import ALL_METRICS
from fourfold.analysis.topics import TOPICS
from fourfold.project.design import PER_SUBJECT
from fourfold.report.sections import (
    compare,
    folds,
    formulas,
    overview,
    payoff,
    population,
    studies,
    subgroups,
    validation,
    zones,
)
from fourfold.report.sections.differences import pair_sentence
from fourfold.report.sections.rows import conditions, extent, whole_extent
from fourfold.report.wording import display
from fourfold.report.wording.notices import named_rates
from fourfold.sample.sample import amount_left_out
from fourfold.sentences import counted, listed, percent

SPELLED_OUT = 2


def _purpose(results: Results) -> str:
    """What was evaluated against what, as far as those are named."""
    settings = results.settings
    if not settings.index_test and not settings.reference_standard:
        return ""
    several = len(results.classifiers) > 1 and not results.of_studies
    tests = "The tests were" if several else f"{display.capitalised(settings.index_test or 'the test')} was"
    purpose = f" for {settings.condition}" if settings.condition else ""
    against = f" against {settings.reference_standard}" if settings.reference_standard else ""
    return f"{tests} evaluated{purpose}{against}. "


def _subjects(results: Results) -> str:
    (positive, negative), sample, first = results.class_names, results.sample, results.classifiers[0].counts
    if not results.paired and len(results.classifiers) > 1:
        how = "" if unsettled_pair(results) else " as independent samples"
        return f"{len(results.classifiers)} tables are compared{how}."
    positives, negatives = map(sample.amount, sample.sides) if sample else (first.positives, first.negatives)
    where = (
        f" where {conditions(results.project.design)}"
        if sample and sample.origin and results.project.design.filters
        else ""
    )
    by = " by the comparator, which is not a reference standard" if results.settings.no_reference else ""
    everyone = counted(positives + negatives, "subject")
    if sample:
        everyone = whole_extent(sample, "validation " if sample.development else "").removesuffix(", weighted")
    split = f'were "{positive}" and {negatives:,} "{negative}"'
    if condition := results.settings.condition:
        split = f"had {condition} and {negatives:,} did not"
    definite = " with a definite result" if not sample and any(results.classifiers[0].indeterminate) else ""
    text = f"Of {everyone}{definite}{where}, {positives:,} {split}{by}."
    if sample and sample.merged:
        score = PER_SUBJECT[results.project.design.per_subject]
        text += f" Each counts once, as positive if any of its rows is, with its {score}."
    if sample and sample.unit:
        text += " All figures use the sampling weights."
    return f"{text} Left out besides: {amount_left_out(sample.left_out)}." if sample and sample.left_out else text


def _finding(results: Results, c: Classifier) -> str:
    n, level, keys = c.counts, c.settings.level, metrics.rate_keys(c.settings)
    high, low = (display.with_interval(metrics.measure(c, key).result, "percent", level) for key in keys)
    name = overview.titled(results, "", c).removeprefix(": ")
    opening = f"At a cut-off of {display.rule(c.scored)}, {name}" if c.scored else name or "The test"
    if c.name == c.settings.index_test:
        opening = display.capitalised(opening)
    if c.is_weighted:
        first, second = (display.lowered(ALL_METRICS[key].name) for key in keys)
        text = f"{opening} had a {first} of {high} and a {second} of {low}."
    elif c.settings.no_reference:
        text = (
            f"{opening} agreed on {n.tp:,} of {n.positives:,} positives, {high}, and on {n.tn:,} of "
            f"{n.negatives:,} negatives, {low}."
        )
    else:
        text = (
            f"{opening} found {n.tp:,} of {n.positives:,} positives, a sensitivity of {high}, and cleared {n.tn:,} of "
            f"{n.negatives:,} negatives, a specificity of {low}."
        )
    if c.settings.no_reference:
        return text
    if c.settings.ml_names:
        text += f" Its precision was {display.with_interval(metrics.measure(c, 'ppv').result, 'percent', level)}."
    if cases := best_and_worst(c):
        best, worst = (named_rates(own) for _, own in cases)
        text += (
            f" Counting {counted(c.indeterminate[0] + c.indeterminate[1], 'indeterminate result')} as wrong gives "
            f"{worst}, and as right {best}."
        )
    if c.scored:
        judged = f" {formulas.how_judged(c)}" if c.scored.marker.model else ""
        text = f"The AUC of {name} was {display.with_interval(c.auc, 'index', level)}{judged}. {text}"
        corrected = [
            display.with_interval(e.result, "percent") for e in corrected_rates(c) if e.result.value is not None
        ]
        if corrected:
            text += (
                f" That cut-off was chosen on these data; corrected for that, the two rates are {listed(corrected)}."
            )
        elif c.scored.chosen_on:
            text += " That cut-off was chosen on the development rows."
        elif c.scored.data_driven:
            text += " That cut-off was chosen on these data, so these two figures are optimistic."
    return text


def pair_in_summary(results: Results) -> tuple[str, str] | None:
    """The two that it compares: the only two, or a combined marker and the single one with the highest AUC."""
    classifiers = results.classifiers
    if "compare" in results.project.report.omitted:
        return None
    if len(classifiers) > 2:
        combined = [c for c in classifiers if c.scored and c.scored.marker.model]
        single = [c for c in classifiers if c.scored and not c.scored.marker.model]
        classifiers = (max(single, key=lambda c: c.auc.value or 0), combined[0]) if single and combined else ()
    return (classifiers[0].name, classifiers[1].name) if len(classifiers) == 2 else None


def summary(results: Results) -> str:
    classifiers, settings = results.classifiers, results.settings
    if results.of_studies:
        return _purpose(results) + studies.findings(results)
    paragraphs = [_purpose(results) + _subjects(results)]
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
    if (pair := pair_in_summary(results)) and (found := main_contrasts(results)):
        paragraphs.append(pair_sentence(pair, found if len(classifiers) == 2 else found[:1]))
    paragraphs += filter(
        None, (validation.finding(results), folds.finding(results), subgroups.leading_finding(results))
    )
    zoned = compare.spelled_out((c for c in classifiers if c.scored and c.scored.zones), SPELLED_OUT)
    paragraphs += filter(None, (zones.finding(results, c) for c in zoned))
    if TOPICS["payoff"].applies(results):
        paragraphs += map(payoff.finding, compare.spelled_out(classifiers, SPELLED_OUT))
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
    kind, sample = "validation " if results.development else "", results.sample
    if not sample or not c.column or not (dependence := c.column.curve.dependence):
        return f"{name}, on {counted(c.counts.total, kind + 'subject')}{where}"
    rows = c.column.curve.rows if c.is_weighted else c.counts.total
    return f"{name}, on {extent(sample, rows, dependence.clusters.count, kind)}{where}"
