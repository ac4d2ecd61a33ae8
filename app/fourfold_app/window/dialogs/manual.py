"""The user's part of the manual, offline."""

from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextDocument
from PySide6.QtWidgets import QListWidget, QTextBrowser, QWidget

from fourfold_app.widgets.controls import Dialog
from fourfold_app.widgets.layouts import column, row
from fourfold_app.widgets.shield import shielded

PAGES = {
    "window.md": "The window",
    "counts.md": "Counts and published results",
    "study.md": "A diagnostic study",
    "models.md": "A model's predictions",
    "reports.md": "Figures and reports",
    "data-files.md": "Data files",
    "methods.md": "Metrics and methods",
    "coverage.md": "Coverage",
    "command-line.md": "Command line and Python",
}
PICTURE_WIDTH = 680


def manual_folder() -> Path:
    """Installed copies carry the pages inside the package; a checkout has them in docs."""
    package = Path(__file__).parents[2]
    return package / "manual" if (package / "manual").is_dir() else package.parents[1] / "docs"


class _Browser(QTextBrowser):
    @shielded
    def loadResource(self, kind: int, name: QUrl | str) -> object:
        if kind != QTextDocument.ResourceType.ImageResource:
            return super().loadResource(kind, name)
        ratio = self.devicePixelRatioF()
        image = QImage(str(manual_folder() / QUrl(name).path()))
        image = image.scaledToWidth(
            round(min(image.width(), PICTURE_WIDTH) * ratio), Qt.TransformationMode.SmoothTransformation
        )
        image.setDevicePixelRatio(ratio)
        return image


class ManualDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Fourfold manual")
        self.contents, self.browser = QListWidget(), _Browser(openLinks=False)
        self.contents.setAccessibleName("Pages")
        self.contents.addItems(list(PAGES.values()))
        self.contents.setFixedWidth(220)
        self.contents.currentRowChanged.connect(lambda at: self._show(list(PAGES)[at]))
        self.browser.anchorClicked.connect(self._follow)
        self.browser.document().setDocumentMargin(14)
        self.setLayout(column(row(self.contents, self.browser), self.buttons(), margin=8))
        self.contents.setCurrentRow(0)
        self.resize(960, 640)

    def _show(self, page: str) -> None:
        self.browser.setMarkdown((manual_folder() / page).read_text(encoding="utf-8"))

    def _follow(self, link: QUrl) -> None:
        if link.path() in PAGES:
            self.contents.setCurrentRow(list(PAGES).index(link.path()))
