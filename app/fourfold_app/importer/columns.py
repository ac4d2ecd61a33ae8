"""The import view's choice of columns, and the preview that shows it."""

import re
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QCheckBox, QListWidget, QWidget

from fourfold.sample.dataset import Choices
from fourfold_app.widgets.controls import choice, label
from fourfold_app.widgets.fields import Entry
from fourfold_app.widgets.layouts import column, form, holding, row
from fourfold_app.widgets.shield import shielded

if TYPE_CHECKING:
    from fourfold.reading.table import Table

Index = QModelIndex | QPersistentModelIndex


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

    @shielded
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
        # Fusion outlines a box in a shade of the window colour, which cannot be seen on a dark list.
        self.setStyleSheet("QListView::indicator:unchecked { border: 1px solid palette(placeholder-text); }")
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
