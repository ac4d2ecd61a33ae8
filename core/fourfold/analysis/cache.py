"""Slow results, kept by what they depend on so that an edit redoes only what it changed."""

from collections.abc import Callable, Hashable
from copy import copy
from dataclasses import dataclass
from typing import Any, Literal, get_args

from fourfold.errors import InputError
from fourfold.parallel import Progress, unwatched

Stage = Literal["reading", "sorting", "estimating", "resampling"]
STAGES: tuple[Stage, ...] = get_args(Stage)
Shelf = dict[Hashable, Any]
KEPT = 400


@dataclass(frozen=True, eq=False)
class Task:
    """One slow result that an analysis still lacks. It may be run on any thread."""

    key: Hashable
    stage: Stage
    compute: Callable[[Progress], Any]
    shelf: Shelf

    @property
    def identity(self) -> Hashable:
        return id(self.shelf), self.key

    def run(self, progress: Progress = unwatched) -> None:
        try:
            self.shelf[self.key] = self.compute(progress)
        except InputError as refusal:
            self.shelf[self.key] = refusal.afresh()


class Store:
    """For each kind of input, the results for the rows that it last had."""

    def __init__(self) -> None:
        self._shelves: dict[str, tuple[Hashable, Shelf]] = {}

    def shelf(self, source: str, rows: Hashable) -> Shelf:
        if source not in self._shelves or self._shelves[source][0] != rows:
            self._shelves[source] = rows, {}
        return self._shelves[source][1]

    def copy(self) -> Store:
        """For another thread, which then neither loses results to this one nor takes any from it."""
        other = Store()
        other._shelves = {source: (rows, shelf.copy()) for source, (rows, shelf) in self._shelves.items()}
        return other


class Requests:
    """What one analysis asks for. Results not at hand are computed at once if `inline`, else listed as pending."""

    def __init__(self, shelf: Shelf, inline: bool) -> None:
        self._shelf = shelf
        self.inline = inline
        self._scope: tuple[Hashable, ...] = ()
        self._asked: set[Hashable] = set()
        self._pending: list[Task] = []

    def apart(self, name: Hashable) -> Requests:
        """For other rows or other calls, whose results go by the same keys."""
        other = copy(self)
        other._scope = (*self._scope, name)
        return other

    @property
    def pending(self) -> tuple[Task, ...]:
        return tuple(sorted(self._pending, key=lambda task: STAGES.index(task.stage)))

    def get(
        self, key: tuple[Hashable, ...], stage: Stage, compute: Callable[[Progress], Any], slow: bool = False
    ) -> Any:
        """The result, or None while it is pending. One that is `slow` is never computed at once."""
        self._asked.add(key := (*key, self._scope))
        if key not in self._shelf:
            task = Task(key, stage, compute, self._shelf)
            if slow or not self.inline or stage == "resampling":
                self._pending.append(task)
                return None
            task.run()
        if isinstance(result := self._shelf[key], InputError):
            raise result.afresh()
        return result

    def forget_unused(self, bulky: tuple[str, ...]) -> None:
        """Drops the oldest results not asked for, and all those of the `bulky` kinds. A key starts with its kind."""
        unused: list[Any] = [key for key in list(self._shelf) if key not in self._asked]
        for age, key in enumerate(reversed(unused)):
            if age >= KEPT or key[0] in bulky:
                del self._shelf[key]
