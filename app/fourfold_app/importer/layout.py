"""The import view's overrides of a file's layout."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QWidget

from fourfold import InputError
from fourfold.project.origin import SEPARATORS, Layout
from fourfold.project.parsing import parse_count
from fourfold_app.widgets.controls import choice, label, select, set_options
from fourfold_app.widgets.fields import Entry
from fourfold_app.widgets.layouts import STRETCH, column, holding, row

if TYPE_CHECKING:
    from fourfold.reading.frame import FileFrame

ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "mac-roman", "shift-jis", "gb18030", "euc-kr")


class LayoutBar(QWidget):
    def __init__(self, layout: Layout, changed: Callable[[], object]) -> None:
        super().__init__()
        options = {
            "sheet": {},
            "encoding": {name: name for name in ENCODINGS},
            "separator": SEPARATORS,
        }
        self.choices = {}
        for name, known in options.items():
            given = getattr(layout, name)
            own = [(given, given)] if given and given not in known.values() else []
            self.choices[name] = choice(
                name.capitalize(), [("Automatic", ""), *known.items(), *own], lambda _: changed()
            )
            self.choices[name].setMinimumContentsLength(11)
            select(self.choices[name], given)
        self.rows = {"header_row": Entry("Header row"), "last_row": Entry("Last row", "the end")}
        self.rows["header_row"].setToolTip("0 if there is no header")
        for name, entry in self.rows.items():
            entry.setText("" if getattr(layout, name) is None else str(getattr(layout, name)))
            entry.textEdited.connect(lambda _: changed())
            entry.setFixedWidth(84)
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

    def show_found(self, frame: FileFrame) -> None:
        found = frame.found
        self._parts["sheet"].setVisible(len(frame.sheets) > 1)
        for name in ("encoding", "separator"):
            self._parts[name].setVisible(bool(found.separator))
        set_options(self.choices["sheet"], [("Automatic", ""), *((sheet, sheet) for sheet in frame.sheets)])
        select(self.choices["sheet"], frame.asked.sheet and found.sheet)
        words = {mark: word for word, mark in SEPARATORS.items()}
        for name, widget in self.choices.items():
            text = words.get(value := getattr(found, name), value)
            widget.setItemText(0, f"Auto: {text}" if text and not getattr(frame.asked, name) else "Automatic")
        self.rows["header_row"].setPlaceholderText(f"Auto: {found.header_row or 'none'}")
