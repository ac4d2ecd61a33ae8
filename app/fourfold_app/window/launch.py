"""Running the window as a program."""

import gc
import importlib
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from fourfold.project.project import Project
from fourfold_app.state.memory import share_one_heap
from fourfold_app.widgets.shield import shielded
from fourfold_app.window.dialogs.crash import report_exception
from fourfold_app.window.main_window import Window

SETTLING_MS = 50


def prepare_process() -> GarbageCollector:
    """Keep the result for as long as the window lives."""
    # The window then waits at most this long for the interpreter each time a worker holds it.
    sys.setswitchinterval(0.0002)
    # What has been imported lives for good, so no collection need walk through it.
    gc.freeze()
    # Collected on a worker thread, a discarded plot would be destroyed there and crash the program.
    collector = GarbageCollector(interval=1.0)
    collector.threshold = 700, 10, 10
    return collector


class FilesFromFinder(QObject):
    """macOS passes no arguments. It sends the application an event for each file, at the start or later."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window

    @shielded
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QFileOpenEvent):
            return False
        path = Path(event.file())
        QTimer.singleShot(2 * SETTLING_MS, self, lambda: self._window.open_paths([path]))
        return True


def open_window(files: Sequence[str] = ()) -> Window:
    window = Window()
    window.show()
    if sys.platform == "darwin" and (application := QApplication.instance()):
        application.installEventFilter(FilesFromFinder(window))

    def settle() -> None:
        # The first finished table needs it; loading it now keeps that keystroke quick.
        window.document.jobs.start("", lambda _: importlib.import_module("scipy.special"))
        if not window.files.offer_recovery() and files:
            window.open_paths([Path(file) for file in files])

    QTimer.singleShot(SETTLING_MS, window, settle)
    return window


def visit_window(project: Project) -> None:
    """From another program, which gets its own settings back afterwards."""
    interval, collecting = sys.getswitchinterval(), gc.isenabled()
    collector, window, loop = prepare_process(), Window(), QEventLoop()
    window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    window.destroyed.connect(loop.quit)
    window.document.load(project)
    window.show()
    try:
        loop.exec()
    finally:
        collector.timer.stop()
        gc.unfreeze()
        gc.collect()
        sys.setswitchinterval(interval)
        if collecting:
            gc.enable()


def run_window(files: Sequence[str]) -> int:
    share_one_heap()
    collector = prepare_process()
    sys.excepthook = report_exception
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = open_window(files)
    status = QApplication.exec()
    collector.timer.stop()
    window.deleteLater()
    return status
