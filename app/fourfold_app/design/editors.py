"""The small editors of a design: a column, a filter, a grouping, an order of words, and missing-value codes."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QComboBox, QLayout, QListWidget, QWidget

from fourfold import InputError
from fourfold.limits import MAX_GROUPS
from fourfold.parallel import Progress
from fourfold.project.design import Condition, Design, Grain, Grouping, Meaning, Operator, Order, Role
from fourfold.project.design_options import with_grouping, with_order
from fourfold.project.parsing import parse_edges
from fourfold.project.project import Project
from fourfold.reading.spelling import is_missing, looks_numeric, natural_order
from fourfold.reading.vocabulary import words_of
from fourfold.sentences import exact
from fourfold_app.state.document import Document
from fourfold_app.widgets.controls import Popover, button, choice, configured, label, select, show_text
from fourfold_app.widgets.fields import Entry
from fourfold_app.widgets.layouts import STRETCH, column, form, row

if TYPE_CHECKING:
    from fourfold.reading.frame import Frame

OPERATORS = {"is": "=", "is not": "!=", "is at least": ">=", "is over": ">", "is at most": "<=", "is under": "<"}
GRAINS = {"Each value": "", "Bands": "bands", "Month": "month", "Quarter": "quarter", "Year": "year"}


class ProjectEditor(Popover):
    """Applies `edited` when it is confirmed, or shows why that cannot be done."""

    def __init__(self, document: Document, anchor: QWidget, title: str) -> None:
        super().__init__(anchor, title)
        self.document = document
        self.problem = label(wrap=True, tone="error")
        self.problem.hide()
        self.confirm = button("Apply", self.apply)
        self.confirm.setDefault(True)

    def arrange(self, *parts: QWidget | QLayout, first: QWidget) -> None:
        heading = label(self.windowTitle(), bold=True, wrap=True)
        self.body = column(heading, *parts, self.problem, row(STRETCH, self.confirm), margin=12, spacing=8)
        self.setLayout(self.body)
        self.pop_up(first)

    def _refuse(self, error: Exception) -> None:
        show_text(self.problem, error.message if isinstance(error, InputError) else "")
        self.adjustSize()

    def edited(self, old: Project) -> Project:
        raise NotImplementedError

    def apply(self) -> None:
        try:
            project = self.edited(self.document.project)
        except InputError as error:
            return self._refuse(error)
        document = self.document
        self.accept()
        return document.edit(project)


class Editor(ProjectEditor):
    """Of the design of a table."""

    def __init__(self, document: Document, anchor: QWidget, title: str) -> None:
        super().__init__(document, anchor, title)
        assert document.project.frame
        self.frame = document.project.frame

    def columns(self, name: str, current: str, chosen: Callable[[str], object]) -> QComboBox:
        box = choice(name, ((own, own) for own in self.frame.names), chosen)
        box.setCurrentIndex(max(box.findData(current), 0))
        return box

    def likely(self, words: frozenset[str]) -> str:
        """The first column whose name has any of these words, or else the first that has no use yet."""
        unused = [name for name in self.frame.names[:1000] if name not in self.document.project.design.columns]
        return next((name for name in unused if words & words_of(name)), unused[0] if unused else "")

    def look_up(self, work: Callable[[Progress], Any], done: Callable[[Any], object]) -> None:
        """Off the window's thread, since a column may have to be read first."""
        job = self.document.jobs.start("", work, done, self._refuse)
        self.finished.connect(lambda _: job.cancel())

    def design(self, old: Design) -> Design:
        raise NotImplementedError

    def edited(self, old: Project) -> Project:
        return self.document.redesigned(self.design(old.design))


