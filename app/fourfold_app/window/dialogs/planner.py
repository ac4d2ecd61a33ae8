"""Planning a study's size."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QWidget

from fourfold import InputError, plan_auc, plan_non_inferiority, plan_precision, plan_requirement, plan_two_aucs
from fourfold.analysis.classifier import Classifier
from fourfold.analysis.comparison import plan_like
from fourfold.analysis.results import Results
from fourfold.project.parsing import parse_level, parse_number, parse_share
from fourfold.stats.planning import AucPlan
from fourfold_app.widgets.controls import Dialog, choice, label
from fourfold_app.widgets.layouts import STRETCH, column, form
from fourfold_app.widgets.number_form import NumberForm, Question

PRECISION: dict[str, Question] = {
    "sensitivity": ("Expected sensitivity", "90%", parse_share),
    "specificity": ("Expected specificity", "85%", parse_share),
    "prevalence": ("Prevalence among those recruited", "20%", parse_share),
    "half_width": ("Wanted margin (± half the width)", "5%", parse_share),
    "level": ("Confidence level", "95%", parse_level),
}
AUC: dict[str, Question] = {
    "auc": ("Expected AUC", "0.75", parse_share),
    "power": ("Power", "80%", parse_share),
    "ratio": ("Negatives for each positive", "1", parse_number),
    "alpha": ("Significance level, two-sided", "5%", parse_share),
}
REQUIREMENT: dict[str, Question] = {
    "expected": ("Expected sensitivity or specificity", "96%", lambda text: parse_share(text, ends=True)),
    "required": ("Its lower limit must be at least", "90%", parse_share),
    "power": AUC["power"],
    "level": PRECISION["level"],
}
MARGIN: dict[str, Question] = {
    "margin": ("Non-inferiority margin", "5%", parse_share),
    "disagreement": ("Share of the class on whom the tests differ", "10%", parse_share),
    "power": AUC["power"],
    "level": PRECISION["level"],
}
TWO_AUCS: dict[str, Question] = {
    "auc": ("Expected AUC of one test", "0.85", parse_share),
    "other": ("Expected AUC of the other", "0.75", parse_share),
    "correlation": ("Correlation between the two", "0.5", parse_number),
    **{key: AUC[key] for key in ("power", "ratio", "alpha")},
}
PILOT = {key: AUC[key] for key in ("power", "alpha")}
TWO_SOURCE = "Obuchowski and McClish 1997"
IN_THE_CLASS = "subjects of that class: positives for sensitivity, negatives for specificity"


def _requirement(values: dict[str, Any]) -> str:
    plan = plan_requirement(**values)
    return (
        f"Recruit {plan.subjects:,} {IN_THE_CLASS}.\nUp to {plan.most_wrong:,} of them may be called wrongly "
        "(Wilson's interval, exact binomial power)."
    )


def _margin(values: dict[str, Any]) -> str:
    subjects = plan_non_inferiority(**values)
    return f"Recruit {subjects:,} {IN_THE_CLASS}.\nEach gets both tests, taken to be equally good (Liu 2002)."


def _precision(values: dict[str, Any]) -> str:
    plan = plan_precision(**values)
    return (
        f"Recruit {plan.subjects:,} subjects.\nSensitivity needs {math.ceil(plan.for_sensitivity):,} in all, and "
        f"specificity {math.ceil(plan.for_specificity):,} (Buderer 1996)."
    )


def _classes(plan: AucPlan, source: str) -> str:
    return (
        f"Recruit {plan.subjects:,} subjects.\nThat is {math.ceil(plan.positives):,} positives and "
        f"{math.ceil(plan.negatives):,} negatives ({source})."
    )


def _from_pilot(results: Results, a: Classifier, b: Classifier, values: dict[str, Any]) -> str:
    try:
        return _classes(plan_like(results, a, b, **values), f"{a.name} against {b.name}; {TWO_SOURCE}")
    except InputError as error:
        if error.field in values:
            raise
        return error.message


class Planner(QWidget):
    def __init__(self, questions: dict[str, Question], plan: Callable[[dict[str, Any]], str]) -> None:
        super().__init__()
        self.answer = label(wrap=True, scale=1.15)
        self.answer.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.form = NumberForm(questions, lambda values: self.answer.setText(plan(values) if values else ""))
        self.setLayout(column(self.form, self.answer, STRETCH, spacing=14))
        self.form.check()


class PlannerDialog(Dialog):
    """`results` with two scores can serve as a pilot study."""

    def __init__(self, parent: QWidget, results: Results | None = None) -> None:
        super().__init__(parent, "Plan a study")
        self.precision = Planner(PRECISION, _precision)
        self.auc = Planner(AUC, lambda values: _classes(plan_auc(**values), "Obuchowski, Lieber and Wians 2004"))
        self.planners = {
            "Estimate sensitivity and specificity precisely": self.precision,
            "Meet a requirement on a lower limit": Planner(REQUIREMENT, _requirement),
            "Show that a test is not inferior": Planner(MARGIN, _margin),
            "Show an AUC above 0.5": self.auc,
            "Tell two AUCs apart": Planner(TWO_AUCS, lambda values: _classes(plan_two_aucs(**values), TWO_SOURCE)),
        }
        if results and results.areas and (a := results.focus).scored:
            b = next(c for c in results.classifiers if c.scored and c is not a)
            self.planners["Tell two AUCs apart, with the open data as the pilot"] = Planner(
                PILOT, partial(_from_pilot, results, a, b)
            )
        stack = QStackedWidget()
        for planner in self.planners.values():
            stack.addWidget(planner)
        self.aim = choice("Aim", ((name, at) for at, name in enumerate(self.planners)), stack.setCurrentIndex)
        self.setLayout(column(form(("I want to", self.aim)), stack, self.buttons(), margin=14, spacing=12))
        self.resize(560, 420)
