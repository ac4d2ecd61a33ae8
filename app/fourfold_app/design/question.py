"""What the data leave open, asked in place, with a button for each answer."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QPushButton

from fourfold.errors import InputError, Remedy
from fourfold.project.design_options import DESIGN_OPTIONS
from fourfold.reading.spelling import key
from fourfold_app.design import table_files
from fourfold_app.design.classifiers import pick_classifier
from fourfold_app.design.editors import OrderEditor
from fourfold_app.design.labels import LabelsEditor, set_role
from fourfold_app.design.sampling import SubjectEditor
from fourfold_app.state.document import Document
from fourfold_app.widgets.controls import button, label, looking, plain
from fourfold_app.widgets.layouts import STRETCH, column, order_tabs, row

LONGEST = 400


class Question(QFrame):
    """Answers that change the design are applied here. The others are for whoever shows the table or its layout."""

    cell_wanted = Signal(str, int)
    layout_wanted = Signal(object)

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._remedies: tuple[Remedy, ...] = ()
        looking(self, "question")
        self.text = label(wrap=True)
        self.buttons: list[QPushButton] = []
        self._answers = row(STRETCH)
        self.setLayout(column(STRETCH, self.text, self._answers, STRETCH, margin=10))

    def show_error(self, error: InputError) -> None:
        self.text.setText(error.message if len(error.message) < LONGEST else f"{error.message[:LONGEST]}…")
        if error.remedies == self._remedies:
            return
        for old in self.buttons:
            self._answers.removeWidget(old)
            old.hide()
            old.deleteLater()
        self._remedies = error.remedies
        self.buttons = [button(plain(remedy.label, 36), partial(self._answer, remedy)) for remedy in error.remedies]
        for at, each in enumerate(self.buttons):
            self._answers.insertWidget(at, each)
        order_tabs(self.window())

    def _apply(self, remedy: Remedy) -> None:
        """A label's role goes the way of the list of labels, so that the other labels keep theirs."""
        document, frame = self._document, self._document.project.frame
        assert frame
        design = DESIGN_OPTIONS[remedy.option].apply(document.project.design, remedy.value, frame)
        if remedy.option == "weight":
            design = replace(design, count="")
        for meaning in design.meanings[len(document.project.design.meanings) :]:
            name = meaning.column or design.truth
            labels = document.analysis.labels[name][0].labels if name in document.analysis.labels else ()
            if own := next((each for each in labels if each.key == key(meaning.value)), None):
                return set_role(document, name, own, meaning.role)
        return document.redesign(design)

    def _answer(self, remedy: Remedy) -> None:
        document = self._document
        if remedy.option == "join":
            table_files.join(document)
        elif remedy.option not in DESIGN_OPTIONS:
            self.layout_wanted.emit(remedy)
        elif remedy.cell and remedy.option == "order":
            OrderEditor(document, self, remedy.cell.column)
        elif remedy.cell:
            self.cell_wanted.emit(*remedy.cell)
        elif remedy.value or not DESIGN_OPTIONS[remedy.option].value:
            self._apply(remedy)
        elif remedy.option == "subject":
            SubjectEditor(document, self)
        elif remedy.option == "score":
            pick_classifier(document, self)
        else:
            LabelsEditor(document, self)
