"""Commands in a program that has no console, as Windows's windowed one has not."""

import io
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout

from fourfold_app.startup import start_qt

LINES_SHOWN = 12


def _show(said: str) -> None:
    start_qt(headless=False)
    from PySide6.QtCore import Qt
    from PySide6.QtWidgets import QMessageBox

    lines = said.splitlines()
    box = QMessageBox(QMessageBox.Icon.Information, "Fourfold", "\n".join(lines[:LINES_SHOWN]))
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setInformativeText("For output in a terminal, use fourfold-cli.")
    box.setDetailedText(said if len(lines) > LINES_SHOWN else "")
    box.exec()


def without_console(command: Callable[[], int]) -> int:
    """Whatever the command prints is shown in a box. One that only writes files shows nothing."""
    printed = io.BytesIO()
    stream = io.TextIOWrapper(printed, "utf-8", write_through=True)
    try:
        with redirect_stdout(stream), redirect_stderr(stream):
            return command()
    finally:
        if said := printed.getvalue().decode().strip():
            _show(said)
