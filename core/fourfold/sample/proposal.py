"""A first guess at what each column is, for the user to confirm. Where the truth is in doubt, it is left open."""

import math
import re
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import combinations

import numpy as np

from fourfold.limits import MAX_CLASSIFIERS, MAX_GROUPS, MAX_LABELS
from fourfold.project.design import Condition, Design, Grouping, Meaning, Operator, Role
from fourfold.project.design_options import without_column
from fourfold.project.origin import Origin, Stacking
from fourfold.reading import vocabulary
from fourfold.reading.frame import Frame, head_size
from fourfold.reading.spelling import MISSING, key, looks_numeric
from fourfold.sample import confidence
from fourfold.sample.labels import PLAIN_PAIRS
from fourfold.sample.reshaping import CLASS, SCORE, JoinedFrame
from fourfold.stats.result import Floats

MOST_SCORES = 5
MOST_JUDGED = 500
# How far the likeliest truth must lead the next one to be proposed.
CLEAR_LEAD = 2


def _float(text: str) -> float:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return math.nan


@dataclass(frozen=True)
class _Column:
    """`keys` are those of its first cells."""

    name: str
    keys: tuple[str, ...]
    distinct: frozenset[str]

    @cached_property
    def words(self) -> frozenset[str]:
        return vocabulary.words_of(self.name)

    def named(self, kind: frozenset[str]) -> bool:
        return not self.words.isdisjoint(kind)

    @cached_property
    def values(self) -> list[str]:
        return [own for own in self.keys if own not in MISSING]

    @cached_property
    def numbers(self) -> Floats:
        return np.array(list(map(_float, self.keys)))

    @cached_property
    def numeric(self) -> bool:
        share = sum(map(looks_numeric, self.values)) / max(len(self.values), 1)
        # A qPCR run can be mostly "Undetermined".
        return share > 0.7 or (
            share > 0.2 and sum(not looks_numeric(own) for own in self.distinct) == 1 < len(self.distinct) - 3
        )

    @property
    def whole(self) -> bool:
        return all(value.isdecimal() and len(value) < 19 for value in self.distinct)

    @property
    def plain_pair(self) -> bool:
        return any(self.distinct <= positive | negative for positive, negative in PLAIN_PAIRS)

    @cached_property
    def is_probability(self) -> bool:
        known = self.numbers[~np.isnan(self.numbers)]
        return self.numeric and not self.whole and len(known) > 0 and bool(0 <= known.min() <= known.max() <= 1)

    @property
    def is_count(self) -> bool:
        about_counts = self.words <= vocabulary.COUNT | vocabulary.COUNTED
        return self.whole and about_counts and (self.named(vocabulary.COUNT) or "of" in self.words)

    @property
    def is_sampling_weight(self) -> bool:
        """A column called just "weight" is more likely in kilograms."""
        says_so = "ipw" in self.words or (self.named(vocabulary.WEIGHT) and self.named(vocabulary.SAMPLING))
        return self.numeric and says_so and self.words <= vocabulary.WEIGHT | vocabulary.SAMPLING

    @property
    def is_id(self) -> bool:
        if vocabulary.names_a_person(self.name) and len(self.distinct) > 2:
            return True
        if not self.whole:
            return "id" in self.words
        numbers = list(map(int, self.values))
        counting = len(numbers) > 2 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
        only_subject = self.words <= vocabulary.SUBJECT | vocabulary.PART and len(self.distinct) > 2
        return (self.named(vocabulary.ID) or only_subject or (counting and not self.named(vocabulary.SCORE))) and not (
            self.is_count or self.named(vocabulary.FOLD)
        )

    @property
    def has_few_labels(self) -> bool:
        named = self.named(vocabulary.TRUTH | vocabulary.CONDITION | vocabulary.CALL)
        return 2 <= len(self.distinct) <= (2 if self.numeric and not (named and self.whole) else 20 if named else 4)


def _describe(frame: Frame, name: str) -> _Column:
    head = frame.head(name)
    spellings = {text: key(text) for text in set(head)}
    column = _Column(name, tuple(spellings[text] for text in head), frozenset(spellings.values()) - MISSING)
    # A file that is sorted by its truth shows only one class in its first rows.
    may_go_on = len(column.distinct) == 1 and len(head) >= head_size(len(frame.names)) - 100
    telling = column.named(vocabulary.TRUTH | vocabulary.CONDITION | vocabulary.CALL | vocabulary.FOLD)
    if may_go_on and (telling or column.distinct <= {*vocabulary.FITTED_ON, *vocabulary.HELD_OUT}):
        words = frame.cells(name).distinct[0][:MAX_LABELS].to_pylist()
        return replace(column, distinct=frozenset(map(key, words)) - MISSING)
    return column


