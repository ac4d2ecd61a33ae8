"""The study design: everything else that was said about the table, as chips that can be changed or removed."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QWidget

from fourfold.analysis.results import Results
from fourfold.project.design import Role
from fourfold.reading.vocabulary import names_a_person
from fourfold.sentences import counted
from fourfold_app.design import table_files
from fourfold_app.design.chips import Change, Chip, ChipList, Statement
from fourfold_app.design.editors import ColumnPicker, FilterEditor, GroupEditor, OrderEditor
from fourfold_app.design.sampling import SubjectEditor, ValidationEditor, WeightEditor
from fourfold_app.state.document import Document
from fourfold_app.widgets.controls import drop_down, heading, label, tool
from fourfold_app.widgets.layouts import STRETCH, column, row

ROLES = {
    Role.EXCLUDE: "is left out",
    Role.KEEP: "is a real score",
    Role.HIGHEST: "is highest",
    Role.LOWEST: "is lowest",
}


def _setting(**values: Any) -> Change:
    return lambda document: document.redesign(replace(document.project.design, **values))


def _dropping(name: str, item: object) -> Change:
    def drop(document: Document) -> None:
        _setting(**{name: tuple(each for each in getattr(document.project.design, name) if each != item)})(document)

    return drop


def _how_it_was_run(results: Results) -> Iterator[Statement]:
    design, sample, frame = results.project.design, results.sample, results.project.frame
    if subject := design.subject or (sample and sample.subjects and sample.subjects.column):
        text = f"Each {subject} once" if design.per_subject else f"Subjects by {subject}"
        withdraw = _setting(subject="", per_subject="", independent=names_a_person(subject))
        yield Statement("user", text, withdraw, partial(SubjectEditor, name=subject))
    elif design.independent:
        yield Statement("user", "Every row is a subject", _setting(independent=False))
    if design.count:
        yield Statement("hash", f"Frequencies in {design.count}", _setting(count=""), WeightEditor)
    if design.weight:
        yield Statement("scales", f"Sampling weights in {design.weight}", _setting(weight=""), WeightEditor)
    if frame and (second := frame.origin.appended):
        yield Statement("circle-wavy-check", f"Validated on {second.file.name}", table_files.remove_validation_file)
    elif design.validation:
        yield Statement(
            "circle-wavy-check", f"Validated on {design.validation}", _setting(validation=None), ValidationEditor
        )
    if design.fold:
        yield Statement("squares-four", f"Folds in {design.fold}", _setting(fold=""))


def statements(results: Results) -> Iterator[Statement]:
    design = results.project.design
    yield from _how_it_was_run(results)
    for condition in design.filters:
        text = str(condition) if condition.value else f"{condition}missing"
        yield Statement("funnel", text, _dropping("filters", condition), partial(FilterEditor, editing=condition))
    for grouping in design.groupings:
        text = f"By {grouping.title}" + (f" at {grouping.detail.replace(',', ', ')}" if grouping.edges else "")
        yield Statement("users-three", text, _dropping("groupings", grouping), partial(GroupEditor, editing=grouping))
    if design.own_rows:
        yield Statement("rows", "Each classifier uses its own rows", _setting(own_rows=False))
    if design.against_rest:
        yield Statement("tag", "All other labels are negative", _setting(against_rest=False))
    for order in design.orders:
        text = f"{order.column}: {' < '.join(order.words)}"
        yield Statement("sort-ascending", text, _dropping("orders", order), partial(OrderEditor, name=order.column))
    for meaning in design.meanings:
        if meaning.role in ROLES and meaning.column not in design.label_columns:
            place = f" in {meaning.column}" if meaning.column else ""
            yield Statement("tag", f"{meaning.value}{place} {ROLES[meaning.role]}", _dropping("meanings", meaning))
    for each in design.confidences:
        text = f"{each.score} is the confidence in {each.calls}" if each.calls else f"{each.score} is not a confidence"
        yield Statement("tag", text, _dropping("confidences", each))
    if design.decimal:
        yield Statement("tag", f"1{design.decimal}500 is one and a half", _setting(decimal=""))
    if design.day_first is not None:
        yield Statement(
            "calendar-blank", f"The {'day' if design.day_first else 'month'} comes first", _setting(day_first=None)
        )
    if design.corrections:
        yield Statement("pencil-simple", counted(len(design.corrections), "corrected cell"), _setting(corrections=()))
    for name in design.kept:
        yield Statement("floppy-disk", f"{name} is kept in the project", _dropping("kept", name))


def use_as_folds(document: Document, name: str) -> None:
    design = document.project.design
    document.redesign(replace(design, fold=name, groupings=tuple(g for g in design.groupings if g.column != name)))


class StudyDesign(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._list = ChipList(document)
        self.add = tool("plus", "Add to the study design", lambda: drop_down(self.menu(), self.add))
        self._heading = heading("Study design")
        self._hint = label("Add a filter, groups, subjects or validation", tone="faint", scale=0.92)
        self.setLayout(column(row(self._heading, STRETCH, self.add), self._list, self._hint, spacing=0))

    @property
    def chips(self) -> list[Chip]:
        return self._list.chips

    def menu(self) -> QMenu:
        document, anchor, menu = self._document, self._heading, QMenu(self)
        frame, design = document.project.frame, document.project.design
        assert frame
        unused = [name for name in frame.names if name not in (design.truth, *design.classifiers)]
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Filter rows…", lambda: FilterEditor(document, anchor))
        menu.addAction("Compare groups…", lambda: GroupEditor(document, anchor))
        menu.addSeparator()
        menu.addAction("Several rows for each subject…", lambda: SubjectEditor(document, anchor, design.subject))
        menu.addAction("Weights or frequencies…", lambda: WeightEditor(document, anchor))
        if not frame.origin.appended:
            menu.addAction("Validation rows…", lambda: ValidationEditor(document, anchor))
        title = "The column that names each row's fold"
        menu.addAction(
            "Cross-validation folds…", lambda: ColumnPicker(anchor, title, unused, partial(use_as_folds, document))
        )
        menu.addSeparator()
        if len(design.classifiers) > 1 and not design.own_rows:
            menu.addAction(
                "Let each classifier use its own rows", lambda: document.redesign(replace(design, own_rows=True))
            )
        if frame.files and not frame.origin.class_columns:
            menu.addAction("Join a file…", partial(table_files.join, document))
        return menu

    def refresh(self) -> None:
        found = list(statements(self._document.analysis))
        self._list.show_statements(found)
        self._hint.setVisible(not found)
