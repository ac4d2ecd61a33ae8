"""Saving one plot as an image, with a preview that follows every change."""

from typing import Any

from PySide6.QtCore import QSizeF, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QDialogButtonBox, QLabel

from fourfold import InputError
from fourfold.project.parsing import parse_number
from fourfold.report.figure import Figure
from fourfold_app.plots import images
from fourfold_app.plots.plot_view import PlotView
from fourfold_app.state.document import Document
from fourfold_app.widgets.controls import Dialog, choice, label, select
from fourfold_app.widgets.layouts import STRETCH, column, form, holding, row
from fourfold_app.widgets.number_form import NumberForm, Question
from fourfold_app.widgets.shield import shielded
from fourfold_app.window import exporting
from fourfold_app.window.dialogs.style import StylePanel

SIZES = {f"One column, {images.COLUMN_MM} mm": images.COLUMN_MM, f"Two columns, {images.PAGE_MM} mm": images.PAGE_MM}
PREVIEW = 430


def _between(name: str, start: str, low: int, high: int) -> Question:
    def read(text: str) -> float | None:
        if not start and not text.strip():
            return None
        if not low <= (value := parse_number(text)) <= high:
            raise InputError(f"Give a number from {low} to {high:,}.")
        return value

    return name, start, read


class ImageDialog(Dialog):
    def __init__(self, document: Document, view: PlotView) -> None:
        super().__init__(document.window, "Save figure")
        self._document, self._view = document, view
        self._size, self._dpi = QSizeF(), 0
        self.kind = choice("Format", ((name, kind) for kind, name in images.KINDS.items()), lambda _: self.form.check())
        self.journal = choice(
            "Journal size", SIZES.items(), lambda width: self.form.entries["width"].setText(str(width))
        )
        self.journal.setPlaceholderText("Another size")
        questions = {
            "width": _between("Width, mm", str(images.usual_width(self._figure)), *images.WIDTHS_MM),
            "height": _between("Height, mm", "", 20, 1000),
            "dpi": _between("Resolution, dpi", "600", *images.DPIS),
        }
        self.form, self.panel = NumberForm(questions, self._preview), StylePanel(document, view)
        self.picture = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self.picture.setAccessibleName("Preview")
        self.picture.setFixedSize(PREVIEW, PREVIEW)
        self._buttons = self.buttons("Save…")
        (style := holding(column(label("Style", bold=True), self.panel, STRETCH))).setFixedWidth(330)
        (
            file := holding(
                column(
                    label("File", bold=True), form(("Format", self.kind), ("Size", self.journal)), self.form, STRETCH
                )
            )
        ).setFixedWidth(250)
        self.setLayout(column(row(style, self.picture, file, spacing=16), self._buttons, margin=14))
        document.changed.connect(self.form.check)
        self.form.check()

    @property
    def _figure(self) -> Figure:
        figure = self._view.block
        assert isinstance(figure, Figure)
        return figure

    def _preview(self, values: dict[str, Any] | None) -> None:
        is_raster = self.kind.currentData() in images.RASTERS
        self.form.entries["dpi"].setEnabled(is_raster or self.form.entries["dpi"].wrong)
        self._buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(
            bool(values) and not self._document.outdated
        )
        if not values:
            return
        select(self.journal, round(values["width"]))
        natural = images.size_at(self._figure, values["width"])
        self.form.entries["height"].setPlaceholderText(f"{natural.height():.0f}")
        self._size, self._dpi = QSizeF(values["width"], values["height"] or natural.height()), round(values["dpi"])
        if is_raster:
            images.refuse_too_large(self._size, self._dpi)
        ratio, longest = self.devicePixelRatioF(), max(self._size.width(), self._size.height())
        picture = images.raster(self._figure, self._size, int(PREVIEW * ratio * 25.4 / longest))
        picture.setDevicePixelRatio(ratio)
        self.picture.setPixmap(QPixmap.fromImage(picture))

    @shielded
    def accept(self) -> None:
        kind = self.kind.currentData()
        if path := exporting.ask_target(self, self._figure.title, kind):
            encode = images.drawn(self._figure, kind, self._size, self._dpi)
            exporting.write(self._document, path, lambda stream, _: stream.write(encode()))
            super().accept()
