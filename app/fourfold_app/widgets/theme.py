"""The look: one small set of colours and sizes, in light and dark, for the window and for plots."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from fourfold.project.look import Tint
from fourfold.report.figure import SERIES, Colour

THEMES = ("System", "Light", "Dark")
RADIUS = 8
PICTURES = Path(__file__).parent / "pictures"


@dataclass(frozen=True)
class Inks:
    """`right` and `wrong` tint the matrix's calls."""

    paper: str
    ink: str
    faint: str
    rule: str
    edge: str
    window: str
    error: str
    notice: str
    good: str
    good_tint: str
    right: str
    wrong: str
    series: tuple[str, ...]
    grey: bool = False

    def colour(self, colour: Colour) -> QColor:
        if isinstance(colour, Tint):
            return self.colour(colour.place) if self.grey else QColor(colour.code)
        if isinstance(colour, int):
            return QColor(self.series[colour % len(self.series)])
        return QColor(
            {"ink": self.ink, "faint": self.faint, "positive": self.series[1], "negative": self.series[0]}[colour]
        )


# fmt: off
LIGHT = Inks(
    paper="#ffffff", ink="#1b1f24", faint="#646c76", rule="#e3e6ea", edge="#c9ced5", window="#f3f4f6",
    error="#b42318", good="#05603a", good_tint="#d9f2e4",
    notice="#fff4d6", right="#e2eff8", wrong="#fdece1",
    series=SERIES,
)
DARK = Inks(
    paper="#22262b", ink="#e8eaed", faint="#a0a8b2", rule="#363b42", edge="#535a64", window="#17191d",
    error="#ff8a80", good="#7fe0b0", good_tint="#1d3d2f",
    notice="#4a3f1e", right="#1f3647", wrong="#463023",
    series=("#56b4e9", "#f5853f", "#2fc79a", "#e59bc4", "#f0e442", "#4a86e8", "#a99cf5", "#e8618c", "#b9b95a",
            "#c4c4c4"),
)
# fmt: on
GREYS = {
    LIGHT: replace(
        LIGHT,
        ink="#000000",
        faint="#777777",
        rule="#e6e6e6",
        series=("#000000", "#595959", "#262626", "#8c8c8c"),
        grey=True,
    ),
    DARK: replace(DARK, series=("#ffffff", "#b3b3b3", "#e0e0e0", "#8c8c8c"), grey=True),
}

