"""The parts of the import view: the layout, the preview, the columns and the labels."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QCheckBox, QHeaderView, QListWidget, QTableWidget, QTableWidgetItem, QWidget

from fourfold import InputError
from fourfold.dataset import DECIMALS, SEPARATORS, Choices, Layout
from fourfold.entries import parse_count
from fourfold.files.cells import key
from fourfold_app.fields import Entry
from fourfold_app.render.table_view import make_plain
from fourfold_app.shield import shielded
from fourfold_app.widgets import STRETCH, choice, column, form, holding, label, row, select, set_options

if TYPE_CHECKING:
    from fourfold.files.labels import Labels, Roles
    from fourfold.files.table import Table

ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "mac-roman", "shift-jis", "gb18030", "euc-kr")
ROLES = {"": "Choose…", "positive": "Positive", "negative": "Negative", "exclude": "Leave out"}
MOST_LABELS = 60
Index = QModelIndex | QPersistentModelIndex


class LayoutBar(QWidget):
    def __init__(self, layout: Layout, changed: Callable[[], object]) -> None:
        super().__init__()
        options = {
            "sheet": {},
            "encoding": {name: name for name in ENCODINGS},
            "separator": SEPARATORS,
            "decimal": DECIMALS,
        }
        self.choices = {}
        for name, known in options.items():
            given = getattr(layout, name)
            own = [(given, given)] if given and given not in known.values() else []
            self.choices[name] = choice(
                name.capitalize(), [("Automatic", ""), *known.items(), *own], lambda _: changed()
            )
            self.choices[name].setMinimumContentsLength(14)
            select(self.choices[name], given)
        self.rows = {"header_row": Entry("Header row"), "last_row": Entry("Last row", "the end")}
        self.rows["header_row"].setToolTip("0 if there is no header")
        for name, entry in self.rows.items():
            entry.setText("" if getattr(layout, name) is None else str(getattr(layout, name)))
            entry.textEdited.connect(lambda _: changed())
            entry.setFixedWidth(90)
        fields = self.choices | self.rows
        self._parts = {
            name: holding(column(label(field.accessibleName()), field, spacing=2)) for name, field in fields.items()
        }
        self._parts["sheet"].setVisible(bool(layout.sheet))
        self.setLayout(row(*self._parts.values(), STRETCH))

    def value(self) -> Layout:
        numbers: dict[str, Any] = {}
        for name, entry in self.rows.items():
            try:
                numbers[name] = parse_count(entry.text()) if entry.text().strip() else None
            except InputError as error:
                raise InputError(f"{entry.accessibleName()}: give a row number.") from error
        return Layout(**{name: widget.currentData() for name, widget in self.choices.items()}, **numbers)

    def show_found(self, table: "Table") -> None:
        found = table.layout
        self._parts["sheet"].setVisible(len(table.sheets) > 1)
        for name in ("encoding", "separator"):
            self._parts[name].setVisible(bool(found.separator))
        set_options(self.choices["sheet"], [("Automatic", ""), *((sheet, sheet) for sheet in table.sheets)])
        select(self.choices["sheet"], table.asked.sheet and found.sheet)
        names = {"separator": SEPARATORS, "decimal": DECIMALS}
        for name, widget in self.choices.items():
            value = table.decimal_hint if name == "decimal" else getattr(found, name)
            text = next((text for text, mark in names.get(name, {}).items() if mark == value), value)
            widget.setItemText(0, f"Auto: {text}" if text and not getattr(table.asked, name) else "Automatic")
        self.rows["header_row"].setPlaceholderText(f"Auto: {found.header_row or 'none'}")


class Preview(QAbstractTableModel):
    def __init__(self, table: "Table", parent: QWidget) -> None:
        super().__init__(parent)
        self._names, self._numbers, self._rows = table.names, list(table.sample), list(table.sample.values())
        self._uses: dict[str, str] = {}

    def show_uses(self, choices: Choices) -> None:
        self._uses = {choices.group: "group", choices.count: "frequency", choices.truth: "truth"}
        self._uses |= dict.fromkeys(choices.scores, "score") | dict.fromkeys(choices.predicted, "predicted")
        self._uses |= dict(zip(choices.class_columns or (), ("positives", "negatives"), strict=False))
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(self._names) - 1)

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self._rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self._names)

    @shielded
    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        return self._rows[index.row()][index.column()][:200] if role == Qt.ItemDataRole.DisplayRole else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> str | None:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        if orientation == Qt.Orientation.Vertical:
            return str(self._numbers[section])
        name = self._names[section]
        return f"{name}\n{f'▸ {self._uses[name]}' if name in self._uses else ''}"


class ColumnList(QListWidget):
    """Columns to tick, which keep the order that they were ticked in."""

    def __init__(self, name: str, changed: Callable[[], object]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setUniformItemSizes(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.ticked: tuple[str, ...] = ()
        self.itemChanged.connect(partial(self._toggled, changed))

    def fill(self, names: list[str], ticked: tuple[str, ...]) -> None:
        self.blockSignals(True)
        self.clear()
        self.addItems(names)
        for at, name in enumerate(names):
            self.item(at).setCheckState(Qt.CheckState.Checked if name in ticked else Qt.CheckState.Unchecked)
        self.blockSignals(False)
        self.ticked = ticked
        if ticked:
            self.scrollToItem(self.item(names.index(ticked[0])))

    def _toggled(self, changed: Callable[[], object], item: Any) -> None:
        others = tuple(name for name in self.ticked if name != item.text())
        self.ticked = (*others, item.text()) if item.checkState() == Qt.CheckState.Checked else others
        changed()


class ColumnChooser(QWidget):
    def __init__(self, changed: Callable[[], object]) -> None:
        super().__init__()
        names = ("Truth", "Frequency", "Group", "Positives", "Negatives")
        self.single = {name: choice(f"{name} column", (), lambda _: changed()) for name in names}
        self.scores, self.predicted = (
            ColumnList("Score columns", changed),
            ColumnList("Columns of predicted labels", changed),
        )
        self.by_class = QCheckBox("One column for each class")
        self.by_class.setToolTip("The positives' scores are in one column and the negatives' in another.")
        self.by_class.toggled.connect(self._arrange)
        self.by_class.clicked.connect(lambda _: changed())
        self.codes = Entry("Missing-value codes", "such as 9999; -1")
        self.codes.textEdited.connect(lambda _: changed())
        self._form = form(*self.single.items(), ("Missing if", self.codes), ("", self.by_class))
        self._lists = holding(
            row(
                column(label("Scores"), self.scores, spacing=2),
                column(label("Predicted labels"), self.predicted, spacing=2),
            )
        )
        self.setLayout(layout := row(self._form, self._lists, spacing=12))
        layout.setStretch(0, 3)
        layout.setStretch(1, 4)
        self._arrange()

    def _arrange(self) -> None:
        for name, widget in self.single.items():
            self._form.setRowVisible(widget, (name in ("Positives", "Negatives")) == self.by_class.isChecked())
        self._lists.setVisible(not self.by_class.isChecked())

    def fill(self, names: list[str], choices: Choices) -> None:
        chosen = (choices.truth, choices.count, choices.group, *(choices.class_columns or ("", "")))
        for widget, name in zip(self.single.values(), chosen, strict=True):
            widget.clear()
            widget.addItems(["(none)", *names])
            widget.setCurrentIndex(names.index(name) + 1 if name else 0)
        self.scores.fill(names, choices.scores)
        self.predicted.fill(names, choices.predicted)
        self.by_class.setChecked(bool(choices.class_columns))

    def value(self) -> Choices:
        truth, count, group, positives, negatives = (
            w.currentText() if w.currentIndex() > 0 else "" for w in self.single.values()
        )
        codes = tuple(filter(None, map(str.strip, re.split(r";|, ", self.codes.text()))))
        if self.by_class.isChecked():
            return Choices(exclude=codes, class_columns=(positives, negatives))
        return Choices(truth, self.scores.ticked, self.predicted.ticked, count, group, exclude=codes)


class LabelTable(QTableWidget):
    """Each label with its count and its role. Only the roles that the user set go into the choices."""

    def __init__(self, changed: Callable[[], object]) -> None:
        super().__init__(0, 4)
        self._changed = changed
        self.named: dict[tuple[str, str], str] = {}
        """Roles by column and label."""
        self._listed: list[tuple[str, str, int]] = []
        make_plain(self)
        self.setAccessibleName("Labels")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.setHorizontalHeaderLabels(["Column", "Label", "Rows", "Counts as"])
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 11)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)

    def take_over(self, choices: Choices) -> list[str]:
        """Takes the labels' roles from earlier choices, and returns the entries left over, which are codes."""
        codes = []
        for role in ("positive", "negative", "exclude"):
            for entry in getattr(choices, role):
                own = next((name for name in (choices.truth, *choices.predicted) if entry.startswith(f"{name}=")), "")
                if own or role != "exclude":
                    self.named[own or choices.truth, entry.removeprefix(f"{own}=") if own else entry] = role
                else:
                    codes.append(entry)
        return codes

    def added_to(self, choices: Choices) -> Choices:
        lists = {"positive": [], "negative": [], "exclude": list(choices.exclude)}
        for (own, name), role in self.named.items():
            if own in (choices.truth, *choices.predicted):
                plain = own == choices.truth and role != "exclude"
                lists[role].append(name if plain else f"{own}={name}")
        return replace(
            choices,
            positive=tuple(lists["positive"]),
            negative=tuple(lists["negative"]),
            exclude=tuple(lists["exclude"]),
        )

    def _assign(self, own: str, name: str, role: str) -> None:
        pair = sum(listed[0] == own for listed in self._listed) == 2
        # Of two labels, making one positive frees the other to become negative.
        self.named = {
            place: old for place, old in self.named.items()
            if place[0] != own or (key(place[1]) != key(name) and not (pair and old == role))
        } | ({(own, name): role} if role else {})  # fmt: skip
        self._changed()

    def show_labels(self, columns: list[tuple["Labels", "Roles"]]) -> None:
        found = [
            (labels.column, x, roles.get(x.key, "")) for labels, roles in columns for x in labels.labels[:MOST_LABELS]
        ]
        listed = [(own, x.name, x.rows) for own, x, _ in found]
        if listed != self._listed:
            self._listed = listed
            self.setRowCount(len(listed))
            for r, (own, name, rows) in enumerate(listed):
                for c, text in enumerate((own, name, f"{rows:,}")):
                    self.setItem(r, c, QTableWidgetItem(text))
                options = ((text, role) for role, text in ROLES.items())
                self.setCellWidget(
                    r, 3, choice(f"{name} in {own} counts as", options, partial(self._assign, own, name))
                )
        for r, (_, _, role) in enumerate(found):
            select(self.role_box(r), role)

    def role_box(self, r: int) -> Any:
        return self.cellWidget(r, 3)
