"""A form of numbers that is checked as it is typed."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QWidget

from fourfold import InputError
from fourfold_app.widgets.controls import label, show_text
from fourfold_app.widgets.fields import Entry
from fourfold_app.widgets.layouts import column, form

Question = tuple[str, str, Callable[[str], Any]]
"""A label, the text to start with, and how to read it."""


class NumberForm(QWidget):
    """`answer` gets the values by key, or None while any is wrong. It may refuse one by raising with its key."""

    def __init__(self, questions: dict[str, Question], answer: Callable[[dict[str, Any] | None], object]) -> None:
        super().__init__()
        self._questions, self._answer = questions, answer
        self.entries = {key: Entry(name) for key, (name, _, _) in questions.items()}
        self.problems = {key: label(wrap=True, tone="error") for key in questions}
        for key, entry in self.entries.items():
            entry.setText(questions[key][1])
            entry.textChanged.connect(self.check)
        self.setLayout(
            form(
                *(
                    (name, column(self.entries[key], self.problems[key], spacing=2))
                    for key, (name, _, _) in questions.items()
                )
            )
        )

    def check(self) -> None:
        values, problems = {}, {}
        for key, (_, _, read) in self._questions.items():
            try:
                values[key] = read(self.entries[key].text())
            except InputError as error:
                problems[key] = str(error)
        try:
            self._answer(None if problems else values)
        except InputError as error:
            problems[error.field] = str(error)
            self._answer(None)
        for key, entry in self.entries.items():
            entry.mark(problems.get(key, ""))
            show_text(self.problems[key], problems.get(key, ""))
