"""The direction and the cut-off of the score column in focus."""

from typing import Any

from PySide6.QtWidgets import QCheckBox, QMenu, QWidget

from fourfold.project.parsing import parse_cutoff, parse_number
from fourfold.project.project import Project
from fourfold.report.wording import display
from fourfold.sentences import exact, percent
from fourfold.stats.curve.cutoffs import CHOSEN, FIXED, PAYOFF, RULES, TOP
from fourfold_app.design import decisions
from fourfold_app.design.chips import ChipList
from fourfold_app.state.document import Document
from fourfold_app.widgets.controls import choice, drop_down, heading, label, select, show_text, tool
from fourfold_app.widgets.fields import Field
from fourfold_app.widgets.layouts import STRETCH, column, form, row

KINDS = {key: rule.name for key, rule in RULES.items()} | {
    TOP: "At most so many",
    FIXED: "A value I specify",
    CHOSEN: "Picked by hand",
}


class CutoffPanel(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        directions = (("Higher is positive", False), ("Lower is positive", True))
        self.direction = choice(
            "Scores that mean positive", directions, lambda lower: document.edit(document.project.with_direction(lower))
        )
        self.rule = choice("Rule for the cut-off", ((name, key) for key, name in KINDS.items()), self._choose_rule)
        self.target = Field(document, "Target", lambda text: self._with_rule(f"{self.rule.currentData()}:{text}"))
        self.value = Field(document, "Cut-off", self._with_value)
        self.own = QCheckBox("This rule is for this classifier only")
        self.own.clicked.connect(self._share)
        self.value.entry.setToolTip("Type a value, or press Up and Down to step through the observed scores.")
        self.value.entry.stepped.connect(document.step_cutoff)
        self.value.entry.returnPressed.connect(self._confirm_value)
        self.probabilities = QCheckBox("These scores are probabilities")
        self.probabilities.clicked.connect(lambda on: document.edit(self._with(probabilities=on)))
        self.problem = label(wrap=True, tone="error")
        self._target_name, self._value_name = label(), label("Cut-off")
        self._form = form(("Direction", self.direction), ("Rule", self.rule))
        self._form.addRow(self._target_name, self.target)
        self._form.addRow(self._value_name, self.value)
        self._form.setVerticalSpacing(4)
        self._heading, self.extras = heading("Cut-off"), ChipList(document)
        self.add = tool(
            "plus", "Add a grey zone, bands or the value of each outcome", lambda: drop_down(self.menu(), self.add)
        )
        parts = self._form, self.problem, self.own, self.probabilities, self.extras
        self.setLayout(column(row(self._heading, STRETCH, self.add), column(*parts, spacing=4), spacing=0))

    def menu(self) -> QMenu:
        return decisions.menu(self._document, self._heading)

    def _with_value(self, text: str) -> Project:
        """It may have a sign, as in >140."""
        signed = text.strip()[:1] in ("<", ">", "≤", "≥")
        return self._document.project.with_cutoff(text.strip() if signed else exact(parse_number(text)))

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
        if kind == PAYOFF and not self._document.project.settings.payoff:
            self.refresh()
            decisions.PayoffEditor(self._document, self.rule)
        elif kind == TOP:
            self._document.edit(self._with_rule(f"{TOP}:10%"))
        elif kind in RULES:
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
        self.setVisible(
            applies := project.has_cutoff and bool(analysis.sample or self._document.shown) and not analysis.question
        )
        if not applies:
            return
        options, cutoff = project.options[project.current], project.cutoff_of(project.current)
        request, column = parse_cutoff(cutoff), analysis.focus.scored if analysis.classifiers else None
        rule = RULES.get(request.kind)
        select(self.direction, options.lower)
        select(self.rule, request.kind)
        self._form.setRowVisible(self.target, request.kind == TOP or bool(rule and rule.example))
        self._target_name.setText("At most" if not rule else "Cost ratio" if rule.takes_cost else "At least")
        self.target.entry.setPlaceholderText("" if rule else "such as 500, or 5%")
        self.target.entry.setToolTip(
            "The cost of a false negative over that of a false positive. The prevalence is under Settings."
            if rule and rule.takes_cost
            else ""
        )
        named, _, argument = cutoff.partition(":")
        self.target.show_value(
            "" if not request.is_fitted else argument if named == request.kind else percent(request.number)
        )
        self._value_name.setText("Positive if" if request.sign else f"Positive if {'≤' if options.lower else '≥'}")
        found = exact(display.cutoff_value(column)) if column else "" if request.is_fitted else exact(request.number)
        self.value.show_value(cutoff if request.sign else found)
        self.extras.show_statements(list(decisions.statements(analysis)))
        show_text(self.problem, analysis.problem.message if analysis.problem and not analysis.question else "")
        several = project.source == "file" and len(project.design.scored) > 1
        self.own.setVisible(several and request.is_fitted)
        self.own.setChecked(several and request.is_fitted and bool(options.cutoff))
        if column:
            self.probabilities.setVisible(
                column.in_unit_range and not column.marker.model and not project.settings.no_reference
            )
        self.probabilities.setChecked(options.probabilities)
