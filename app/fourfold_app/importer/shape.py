"""The import view's choice of what a row of the file is."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from fourfold.project.origin import Origin, Stacking
from fourfold_app.widgets.controls import choice, select
from fourfold_app.widgets.layouts import form

SUBJECT, STACKED, BY_CLASS = "One observation", "A subject and a model", "A positive beside a negative"
FIELDS = {STACKED: ("Model", "Subject", "Result"), BY_CLASS: ("Positives", "Negatives")}


class ShapeChooser(QWidget):
    def __init__(self, changed: Callable[[], object]) -> None:
        super().__init__()

        def chosen(_: object) -> None:
            self._arrange()
            changed()

        self.kind = choice("Each row holds", ((kind, kind) for kind in (SUBJECT, STACKED, BY_CLASS)), chosen)
        self.columns = {name: choice(f"{name} column", (), chosen) for names in FIELDS.values() for name in names}
        self._form = form(("Each row is", self.kind), *self.columns.items())
        self.setLayout(self._form)
        self._arrange()

    def _arrange(self) -> None:
        for name, box in self.columns.items():
            self._form.setRowVisible(box, name in FIELDS.get(self.kind.currentData(), ()))

    def fill(self, names: tuple[str, ...], shape: Origin) -> None:
        chosen: dict[str, str] = {}
        if shape.stacking:
            chosen = dict(
                zip(FIELDS[STACKED], (shape.stacking.model, shape.key, shape.stacking.measures[0]), strict=True)
            )
        if shape.class_columns:
            chosen = dict(zip(FIELDS[BY_CLASS], shape.class_columns, strict=True))
        for name, box in self.columns.items():
            box.clear()
            box.setPlaceholderText("Choose…")
            box.addItems(names)
            box.setCurrentIndex(names.index(chosen[name]) if name in chosen else -1)
        select(self.kind, STACKED if shape.stacking else BY_CLASS if shape.class_columns else SUBJECT)
        self._arrange()

    def applied_to(self, origin: Origin) -> Origin | None:
        """None until every column that the shape needs is chosen."""
        kind = self.kind.currentData()
        names = [self.columns[name].currentText() for name in FIELDS.get(kind, ())]
        if not all(names):
            return None
        if kind == STACKED:
            return replace(origin, key=names[1], stacking=Stacking(names[0], (names[2],)))
        return replace(origin, class_columns=(names[0], names[1])) if kind == BY_CLASS else origin
