"""Planning a study's size."""

import math
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabWidget, QWidget

from fourfold import plan_auc, plan_precision
from fourfold.project.parsing import parse_level, parse_number, parse_share
from fourfold_app.widgets.controls import Dialog, label
from fourfold_app.widgets.layouts import STRETCH, column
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


def _precision(values: dict[str, Any]) -> str:
    plan = plan_precision(**values)
    return (
        f"Recruit {plan.subjects:,} subjects.\nSensitivity needs {math.ceil(plan.for_sensitivity):,} in all, and "
        f"specificity {math.ceil(plan.for_specificity):,} (Buderer 1996)."
    )


def _auc(values: dict[str, Any]) -> str:
    plan = plan_auc(**values)
    return (
        f"Recruit {plan.subjects:,} subjects.\nThat is {math.ceil(plan.positives):,} positives and "
        f"{math.ceil(plan.negatives):,} negatives (Obuchowski, Lieber and Wians 2004)."
    )


class Planner(QWidget):
    def __init__(self, questions: dict[str, Question], plan: Callable[[dict[str, Any]], str]) -> None:
        super().__init__()
        self.answer = label(wrap=True, scale=1.15)
        self.answer.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.form = NumberForm(questions, lambda values: self.answer.setText(plan(values) if values else ""))
        self.setLayout(column(self.form, self.answer, STRETCH, margin=12, spacing=14))
        self.form.check()


class PlannerDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Plan a study")
        self.precision, self.auc = Planner(PRECISION, _precision), Planner(AUC, _auc)
        tabs = QTabWidget()
        tabs.addTab(self.precision, "Precise sensitivity and specificity")
        tabs.addTab(self.auc, "AUC above 0.5")
        self.setLayout(column(tabs, self.buttons(), margin=10))
        self.resize(520, 400)
