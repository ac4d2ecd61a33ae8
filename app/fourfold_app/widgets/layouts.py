"""Arranging widgets, and the order that Tab takes through them."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFormLayout,
    QGridLayout,
    QHBoxLayout,
    QLayout,
    QMainWindow,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QStackedWidget,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

STRETCH = None


def _filled(layout: QBoxLayout, items: tuple[QWidget | QLayout | None, ...], margin: int, spacing: int) -> None:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for item in items:
        if item is STRETCH:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)


def row(*items: QWidget | QLayout | None, margin: int = 0, spacing: int = 6) -> QHBoxLayout:
    _filled(layout := QHBoxLayout(), items, margin, spacing)
    return layout


def column(*items: QWidget | QLayout | None, margin: int = 0, spacing: int = 6) -> QVBoxLayout:
    _filled(layout := QVBoxLayout(), items, margin, spacing)
    return layout


def shared(shares: dict[QWidget, int], across: bool = True) -> QWidget:
    """The widgets side by side or stacked, in these proportions whatever their contents, until the user moves them."""
    splitter = QSplitter(Qt.Orientation.Horizontal if across else Qt.Orientation.Vertical, childrenCollapsible=False)
    splitter.setHandleWidth(6)
    splitter.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
    for widget in shares:
        widget.setMinimumSize(120, 120)
        splitter.addWidget(widget)
    splitter.setSizes([1000 * share for share in shares.values()])
    return splitter


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def _members(layout: QLayout) -> list[QWidget | QLayout]:
    """Found without `itemAt`, whose wrappers outlive their items and are then handed out for unrelated objects."""
    owner = layout.parentWidget()
    candidates = [*layout.children(), *(owner.children() if owner else ())]
    places = {layout.indexOf(each): each for each in candidates if isinstance(each, QWidget | QLayout)}
    places.pop(-1, None)
    order = sorted(places, key=layout.getItemPosition) if isinstance(layout, QGridLayout) else sorted(places)  # type: ignore[arg-type]
    return [places[index] for index in order]


def _in_reading_order(item: QWidget | QLayout | None) -> Iterator[QWidget]:
    if isinstance(item, QLayout):
        for child in _members(item):
            yield from _in_reading_order(child)
    elif isinstance(item, QScrollArea | QMainWindow):
        yield from _in_reading_order(item.widget() if isinstance(item, QScrollArea) else item.centralWidget())
    elif isinstance(item, QSplitter | QTabWidget | QStackedWidget):
        yield from [item.tabBar()] if isinstance(item, QTabWidget) else []
        for index in range(item.count()):
            yield from _in_reading_order(item.widget(index))
    elif item is not None and item.focusPolicy() & Qt.FocusPolicy.TabFocus and not item.layout():
        yield item
    elif item is not None:
        yield from _in_reading_order(item.layout())


def order_tabs(window: QWidget) -> None:
    """Makes Tab follow the layout. Qt's own order is that in which the widgets were made."""
    for first, second in pairwise(_in_reading_order(window)):
        QWidget.setTabOrder(first, second)


def scrolled(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QScrollArea.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(content)
    return area


def form(*rows: tuple[str, QWidget | QLayout]) -> QFormLayout:
    """A row with no label spans both columns."""
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for text, field in rows:
        if text:
            layout.addRow(text, field)
        else:
            layout.addRow(field)
    return layout
