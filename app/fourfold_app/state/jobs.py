"""Slow work that leaves the window free. Workers never touch Qt: the window polls them."""

import threading
import time
from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from fourfold.errors import OUT_OF_MEMORY, InputError
from fourfold.parallel import Progress

Steps = Generator[float, None, Any]
"""Work that must stay on the window's thread, cut into short steps. It yields the fraction done."""

STEP_SECONDS = 0.015


class Cancelled(Exception):
    pass


def _ignore(_: object) -> None:
    pass


@dataclass(eq=False)
class Job:
    """A job with no `label` is not shown in the status bar."""

    label: str
    done: Callable[[Any], object]
    failed: Callable[[Exception], object]
    writes: bool = False
    """Whether it is a step towards a file that the user asked for."""
    fraction: float = 0.0
    cancelled: bool = False
    outcome: tuple[Any, Exception | None] | None = None
    steps: Steps | None = None
    ended: threading.Event = field(default_factory=threading.Event)

    def cancel(self) -> None:
        """Neither `done` nor `failed` will be called."""
        self.cancelled = True

    def report(self, fraction: float) -> None:
        if self.cancelled:
            raise Cancelled
        self.fraction = fraction

    def run(self, work: Callable[[Progress], Any]) -> None:
        try:
            self.outcome = work(self.report), None
        except MemoryError:
            self.outcome = None, InputError(OUT_OF_MEMORY)
        except Exception as error:
            self.outcome = None, error
        self.ended.set()

    def advance(self) -> None:
        assert self.steps
        deadline = time.perf_counter() + STEP_SECONDS
        try:
            while time.perf_counter() < deadline:
                self.report(next(self.steps))
        except StopIteration as end:
            self.outcome = end.value, None
        except Exception as error:
            self.outcome = None, error


class Jobs(QObject):
    """`failed` hears of every error; one that is not an `InputError` is then raised, to reach the crash dialog."""

    changed = Signal()
    write_failed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.running: list[Job] = []
        self._threads: list[threading.Thread] = []
        self._timer = QTimer(self, interval=10)
        self._timer.timeout.connect(self._poll)

    def start(
        self,
        label: str,
        work: Callable[[Progress], Any] | Steps,
        done: Callable[[Any], object] = _ignore,
        failed: Callable[[Exception], object] = _ignore,
        writes: bool = False,
    ) -> Job:
        job = Job(label, done, failed, writes)
        if isinstance(work, Generator):
            job.steps = work
        else:
            self._threads = [
                *filter(threading.Thread.is_alive, self._threads),
                threading.Thread(target=job.run, args=(work,)),
            ]
            self._threads[-1].start()
        self.running.append(job)
        self._timer.start()
        self.changed.emit()
        return job

    @property
    def writing(self) -> bool:
        return any(job.writes and not job.cancelled for job in self.running)

    def _poll(self) -> None:
        for job in list(self.running):
            if job.steps and not job.outcome:
                job.advance()
            # A callback may open a dialog, whose event loop polls again.
            if job.outcome and job in self.running:
                self.running.remove(job)
                self._deliver(job, *job.outcome)
        if not self.running:
            self._timer.stop()
        self.changed.emit()

    def _deliver(self, job: Job, value: Any, error: Exception | None) -> None:
        done, failed = job.done, job.failed
        # Whoever keeps the job must not keep its result alive too.
        job.outcome = job.steps = None
        job.done = job.failed = _ignore
        if job.cancelled:
            return
        if error is None:
            done(value)
            return
        if job.writes:
            self.write_failed.emit()
        failed(error)
        if not isinstance(error, InputError):
            raise error

    def stop(self) -> None:
        """Cancels everything, and waits so that no half-written file is left behind."""
        for job in self.running:
            job.cancel()
        for thread in self._threads:
            thread.join()
        self.running.clear()
        self._timer.stop()
