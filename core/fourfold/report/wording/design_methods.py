"""The sentences of the methods that say how the study was run."""

from fourfold.analysis.topics import TOPICS
from fourfold.project.design import PER_SUBJECT, Design, Joining
from fourfold.report.sections import payoff, zones
from fourfold.report.sections.rows import conditions, whole_extent
from fourfold.report.wording.paragraph import Paragraph
from fourfold.sample.sample import Sample, amount_left_out
from fourfold.sentences import counted, listed


def _subjects(paragraph: Paragraph, sample: Sample, design: Design) -> None:
    if sample.subjects and sample.merged:
        paragraph.say(
            f'Each subject ("{sample.subjects.column}") was counted once, as positive if any of its rows was, with '
            f"its {PER_SUBJECT[design.per_subject]}."
        )
    elif sample.subjects and sample.is_clustered:
        paragraph.say(f'Rows with the same "{sample.subjects.column}" were of one subject: {whole_extent(sample)}.')
    if sample.unit:
        paragraph.say(
            f'All figures were weighted by "{design.weight}", taken as sampling weights that add no subjects.'
        )
    elif sample.has_frequencies:
        paragraph.say("Each row stood for its frequency of subjects.")


def _validation(paragraph: Paragraph, sample: Sample, design: Design) -> None:
    if not sample.development or not sample.origin or not design.validation:
        return
    second = sample.origin.appended
    which = f"in {second.file.name}" if second else f"where {conditions(Design(filters=(design.validation,)))}"
    paragraph.say(
        f"Results are for the validation rows, those {which}. Whatever was fitted was fitted on the "
        f"development rows alone ({whole_extent(sample.development)}), and then held fixed."
    )


def say_rows(paragraph: Paragraph) -> None:
    if not (sample := paragraph.results.sample):
        return
    design, say = paragraph.results.project.design if sample.origin else Design(), paragraph.say
    if design.filters:
        say(f"The analysis was restricted to rows where {conditions(design)}.")
    if sample.corrections:
        say(f"{counted(len(sample.corrections), 'cell')} of the data file had been corrected.")
    if sample.left_out:
        say(f"Left out of every analysis as incomplete or excluded: {amount_left_out(sample.left_out)}.")
    if not all(marker.complete for marker in sample.markers):
        say("Each classifier was evaluated on all the rows that it had, and each pair on those that both had.")
    _subjects(paragraph, sample, design)
    _validation(paragraph, sample, design)
    if design.fold:
        say(f'Figures were also averaged over the folds in "{design.fold}", with their standard deviation (n − 1).')


def say_dependence(paragraph: Paragraph, sample: Sample) -> None:
    """In place of the intervals and tests for independent rows."""
    results, cite = paragraph.results, paragraph.cite
    if all(c.shortage for c in results.classifiers):
        paragraph.say(f"No interval or test is given, since {results.classifiers[0].shortage}.")
        return
    summed = ", summed within subjects," if sample.is_clustered else ""
    paragraph.say(
        f"Each figure's linearised variance{summed} gave the effective sample size {cite('korn')} for its interval "
        f"and its test, with a small-sample allowance that was chosen by simulation."
    )
    if any(c.scored for c in results.classifiers):
        paragraph.say(f"For the AUC that variance is Obuchowski's {cite('obuchowski')}.")
    paragraph.say(
        "Metrics that are not proportions have quantiles of joint draws of sensitivity, specificity and prevalence "
        "at those sizes."
    )


def say_decisions(paragraph: Paragraph) -> None:
    results, say = paragraph.results, paragraph.say
    origins: dict[str, list[str]] = {}
    for c in results.classifiers:
        marker = c.column.marker if c.column else None
        if marker and (model := marker.model):
            judged = "fitted on the development rows"
            if model.folds:
                together = ", subjects kept together" if results.sample and results.sample.is_clustered else ""
                judged = f"scored by stratified {model.folds}-fold cross-validation (seed {c.settings.seed}{together})"
            tests = "robust Wald intervals and tests" if model.robust else "Wald intervals and likelihood-ratio tests"
            columns = listed(list(model.added))
            say(f"The marker {c.name} is an unpenalised logistic regression on {columns}, with {tests}, {judged}.")
            if model.penalised_folds:
                say(
                    f"In {counted(model.penalised_folds, 'fold')} the other rows had no finite fit, so a standard "
                    "normal prior was put on each standardised slope."
                )
        if marker and marker.joint:
            either = marker.joint.joining is Joining.ANY
            members = listed(list(map(results.project.look.name, marker.joint.members)), "or" if either else "and")
            say(f"The test {c.name} is positive where {members} {'is' if either else 'are'}.")
        if c.scored and c.scored.zones:
            low, _, high = zones.ranges(c.scored)
            say(f"Scores of {c.name} {low} ruled out, and those {high} ruled in.")
            origins.setdefault(zones.origins(results, c.scored), []).append(c.name)
    for origin, names in origins.items():
        say(f"For {listed(names)}, {origin[0].lower()}{origin[1:]}" if len(origins) > 1 else origin)
    for name, kind in results.project.paired.joint if results.project.uses("paired") else ():
        say(f"The test {name} is positive where {'either of the two is' if kind is Joining.ANY else 'both are'}.")
    if "zones" in paragraph.sections:
        say("A stretch of scores has as its likelihood ratio the share of positives in it over the share of negatives.")
    if TOPICS["payoff"].applies(results):
        say(f"The payoff sums the outcomes' values: {payoff.values(results.settings)}.")
