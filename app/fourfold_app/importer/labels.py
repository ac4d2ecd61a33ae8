"""The import view's list of labels."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from fourfold.reading.cells import key
from fourfold.sample.dataset import Choices
from fourfold_app.widgets.controls import choice, select
from fourfold_app.widgets.table_view import make_plain

if TYPE_CHECKING:
    from fourfold.sample.labels import Labels, Roles

ROLES = {"": "Choose…", "positive": "Positive", "negative": "Negative", "exclude": "Leave out"}
MOST_LABELS = 60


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
