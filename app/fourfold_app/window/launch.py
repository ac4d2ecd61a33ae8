"""Running the window as a program."""

import gc
import importlib
import signal
import sys
from pathlib import Path

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from fourfold.project.project import Project
from fourfold_app.window.dialogs.crash import report_exception
from fourfold_app.window.main_window import Window


def prepare_process() -> GarbageCollector:
    """Keep the result for as long as the window lives."""
    # The window then waits at most this long for the interpreter each time a worker holds it.
    sys.setswitchinterval(0.0002)
    # What has been imported lives for good, so no collection need walk through it.
    gc.freeze()
    # Collected on a worker thread, a discarded plot would be destroyed there and crash the program.
    return GarbageCollector(interval=1.0)


def open_window(file: str | None = None) -> Window:
    window = Window()
    window.show()

    def settle() -> None:
        # The first finished table needs it; loading it now keeps that keystroke quick.
        window.document.jobs.start("", lambda _: importlib.import_module("scipy.special"))
        if not window.files.offer_recovery() and file:
            window.files.open_path(Path(file))

    QTimer.singleShot(50, window, settle)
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


def run_window(file: str | None) -> int:
    collector = prepare_process()
    sys.excepthook = report_exception
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = open_window(file)
    status = QApplication.exec()
    collector.timer.stop()
    window.deleteLater()
    return status
