"""The headline figures, and the notices under them."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QWidget

from fourfold.classifier import Classifier
from fourfold.report import cutoff, overview, words
from fourfold.report.notices import Notice
from fourfold_app.widgets import ElidedLabel, button, column, label, row

CENTRE = Qt.AlignmentFlag.AlignHCenter
MOST_NOTICES = 2


class Tile(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.name, self.value = ElidedLabel("", CENTRE), ElidedLabel("", CENTRE, bold=True, scale=1.9)
        self.interval, self.remark = (ElidedLabel("", CENTRE, tone="faint", scale=0.92) for _ in range(2))
        self.setLayout(column(self.name, self.value, self.interval, self.remark, spacing=0))


class Headline(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.tiles = [Tile() for _ in range(5)]
        self.setLayout(row(*self.tiles))

    def refresh(self, c: Classifier) -> None:
        entries, level = overview.headline(c), words.percent(c.settings.level)
        remarks = {
            e.key.removesuffix("_corrected"): f"corrected: {words.parts(e.result, e.style)[0]}"
            for e in cutoff.corrected_entries(c)
        }
        if c.scored and c.scored.data_driven and not remarks:
            remarks = dict.fromkeys(overview.rate_keys(c.settings), "cut-off chosen on these data")
        for position, tile in enumerate(self.tiles):
            tile.setVisible(position < len(entries))
        for tile, entry in zip(self.tiles, entries, strict=False):
            value, interval = words.parts(entry.result, entry.style)
            tile.name.setText(entry.name)
            tile.value.setText(value)
            tile.value.setAccessibleName(f"{entry.name} {value}")
            tile.interval.setText(f"{level} CI {interval}" if interval else entry.result.note)
            tile.remark.setText(remarks.get(entry.key, ""))
            tile.remark.setVisible(bool(c.scored))


class _Line(QWidget):
    def __init__(self, act: Callable[[str], object]) -> None:
        super().__init__()
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.Midlight)
        self.remedy = ""
        self.text, self.button = label(wrap=True), button("", lambda: act(self.remedy))
        self.text.setForegroundRole(QPalette.ColorRole.WindowText)
        self.setLayout(layout := row(self.text, self.button, margin=3))
        layout.setContentsMargins(8, 3, 3, 3)
        layout.setStretch(0, 1)


class Notices(QWidget):
    """Shows the first few. `act` is told which remedy was pressed; `summary` asks for the rest."""

    def __init__(self, act: Callable[[str], object]) -> None:
        super().__init__()
        self.lines = [_Line(act) for _ in range(MOST_NOTICES)]
        self.setLayout(column(*self.lines, spacing=2))

    def refresh(self, notices: list[Notice]) -> None:
        self.setVisible(bool(notices))
        for position, line in enumerate(self.lines):
            line.setVisible(position < len(notices))
        for line, notice in zip(self.lines, notices, strict=False):
            more = len(notices) - MOST_NOTICES if line is self.lines[-1] else 0
            line.remedy = "summary" if more > 0 else notice.remedy
            line.text.setText(notice.text if len(notice.text) < 260 else notice.text[:260] + "…")
            line.button.setText(
                {"flip": "Reverse the direction", "rows": "See the rows", "summary": f"{more} more", "": ""}[
                    line.remedy
                ]
            )
            line.button.setVisible(bool(line.remedy))