# Widgets choose their look through the property `look`.
STYLE = """
QMenuBar, QToolBar, QStatusBar, *[look="side"], QDialog[look="popover"] {{ background: {paper}; }}
QToolBar {{ border: none; border-bottom: 1px solid {rule}; padding: 3px 8px; spacing: 4px; }}
QStatusBar {{ border-top: 1px solid {rule}; }}
QStatusBar::item {{ border: none; }}
QDialog[look="popover"] {{ border: 1px solid {edge}; }}
QSplitter::handle {{ background: transparent; }}
*[look="card"] {{ background: {paper}; border: 1px solid {rule}; border-radius: {radius}px; }}
*[look="question"] {{ background: {notice}; border-radius: {radius}px; }}
*[look="well"] {{ background: {window}; border-radius: {radius}px; }}
*[look="chip"] {{ background: {window}; border-radius: 12px; }}
QLineEdit {{ background: {paper}; border: 1px solid {edge}; border-radius: 5px; padding: 3px 5px; }}
QLineEdit:focus {{ border-color: {accent}; }}
QTableView QLineEdit {{ border-radius: 0; padding: 0 2px; }}
QPushButton {{ background: {paper}; border: 1px solid {edge}; border-radius: 5px; padding: 4px 10px; }}
QPushButton:hover, QToolButton:hover {{ background: {right}; }}
QPushButton:focus, QToolButton:focus {{ border-color: {accent}; }}
QPushButton:default, QToolButton[look="primary"] {{ background: {primary}; border-color: {primary}; color: white; }}
QPushButton:disabled {{ background: {window}; border-color: {rule}; color: {faint}; }}
QPushButton[look="link"] {{ background: transparent; border-color: transparent; color: {accent}; padding: 3px 5px; }}
QPushButton[look="met"], QPushButton[look="missed"] {{ border-color: transparent; border-radius: 10px;
    padding: 2px 10px; font-weight: 600; }}
QPushButton[look="met"] {{ background: {good_tint}; color: {good}; }}
QPushButton[look="missed"] {{ background: {wrong}; color: {error}; }}
QPushButton[look="met"]:focus, QPushButton[look="missed"]:focus,
QPushButton[look="link"]:focus {{ border-color: {accent}; }}
QPushButton[look="link"]:disabled {{ color: {faint}; }}
QToolButton {{ border: 1px solid transparent; border-radius: 5px; padding: 2px; }}
QToolBar QToolButton {{ padding: 4px 8px; }}
QToolButton::menu-indicator {{ image: none; }}
*[look="right"], *[look="wrong"] {{ border: 2px solid transparent; border-radius: {radius}px; padding: 6px 2px 0; }}
*[look="right"], *[look="right"]:disabled {{ background: {right}; }}
*[look="wrong"], *[look="wrong"]:disabled {{ background: {wrong}; }}
*[look="right"]:focus, *[look="wrong"]:focus, QPushButton[look="right"]:hover, QPushButton[look="wrong"]:hover {{
    border-color: {accent}; }}
QPushButton[look="wrong"]:hover {{ background: {wrong}; }}
QPushButton:checked {{ background: {primary}; border-color: {primary}; color: white; }}
QLabel[look="right name"] {{ color: {accent}; }}
QLabel[look="wrong name"] {{ color: {warm}; }}
QLabel[look="right note"] {{ background: {right}; border-radius: 4px; padding: 4px; }}
QLabel[look="wrong note"] {{ background: {wrong}; border-radius: 4px; padding: 4px; }}
*[look="card"] QScrollArea, *[look="card"] QScrollArea > QWidget {{ background: transparent; }}
QTabBar[look="pages"] {{ border-bottom: 1px solid {rule}; }}
QTabBar[look="pages"]::tab {{ color: {faint}; padding: 6px 4px; margin: 0 7px; border-bottom: 2px solid transparent; }}
QTabBar[look="pages"]::tab:selected {{ color: {ink}; border-bottom-color: {accent}; }}
QTabBar[look="segments"] {{ background: {window}; border-radius: {radius}px; }}
QTabBar[look="segments"]::tab {{ color: {faint}; margin: 2px; padding: 4px 10px; border: 1px solid transparent;
    border-radius: 5px; }}
QTabBar[look="segments"]::tab:selected {{ color: {ink}; background: {paper}; border-color: {edge}; }}
QTabBar[look]::tab:selected:focus {{ color: {accent}; }}
QHeaderView::section {{ background: {paper}; color: {faint}; border: none; padding: 3px 4px; }}
QHeaderView::section:horizontal {{ border-bottom: 1px solid {rule}; }}
QHeaderView, QTableCornerButton::section {{ background: {paper}; border: none; }}
QScrollBar {{ background: transparent; width: 10px; height: 10px; }}
QScrollBar::handle {{ background: {edge}; border-radius: 3px; margin: 2px; min-height: 24px; min-width: 24px; }}
QScrollBar::handle:vertical {{ min-width: 0; }}
QScrollBar::handle:horizontal {{ min-height: 0; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
QComboBox {{ background: {paper}; border: 1px solid {edge}; border-radius: 5px; padding: 3px 6px; }}
QComboBox:focus {{ border-color: {accent}; }}
QComboBox::drop-down {{ border: none; width: 22px; }}
QComboBox::down-arrow {{ image: url("{pictures}/caret.svg"); width: 11px; height: 11px; }}
QComboBox QAbstractItemView {{ background: {paper}; border: 1px solid {edge}; selection-background-color: {right}; }}
QListWidget::item {{ padding: 2px 0; }}
QCheckBox::indicator, QListView::indicator, QRadioButton::indicator {{ width: 13px; height: 13px;
    border: 1px solid {faint}; border-radius: 3px; background: {paper}; }}
QRadioButton::indicator {{ border-radius: 7px; }}
QCheckBox::indicator:checked, QListView::indicator:checked, QRadioButton::indicator:checked {{
    border-color: {accent}; background: {primary}; image: url("{pictures}/tick.svg"); }}
QCheckBox:focus, QRadioButton:focus {{ color: {accent}; }}
QToolButton:checked {{ background: {right}; }}
QSlider::groove {{ height: 4px; background: {edge}; border-radius: 2px; }}
QSlider::sub-page {{ background: {accent}; border-radius: 2px; }}
QSlider::handle {{ background: {paper}; border: 2px solid {accent}; width: 12px; margin: -6px 0; border-radius: 8px; }}
QSlider::handle:focus {{ background: {accent}; }}
*[look="side"] QScrollArea, QDialog QScrollArea > QWidget > QWidget {{ background: transparent; }}
QDialog[look="popover"] QScrollArea {{ background: transparent; }}
"""


def current_inks() -> Inks:
    return DARK if QGuiApplication.palette().base().color().lightness() < 128 else LIGHT


def _palette(inks: Inks) -> QPalette:
    palette, role = QPalette(QColor(inks.paper), QColor(inks.window)), QPalette.ColorRole
    texts = (role.Text, role.WindowText, role.ButtonText, role.ToolTipText, role.HighlightedText)
    for colour, roles in (
        (inks.ink, texts),
        (inks.paper, (role.Base, role.ToolTipBase)),
        (inks.window, (role.AlternateBase,)),
        (inks.faint, (role.PlaceholderText,)),
        (inks.error, (role.BrightText,)),
        (inks.notice, (role.Midlight,)),
        (inks.series[0], (role.Link, role.Accent)),
        ("#2a4f69" if inks is DARK else "#d3e8f6", (role.Highlight,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor("#858b93"))
    return palette


def apply_palette(name: str) -> Inks:
    """Enough to build widgets by. Under a style sheet, each is styled again whenever it gets a new parent."""
    system_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    inks = DARK if name == "Dark" or (name == "System" and system_dark) else LIGHT
    if not _application().styleSheet():
        QApplication.setStyle("Fusion")
    QApplication.setPalette(_palette(inks))
    return inks


def _application() -> QApplication:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    return application


def apply_theme(name: str) -> None:
    inks = apply_palette(name)
    style = STYLE.format(
        **asdict(inks),
        accent=inks.series[0],
        warm="#b34700" if inks is LIGHT else inks.series[1],
        primary=LIGHT.series[0],
        radius=RADIUS,
        pictures=PICTURES.as_posix(),
    )
    if style != _application().styleSheet():
        _application().setStyleSheet(style)
