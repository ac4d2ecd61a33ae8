"""An unexpected exception: log it, show it, and carry on."""

import logging
import traceback
from logging.handlers import RotatingFileHandler
from types import TracebackType

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QPlainTextEdit

from fourfold_app.state.preferences import home
from fourfold_app.widgets.controls import Dialog, button, label
from fourfold_app.widgets.layouts import STRETCH, column, row
from fourfold_app.window.dialogs.about import versions


def _log(details: str) -> str:
    """Where the details went, as a sentence."""
    try:
        handler = RotatingFileHandler(path := home() / "errors.log", maxBytes=500_000, backupCount=1, encoding="utf-8")
    except OSError:
        return ""
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    handler.emit(logging.makeLogRecord({"msg": details}))
    handler.close()
    return f"These details are also in {path}."


class CrashDialog(Dialog):
    def __init__(self, details: str, logged: str) -> None:
        super().__init__(QApplication.activeWindow(), "Unexpected error")
        self.details = QPlainTextEdit(details, readOnly=True)
        self.details.setAccessibleName("Details")
        said = label(
            f"Something went wrong inside Fourfold. Your work is still open, and you can save it. {logged}", wrap=True
        )
        copy = button("Copy details", lambda: QGuiApplication.clipboard().setText(details))
        self.setLayout(column(said, self.details, row(copy, STRETCH, self.buttons()), margin=12))
        self.resize(640, 360)


_open: list[CrashDialog] = []


def report_exception(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    details = f"{versions()}\n{''.join(traceback.format_exception(kind, error, trace))}"
    logged = _log(details)
    # An error in painting or in a timer repeats; one dialog is enough.
    if not _open:
        _open.append(CrashDialog(details, logged))
        _open[0].finished.connect(lambda _: _open.clear())
        _open[0].show()
