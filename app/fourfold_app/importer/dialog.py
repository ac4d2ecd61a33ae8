"""The import view. It works on a draft, so that the result or the question shows before anything is replaced."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QCheckBox, QDialogButtonBox, QFrame, QProgressBar

from fourfold.analysis.cache import Store
from fourfold.errors import Cell, InputError, Remedy
from fourfold.parallel import Progress
from fourfold.project.design import Design
from fourfold.project.origin import Layout, Origin
from fourfold.project.project import Project
from fourfold.reading.source import DataFile
from fourfold.report.sections.rows import short_account
from fourfold.sentences import counted
from fourfold_app.design.classifiers import Classifiers
from fourfold_app.design.labels import TruthChooser
from fourfold_app.design.question import Question
from fourfold_app.design.study import StudyDesign
from fourfold_app.design.table_files import add_validation_file
from fourfold_app.importer.layout import LayoutBar
from fourfold_app.importer.preview import Preview
from fourfold_app.importer.shape import ShapeChooser
from fourfold_app.state.document import Document
from fourfold_app.state.jobs import Job
from fourfold_app.widgets.controls import Dialog, configured, label, link, looking, plain
from fourfold_app.widgets.layouts import STRETCH, column, holding, row, scrolled
from fourfold_app.widgets.listing_view import Grid
from fourfold_app.widgets.shield import shielded

if TYPE_CHECKING:
    from fourfold.reading.frame import FileFrame, Frame

PAUSE_MS = 200
Imported = Callable[[Project, Store, Cell | None], object]
"""Given the project, its results so far, and any cell that the user wants to correct."""


@dataclass(frozen=True)
class _Opened:
    file: FileFrame
    shape: Origin
    frame: Frame | None = None
    proposal: Design = Design()
    problem: InputError | None = None


def _shaped(file: FileFrame, shape: Origin, progress: Progress) -> _Opened:
    from fourfold.sample.proposal import propose
    from fourfold.sample.reshaping import reshaped

    try:
        frame = reshaped([file], shape, progress)
        return _Opened(file, shape, frame, propose(frame))
    except InputError as error:
        return _Opened(file, shape, problem=error.afresh())


def _open(file: DataFile, layout: Layout, progress: Progress) -> _Opened:
    # Imported on the worker, since loading Arrow would stall the window.
    from fourfold.reading.formats import open_frame
    from fourfold.sample.proposal import propose_shape

    frame = open_frame(file, layout)
    return _shaped(frame, propose_shape(frame), progress)


def _fits(design: Design, frame: Frame) -> bool:
    return bool(design.truth) and set(design.columns) <= set(frame.names)


def _has_columns(design: Design, frame: Frame) -> bool:
    return bool(design.classifiers) and all(
        map(frame.has, (design.truth, *design.scores, *design.predicted, *design.terms))
    )


def _kept(earlier: Project, proposal: Design) -> Design:
    """The earlier choices, with how the study was run where the new file's further columns show it."""
    design, had = earlier.design, earlier.frame.names if earlier.frame else ()
    if not design.validation and proposal.validation and proposal.validation.column not in had:
        design = replace(design, validation=proposal.validation)
    if not design.fold and proposal.fold not in had:
        design = replace(design, fold=proposal.fold)
    if not design.count and not design.weight and proposal.weight not in had:
        design = replace(design, weight=proposal.weight)
    return design


