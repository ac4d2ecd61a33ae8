"""Edits made in the Data tab: a cell, a pasted block, and the use of a column."""

import csv
import io
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QWidget

from fourfold import InputError
from fourfold.project.design_options import with_correction, with_renamed, with_truth
from fourfold.project.project import Project
from fourfold.reading import typed_sheet
from fourfold_app.design.classifiers import add_classifier, add_classifier_actions
from fourfold_app.design.editors import Editor, FilterEditor, GroupEditor
from fourfold_app.design.sampling import SubjectEditor, WeightEditor
from fourfold_app.state.document import Document
from fourfold_app.widgets.controls import complain
from fourfold_app.widgets.fields import Entry

MOST_CORRECTED = 1000
"""At once. Each is listed in the report."""


def pasted_block(text: str) -> list[list[str]]:
    return [row or [""] for row in csv.reader(io.StringIO(text, newline=""), delimiter="\t")]


def write_block(document: Document, name: str, positions: list[int], block: list[list[str]]) -> None:
    """From one column rightward, in the rows at these positions. A file's cells are corrected, never changed."""
    project, frame = document.project, document.project.frame
    assert frame
    first = frame.names.index(name)
    try:
        if frame.origin.typed:
            return document.edit(
                project.with_frame(typed_sheet.with_block(frame, positions, first, block), project.design)
            )
        if sum(map(len, block)) > MOST_CORRECTED:
            raise InputError(
                f"Up to {MOST_CORRECTED:,} cells can be corrected at once. For more, edit the file and reload it."
            )
    except InputError as error:
        return complain(document.window, error)
    design = project.design
    for position, texts in zip(positions, block, strict=False):
        for column, text in zip(frame.names[first:], texts, strict=False):
            if column != frame.origin.key and frame.loaded(column) and position < len(frame.rows):
                design = with_correction(design, frame, column, position, text)
    return document.redesign(design)


def add_column(document: Document) -> None:
    project = document.project
    assert project.frame
    try:
        document.edit(project.with_frame(typed_sheet.with_column(project.frame), project.design))
    except InputError as error:
        complain(document.window, error)


class Renamer(Editor):
    def __init__(self, document: Document, anchor: QWidget, name: str) -> None:
        super().__init__(document, anchor, "Name of the column")
        self._old, self.name = name, Entry("Name")
        self.name.setText(name)
        self.name.selectAll()
        self.arrange(self.name, first=self.name)

    def edited(self, old: Project) -> Project:
        sheet = typed_sheet.with_name(self.frame, self._old, self.name.text())
        new = sheet.names[self.frame.names.index(self._old)]
        return replace(old.after_renaming(self._old, new), frame=sheet, design=with_renamed(old.design, self._old, new))


def _keep(document: Document, name: str, kept: bool) -> None:
    design = document.project.design
    others = tuple(own for own in design.kept if own != name)
    document.redesign(replace(design, kept=(*others, name) if kept else others))


def column_menu(document: Document, anchor: QWidget, name: str) -> QMenu:
    frame, design, menu = document.project.frame, document.project.design, QMenu(anchor)
    assert frame
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if name in design.classifiers:
        add_classifier_actions(menu, document, anchor, name)
    else:
        menu.addAction("Use as a classifier", partial(add_classifier, document, name))
    menu.addAction("Use as the truth", lambda: document.redesign(with_truth(design, name)))
    menu.addAction("Use as the subject…", lambda: SubjectEditor(document, anchor, name))
    menu.addAction("Use as weights or frequencies…", lambda: WeightEditor(document, anchor, name))
    menu.addSeparator()
    menu.addAction("Filter by it…", lambda: FilterEditor(document, anchor, name))
    menu.addAction("Compare groups by it…", lambda: GroupEditor(document, anchor, name))
    if frame.origin.typed:
        menu.addAction("Rename…", lambda: Renamer(document, anchor, name))
    elif name in design.kept or name not in (*design.columns, frame.origin.key):
        keep = menu.addAction("Keep in the saved project", lambda: _keep(document, name, name not in design.kept))
        keep.setCheckable(True)
        keep.setChecked(name in design.kept)
    return menu
