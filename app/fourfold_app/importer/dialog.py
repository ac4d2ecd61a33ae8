"""The import view. Each change is tried on a worker, so the result or the refusal shows before anything is replaced."""

import re
from collections.abc import Callable
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialogButtonBox, QProgressBar, QTableView

from fourfold import InputError
from fourfold.parallel import Progress
from fourfold.reading.source import DataFile
from fourfold.report.sections.rows import short_account
from fourfold.sample.dataset import Choices, Dataset, Layout
from fourfold_app.importer.columns import ColumnChooser, Preview
from fourfold_app.importer.labels import LabelTable
from fourfold_app.importer.layout import LayoutBar
from fourfold_app.state.document import PAINT_MS, Document
from fourfold_app.state.jobs import Job
from fourfold_app.widgets.controls import Dialog, label, show_text
from fourfold_app.widgets.layouts import column, row
from fourfold_app.widgets.shield import shielded
from fourfold_app.widgets.table_view import make_plain

if TYPE_CHECKING:
    from fourfold.reading.table import Table
    from fourfold.sample.trial import Trial

PAUSE_MS = 150
# A smaller file is read too fast for a progress bar to do more than flicker.
QUICK_BYTES = 1_000_000


def _trials() -> Any:
    """Imported on the worker, since loading pandas would stall the window."""
    from fourfold.sample import trial

    return trial


class ImportDialog(Dialog):
    def __init__(
        self,
        document: Document,
        file: DataFile,
        layout: Layout,
        choices: Choices | None,
        imported: Callable[[Dataset], object],
    ) -> None:
        super().__init__(document.window, f"Import {file.name}")
        self._jobs, self._file, self._earlier, self._imported = document.jobs, file, choices, imported
        self._table: Table | None = None
        self._job: Job | None = None
        self._confirmed = False
        self._first = True
        self.busy = True
        self.dataset: Dataset | None = None
        self.layout_bar, self.columns, self.labels = (
            LayoutBar(layout, self._changed),
            ColumnChooser(self._changed),
            LabelTable(self._changed),
        )
        if choices:
            self.columns.codes.setText("; ".join(self.labels.take_over(choices)))
        self.preview = QTableView()
        make_plain(self.preview)
        self.preview.setAccessibleName("The first rows")
        self.preview.setShowGrid(True)
        self.preview.verticalHeader().show()
        self.preview.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.problem, self.account = label(wrap=True, tone="error"), label(wrap=True)
        self._bar, self._buttons = QProgressBar(textVisible=False), self.buttons("Import")
        self._bar.setFixedHeight(6)
        self._bar.hide()
        choosers, foot = (
            row(self.columns, self.labels, spacing=12),
            row(column(self.problem, self.account), self._buttons),
        )
        self.setLayout(whole := column(self.layout_bar, self.preview, choosers, self._bar, foot, margin=12, spacing=8))
        for box, position, share in ((choosers, 0, 5), (choosers, 1, 3), (whole, 1, 1), (whole, 2, 1), (foot, 0, 1)):
            box.setStretch(position, share)
        self.resize(1060, 620)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._try)
        self._jobs.changed.connect(self._show_progress)
        self.finished.connect(self._release)
        self._try()

    def _release(self) -> None:
        self._timer.stop()
        self._stop()
        self._table = self.dataset = None

    def _stop(self) -> None:
        if self._job:
            self._job.cancel()

    def _changed(self) -> None:
        self._stop()
        self._confirmed = False
        self._show(busy=True)
        self._timer.start(PAUSE_MS)

    def _show(self, busy: bool = False, problem: str = "", dataset: Dataset | None = None) -> None:
        self.busy, self.dataset = busy, dataset
        # The options in brackets are the command line's names for controls that are all in view here.
        show_text(self.problem, re.sub(r" \(--[\w, -]+\)", "", problem))
        found = f'{short_account(dataset)}. Positive is "{dataset.about.classes[0]}".' if dataset else ""
        show_text(
            self.account, "Reading…" if busy else " ".join([found, *(dataset.about.notices[:3] if dataset else ())])
        )
        self._buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(not problem)
        self._show_progress()

    def _show_progress(self) -> None:
        self._bar.setVisible(self.busy and (not self._table or self._table.stamp[0] > QUICK_BYTES))
        self._bar.setValue(round(100 * self._job.fraction) if self._job else 0)

    def _start(self, work: Callable[[Progress], Any], done: Callable[[Any], object]) -> None:
        self._show(busy=True)
        self._job = self._jobs.start("", work, done, lambda error: self._show(problem=str(error)))

    def _choices(self) -> Choices:
        return self.labels.added_to(self.columns.value())

    def _try(self) -> None:
        try:
            layout = self.layout_bar.value()
        except InputError as error:
            return self._show(problem=str(error))
        table, file, choices = self._table, self._file, self._choices()
        if not table or table.asked != layout:
            earlier = choices if table else self._earlier
            return self._start(lambda _: _trials().look_at(file, layout, earlier), self._opened)
        if isinstance(model := self.preview.model(), Preview):
            model.show_uses(choices)
        return self._start(lambda progress: _trials().attempt(table, choices, progress), self._tried)

    def _opened(self, found: tuple["Table", Choices]) -> None:
        self._table, choices = found
        self.layout_bar.show_found(self._table)
        self.preview.setModel(Preview(self._table, self))
        for position, name in enumerate(self._table.names[:200]):
            self.preview.setColumnWidth(position, min(max(self.fontMetrics().horizontalAdvance(name) + 16, 90), 240))
        self.columns.fill(self._table.names, choices)
        self._timer.start(PAINT_MS)

    def _tried(self, trial: "Trial") -> None:
        self.labels.show_labels(trial.labels)
        self._show(problem=str(trial.problem or ""), dataset=trial.dataset)
        boxes = [self.labels.role_box(r) for r in range(self.labels.rowCount())]
        for before, box in pairwise([self.columns.predicted, *boxes]):
            self.setTabOrder(before, box)
        if self._first and (unassigned := next((box for box in boxes if not box.currentData()), None)):
            unassigned.setFocus()
        self._first = False
        if self._confirmed and self.dataset:
            self.accept()

    @shielded
    def accept(self) -> None:
        """Pressed while the file is still being read, it takes effect when that succeeds."""
        self._confirmed = True
        if dataset := self.dataset:
            imported = self._imported
            super().accept()
            imported(dataset)
