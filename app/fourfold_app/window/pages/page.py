"""What every tab can do: be drawn, let go, and move the cut-off from its plots."""

import numpy as np
from PySide6.QtWidgets import QAbstractScrollArea, QWidget

from fourfold.analysis.results import Results
from fourfold_app.plots.plot_view import PlotView
from fourfold_app.state.document import DRAG, Document
from fourfold_app.window.dialogs.image import ImageDialog
from fourfold_app.window.dialogs.style import StyleEditor

MAIN = 2


class Page(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self._held: int | None = None
        """Which cut-off is being dragged: rule-out, rule-in, or `MAIN`."""

    def refresh(self, analysis: Results) -> None:
        raise NotImplementedError

    def release(self) -> None:
        """Lets go of whatever large it holds, while another tab is on show."""

    def start_afresh(self) -> None:
        """For another project."""
        self.release()
        for view in self.findChildren(PlotView):
            view.zoomed = None
        for area in self.findChildren(QAbstractScrollArea):
            area.verticalScrollBar().setValue(0)

    def plot(self) -> PlotView:
        """A plot that moves the cut-off."""
        document = self.document
        view = PlotView(
            lambda: document.project.look,
            lambda own: StyleEditor(document, own),
            lambda own: ImageDialog(document, own).open(),
        )
        view.clicked.connect(self._click)
        view.dragged.connect(self._drag)
        view.released.connect(self._release_cutoff)
        view.stepped.connect(self._step)
        return view

    def _click(self, cutoff: float) -> None:
        """A value that the user specified gives way only to a drag."""
        shown = self.document.shown
        if shown and shown.focus.scored and shown.focus.scored.data_driven and self._nearest(cutoff) == MAIN:
            self._drag(cutoff)

    def _nearest(self, cutoff: float) -> int:
        """By how many subjects lie between, which holds on any plot."""
        if not (shown := self.document.shown) or not (column := shown.focus.scored) or not column.zones:
            return MAIN
        counts = column.curve.counts_at(np.array([*(each.value for each in column.zones), column.cutoff.value, cutoff]))
        places = counts.tp / counts.positives + counts.fp / counts.negatives
        return int(np.abs(places[:-1] - places[-1]).argmin())

    def _drag(self, cutoff: float) -> None:
        self._held = self._nearest(cutoff) if self._held is None else self._held
        if self._held == MAIN:
            self.document.pick_cutoff(cutoff, DRAG)
        else:
            self.document.pick_zone(self._held, cutoff, DRAG)

    def _release_cutoff(self) -> None:
        self._held = None
        self.document.end_gesture()

    def _step(self, forward: bool, along_curve: bool) -> None:
        # Along a curve, up and right call more subjects positive.
        project = self.document.project
        if self.document.analysis.sample:
            self.document.step_cutoff(forward == project.options[project.current].lower if along_curve else forward)
