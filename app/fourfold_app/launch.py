"""Running the window as a program."""

import gc
import importlib
import signal
import sys
import threading
from pathlib import Path

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from fourfold_app.dialogs.crash import report_exception
from fourfold_app.window import Window


def prepare_process() -> GarbageCollector:
    """Keep the result for as long as the window lives."""
    # The window then waits at most this long for the interpreter each time a worker holds it.
    sys.setswitchinterval(0.0002)
    # What has been imported lives for good, so no collection need walk through it.
    gc.freeze()
    # Collected on a worker thread, a discarded plot would be destroyed there and crash the program.
    return GarbageCollector(interval=1.0)


def run_window(file: str | None) -> int:
    collector = prepare_process()
    sys.excepthook = report_exception
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = Window()
    window.show()

    def settle() -> None:
        # The first finished table needs it; loading it now keeps that keystroke quick.
        threading.Thread(target=importlib.import_module, args=("scipy.special",)).start()
        if not window.files.offer_recovery() and file:
            window.files.open_path(Path(file))

    QTimer.singleShot(50, settle)
    status = QApplication.exec()
    collector.timer.stop()
    return status
