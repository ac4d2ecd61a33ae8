"""Dividing the rows in use by a column's values, by bands of a number, or by date."""

import re
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from fourfold.errors import InputError, Remedy
from fourfold.limits import MAX_GROUPS, MAX_LABELS
from fourfold.parallel import Progress, unwatched
from fourfold.project.design import Design, Grain, Grouping, Role
from fourfold.reading.frame import Frame, Wanted
from fourfold.reading.spelling import MISSING, is_missing, key, looks_numeric, natural_order
from fourfold.reading.vocabulary import GROUP, TIME, words_of
from fourfold.sample.column import Column, load_columns
from fourfold.sample.dates import MONTHS, read_dates
from fourfold.sample.labels import Labels
from fourfold.sample.numbers import read_numbers
from fourfold.sample.sample import NO_GROUP, Groups, Mask, Sample, Subjects
from fourfold.sentences import counted, exact

# More different numbers than this are a measurement, unless the column's name says that they are sites or the like.
MOST_NUMBERED_GROUPS = 20
Division = tuple[list[str], NDArray[np.int8]]


def wanted_for(grouping: Grouping) -> Wanted:
    return {grouping.column: grouping.grain is Grain.BANDS}


def looks_like_dates(texts: list[str]) -> bool:
    filled = [text for text in texts if not is_missing(text)]
    dated = r"\d{1,4}([-/.])\d\d?\1\d{1,4}\b|\d\d?[- ]?[A-Za-z]{3,9}[- ]?\d\d|[A-Za-z]{3,9} \d\d?, \d{4}"
    return bool(filled) and all(re.match(dated, text.strip()) for text in filled[:50])


def suggested_edges(texts: list[str]) -> tuple[float, ...]:
    """Round numbers near the thirds of these values."""
    numbers = [float(text) for text in texts if re.fullmatch(r"-?\d+(\.\d+)?", text.strip())]
    return tuple(sorted({float(f"{edge:.2g}") for edge in np.quantile(numbers, [1 / 3, 2 / 3])})) if numbers else ()


def suggested(name: str, head: list[str]) -> Grouping:
    """The way of grouping that suits a column's first cells."""
    if looks_like_dates(head):
        return Grouping(name, Grain.MONTH)
    if len(set(head)) > MOST_NUMBERED_GROUPS and GROUP.isdisjoint(words_of(name)) and (edges := suggested_edges(head)):
        return Grouping(name, Grain.BANDS, edges)
    return Grouping(name)


def _ask_how(column: Column, count: int, texts: list[str]) -> InputError:
    name, remedies = column.name, []
    if looks_like_dates(texts):
        remedies = [
            Remedy(f"By {grain.value}", "group", f"{name}:{grain.value}")
            for grain in (Grain.MONTH, Grain.QUARTER, Grain.YEAR)
        ]
    elif edges := ",".join(map(exact, suggested_edges(texts))):
        remedies = [Remedy(f"In bands at {edges.replace(',', ' and ')}", "group", f"{name}:{edges}")]
    if count <= MAX_GROUPS:
        remedies.append(Remedy("By each value", "group", f"{name}:{Grain.EACH.value}"))
    limit = f" A grouping takes up to {MAX_GROUPS}." if count > MAX_GROUPS else ""
    return InputError(
        f'"{name}" has {count:,} different values, too many to compare one by one.{limit}', remedies=remedies
    )


def _by_value(
    column: Column, grain: Grain, used: Mask, absent: list[str], order: list[str]
) -> tuple[Division, list[str]]:
    words, codes = column.cells.distinct
    texts = column.cells.texts(np.flatnonzero(used[:100_000])[:1000])
    if len(words) > MAX_LABELS and (count := len(np.unique(codes[used]))) > MAX_LABELS:
        raise _ask_how(column, count, texts)
    numeric = all(looks_numeric(text) or is_missing(text) for text in texts)
    # Among words NA may be North America or sodium. As a group of its own it hides nothing either way.
    missing = (MISSING if numeric else MISSING - {"na"}) | set(map(key, absent))
    labels = Labels.of(column.name, column.cells, used, missing)
    measured = (
        (numeric or looks_like_dates(texts)) and grain is not Grain.EACH and GROUP.isdisjoint(words_of(column.name))
    )
    if len(labels.labels) > (MOST_NUMBERED_GROUPS if measured else MAX_GROUPS):
        raise _ask_how(column, len(labels.labels), texts)
    names = sorted((label.name for label in labels.labels), key=natural_order)
    if order := order or (list(MONTHS) if all(key(name)[:3] in MONTHS for name in names) else []):
        names.sort(
            key=lambda name: next(
                (at for at, word in enumerate(order) if word in (key(name), key(name)[:3])), len(order)
            )
        )
    notices = labels.notice()
    if "na" in labels.keys:
        notices.append(f'In "{column.name}", NA is read as a group. If it means missing, name it as a missing value.')
    return (names, labels.lookup((names.index(label.name) for label in labels.labels), NO_GROUP)), notices


