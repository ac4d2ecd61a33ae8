"""The table of a design's options, which the command line, Python and the window's remedies all go through."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from fourfold.errors import InputError
from fourfold.limits import MAX_TERMS
from fourfold.project.design import (
    DECIMALS,
    PER_SUBJECT,
    Combination,
    Condition,
    Confidence,
    Correction,
    Design,
    Grain,
    Grouping,
    Joining,
    Meaning,
    Operator,
    Order,
    Role,
)
from fourfold.project.parsing import parse_edges
from fourfold.reading.spelling import key

if TYPE_CHECKING:
    from fourfold.reading.frame import Frame

DATE_ORDERS = {"dmy": True, "mdy": False}
SINGLE_USES = ("truth", "count", "weight", "subject", "fold")
"""The fields of a design that name one column."""


@dataclass(frozen=True)
class DesignOption:
    """`apply` reads one use of the option into a design; `written` gives the uses that a design needs.

    An option without a `value` is a switch.
    """

    value: str
    help: str
    apply: Callable[[Design, str, Frame], Design]
    written: Callable[[Design], Iterable[str]]
    repeatable: bool = True


def _cuts(text: str, signs: str, frame: Frame) -> Iterator[tuple[str, str, str]]:
    """The ways in which a text is a column's name, one of these signs, and the rest. Names may hold the signs too."""
    for found in re.finditer(signs, text):
        if frame.has(text[: found.start()]):
            yield frame.column_named(text[: found.start()]), found[0], text[found.end() :]


def _split(text: str, signs: str, frame: Frame, example: str) -> tuple[str, str, str]:
    if cuts := list(_cuts(text, signs, frame)):
        return cuts[-1]
    if found := re.search(signs, text):
        frame.column_named(text[: found.start()])
    raise InputError(f'"{text}" cannot be read. Write it as in {example}.')


def _with(design: Design, name: str, value: Any) -> Design:
    return replace(design, **{name: value})


def _appended(design: Design, name: str, item: Any) -> Design:
    return _with(design, name, (*getattr(design, name), item))


def _column(name: str, design: Design, text: str, frame: Frame) -> Design:
    repeatable = isinstance(getattr(design, name), tuple)
    return (_appended if repeatable else _with)(design, name, frame.column_named(text))


def _meaning(role: Role, design: Design, text: str, frame: Frame) -> Design:
    column, _, value = next(_cuts(text, "=", frame), ("", "", text))
    return _appended(design, "meanings", Meaning(role, value, column))


def _parsed_condition(text: str, frame: Frame, example: str) -> Condition:
    plain = text.replace("≥", ">=").replace("≤", "<=").replace("≠", "!=").replace("==", "=")
    column, sign, value = _split(plain, "|".join(each.value for each in Operator), frame, example)
    return Condition(column, Operator(sign), value.strip())


def _condition(design: Design, text: str, frame: Frame) -> Design:
    return _appended(design, "filters", _parsed_condition(text, frame, '"age>=18"'))


def _validation(design: Design, text: str, frame: Frame) -> Design:
    return replace(design, validation=_parsed_condition(text, frame, "split=test"))


def with_grouping(design: Design, grouping: Grouping) -> Design:
    """It takes the place of any other grouping by the same column."""
    groupings = {each.column: each for each in (*design.groupings, grouping)}
    return replace(design, groupings=tuple(groupings.values()))


def _grouping(design: Design, text: str, frame: Frame) -> Design:
    if frame.has(text) or ":" not in text:
        return with_grouping(design, Grouping(frame.column_named(text)))
    column, _, detail = _split(text, ":", frame, "age:40,60")
    named = {grain.value: grain for grain in Grain if grain is not Grain.BANDS}
    if key(detail) in named:
        return with_grouping(design, Grouping(column, named[key(detail)]))
    try:
        return with_grouping(design, Grouping(column, Grain.BANDS, parse_edges(detail)))
    except InputError as error:
        raise InputError(f"{error.message} Group as in age:40,60, or by month, quarter, year or each.") from error


def with_order(design: Design, order: Order) -> Design:
    if len(set(map(key, order.words))) < max(len(order.words), 2):
        raise InputError(f'Give "{order.column}" an order of two or more different words, from the lowest up.')
    return replace(design, orders=(*(each for each in design.orders if each.column != order.column), order))


def _order(design: Design, text: str, frame: Frame) -> Design:
    column, _, words = _split(text, "=", frame, "grade=low,medium,high")
    return with_order(
        design, Order(column, tuple(filter(None, map(str.strip, words.split(";" if ";" in words else ",")))))
    )


def _written_order(order: Order) -> str:
    return f"{order.column}={(';' if any(',' in word for word in order.words) else ',').join(order.words)}"


def _confidence(design: Design, text: str, frame: Frame) -> Design:
    score, _, calls = (text, "", "") if frame.has(text) else _split(text, "=", frame, "score=predicted")
    stated = Confidence(frame.column_named(score), calls and frame.column_named(calls))
    return replace(design, confidences=(*(each for each in design.confidences if each.score != stated.score), stated))


