"""The names of the two classes, for typed input."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from fourfold.project.project import CLASSES, Project
from fourfold_app.state.document import Document
from fourfold_app.widgets.fields import text_entry
from fourfold_app.widgets.layouts import row


class ClassNames(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.entries = [
            text_entry(document, f"Name of the {name.lower()} class", partial(self._renamed, side), name)
            for side, name in enumerate(("Positive", "Negative"))
        ]
        self.setLayout(row(*self.entries))

    def _renamed(self, side: int, text: str) -> Project:
        other = self.entries[1 - side].text()
        return replace(self._document.project, classes=(other, text) if side else (text, other))

    def refresh(self) -> None:
        project = self._document.project
        names = project.typed_classes if project.classes == CLASSES else project.classes
        for entry, name in zip(self.entries, names, strict=True):
            entry.show_text(name)
