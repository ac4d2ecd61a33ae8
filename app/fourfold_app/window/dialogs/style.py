"""Styling a figure. Every change is an edit, so it shows at once, can be undone, and is saved."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QCheckBox, QColorDialog, QGridLayout, QMenu, QToolButton, QWidget

from fourfold import InputError
from fourfold.analysis.categories import is_rating
from fourfold.analysis.classifier import Classifier
from fourfold.project.look import FONT_SIZES, FigureStyle, Part, Range
from fourfold.project.parsing import parse_number
from fourfold.project.project import Project
from fourfold.report.figure import Axis, Figure
from fourfold.report.styling import can_be_logarithmic
from fourfold_app.plots.plot_view import PlotView
from fourfold_app.state.document import Document
from fourfold_app.widgets.controls import Popover, choice, configured, drop_down, heading, label, link, select
from fourfold_app.widgets.fields import Field, text_entry
from fourfold_app.widgets.icons import swatch
from fourfold_app.widgets.layouts import STRETCH, column, form, holding, row, scrolled
from fourfold_app.widgets.theme import LIGHT, current_inks

PARTS: dict[Part, str] = {"band": "Band", "marks": "Cut-off marks", "intervals": "Intervals", "grid": "Grid"}
LEGENDS = {"Inside if it fits": "auto", "Inside the plot": "inside", "Outside the plot": "outside", "None": "none"}
COLOUR_NAMES = "Blue", "Vermilion", "Green", "Pink", "Orange", "Sky blue", "Indigo", "Wine", "Olive", "Grey"
MOST_IN_VIEW = 5


def parse_range(text: str, axis: Axis) -> Range | None:
    if not text.strip():
        return None
    ends = [parse_number(f"{part}%" if axis.percent and "%" not in part else part) for part in text.split(" to ")]
    if len(ends) != 2 or not 0 < abs(ends[1] - ends[0]) < 1e300 or (axis.log and min(ends) <= 0):
        raise InputError(f"Write it as in {written_range((axis.low, axis.high), axis)}.")
    return ends[0], ends[1]


def written_range(ends: Range | None, axis: Axis) -> str:
    return " to ".join(f"{end * 100:.6g}%" if axis.percent else f"{end:.6g}" for end in ends or ())


class _Series(QWidget):
    """One classifier's colour and name. A typed table is named where it is typed."""

    def __init__(self, document: Document, c: Classifier) -> None:
        super().__init__()
        self._document, self._id, self._index = document, c.id, c.index
        self.colour = configured(QToolButton(), accessibleName=f"Colour of {c.id}")
        self.colour.clicked.connect(lambda: drop_down(self.menu(), self.colour))
        self.name = Field(document, f"Name of {c.id}", lambda text: document.project.with_name(c.id, text), c.id)
        self.name.setEnabled(bool(c.column))
        self.setLayout(row(self.colour, self.name))

    def _set(self, code: str) -> None:
        self._document.edit(self._document.project.with_colour(self._id, code))

    def _pick(self) -> None:
        document, classifier = self._document, self._id
        dialog = QColorDialog(QColor(document.project.look.label(classifier).colour), document.window)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.colorSelected.connect(
            lambda colour: document.edit(document.project.with_colour(classifier, colour.name()))
        )
        dialog.open()

    def menu(self) -> QMenu:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Automatic", partial(self._set, ""))
        for name, code in zip(COLOUR_NAMES, LIGHT.series, strict=True):
            menu.addAction(swatch(code), name, partial(self._set, code))
        menu.addAction("Another…", self._pick)
        return menu

    def refresh(self) -> None:
        self.name.show_value(self._document.project.look.label(self._id).name)
        for c in self._document.shown.classifiers if self._document.shown else ():
            if c.index == self._index:
                self.colour.setIcon(swatch(current_inks().colour(c.colour).name()))


