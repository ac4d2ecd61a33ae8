"""Stating acceptance criteria."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QComboBox, QWidget

from fourfold import InputError
from fourfold.analysis import metrics
from fourfold.analysis.requirements import Verdict, judged, whole_sample_figures
from fourfold.analysis.results import Results
from fourfold.analysis.terms import ALL_METRICS, key_for
from fourfold.project.parsing import parse_share
from fourfold.project.project import Project
from fourfold.project.requirements import Requirement, parse_requirement, stated_once
from fourfold.report.sections import requirements
from fourfold.sentences import exact, percent
from fourfold_app.design.chips import ChipList, Statement
from fourfold_app.design.editors import ProjectEditor
from fourfold_app.state.document import Document
from fourfold_app.widgets.controls import choice, heading, link, select, tool
from fourfold_app.widgets.fields import Entry
from fourfold_app.widgets.layouts import STRETCH, column, form, row

PARTS = {"Lower limit": ".lower", "Estimate": "", "Upper limit": ".upper"}
RELATIONS = {f"is {words}": operator.value for operator, words in requirements.RELATIONS.items()}


def _nothing(_: object) -> None:
    """These choices are read when the editor is confirmed."""


def _with_requirement(project: Project, text: str) -> Project:
    return replace(project, requirements=stated_once((*project.requirements, text)))


def _offer_and_select(box: QComboBox, name: str, value: str) -> None:
    if box.findData(value) < 0:
        box.addItem(name, value)
    select(box, value)


class RequirementEditor(ProjectEditor):
    """Of a new requirement, or of the one whose text is `editing`."""

    def __init__(self, document: Document, anchor: QWidget, results: Results, editing: str = "") -> None:
        super().__init__(document, anchor, "Require that")
        self._results, self._editing = results, editing
        self._figures = {each.key: each for each in whole_sample_figures(results) if each.style != "text"}
        names = {key: each.name for key, each in self._figures.items()}
        self.figure = choice("Figure", ((name, key) for key, name in names.items()), _nothing)
        self.figure.setMaxVisibleItems(20)
        select(self.figure, next((key for key in names if key.endswith(metrics.rate_keys(results.settings)[0])), "tp"))
        self.part, self.relation = (
            choice("Part", PARTS.items(), _nothing),
            choice("Comparison", RELATIONS.items(), _nothing),
        )
        self.bound = Entry("Bound", "such as 90%")
        everyone = [("Every classifier", ""), *((c.name, f"{c.name}:") for c in results.classifiers)]
        self.whose = choice("For", everyone, _nothing)
        fields = form(
            ("Figure", self.figure), ("Its", self.part), ("", row(self.relation, self.bound)), ("For", self.whose)
        )
        self.margin = link("Non-inferiority of one test to another…", partial(self._to_margin, anchor))
        if editing:
            self._fill_in(parse_requirement(editing))
        self.arrange(fields, row(self.margin, STRETCH), first=self.bound)
        several = len(results.classifiers) > 1 and not results.of_studies
        fields.setRowVisible(self.whose, several or bool(self.whose.currentData()))
        self.margin.setVisible(several and not editing)
        self.adjustSize()

    def _fill_in(self, stated: Requirement) -> None:
        key = key_for(stated.key)
        figure = self._figures.get(key)
        _offer_and_select(self.figure, stated.key, key)
        if stated.classifier:
            _offer_and_select(self.whose, stated.classifier, f"{stated.classifier}:")
        select(self.part, "" if stated.field == "value" else f".{stated.field}")
        select(self.relation, stated.operator.value)
        is_share = figure and figure.style in ("percent", "points")
        self.bound.setText(percent(stated.bound) if is_share else exact(stated.bound))
        self.bound.selectAll()

    def _to_margin(self, anchor: QWidget) -> None:
        document, results = self.document, self._results
        self.reject()
        MarginEditor(document, anchor, results)

    def edited(self, old: Project) -> Project:
        if not (bound := self.bound.text().strip()):
            raise InputError("Type the bound.")
        text = "".join(box.currentData() for box in (self.whose, self.figure, self.part, self.relation)) + bound
        parse_requirement(text)
        for verdict in judged(replace(self._results, project=replace(self._results.project, requirements=(text,)))):
            if verdict.problem:
                raise InputError(f"That cannot be judged: {verdict.problem}.")
        if not self._editing:
            return _with_requirement(old, text)
        texts = (text if each == self._editing else each for each in old.requirements)
        return replace(old, requirements=stated_once(texts))


class MarginEditor(ProjectEditor):
    def __init__(self, document: Document, anchor: QWidget, results: Results) -> None:
        super().__init__(document, anchor, "Require that a test is not inferior")
        self._names = [c.name for c in results.classifiers]
        self.new, self.standard = (
            choice(name, zip(self._names, self._names, strict=True), _nothing) for name in ("Test", "Standard")
        )
        self.standard.setCurrentIndex(1)
        rates = [(ALL_METRICS[key].name, key) for key in metrics.rate_keys(results.settings)]
        self.figure = choice("Figure", [*rates, *([("AUC", "auc")] if results.areas is not None else [])], _nothing)
        self.margin = Entry("Margin", "such as 5%")
        fields = form(
            ("This test", self.new), ("Against", self.standard), ("In", self.figure), ("Worse by at most", self.margin)
        )
        self.arrange(fields, first=self.margin)

    def edited(self, old: Project) -> Project:
        new, standard, margin = self.new.currentIndex(), self.standard.currentIndex(), parse_share(self.margin.text())
        if new == standard:
            raise InputError("Choose two different tests.")
        pair = " vs ".join(self._names[at] for at in sorted((new, standard)))
        bound = f".lower>=-{margin!r}" if new < standard else f".upper<={margin!r}"
        return _with_requirement(old, f"{pair}:{self.figure.currentData()}_difference{bound}")


def _withdraw(text: str, document: Document) -> None:
    project = document.project
    document.edit(replace(project, requirements=tuple(each for each in project.requirements if each != text)))


def _change(text: str, document: Document, anchor: QWidget) -> None:
    if document.shown:
        RequirementEditor(document, anchor, document.shown, text)


def _picture(verdict: Verdict | None) -> str:
    if not verdict or requirements.outcome(verdict) == "…":
        return "circle-dashed"
    return "check-circle" if verdict.met else "x-circle"


class RequirementsPanel(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.list, self.add = ChipList(document), tool("plus", "Add a requirement", self._add)
        self._heading = heading("Requirements")
        self.setLayout(column(row(self._heading, STRETCH, self.add), self.list, spacing=0))

    def _add(self) -> None:
        if self._document.shown:
            RequirementEditor(self._document, self._heading, self._document.shown)

    def refresh(self) -> None:
        shown, texts = self._document.shown, self._document.project.requirements
        self.setVisible(bool(shown or texts))
        self.add.setEnabled(bool(shown))
        verdicts: list[Verdict] = self._document.verdicts()
        found = []
        for text in texts:
            own = next((each for each in sorted(verdicts, key=lambda each: each.met) if each.text == text), None)
            words = requirements.criterion(shown, own, as_stated=True) if shown and own else text
            found.append(
                Statement(_picture(own), words, partial(_withdraw, text), partial(_change, text) if shown else None)
            )
        self.list.show_statements(found)
