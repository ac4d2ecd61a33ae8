"""The left-hand side of the window."""

from dataclasses import replace
from functools import cached_property

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from fourfold.project.project import Source
from fourfold_app.state.document import Document
from fourfold_app.widgets.controls import Tabs, looking
from fourfold_app.widgets.layouts import STRETCH, column, holding, order_tabs
from fourfold_app.window.file_actions import FileCommands
from fourfold_app.window.inputs.counts import CountsPanel
from fourfold_app.window.inputs.cutoff import CutoffPanel
from fourfold_app.window.inputs.data import DataPanel
from fourfold_app.window.inputs.grid import CountsGrid
from fourfold_app.window.inputs.ratings import RatingsPanel
from fourfold_app.window.inputs.requirements import RequirementsPanel
from fourfold_app.window.inputs.settings import SettingsPanel

SOURCES: dict[Source, str] = {"counts": "&Counts", "ratings": "&Ratings", "file": "&Data"}


class Inputs(QFrame):
    settings_shown = Signal(bool)

    def __init__(self, document: Document, files: FileCommands) -> None:
        super().__init__()
        self._document = document
        looking(self, "side")
        self._focus: dict[Source, int] = {}
        self.sources = looking(Tabs(drawBase=False), "segments")
        self.sources.setAccessibleName("Kind of input")
        for title in SOURCES.values():
            self.sources.addTab(title)
        self.sources.currentChanged.connect(self._switch)
        self.counts, self.ratings, self.data = (
            CountsPanel(document, files),
            RatingsPanel(document),
            DataPanel(document, files),
        )
        self.cutoff, self.requirements = CutoffPanel(document), RequirementsPanel(document)
        self.matrix = CountsGrid(document.rows_wanted.emit)
        parts = self.sources, self.counts, self.ratings, self.data, self.cutoff, self.matrix, self.requirements
        self._inputs = holding(column(*parts, spacing=10))
        self.setLayout(layout := column(self._inputs, STRETCH, margin=14))
        self._layout, self.shows_settings = layout, False
        document.loaded.connect(lambda: self.show_settings(False))

    @cached_property
    def settings(self) -> SettingsPanel:
        panel = SettingsPanel(self._document, lambda: self.show_settings(False))
        self._layout.insertWidget(0, panel)
        return panel

    def show_settings(self, shown: bool) -> None:
        """They take the place of the inputs, so that the results stay in view."""
        if shown == self.shows_settings:
            return
        self.shows_settings = shown
        self.settings.setVisible(shown)
        self._inputs.setVisible(not shown)
        order_tabs(self.window())
        self.refresh()
        self.start_typing()
        self.settings_shown.emit(shown)

    def _switch(self, index: int) -> None:
        project, source = self._document.project, list(SOURCES)[index]
        if source != project.source:
            self._focus[project.source] = project.focus
            self._document.edit(replace(project, source=source, focus=self._focus.get(source, 0)))
            if not self.sources.hasFocus():
                self.start_typing()

    def start_typing(self) -> None:
        """Puts the cursor in the first field."""
        source = self._document.project.source
        if self.shows_settings:
            self.settings.controls["level"].setFocus()
        elif source == "counts":
            self.counts.start_typing()
        elif source == "ratings":
            self.ratings.entries[0][0].setFocus()
        else:
            self.sources.setFocus()

    def refresh(self) -> None:
        current = list(SOURCES).index(self._document.project.source)
        self.sources.setCurrentIndex(current)
        panels = self.counts, self.ratings, self.data
        for index, panel in enumerate(panels):
            panel.setVisible(index == current)
        panels[current].refresh()
        self.cutoff.refresh()
        results = self._document.analysis
        self.matrix.setVisible(shown := results.project.source == "file" and bool(results.project.frame))
        if shown:
            self.matrix.show_table(results, results.focus.counts if results.classifiers else None)
        self.requirements.refresh()
        if self.shows_settings:
            self.settings.refresh()
