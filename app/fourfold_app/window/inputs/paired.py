"""Typing two tests on the same subjects, by who tested positive."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from fourfold.project.design import Joining
from fourfold.project.project import Project
from fourfold.report.sections.compare import overlap_names
from fourfold.report.sections.overview import axis_names
from fourfold_app.state.document import Document
from fourfold_app.widgets.controls import ElidedLabel, choice, label, select, set_options, show_text
from fourfold_app.widgets.fields import text_entry
from fourfold_app.widgets.layouts import column, form, row

ROWS = 4
JOINT = {Joining.ANY: "Either positive", Joining.ALL: "Both positive"}


class PairedPanel(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.names = [
            text_entry(document, f"Name of test {name}", partial(self._renamed, at)) for at, name in enumerate("AB")
        ]
        self.cells = [text_entry(document, "", partial(self._typed, at)) for at in range(2 * ROWS)]
        self._classes = [ElidedLabel(alignment=Qt.AlignmentFlag.AlignHCenter) for _ in range(2)]
        self._truth = ElidedLabel(alignment=Qt.AlignmentFlag.AlignHCenter, bold=True, tone="faint")
        self._rows = [ElidedLabel() for _ in range(ROWS)]
        grid = QGridLayout()
        grid.setSpacing(4)
        grid.addWidget(self._truth, 0, 1, 1, 2)
        grid.addWidget(ElidedLabel("Positive on", bold=True, tone="faint"), 1, 0)
        for side, heading in enumerate(self._classes):
            grid.addWidget(heading, 1, side + 1)
        for at, heading in enumerate(self._rows):
            grid.addWidget(heading, at + 2, 0)
        for at, cell in enumerate(self.cells):
            cell.setAlignment(Qt.AlignmentFlag.AlignCenter)
            grid.addWidget(cell, at % ROWS + 2, at // ROWS + 1)
        for at, share in enumerate((5, 4, 4)):
            grid.setColumnStretch(at, share)
        self.problem = label(wrap=True, tone="error")
        self.shown = choice("Test in the headline", (), lambda at: document.edit(replace(document.project, focus=at)))
        self.joint = {kind: QCheckBox(name) for kind, name in JOINT.items()}
        for box in self.joint.values():
            box.clicked.connect(self._join)
        choices = form(("Also", column(*self.joint.values(), spacing=2)), ("Show", self.shown))
        self.setLayout(column(row(label("Tests"), *self.names), grid, self.problem, choices, spacing=8))

    def _join(self) -> None:
        project = self._document.project
        names = JOINT | {kind: name for name, kind in project.paired.joint}
        joint = tuple((names[kind], kind) for kind, box in self.joint.items() if box.isChecked())
        self._document.edit(replace(project, paired=replace(project.paired, joint=joint)))

    def _renamed(self, at: int, text: str) -> Project:
        project = self._document.project
        first, second = project.paired.names
        return replace(project, paired=replace(project.paired, names=(first, text) if at else (text, second)))

    def _typed(self, at: int, text: str) -> Project:
        project = self._document.project
        cells = project.paired.cells
        return replace(project, paired=replace(project.paired, cells=(*cells[:at], text, *cells[at + 1 :])))

    def start_typing(self) -> None:
        self.cells[0].setFocus()

    def refresh(self) -> None:
        project, classes = self._document.project, self._document.analysis.class_names
        paired, problems = project.paired, project.paired.read()[1]
        rows = overlap_names(*paired.names)
        self._truth.setText(axis_names(project)[0])
        for entry, name in zip(self.names, paired.names, strict=True):
            entry.show_text(name)
        for heading, name in zip((*self._classes, *self._rows), (*classes, *rows), strict=True):
            heading.setText(name)
        for at, cell in enumerate(self.cells):
            cell.setAccessibleName(f"{rows[at % ROWS]}, {classes[at // ROWS]}")
            cell.show_text(paired.cells[at])
            cell.mark(problems.get(str(at), ""))
        show_text(
            self.problem, "\n".join(f"{self.cells[int(at)].accessibleName()}: {text}" for at, text in problems.items())
        )
        set_options(self.shown, ((name, at) for at, name in enumerate(paired.all_names)))
        for kind, box in self.joint.items():
            box.setChecked(any(own is kind for _, own in paired.joint))
        select(self.shown, project.current)
