"""Choosing the headline's figures and the rows of the short table."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from fourfold.analysis import metrics
from fourfold.project.figure_sets import CHOOSABLE, HEADLINE_SIZE, SETS
from fourfold_app.state.document import Document
from fourfold_app.widgets.controls import Popover, button, choice, configured, heading, select
from fourfold_app.widgets.layouts import column, row


class FigureChoice(Popover):
    def __init__(self, document: Document, anchor: QWidget) -> None:
        super().__init__(anchor, "Figures to show")
        self._document = document
        names = [(metrics.name_of(key, document.project.settings), key) for key in CHOOSABLE]
        self.sets = {
            key: configured(button(each.name, partial(self._take, key)), checkable=True) for key, each in SETS.items()
        }
        self.headline = [
            choice(f"Headline figure {at + 1}", [*names, *([("None", "")] if at else [])], self._read_headline)
            for at in range(HEADLINE_SIZE)
        ]
        self.rows = configured(QListWidget(), accessibleName="Rows of the table")
        for name, _ in names:
            QListWidgetItem(name, self.rows)
        left = column(heading("Headline"), *self.headline, None)
        right = column(heading("Rows of the table"), self.rows)
        self.setLayout(column(row(*self.sets.values()), row(left, right, spacing=12), margin=12, spacing=10))
        for box in self.headline:
            box.setMinimumContentsLength(20)
        self.setMinimumWidth(480)
        self._refresh()
        self.rows.itemChanged.connect(self._read_rows)
        self.pop_up(self.sets["default"])

    def _set(self, **changes: object) -> None:
        self._document.edit(self._document.project.with_settings(**changes))
        self._refresh()

    def _take(self, key: str) -> None:
        _, headline, rows = (None, None, None) if key == "default" else SETS[key]
        self._set(headline=headline, metrics=rows, ml_names=key == "ml")

    def _read_headline(self, _: object) -> None:
        self._set(headline=tuple(dict.fromkeys(filter(None, (box.currentData() for box in self.headline)))))

    def _read_rows(self, item: QListWidgetItem) -> None:
        key, rows = CHOOSABLE[self.rows.row(item)], metrics.row_keys(self._document.project.settings)
        kept = (*rows, key) if item.checkState() == Qt.CheckState.Checked else tuple(own for own in rows if own != key)
        self._set(metrics=kept or rows)

    def _refresh(self) -> None:
        settings = self._document.project.settings
        headline, rows = metrics.headline_keys(settings), metrics.row_keys(settings)
        for key, each in self.sets.items():
            each.setChecked((headline, rows) == SETS[key][1:])
        for box, key in zip(self.headline, (*headline, *[""] * HEADLINE_SIZE), strict=False):
            select(box, key)
        self.rows.blockSignals(True)
        for at, key in enumerate(CHOOSABLE):
            self.rows.item(at).setText(name := metrics.name_of(key, settings))
            for box in self.headline:
                box.setItemText(at, name)
            self.rows.item(at).setCheckState(Qt.CheckState.Checked if key in rows else Qt.CheckState.Unchecked)
        self.rows.blockSignals(False)
