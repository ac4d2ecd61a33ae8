"""Typed counts, in whichever form the user has them."""

from dataclasses import replace
from functools import cached_property
from typing import Any

from PySide6.QtWidgets import QWidget

from fourfold import InputError
from fourfold.project.project import CLASSES
from fourfold.project.settings import SETTINGS
from fourfold.project.typed import FIELDS, Pasted
from fourfold.reading.pasting.entering import with_pasted
from fourfold_app.state.document import Document
from fourfold_app.widgets.controls import choice, heading, select, show_text
from fourfold_app.widgets.layouts import column, form, holding, order_tabs
from fourfold_app.window.file_actions import FileCommands
from fourfold_app.window.inputs.classes import ClassNames
from fourfold_app.window.inputs.paired import PairedPanel
from fourfold_app.window.inputs.settings import SettingField
from fourfold_app.window.inputs.studies import StudiesPanel
from fourfold_app.window.inputs.tables import TablesPanel

I_HAVE = {
    "counts": "Four counts",
    "sizes": "Class sizes and correct calls",
    "published": "Published figures",
    "paired": "Two tests on the same subjects",
    "studies": "Several studies",
}


class CountsPanel(QWidget):
    """The forms that few people need are built when they are first chosen."""

    def __init__(self, document: Document, files: FileCommands) -> None:
        super().__init__()
        self._document, self._files = document, files
        self.have = choice("I have", ((text, key) for key, text in I_HAVE.items()), self._choose)
        self.tables, self.classes = TablesPanel(document, self.paste), ClassNames(document)
        self._panels = column(self.tables)
        self._shown: Any = self.tables
        self.names = {key: SettingField(document, key) for key in ("condition", "index_test")}
        self._form = form(
            *((SETTINGS[key].label, field) for key, field in self.names.items()), ("Classes", self.classes)
        )
        self._naming = holding(column(heading("Names"), self._form))
        self.setLayout(column(form(("I have", self.have)), self._panels, self._naming, spacing=12))

    @cached_property
    def paired(self) -> PairedPanel:
        return PairedPanel(self._document)

    @cached_property
    def studies(self) -> StudiesPanel:
        return StudiesPanel(self._document, self._files.choose_counts)

    def _choose(self, have: Any) -> None:
        project = self._document.project
        if have in FIELDS:
            project = replace(project, kind="tables")
            project = project.with_table(project.tables[project.current].in_form(have))
        else:
            project = replace(project, kind=have, focus=0)
        self._document.edit(project)
        self.start_typing()

    def paste(self, text: str) -> None:
        try:
            self._document.edit(with_pasted(self._document.project, Pasted(text)))
        except InputError as error:
            show_text(self.tables.problem, str(error))

    def start_typing(self) -> None:
        self._shown.start_typing()

    def _show(self, panel: Any) -> None:
        had_focus = self._shown.isAncestorOf(self.window().focusWidget() or self)
        if self._panels.indexOf(panel) < 0:
            self._panels.addWidget(panel)
            order_tabs(self.window())
        panel.show()
        self._shown.hide()
        self._shown = panel
        if had_focus:
            panel.start_typing()

    def refresh(self) -> None:
        project = self._document.project
        select(self.have, project.tables[project.current].form if project.kind == "tables" else project.kind)
        if (panel := getattr(self, project.kind)) is not self._shown:
            self._show(panel)
        panel.refresh()
        named = project.classes != CLASSES or project.settings.condition or project.settings.index_test
        in_use = self._naming.isAncestorOf(self.window().focusWidget() or self)
        self._naming.setVisible(bool(named or in_use or any(project.typed.read())))
        self._form.setRowVisible(self.classes, not project.settings.condition)
        self.classes.refresh()
        for field in self.names.values():
            field.refresh()
