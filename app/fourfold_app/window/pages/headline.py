"""The headline figures, and the notices in the status bar."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from fourfold.analysis import metrics, studies
from fourfold.analysis.classifier import Classifier
from fourfold.analysis.cutoff import corrected_rates
from fourfold.analysis.requirements import Verdict
from fourfold.analysis.results import Results
from fourfold.analysis.terms import METRICS
from fourfold.report.sections import requirements
from fourfold.report.sections.studies import noun
from fourfold.report.wording import display
from fourfold.report.wording.notices import Notice
from fourfold.report.wording.summary import subject_line
from fourfold.sentences import percent
from fourfold.stats.result import Result
from fourfold_app.widgets.controls import ElidedLabel, change_look, link, looking, tooltip
from fourfold_app.widgets.icons import icon
from fourfold_app.widgets.layouts import column, row
from fourfold_app.widgets.shield import shielded
from fourfold_app.widgets.theme import current_inks

SHORT_NAMES = {
    METRICS[key].name: short
    for key, short in {"ppv": "PPV", "npv": "NPV", "lr_positive": "LR+", "lr_negative": "LR−"}.items()
}
REMEDIES = {"flip": "Reverse the direction", "rows": "See the rows"}


class _Gauge(QWidget):
    """A figure and its interval on a track from 0 to 1."""

    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(11)
        self._result: Result | None = None

    def show_result(self, result: Result | None) -> None:
        self._result = result
        self.update()

    @shielded
    def paintEvent(self, event: QPaintEvent) -> None:
        inks, result = current_inks(), self._result
        if not result:
            return
        reach = QColor(inks.series[0])
        reach.setAlphaF(0.45)
        strokes = (
            (0, 1, QColor(inks.rule), 4),
            (result.lower, result.upper, reach, 4),
            (result.value, result.value, QColor(inks.series[0]), 8),
        )
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for start, end, colour, width in strokes:
                if start is not None and end is not None:
                    left, right = (4 + max(share, 0) * (self.width() - 8) for share in (start, end))
                    painter.setPen(QPen(colour, width, c=Qt.PenCapStyle.RoundCap))
                    painter.drawLine(QPointF(left, 6), QPointF(right + 0.01, 6))


class Tile(QFrame):
    def __init__(self) -> None:
        super().__init__()
        looking(self, "card")
        self.name, self.value = ElidedLabel(tone="faint"), ElidedLabel(bold=True, scale=1.9)
        self.interval, self.remark = ElidedLabel(tone="faint", scale=0.88), ElidedLabel(tone="faint", scale=0.88)
        self.gauge = _Gauge()
        self.setLayout(layout := column(self.name, self.value, self.interval, self.remark, self.gauge, spacing=0))
        layout.setContentsMargins(12, 6, 12, 6)


def _remarks(c: Classifier) -> dict[str, str]:
    corrected = {m.key.removesuffix("_corrected"): display.parts(m.result, m.style)[0] for m in corrected_rates(c)}
    if not corrected and c.scored and c.scored.data_driven:
        return dict.fromkeys(metrics.rate_keys(c.settings), "cut-off chosen on these data")
    return {key: f"corrected: {text}" for key, text in corrected.items()}


def _verdict_line(verdicts: list[Verdict]) -> tuple[str, str]:
    """The words and the look of the badge."""
    outcomes = list(map(requirements.outcome, verdicts))
    if "…" in outcomes:
        return "Requirements…", "link"
    if missed := sum(not each.met for each in verdicts):
        return (
            f"{missed} of {len(verdicts)} requirements not met" if len(verdicts) > 1 else "Requirement not met"
        ), "missed"
    return (f"All {len(verdicts)} requirements met" if len(verdicts) > 1 else "Requirement met"), "met"


class Headline(QWidget):
    def __init__(self, show_verdicts: Callable[[], object]) -> None:
        super().__init__()
        self.tiles = [Tile() for _ in range(5)]
        self.subject = ElidedLabel(tone="faint")
        self.badge = link("", show_verdicts)
        top = row(self.subject, self.badge)
        top.setStretch(0, 1)
        top.addStrut(self.badge.sizeHint().height())
        self.setLayout(layout := column(top, row(*self.tiles, spacing=8), spacing=4))
        layout.setContentsMargins(6, 0, 6, 0)

    def _show_verdicts(self, results: Results, verdicts: list[Verdict]) -> None:
        self.badge.setVisible(bool(verdicts))
        if verdicts:
            text, look = _verdict_line(verdicts)
            self.badge.setText(text)
            self.badge.setToolTip(tooltip("\n".join(requirements.sentence(results, each) for each in verdicts[:20])))
            change_look(self.badge, look)

    def refresh(self, results: Results, verdicts: list[Verdict]) -> None:
        c = results.focus
        self._show_verdicts(results, verdicts)
        self.subject.setText(f"Pooled over {noun(results)}" if results.pooling else subject_line(results, c))
        measures, level, remarks = studies.leading_figures(results), percent(c.settings.level), _remarks(c)
        for position, tile in enumerate(self.tiles):
            tile.setVisible(position < len(measures))
        for tile, measure in zip(self.tiles, measures, strict=False):
            value, interval = display.parts(measure.result, measure.style)
            tile.name.setText(SHORT_NAMES.get(measure.name, measure.name))
            tile.value.setText(value)
            tile.value.setAccessibleName(f"{measure.name} {value}")
            tile.interval.setText(f"{level} CI {interval}" if interval else measure.result.note)
            tile.remark.setText(remarks.get(measure.key, ""))
            tile.remark.setVisible(results.has_curves and not results.development)
            tile.gauge.show_result(None if measure.style == "ratio" else measure.result)


class Notices(QFrame):
    """Shows the first. `act` is told which remedy was pressed, or `summary` to read them all."""

    def __init__(self, act: Callable[[str], object]) -> None:
        super().__init__()
        looking(self, "question")
        self.sign = QLabel(pixmap=icon("info").pixmap(15))
        self._remedy = ""
        self.text = ElidedLabel()
        self.text.elision = Qt.TextElideMode.ElideRight
        self.button, self.more = link("", lambda: act(self._remedy)), link("", lambda: act("summary"))
        self.setLayout(layout := row(self.sign, self.text, self.button, self.more))
        layout.setContentsMargins(10, 0, 4, 0)
        layout.setStretch(1, 1)

    def refresh(self, notices: list[Notice]) -> None:
        self.setVisible(bool(notices))
        if notices:
            self._remedy = notices[0].remedy
            self.text.setText(notices[0].text)
            self.button.setText(REMEDIES.get(self._remedy, ""))
            self.button.setVisible(bool(self._remedy))
            self.more.setText(f"{len(notices) - 1} more")
            self.more.setVisible(len(notices) > 1)
