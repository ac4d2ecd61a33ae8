"""Exporting a document, with a preview."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QImage, QPainter, QPixmap, QResizeEvent
from PySide6.QtWidgets import QCheckBox, QLabel, QPlainTextEdit, QSizePolicy

from fourfold.analysis.results import Results
from fourfold.project.project import Project
from fourfold.report.contents import OPTIONAL, SECTIONS, Report, build_report, with_options
from fourfold_app.outputs import Format
from fourfold_app.pdf.printout import Printout
from fourfold_app.state.document import Document
from fourfold_app.state.jobs import Job, Steps
from fourfold_app.widgets.controls import Dialog, button, choice, complain, label, select
from fourfold_app.widgets.fields import text_entry
from fourfold_app.widgets.layouts import STRETCH, column, form, holding, row
from fourfold_app.widgets.shield import shielded
from fourfold_app.window import exporting

ABOUT = {
    "docx": "The preview shows the contents. Word lays out its own pages.",
    "html": "The preview shows the contents. The file is one web page.",
    "md": "The preview shows the contents. Markdown leaves out the figures.",
}


class ExportDialog(Dialog):
    def __init__(self, document: Document, kind: Format) -> None:
        super().__init__(document.window, f"Export {kind.name}")
        self._format = kind
        self.setModal(True)
        self._document, options = document, document.project.report
        self._results: Results | None = None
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
        lengths = ("Short: the main results", False), ("Complete: everything", True)
        self.length = choice("Length", lengths, lambda complete: document.edit(self._with(complete=complete)))
        select(self.length, options.complete)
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
        self._place, self._sections_heading = label(), label("Sections", bold=True)
        self.previous, self.next = button("Previous", partial(self._turn, -1)), button("Next", partial(self._turn, 1))
        self._about = label(ABOUT.get(kind.suffix, ""), wrap=True, tone="faint")
        fields = form(
            ("Title", self.title),
            ("Author", self.author),
            ("Notes", self.notes),
            ("Paper", self.paper),
            ("Length", self.length),
        )
        side = holding(
            column(
                fields,
                self._sections_heading,
                *self.sections.values(),
                STRETCH,
                self._about,
                self.buttons(f"Save {kind.name}…"),
            )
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
            "Completing the analysis", exporting.completer(document), self._completed, self._failed
        )
        self.finished.connect(self._release)

    def _release(self) -> None:
        self._timer.stop()
        self._job.cancel()
        self._results = self.printout = None

    def _with(self, **changes: Any) -> Project:
        project = self._document.project
        self._timer.start()
        return replace(project, report=replace(project.report, **changes))

    def _tick(self) -> None:
        self._document.edit(self._with(omitted=tuple(key for key, box in self.sections.items() if not box.isChecked())))

    def _failed(self, error: Exception) -> None:
        self.reject()
        complain(self._document.window, error)

    def _completed(self, results: Results) -> None:
        self._results = results
        self._lay_out()

    def _run(self, work: Any, done: Any) -> None:
        self._job.cancel()
        self._job = self._document.jobs.start("", work, done, self._failed)

    def _lay_out(self) -> None:
        if self._results:
            self.printout, results = None, with_options(self._results, **vars(self._document.project.report))
            self._run(lambda _: build_report(results), self._reported)

    def _reported(self, report: Report) -> None:
        self.title.setPlaceholderText(report.default_title)
        for key, box in self.sections.items():
            box.setVisible(key in report.offered)
        self._sections_heading.setVisible(any(key in report.offered for key in self.sections))
        self._run(Printout(report).lay_out(), self._laid_out)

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
        if path := exporting.ask_target(self, exporting.suggested_name(self._document, "report"), self._format.suffix):
            results = self._results
            exporting.export_document(self._document, self._format, path, (lambda _: results) if results else None)
            super().accept()
