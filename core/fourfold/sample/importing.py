"""From a table and the user's choices to a dataset, with every row accounted for."""

from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fourfold.errors import InputError
from fourfold.parallel import Progress, in_parallel, unwatched
from fourfold.reading.cells import key, natural_order
from fourfold.reading.header import LAST_ROWS
from fourfold.reading.table import Columns, Table
from fourfold.sample.dataset import MAX_CLASSIFIERS, MAX_GROUPS, About, Choices, Dataset, LeftOut, Marker
from fourfold.sample.labels import Labels, Roles, assign, named_for, require_assigned
from fourfold.sample.numbers import Mask, NumberCells, NumberReader, Numbers
from fourfold.sentences import counted, quoted
from fourfold.stats.result import Floats
from fourfold.stats.table.counts import MAX_COUNT, are_counts

CODES = {"positive": 1, "negative": 0, "exclude": -2}
ABSENT = -1
LISTED_ROWS = 10


def _resolved(table: Table, choices: Choices) -> Choices:
    """With the columns named as the file names them."""

    def own(name: str) -> str:
        return table.names[table.position(name)] if name else ""

    pair = choices.class_columns
    return replace(
        choices,
        truth=own(choices.truth),
        scores=tuple(map(own, choices.scores)),
        predicted=tuple(map(own, choices.predicted)),
        count=own(choices.count),
        group=own(choices.group),
        class_columns=pair and (own(pair[0]), own(pair[1])),
    )


def _check(choices: Choices) -> None:
    classifiers = (*choices.scores, *choices.predicted)
    used = [name for name in (choices.truth, *classifiers, choices.count, *(choices.class_columns or ())) if name]
    if repeated := [name for name in used if used.count(name) > 1]:
        raise InputError(f'"{repeated[0]}" is chosen twice. Give each column one use.')
    if choices.class_columns:
        if len(used) > 2 or choices.group or not all(choices.class_columns):
            raise InputError("Choose one column of positives' scores and one of negatives', and no other columns.")
    elif not choices.truth:
        raise InputError("Choose the column that holds the truth (--truth).")
    elif not classifiers:
        raise InputError("Choose at least one column of scores (--score) or of predicted labels (--predicted).")
    elif len(classifiers) > MAX_CLASSIFIERS:
        raise InputError(f"{len(classifiers)} classifiers are chosen. The limit is {MAX_CLASSIFIERS}.")


def read_columns(table: Table, choices: Choices, progress: Progress = unwatched) -> Columns:
    labels = (choices.truth, *choices.predicted, choices.group)
    numbers = (*choices.scores, choices.count, *(choices.class_columns or ()))
    as_labels, as_numbers = ({table.position(name) for name in names if name} for names in (labels, numbers))
    return table.read(as_labels, as_numbers, progress)


def label_roles(table: Table, columns: Columns, choices: Choices) -> list[tuple[Labels, Roles]]:
    """The labels of the truth and then of each predicted column, with the roles known so far."""
    truth, *predicted = (columns.labels[table.position(name)] for name in (choices.truth, *choices.predicted))
    roles = assign(truth, choices)
    return [(truth, roles), *((labels, assign(labels, choices, roles)) for labels in predicted)]


def _names(labels: Labels, roles: Roles, role: str) -> list[str]:
    return [label.name for label in labels.labels if roles[label.key] == role]


def _check_closing_figure(name: str, values: Floats, rows: NDArray[np.uint32]) -> None:
    """Refuses a mean or a sum set off under a column of scores, where no label would give it away."""
    filled = np.flatnonzero(np.isfinite(values))
    gaps = np.flatnonzero(np.diff(rows[filled]) > 1)
    if len(gaps) and gaps[-1] >= 3 and len(filled) - gaps[-1] <= LAST_ROWS:
        above, first = values[filled[: gaps[-1] + 1]], filled[gaps[-1] + 1]
        if np.isclose(values[first], (above.mean(), above.sum()), rtol=0, atol=above.std() / 100).any():
            raise InputError(
                f'Row {rows[first]:,} of "{name}" looks like the mean or sum of the rows above, not a subject. '
                f"Delete it, or set the last row to {rows[first] - 1} (--last-row).",
            )