def _by_bands(column: Column, design: Design, edges: tuple[float, ...], used: Mask, absent: list[str]) -> Division:
    values, name = read_numbers(column, design, used, absent).values, column.name
    codes = np.where(np.isnan(values), NO_GROUP, 0).astype(np.int8)
    for edge in edges:
        codes += values >= edge
    marks = list(map(exact, edges))
    inner = (f"{low} ≤ {name} < {high}" for low, high in pairwise(marks))
    return [f"{name} < {marks[0]}", *inner, f"{name} ≥ {marks[-1]}"], codes


def _by_date(column: Column, design: Design, grain: Grain, used: Mask) -> Division:
    dates = read_dates(column, design, used)
    known = used & ~np.isnan(dates)
    year, month = np.divmod(dates[known].astype(np.int32) // 100, 100)
    parts: dict[Grain, NDArray[np.int32] | int] = {Grain.MONTH: month, Grain.QUARTER: (month + 2) // 3, Grain.YEAR: 0}
    periods = year * 100 + parts[grain]
    present = np.flatnonzero(np.bincount(periods))
    if len(present) > MAX_GROUPS:
        longer = Grain.QUARTER if grain is Grain.MONTH else Grain.YEAR
        raise InputError(
            f'"{column.name}" spans {len(present):,} {grain.value}s. A grouping takes up to {MAX_GROUPS}.',
            remedies=[Remedy(f"By {longer.value}", "group", f"{column.name}:{longer.value}")]
            if grain is not longer
            else [],
        )
    codes = np.full(len(dates), NO_GROUP, np.int8)
    codes[known] = present.searchsorted(periods)
    form = {Grain.MONTH: "{}-{:02}", Grain.QUARTER: "{} Q{}", Grain.YEAR: "{}"}[grain]
    return [form.format(*divmod(period, 100)) for period in present.tolist()], codes


def _refuse_split_subjects(
    column: Column, subjects: Subjects, codes: NDArray[np.int8], used: Mask, leading: Mask
) -> None:
    """A subject that counts once can be in only one group."""
    of_subject = np.full(subjects.codes.max() + 1, NO_GROUP, np.int8)
    of_subject[subjects.codes[leading]] = codes[leading]
    if (differs := used & (codes != of_subject[subjects.codes])).any():
        complaint = f'puts one "{subjects.column}" in two groups. Analyse the rows, or group by what a subject keeps.'
        raise column.refusal(int(differs.argmax()), complaint)


def divide(frame: Frame, design: Design, sample: Sample, grouping: Grouping, progress: Progress = unwatched) -> Groups:
    """A row with no group stays in the whole sample."""
    column = load_columns(frame, design, wanted_for(grouping), progress)[grouping.column]
    used, notices = sample.sides[0] | sample.sides[1], list[str]()
    if sample.merged:
        used |= sample.merged[0] | sample.merged[1]
    # A label of the truth that is left out says nothing about an equal group.
    truth = set(map(key, frame.cells(design.truth).distinct[0][:MAX_LABELS].to_pylist()))
    absent = [value for value in design.values(Role.EXCLUDE, "") if key(value) not in truth]
    if grouping.grain is Grain.BANDS:
        names, codes = _by_bands(column, design, grouping.edges, used, absent)
    elif grouping.grain in (Grain.VALUES, Grain.EACH):
        (names, codes), notices = _by_value(
            column, grouping.grain, used, absent, list(map(key, design.order_of(column.name)))
        )
    else:
        names, codes = _by_date(column, design, grouping.grain, used)
    if not names:
        raise InputError(f'"{column.name}" is missing in every row in use, so it makes no groups.')
    if sample.merged and sample.subjects:
        _refuse_split_subjects(column, sample.subjects, codes, used, sample.sides[0] | sample.sides[1])
    if ungrouped := sample.amount((sample.sides[0] | sample.sides[1]) & (codes == NO_GROUP)):
        amount = counted(ungrouped, "subject" if sample.has_frequencies or sample.merged else "row")
        notices.append(f'"{column.name}" is missing for {amount}, counted in the whole sample and in no group.')
    in_time = not TIME.isdisjoint(words_of(column.name)) and all(
        re.search(r"\d", name) or key(name)[:3] in MONTHS for name in names
    )
    ordered = grouping.grain not in (Grain.VALUES, Grain.EACH) or in_time or bool(design.order_of(column.name))
    return Groups(grouping, tuple(names), codes, tuple(notices), ordered)