def _class_named(score: str, labels: frozenset[str]) -> str | None:
    """The label that a name such as `proba_1`, `.pred_Yes` or `P (churn=yes)` ends with."""
    name = re.sub(r"[\W_]+", " ", key(score)).strip()
    ending = (
        label
        for label in labels
        if re.search(rf"(^| |^p|(?<=\D)(?=\d)){re.escape(re.sub(r'[^a-z0-9]+', ' ', label).strip())}$", name)
    )
    return max(ending, key=len, default=None)


def _is_derived(labels: _Column, probabilities: list[_Column]) -> bool:
    """Whether a column only says on which side of 0.5 a probability lies, or is what a confidence is in."""
    for score in probabilities:
        known = ~np.isnan(score.numbers)
        values, keys = score.numbers[known], np.array(labels.keys)[known]
        if confidence.named_as_pair(score.name, labels.name) and confidence.in_range(values):
            return True
        sides = set(keys[values > 0.5]), set(keys[values < 0.5])
        if len(sides[0]) == len(sides[1]) == 1 and sides[0] != sides[1]:
            return True
    return False


def _likelihood(column: _Column, columns: list[_Column]) -> float:
    """How much speaks for a column being the truth."""
    calls = [c for c in columns if c.has_few_labels and c.named(vocabulary.CALL)]
    probabilities = [c for c in columns if c.is_probability]
    split_name = "y" in column.words and column.named(frozenset({"test", "val", "valid", "train"}))
    following = columns[columns.index(column) + 1 :][:1]
    evidence = (
        (4, column.named(vocabulary.TRUTH) or split_name),
        (3, column.named(vocabulary.CONDITION) and not column.named(vocabulary.TRUTH)),
        (1, len(column.distinct) == 2),
        (
            2,
            bool(
                column.distinct
                & {"case", "control", "malignant", "benign", "diseased", "healthy", "sick", "ill", "dead"}
            ),
        ),
        # KNIME names the truth in brackets, and PyCaret adds its columns right after it.
        (6, any(re.search(rf"\({re.escape(key(column.name))}[)=]", key(c.name)) for c in columns)),
        (3, any(c.name in ("prediction_label", "Label") for c in following)),
        (2, any(c.distinct == column.distinct for c in calls)),
        (2, sum(_class_named(c.name, column.distinct) is not None for c in probabilities) >= 2),
        (-2, column.named(vocabulary.TEST) and not split_name),
        (-3, column.named(vocabulary.GROUP | vocabulary.BACKGROUND) or column.distinct <= {"m", "f", "male", "female"}),
        (-5, _is_derived(column, probabilities)),
    )
    return sum(points for points, holds in evidence if holds)


def _truth(columns: list[_Column]) -> _Column | None:
    candidates = [c for c in columns if c.has_few_labels and not c.named(vocabulary.CALL) and not c.is_count]
    if len(candidates) == 1:
        only = candidates[0]
        doubtful = only.named(vocabulary.BACKGROUND | {"sex", "gender", "site"})
        derived = (
            len(only.values) >= 30
            and not only.named(vocabulary.TRUTH | vocabulary.CONDITION)
            and _likelihood(only, columns) < -3
        )
        return None if doubtful or derived else only
    ranked = sorted(((_likelihood(c, columns), at) for at, c in enumerate(candidates[:50])), reverse=True)
    if ranked and ranked[0][0] >= max(ranked[1][0] + CLEAR_LEAD, 0):
        return candidates[ranked[0][1]]
    return None


def _positive_label(labels: frozenset[str]) -> str | None:
    return next(
        (own for positive, negative in PLAIN_PAIRS if labels <= positive | negative for own in labels & positive), None
    )


def _complements(scores: list[_Column]) -> list[tuple[_Column, _Column]]:
    """Pairs that are the probabilities of the two classes."""
    pairs = combinations([c for c in scores if c.is_probability][: 2 * MAX_CLASSIFIERS], 2)
    return [(a, b) for a, b in pairs if np.nanmax(np.abs(a.numbers + b.numbers - 1), initial=0) < 0.011]


