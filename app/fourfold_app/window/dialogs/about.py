"""The About box."""

import platform
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QLabel, QWidget

from fourfold import __version__
from fourfold.samples import WISCONSIN_CREDIT
from fourfold_app.widgets.controls import Dialog, label
from fourfold_app.widgets.layouts import STRETCH, column, row

ICON = Path(__file__).parents[2] / "icon.svg"
LIBRARIES = ("PySide6_Essentials", "pyqtgraph", "numpy", "scipy", "pyarrow", "python-calamine", "python-docx")


def versions() -> str:
    from importlib.metadata import version

    libraries = ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
    return (
        f"Fourfold {__version__} on {platform.system()} {platform.machine()}, Python "
        f"{platform.python_version()}\n{libraries}"
    )


class AboutDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "About Fourfold")
        picture = QLabel(pixmap=QIcon(str(ICON)).pixmap(72))
        self.text = label(
            f"How good is a binary classifier or diagnostic test?\n\n{versions()}\n\nFourfold is under the "
            "MIT licence and "
            "never uses the network. Qt and PySide are used under the LGPL, version 3.\n\nSample data. "
            f"{WISCONSIN_CREDIT} "
            "CT ratings: Hanley and McNeil (1982), Radiology 143:29-36.",
            wrap=True,
        )
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.text.setFixedWidth(420)
        body = row(column(picture, STRETCH), column(label("Fourfold", bold=True, scale=1.6), self.text), spacing=16)
        self.setLayout(column(body, self.buttons(), margin=16))
