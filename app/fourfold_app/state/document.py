"""The current project, its history, and its analysis kept up to date in the background."""

import time
from collections.abc import Hashable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from fourfold import InputError
from fourfold.analysis.analyse import analyse
from fourfold.analysis.cache import Store
from fourfold.analysis.requirements import Verdict, judged
from fourfold.analysis.results import Results
from fourfold.parallel import Progress
from fourfold.project.design import Design
from fourfold.project.project import Project
from fourfold.reading.source import Stamp
from fourfold.sentences import exact
from fourfold.stats.curve.cutoffs import CHOSEN
from fourfold_app.state.history import History
from fourfold_app.state.jobs import Cancelled, Job, Jobs

STAGES = {"reading": "Reading", "sorting": "Sorting scores", "estimating": "Analysing", "resampling": "Resampling"}
# Work that only refines the results waits for a pause in typing or dragging.
PAUSE_MS = 120
# New results are painted before more work starts, since painting is several times slower beside a busy worker.
PAINT_MS = 30
BATCH_SECONDS = 0.4
DRAG = "drag"


class Document(QObject):
    changed = Signal()
    loaded = Signal()
    said = Signal(str)
    """A passing message for the status bar."""
    cell_wanted = Signal(str, int)
    """The user wants to edit this column in the row at this position."""
    rows_wanted = Signal(str)
    """The user wants to see the rows behind `tp`, `fn`, `fp` or `tn`, or those that are `left_out`."""

    def __init__(self, window: QWidget, draft_of: Document | None = None) -> None:
        """A draft shares the other's jobs, and in the background goes no further than reading the rows."""
        super().__init__(window)
        self.window = window
        self.jobs: Jobs = draft_of.jobs if draft_of else Jobs(self)
        self._stages = ("reading",) if draft_of else tuple(STAGES)
        self.store = Store()
        self.history = History(Project())
        self.saved: Project | None = self.project
        self.path: Path | None = None
        self.stamp: Stamp | None = None
        """Of the file at `path`, when this window last read or wrote it."""
        self.analysis = Results(self.project)
        self.shown: Results | None = None
        """The latest analysis of this input that had results. It is outdated unless it is `analysis`."""
        self.mistakes: dict[Hashable, str] = {}
        """Entries that could not be put in the project, by field."""
        self.paused = False
        self._judged: tuple[Results | None, list[Verdict]] = None, []
        self._job: Job | None = None
        self._wanted: frozenset[Hashable] = frozenset()
        self._most_pending = 0
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._work)

    @property
    def project(self) -> Project:
        return self.history.current

    @property
    def modified(self) -> bool:
        return self.project != self.saved

    @property
    def outdated(self) -> bool:
        return self.shown is not self.analysis or bool(self.mistakes)

    def verdicts(self) -> list[Verdict]:
        """On the requirements, for the results on show."""
        if self._judged[0] is not self.shown:
            self._judged = self.shown, judged(self.shown) if self.shown else []
        return self._judged[1]

    def edit(self, project: Project, gesture: Hashable = None) -> None:
        self.history.record(project.following_names(self.project), gesture)
        self.resume()

    def redesign(self, design: Design) -> None:
        self.edit(self.redesigned(design))

    def redesigned(self, design: Design) -> Project:
        """A column that only the project still holds stays in it when it goes out of use."""
        project = self.project
        if project.frame and not project.frame.files and not project.frame.origin.typed:
            unkept = set(project.design.kept) - set(design.kept)
            dropped = (name for name in project.design.columns if name not in design.columns and name not in unkept)
            design = replace(design, kept=(*design.kept, *dropped))
        return project.with_design(design)

    @property
    def dragging(self) -> bool:
        return self.history.gesture == DRAG

    def end_gesture(self) -> None:
        dropped = self.dragging
        self.history.end_gesture()
        if dropped:
            self.changed.emit()

    def abandon(self, gesture: Hashable) -> None:
        self.history.abandon(gesture)
        self.resume()

    def undo(self) -> None:
        self.history.move(-1)
        self.resume()

    def redo(self) -> None:
        self.history.move(1)
        self.resume()

    def load(
        self,
        project: Project,
        path: Path | None = None,
        stamp: Stamp | None = None,
        unsaved: bool = False,
        store: Store | None = None,
    ) -> None:
        """Starts afresh on another project. A `store` may already hold results for it."""
        self.history, self.shown = History(project), None
        self.store = store or Store()
        self.saved, self.path, self.stamp = None if unsaved else project, path, stamp
        self.resume()
        self.loaded.emit()

    def mark_saved(self, project: Project, path: Path, stamp: Stamp) -> None:
        self.saved, self.path, self.stamp = project, path, stamp
        self.changed.emit()

    def require_valid_entries(self) -> None:
        """Refuses to write anything while what is on show is not what the project holds."""
        for mistake in self.mistakes.values():
            raise InputError(f"Correct the marked entry first. {mistake}")

    def mark_mistake(self, field: Hashable, message: str) -> None:
        """An empty message clears it."""
        if self.mistakes.get(field, "") != message:
            self.mistakes = {key: text for key, text in (self.mistakes | {field: message}).items() if text}
            self.changed.emit()

    def pick_cutoff(self, value: float, gesture: Hashable = None) -> None:
        self.edit(self.project.with_cutoff(f"{CHOSEN}:{exact(value)}"), gesture)

    def pick_zone(self, side: int, value: float, gesture: Hashable = None) -> None:
        """The rule-out cut-off (0) or the rule-in one (1). It stops at the other, so that they never cross."""
        zones, column = self.project.options[self.project.current].zones, self.shown and self.shown.focus.scored
        if zones and column and column.zones:
            stop = min if (side == 0) == (column.curve.sign > 0) else max
            text = f"{CHOSEN}:{exact(stop(value, column.zones[1 - side].value))}"
            self.edit(
                self.project.with_options(self.project.current, zones=(zones[0], text) if side else (text, zones[1])),
                gesture,
            )

    def step_cutoff(self, upward: bool) -> None:
        """To the next observed score."""
        if self.shown and (column := self.shown.focus.scored):
            value = column.curve.neighbour(column.cutoff.value, stricter=upward == (column.curve.sign > 0))
            if value is not None:
                self.pick_cutoff(value, "step")

    def pause(self) -> None:
        """Stops the background work until the next edit."""
        self.paused, self._wanted = True, frozenset()
        self.changed.emit()

    def resume(self) -> None:
        self.paused = False
        self._refresh(PAUSE_MS)

    def abandon_work(self) -> None:
        self._timer.stop()
        self._wanted = frozenset()
        if self._job:
            self._job.cancel()

    def close(self) -> None:
        self.abandon_work()
        self.jobs.stop()

    def _refresh(self, delay: int) -> None:
        project = self.project
        self.analysis = analysis = analyse(project, self.store)
        if analysis.classifiers:
            self.shown = analysis
        elif self.shown and (analysis.question or not _same_subject(self.shown.project, project)):
            self.shown = None
        self._wanted = frozenset(
            task.identity for task in analysis.pending if task.stage in self._stages and not self.paused
        )
        self._most_pending = max(self._most_pending, len(analysis.pending)) if analysis.pending else 0
        self.changed.emit()
        if self._wanted:
            self._timer.start(delay if analysis.classifiers else 0)

    def _work(self) -> None:
        if self._job in self.jobs.running or not self._wanted:
            return
        pending, total = self.analysis.pending, self._most_pending
        stage = pending[0].stage

        def run(progress: Progress) -> None:
            deadline = time.perf_counter() + BATCH_SECONDS
            for done, task in enumerate((task for task in pending if task.stage == stage), total - len(pending)):

                def watch(part: float, key: Hashable = task.identity, done: int = done) -> None:
                    progress((done + part) / total)
                    if key not in self._wanted:
                        raise Cancelled

                try:
                    watch(0)
                    task.run(watch)
                except Cancelled:
                    return
                if time.perf_counter() > deadline:
                    return

        self._job = self.jobs.start("", run, lambda _: self._refresh(PAINT_MS), self._failed)

    def _failed(self, error: Exception) -> None:
        problem = error if isinstance(error, InputError) else InputError("The analysis stopped on an unexpected error.")
        self.analysis = replace(self.analysis, problem=problem)
        self.pause()

    def activity(self) -> tuple[str, float] | None:
        """What the analysis is doing, and how far it is."""
        if not self._wanted:
            return None
        finished = 1 - len(self.analysis.pending) / self._most_pending
        running = self._job.fraction if self._job and self._job in self.jobs.running else 0
        return STAGES[self.analysis.pending[0].stage], max(finished, running)


def _same_subject(old: Project, new: Project) -> bool:
    """Whether results for `old` are worth showing, dimmed, until `new` has its own."""
    if (old.source, old.current) != (new.source, new.current):
        return False
    if new.source == "file":
        return old.frame is new.frame
    return old.kind == new.kind and any(new.typed.read())
