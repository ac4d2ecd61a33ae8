"""The list of classifiers, and what can be done with a column."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QHeaderView, QMenu, QTreeWidget, QTreeWidgetItem, QWidget

from fourfold.limits import MAX_CLASSIFIERS
from fourfold.project.design_options import without_column
from fourfold.report.wording import display
from fourfold_app.design.combining import CombinationEditor
from fourfold_app.design.editors import CodesEditor, ColumnPicker, NameEditor, OrderEditor
from fourfold_app.design.labels import LabelsEditor
from fourfold_app.state.document import Document
from fourfold_app.widgets.controls import complain, configured, heading, link, tool
from fourfold_app.widgets.icons import swatch
from fourfold_app.widgets.layouts import STRETCH, column, row
from fourfold_app.widgets.shield import shielded
from fourfold_app.widgets.table_view import SIDES
from fourfold_app.widgets.theme import current_inks

MOST_IN_VIEW = 5


def add_classifier(document: Document, name: str) -> None:
    frame = document.project.frame
    assert frame

    def look(_: object) -> None:
        for each in filter(None, (name, document.project.design.truth)):
            frame.head(each)

    def done(_: None) -> None:
        from fourfold.sample.proposal import with_classifier

        if document.project.frame is frame:
            document.redesign(with_classifier(frame, document.project.design, name))

    document.destroyed.connect(document.jobs.start("", look, done, partial(complain, document.window)).cancel)


def pick_classifier(document: Document, anchor: QWidget) -> None:
    frame, design = document.project.frame, document.project.design
    names = [name for name in (frame.names if frame else ()) if name not in (design.truth, *design.classifiers)]

    def combine() -> None:
        picker.reject()
        CombinationEditor(document, anchor)

    title, several = "Add a column of scores or predicted labels", link("Combine several…", combine)
    picker = ColumnPicker(anchor, title, names, partial(add_classifier, document), several)


def read_as(document: Document, name: str, predicted: bool) -> None:
    design = without_column(document.project.design, name)
    if predicted:
        document.redesign(replace(design, predicted=(*design.predicted, name)))
    else:
        document.redesign(replace(design, scores=(*design.scores, name)))


def add_classifier_actions(menu: QMenu, document: Document, anchor: QWidget, name: str) -> None:
    if made := next((each for each in document.project.design.combinations if each.name == name), None):
        menu.addAction("Change the combination…", lambda: CombinationEditor(document, anchor, made))
    elif name in document.project.design.predicted:
        menu.addAction("Labels…", lambda: LabelsEditor(document, anchor, name))
        menu.addAction("Read as scores", partial(read_as, document, name, False))
    else:
        menu.addAction("Missing values…", lambda: CodesEditor(document, anchor, name))
        menu.addAction("Order its words…", lambda: OrderEditor(document, anchor, name))
        menu.addAction("Read as predicted labels", partial(read_as, document, name, True))
    menu.addAction("Name in the results…", lambda: NameEditor(document, anchor, name))
    menu.addAction("Remove", lambda: document.redesign(without_column(document.project.design, name)))


class _List(QTreeWidget):
    def __init__(self, document: Document) -> None:
        super().__init__(columnCount=2)
        configured(self, rootIsDecorated=False, headerHidden=True, uniformRowHeights=True)
        self._document = document
        self.setAccessibleName("Classifiers")
        self.setFrameShape(QTreeWidget.Shape.NoFrame)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)

    @shielded
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Delete and (item := self.currentItem()):
            self._document.redesign(
                without_column(
                    design := self._document.project.design, design.classifiers[self.indexOfTopLevelItem(item)]
                )
            )
        else:
            super().keyPressEvent(event)


class Classifiers(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._shown: object = None
        self.add = tool("plus", "Add a classifier", lambda: pick_classifier(document, self.list))
        self.more = tool(
            "dots-three", "Change or remove the selected classifier", lambda: self._open_menu(QPoint(0, 0))
        )
        self.list = _List(document)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.list.customContextMenuRequested.connect(self._open_menu)
        self.list.currentItemChanged.connect(self._choose)
        self.setLayout(
            column(
                row(heading("Classifiers"), STRETCH, self.more, self.add, spacing=0),
                self.list,
                spacing=0,
            )
        )

    def _choose(self, item: QTreeWidgetItem | None) -> None:
        if item:
            self._document.edit(replace(self._document.project, focus=self.list.indexOfTopLevelItem(item)))

    def menu(self) -> QMenu:
        project, menu = self._document.project, QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        add_classifier_actions(menu, self._document, self.list, project.design.classifiers[project.current])
        menu.addSeparator()
        menu.addAction("Combine markers…", lambda: CombinationEditor(self._document, self.list))
        return menu

    def _open_menu(self, place: QPoint) -> None:
        if self._document.project.design.classifiers:
            self.menu().popup(self.list.mapToGlobal(place))

    def _lines(self) -> list[tuple[str, str, QColor]]:
        project, inks = self._document.project, current_inks()
        areas = {c.id: c.scored.curve.auc for c in self._document.analysis.classifiers if c.scored}
        lines = []
        for options in project.options:
            kind = "scores" if options.column in project.design.scored else "labels"
            known = options.column in areas and not project.settings.no_reference
            lines.append(
                (
                    project.look.name(options.column),
                    f"AUC {display.number(areas[options.column], 'index')}" if known else kind,
                    inks.colour(project.look.colour(options.column, options.colour)),
                )
            )
        return lines

    def refresh(self) -> None:
        lines = self._lines()
        self.list.blockSignals(True)
        if lines != self._shown:
            self._shown = lines
            while self.list.topLevelItemCount() > len(lines):
                self.list.takeTopLevelItem(len(lines))
            for at, (name, figure, colour) in enumerate(lines):
                item = self.list.topLevelItem(at) or QTreeWidgetItem(self.list)
                item.setText(0, name)
                item.setText(1, figure)
                item.setIcon(0, swatch(colour.name()))
                item.setTextAlignment(1, SIDES["r"])
            self.list.setFixedHeight(max(self.list.sizeHintForRow(0), 0) * min(len(lines), MOST_IN_VIEW) + 2)
            self.add.setEnabled(len(lines) < MAX_CLASSIFIERS)
            self.more.setEnabled(bool(lines))
        if current := self.list.topLevelItem(self._document.project.current):
            self.list.setCurrentItem(current)
        self.list.blockSignals(False)
