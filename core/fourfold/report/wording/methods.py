"""A methods paragraph for a manuscript, written from what was actually computed."""

from collections.abc import Collection

from fourfold.analysis import metrics, studies
from fourfold.analysis.comparison import is_asked_for, ranking_terms, unsettled_pair
from fourfold.analysis.cutoff import corrected_rates
from fourfold.analysis.measure import Measure, flattened
from fourfold.analysis.results import Results
from fourfold.analysis.terms import DIRICHLET, NEWCOMBE, PROPORTION_METHODS, draws_for
from fourfold.analysis.topics import TOPICS
from fourfold.reading.pasting.entering import review_of
from fourfold.report.sections import cutoff
from fourfold.report.wording import display
from fourfold.report.wording.design_methods import say_decisions, say_dependence, say_rows
from fourfold.report.wording.paragraph import Paragraph
from fourfold.report.wording.summary import pair_in_summary
from fourfold.sentences import listed, percent
from fourfold.version import __version__


class _Paragraph(Paragraph):
    def tables(self) -> None:
        results, settings, cite = self.results, self.settings, self.cite
        positive = f'"{results.class_labels[0]}" as the positive class'
        if settings.condition:
            positive = (
                f'"{results.class_labels[0]}" to mean {settings.condition}'
                if results.sample
                else f"{settings.condition} as the positive class"
            )
        self.say(f"Results were computed with Fourfold {__version__}, taking {positive}.")
        if settings.reference_standard:
            role = "comparator" if settings.no_reference else "reference standard"
            self.say(f"The {role} was {settings.reference_standard}.")
        if results.project.uses("tables") and any(table.form == "published" for table in results.project.tables):
            self.say("Counts were reconstructed from published percentages and class sizes.")
        if results.project.uses("tables") and (review := review_of(results.project)) and review.choices:
            said = (
                f"{each.label.lower()} {listed([a.label for a in each.answers if a.chosen], 'or')}"
                for each in review.choices
            )
            self.say(f"Counts were read from a printed table, where {listed(list(said))}.")
        if any(any(c.indeterminate) for c in results.classifiers):
            self.say("Indeterminate results were left out, and also counted as all right and as all wrong.")
        say_rows(self)
        self.say(
            f"Intervals are two-sided {percent(settings.level)} confidence intervals, by the "
            f"{PROPORTION_METHODS[settings.interval].name} method for proportions {cite(settings.interval)}."
        )
        if results.of_studies:
            return
        if results.sample and results.sample.is_dependent:
            say_dependence(self, results.sample)
        shown = self._shown_measures()
        used = {each.result.method.partition(",")[0] for each in shown}
        hybrid = (display.lowered(each.name) for each in shown if each.result.method.startswith("Newcombe hybrid"))
        hybrid_names = list(dict.fromkeys(name.replace("youden", "Youden") for name in hybrid if "AUC" not in name))
        others = {
            "log method": ("the log method for likelihood ratios", "simel"),
            "Woolf": ("Woolf's method for the odds ratio", "woolf"),
            "Koopman score": ("Koopman's score method for likelihood ratios with a zero cell", "koopman"),
            "exact conditional": ("the exact conditional method for an odds ratio with a zero cell", ""),
            "Newcombe hybrid score": (
                f"Newcombe's hybrid score for {listed(hybrid_names) or 'the single-point AUC'}",
                "hybrid",
            ),
            DIRICHLET: (
                f"quantiles of {draws_for(settings.level):,} draws from Dirichlet(counts + ½) for the rest",
                "",
            ),
        }
        phrases = [
            f"{text} {cite(source)}" if source else text for method, (text, source) in others.items() if method in used
        ]
        self.say(f"Other intervals used {listed(phrases)}." if phrases else "")
        independent = not results.focus.is_dependent
        if settings.no_reference:
            tested = ", and discordance was tested by McNemar's exact test" if independent and self.lists_all else ""
            self.say(f"With no reference standard, agreement is reported{tested}.")
            return
        approximate = " (by its normal approximation)" if any("Fisher's" in method for method in used) else ""
        if self.has("efficiency"):
            self.say("Efficiency is the mean of sensitivity, specificity and accuracy.")
        chosen = sum(c.is_tuned for c in results.classifiers)
        if self.lists_all and independent and chosen < len(results.classifiers):
            self.say(
                f"Tables were tested by Fisher's exact test{approximate}, McNemar's exact test, and a one-sided "
                "binomial test of accuracy against the larger class's share."
            )
        if chosen and self.lists_all:
            self.say("No test was made at a cut-off chosen on these data.")
        if settings.prevalence:
            self.say(
                f"Predictive values at a prevalence of {percent(settings.prevalence)} carry the likelihood "
                f"ratios' intervals through Bayes' rule {cite('mercaldo')}."
            )

    def _shown_measures(self) -> list[Measure]:
        if self.lists_all:
            return [each for c in self.results.classifiers for each in flattened(metrics.families(c))]
        return [each for c in self.results.classifiers for each in metrics.chosen(c, metrics.shown_keys(self.settings))]

    def pooling(self) -> None:
        if not (model := studies.fit(self.results)):
            return
        cite, quantile = self.cite, " with Student's t" if model.method.endswith(" t") else ""
        fitted = (
            f"the bivariate binomial random-effects model {cite('chu')}"
            if model.correlated
            else "a separate binomial random-effects model for each rate, there being too few for the bivariate one"
        )
        self.say(
            f"Studies were pooled by {fitted}, fitted by maximum likelihood with Laplace's approximation. "
            f"Pooled rates have Wald intervals{quantile} on the logit scale. Ratios and prediction intervals use "
            f"Student's t {cite('higgins')}."
        )
        if model.correlated:
            self.say(f"The summary ROC curve and the regions follow from that model {cite('harbord')}.")

    def _areas(self) -> None:
        settings, cite, method = self.settings, self.cite, self.settings.auc_interval
        opening = "The area under the empirical ROC curve (AUC), ties counting a half, is given with"
        scored = [c for c in self.results.classifiers if c.scored]
        test = "a score test" if method == "wilson" or self.results.focus.is_dependent else "the Mann-Whitney test"
        tested = f", and was tested against 0.5 by {test}" if self.lists_all else ""
        if method == "wilson":
            self.say(
                f"{opening} Wilson's interval at an effective sample size N{tested}. "
                "1/N is the sum over the two classes of (S + 1/4) / (k ((k − 1) AUC (1 − AUC) + "
                f"1/2)), for k subjects whose placements {cite('delong')} have the sum of squares S. The two "
                "constants were chosen by simulation and are not published; in large samples the interval is DeLong's."
            )
        else:
            pooled = ", neighbouring scores pooled" if any("pooled" in c.auc.method for c in scored) else ""
            resampled = f"percentiles of {settings.resamples:,} stratified resamples (seed {settings.seed}{pooled})"
            how = resampled if settings.resamples else "no interval"
            if method != "bootstrap":
                scale = "on the logit scale" if method == "logit" else "in a Wald interval"
                how = f"DeLong's variance {cite('delong')} {scale}"
            self.say(f"{opening} {how}{tested}.")
        if any(c.auc.method == NEWCOMBE for c in scored):
            self.say(f"Where the AUC showed no variance, Newcombe's score interval was used {cite('auc score')}.")
        if span := settings.partial:
            self.say(
                f"Partial AUC is over {span.axis} {percent(span.low)} to {percent(span.high)}, raw and "
                f"standardised {cite('mcclish')}."
            )

    def curves(self) -> None:
        settings, cite = self.settings, self.cite
        scored = [(c, c.scored) for c in self.results.classifiers if c.scored]
        by_origin: dict[str, list[str]] = {}
        for c, column in scored:
            by_origin.setdefault(cutoff.origin(column), []).append(f"{c.name} {display.rule(column)}")
        for origin, rules in by_origin.items():
            noun, verb = ("cut-offs", "were") if len(rules) > 1 else ("cut-off", "was")
            self.say(f"The {noun} for a positive call, {listed(rules)}, {verb} {origin}.")
        if not scored or settings.no_reference:
            return
        self._areas()
        dependent = self.results.focus.is_dependent
        size = "at its effective size" if dependent else "on the number of positives"
        if self.has("average_precision") or "ranking" in self.sections:
            self.say(f"Average precision is the step sum, with Wilson's interval {size}.")
        has_band = len(self.results.classifiers) == 1 or "cutoff" in self.sections
        if has_band and "band" not in self.results.project.look.style("roc").hidden and not self.results.focus.shortage:
            self.say("The pointwise ROC band combines Wilson's interval with binomial limits of the cut-off.")
        if self.results.project.look.style("roc").binormal:
            self.say(f"The binormal curve was fitted by maximum likelihood {cite('dorfman')}.")
        weighted = {"ranking": "precision and lift", "probabilities": "calibration and net benefit"}
        if settings.prevalence and (names := [text for key, text in weighted.items() if key in self.sections]):
            self.say(f"The entered prevalence was applied to {', and to '.join(names)}.")
        if any(corrected_rates(c) for c, _ in scored):
            drawn = " of whole subjects" if dependent else ", stratified by class"
            self.say(
                "Estimates at the cut-off are as observed, with intervals widened for its having been chosen on these "
                "data. Figures marked as corrected have had their optimism "
                f"removed by applying the cut-off rule afresh to each of {settings.resamples:,} bootstrap resamples"
                f"{drawn} (seed {settings.seed}) {cite('efron')}."
            )
        if "categories" in self.sections:
            self.say("Each category's likelihood ratio is the share of positives in it over the share of negatives.")

    def _subgroups(self, with_areas: bool) -> None:
        cite, dependent = self.cite, self.results.focus.is_dependent
        if dependent:
            how = f"squaring and adding their intervals {cite('mover')}, the groups being taken as independent"
        else:
            how = f"Fisher's exact test, with Newcombe's hybrid score interval {cite('hybrid')}"
        self.say(f"Subgroups were evaluated at the common cut-off, and their rates compared by {how}.")
        if with_areas and self.settings.auc_interval == "wilson":
            self.say(f"Their AUCs were compared by squaring and adding their intervals {cite('mover')}.")
        elif with_areas:
            self.say(f"Their AUCs were compared by DeLong's unpaired test {cite('delong')}.")

    def comparisons(self) -> None:
        results, cite = self.results, self.cite
        count, groups = len(results.classifiers), max((len(each.names) for each in results.groups), default=0)
        curves = any(c.scored for c in results.classifiers) and not self.settings.no_reference
        by_own = self.settings.auc_interval == "wilson"
        if "compare" not in self.sections and pair_in_summary(self.results) is None:
            count = 0
        if results.areas is not None and count:
            terms = ranking_terms(results).items()
            names = [name for key, (name, _) in terms if self.complete or is_asked_for(results, key)]
            if by_own:
                names.insert(0, "AUC")
            else:
                self.say(f"AUCs were compared by DeLong's paired test {cite('delong')}.")
            if names:
                self.say(
                    f"Differences in {listed(names)} were found by squaring and adding the two figures' "
                    f"intervals, allowing for their correlation {cite('mover')}; each p-value is the one that agrees."
                )
        if count > 1 and results.paired:
            if sum(not c.is_tuned for c in results.classifiers) > 1:
                how = (
                    f"squaring and adding their intervals {cite('mover')}"
                    if results.focus.is_dependent
                    else f"McNemar's exact test, with Newcombe's paired interval {cite('paired')}"
                )
                self.say(f"Calls were compared within each class by {how}.")
        elif count > 1 and not (count == 2 and unsettled_pair(results)):
            self.say(
                "Tables were compared as independent samples by Fisher's exact test, with Newcombe's "
                f"hybrid score interval {cite('hybrid')}."
            )
        if groups:
            self._subgroups(curves)
        if count > 2 or groups > 2:
            self.say(
                f"The overall test across the pairs of each comparison is Simes's {cite('simes')}, and their p-values "
                f"were adjusted by Holm's method {cite('holm')}."
            )
        if "probabilities" in self.sections and not self.complete:
            self.say(
                f"Probabilities were assessed by the Brier score and the calibration intercept and slope {cite('cox')}."
            )
        elif "probabilities" in self.sections:
            self.say(
                "Probabilities were assessed by the Brier score, log loss, the calibration error over bins, the "
                "logistic calibration intercept and slope "
                f"{cite('cox')}, Spiegelhalter's test {cite('spiegelhalter')} and decision curves {cite('vickers')}."
            )


def methods(results: Results, sections: Collection[str] | None = None, complete: bool = True) -> str:
    """The paragraph, then its numbered references, one on each line. By default it covers all the results."""
    if sections is None:
        sections = [key for key, topic in TOPICS.items() if topic.applies(results)]
    paragraph = _Paragraph(results, sections, complete)
    paragraph.tables()
    if results.of_studies:
        paragraph.pooling()
    else:
        paragraph.curves()
        say_decisions(paragraph)
        paragraph.comparisons()
    return paragraph.text()
