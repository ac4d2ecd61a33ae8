"""The settings, out of sight until they are wanted. Each gets its control from the table of settings."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from fourfold.project.project import Project
from fourfold.project.settings import SETTINGS, Settings
from fourfold_app.state.document import Document
from fourfold_app.widgets.controls import choice, configured, label, link, select
from fourfold_app.widgets.fields import Field
from fourfold_app.widgets.layouts import STRETCH, column, form, row


class SettingField(Field):
    """One setting that is typed. One that is off by default is turned off again by emptying it."""

    def __init__(self, document: Document, key: str) -> None:
        super().__init__(document, SETTINGS[key].label, self._edited_project, SETTINGS[key].hint)
        self._key = key

    def _edited_project(self, text: str) -> Project:
        off = not text.strip() and getattr(Settings(), self._key) is None
        return self._document.project.with_settings(**{self._key: None if off else SETTINGS[self._key].parse(text)})

    def refresh(self) -> None:
        value = getattr(self._document.project.settings, self._key)
        self.show_value("" if value is None else SETTINGS[self._key].write(value))


class SettingsPanel(QWidget):
    def __init__(self, document: Document, done: Callable[[], object]) -> None:
        super().__init__()
        self._document = document
        self.controls: dict[str, Any] = {key: self._control(key) for key, own in SETTINGS.items() if not own.is_look}
        self._form = form(
            *(("" if SETTINGS[key].is_switch else SETTINGS[key].label, own) for key, own in self.controls.items())
        )
        self._form.setRowWrapPolicy(self._form.RowWrapPolicy.WrapAllRows)
        self._form.setVerticalSpacing(3)
        self.close_button = link("Done", done)
        self.setLayout(column(row(label("Settings", bold=True, scale=1.1), STRETCH, self.close_button), self._form))

    def _control(self, key: str) -> QWidget:
        setting = SETTINGS[key]
        if setting.read:
            return SettingField(self._document, key)
        if setting.choices:
            options = ((name[0].upper() + name[1:], value) for value, name in setting.choices.items())
            return choice(setting.label, options, partial(self._set, key))
        box = configured(QCheckBox(setting.label), toolTip=setting.help[0].upper() + setting.help[1:])
        box.clicked.connect(lambda on: self._set(key, on))
        return box

    def _set(self, key: str, value: Any) -> None:
        self._document.edit(self._document.project.with_settings(**{key: value}))

    def refresh(self) -> None:
        settings = self._document.project.settings
        curves = self._document.analysis.has_curves and not settings.no_reference
        for key, control in self.controls.items():
            self._form.setRowVisible(control, curves or not SETTINGS[key].curves_only)
            if isinstance(control, SettingField):
                control.refresh()
            elif isinstance(control, QComboBox):
                select(control, getattr(settings, key))
            else:
                control.setChecked(getattr(settings, key))
