"""Which rows meet the user's conditions."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fourfold.errors import InputError
from fourfold.limits import MAX_LABELS
from fourfold.project.design import COMPARISONS, Condition, Design, Operator, Role
from fourfold.project.parsing import parse_number
from fourfold.reading.cells import TEXT, as_numpy
from fourfold.reading.spelling import MISSING, key, natural_order
from fourfold.sample.column import Column
from fourfold.sample.dates import parse_date, read_dates
from fourfold.sample.numbers import as_number, read_numbers
from fourfold.sample.sample import Mask
from fourfold.sentences import listed, quoted
from fourfold.stats.result import Floats


def is_numeric(condition: Condition) -> bool:
    return condition.operator in COMPARISONS and parse_date(condition.value) is None


def holding(column: Column, values: list[str]) -> Mask:
    """The rows that hold any of these values, however they are spelled. The empty value stands for any missing one."""
    words, codes = column.cells.distinct
    wanted = set(map(key, values)) | ({*MISSING, *map(key, column.cells.absent)} if "" in values else set())
    numbers = {as_number(value) for value in values} - {None}
    if len(words) <= MAX_LABELS:
        # 2.50 is 2.5, but the id 007 is not 7.
        found = [key(w) in wanted or ("." in w and as_number(w) in numbers) for w in words.to_pylist()]
    else:
        found = as_numpy(pc.is_in(pc.utf8_lower(pc.utf8_trim_whitespace(words)), pa.array(wanted, TEXT)))
    rows: Mask = np.append(found, "" in values).astype(bool)[codes]
    # A number with a value label goes by either.
    if numbers and column.cells.numbers is not None:
        rows |= np.isin(column.cells.numbers, list(numbers))  # type: ignore[arg-type]
    return rows


def _holding_each(column: Column, values: list[str]) -> Mask:
    """A value that no row holds is a mistake, which would otherwise pass for a filter that keeps all or nothing."""
    rows = np.zeros(column.cells.length, bool)
    for value in values:
        if not (own := holding(column, [value])).any() and value:
            known = sorted(filter(str.strip, column.cells.distinct[0][:MAX_LABELS].to_pylist()), key=natural_order)
            raise InputError(f'No row has "{value}" in "{column.name}". It has {quoted(known, 12) or "no values"}.')
        rows |= own
    return rows


def _bound(condition: Condition, design: Design) -> float:
    if (date := parse_date(condition.value)) is not None:
        return date
    if order := list(map(key, design.order_of(condition.column))):
        if key(condition.value) not in order:
            raise InputError(f'"{condition.value}" has no place in the order of "{condition.column}".')
        return order.index(key(condition.value)) + 1
    try:
        return parse_number(condition.value)
    except InputError as error:
        raise InputError(f"{condition}: {error.message} Give a number, or a date as in 2024-03-31.") from error


def refuse_unreadable(condition: Condition, design: Design) -> None:
    """What can be told of a condition without looking at any row."""
    if condition.operator in COMPARISONS:
        _bound(condition, design)


def _ordered(column: Column, design: Design, condition: Condition, within: Mask) -> tuple[Floats, float]:
    """The column and the condition's value on one scale: dates, the user's order of words, or numbers."""
    bound = _bound(condition, design)
    if not is_numeric(condition):
        return read_dates(column, design, within), bound
    return read_numbers(column, design, within, design.values(Role.EXCLUDE, column.name, general=False)).values, bound


def failing(columns: dict[str, Column], design: Design, in_use: Mask) -> Iterator[tuple[str, Mask]]:
    """Each reason with the rows that it leaves out. `in_use` may be narrowed between one and the next."""
    alternatives: dict[str, list[str]] = {}
    for condition in design.filters:
        if condition.operator is Operator.IS:
            alternatives.setdefault(condition.column, []).append(condition.value)
    for name, values in alternatives.items():
        wanted = listed([f'"{value}"' if value else "missing" for value in values], "or")
        yield f'"{name}" is not {wanted}', ~_holding_each(columns[name], values)
    for condition in design.filters:
        column, name = columns[condition.column], condition.column
        if condition.operator is Operator.NOT:
            yield (
                f'"{name}" is ' + (f'"{condition.value}"' if condition.value else "missing"),
                _holding_each(column, [condition.value]),
            )
        elif condition.operator in COMPARISONS:
            numbers, bound = _ordered(column, design, condition, in_use)
            yield f'"{name}" is missing', np.isnan(numbers)
            yield (
                f'"{name}" is not {condition.operator.sign} {condition.value}',
                ~COMPARISONS[condition.operator](numbers, bound),
            )


def validating(columns: dict[str, Column], design: Design, in_use: Mask) -> tuple[Mask, Mask]:
    """The validation rows, and the rows of which that cannot be told."""
    assert design.validation
    *gaps, (_, others) = failing(columns, replace(design, filters=(design.validation,)), in_use)
    if design.validation.operator in COMPARISONS:
        return ~others, gaps[0][1]
    return ~others, holding(columns[design.validation.column], [""] if design.validation.value else [])
