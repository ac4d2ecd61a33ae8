"""A pasted block as it came, beside how it was read, with a click to read it otherwise."""

import re
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QFrame, QGridLayout, QPlainTextEdit, QPushButton, QWidget

from fourfold.project.typed import Pasted, Ratings, TypedTable
from fourfold.reading.pasting.entering import review_of, with_pasted
from fourfold.reading.pasting.review import Choice, Review
from fourfold_app.state.document import Document
from fourfold_app.widgets.controls import button, label, looking, plain, show_text, tool
from fourfold_app.widgets.layouts import STRETCH, column, holding, order_tabs, row, scrolled

HEIGHT = 104
TINTS = {" TP": "right", " TN": "right", " FP": "wrong", " FN": "wrong"}


def _grid(lines: tuple[tuple[str, ...], ...]) -> QWidget:
    layout = QGridLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(3)
    layout.setHorizontalSpacing(8)
    for r, line in enumerate(lines):
        for c, text in enumerate(line):
            cell = looking(label(text[:30]), f"{TINTS[text[-3:]]} note" if text[-3:] in TINTS else "")
            cell.setAlignment(Qt.AlignmentFlag.AlignCenter)
            layout.addWidget(cell, r, c)
    layout.setRowStretch(len(lines), 1)
    return holding(layout)


class PasteReview(QFrame):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._shown: Review[Any] | None = None
        looking(self, "card")
        self.block = QPlainTextEdit(readOnly=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
        self.block.setAccessibleName("As pasted")
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPointSizeF(self.font().pointSizeF() * 0.8)
        self.block.setFont(font)
        self.block.document().setDocumentMargin(0)
        self.block.setFrameShape(QFrame.Shape.NoFrame)
        self.block.setTabChangesFocus(True)
        self._reading, self._choices = scrolled(QWidget()), scrolled(QWidget())
        self._reading.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self.buttons: dict[tuple[str, str], QPushButton] = {}
        self.remark = label(wrap=True)
        self.dismiss = tool("x", "Close the review", self._dismiss)
        parts = row(spacing=16)
        for title, part, share in (("As pasted", self.block, 5), ("As read", self._reading, 3), ("", self._choices, 4)):
            part.setFixedHeight(HEIGHT)
            heading = row(label(title, bold=True), STRETCH, *([] if title else [self.dismiss]))
            parts.addLayout(column(heading, part, spacing=2), share)
        self.setLayout(column(parts, self.remark, margin=8, spacing=2))
        self.hide()

    def _answer(self, pasted: Pasted, key: tuple[str, str]) -> None:
        self._document.edit(with_pasted(self._document.project, pasted))
        if key in self.buttons:
            self.buttons[key].setChecked(self.buttons[key].property("chosen"))
            self.buttons[key].setFocus()

    def _dismiss(self) -> None:
        """The counts stay, and so do the names that the block gave the classes."""
        project = self._document.project
        typed, project = project.typed, replace(project, classes=project.typed_classes)
        if isinstance(typed, Ratings):
            self._document.edit(replace(project, ratings=replace(typed, pasted=None)))
        elif isinstance(typed, TypedTable):
            self._document.edit(project.with_table(replace(typed, pasted=None)))

    def _choice(self, choice: Choice) -> QWidget:
        layout = QGridLayout()
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(3)
        layout.addWidget(label(choice.label), 0, 0)
        layout.setColumnStretch(0, 1)
        across = 2 if max(len(answer.label) for answer in choice.answers) > 5 else 4
        for at, answer in enumerate(choice.answers):
            key = choice.label, answer.label
            self.buttons[key] = own = button(plain(answer.label, 16), partial(self._answer, answer.pasted, key))
            own.setAccessibleName(" ".join(key))
            own.setCheckable(True)
            own.setChecked(answer.chosen)
            own.setProperty("chosen", answer.chosen)
            layout.addWidget(own, at // across, at % across + 1)
        return holding(layout)

    def refresh(self) -> None:
        project = self._document.project
        review = review_of(project)
        self.setVisible(bool(review))
        if not review or not project.pasted or review is self._shown:
            return
        self._shown, self.buttons, text = review, {}, project.pasted.text
        self.block.setPlainText(text.expandtabs(min(max(map(len, re.split("[\t\n]", text))) + 2, 18)))
        choices = holding(column(*map(self._choice, review.choices), STRETCH, spacing=3))
        for area, content in ((self._reading, _grid(review.grid)), (self._choices, choices)):
            # The button that was just pressed is among the old ones, so they cannot go at once.
            area.takeWidget().deleteLater()
            area.setWidget(content)
            content.setAutoFillBackground(False)
        show_text(self.remark, review.remark)
        order_tabs(self.window())
