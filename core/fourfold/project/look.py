"""How the user wants the results to look. None of it changes a figure's value."""

import math
import re
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from fourfold.errors import InputError

Range = tuple[float, float]
Part = Literal["band", "grid", "marks", "intervals"]
Legend = Literal["auto", "inside", "outside", "none"]
FONT_SIZES = (5, 24)


class Tint(NamedTuple):
    """A colour of the user's own, with the place in the series that fixes its dashes and its symbol."""

    place: int
    code: str


@dataclass(frozen=True)
class FigureStyle:
    """For every figure with this `key`. An empty text or None leaves that part as it comes."""

    key: str
    title: str = ""
    x_label: str = ""
    y_label: str = ""
    x_range: Range | None = None
    y_range: Range | None = None
    log: bool | None = None
    hidden: tuple[Part, ...] = ()
    legend: Legend = "auto"
    font_size: float = 8
    greyscale: bool = False
    binormal: bool = False
    shares: bool = False


@dataclass(frozen=True)
class Label:
    """A classifier's name and colour, by its column or its typed name."""

    classifier: str
    name: str = ""
    colour: str = ""


def parse_colour(text: str) -> str:
    if not re.fullmatch("#[0-9a-fA-F]{6}", text.strip()):
        raise InputError(f'"{text}" is not a colour. Write it as in #0072b2.')
    return text.strip().lower()


@dataclass(frozen=True)
class Look:
    figures: tuple[FigureStyle, ...] = ()
    labels: tuple[Label, ...] = ()

    def style(self, key: str) -> FigureStyle:
        return next((each for each in self.figures if each.key == key), FigureStyle(key))

    def with_style(self, style: FigureStyle) -> Look:
        others = tuple(each for each in self.figures if each.key != style.key)
        return replace(self, figures=others if style == FigureStyle(style.key) else (*others, style))

    def label(self, classifier: str) -> Label:
        return next((each for each in self.labels if each.classifier == classifier), Label(classifier))

    def with_label(self, label: Label) -> Look:
        others = tuple(each for each in self.labels if each.classifier != label.classifier)
        return replace(self, labels=(*others, label) if label.name or label.colour else others)

    def name(self, classifier: str) -> str:
        return self.label(classifier).name or classifier

    def colour(self, classifier: str, place: int) -> int | Tint:
        return Tint(place, code) if (code := self.label(classifier).colour) else place

    @property
    def is_sound(self) -> bool:
        ranges = [own for each in self.figures for own in (each.x_range, each.y_range) if own]
        return (
            all(math.isfinite(high - low) and low != high for low, high in ranges)
            and all(FONT_SIZES[0] <= each.font_size <= FONT_SIZES[1] for each in self.figures)
            and all(re.fullmatch("(#[0-9a-f]{6})?", each.colour) for each in self.labels)
        )
