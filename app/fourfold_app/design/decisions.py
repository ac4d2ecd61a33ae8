"""What can be added to a cut-off: a grey zone, bands, and the value of each outcome."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QMenu, QWidget

from fourfold import InputError
from fourfold.analysis.results import Results
from fourfold.project import parsing
from fourfold.project.project import DEFAULT_RULE, Project
from fourfold.report.sections import payoff, zones
from fourfold.report.wording import display
from fourfold.sentences import exact, percent
from fourfold.stats.curve.cutoffs import FIXED, PAYOFF, RULES
from fourfold_app.design.chips import Change, Statement
from fourfold_app.design.editors import ProjectEditor
from fourfold_app.state.document import Document
from fourfold_app.widgets.controls import choice, label, select
from fourfold_app.widgets.fields import Entry
from fourfold_app.widgets.layouts import form, row

ZONE_RULES = {"Rule out": ("sensitivity", "npv"), "Rule in": ("specificity", "ppv")}
OUTCOMES = {"tp": "Found (TP)", "fn": "Missed (FN)", "fp": "False alarm (FP)", "tn": "Cleared (TN)"}


class ZonesEditor(ProjectEditor):
    def __init__(self, document: Document, anchor: QWidget) -> None:
        super().__init__(document, anchor, "Two cut-offs, with a grey zone between")
        project, shown = document.project, document.shown
        texts = project.options[project.current].zones or ("sensitivity:95%", "specificity:95%")
        column, self.rules, self.values = shown and shown.focus.scored, [], []
        for side, ((name, keys), text) in enumerate(zip(ZONE_RULES.items(), texts, strict=True)):
            request = parsing.parse_cutoff(text)
            self.rules.append(
                choice(name, [*((RULES[key].name, key) for key in keys), ("At a value", FIXED)], lambda _: None)
            )
            self.values.append(Entry(f"{name}: target or value"))
            select(self.rules[side], request.kind if request.kind in keys else FIXED)
            found = display.cutoff_value(column, column.zones[side]) if column and column.zones else request.number
            self.values[side].setText(percent(request.number) if request.kind in keys else exact(found))
            self.values[side].setFixedWidth(90)
        self._texts, self._start = texts, self._typed()
        lines = (
            (name, row(rule, value)) for name, rule, value in zip(ZONE_RULES, self.rules, self.values, strict=True)
        )
        hint = label("Either can then be dragged on the plots.", wrap=True, tone="faint")
        self.arrange(form(*lines), hint, first=self.values[0])

    def _typed(self) -> list[str]:
        kinds = (rule.currentData() for rule in self.rules)
        return [
            value.text() if kind == FIXED else f"{kind}:{value.text()}"
            for kind, value in zip(kinds, self.values, strict=True)
        ]

    def edited(self, old: Project) -> Project:
        """A value that was dragged to, and is left as it is, still counts as picked on these data."""
        low, high = (
            text if now == start else now
            for text, now, start in zip(self._texts, self._typed(), self._start, strict=True)
        )
        for text in (low, high):
            parsing.parse_cutoff(text)
        return old.with_options(old.current, zones=(low, high))


class BandsEditor(ProjectEditor):
    def __init__(self, document: Document, anchor: QWidget) -> None:
        super().__init__(document, anchor, "Likelihood ratios for bands of the score")
        self.edges = Entry("Edges of the bands", "such as 100, 140")
        self.edges.setText(document.project.options[document.project.current].bands.replace(parsing.QUARTILES, ""))
        hint = label("Left empty, the bands are quarters of the subjects.", wrap=True, tone="faint")
        self.arrange(form(("Edges", self.edges)), hint, first=self.edges)

    def edited(self, old: Project) -> Project:
        parsing.parse_bands(text := self.edges.text().strip() or parsing.QUARTILES)
        return old.with_options(old.current, bands=text)


class PayoffEditor(ProjectEditor):
    def __init__(self, document: Document, anchor: QWidget, best: bool = True) -> None:
        super().__init__(document, anchor, "The value of each outcome")
        self.values = [Entry(name, "0") for name in OUTCOMES.values()]
        for entry, value in zip(self.values, document.project.settings.payoff or (), strict=False):
            entry.setText(exact(value))
        self.best = QCheckBox("Use the cut-off with the best payoff")
        self.best.setChecked(best)
        hint = label("In any unit. Give a cost a minus sign.", wrap=True, tone="faint")
        self.arrange(form(*zip(OUTCOMES.values(), self.values, strict=True)), hint, self.best, first=self.values[0])

    def edited(self, old: Project) -> Project:
        values = parsing.Payoff(*(parsing.parse_value(entry.text().strip() or "0") for entry in self.values))
        if not any(values):
            raise InputError("Give at least one outcome a value.")
        project = old.with_settings(payoff=values)
        if not self.best.isChecked():
            return project
        parsing.request_for(PAYOFF, None, values)
        return project.with_cutoff(PAYOFF, own=False)


def _without_payoff(document: Document) -> None:
    project = document.project.with_settings(payoff=None)
    for index, options in enumerate(project.options):
        project = project.with_options(index, cutoff="") if options.cutoff == PAYOFF else project
    document.edit(replace(project, rule=DEFAULT_RULE) if project.rule == PAYOFF else project)


def statements(results: Results) -> Iterator[Statement]:
    """Of the classifier in focus."""
    project = results.project
    options, column = project.options[project.current], results.focus.scored if results.classifiers else None

    def clearing(**changes: object) -> Change:
        return lambda document: document.edit(document.project.with_options(document.project.current, **changes))

    if options.zones:
        text = "Out {}, in {}".format(*zones.ranges(column)[::2]) if column and column.zones else "Two cut-offs"
        yield Statement("columns", text, clearing(zones=None), ZonesEditor)
    if options.bands:
        yield Statement("chart-bar", f"Bands at {options.bands}", clearing(bands=""), BandsEditor)
    if project.settings.payoff:
        edit = partial(PayoffEditor, best=project.cutoff_of(project.current) == PAYOFF)
        yield Statement("coin", payoff.values(project.settings), _without_payoff, edit)


def menu(document: Document, anchor: QWidget) -> QMenu:
    found = QMenu(anchor)
    found.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    found.addAction("Rule-out and rule-in cut-offs…", lambda: ZonesEditor(document, anchor))
    found.addAction("Bands and quartiles…", lambda: BandsEditor(document, anchor))
    found.addAction("The value of each outcome…", lambda: PayoffEditor(document, anchor))
    return found