class ColumnPicker(Popover):
    def __init__(
        self, anchor: QWidget, title: str, names: list[str], picked: Callable[[str], object], *more: QWidget
    ) -> None:
        super().__init__(anchor, title)
        self._names, self._picked = names, picked
        self.search, self.list = (
            Entry("Search the columns", "Search"),
            configured(QListWidget(), uniformItemSizes=True, accessibleName=title),
        )
        self.search.textEdited.connect(self._narrow)
        self.search.stepped.connect(
            lambda up: self.list.setCurrentRow(
                min(max(self.list.currentRow() + (-1 if up else 1), 0), self.list.count() - 1)
            )
        )
        self.search.returnPressed.connect(self._pick_current)
        for signal in (self.list.itemClicked, self.list.itemActivated):
            signal.connect(lambda item: self.pick(item.text()))
        self.setLayout(column(label(title, bold=True), self.search, self.list, *more, margin=12, spacing=8))
        self._narrow("")
        self.pop_up(self.search)

    def _narrow(self, text: str) -> None:
        self.list.clear()
        self.list.addItems([name for name in self._names if text.casefold() in name.casefold()])
        self.list.setCurrentRow(0)

    def _pick_current(self) -> None:
        if item := self.list.currentItem():
            self.pick(item.text())

    def pick(self, name: str) -> None:
        if self.isVisible():
            self.accept()
            self._picked(name)


def _different(texts: list[str]) -> list[str]:
    return sorted({text.strip() for text in texts if text.strip()}, key=natural_order)


class FilterEditor(Editor):
    TITLE = "Keep the rows where"
    HINT = "Leave the value empty for “missing”. Write dates as 2024-03-31."

    def __init__(self, document: Document, anchor: QWidget, name: str = "", editing: Condition | None = None) -> None:
        super().__init__(document, anchor, self.TITLE)
        self._editing = editing
        self.column = self.columns("Column", editing.column if editing else name, self._suggest)
        self.operator = choice("Comparison", OPERATORS.items(), lambda _: None)
        self.value = choice("Value", (), lambda _: None)
        self.value.setEditable(True)
        self.value.setCompleter(None)  # type: ignore[arg-type]
        if editing:
            select(self.operator, editing.operator.value)
            self.value.setEditText(editing.value)
        self._suggest(self.column.currentData())
        hint = label(self.HINT, wrap=True, tone="faint")
        self.arrange(
            self.column, row(self.operator, self.value), hint, first=self.value if name or editing else self.column
        )

    def _suggest(self, name: str) -> None:
        def offer(head: list[str]) -> None:
            values, typed = _different(head), self.value.currentText()
            measured = len(values) > 10 and all(looks_numeric(text) or is_missing(text) for text in values)
            self.value.clear()
            self.value.addItems([] if measured else values[:200])
            self.value.setEditText(typed)
            if not typed and not self._editing:
                select(self.operator, ">=" if measured else "=")

        self.look_up(lambda _: self.frame.head(name), offer)

    def condition(self, old: Design) -> Condition:
        from fourfold.sample.filters import refuse_unreadable

        condition = Condition(
            self.column.currentData(), Operator(self.operator.currentData()), self.value.currentText().strip()
        )
        refuse_unreadable(condition, old)
        return condition

    def design(self, old: Design) -> Design:
        condition = self.condition(old)
        return replace(
            old, filters=(*(each for each in old.filters if each not in (self._editing, condition)), condition)
        )


class GroupEditor(Editor):
    def __init__(self, document: Document, anchor: QWidget, name: str = "", editing: Grouping | None = None) -> None:
        super().__init__(document, anchor, "Compare groups")
        self._editing = editing
        self.column = self.columns("Column", editing.column if editing else name, self._suggest)
        self.grain = choice("Groups by", GRAINS.items(), lambda _: self._show_edges())
        self.edges = Entry("Edges of the bands", "such as 40, 60")
        self.edges.setToolTip("A band includes its lower edge.")
        self._form = form(("Column", self.column), ("By", self.grain), ("Edges", self.edges))
        if editing:
            self._offer(editing)
        else:
            self._suggest(self.column.currentData())
        self.arrange(self._form, first=self.column)

    def _show_edges(self) -> None:
        self.edges.setEnabled(self.grain.currentData() == Grain.BANDS.value)

    def _offer(self, grouping: Grouping) -> None:
        self.grain.setCurrentIndex(max(self.grain.findData(grouping.grain.value), 0))
        self.edges.setText(", ".join(map(exact, grouping.edges)))
        self._show_edges()

    def _suggest(self, name: str) -> None:
        from fourfold.sample.groups import suggested

        self.look_up(lambda _: suggested(name, self.frame.head(name)), self._offer)

    def design(self, old: Design) -> Design:
        grain = Grain(self.grain.currentData())
        edges = parse_edges(self.edges.text()) if grain is Grain.BANDS else ()
        others = replace(old, groupings=tuple(each for each in old.groupings if each != self._editing))
        return with_grouping(others, Grouping(self.column.currentData(), grain, edges))


