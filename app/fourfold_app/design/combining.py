"""The editors that make a classifier from several columns, or from several classifiers."""

from dataclasses import replace
from itertools import count

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from fourfold import InputError
from fourfold.project.design import Combination, Design, Joining
from fourfold.project.design_options import with_combination
from fourfold.project.project import Project
from fourfold_app.design.editors import Editor
from fourfold_app.state.document import Document
from fourfold_app.widgets.controls import choice, configured, label, select
from fourfold_app.widgets.fields import Entry
from fourfold_app.widgets.layouts import form

WAYS = {
    Joining.FORMULA: (
        "By a fitted formula",
        "panel",
        "Logistic regression. It is judged on rows that it was not fitted to.",
    ),
    Joining.ANY: ("Positive if either is", "either", "Each classifier keeps its own cut-off."),
    Joining.ALL: ("Positive if both are", "both", "Each classifier keeps its own cut-off."),
}
MOST_LISTED = 2000


class CombinationEditor(Editor):
    def __init__(self, document: Document, anchor: QWidget, editing: Combination | None = None) -> None:
        super().__init__(document, anchor, "Combine markers")
        self._editing = editing
        self.way = choice(
            "Combine them", ((text, way.value) for way, (text, _, _) in WAYS.items()), lambda _: self._fill()
        )
        self.name, self.list = Entry("Name"), configured(QListWidget(), accessibleName="Tick those to combine")
        self._hint = label(wrap=True, tone="faint")
        if editing:
            select(self.way, editing.joining.value)
            self.name.setText(editing.name)
        self._fill()
        self.arrange(form(("How", self.way), ("Name", self.name)), self.list, self._hint, first=self.list)

    def _fill(self) -> None:
        design, (_, stem, hint) = self.document.project.design, WAYS[Joining(self.way.currentData())]
        ticked = self.ticked() or (self._editing.members if self._editing else design.scores)
        names = [name for name in self.frame.names[:MOST_LISTED] if name != design.truth]
        if self.way.currentData() != Joining.FORMULA.value:
            names = [
                name for name in (*design.scored, *design.predicted) if not self._editing or name != self._editing.name
            ]
        self.list.clear()
        for name in names:
            item = QListWidgetItem(name, self.list)
            item.setCheckState(Qt.CheckState.Checked if name in ticked else Qt.CheckState.Unchecked)
        free = (f"{stem} {number}" if number > 1 else stem for number in count(1))
        self.name.setPlaceholderText(
            next(own for own in free if own not in design.classifiers and not self.frame.has(own))
        )
        self._hint.setText(hint)

    def ticked(self) -> tuple[str, ...]:
        items = map(self.list.item, range(self.list.count()))
        return tuple(item.text() for item in items if item.checkState() == Qt.CheckState.Checked)

    @property
    def _name(self) -> str:
        return self.name.text().strip() or self.name.placeholderText()

    def design(self, old: Design) -> Design:
        made = Combination(self._name, Joining(self.way.currentData()), self.ticked())
        users = [each.name for each in old.joint_calls if self._editing and self._editing.name in each.members]
        if users and made.joining is not Joining.FORMULA:
            raise InputError(f'"{users[0]}" uses this one, and cannot use a joint call. Remove "{users[0]}" first.')
        return with_combination(old, self.frame, made, self._editing.name if self._editing else "")

    def edited(self, old: Project) -> Project:
        project = super().edited(old)
        if self._editing:
            renamed = old.after_renaming(self._editing.name, self._name)
            project = replace(renamed, design=project.design).with_design(project.design)
        return replace(project, focus=project.design.classifiers.index(self._name))
