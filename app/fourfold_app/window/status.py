"""The status bar: the notices, what is being worked on, and a way to stop it."""

from PySide6.QtWidgets import QProgressBar, QStatusBar, QWidget

from fourfold_app.state.document import Document
from fourfold_app.widgets.controls import button, label
from fourfold_app.widgets.layouts import holding, row


class Status(QStatusBar):
    def __init__(self, document: Document, notices: QWidget) -> None:
        super().__init__(sizeGripEnabled=False)
        # Qt shows a status bar's widgets again after each passing message, so the notices get a holder.
        self.addWidget(holding(row(notices)), 1)
        self._document = document
        self.doing, self.bar, self.stop = label(), QProgressBar(textVisible=False), button("Cancel", self._press)
        self.bar.setFixedSize(160, 12)
        self.bar.setAccessibleName("Progress")
        self.setFixedHeight(self.stop.sizeHint().height() + 7)
        for widget in (self.doing, self.bar, self.stop):
            self.addPermanentWidget(widget)
        document.changed.connect(self.refresh)
        document.said.connect(lambda text: self.showMessage(text, max(4000, 120 * len(text))))
        document.jobs.changed.connect(self.refresh)
        self.refresh()

    def _press(self) -> None:
        document = self._document
        if jobs := [job for job in document.jobs.running if job.label and not job.cancelled]:
            jobs[-1].cancel()
        elif document.paused:
            document.resume()
        else:
            document.pause()

    def refresh(self) -> None:
        document = self._document
        jobs = [(job.label, job.fraction) for job in document.jobs.running if job.label and not job.cancelled]
        activity = jobs[-1] if jobs else document.activity()
        paused = not activity and document.paused and bool(document.analysis.pending)
        idle = "Cancelled: some results are missing" if paused else ""
        self.doing.setText(f"{activity[0][:60]}…" if activity else idle)
        self.bar.setVisible(bool(activity))
        self.bar.setValue(round(100 * activity[1]) if activity else 0)
        self.stop.setVisible(bool(activity) or paused)
        self.stop.setText("Resume" if paused else "Cancel")
