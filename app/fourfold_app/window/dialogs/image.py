"""Saving one plot as an image."""

from typing import Any

from PySide6.QtCore import QSizeF, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QDialogButtonBox, QLabel

from fourfold import InputError
from fourfold.project.parsing import parse_number
from fourfold.report.figure import Figure
from fourfold_app.plots.images import MM, figure_height, image_bytes, raster
from fourfold_app.state.document import Document
from fourfold_app.widgets.controls import Dialog, choice
from fourfold_app.widgets.layouts import STRETCH, column, form, row
from fourfold_app.widgets.number_form import NumberForm, Question
from fourfold_app.widgets.shield import shielded
from fourfold_app.window import exporting

KINDS = (("PNG", "png"), ("SVG", "svg"), ("PDF", "pdf"))
MOST_PIXELS = 40_000_000
PREVIEW = 360


def _between(name: str, start: float, low: int, high: int) -> Question:
    def read(text: str) -> float:
        if not low <= (value := parse_number(text)) <= high:
            raise InputError(f"Give a number from {low} to {high:,}.")
        return value

    return name, f"{start:.0f}", read


class ImageDialog(Dialog):
    def __init__(self, document: Document, figure: Figure) -> None:
        super().__init__(document.window, "Save plot")
        self._document, self._figure = document, figure
        self._size, self._dpi = QSizeF(), 0
        self.kind = choice("Format", KINDS, lambda _: self.form.check())
        questions = {
            "width": _between("Width, mm", 120, 40, 500),
            "height": _between("Height, mm", figure_height(figure, 120 * MM) / MM, 20, 500),
            "dpi": _between("Resolution, dpi", 300, 72, 1200),
        }
        self.form = NumberForm(questions, self._preview)
        self._picture = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self._picture.setFixedSize(PREVIEW, PREVIEW)
        self._buttons = self.buttons("Save…")
        self.setLayout(
            column(
                row(column(form(("Format", self.kind)), self.form, STRETCH), self._picture, spacing=12),
                self._buttons,
                margin=12,
            )
        )
        self.form.check()

    def _preview(self, values: dict[str, Any] | None) -> None:
        png = self.kind.currentData() == "png"
        self.form.entries["dpi"].setEnabled(png or self.form.entries["dpi"].wrong)
        self._buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(bool(values))
        if not values:
            return
        self._size, self._dpi = QSizeF(values["width"], values["height"]), round(values["dpi"])
        if png and values["width"] * values["height"] * (self._dpi / 25.4) ** 2 > MOST_PIXELS:
            raise InputError("That is over 40 million pixels. Lower the size or the resolution.", "dpi")
        ratio = self.devicePixelRatioF()
        picture = raster(self._figure, self._size, int(PREVIEW * ratio * 25.4 / max(values["width"], values["height"])))
        picture.setDevicePixelRatio(ratio)
        self._picture.setPixmap(QPixmap.fromImage(picture))

    @shielded
    def accept(self) -> None:
        kind = self.kind.currentData()
        if path := exporting.ask_target(self, self._figure.title, kind):
            content = image_bytes(self._figure, kind, self._size, self._dpi)
            exporting.write(self._document, path, lambda stream, _: stream.write(content))
            super().accept()
