"""The direction and the cut-off of the score column in focus."""

from typing import Any

from PySide6.QtWidgets import QCheckBox, QWidget

from fourfold.project.parsing import parse_cutoff, parse_number
from fourfold.project.project import Project
from fourfold.report.wording import display
from fourfold.sentences import exact
from fourfold.stats.curve.cutoffs import CHOSEN, FIXED, RULES
from fourfold_app.state.document import Document
from fourfold_app.widgets.controls import choice, label, select, show_text
from fourfold_app.widgets.fields import Field
from fourfold_app.widgets.layouts import column, form

KINDS = {key: rule.name for key, rule in RULES.items()} | {FIXED: "A value I specify", CHOSEN: "Picked by hand"}


class CutoffPanel(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        directions = (("Higher scores (≥)", False), ("Lower scores (≤)", True))
        self.direction = choice(
            "Scores that mean positive", directions, lambda lower: document.edit(self._with(lower=lower))
        )
        self.rule = choice("Rule for the cut-off", ((name, key) for key, name in KINDS.items()), self._choose_rule)
        self.target = Field(document, "Target", lambda text: self._with_rule(f"{self.rule.currentData()}:{text}"))
        self.value = Field(document, "Cut-off", lambda text: document.project.with_cutoff(exact(parse_number(text))))
        self.own = QCheckBox("This rule is for this classifier only")
        self.own.clicked.connect(self._share)
        self.value.entry.setToolTip("Type a value, or press Up and Down to step through the observed scores.")
        self.value.entry.stepped.connect(document.step_cutoff)
        self.value.entry.returnPressed.connect(self._confirm_value)
        self.probabilities = QCheckBox("These scores are probabilities")
        self.probabilities.clicked.connect(lambda on: document.edit(self._with(probabilities=on)))
        self.problem = label(wrap=True, tone="error")
        self._target_name, self._value_name = label(), label("Cut-off")
        self._form = form(("Positive", self.direction), ("Rule", self.rule))
        self._form.addRow(self._target_name, self.target)
        self._form.addRow(self._value_name, self.value)
        self._form.setVerticalSpacing(4)
        self.setLayout(column(self._form, self.problem, self.own, self.probabilities, spacing=4))

    def _with(self, **changes: Any) -> Project:
        project = self._document.project
        return project.with_options(project.current, **changes)

    def _with_rule(self, text: str) -> Project:
        parse_cutoff(text)
        return self._document.project.with_cutoff(text, own=self.own.isChecked())

    def _share(self, own: bool) -> None:
        project = self._document.project
        self._document.edit(project.with_cutoff(project.cutoff_of(project.current) if own else ""))

    def _confirm_value(self) -> None:
        if self.rule.currentData() == FIXED:
            self.value.apply(self.value.entry.text())

    def _choose_rule(self, kind: str) -> None:
        shown = self._document.shown
        if kind in RULES:
            rule = RULES[kind]
            self._document.edit(self._with_rule(kind + (":90%" if rule.target else ":1" if rule.takes_cost else "")))
        elif kind == FIXED:
            # The value on show came from these data, so it counts as specified only once it has been entered.
            self.value.setFocus()
            self.value.entry.selectAll()
        elif shown and shown.focus.scored:
            self._document.pick_cutoff(shown.focus.scored.cutoff.value)

    def refresh(self) -> None:
        project, analysis = self._document.project, self._document.analysis
        has_scores = project.source == "ratings" or (
            project.source == "file" and project.current < len(project.design.scores)
        )
        self.setVisible(
            applies := has_scores and bool(analysis.sample or self._document.shown) and not analysis.question
        )
        if not applies:
            return
        options, cutoff = project.options[project.current], project.cutoff_of(project.current)
        request, column = parse_cutoff(cutoff), analysis.focus.scored if analysis.classifiers else None
        rule = RULES.get(request.kind)
        select(self.direction, options.lower)
        select(self.rule, request.kind)
        self._form.setRowVisible(self.target, bool(rule and (rule.target or rule.takes_cost)))
        self._target_name.setText("Cost ratio" if rule and rule.takes_cost else "At least")
        self.target.entry.setToolTip(
            "The cost of a false negative over that of a false positive. The prevalence is under Settings."
            * bool(rule and rule.takes_cost)
        )
        self.target.show_value(cutoff.partition(":")[2] if rule else "")
        self._value_name.setText(f"Cut-off {'≤' if options.lower else '≥'}")
        self.value.show_value(exact(display.cutoff_value(column)) if column else "" if rule else exact(request.number))
        show_text(self.problem, analysis.problem.message if analysis.problem and not analysis.question else "")
        several = project.source == "file" and len(project.design.scores) > 1
        self.own.setVisible(several and bool(rule))
        self.own.setChecked(several and bool(rule and options.cutoff))
        if column:
            self.probabilities.setVisible(column.in_unit_range and not project.settings.no_reference)
        self.probabilities.setChecked(options.probabilities)
