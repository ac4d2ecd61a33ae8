"""The real window: launch, keystrokes, drags, and the longest stall during slow work. Needs a display."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import median

from data import file_of
from fourfold_app.main import tune_imports
from fourfold_app.outputs import FORMATS

FIRST_PAINT = """
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
while not window.windowHandle().isExposed():
    QApplication.processEvents()
window.repaint()
print(flush=True)
import os; os._exit(0)
"""
LAUNCHES = {
    "Fourfold": "from fourfold_app.main import tune_imports, tune_numpy; tune_numpy(); tune_imports()\n"
    "from fourfold_app.startup import start_qt; start_qt(False)\n"
    "from fourfold_app.window.launch import open_window, prepare_process\n"
    "kept = prepare_process(); window = open_window()",
    "bare pyqtgraph": "import pyqtgraph as pg; app = pg.mkQApp(); window = pg.plot([0, 1]); window.resize(1280, 720)",
}


def launch():
    times = {name: [] for name in LAUNCHES}
    for _ in range(9):
        for name, code in LAUNCHES.items():
            start = time.perf_counter()
            with subprocess.Popen([sys.executable, "-c", code + FIRST_PAINT], stdout=subprocess.PIPE) as process:
                assert process.stdout.readline()
                times[name].append(time.perf_counter() - start)
    own, bare = map(median, times.values())
    print(
        f"Launch: {own:.2f} s against {bare:.2f} s for a bare pyqtgraph window = {own / bare:.2f}x (goal 1.3x at most)"
    )


class Bench:
    def __init__(self):
        from fourfold_app.startup import start_qt

        start_qt(headless=False)
        from PySide6.QtWidgets import QApplication

        from fourfold_app.state.memory import share_one_heap
        from fourfold_app.window.launch import open_window, prepare_process

        share_one_heap()
        self.collector, self.events = prepare_process(), QApplication.processEvents
        self.window = open_window()
        self.document = self.window.document
        self.window.resize(1280, 720)
        self.watch(lambda: None, lambda: self.window.results.pages)

    def watch(self, start, ready=lambda: True):
        """Seconds until all work has ended, and the longest gap in ms between ticks of a 2 ms timer meanwhile."""
        from PySide6.QtCore import QEventLoop, Qt, QTimer

        loop, ticks, document = QEventLoop(), [time.perf_counter()], self.document

        def tick():
            ticks.append(time.perf_counter())
            drawing = any(getattr(page, "busy", False) for page in self.window.results.pages.values())
            if len(ticks) > 10 and not (document.jobs.running or document.analysis.pending or drawing) and ready():
                loop.quit()

        timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer, timeout=tick)
        timer.start()
        QTimer.singleShot(0, start)
        loop.exec()
        timer.stop()
        return ticks[-1] - ticks[0], 1000 * max(b - a for a, b in pairwise(ticks))

    def steps(self, actions):
        """The median ms from an input event until everything that it changed has been painted."""
        times = []
        for action in actions:
            start = time.perf_counter()
            action()
            self.events()
            self.events()
            times.append(1000 * (time.perf_counter() - start))
        return median(times)

    def keystroke(self):
        from PySide6.QtCore import Qt
        from PySide6.QtTest import QTest

        cells = self.window.inputs.counts.tables.grid.cells
        for cell in cells.values():
            QTest.keyClicks(cell, "37")

        def retype(number):
            cell = list(cells.values())[number % 4]
            if len(cell.text()) > 4:
                cell.selectAll()
            QTest.keyClick(cell, Qt.Key(Qt.Key.Key_1 + number * 7 % 9))

        return self.steps(lambda number=number: retype(number) for number in range(200))

    def drag(self, tab="cutoff"):
        from PySide6.QtCore import Qt
        from PySide6.QtTest import QTest

        self.watch(lambda: self.window.results.show_tab(tab))
        chart = self.window.results.page.roc.chart
        probe, area = chart.figure.probe, chart.viewport()
        places = [
            chart.place_of(probe.x[at], probe.y[at]).toPoint() for at in range(0, len(probe.x), len(probe.x) // 120 + 1)
        ]
        QTest.mousePress(area, Qt.MouseButton.LeftButton, pos=places[0])
        step = self.steps(lambda place=place: QTest.mouseMove(area, place) for place in places[1:] + places[-2::-1])
        QTest.mouseRelease(area, Qt.MouseButton.LeftButton, pos=places[len(places) // 2])
        self.document.undo()
        return step

    def zoom(self):
        """In and out again, on the ROC plot."""
        from PySide6.QtCore import Qt
        from PySide6.QtTest import QTest

        self.watch(lambda: self.window.results.show_tab("metrics"))
        view = self.window.results.page.roc
        view.reframe((0, 0.01), (0, 0.5))
        keys = [Qt.Key.Key_Plus, Qt.Key.Key_Minus] * 30
        step = self.steps(partial(QTest.keyClick, view.chart, key) for key in keys)
        view.reset_zoom()
        return step

    def drag_zone(self):
        """The rule-out cut-off, on the plot of the scores."""
        from PySide6.QtCore import Qt
        from PySide6.QtTest import QTest

        self.watch(lambda: self.document.edit(self.document.project.with_options(0, zones=("0.1", "0.8"))))
        self.watch(lambda: self.window.results.show_tab("zones"))
        chart = self.window.results.page.views[1].chart
        places = [chart.place_of(0.1 + at / 1000, 0).toPoint() for at in range(0, 150, 3)]
        QTest.mousePress(chart.viewport(), Qt.MouseButton.LeftButton, pos=places[0])
        step = self.steps(partial(QTest.mouseMove, chart.viewport(), place) for place in places[1:] + places[-2::-1])
        QTest.mouseRelease(chart.viewport(), Qt.MouseButton.LeftButton, pos=places[0])
        self.watch(lambda: self.document.edit(self.document.project.with_options(0, zones=None)))
        return step

    def load(self, path, models=2):
        from fourfold_app.importer.dialog import ImportDialog

        def dialog():
            return self.window.findChildren(ImportDialog)[-1]

        def confirm():
            draft = dialog().draft
            draft.redesign(replace(draft.project.design, scores=tuple(f"model_{m}" for m in range(models))))
            dialog().accept()

        self.document.saved = self.document.project
        before = self.document.project.frame
        opening = self.watch(lambda: self.window.files.open_path(path), lambda: not dialog().busy)
        analysing = self.watch(confirm, lambda: self.document.project.frame is not before)
        return opening[0] + analysing[0], max(opening[1], analysing[1])

    def redesign(self, option, text):
        """Seconds until the edit's figures are on show, then until every slow result is in, and the longest stall."""
        from fourfold.project.design_options import DESIGN_OPTIONS

        document, start, shown = self.document, time.perf_counter(), []

        def note():
            results = document.analysis
            if results.classifiers and len(results.focus.groups) == len(document.project.design.groupings):
                shown.append(time.perf_counter() - start)

        document.changed.connect(note)
        design = DESIGN_OPTIONS[option].apply(document.project.design, text, document.project.frame)
        seconds, stall = self.watch(lambda: document.redesign(design))
        document.changed.disconnect(note)
        return shown[0], seconds, stall

    def scroll(self):
        """The Data tab, by the wheel's three rows and by leaps."""
        self.watch(lambda: self.window.results.show_tab("data"), lambda: not self.window.results.page.busy)
        self.watch(lambda: None)
        bar = self.window.results.page.grid.verticalScrollBar()
        return [
            self.steps(lambda at=at, step=step: bar.setValue(at * step) for at in range(200))
            for step in (3, bar.maximum() // 200)
        ]

    def tabs(self):
        return [self.watch(lambda: self.window.results.turn(1)) for _ in self.window.results.shown_tabs()]

    def outputs(self, folder):
        from fourfold_app.window import exporting

        document, files = self.document, self.window.files
        exporting.ask_target = lambda parent, name, suffix: folder / f"output.{suffix}"
        yield "Save", self.watch(files.save)
        yield "Export CSV", self.watch(lambda: exporting.export_figures(self.window, document, FORMATS["csv"]))
        for form in (FORMATS["pdf"], FORMATS["docx"]):
            path = folder / f"output.{form.suffix}"
            yield f"Export {form.name}", self.watch(partial(exporting.export_document, document, form, path))
        yield "Reopen the project", self.watch(lambda: files.open_path(folder / "output.fourfold"))

    def close(self):
        self.document.saved = self.document.project
        self.window.close()


def main():
    tune_imports()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["FOURFOLD_HOME"] = folder
        launch()
        path, bench = file_of(10_000_000), Bench()
        print("Load and analyse 10 million rows: {:.1f} s, longest stall {:.0f} ms (goal 50)".format(*bench.load(path)))
        print(f"Drag step: {bench.drag():.1f} ms on Cut-off, {bench.drag('metrics'):.1f} ms on Overview (goal 16)")
        print(f"Zoom step: {bench.zoom():.1f} ms; dragging a zone's cut-off: {bench.drag_zone():.1f} ms (goal 16)")
        for option, text in (("where", "model_1>0.1"), ("group", "model_0:0.2,0.4"), ("where", "id>=1000")):
            print(
                "--{} {}: shown in {:.2f} s, complete in {:.1f} s, stall {:.0f} ms".format(
                    option, text, *bench.redesign(option, text)
                )
            )
        print("Scrolling the Data tab: {:.1f} ms by the wheel, {:.1f} ms by leaps (goal 16)".format(*bench.scroll()))
        seconds, stall = bench.watch(lambda: bench.document.rows_wanted.emit("fp"))
        print(f"The false positives, worst first: {seconds:.1f} s, stall {stall:.0f} ms")
        print(f"Visit every tab: longest stall {max(stall for _, stall in bench.tabs()):.0f} ms")
        for job, (seconds, stall) in bench.outputs(Path(folder)):
            print(f"{job}: {seconds:.1f} s, longest stall {stall:.0f} ms (goal 50)")
        bench.document.saved = bench.document.project
        bench.window.files.new()
        print(f"Keystroke: {bench.keystroke():.1f} ms (goal 16)")
        bench.close()