def _words_in(frame: Frame, design: Design, name: str, progress: Progress) -> list[str]:
    from fourfold.reading.spelling import key
    from fourfold.sample.column import load_columns
    from fourfold.sample.labels import Labels

    labels = Labels.of(name, load_columns(frame, design, {name: False}, progress)[name].cells).labels
    if len(labels) > MAX_GROUPS:
        raise InputError(f'"{name}" has {len(labels):,} different values. An order takes up to {MAX_GROUPS}.')
    excluded, order = set(map(key, design.values(Role.EXCLUDE, name))), list(map(key, design.order_of(name)))
    words = sorted((each.name for each in labels if each.key not in excluded), key=natural_order)
    return sorted(words, key=lambda word: order.index(key(word)) if key(word) in order else len(order))


class OrderEditor(Editor):
    def __init__(self, document: Document, anchor: QWidget, name: str) -> None:
        super().__init__(document, anchor, f"The words of {name}, least suspicious first")
        self._name = name
        self.list = configured(
            QListWidget(), accessibleName="Words", dragDropMode=QAbstractItemView.DragDropMode.InternalMove
        )
        self.list.setDefaultDropAction(Qt.DropAction.MoveAction)
        self.up, self.down = button("Move up", partial(self._move, -1)), button("Move down", partial(self._move, 1))
        self.look_up(partial(_words_in, self.frame, document.project.design, name), self._fill)
        self.arrange(self.list, row(self.up, self.down, STRETCH), first=self.list)

    def _fill(self, words: list[str]) -> None:
        self.list.addItems(words)
        self.list.setCurrentRow(0)

    def _move(self, step: int) -> None:
        at = self.list.currentRow()
        if at >= 0 and 0 <= at + step < self.list.count():
            self.list.insertItem(at + step, self.list.takeItem(at))
            self.list.setCurrentRow(at + step)

    def design(self, old: Design) -> Design:
        return with_order(old, Order(self._name, tuple(self.list.item(at).text() for at in range(self.list.count()))))


class CodesEditor(Editor):
    def __init__(self, document: Document, anchor: QWidget, name: str) -> None:
        super().__init__(document, anchor, f"Values of {name} that mean missing")
        self._name = name
        self.codes = Entry("Missing-value codes", "such as 9999; -1; haemolysed")
        self.codes.setText("; ".join(document.project.design.values(Role.EXCLUDE, name, general=False)))
        self.arrange(self.codes, first=self.codes)

    def design(self, old: Design) -> Design:
        others = (m for m in old.meanings if (m.role, m.column) != (Role.EXCLUDE, self._name))
        codes = filter(None, map(str.strip, re.split(r";|, ", self.codes.text())))
        return replace(old, meanings=(*others, *(Meaning(Role.EXCLUDE, code, self._name) for code in codes)))


class NameEditor(ProjectEditor):
    def __init__(self, document: Document, anchor: QWidget, classifier: str) -> None:
        super().__init__(document, anchor, f"What to call {classifier}")
        self._classifier, self.name = classifier, Entry("Name", classifier)
        self.name.setText(document.project.look.label(classifier).name)
        self.arrange(self.name, first=self.name)

    def edited(self, old: Project) -> Project:
        return old.with_name(self._classifier, self.name.text())
