"""From a frame and a design to the sample, with every row accounted for."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

import numpy as np

from fourfold.errors import InputError, Remedy
from fourfold.limits import MAX_CLASSIFIERS, MAX_LABELS
from fourfold.parallel import Progress, unwatched
from fourfold.project.design import Design, Role
from fourfold.reading.frame import Frame, Wanted
from fourfold.reading.spelling import UNCALCULATED, key
from fourfold.sample import combining, confidence, filters, subjects
from fourfold.sample.account import Account
from fourfold.sample.column import Column, load_columns
from fourfold.sample.doubtful_scores import refuse_closing_figure, refuse_codes, refuse_label_among_scores
from fourfold.sample.labels import Labels, Roles, assign
from fourfold.sample.numbers import Numbers, as_number, read_numbers, uncalculated
from fourfold.sample.sample import Marker, Mask, Sample, amount_left_out, reasons_left_out
from fourfold.sample.weights import frequencies, sampling_weights
from fourfold.sentences import counted, quoted
from fourfold.stats.regression.combination import Term
from fourfold.stats.result import Floats

CODES = {Role.POSITIVE: 1, Role.NEGATIVE: 0, Role.EXCLUDE: -2, None: -3}
ABSENT = -1
Gaps = list[tuple[str, Mask | None]]
"""Why a column has no result in some rows."""


@dataclass
class Derivation:
    """It gets as far as it can, so that the window can show the labels beside what is still needed."""

    labels: dict[str, tuple[Labels, Roles]] = field(default_factory=dict)
    sample: Sample | None = None
    problem: InputError | None = None


def wanted_for(frame: Frame, design: Design) -> Wanted:
    """The columns that decide the sample. One that is used both as numbers and as text is loaded as text."""
    conditions = (*design.filters, *filter(None, [design.validation]))
    numeric = {*design.scores, *design.terms, design.count, design.weight}
    numeric |= {each.column for each in conditions if filters.is_numeric(each)}
    spelled = {*design.label_columns, *(order.column for order in design.orders)}
    spelled |= {each.column for each in conditions if not filters.is_numeric(each)}
    spelled |= set(ids := subjects.candidates(frame, design))
    return {name: name in numeric - spelled for name in (*design.selection.columns, *ids)}


def _check_columns(design: Design) -> None:
    used = [name for name in (design.truth, *design.classifiers, design.count, design.weight, design.subject) if name]
    if repeated := [name for name in used if used.count(name) > 1]:
        raise InputError(f'"{repeated[0]}" is chosen twice. Give each column one use.')
    if not design.truth:
        raise InputError("Which column holds the truth?", remedies=[Remedy("Choose it", "truth")])
    if design.truth in design.terms:
        raise InputError(f'"{design.truth}" is the truth, so it cannot be combined.')
    if design.count and design.weight:
        raise InputError("A row has either a frequency or a sampling weight. Give one of the two.")
    if design.subject and design.independent:
        raise InputError(f'The rows cannot both be independent and go by "{design.subject}". Give one of the two.')
    if len(design.classifiers) > MAX_CLASSIFIERS:
        raise InputError(f"{len(design.classifiers)} classifiers are chosen. The limit is {MAX_CLASSIFIERS}.")


class _Deriver:
    def __init__(self, frame: Frame, design: Design, columns: dict[str, Column], found: Derivation) -> None:
        self.frame, self.design, self.columns, self.found = frame, design, columns, found
        self.account = Account(frame)
        self.notices: list[str] = []
        self.any_excluded = False
        self.validating: Mask | None = None
        self.terms: dict[str, list[Term]] = {}

    def _missing(self, name: str, rows: Mask) -> Gaps:
        declared = [(f'"{name}" is {phrase}', own) for phrase, own in self.columns[name].absences().items()]
        return [*declared, (f'"{name}" is missing', rows)]

    def _leave_out(self, gaps: Gaps) -> None:
        for reason, rows in gaps:
            self.account.leave_out(reason, rows)

    def select(self) -> None:
        """The filters, and the values that are left out of columns with no other use."""
        design = self.design
        for reason, rows in filters.failing(self.columns, design, self.account.in_use):
            self.account.leave_out(reason, rows)
        used = {*design.label_columns, *design.scores, *design.terms, design.count, design.weight}
        for name in (name for name in self.columns if name not in used):
            for value in design.values(Role.EXCLUDE, name, general=False):
                rows = filters.holding(self.columns[name], [value])
                self.any_excluded |= bool(rows.any())
                self.account.leave_out(f'"{name}" is "{value}"', rows)
        if design.validation:
            self.validating, unknown = filters.validating(self.columns, design, self.account.in_use)
            self._leave_out(self._missing(design.validation.column, unknown))

    def assign_labels(self) -> None:
        within, truth = None if self.account.reasons is None else self.account.in_use, None
        for name in self.design.label_columns:
            labels = Labels.of(name, self.columns[name].cells, within)
            roles = assign(labels, self.design, truth)
            self.found.labels[name] = labels, roles
            truth = roles if truth is None else truth

    def _spellings(self, name: str) -> set[str]:
        """The keys of a column's labels, in rows that are filtered out too."""
        return set(map(key, self.columns[name].cells.distinct[0][: 2 * MAX_LABELS].to_pylist()))

    def refuse_unknown_labels(self) -> None:
        design = self.design
        if self.frame.origin.settled.meanings or self.frame.origin.typed:
            return
        for meaning in (each for each in design.meanings if each.role in (Role.POSITIVE, Role.NEGATIVE)):
            names = [name for name in design.label_columns if meaning.column in ("", name)]
            if names and not any(key(meaning.value) in self._spellings(name) for name in names):
                known = quoted([label.name for label in self.found.labels[names[0]][0].labels])
                raise InputError(f'There is no label "{meaning.value}". "{names[0]}" has {known or "none"}.')

    def _ask_about(self, labels: Labels, roles: Roles, rows: Mask) -> InputError:
        column, left, position = self.columns[labels.column], labels.named(roles, None), int(rows.argmax())
        if UNCALCULATED in left:
            return uncalculated(column, int(filters.holding(column, [UNCALCULATED]).argmax()))
        scope = "" if labels.column == self.design.truth else f"{labels.column}="
        if Role.POSITIVE not in roles.values():
            names = [label.name for label in labels.labels]
            remedies = [Remedy(f'"{name}" is positive', "positive", scope + name) for name in left]
            question = f'Say which label in "{labels.column}" means positive: it has {quoted(names)}.'
            return InputError(question, remedies=remedies if len(left) <= 4 else [Remedy("Name it", "positive")])
        value = f"{labels.column}={column.text(position)}"
        remedies = [Remedy("It is positive", "positive", value), Remedy("It is negative", "negative", value)]
        if len(left) > 1:
            remedies = [Remedy("All the rest are negative", "against-rest")]
        remedies += [Remedy(f'Leave "{column.text(position)}" out', "exclude", value), column.correction_at(position)]
        first = self.frame.where(position, labels.column).rpartition(", column ")[0].replace("Row", "row", 1)
        return InputError(f'"{labels.column}" also has {quoted(left)} (first in {first}).', remedies=remedies)

    def classes(self, name: str, within: Mask) -> tuple[np.ndarray, Gaps]:
        """Each row's code in `CODES`, or `ABSENT`."""
        labels, roles = self.found.labels[name]
        codes = labels.lookup((CODES[roles.get(label.key)] for label in labels.labels), ABSENT)
        if labels.named(roles, None) and (rows := (codes == CODES[None]) & within).any():
            raise self._ask_about(labels, roles, rows)
        self.notices += labels.notice()
        gaps = self._missing(name, codes == ABSENT)
        if excluded := labels.named(roles, Role.EXCLUDE):
            self.any_excluded = True
            gaps.insert(0, (f'"{name}" is {quoted(excluded)}', codes == CODES[Role.EXCLUDE]))
        return codes, gaps

    def numbers(self, name: str, within: Mask, excluded: list[str]) -> tuple[Numbers, Gaps]:
        numbers = read_numbers(self.columns[name], self.design, within, excluded)
        self.notices += numbers.notices
        self.any_excluded |= numbers.coded is not None and bool(numbers.coded.any())
        named = f'"{name}" holds a value named as missing', numbers.coded
        return numbers, [named, *self._missing(name, np.isnan(numbers.values))]

    def _as_probabilities(self, name: str, values: Floats, calls: dict[str, Floats]) -> Floats:
        """A confidence in the predicted class ranks sure negatives with sure positives, so theirs is turned round."""
        stated = next((each for each in self.design.confidences if each.score == name), None)
        source = stated.calls if stated else ""
        if not stated and confidence.in_range(values):
            for other in (own for own in self.frame.names if confidence.named_as_pair(name, own)):
                if other in calls and confidence.follows_no_cutoff(
                    values[~np.isnan(values)], calls[other][~np.isnan(values)] == 1
                ):
                    source = other
                elif (
                    other not in (*self.design.classifiers, self.design.truth)
                    and len(set(self.frame.head(other)) - {""}) <= 2
                ):
                    raise InputError(
                        f'"{name}" never falls under 0.5. Is it the confidence in the class that "{other}" predicts?',
                        remedies=[
                            Remedy("It is", "confidence", f"{name}={other}"),
                            Remedy("It is not", "confidence", name),
                        ],
                    )
        if not source:
            return values
        self.notices.append(
            f'"{name}" is read as the confidence in the call that "{source}" makes, so the probability of being '
            "positive is 1 minus it where that call is negative."
        )
        return confidence.probabilities(values, calls[source])

    def _calls(self, name: str, within: Mask) -> tuple[Numbers, Gaps]:
        codes, gaps = self.classes(name, within)
        (labels, roles), truth = self.found.labels[name], self.found.labels[self.design.truth][1]
        if (called := labels.named(roles, Role.POSITIVE)) and not truth.keys() & set(map(key, called)):
            self.notices.append(f'In "{name}", {quoted(called)} is read as a positive call.')
        return Numbers(np.where(codes < 0, np.nan, codes), worded=codes == CODES[Role.EXCLUDE]), gaps

    def classifiers(self, sides: tuple[Mask, Mask]) -> dict[str, tuple[Numbers, Gaps]]:
        design, within, origin = self.design, self.account.in_use, self.frame.origin
        calls = {name: self._calls(name, within) for name in design.label_columns[1:]}
        label_keys = {own for labels, _ in self.found.labels.values() for own in labels.keys}
        scores = {}
        for name in design.scores:
            numbers, gaps = self.numbers(name, within, design.values(Role.EXCLUDE, name))
            if not design.order_of(name):
                refuse_label_among_scores(self.columns[name], design, numbers, label_keys)
                refuse_codes(self.columns[name], design, numbers.values, within)
            if origin.class_columns and not origin.file.layout.last_row and not origin.settled.meanings:
                refuse_closing_figure(self.columns[name], design, numbers.values, sides)
            values = self._as_probabilities(
                name, numbers.values, {own: found.values for own, (found, _) in calls.items()}
            )
            if values is not numbers.values:
                gaps.append((f'the call that "{name}" belongs to is missing', np.isnan(values)))
            scores[name] = replace(numbers, values=values), gaps
        gaps_of = {name: self._read_terms(name, scores.get(name)) for name in design.terms}
        for formula in design.formulas:
            # Until it is fitted, its scores say only which rows have every column.
            known = sum(np.where(np.isnan(self.terms[name][0].values), np.nan, 0) for name in formula.members)
            scores[formula.name] = (
                Numbers(np.asarray(known)),
                [gap for name in formula.members for gap in gaps_of[name]],
            )
        return scores | {name: calls[name] for name in design.predicted}

    def _read_terms(self, name: str, as_score: tuple[Numbers, Gaps] | None) -> Gaps:
        """A column for the formulas."""
        design, within, column = self.design, self.account.in_use, self.columns[name]
        if not as_score and combining.holds_words(column, design):
            self.terms[name] = combining.indicators(column, design, within)
            return self._missing(name, np.isnan(self.terms[name][0].values))
        numbers, gaps = as_score or self.numbers(name, within, design.values(Role.EXCLUDE, name))
        if not as_score and not design.order_of(name):
            refuse_codes(column, design, numbers.values, within)
        if numbers.below is not None or numbers.above is not None:
            self.notices.append(f'In a formula, the values of "{name}" beyond a detection limit count as that limit.')
        self.terms[name] = [Term(name, numbers.values)]
        return gaps

    def weights(self) -> tuple[Floats | None, float, Gaps]:
        """Frequencies, or sampling weights with their unit."""
        design, within = self.design, self.account.in_use
        if not (name := design.count or design.weight):
            return None, 0, []
        # A number that stands for a missing score is an ordinary frequency.
        words = [value for value in design.values(Role.EXCLUDE, "") if as_number(value) is None]
        numbers, gaps = self.numbers(name, within, words + design.values(Role.EXCLUDE, name, general=False))
        if design.count:
            return frequencies(self.columns[name], numbers.values, within), 0, gaps
        weights, unit = sampling_weights(self.columns[name], numbers.values, within)
        return weights, unit, [*gaps, (f'"{name}" is 0', numbers.values == 0)]

    def _marker(self, name: str, numbers: Numbers, classed: Sample) -> Marker:
        """`classed` has every row that has a class, with a result or without."""
        indeterminate: tuple[float, float] = dict(self.frame.origin.settled.indeterminate).get(name, (0, 0))
        if (worded := numbers.worded) is not None:
            positives, negatives = (classed.total(worded & side) for side in classed.sides)
            indeterminate = indeterminate[0] + positives, indeterminate[1] + negatives
        complete = not self.design.own_rows or not (np.isnan(numbers.values) & self.account.in_use).any()
        predicted, order = name in self.design.predicted, self.design.order_of(name)
        return Marker(name, predicted, numbers.below, numbers.above, numbers.beyond, indeterminate, order, complete)

    def _all_notices(self) -> tuple[str, ...]:
        design, notices = self.design, self.notices
        applied = sum(len(column.corrected) for column in self.columns.values())
        if stale := len(design.corrections) - applied:
            notices.append(f"Not applied, since the cell has changed or gone: {counted(stale, 'correction')}.")
        excluded = [str(meaning) for meaning in design.meanings if meaning.role is Role.EXCLUDE]
        if excluded and not self.any_excluded and not self.frame.origin.settled.meanings:
            notices.append(f"No row is left out for holding {quoted(excluded)}.")
        return tuple(dict.fromkeys((*notices, *self.frame.origin.notices)))

    def sample(self) -> Sample:
        design, account = self.design, self.account
        codes, gaps = self.classes(design.truth, account.in_use)
        if not design.classifiers:
            remedies = [
                Remedy("Choose it", "score"),
                *([Remedy("It is in another file", "join")] if self.frame.files else []),
            ]
            raise InputError("Which column holds the scores or the predicted labels?", remedies=remedies)
        self._leave_out(gaps)
        classes = codes == CODES[Role.POSITIVE], codes == CODES[Role.NEGATIVE]
        columns, (weights, unit, uncounted) = self.classifiers(classes), self.weights()
        known = account.in_use.copy() if weights is None else account.in_use & ~np.isnan(weights)
        if design.own_rows and len(columns) > 1:
            lacking = np.logical_and.reduce([np.isnan(numbers.values) for numbers, _ in columns.values()])
            account.leave_out("no classifier has a result", lacking)
        else:
            self._leave_out([gap for _, own in columns.values() for gap in own])
        self._leave_out(uncounted)
        labels, roles = self.found.labels[design.truth]
        positive, negative = (labels.named(roles, role) for role in (Role.POSITIVE, Role.NEGATIVE))
        rest = "the rest" if design.against_rest and len(negative) > 2 else " or ".join(negative)
        cohorts = [account.in_use] if self.validating is None else self._cohorts(self.validating)
        named = subjects.identify(self.frame, design, self.columns, cohorts, self.notices)
        if named and len(cohorts) > 1 and (shared := subjects.in_both(named[1], *cohorts)):
            self.notices.append(
                f'{counted(shared, "value")} of "{named[0]}" occur in both cohorts. If they are the same subjects, the '
                "validation is not independent and flatters the results."
            )
        whole = Sample(
            (" or ".join(positive), rest),
            (),
            (classes[0] & known, classes[1] & known),
            tuple(numbers.values for numbers, _ in columns.values()),
            weights,
            self.frame.origin,
            (*account.close(classes, None if unit else weights), *self.frame.origin.settled.left_out),
            account.reasons,
            tuple(each for column in self.columns.values() for each in column.corrected.values()),
            self._all_notices(),
            unit,
        )

        def part(side: Mask | None, rows: Mask) -> Sample:
            classed = whole if side is None else replace(whole, sides=(whole.sides[0] & side, whole.sides[1] & side))
            markers = tuple(self._marker(name, numbers, classed) for name, (numbers, _) in columns.items())
            found = replace(whole, markers=markers, sides=(classes[0] & rows, classes[1] & rows))
            return subjects.with_subjects(found, *named, classed.sides[0]) if named else found

        if self.validating is None:
            return part(None, cohorts[0])
        return replace(part(self.validating, cohorts[1]), development=part(~self.validating, cohorts[0]))

    def _cohorts(self, validating: Mask) -> list[Mask]:
        """The development rows in use, and the validation ones."""
        return [self.account.in_use & ~validating, self.account.in_use & validating]