def with_correction(design: Design, frame: Frame, column: str, position: int, text: str) -> Design:
    """A cell that is given its own text again has no correction."""
    (place,), cells = frame.places([position]), frame.loaded(column) or frame.cells(column)
    (was,) = cells.texts([position])
    others = tuple(each for each in design.corrections if (each.column, each.place) != (column, place))
    return replace(design, corrections=others if text == was else (*others, Correction(column, place, was, text)))


def _correction(design: Design, text: str, frame: Frame) -> Design:
    example = "score:12=108, for row 12"
    column, _, rest = _split(text, ":", frame, example)
    place, equals, now = rest.partition("=")
    frame.cells(column)
    if not equals or (position := frame.position_of(place.strip())) is None:
        raise InputError(f'"{text}" names no cell of the data. Write it as in {example}.')
    return with_correction(design, frame, column, position, now)


def named_members(text: str, known: Callable[[str], bool]) -> tuple[str, list[str]]:
    """From `NAME=a+b`. A member's own name may hold a plus."""
    name, equals, rest = text.partition("=")
    if not equals or not name.strip():
        raise InputError(f'"{text}" cannot be read. Write it as in panel=a+b.')
    members, parts = [], rest.split("+")
    while parts:
        length = next((n for n in range(len(parts), 1, -1) if known("+".join(parts[:n]))), 1)
        members.append("+".join(parts[:length]).strip())
        parts = parts[length:]
    return name.strip(), members


def with_combination(design: Design, frame: Frame, new: Combination, replacing: str = "") -> Design:
    others = tuple(each for each in design.combinations if each.name != replacing)
    if not new.name or "=" in new.name:
        raise InputError("Give the combination a name, with no = in it.")
    if frame.has(new.name) or key(new.name) in (key(each.name) for each in others):
        raise InputError(f'"{new.name}" is already the name of a column or a classifier. Choose another.')
    if repeated := [name for name in new.members if new.members.count(name) > 1]:
        raise InputError(f'"{repeated[0]}" is in "{new.name}" twice.')
    if design.truth in new.members:
        raise InputError(f'"{design.truth}" is the truth, so it cannot be combined.')
    if not 2 <= len(new.members) <= MAX_TERMS:
        raise InputError(f"A combination takes 2 to {MAX_TERMS} columns.")
    if not replacing:
        return replace(design, combinations=(*others, new))
    kept = (
        replace(each, members=tuple(new.name if m == replacing else m for m in each.members))
        for each in design.combinations
    )
    return replace(design, combinations=tuple(new if each.name == replacing else each for each in kept))


def _combination(joining: Joining, design: Design, text: str, frame: Frame) -> Design:
    if joining is Joining.FORMULA:
        name, members = named_members(text, frame.has)
        return with_combination(design, frame, Combination(name, joining, tuple(map(frame.column_named, members))))
    classifiers = {key(own): own for own in (*design.scored, *design.predicted)}
    name, members = named_members(text, lambda own: key(own) in classifiers)
    if unknown := [own for own in members if key(own) not in classifiers]:
        raise InputError(f'"{unknown[0]}" is not a classifier. Name it with --score or --predicted too.')
    return with_combination(design, frame, Combination(name, joining, tuple(classifiers[key(own)] for own in members)))


def _of_combinations(joining: Joining, help: str) -> DesignOption:
    def written(design: Design) -> Iterable[str]:
        return (each.written for each in design.combinations if each.joining is joining)

    return DesignOption("NAME=A+B", help, partial(_combination, joining), written)


def _chosen(name: str, choices: dict[str, Any], design: Design, text: str, _: Frame) -> Design:
    if text not in choices and text not in choices.values():
        raise InputError(f'"{text}" is not one of: {", ".join(choices)}.')
    return _with(design, name, choices.get(text, text))


def _of_columns(name: str, help: str, repeatable: bool = True) -> DesignOption:
    def written(design: Design) -> Iterable[str]:
        return getattr(design, name) if repeatable else filter(None, [getattr(design, name)])

    return DesignOption("COLUMN", help, partial(_column, name), written, repeatable)


def _of_values(role: Role, value: str, help: str) -> DesignOption:
    return DesignOption(value, help, partial(_meaning, role), lambda d: (str(m) for m in d.meanings if m.role is role))


def _choice(name: str, choices: dict[str, Any], help: str) -> DesignOption:
    def written(design: Design) -> Iterable[str]:
        return (word for word, value in choices.items() if value == getattr(design, name))

    return DesignOption("|".join(choices), help, partial(_chosen, name, choices), written, repeatable=False)


def _switch(name: str, help: str) -> DesignOption:
    return DesignOption("", help, lambda d, *_: _with(d, name, True), lambda d: [""] if getattr(d, name) else [], False)


