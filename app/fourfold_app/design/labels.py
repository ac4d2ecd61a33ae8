"""Choosing the truth, and which of a column's labels are positive."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from fourfold.project.design import Role
from fourfold.project.design_options import with_truth
from fourfold_app.state.document import Document
from fourfold_app.widgets.controls import Popover, choice, label, link, select
from fourfold_app.widgets.layouts import column, form
from fourfold_app.widgets.table_view import SIDES, make_plain

if TYPE_CHECKING:
    from fourfold.sample.labels import Label

ROLES = {"Choose…": None, "Positive": Role.POSITIVE, "Negative": Role.NEGATIVE, "Leave out": Role.EXCLUDE}
MOST_LABELS = 60


def set_role(document: Document, name: str, own: Label, role: Role | None, against_rest: bool = False) -> None:
    """A score that is the probability of a class follows the positive class."""
    from fourfold.sample.labels import assign, with_role
    from fourfold.sample.proposal import for_positive_class

    project, (labels, roles) = document.project, document.analysis.labels[name]
    if against_rest:
        roles = {key: old for key, old in roles.items() if old is Role.EXCLUDE}
    design = with_role(project.design, labels, roles, own, role)
    design = replace(design, against_rest=design.against_rest or against_rest)
    if (
        name == design.truth
        and project.frame
        and len(positive := labels.named(assign(labels, design), Role.POSITIVE)) == 1
    ):
        design = for_positive_class(project.frame, design, [each.name for each in labels.labels], positive[0])
    document.redesign(design)


class LabelTable(QTableWidget):
    """Each label of one column, with its count and its role."""

    def __init__(self, document: Document) -> None:
        super().__init__(0, 4)
        self._document = document
        self._listed: object = None
        make_plain(self)
        self.setAccessibleName("Labels")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 11)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)

    def role_box(self, r: int) -> Any:
        return self.cellWidget(r, 2)

    def _set(self, name: str, own: Label, role: Role | None, against_rest: bool = False) -> None:
        if name in self._document.analysis.labels:
            set_role(self._document, name, own, role, against_rest)

    def _fill(self, name: str, labels: tuple[Label, ...]) -> None:
        self.setRowCount(len(labels))
        self.setColumnHidden(3, len(labels) <= 2 or name != self._document.project.design.truth)
        for r, own in enumerate(labels):
            self.setItem(r, 0, QTableWidgetItem(own.name))
            self.setItem(r, 1, count := QTableWidgetItem(f"{own.rows:,} "))
            count.setTextAlignment(SIDES["r"])
            self.setCellWidget(r, 2, choice(f"{own.name} counts as", ROLES.items(), partial(self._set, name, own)))
            alone = link(
                "vs rest", partial(self._set, name, own, Role.POSITIVE, True), "Positive, against all the rest"
            )
            alone.setAccessibleName(f"{own.name} against the rest")
            self.setCellWidget(r, 3, alone)
        self.setFixedHeight(min(len(labels), 6) * self.verticalHeader().defaultSectionSize() + 2)

    def show_column(self, name: str) -> None:
        analysis = self._document.analysis
        if name not in analysis.labels and analysis.pending:
            return
        found = analysis.labels.get(name)
        labels = found[0].labels[:MOST_LABELS] if found else ()
        if (name, labels) != self._listed:
            self._listed = name, labels
            self._fill(name, labels)
        for r, own in enumerate(labels):
            self.role_box(r).setCurrentIndex(list(ROLES.values()).index(found[1].get(own.key) if found else None))


class TruthChooser(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._names: tuple[str, ...] = ()
        self.column = choice(
            "Truth column", (), lambda name: document.redesign(with_truth(document.project.design, name))
        )
        self.column.setPlaceholderText("Choose…")
        self.labels = LabelTable(document)
        self.setLayout(column(form(("Truth", self.column)), self.labels))

    def refresh(self) -> None:
        project = self._document.project
        if project.frame and project.frame.names != self._names:
            self._names = project.frame.names
            self.column.clear()
            for name in self._names:
                self.column.addItem(name, name)
        select(self.column, project.design.truth)
        self.labels.show_column(project.design.truth)


class LabelsEditor(Popover):
    """For the truth, whose column can be changed here too, or for one column of predicted labels."""

    def __init__(self, document: Document, anchor: QWidget, calls: str = "") -> None:
        super().__init__(anchor, "Labels")
        self._calls, self.truth = calls, TruthChooser(document)
        self.labels = LabelTable(document) if calls else self.truth.labels
        parts = (label(calls, bold=True, wrap=True), self.labels) if calls else (self.truth,)
        self.setLayout(layout := column(*parts, margin=10))
        layout.setSizeConstraint(layout.SizeConstraint.SetFixedSize)
        parts[-1].setMinimumWidth(340)
        document.changed.connect(self._refresh)
        self._refresh()
        self.pop_up(None if calls else self.truth.column)

    def _refresh(self) -> None:
        if self._calls:
            self.labels.show_column(self._calls)
        else:
            self.truth.refresh()
