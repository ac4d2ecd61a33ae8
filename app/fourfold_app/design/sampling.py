"""The editors for how a study was run: its subjects, its weights or frequencies, and its validation rows."""

from dataclasses import replace

from PySide6.QtWidgets import QRadioButton, QWidget

from fourfold.project.design import PER_SUBJECT, Design
from fourfold.project.design_options import without_column
from fourfold.reading import vocabulary
from fourfold_app.design import table_files
from fourfold_app.design.editors import Editor, FilterEditor
from fourfold_app.state.document import Document
from fourfold_app.widgets.controls import choice, label, link, select
from fourfold_app.widgets.layouts import STRETCH, form, row

ANALYSES = {"Every row, allowing for the subject": ""} | {
    f"Each subject once, by its {name}": key for key, name in PER_SUBJECT.items()
}


class SubjectEditor(Editor):
    def __init__(self, document: Document, anchor: QWidget, name: str = "") -> None:
        super().__init__(document, anchor, "Several rows for each subject")
        likely = self.likely(vocabulary.PERSON | vocabulary.PERSON_ID | vocabulary.ID)
        self.column = self.columns("Subject column", name or likely, lambda _: None)
        self.analysis = choice("Analyse", ANALYSES.items(), lambda _: None)
        select(self.analysis, document.project.design.per_subject)
        hint = label("A subject that counts once is positive if any of its rows is.", wrap=True, tone="faint")
        self.arrange(form(("Subject", self.column), ("Analyse", self.analysis)), hint, first=self.column)

    def design(self, old: Design) -> Design:
        name = self.column.currentData()
        old = old if name == old.truth else without_column(old, name)
        return replace(old, subject=name, independent=False, per_subject=self.analysis.currentData())


class WeightEditor(Editor):
    def __init__(self, document: Document, anchor: QWidget, name: str = "") -> None:
        super().__init__(document, anchor, "What a row stands for")
        design = document.project.design
        likely = self.likely(vocabulary.WEIGHT | vocabulary.COUNT)
        self.column = self.columns("Column", name or design.count or design.weight or likely, lambda _: None)
        self.frequency, self.weight = QRadioButton("A frequency"), QRadioButton("A sampling weight")
        counts = design.count or (
            not design.weight and vocabulary.COUNT & vocabulary.words_of(self.column.currentData())
        )
        (self.frequency if counts else self.weight).setChecked(True)
        hints = (
            "20 means that 20 subjects were seen, all like this row. They narrow the intervals.",
            "20 means that one subject was seen, who stands for 20 that were not, as after down-sampling.",
        )
        first, second = (label(text, wrap=True, tone="faint") for text in hints)
        self.arrange(self.column, self.frequency, first, self.weight, second, first=self.column)

    def design(self, old: Design) -> Design:
        name = self.column.currentData()
        old = old if name == old.truth else without_column(old, name)
        return (
            replace(old, count=name, weight="") if self.frequency.isChecked() else replace(old, count="", weight=name)
        )


class ValidationEditor(FilterEditor):
    TITLE = "Validate on the rows where"
    HINT = "Cut-offs and combined markers are fitted on the other rows alone."

    def __init__(self, document: Document, anchor: QWidget) -> None:
        super().__init__(document, anchor, editing=document.project.design.validation)
        if self.frame.files:
            self.from_file = link("Use a second file instead…", self._from_file)
            self.body.insertLayout(3, row(self.from_file, STRETCH))
            self.adjustSize()

    def _from_file(self) -> None:
        document = self.document
        self.reject()
        table_files.choose_validation_file(document)

    def design(self, old: Design) -> Design:
        condition = self.condition(old)
        groupings = tuple(each for each in old.groupings if each.column != condition.column)
        return replace(old, validation=condition, groupings=groupings)
