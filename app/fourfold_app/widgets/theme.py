"""Colours: the window's palettes, and the inks that plots are drawn in."""

from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from fourfold.report.figure import Colour

THEMES = ("System", "Light", "Dark")


@dataclass(frozen=True)
class Inks:
    """The series start with Okabe and Ito's colour-blind-safe set."""

    paper: str
    ink: str
    faint: str
    rule: str
    window: str
    error: str
    notice: str
    series: tuple[str, ...]

    def colour(self, colour: Colour) -> QColor:
        if isinstance(colour, int):
            return QColor(self.series[colour % len(self.series)])
        return QColor(
            {"ink": self.ink, "faint": self.faint, "positive": self.series[1], "negative": self.series[0]}[colour]
        )


LIGHT = Inks(
    "#ffffff",
    "#1b1f24",
    "#646c76",
    "#e3e6ea",
    "#f3f4f6",
    "#b42318",
    "#fff4d6",
    ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#332288", "#882255", "#999933", "#555555"),
)
DARK = Inks(
    "#1c1f23",
    "#e8eaed",
    "#a0a8b2",
    "#363b42",
    "#282c31",
    "#ff8a80",
    "#4a3f1e",
    ("#56b4e9", "#f5853f", "#2fc79a", "#e59bc4", "#f0e442", "#4a86e8", "#a99cf5", "#e8618c", "#b9b95a", "#c4c4c4"),
)


def current_inks() -> Inks:
    return DARK if QGuiApplication.palette().base().color().lightness() < 128 else LIGHT


def apply_theme(name: str) -> None:
    system_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    inks = DARK if name == "Dark" or (name == "System" and system_dark) else LIGHT
    palette, role = QPalette(QColor(inks.window), QColor(inks.window)), QPalette.ColorRole
    texts = (role.Text, role.WindowText, role.ButtonText, role.ToolTipText)
    for colour, roles in (
        (inks.ink, texts),
        (inks.paper, (role.Base, role.ToolTipBase)),
        (inks.window, (role.AlternateBase,)),
        (inks.faint, (role.PlaceholderText,)),
        (inks.error, (role.BrightText,)),
        (inks.notice, (role.Midlight,)),
        (inks.series[0], (role.Link, role.Accent)),
        (LIGHT.series[0], (role.Highlight,)),
        (LIGHT.paper, (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor("#858b93"))
    if QApplication.style().name() != "fusion":
        QApplication.setStyle("Fusion")
    QApplication.setPalette(palette)
