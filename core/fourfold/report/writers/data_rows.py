"""The user's rows, each with its outcome, as a listing."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from fourfold.analysis.outcomes import Outcomes, Positions, wanted_to_show
from fourfold.parallel import Progress
from fourfold.project.design import Design
from fourfold.reading.cells import TEXT, Cells
from fourfold.reading.frame import Frame
from fourfold.sample.column import load_columns


@dataclass(frozen=True, eq=False)
class DataRows:
    """`order` is None for every row as it comes. `cells` are the corrected columns that have been loaded so far."""

    frame: Frame
    outcomes: Outcomes | None
    order: Positions | None
    cells: dict[str, Cells]

    def __len__(self) -> int:
        return len(self.frame.rows if self.order is None else self.order)

    @property
    def headings(self) -> list[str]:
        return ["Outcome", *self.frame.names, *self.made]

    @cached_property
    def made(self) -> dict[str, Cells]:
        """The columns of the combined classifiers."""
        return {name: Cells(len(own), own) for name, own in self.outcomes.made.items()} if self.outcomes else {}

    def column(self, name: str) -> Cells | None:
        """None until it has been loaded."""
        return self.cells.get(name) or self.made.get(name)

    def positions(self, rows: slice) -> Positions:
        return np.arange(*rows.indices(len(self))) if self.order is None else self.order[rows]

    def outcome_texts(self, positions: Positions) -> list[str]:
        if not self.outcomes:
            return [""] * len(positions)
        names = self.outcomes.names
        return [names[code] for code in self.outcomes.codes(positions).tolist()]

    def texts(self, rows: slice) -> list[tuple[str, ...]]:
        at = self.positions(rows)
        return list(
            zip(
                self.outcome_texts(at),
                *((self.cells | self.made)[name].texts(at) for name in self.headings[1:]),
                strict=True,
            )
        )

    def columns(self, rows: slice) -> list[tuple[str, Any]]:
        at, found = self.positions(rows), list[tuple[str, Any]]()
        if not self.frame.origin.key:
            found.append(("Row", self.frame.numbers_in_file(at)))
        if self.outcomes:
            found.append(("Outcome", pa.array(self.outcomes.names, TEXT).take(self.outcomes.codes(at))))
        for name in self.headings[1:]:
            cells = self.made.get(name) or self.cells[name]
            if cells.numbers is None:
                found.append((name, cells.take(at).word_array()))
            else:
                found.append((name, cells.numbers[at] if cells.codes is None else pa.array(cells.texts(at), TEXT)))
        return found

    def with_every_column(self, design: Design, progress: Progress) -> DataRows:
        columns = load_columns(self.frame, design, wanted_to_show(self.frame, list(self.frame.names)), progress)
        return DataRows(self.frame, self.outcomes, self.order, {name: column.cells for name, column in columns.items()})