def _require_both_classes(sample: Sample, rows: str = "data") -> None:
    if sample.development:
        _require_both_classes(sample.development, "development rows")
        rows = "validation rows"
    for index, marker in enumerate(sample.markers):
        if index and marker.complete:
            continue
        sides = zip(("positives", "negatives"), sample.sides_of(index), strict=True)
        if lacking := [name for name, side in sides if not sample.amount(side)]:
            subject = f"The {rows} have" if marker.complete else f'"{marker.name}" has'
            lost = (
                sample.left_out
                and f" after leaving out {amount_left_out(sample.left_out)} ({reasons_left_out(sample.left_out)})"
            )
            raise InputError(f"{subject} no {' and no '.join(lacking)}{lost or ''}. Both classes are needed.")


def derive(
    frame: Frame, design: Design, progress: Progress = unwatched, lower: Collection[str] = (), seed: int = 1
) -> Derivation:
    """`lower` names the scores whose low values mean positive, which matters only where each subject counts once.

    `seed` deals the folds of a combined marker.
    """
    found = Derivation()
    try:
        _check_columns(design)
        own = {(meaning.column, key(meaning.value)) for meaning in design.meanings}
        settled = (each for each in frame.origin.settled.meanings if (each.column, key(each.value)) not in own)
        design = replace(design, meanings=(*design.meanings, *settled))
        deriver = _Deriver(frame, design, load_columns(frame, design, wanted_for(frame, design), progress), found)
        deriver.select()
        deriver.assign_labels()
        deriver.refuse_unknown_labels()
        _require_both_classes(sample := deriver.sample())
        sample = combining.with_formulas(sample, design, deriver.terms, seed, progress)
        if design.per_subject:
            _require_both_classes(sample := subjects.once_each(sample, design, lower), "subjects")
        found.sample = sample
    except InputError as error:
        found.problem = error.afresh()
    return found