class ImportDialog(Dialog):
    """`earlier` is a project whose choices are offered if the file has their columns."""

    def __init__(
        self, document: Document, file: DataFile, layout: Layout, earlier: Project, imported: Imported
    ) -> None:
        super().__init__(document.window, f"Import {file.name}")
        self._file, self._imported = file, imported
        same_file = earlier.frame and earlier.frame.name == file.name
        self._earlier = earlier if same_file else earlier.with_design(replace(earlier.design, corrections=()))
        self.draft = draft = Document(self, draft_of=document)
        self._opened: _Opened | None = None
        self._problem: InputError | None = None
        self._job: Job | None = None
        self._confirmed, self._opening = False, True
        self.truth, self.classifiers, self.study = TruthChooser(draft), Classifiers(draft), StudyDesign(draft)
        self.shape, self.layout_bar = ShapeChooser(self._reshape), LayoutBar(layout, self._relay)
        self.keep = configured(
            QCheckBox(plain(f"Keep the choices made for {earlier.frame.name if earlier.frame else ''}", 48)),
            checked=True,
        )
        self.keep.clicked.connect(self._start_draft)
        self._document = document
        self.validate = link("Validate the open analysis on this file", self._validate, "Its cut-offs stay as they are")
        self.unfold = link(
            "Sheet, encoding, header row…", lambda: self.layout_bar.setVisible(self.layout_bar.isHidden())
        )
        self.preview, self.question, self.account = Grid(), Question(draft), label(wrap=True)
        self._bar, self._buttons = QProgressBar(textVisible=False), self.buttons("Import")
        self._arrange()
        self.layout_bar.setVisible(layout != Layout())
        self._timer = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._timer.timeout.connect(self._reopen)
        self.question.cell_wanted.connect(lambda name, position: self._finish(Cell(name, position)))
        self.question.layout_wanted.connect(self._change_layout)
        draft.changed.connect(self._refresh)
        draft.jobs.changed.connect(self._show_progress)
        self.finished.connect(self._release)
        self._reopen()

    def _arrange(self) -> None:
        self.preview.setAccessibleName("The first rows")
        self.preview.verticalHeader().show()
        self.preview.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self._bar.setFixedHeight(5)
        self._choices = holding(column(self.truth, self.classifiers, self.study, spacing=12))
        side = looking(QFrame(), "side")
        side.setLayout(
            column(self.keep, row(self.validate, STRETCH), self._choices, STRETCH, self.shape, margin=14, spacing=12)
        )
        (left := scrolled(side)).setFixedWidth(360)
        card = looking(QFrame(), "card")
        card.setLayout(column(self.preview, margin=6))
        foot = row(self.account, self._buttons)
        foot.setStretch(0, 1)
        right = column(
            row(self.unfold, STRETCH), self.layout_bar, card, self.question, self._bar, foot, margin=12, spacing=8
        )
        right.setStretch(2, 1)
        self.setLayout(row(left, right, spacing=0))
        self.keep.hide()
        self.validate.hide()
        self.resize(1080, 620)

    @property
    def busy(self) -> bool:
        return self._opening or bool(self.draft.activity())

    def _stop(self) -> None:
        self._timer.stop()
        if self._job:
            self._job.cancel()

    def _release(self) -> None:
        self._stop()
        self.draft.abandon_work()
        self._opened = None

    def _start(self, work: Callable[[Progress], _Opened]) -> None:
        self._stop()
        self._opening = True
        self._job = self.draft.jobs.start("", work, self._take, self._fail)
        self._refresh()

    def _fail(self, error: Exception) -> None:
        self._opening, self._problem = False, error if isinstance(error, InputError) else InputError(str(error))
        self._refresh()

    def _relay(self) -> None:
        self._stop()
        self._opening, self._confirmed = True, False
        self._timer.start()

    def _reopen(self) -> None:
        try:
            self._start(partial(_open, self._file, self.layout_bar.value()))
        except InputError as error:
            self._fail(error)

    def _reshape(self) -> None:
        if self._opened and (shape := self.shape.applied_to(self._opened.file.origin)):
            self._start(partial(_shaped, self._opened.file, shape))
        elif self._opened:
            self._stop()
            self._fail(InputError("Choose the columns on the left."))

    def _change_layout(self, remedy: Remedy) -> None:
        self.layout_bar.show()
        name = remedy.option.replace("-", "_")
        if remedy.value:
            self.layout_bar.rows[name].setText(remedy.value)
            self._reopen()
        elif field := (self.layout_bar.rows | self.layout_bar.choices).get(name):
            field.setFocus()

    def _take(self, opened: _Opened) -> None:
        is_first = not self._opened
        if not self._opened or opened.file is not self._opened.file:
            self.layout_bar.show_found(opened.file)
            self.shape.fill(opened.file.names, opened.shape)
            self.preview.setModel(Preview(opened.file, self))
            for position, name in enumerate(opened.file.names[:100]):
                self.preview.fit_column(position, [name, "▸ frequency", *opened.file.head(name)[:30]])
        self._opened, self._opening, self._problem = opened, False, opened.problem
        self.keep.setVisible(bool(opened.frame and _fits(self._earlier.design, opened.frame)))
        earlier = self._earlier.frame
        self.validate.setVisible(
            bool(
                opened.frame
                and earlier
                and earlier.files
                and earlier.name != opened.frame.name
                and _has_columns(self._earlier.design, opened.frame)
            )
        )
        if opened.frame and _fits(self.draft.project.design, opened.frame):
            self.draft.edit(self.draft.project.with_frame(opened.frame, self.draft.project.design))
        else:
            self._start_draft()
        if is_first and self.layout_bar.isHidden():
            self.truth.column.setFocus()

    def _validate(self) -> None:
        document, file = self._document, self._file
        self.reject()
        add_validation_file(document, file)

    def _start_draft(self) -> None:
        if not self._opened or not (frame := self._opened.frame):
            return self._refresh()
        if self.keep.isChecked() and not self.keep.isHidden():
            return self.draft.load(self._earlier.with_frame(frame, _kept(self._earlier, self._opened.proposal)))
        return self.draft.load(Project().with_frame(frame, self._opened.proposal))

    def _show_progress(self) -> None:
        activity = self.draft.activity()
        self._bar.setValue(
            round(100 * (activity[1] if activity else self._job.fraction if self.busy and self._job else 0))
        )
        self._bar.setVisible(self.busy and self._bar.value() > 0)

    def _refresh(self) -> None:
        project, results = self.draft.project, self.draft.analysis
        problem = None if self.busy else self._problem or results.question
        self._choices.setEnabled(bool(project.frame) and not self._opening and not self._problem)
        if project.frame:
            for part in (self.truth, self.classifiers, self.study):
                part.refresh()
        if isinstance(model := self.preview.model(), Preview):
            model.show_uses(project.design)
        self.question.setVisible(bool(problem))
        if problem:
            self.question.show_error(problem)
        self.account.setText("Reading…" if self.busy else " ".join(self._findings(bool(problem))))
        self._buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(not problem)
        self._confirmed &= not problem
        if self._confirmed and not self.busy:
            self._finish()

    def _findings(self, refused: bool) -> list[str]:
        sample, frame = self.draft.analysis.sample, self.draft.project.frame
        if refused or not sample:
            return list(frame.origin.notices[:3]) if frame else []
        said = [f'{short_account(sample)} used. Positive is "{sample.classes[0]}".']
        if sample.has_frequencies:
            seen = counted(sum(map(sample.amount, sample.sides)), "subject")
            said.append(
                f"As frequencies they are {seen} who were all seen. If they were not, make them sampling weights."
            )
        elif sample.unit:
            said.append("Sampling weights change the figures and add no subjects.")
        return [*said, *sample.notices[:4]]

    def _finish(self, cell: Cell | None = None) -> None:
        imported, project, store = self._imported, self.draft.project, self.draft.store
        self._confirmed = False
        super().accept()
        imported(project, store, cell)

    @shielded
    def accept(self) -> None:
        """Pressed while the file is still being read, it takes effect when that succeeds."""
        self._confirmed = True
        self._refresh()
