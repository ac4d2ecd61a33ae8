"""The settings, folded away until they are wanted."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QToolButton, QWidget

from fourfold.project import parsing
from fourfold.project.project import Project
from fourfold.sentences import percent
from fourfold.stats.curve.auc import AUC_INTERVALS
from fourfold.stats.table.proportions import PROPORTION_METHODS
from fourfold_app.state.document import Document
from fourfold_app.widgets.controls import choice, select
from fourfold_app.widgets.fields import Field
from fourfold_app.widgets.layouts import column, form, holding


class SettingField(Field):
    """One setting that is typed."""

    def __init__(
        self,
        document: Document,
        key: str,
        name: str,
        read: Callable[[str], Any],
        write: Callable[[Any], str],
        hint: str = "",
    ) -> None:
        super().__init__(document, name, lambda text: document.project.with_settings(**{key: read(text)}), hint)
        self._key, self._write = key, write

    def refresh(self) -> None:
        value = getattr(self._document.project.settings, self._key)
        self.show_value("" if value is None else self._write(value))


def prevalence_field(document: Document) -> SettingField:
    def read(text: str) -> float | None:
        return parsing.parse_share(text) if text.strip() else None

    return SettingField(document, "prevalence", "Prevalence", read, percent, "such as 2% or 0.02")


class SettingsPanel(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.fields = {
            "level": SettingField(document, "level", "Confidence level", parsing.parse_level, percent),
            "prevalence": prevalence_field(document),
            "resamples": SettingField(document, "resamples", "Resamples", parsing.parse_resamples, str),
            "seed": SettingField(document, "seed", "Seed", parsing.parse_count, str),
        }
        self.choices: dict[str, QComboBox] = {}
        self._add_choice(
            "interval", "Interval for proportions", {key: method.name for key, method in PROPORTION_METHODS.items()}
        )
        self._add_choice(
            "auc_interval", "Interval for AUC", {key: name[0].upper() + name[1:] for key, name in AUC_INTERVALS.items()}
        )
        self._add_choice("specificity_axis", "ROC x-axis", {False: "1 − specificity", True: "Specificity, from 100%"})
        axes = (("None", ""), ("Over specificity", "specificity"), ("Over sensitivity", "sensitivity"))
        self.partial_axis = choice("Partial AUC", axes, self._choose_partial)
        self.partial_range = Field(document, "Range of partial AUC", self._with_partial, "such as 80-100%")
        self.no_reference = QCheckBox("No reference standard")
        self.no_reference.setToolTip("The other method is only a comparator, so report agreement with it.")
        self.no_reference.clicked.connect(lambda on: self._set(no_reference=on))
        self._form = form(
            ("Level", self.fields["level"]),
            ("Proportions", self.choices["interval"]),
            ("Prevalence", self.fields["prevalence"]),
            ("ROC x-axis", self.choices["specificity_axis"]),
            ("AUC interval", self.choices["auc_interval"]),
            ("Partial AUC", self.partial_axis),
            ("Range", self.partial_range),
            ("Resamples", self.fields["resamples"]),
            ("Seed", self.fields["seed"]),
            ("", self.no_reference),
        )
        self._body = holding(self._form)
        self.toggle = QToolButton(autoRaise=True)
        self.toggle.setText("Settings")
        self.toggle.setCheckable(True)
        self.toggle.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.toggle.toggled.connect(self.refresh)
        self.setLayout(column(self.toggle, self._body))

    def reveal(self) -> None:
        self.toggle.setChecked(True)
        self.fields["level"].setFocus()

    def _add_choice(self, key: str, name: str, options: dict[Any, str]) -> None:
        self.choices[key] = choice(
            name, ((text, value) for value, text in options.items()), lambda value: self._set(**{key: value})
        )

    def _set(self, **changes: Any) -> None:
        self._document.edit(self._document.project.with_settings(**changes))

    def _with_partial(self, text: str) -> Project:
        return self._document.project.with_settings(
            partial=parsing.parse_partial(f"{self.partial_axis.currentData()}:{text}")
        )

    def _choose_partial(self, axis: str) -> None:
        span = self._document.project.settings.partial or parsing.parse_partial("specificity:0.8-1")
        self._set(partial=span._replace(axis=axis) if axis else None)  # type: ignore[arg-type]

    def refresh(self) -> None:
        project, opened = self._document.project, self.toggle.isChecked()
        settings, span = project.settings, project.settings.partial
        self.toggle.setArrowType(Qt.ArrowType.DownArrow if opened else Qt.ArrowType.RightArrow)
        self._body.setVisible(opened)
        if not opened:
            return
        curves = project.source != "counts" and not settings.no_reference
        for widget in (self.choices["auc_interval"], self.partial_axis, self.fields["resamples"], self.fields["seed"]):
            self._form.setRowVisible(widget, curves)
        self._form.setRowVisible(self.partial_range, curves and bool(span))
        for field in self.fields.values():
            field.refresh()
        for key, widget in self.choices.items():
            select(widget, getattr(settings, key))
        select(self.partial_axis, span.axis if span else "")
        self.partial_range.show_value(f"{percent(span.low)[:-1]}-{percent(span.high)}" if span else "")
        self.no_reference.setChecked(settings.no_reference)
