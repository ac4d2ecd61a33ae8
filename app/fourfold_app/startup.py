"""Starting Qt, or saying what this system lacks for it."""

import ctypes
import os
import re
import sys
from contextlib import suppress
from pathlib import Path

from fourfold import InputError

PACKAGES = {"libGL": "libgl1", "libEGL": "libegl1", "libglib-2.0": "libglib2.0-0", "libX11": "libx11-6"}


def _missing_library(error: Exception) -> InputError:
    found = re.search(r"(lib[\w+.-]+?)\.so\.(\d+)", str(error))
    if not found:
        return InputError(f"Qt cannot be loaded: {error}")
    name, version = found.groups()
    hyphen = "-" if name[-1].isdigit() else ""
    package = PACKAGES.get(name, f"{name.lower()}{hyphen}{version}")
    return InputError(f"The system library {found[0]} is missing. On Debian or Ubuntu: sudo apt install {package}")


def _check_display() -> None:
    """Qt would abort the process instead of raising."""
    from PySide6.QtCore import QLibraryInfo

    chosen = os.environ.get("QT_QPA_PLATFORM")
    if sys.platform != "linux" or chosen not in (None, "xcb") or (not chosen and os.environ.get("WAYLAND_DISPLAY")):
        return
    if not os.environ.get("DISPLAY"):
        raise InputError("There is no display for the window. The commands in fourfold --help work without one.")
    ctypes.CDLL(str(Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath), "platforms", "libqxcb.so")))


def start_qt(headless: bool) -> None:
    try:
        from PySide6.QtCore import Qt
        from PySide6.QtGui import QFontDatabase
        from PySide6.QtWidgets import QApplication

        if QApplication.instance():
            return
        if not headless:
            _check_display()
    except (ImportError, OSError) as error:
        raise _missing_library(error) from error
    # Axis ticks in a PDF are misplaced unless its resolution equals the screen's.
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_Use96Dpi)
    # Elsewhere the native platform needs no display, and it is the one that finds the fonts.
    application = QApplication(
        ["fourfold", *(["-platform", "offscreen"] if headless and sys.platform == "linux" else [])]
    )
    application.setOrganizationName("Fourfold")
    application.setApplicationName("Fourfold")
    application.setDesktopFileName("fourfold")
    if not QFontDatabase.families():
        raise InputError("No fonts are installed. On Debian or Ubuntu: sudo apt install fonts-dejavu-core")


def give_up_output() -> None:
    """After a failed write. Else Python tries to flush standard output again at exit, and complains again."""
    with suppress(AttributeError, OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