class StylePanel(QWidget):
    def __init__(self, document: Document, view: PlotView) -> None:
        super().__init__()
        assert view.source and document.shown
        self._document, self._view, self._key = document, view, view.source.key
        source, results = view.source, document.shown
        texts = {
            "title": ("Title", source.title),
            "x_label": ("X axis", source.x.label),
            "y_label": ("Y axis", source.y.label),
        }
        self.texts = {
            name: text_entry(document, said, partial(self._typed, name), hint) for name, (said, hint) in texts.items()
        }
        self.ranges = {
            name: Field(
                document,
                f"{name[0].upper()} range",
                partial(self._ranged, name),
                written_range((axis.low, axis.high), axis),
            )
            for name, axis, zooms in (("x_range", source.x, source.zooms), ("y_range", source.y, source.zooms_upward))
            if zooms
        }
        self.font_size = Field(document, "Font size", self._sized)
        self.legend = choice("Legend", LEGENDS.items(), lambda place: document.edit(self._with(legend=place)))
        self.switches = self._switches(source, any(map(is_rating, results.classifiers)))
        coloured = [c for c in results.classifiers if any(layer.colour == c.colour for layer in source.layers)]
        self.series = [
            _Series(document, c)
            for c in coloured
            if not results.of_studies and not source.key.startswith(("groups", "trend"))
        ]
        self.keep_zoom = link("Keep this zoom", self._keep_zoom, "In the project and its reports")
        self._arrange(
            source,
            [(said, self.texts[name]) for name, (said, _) in texts.items() if name == "title" or source.x.ticks != ()],
        )
        document.changed.connect(self.refresh)
        self.refresh()

    def _switches(self, source: Figure, of_ratings: bool) -> dict[str, QCheckBox]:
        present = {layer.part for layer in source.layers} | {"intervals" for layer in source.layers if layer.interval}
        names: dict[str, str] = {
            part: name for part, name in PARTS.items() if part in present or (part == "grid" and source.zooms)
        }
        names |= (
            {"log": "Logarithmic x axis"} if can_be_logarithmic(source) or source.key in ("scores", "cutoffs") else {}
        )
        names |= {"binormal": "Binormal fit"} if source.key == "roc" and of_ratings else {}
        names |= {"shares": "Shares of each class"} if source.key == "matrix" else {}
        boxes = {key: QCheckBox(name) for key, name in (names | {"greyscale": "Greyscale"}).items()}
        for key, box in boxes.items():
            box.clicked.connect(lambda _=False, key=key: self._switch(key))
        return boxes

    def _arrange(self, source: Figure, texts: list[tuple[str, QWidget]]) -> None:
        ranges = [(field.entry.accessibleName(), field) for field in self.ranges.values()]
        legend = [("Legend", self.legend)] if any(layer.label for layer in source.layers) else []
        switches = QGridLayout()
        for at, box in enumerate(self.switches.values()):
            switches.addWidget(box, *divmod(at, 2))
        parts = [
            form(*texts, *ranges, ("Font size, pt", self.font_size), *legend),
            switches,
            row(self.keep_zoom, STRETCH),
        ]
        self.setLayout(layout := column(*parts, spacing=8))
        if self.series:
            series = scrolled(holding(column(*self.series, spacing=3)))
            series.setFixedHeight((self.series[0].sizeHint().height() + 3) * min(len(self.series), MOST_IN_VIEW))
            layout.addWidget(heading("Names and colours"))
            layout.addWidget(series)

    @property
    def _style(self) -> FigureStyle:
        return self._document.project.look.style(self._key)

    def _with(self, **changes: Any) -> Project:
        project = self._document.project
        return replace(project, look=project.look.with_style(replace(self._style, **changes)))

    def _typed(self, name: str, text: str) -> Project:
        return self._with(**{name: text})

    def _axis(self, name: str) -> Axis:
        axis: Axis = getattr(self._view.block, name[0])
        return axis

    def _ranged(self, name: str, text: str) -> Project:
        self._view.zoomed = None
        return self._with(**{name: parse_range(text, self._axis(name))})

    def _sized(self, text: str) -> Project:
        if not FONT_SIZES[0] <= (size := parse_number(text)) <= FONT_SIZES[1]:
            raise InputError("Give a size from {} to {}.".format(*FONT_SIZES))
        return self._with(font_size=size)

    def _keep_zoom(self) -> None:
        if window := self._view.zoomed:
            self._view.zoomed = None
            self._document.edit(self._with(**{name: getattr(window, name[0]) for name in self.ranges}))

    def _switch(self, key: str) -> None:
        on = self.switches[key].isChecked()
        if key == "log":
            self._view.zoomed = None
            self._document.edit(self._with(log=on, x_range=None))
        elif key in PARTS:
            self._document.edit(
                self._with(
                    hidden=tuple(
                        part for part in PARTS if part in self.switches and not self.switches[part].isChecked()
                    )
                )
            )
        else:
            self._document.edit(self._with(**{key: on}))

    def refresh(self) -> None:
        style = self._style
        for name, entry in self.texts.items():
            entry.show_text(getattr(style, name))
        for name, field in self.ranges.items():
            field.show_value(written_range(getattr(style, name), self._axis(name)))
        self.font_size.show_value(f"{style.font_size:g}")
        select(self.legend, style.legend)
        for key, box in self.switches.items():
            is_on = (
                self._axis("x").log
                if key == "log"
                else key not in style.hidden
                if key in PARTS
                else getattr(style, key)
            )
            box.setChecked(is_on)
        self.keep_zoom.setVisible(self._view.zoomed is not None)
        for series in self.series:
            series.refresh()


class StyleEditor(Popover):
    """Beside its plot, so that the plot can be seen to change."""

    def __init__(self, document: Document, view: PlotView) -> None:
        super().__init__(view.title, "Style")
        self.panel = StylePanel(document, view)
        self.setLayout(column(label("Style", bold=True), self.panel, margin=12, spacing=8))
        self.setFixedWidth(360)
        self.beside(view)
        self.pop_up(self.panel.texts["title"])