def _without_negative_sides(scores: list[_Column], truth: _Column | None) -> list[_Column]:
    labels = truth.distinct if truth else frozenset()
    positives = frozenset(word for positive, _ in PLAIN_PAIRS for word in positive) - {"p", "t", "y"}
    dropped = set()
    for first, second in _complements(scores):
        named = _class_named(first.name, labels)
        first_is_positive = named == _positive_label(labels) if named else bool(_class_named(first.name, positives))
        dropped.add(second.name if first_is_positive else first.name)
    return [column for column in scores if column.name not in dropped]


def _columns(frame: Frame) -> list[_Column]:
    twins = frame.twins.values() if isinstance(frame, JoinedFrame) else ()
    described = (_describe(frame, name) for name in frame.names[:MOST_JUDGED] if name != frame.origin.key)
    # A second file's copy of the truth is no rival for it.
    described = (c for c in described if c.name not in twins or not c.has_few_labels or c.named(vocabulary.CALL))
    return [c for c in described if len(c.distinct) > 1 and not c.is_id and not c.named(vocabulary.HOUSEKEEPING)]


def _calls(columns: list[_Column], truth: _Column | None) -> list[_Column]:
    labels = truth.distinct if truth else frozenset()

    def is_calls(c: _Column) -> bool:
        same_words = bool(labels) and not c.numeric and c.distinct >= labels and not c.plain_pair
        named = (
            c.named(vocabulary.CALL)
            or (truth is not None and c.named(vocabulary.TEST))
            or (bool(labels) and len(columns) == 1)
        )
        coded = not c.numeric or c.plain_pair or c.distinct <= labels or (c.whole and len(c.distinct) == 2)
        derived = truth is not None and _is_derived(c, [own for own in columns if own.is_probability])
        return c.has_few_labels and coded and (named or same_words or derived)

    return list(filter(is_calls, columns))


def _validation(frame: Frame, column: _Column) -> Condition | None:
    """Of a column such as train and test."""
    if len(column.distinct) > 4 or not any(vocabulary.words_of(own) & vocabulary.FITTED_ON for own in column.distinct):
        return None
    held_out = (
        own for word in vocabulary.HELD_OUT for own in sorted(column.distinct) if word in vocabulary.words_of(own)
    )
    if not (value := next(held_out, "")):
        return None
    spelled = next((text.strip() for text in frame.head(column.name) if key(text) == value), value)
    return Condition(column.name, Operator.IS, spelled)


def propose(frame: Frame) -> Design:
    if pair := frame.origin.class_columns:
        return Design(
            CLASS, (SCORE,), meanings=(Meaning(Role.POSITIVE, pair[0], CLASS), Meaning(Role.NEGATIVE, pair[1], CLASS))
        )
    columns = _columns(frame)
    validation = next(filter(None, map(partial(_validation, frame), columns)), None)
    fold = next((c.name for c in columns if c.named(vocabulary.FOLD) and len(c.distinct) <= MAX_GROUPS), "")
    weight = next((c.name for c in columns if c.is_sampling_weight), "")
    columns = [c for c in columns if c.name not in (validation and validation.column, fold, weight)]
    truth = _truth(columns)
    columns = [column for column in columns if column is not truth]
    group = next((c for c in columns if c.named(vocabulary.GROUP) and len(c.distinct) <= MAX_GROUPS), None)
    columns = [column for column in columns if column is not group]
    calls = _calls(columns, truth)
    numeric = [c for c in columns if c.numeric and c not in calls]
    count = next((c for c in numeric if c.is_count), None) if len(numeric) + len(calls) > 1 else None
    numeric = [c for c in numeric if c is not count]
    by_class = [c for c in numeric if c.is_probability and truth and _class_named(c.name, truth.distinct)]
    named = [c for c in numeric if c in by_class or c.named(vocabulary.SCORE)]
    plausible = [c for c in numeric if not c.named(vocabulary.BACKGROUND | vocabulary.GROUP)]
    measured = [c for c in plausible if len(c.distinct) > 2]
    # Beside a model's own output, the other numbers are what it was fitted on.
    if any(c.named(vocabulary.CALL) for c in calls):
        named, measured = [c for c in named if c.is_probability] or named, []
    scores = _without_negative_sides(named or measured or ([] if calls or not truth else plausible), truth)[
        :MOST_SCORES
    ]
    design = Design(
        truth.name if truth else "",
        tuple(column.name for column in scores),
        tuple(column.name for column in calls[:MOST_SCORES]),
        count.name if count else "",
        groupings=(Grouping(group.name),) if group else (),
        weight="" if count else weight,
        validation=validation,
        fold=fold,
    )
    if stacking := frame.origin.stacking:
        kinds = {name: name in design.predicted or not _describe(frame, name).numeric for name, _, _ in stacking.spread}
        scored, called = (tuple(name for name, own in kinds.items() if own == kind) for kind in (False, True))
        return replace(design, scores=scored, predicted=called)
    return design