# fmt: off
DESIGN_OPTIONS = {
    "truth": _of_columns("truth", "the actual class", repeatable=False),
    "positive": _of_values(Role.POSITIVE, "LABEL", "a label that means positive; COLUMN=LABEL for one column only"),
    "negative": _of_values(Role.NEGATIVE, "LABEL", "a label that means negative"),
    "against-rest": _switch("against_rest", "every other label is negative"),
    "exclude": _of_values(Role.EXCLUDE, "VALUE", "a label or missing-value code whose rows are left out"),
    "score": _of_columns("scores", "a classifier's scores"),
    "predicted": _of_columns("predicted", "a classifier's predicted labels"),
    "combine": _of_combinations(Joining.FORMULA, "a classifier from these columns, by logistic regression"),
    "any": _of_combinations(Joining.ANY, "positive if any of these classifiers calls it so"),
    "all": _of_combinations(Joining.ALL, "positive if all of these classifiers call it so"),
    "count": _of_columns("count", "frequencies: how many subjects each row stands for", repeatable=False),
    "weight": _of_columns("weight", "sampling weights, which add no subjects", repeatable=False),
    "subject": _of_columns("subject", "whose each row is, where a subject has several", repeatable=False),
    "independent": _switch("independent", "the rows are independent, although a patient's id repeats"),
    "per-subject": _choice("per_subject", {key: key for key in PER_SUBJECT},
                           "count each subject once: positive if any row is, with this score"),
    "validate": DesignOption("COLUMN=VALUE", "the validation rows; cut-offs are chosen on the others", _validation,
                             lambda d: [d.validation.written] if d.validation else [], repeatable=False),
    "fold": _of_columns("fold", "cross-validation folds", repeatable=False),
    "keep": _of_values(Role.KEEP, "VALUE", "a value that looks like a missing-value code is real"),
    "highest": _of_values(Role.HIGHEST, "WORD", "a word that ranks above every number"),
    "lowest": _of_values(Role.LOWEST, "WORD", "a word that ranks below every number"),
    "order": DesignOption("COLUMN=WORDS", "words as a score, from the lowest up", _order,
                          lambda d: map(_written_order, d.orders)),
    "confidence": DesignOption("SCORE=CALLS", "a score is the confidence in these calls; SCORE alone: it is not",
                               _confidence,
                               lambda d: (f"{c.score}={c.calls}".removesuffix("=") for c in d.confidences)),
    "own-rows": _switch("own_rows", "each classifier uses all the rows that it has"),
    "where": DesignOption("CONDITION", 'keep the rows that meet it, as in "age>=18"', _condition,
                          lambda d: (each.written for each in d.filters)),
    "group": DesignOption("COLUMN", "subgroups; also age:40,60 for bands, or date:month, quarter or year", _grouping,
                          lambda d: (f"{g.column}:{g.detail}" if g.detail else g.column for g in d.groupings)),
    "correct": DesignOption("COLUMN:ROW=TEXT", "read one cell as this; the file is not changed", _correction,
                            lambda d: (f"{c.column}:{c.place}={c.now}" for c in d.corrections)),
    "decimal": _choice("decimal", DECIMALS, "the decimal mark of numbers that can be read two ways"),
    "dates": _choice("day_first", DATE_ORDERS, "the order of dates that can be read two ways"),
    "save-column": _of_columns("kept", "a further column to keep in a saved project"),
}
# fmt: on


def without_column(design: Design, column: str) -> Design:
    """With no use for this column as a classifier or as one of `SINGLE_USES`, and nothing said of its values."""
    return replace(
        design,
        **{use: "" for use in SINGLE_USES if getattr(design, use) == column},  # type: ignore[arg-type]
        scores=tuple(name for name in design.scores if name != column),
        predicted=tuple(name for name in design.predicted if name != column),
        meanings=tuple(meaning for meaning in design.meanings if meaning.column != column),
        orders=tuple(order for order in design.orders if order.column != column),
        combinations=tuple(
            each
            for each in design.combinations
            if each.name != column and (each.joining is Joining.FORMULA or column not in each.members)
        ),
    )


def with_truth(design: Design, column: str) -> Design:
    """What was said of the old truth's labels goes with it."""
    if column == design.truth:
        return design
    design = without_column(without_column(design, design.truth) if design.truth else design, column)
    others = tuple(m for m in design.meanings if m.column or m.role not in (Role.POSITIVE, Role.NEGATIVE))
    return replace(design, truth=column, meanings=others, against_rest=False)


def with_renamed(design: Design, old: str, new: str) -> Design:
    def renamed(name: str) -> str:
        return new if name == old else name

    def each(items: tuple[Any, ...]) -> tuple[Any, ...]:
        return tuple(replace(item, column=renamed(item.column)) for item in items)

    return replace(
        design,
        **{use: renamed(getattr(design, use)) for use in SINGLE_USES},  # type: ignore[arg-type]
        validation=design.validation and each((design.validation,))[0],
        scores=tuple(map(renamed, design.scores)),
        predicted=tuple(map(renamed, design.predicted)),
        meanings=each(design.meanings),
        orders=each(design.orders),
        confidences=tuple(Confidence(renamed(c.score), renamed(c.calls)) for c in design.confidences),
        filters=each(design.filters),
        groupings=each(design.groupings),
        kept=tuple(map(renamed, design.kept)),
        combinations=tuple(replace(own, members=tuple(map(renamed, own.members))) for own in design.combinations),
    )
