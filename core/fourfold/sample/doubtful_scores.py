"""The questions to ask before ranking a value that may not be a score."""

import numpy as np

from fourfold.errors import InputError, Remedy
from fourfold.project.design import Design, Role
from fourfold.reading.spelling import key
from fourfold.sample import filters
from fourfold.sample.column import Column
from fourfold.sample.missing_codes import closing_figure, suspect_codes
from fourfold.sample.numbers import Numbers, as_number
from fourfold.sample.sample import Mask
from fourfold.sentences import exact
from fourfold.stats.result import Floats


def refuse_label_among_scores(column: Column, design: Design, numbers: Numbers, label_keys: set[str]) -> None:
    """Leaving out the label 2 must not take the scores of 2 with it unasked."""
    for value in design.values(Role.EXCLUDE, "") if numbers.coded is not None else ():
        code = as_number(value)
        if code is None or key(value) not in label_keys or not filters.holding(column, [value]).any():
            continue
        if np.fmin.reduce(numbers.values) - 1 <= code <= np.fmax.reduce(numbers.values) + 1:
            remedy = Remedy("Leave out only the label", "exclude", f"{design.truth}={value}")
            raise InputError(f'{value} is a label and also an ordinary value of "{column.name}".', remedies=[remedy])


def refuse_codes(column: Column, design: Design, values: Floats, within: Mask) -> None:
    kept = {as_number(value) for value in design.values(Role.KEEP, column.name)}
    for code in suspect_codes(values):
        if code not in kept and (rows := (values == code) & within).any():
            value = f"{column.name}={exact(code)}"
            raise column.refusal(
                int(rows.argmax()),
                "lies far from the other scores, as a code for a missing value would.",
                Remedy("It means missing", "exclude", value),
                Remedy("It is a real score", "keep", value),
            )


def refuse_closing_figure(column: Column, design: Design, values: Floats, sides: tuple[Mask, Mask]) -> None:
    """Under one column for each class, no label gives a sum or a mean away."""
    positions = [np.flatnonzero(side & np.isfinite(values)) for side in sides]
    if found := closing_figure([(values[own], column.frame.rows[own].astype(float)) for own in positions]):
        position = int(positions[found[0]][found[1]])
        if values[position] not in map(as_number, design.values(Role.KEEP, column.name)):
            row = int(column.frame.rows[position]) - 1
            raise column.refusal(
                position,
                f"looks like the {found[2]} of the rows above, not a subject.",
                Remedy(f"End the data at row {row:,}", "last-row", str(row)),
                column.correction_at(position),
                Remedy("It is a real score", "keep", f"{column.name}={exact(values[position])}"),
            )