def class_of_score(score: str, labels: list[str]) -> str | None:
    """The one of these labels that a score's name says it is the probability of."""
    by_key = {key(label): label for label in labels}
    return by_key.get(_class_named(score, frozenset(by_key)) or "")


def for_positive_class(frame: Frame, design: Design, labels: list[str], positive: str) -> Design:
    """With each score that is another class's probability exchanged for its twin of the positive class."""

    def stem(name: str, label: str) -> str:
        return re.sub(r"[\W_]+", "", key(name)).removesuffix(re.sub(r"[\W_]+", "", key(label)))

    def twin(score: str) -> str:
        if (own := class_of_score(score, labels)) in (None, positive):
            return score
        family = {
            name: label
            for name in frame.names[:MOST_JUDGED]
            if (label := class_of_score(name, labels)) and stem(name, label) == stem(score, own)
        }
        total = sum(np.array(list(map(_float, frame.head(name)))) for name in family)
        sums_to_one = np.nanmax(np.abs(total - 1), initial=0) < 0.011
        return next((name for name, label in family.items() if label == positive and sums_to_one), score)

    return replace(design, scores=tuple(dict.fromkeys(map(twin, design.scores))))


def propose_shape(frame: Frame) -> Origin:
    """The frame's own origin, with the stacking or the two class columns that it seems to have."""
    described = [_describe(frame, name) for name in frame.names[:MOST_JUDGED]]
    model = next(
        (
            c
            for c in described
            if c.named(vocabulary.MODEL) and not c.numeric and 1 < len(c.distinct) <= MAX_CLASSIFIERS
        ),
        None,
    )
    subject = next((c for c in described if c.is_id or c.words <= vocabulary.SUBJECT), None)
    if (
        model
        and subject
        and len(set(zip(model.keys, subject.keys, strict=True))) == len(model.keys) > len(subject.distinct)
    ):
        design = propose(frame)
        if measures := design.scores[:1] or tuple(name for name in design.predicted if name != model.name)[:1]:
            return replace(frame.origin, key=subject.name, stacking=Stacking(model.name, measures))
    if not any(c.has_few_labels and not c.is_id for c in described):
        sides = (vocabulary.POSITIVES, vocabulary.NEGATIVES)
        positives, negatives = (next((c.name for c in described if c.numeric and c.named(side)), "") for side in sides)
        if positives and negatives and positives != negatives:
            return replace(frame.origin, class_columns=(positives, negatives))
    return frame.origin


def with_classifier(frame: Frame, design: Design, column: str) -> Design:
    """As predicted labels if the column has two values or the truth's own words, and otherwise as scores."""
    own, design = _describe(frame, column), without_column(design, column)
    truth = _describe(frame, design.truth).distinct if design.truth else frozenset()
    is_calls = (len(own.distinct) == 2 and (own.whole or own.plain_pair or not own.numeric)) or (
        not own.numeric and own.distinct & truth
    )
    if is_calls:
        return replace(design, predicted=(*design.predicted, column))
    return replace(design, scores=(*design.scores, column))


def shared_keys(first: Frame, second: Frame) -> list[str]:
    """The columns that two frames could be joined by, the likeliest first."""
    if first.origin.key:
        return [first.origin.key] if second.has(first.origin.key) else []

    def doubt(name: str) -> tuple[bool, bool]:
        head = first.head(name)
        return len(set(head)) < len(head), (vocabulary.ID | vocabulary.SUBJECT).isdisjoint(vocabulary.words_of(name))

    return sorted((name for name in first.names[:MOST_JUDGED] if second.has(name)), key=doubt)


def after_joining(frame: JoinedFrame, design: Design) -> Design:
    """With the second file's classifiers: its twins of those in use, or else those that a proposal finds in it."""
    guess = propose(frame)
    truth = design.truth or guess.truth
    taken = {truth, frame.twins.get(truth), *frame.parts[0].names}
    has_twins = any(name in frame.twins for name in design.classifiers)

    def extended(own: tuple[str, ...], proposed: tuple[str, ...]) -> tuple[str, ...]:
        added = (frame.twins[name] for name in own if name in frame.twins) if has_twins else proposed
        return *own, *(name for name in added if name not in taken)

    scores, predicted = extended(design.scores, guess.scores), extended(design.predicted, guess.predicted)
    return replace(design, truth=truth, scores=scores, predicted=predicted)
