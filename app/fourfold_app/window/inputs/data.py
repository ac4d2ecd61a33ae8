"""The table in use, and what the user said about it."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from fourfold.report.sections.rows import short_account
from fourfold_app.design import table_files
from fourfold_app.design.classifiers import Classifiers
from fourfold_app.design.labels import LabelsEditor
from fourfold_app.design.study import StudyDesign
from fourfold_app.state.document import Document
from fourfold_app.widgets.controls import ElidedLabel, button, drop_down, label, link, plain, tool, tooltip
from fourfold_app.widgets.layouts import STRETCH, column, form, holding, row
from fourfold_app.window.file_actions import FileCommands


class DataPanel(QWidget):
    def __init__(self, document: Document, files: FileCommands) -> None:
        super().__init__()
        self._document, self._files = document, files
        hint = label("Open or drop a file with a column of truth and one of scores or predicted labels.", wrap=True)
        others = row(link("Paste a table", files.paste_table), link("Type a table", files.new_sheet), STRETCH)
        self._empty = holding(column(hint, button("Open a file…", files.choose_file), others, spacing=10))
        self._name, self.account = ElidedLabel(bold=True), label(tone="faint")
        self._name.setMinimumWidth(60)
        self.more = tool("dots-three", "Reload, join or lay out the file", lambda: drop_down(self.menu(), self.more))
        self.truth = button("", lambda: LabelsEditor(document, self.truth))
        self.truth.setAccessibleName("Truth and positive class")
        self.truth.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.truth.setStyleSheet("text-align: left")
        self.classifiers, self.study = Classifiers(document), StudyDesign(document)
        heading = row(self._name, self.account, self.more, spacing=4)
        heading.setStretch(0, 1)
        self._loaded = holding(column(heading, form(("Truth", self.truth)), self.classifiers, self.study, spacing=5))
        self.setLayout(column(self._empty, self._loaded))

    def menu(self) -> QMenu:
        document, frame, menu = self._document, self._document.project.frame, QMenu(self)
        assert frame
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Reload" if frame.files else "Find the data file…", partial(table_files.reload, document))
        if frame.files:
            menu.addAction("Join a file…", partial(table_files.join, document))
        if len(frame.files) == 1:
            menu.addAction("Sheet, encoding, header row…", lambda: self._files.change_layout())
        return menu

    def refresh(self) -> None:
        project, sample = self._document.project, self._document.analysis.sample
        self._empty.setVisible(not project.frame)
        self._loaded.setVisible(bool(project.frame))
        if not (frame := project.frame):
            return
        self._name.setText(" + ".join(file.name for file in frame.origin.files))
        self.account.setText(short_account(sample) if sample else "")
        self.more.setVisible(not frame.origin.typed)
        truth = project.design.truth
        text = f"{truth} is {sample.classes[0]}" if sample else truth or "Choose…"
        self.truth.setText(
            plain(self.truth.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, self.width() - 70))
        )
        self.truth.setToolTip(tooltip(text))
        self.classifiers.refresh()
        self.study.refresh()
