"""The account of the rows: each is in use, or is left out for the first reason that applies."""

import numpy as np
from numpy.typing import NDArray

from fourfold.project.origin import LeftOut
from fourfold.reading.frame import Frame
from fourfold.sample.sample import IN_USE, Mask
from fourfold.stats.result import Floats

LISTED_ROWS = 10


def listed_places(places: list[str], more: bool, key: str = "") -> str:
    """As in "rows 4, 9" or "id S17, S23…"."""
    noun = key or ("rows" if more or len(places) > 1 else "row")
    return f"{noun} {', '.join(places)}{'…' if more else ''}"


class Account:
    def __init__(self, frame: Frame) -> None:
        self._frame = frame
        self.in_use = np.ones(len(frame.rows), bool)
        self.reasons: NDArray[np.int16] | None = None
        self._texts: list[str] = []

    def leave_out(self, reason: str, rows: Mask | None) -> None:
        if rows is None or not (rows := rows & self.in_use).any():
            return
        if self.reasons is None:
            self.reasons = np.full(len(rows), IN_USE, np.int16)
        if reason not in self._texts:
            self._texts.append(reason)
        # Adding a mask is many times quicker than assigning through it.
        self.reasons += rows * np.int16(self._texts.index(reason) - IN_USE)
        self.in_use &= ~rows

    def close(self, classes: tuple[Mask, Mask], weights: Floats | None) -> tuple[LeftOut, ...]:
        """`classes` are the positive and the negative rows, in use or not."""
        entries = []
        for number, reason in enumerate(self._texts):
            rows = self.reasons == number
            parts = rows & classes[0], rows & classes[1], rows & ~(classes[0] | classes[1])
            a, b, c = (int(np.count_nonzero(part)) for part in parts)
            first = np.flatnonzero(rows)[:LISTED_ROWS].tolist()
            where = listed_places(self._frame.places(first), a + b + c > LISTED_ROWS, self._frame.origin.key)
            subjects = None
            if weights is not None:
                x, y, z = (int(np.nansum(weights[part & np.isfinite(weights)])) for part in parts)
                subjects = x, y, z
            entries.append(LeftOut(reason, (a, b, c), where, subjects))
        return tuple(entries)
