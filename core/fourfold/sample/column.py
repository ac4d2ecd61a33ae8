"""A column as the user has corrected it, with the means to name any of its cells."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fourfold.errors import Cell, InputError, Remedy
from fourfold.parallel import Progress, unwatched
from fourfold.project.design import Correction, Design
from fourfold.reading.cells import Cells
from fourfold.reading.frame import Frame, Wanted
from fourfold.reading.spelling import key, tidy
from fourfold.sample.sample import Mask


@dataclass(frozen=True, eq=False)
class Column:
    frame: Frame
    name: str
    cells: Cells
    corrected: dict[int, Correction]
    """By position."""

    def text(self, position: int) -> str:
        return tidy(self.cells.texts([position])[0])[:60]

    def rows_with(self, words: Any) -> Mask:
        """The rows that hold any of the words in this mask over `cells.words`."""
        if self.cells.codes is None or not np.any(words):
            return np.zeros(self.cells.length, bool)
        rows: Mask = np.append(words, False)[self.cells.codes]
        return rows

    def absences(self) -> dict[str, Mask]:
        """The rows in which the source declares that there is no value, by the phrase that says why."""
        found: dict[str, Mask] = {}
        if self.cells.absent and self.cells.codes is not None:
            for phrase in dict.fromkeys(self.cells.absent.values()):
                own = pa.array(
                    [word for word, said in self.cells.absent.items() if said == phrase], self.cells.words.type
                )
                found[phrase] = self.rows_with(pc.is_in(self.cells.words, own).to_numpy(zero_copy_only=False))
        return found

    def correction_at(self, position: int) -> Remedy:
        (place,) = self.frame.places([position])
        return Remedy("Correct it", "correct", f"{self.name}:{place}=…", Cell(self.name, position))

    def refusal(self, position: int, complaint: str, *remedies: Remedy) -> InputError:
        return InputError(
            f'{self.frame.where(position, self.name)}: "{self.text(position)}" {complaint}', remedies=remedies
        )


def _same(a: str, b: str) -> bool:
    """A column that is loaded as numbers shows 1.50 as 1.5."""
    try:
        return key(a) == key(b) or float(a.replace(",", ".")) == float(b.replace(",", "."))
    except ValueError:
        return False


def with_corrections(frame: Frame, design: Design, name: str, cells: Cells) -> Column:
    applied = {}
    for correction in design.corrections:
        position = frame.position_of(correction.place) if correction.column == name else None
        if position is not None and _same(cells.texts([position])[0], correction.was):
            applied[position] = correction
    if applied:
        cells = cells.overwritten(list(applied), [correction.now for correction in applied.values()])
    return Column(frame, name, cells, applied)


def load_columns(frame: Frame, design: Design, wanted: Wanted, progress: Progress = unwatched) -> dict[str, Column]:
    for name in wanted:
        frame.column_named(name)
    return {name: with_corrections(frame, design, name, cells) for name, cells in frame.load(wanted, progress).items()}
