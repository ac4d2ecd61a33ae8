"""Undo and redo: a list of projects."""

from collections.abc import Hashable

from fourfold.project.project import Project

MOST_STEPS = 1000
MOST_CELLS = 100_000_000
"""In use, across the tables that only the history still holds."""


class History:
    def __init__(self, project: Project) -> None:
        self._projects = [project]
        self._at = 0
        self.gesture: Hashable = None

    @property
    def current(self) -> Project:
        return self._projects[self._at]

    def can_move(self, step: int) -> bool:
        return 0 <= self._at + step < len(self._projects)

    def move(self, step: int) -> None:
        self._at += step * self.can_move(step)
        self.end_gesture()

    def end_gesture(self) -> None:
        self.gesture = None

    def abandon(self, gesture: Hashable) -> None:
        """Forgets the step that this gesture is still making."""
        if self.gesture == gesture and self._at:
            self.move(-1)
            del self._projects[self._at + 1 :]

    def record(self, project: Project, gesture: Hashable = None) -> None:
        """Edits in a row with the same `gesture`, such as one drag, are one step."""
        if project == self.current:
            self._projects[self._at] = project
            return
        new_data = project.frame is not self.current.frame
        self._projects[self._at + (gesture is None or gesture != self.gesture) :] = [project]
        del self._projects[:-MOST_STEPS]
        while new_data and len(self._projects) > 2 and self._held_cells() > MOST_CELLS:
            del self._projects[0]
        self._at, self.gesture = len(self._projects) - 1, gesture

    def _held_cells(self) -> int:
        widths = {project.frame: len(project.design.columns) for project in self._projects}
        return sum(
            len(frame.rows) * width
            for frame, width in widths.items()
            if frame and frame is not self._projects[-1].frame
        )
