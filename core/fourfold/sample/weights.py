"""Frequencies, which add subjects, and sampling weights, which add none."""

import numpy as np

from fourfold.errors import InputError, Remedy
from fourfold.sample.column import Column
from fourfold.sample.sample import Mask
from fourfold.stats.dependence.clusters import whole_weights
from fourfold.stats.result import Floats
from fourfold.stats.table.counts import MAX_COUNT, are_counts

WEIGHT_RANGE = (1e-30, 1e30)


def _refuse_first(column: Column, wrong: Mask, complaint: str, *remedies: Remedy) -> None:
    if wrong.any():
        position = int(wrong.argmax())
        raise column.refusal(position, complaint, *remedies, column.correction_at(position))


def frequencies(column: Column, values: Floats, within: Mask) -> Floats:
    wrong = ~(are_counts(values) | np.isnan(values)) & within
    as_weights = [Remedy("They are sampling weights", "weight", column.name)] if (values[wrong] > 0).all() else []
    _refuse_first(column, wrong, f"is not a frequency, which is a whole number from 0 to {MAX_COUNT:,}.", *as_weights)
    if np.nansum(values[within]) > 4 * MAX_COUNT:
        raise InputError(
            f'The frequencies in "{column.name}" add up to more than {4 * MAX_COUNT:,}, which is the limit.'
        )
    return values


def sampling_weights(column: Column, values: Floats, within: Mask) -> tuple[Floats, float]:
    """As whole multiples of a unit, and that unit."""
    least, most = WEIGHT_RANGE
    wrong = ((values < least) | (values > most)) & (values != 0) & within
    _refuse_first(column, wrong, f"is not a sampling weight, which is a number from {least:g} to {most:g}.")
    return whole_weights(np.where(within, values, np.nan), float(np.nansum(values, where=within)))
