"""Slow results, kept by what they depend on so that an edit redoes only what it changed."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, Literal

from fourfold.errors import InputError
from fourfold.parallel import Progress, unwatched
from fourfold.sample.dataset import Dataset

Stage = Literal["sorting", "estimating", "resampling"]
KEPT = 400


@dataclass(frozen=True, eq=False)
class Task:
    """One slow result that an analysis still lacks. It may be run on any thread."""

    key: Hashable
    stage: Stage
    compute: Callable[[Progress], Any]
    results: dict[Hashable, Any]

    def run(self, progress: Progress = unwatched) -> None:
        try:
            self.results[self.key] = self.compute(progress)
        except InputError as refusal:
            self.results[self.key] = refusal


class Store:
    """The results for the dataset last used with each source."""

    def __init__(self) -> None:
        self._shelves: dict[str, tuple[Dataset, dict[Hashable, Any]]] = {}

    def results(self, source: str, dataset: Dataset) -> dict[Hashable, Any]:
        if source not in self._shelves or self._shelves[source][0] is not dataset:
            self._shelves[source] = dataset, {}
        return self._shelves[source][1]

    def copy(self) -> "Store":
        """For another thread, which then neither loses results to this one nor takes any from it."""
        other = Store()
        other._shelves = {source: (dataset, results.copy()) for source, (dataset, results) in self._shelves.items()}
        return other


class Requests:
    """What one analysis asks for. Results not at hand are computed at once if `inline`, else listed as pending."""

    def __init__(self, results: dict[Hashable, Any], inline: bool) -> None:
        self._results = results
        self._inline = inline
        self._asked: set[Hashable] = set()
        self.pending: list[Task] = []

    def get(self, key: Hashable, stage: Stage, compute: Callable[[Progress], Any]) -> Any:
        """The result, or None while it is pending."""
        self._asked.add(key)
        if key not in self._results:
            task = Task(key, stage, compute, self._results)
            if not self._inline or stage == "resampling":
                self.pending.append(task)
                return None
            task.run()
        if isinstance(result := self._results[key], InputError):
            raise InputError(str(result))
        return result

    def forget_unused(self, bulky: tuple[str, ...]) -> None:
        """Drops the oldest results not asked for, and all those of the `bulky` kinds. A key starts with its kind."""
        unused: list[Any] = [key for key in list(self._results) if key not in self._asked]
        for age, key in enumerate(reversed(unused)):
            if age >= KEPT or key[0] in bulky:
                del self._results[key]
