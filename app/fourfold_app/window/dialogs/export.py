"""Exporting the PDF, with a preview."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QImage, QPainter, QPixmap, QResizeEvent
from PySide6.QtWidgets import QCheckBox, QLabel, QPlainTextEdit, QSizePolicy

from fourfold.project.project import Project
from fourfold.report.contents import OPTIONAL, SECTIONS, Report
from fourfold_app.pdf.printout import Printout
from fourfold_app.state.document import Document
from fourfold_app.state.jobs import Job, Steps
from fourfold_app.widgets.controls import Dialog, button, choice, complain, label, select
from fourfold_app.widgets.fields import text_entry
from fourfold_app.widgets.layouts import STRETCH, column, form, holding, row
from fourfold_app.widgets.shield import shielded
from fourfold_app.window import exporting


class ExportDialog(Dialog):
    def __init__(self, document: Document) -> None:
        super().__init__(document.window, "Export PDF")
        self.setModal(True)
        self._document, options = document, document.project.report
        self._report: Report | None = None
        self.printout: Printout | None = None
        self._page = 0
        self.title = text_entry(document, "Title", lambda text: self._with(title=text))
        self.author = text_entry(document, "Author", lambda text: self._with(author=text))
        self.notes = QPlainTextEdit(options.notes, tabChangesFocus=True)
        self.notes.setAccessibleName("Notes")
        self.notes.setFixedHeight(90)
        self.notes.textChanged.connect(lambda: document.edit(self._with(notes=self.notes.toPlainText()), "notes"))
        self.paper = choice(
            "Paper", (("A4", "A4"), ("Letter", "Letter")), lambda paper: document.edit(self._with(paper=paper))
        )
        self.title.setText(options.title)
        self.author.setText(options.author)
        select(self.paper, options.paper)
        self.sections = {key: QCheckBox(SECTIONS[key].title) for key in OPTIONAL}
        for key, box in self.sections.items():
            box.setChecked(key not in options.omitted)
            box.clicked.connect(self._tick)
            box.hide()
        self.picture = QLabel("Completing the analysis…", alignment=Qt.AlignmentFlag.AlignCenter)
        self.picture.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.picture.setAccessibleName("Preview")
        self._place = label()
        self.previous, self.next = button("Previous", partial(self._turn, -1)), button("Next", partial(self._turn, 1))
        fields = form(("Title", self.title), ("Author", self.author), ("Notes", self.notes), ("Paper", self.paper))
        side = holding(
            column(fields, label("Sections", bold=True), *self.sections.values(), STRETCH, self.buttons("Save PDF…"))
        )
        side.setFixedWidth(320)
        self.setLayout(
            row(
                side,
                column(self.picture, row(STRETCH, self.previous, self._place, self.next, STRETCH)),
                margin=12,
                spacing=14,
            )
        )
        self.resize(860, 660)
        self._timer = QTimer(self, singleShot=True, interval=250)
        self._timer.timeout.connect(self._lay_out)
        self._job: Job = document.jobs.start(
            "Completing the analysis", exporting.reporter(document), self._reported, self._failed
        )
        self.finished.connect(self._release)

    def _release(self) -> None:
        self._timer.stop()
        self._job.cancel()
        self._report = self.printout = None

    def _with(self, **changes: Any) -> Project:
        project = self._document.project
        self._timer.start()
        return replace(project, report=replace(project.report, **changes))

    def _tick(self) -> None:
        self._document.edit(self._with(omitted=tuple(key for key, box in self.sections.items() if not box.isChecked())))

    def _failed(self, error: Exception) -> None:
        self.reject()
        complain(self._document.window, error)

    def _reported(self, report: Report) -> None:
        self._report = report
        self.title.setPlaceholderText(report.default_title)
        for key, box in self.sections.items():
            box.setVisible(key in report.parts)
        self._lay_out()

    def _run(self, steps: Steps, done: Any) -> None:
        self._job.cancel()
        self._job = self._document.jobs.start("", steps, done, self._failed)

    def _lay_out(self) -> None:
        if self._report:
            self.printout = None
            self._run(Printout(replace(self._report, options=self._document.project.report)).lay_out(), self._laid_out)

    def _laid_out(self, printout: Printout) -> None:
        self.printout = printout
        self._turn(0)

    def _turn(self, step: int) -> None:
        if self.printout:
            pages = len(self.printout.pages)
            self._page = min(max(self._page + step, 0), pages - 1)
            self._place.setText(f"Page {self._page + 1} of {pages}")
            self._run(self._draw(self.printout), self.picture.setPixmap)

    def _draw(self, printout: Printout) -> Steps:
        ratio = self.devicePixelRatioF()
        size = printout.size.scaled(self.picture.size() * ratio, Qt.AspectRatioMode.KeepAspectRatio)
        # Small text is far more legible drawn large and then reduced.
        image = QImage(size * 2, QImage.Format.Format_RGB32)
        image.fill(Qt.GlobalColor.white)
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(image.width() / printout.size.width(), image.height() / printout.size.height())
            yield from (0.0 for _ in printout.paint(self._page, painter))
        picture = QPixmap.fromImage(image.scaled(size, mode=Qt.TransformationMode.SmoothTransformation))
        picture.setDevicePixelRatio(ratio)
        return picture

    @shielded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._turn(0)

    @shielded
    def accept(self) -> None:
        if path := exporting.ask_target(self, exporting.suggested_name(self._document, "report"), "pdf"):
            exporting.export_pdf(self._document, path, self._report)
            super().accept()