class _Import:
    def __init__(self, table: Table, choices: Choices, columns: Columns) -> None:
        self.table, self.choices, self.columns = table, choices, columns
        self.rows = columns.rows
        self.notices: list[str] = []
        self.reasons: list[tuple[str, Mask]] = []
        self.label_keys: set[str] = set()
        self.excluded = False
        """Whether any cell holds a value that the user named to leave out."""

    def numbers(self, name: str, cells: NumberCells | None = None) -> Numbers:
        table, exclude = self.table, self.choices.exclude
        cells = cells or self.columns.numbers[table.position(name)]
        reader = NumberReader(
            name, cells, self.rows, table.asked.decimal, table.decimal_hint, table.layout.separator != ";"
        )
        numbers = reader.read([*exclude, *named_for(name, exclude)])
        self.notices += numbers.notices
        self.excluded |= numbers.coded is not None
        for code in self.label_keys.intersection(map(key, exclude)) if numbers.coded is not None else ():
            if code.lstrip("-").isdecimal() and (cells.values == int(code)).any():
                others = numbers.values[~np.isnan(numbers.values)]
                if len(others) and others.min() - 1 <= int(code) <= others.max() + 1:
                    raise InputError(
                        f'{code} is a label and also an ordinary value of "{name}". Say where to leave it out, as in '
                        f'--exclude "{self.choices.truth}={code}".',
                    )
        return numbers

    def leave_out_numbers(self, name: str, numbers: Numbers) -> None:
        if numbers.coded is not None:
            self.reasons.append((f'"{name}" holds a value named as missing', numbers.coded))
        self.reasons.append((f'"{name}" is missing', np.isnan(numbers.values)))

    def classes(self, labels: Labels, roles: Roles) -> NDArray[np.int8]:
        require_assigned(labels, roles, self.rows)
        self.notices += labels.notice()
        codes = labels.lookup((CODES[roles[label.key]] for label in labels.labels), ABSENT)
        if excluded := _names(labels, roles, "exclude"):
            self.excluded = True
            self.reasons.append((f'"{labels.column}" is {quoted(excluded)}', codes == CODES["exclude"]))
        self.reasons.append((f'"{labels.column}" is missing', codes == ABSENT))
        return codes

    def weights(self) -> Floats | None:
        if not (name := self.choices.count):
            return None
        numbers = self.numbers(name)
        values = numbers.values
        if (wrong := ~(are_counts(values) | np.isnan(values))).any():
            raise InputError(
                f'Row {self.rows[wrong.argmax()]:,}, column "{name}": {values[wrong.argmax()]:g} is not a frequency. '
                f"It must be a whole number from 0 to {MAX_COUNT:,}."
            )
        if np.nansum(values) > 4 * MAX_COUNT:
            raise InputError(f'The frequencies in "{name}" add up to more than {4 * MAX_COUNT:,}, which is the limit.')
        self.leave_out_numbers(name, numbers)
        return values

    def groups(self, order: NDArray[np.intp]) -> tuple[tuple[str, ...], NDArray[np.int8] | None]:
        if not (name := self.choices.group):
            return (), None
        labels = self.columns.labels[self.table.position(name)]
        exclude = self.choices.exclude
        dropped = (set(map(key, exclude)) - self.label_keys) | set(map(key, named_for(name, exclude)))
        names = sorted((label.name for label in labels.labels if label.key not in dropped), key=natural_order)
        self.excluded |= len(names) < len(labels.labels)
        if not 0 < len(names) <= MAX_GROUPS:
            raise InputError(f'"{name}" has {len(names)} different values. A group column needs 1 to {MAX_GROUPS}.')
        self.notices += labels.notice()
        codes = labels.lookup((names.index(x.name) if x.name in names else ABSENT for x in labels.labels), ABSENT)[
            order
        ]
        if ungrouped := int(np.count_nonzero(codes == ABSENT)):
            self.notices.append(
                f'"{name}" is missing in {counted(ungrouped, "row")}, counted in the whole sample and in no group.'
            )
        return tuple(names), codes

    def account(self, truth: NDArray[np.int8]) -> tuple[NDArray[np.intp], int, tuple[LeftOut, ...]]:
        """The positions of the complete rows, positives first; how many are positive; and why the rest are not used."""
        usable, left_out = np.ones(len(truth), bool), []
        for reason, mask in self.reasons:
            if mask.any() and len(hit := np.flatnonzero(mask & usable)):
                usable[hit] = False
                positives, negatives = (int(np.count_nonzero(truth[hit] == code)) for code in (1, 0))
                first = tuple(self.rows[hit[:LISTED_ROWS]].tolist())
                left_out.append(LeftOut(reason, positives, negatives, len(hit) - positives - negatives, first))
        sides = [np.flatnonzero(usable & (truth == code)) for code in (1, 0)]
        return np.concatenate(sides), len(sides[0]), tuple(left_out)

    def by_truth(self) -> Dataset:
        choices = self.choices
        (truth_labels, roles), *predicted = assigned = label_roles(self.table, self.columns, choices)
        self.label_keys = {label.key for labels, _ in assigned for label in labels.labels}
        for entry in (*choices.positive, *choices.negative):
            if not self.label_keys & {key(entry), *(key(v) for x, _ in assigned for v in named_for(x.column, [entry]))}:
                known = quoted([label.name for label in truth_labels.labels])
                raise InputError(f'There is no label "{entry}". "{choices.truth}" has {known or "none"}.')
        truth = self.classes(truth_labels, roles)
        columns: list[tuple[Marker, Any, Mask | None]] = []
        for name in choices.scores:
            self.leave_out_numbers(name, numbers := self.numbers(name))
            columns.append((Marker(name, False, numbers.below, numbers.above), numbers.values, numbers.indeterminate))
        for labels, own in predicted:
            codes = self.classes(labels, own)
            columns.append((Marker(labels.column, True), codes, codes == CODES["exclude"]))
            if (called := _names(labels, own, "positive")) and not roles.keys() & set(map(key, called)):
                self.notices.append(f'In "{labels.column}", {quoted(called)} is read as a positive call.')
        weights = self.weights()

        def subjects(mask: Mask | None, code: int) -> int:
            if mask is None:
                return 0
            return int(
                np.nansum(weights[mask & (truth == code)]) if weights is not None else (mask & (truth == code)).sum()
            )

        order, split, left_out = self.account(truth)
        group_names, groups = self.groups(order)
        about = About(
            self.table.file.name,
            (
                " or ".join(_names(truth_labels, roles, "positive")),
                " or ".join(_names(truth_labels, roles, "negative")),
            ),
            tuple(replace(m, indeterminate=(subjects(coded, 1), subjects(coded, 0))) for m, _, coded in columns),
            groups=group_names,
            left_out=left_out,
        )
        scores = tuple(in_parallel(lambda column: column[1].take(order).astype(float, copy=False), columns, len(order)))
        return Dataset(about, split, scores, self.rows.take(order), None if weights is None else weights[order], groups)

    def by_class_columns(self, names: tuple[str, str]) -> Dataset:
        """Each filled cell is a subject. Both columns are read as one, so that they share marks and limits."""
        table, length = self.table, len(self.rows)
        first, second = (self.columns.numbers[table.position(name)] for name in names)
        self.rows = np.tile(self.rows, 2)
        numbers = self.numbers('" or "'.join(names), first.followed_by(second))
        truth = np.repeat(np.array([1, 0], np.int8), length)
        truth[np.isnan(numbers.values) & (True if numbers.coded is None else ~numbers.coded)] = ABSENT
        for name, values in zip(names, np.split(numbers.values, 2), strict=True):
            if not table.asked.last_row:
                _check_closing_figure(name, values, self.rows[:length])
        if numbers.coded is not None:
            self.reasons.append(("the value is named as missing", numbers.coded))
        order, split, left_out = self.account(truth)
        self.notices.append("Each filled cell of the two columns is counted as one row.")
        about = About(
            table.file.name, names, (Marker("Score", False, numbers.below, numbers.above),), left_out=left_out
        )
        return Dataset(about, split, (numbers.values[order],), self.rows[order])


