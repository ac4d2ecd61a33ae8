"""Typing a table of ordered categories."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QGridLayout, QWidget

from fourfold import InputError
from fourfold.project.project import Project
from fourfold.project.typed import MAX_CATEGORIES, Pasted, RatingRow, Ratings
from fourfold.reading.pasting.entering import with_pasted
from fourfold_app.state.document import Document
from fourfold_app.widgets.controls import ElidedLabel, button, label, show_text
from fourfold_app.widgets.fields import Entry, text_entry
from fourfold_app.widgets.layouts import column, form, order_tabs, row
from fourfold_app.window.inputs.classes import ClassNames
from fourfold_app.window.inputs.grid import CountsGrid

PARTS = ("Name", "Positives", "Negatives")


class RatingsPanel(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._layout = QGridLayout()
        self._layout.setSpacing(3)
        self._headings = [ElidedLabel("Category", bold=True) for _ in PARTS]
        for c, heading in enumerate(self._headings):
            self._layout.addWidget(heading, 0, c)
            self._layout.setColumnStretch(c, 1 if c else 2)
        self.entries: list[list[Entry]] = []
        self.problem = label(wrap=True, tone="error")
        self.add = button("Add row", lambda: self._set((*self._rows, ("", "", ""))))
        self.remove = button("Remove last", lambda: self._set(self._rows[:-1]))
        self.classes = ClassNames(document)
        self.grid = CountsGrid()
        buttons = row(self.add, self.remove, button("Clear", lambda: self._set(Ratings().rows)))
        hint = label("One row for each category, in order.", wrap=True, tone="faint")
        self.setLayout(column(hint, self._layout, self.problem, buttons, form(("Classes", self.classes)), self.grid))

    @property
    def _rows(self) -> tuple[RatingRow, ...]:
        return self._document.project.ratings.rows

    def _set(self, rows: tuple[RatingRow, ...]) -> None:
        self._document.edit(replace(self._document.project, ratings=Ratings(rows)))

    def _typed(self, r: int, c: int, text: str) -> Project:
        name, positives, negatives = (text if own == c else cell for own, cell in enumerate(self._rows[r]))
        return replace(
            self._document.project,
            ratings=Ratings((*self._rows[:r], (name, positives, negatives), *self._rows[r + 1 :])),
        )

    def paste(self, text: str) -> None:
        try:
            self._document.edit(with_pasted(self._document.project, Pasted(text)))
        except InputError as error:
            show_text(self.problem, str(error))

    def _add_entries(self) -> None:
        r = len(self.entries)
        self.entries.append([])
        for c, part in enumerate(PARTS):
            entry = text_entry(
                self._document,
                f"{part} of category {r + 1}",
                partial(self._typed, r, c),
                "" if c else str(r + 1),
                cell=True,
            )
            entry.block_pasted.connect(self.paste)
            self._layout.addWidget(entry, r + 1, c)
            self.entries[r].append(entry)

    def refresh(self) -> None:
        document, project = self._document, self._document.project
        if len(self.entries) < len(self._rows):
            for _ in self._rows[len(self.entries) :]:
                self._add_entries()
            order_tabs(self.window())
        known, problems = project.ratings.read()
        for r, entries in enumerate(self.entries):
            for c, entry in enumerate(entries):
                entry.setVisible(r < len(self._rows))
                entry.show_text(self._rows[r][c] if r < len(self._rows) else "")
                entry.mark(problems.get(f"{r}.{c}", ""))
        for heading, name in zip(self._headings[1:], document.analysis.class_names, strict=True):
            heading.setText(name)
        said = [f"Row {int(field.split('.')[0]) + 1}: {text}" for field, text in problems.items()]
        if known and not problems and not document.analysis.sample:
            said.append("Both classes need at least one subject.")
        show_text(self.problem, "\n".join(said[:3]))
        self.add.setEnabled(len(self._rows) < MAX_CATEGORIES)
        self.remove.setEnabled(len(self._rows) > 2)
        self.classes.refresh()
        self.grid.show_table(
            document.analysis, document.analysis.focus.counts if document.analysis.classifiers else None
        )
