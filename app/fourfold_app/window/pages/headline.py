"""The headline figures, and the notices under them."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QWidget

from fourfold.analysis import metrics
from fourfold.analysis.classifier import Classifier
from fourfold.analysis.cutoff import corrected_rates
from fourfold.report.wording import display
from fourfold.report.wording.notices import Notice
from fourfold.sentences import percent
from fourfold_app.widgets.controls import ElidedLabel, button, label, show_text
from fourfold_app.widgets.layouts import column, row

CENTRE = Qt.AlignmentFlag.AlignHCenter
LONGEST_NOTICE = 240
REMEDIES = {"flip": "Reverse the direction", "rows": "See the rows"}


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
        self.subject = ElidedLabel(bold=True)
        self.setLayout(column(self.subject, row(*self.tiles), spacing=0))

    def refresh(self, c: Classifier, several: bool) -> None:
        # A file's classifier is named by the drop-down beside its grid.
        show_text(self.subject, f"Results for {c.name}" * (several and not c.column))
        entries, level = metrics.headline(c), percent(c.settings.level)
        remarks = {
            e.key.removesuffix("_corrected"): f"corrected: {display.parts(e.result, e.style)[0]}"
            for e in corrected_rates(c)
        }
        if c.scored and c.scored.data_driven and not remarks:
            remarks = dict.fromkeys(metrics.rate_keys(c.settings), "cut-off chosen on these data")
        for position, tile in enumerate(self.tiles):
            tile.setVisible(position < len(entries))
        for tile, entry in zip(self.tiles, entries, strict=False):
            value, interval = display.parts(entry.result, entry.style)
            tile.name.setText(entry.name)
            tile.value.setText(value)
            tile.value.setAccessibleName(f"{entry.name} {value}")
            tile.interval.setText(f"{level} CI {interval}" if interval else entry.result.note)
            tile.remark.setText(remarks.get(entry.key, ""))
            tile.remark.setVisible(bool(c.scored))


class Notices(QWidget):
    """Shows the first. `act` is told which remedy was pressed, or `summary` to see the rest."""

    def __init__(self, act: Callable[[str], object]) -> None:
        super().__init__()
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.Midlight)
        self._remedy = ""
        self.text = label(wrap=True)
        self.text.setForegroundRole(QPalette.ColorRole.WindowText)
        self.button, self.more = button("", lambda: act(self._remedy)), button("", lambda: act("summary"))
        self.setLayout(layout := row(self.text, self.button, self.more))
        layout.setContentsMargins(8, 3, 3, 3)
        layout.setStretch(0, 1)

    def refresh(self, notices: list[Notice]) -> None:
        self.setVisible(bool(notices))
        if notices:
            text, self._remedy = notices[0].text, notices[0].remedy
            self.text.setText(text if len(text) < LONGEST_NOTICE else text[:LONGEST_NOTICE] + "…")
            self.button.setText(REMEDIES.get(self._remedy, ""))
            self.button.setVisible(bool(self._remedy))
            self.more.setText(f"{len(notices) - 1} more")
            self.more.setVisible(len(notices) > 1)