def build_dataset(table: Table, choices: Choices, progress: Progress = unwatched) -> Dataset:
    choices = _resolved(table, choices)
    _check(choices)
    with ThreadPoolExecutor(1) as pool:
        abandoned: list[bool] = []
        digest = pool.submit(table.sha256, lambda _: _stop_if(abandoned))
        try:
            job = _Import(table, choices, read_columns(table, choices, progress))
            dataset = job.by_class_columns(choices.class_columns) if choices.class_columns else job.by_truth()
        except BaseException:
            abandoned.append(True)
            raise
    sizes = [int(part.sum()) for part in dataset.class_weights or ()] or [
        dataset.split,
        len(dataset.rows) - dataset.split,
    ]
    if not all(sizes):
        reasons = dataset.reasons_left_out
        lost = f" after leaving out {counted(dataset.rows_left_out, 'row')} ({reasons})" if reasons else ""
        lacking = " and no ".join(
            name for name, size in zip(("positives", "negatives"), sizes, strict=True) if not size
        )
        raise InputError(
            f"The data have no {lacking}{lost}. Both classes are needed: check the columns and the labels."
        )
    if choices.exclude and not job.excluded:
        job.notices.append(f"No row holds {quoted(list(choices.exclude))}, so none is left out for that.")
    about = replace(
        dataset.about,
        sha256=digest.result(),
        size=table.stamp[0],
        layout=table.asked,
        choices=choices,
        notices=(*job.notices, *table.notices),
    )
    return replace(dataset, about=about)


def _stop_if(abandoned: list[bool]) -> None:
    if abandoned:
        raise CancelledError
