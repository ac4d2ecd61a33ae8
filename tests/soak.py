"""Seeded random use of the window. Run it with a number of actions and a seed for a long soak."""

import os
import random
import sys
import tempfile
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
    QTabBar,
)

from driver import Driver
from fourfold.analysis.analyse import finish
from fourfold.analysis.studies import leading_figures
from fourfold.report.wording import display
from fourfold.samples import SAMPLES
from fourfold_app.design.editors import ProjectEditor
from fourfold_app.plots.plot_view import PlotView
from fourfold_app.widgets.fields import Entry
from fourfold_app.widgets.listing_view import Grid
from fourfold_app.window import exporting
from printed_layouts import LAYOUTS

TEXTS = ("0", "1", "7", "23", "400", "0.5", "90%", "2%", "80-100%", "-3", "x", "", "<b>&")
COMMANDS = (
    "Undo",
    "Undo",
    "Undo",
    "Redo",
    "Save",
    "Export CSV",
    "Export PDF",
    "Export Word",
    "Export HTML",
    "Export JSON",
    "Plan a study",
    "Reload",
    "Join a file",
    "Type a table",
    "Open",
    "Open",
    "New",
    "Settings",
    "Dark",
    "Light",
    *SAMPLES,
)


BLOCKS = ["1 2 3\n4 5 6\n7 8 0", "a\t0\t1\nb\t4\t5\nc\t6\t7", "Study,TP,FN,FP,TN" + "\na,9,1,2,8\nb,7,3,1,9" * 3]


def _files(folder):
    generator, paths = np.random.default_rng(0), [folder / "out.fourfold"]
    for rows in (20, 30_000):
        truth = np.arange(rows) % 2
        columns = (
            truth,
            generator.normal(truth),
            generator.random(rows).round(1),
            generator.integers(0, 2, rows),
            np.arange(rows) % 3,
            np.arange(rows) // 2,
            generator.integers(1, 9, rows) / 2,
        )
        paths += [folder / f"{rows}.csv"] * 2
        np.savetxt(
            paths[-1], np.column_stack(columns), "%g", ",", header="truth,score,prob,pred,site,person,w", comments=""
        )
    return paths


class Soak:
    """`patch` replaces the dialogs that would wait for a person."""

    def __init__(self, seed, folder, patch):
        self.random, files = random.Random(seed), _files(folder)
        buttons = QMessageBox.StandardButton
        patch(exporting, "ask_target", lambda parent, name, suffix: folder / f"out.{suffix}")
        patch(QFileDialog, "getOpenFileName", lambda *_: (str(self.random.choice(files)), ""))
        patch(
            QMessageBox,
            "exec",
            lambda _: self.random.choice([buttons.Save, buttons.Discard, buttons.Discard, buttons.Cancel]),
        )
        self.app = Driver()
        self.checked = 0

    def _any(self, kind):
        within = self.app.dialog() or self.app.window
        usable = [each for each in within.findChildren(kind) if each.isVisible() and each.isEnabled()]
        return self.random.choice(usable) if usable else None

    def act(self):
        app, chance = self.app, self.random
        action = chance.choice(
            ["type"] * 4
            + ["tab"] * 3
            + [
                "pick",
                "pick",
                "click",
                "click",
                "drag",
                "drag",
                "command",
                "command",
                "check",
                "counts",
                "menu",
                "cell",
                "paste",
            ]
        )
        if (dialog := app.dialog()) and chance.random() < 0.5:
            if chance.random() < 0.6:
                app.wait()
            # An import that was already confirmed closes by itself.
            if app.dialog() is dialog:
                confirm = dialog.apply if isinstance(dialog, ProjectEditor) else dialog.accept
                (confirm if chance.random() < 0.8 else dialog.reject)()
        elif action == "type" and (entry := self._any(QLineEdit)):
            app.type(entry, chance.choice(TEXTS))
        elif action == "tab" and (bar := self._any(QTabBar)):
            bar.setCurrentIndex(chance.choice([index for index in range(bar.count()) if bar.isTabVisible(index)]))
        elif action == "pick" and (box := self._any(QComboBox)) and box.count():
            box.setCurrentIndex(chance.randrange(box.count()))
            box.activated.emit(box.currentIndex())
        elif action == "click" and (button := self._any(QAbstractButton)) and button.text() != "Export":
            button.click()
            # A button's own menu would wait for a person.
            if menu := QApplication.activePopupWidget():
                menu.close() if isinstance(menu, QMenu) else None
        elif action == "drag" and (view := self._any(PlotView)):
            app.drag(view, *((chance.random(), chance.random()) for _ in range(3)))
            QTest.keyClick(view.chart, chance.choice([Qt.Key.Key_Right, Qt.Key.Key_Plus, Qt.Key.Key_0]))
        elif action == "command" and not dialog:
            app.command(chance.choice(COMMANDS))
        elif action == "counts" and not dialog and app.inputs.counts.tables.grid.isVisible():
            for cell in app.inputs.counts.tables.grid.cells.values():
                app.type(cell, chance.choice(TEXTS[:5]))
        elif (
            action == "menu"
            and not dialog
            and app.inputs.data.truth.isVisible()
            and app.document.project.design.classifiers
        ):
            owners = app.inputs.data.study, app.inputs.data.classifiers, app.inputs.cutoff
            menu = chance.choice([owner for owner in owners if owner.isVisible()]).menu()
            chance.choice(menu.actions()).trigger()
            menu.close()
        elif action == "cell" and not dialog and (grid := self._any(Grid)) and (model := grid.model()).rowCount():
            model.setData(
                model.index(chance.randrange(model.rowCount()), model.columnCount() - 1), chance.choice(TEXTS)
            )
        elif action == "paste" and not dialog and (entry := self._any(Entry)):
            entry.block_pasted.emit(chance.choice([*LAYOUTS.values(), *BLOCKS]))
        elif action == "check":
            app.wait()
        app.pump()
        self.check()

    def check(self):
        """Whatever is shown undimmed must be what a fresh analysis of the project gives."""
        app, project = self.app, self.app.document.project
        if app.results.headline.isVisible() and not app.results.veil.isVisible():
            if app.document.analysis.pending and project.uses("studies"):
                return
            fresh = leading_figures(finish(project.with_settings(resamples=0)))
            shown = leading_figures(app.document.shown)
            assert [e.result.value for e in shown] == [e.result.value for e in fresh]
            tiles = [tile.value.text() for tile in app.results.headline.tiles if tile.isVisible()]
            assert tiles == [display.parts(e.result, e.style)[0] for e in shown]
            self.checked += 1

    def _start_from_the_sample(self):
        self.app.wait()
        for dialog in self.app.window.findChildren(QDialog):
            dialog.reject()
        self.app.document.saved = self.app.document.project
        self.app.sample()

    def check_at_rest(self):
        """Always makes a check. How many `act` makes depends on how soon the workers end."""
        self.app.wait()
        before = self.checked
        self.check()
        if self.checked == before:
            self._start_from_the_sample()
            self.check()
        assert self.checked > before

    def close_during_work(self):
        self._start_from_the_sample()
        self.app.document.edit(self.app.document.project.with_settings(resamples=100_000))
        self.app.command("Export CSV")
        self.app.close()


def main(actions, seed):
    import gc

    from fourfold_app.main import tune_numpy
    from fourfold_app.startup import start_qt
    from fourfold_app.state.memory import share_one_heap
    from fourfold_app.window.launch import prepare_process

    tune_numpy()
    start_qt(headless=False)
    share_one_heap()
    collector, errors = prepare_process(), []
    sys.excepthook = lambda *error: (errors.append(error), sys.__excepthook__(*error))
    with tempfile.TemporaryDirectory() as folder:
        os.environ["FOURFOLD_HOME"] = folder
        soak = Soak(seed, Path(folder), setattr)
        for done in range(1, actions + 1):
            soak.act()
            if done % (actions // 10) == 0:
                gc.collect()
                widgets = len(QApplication.allWidgets())
                resident = int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 1e6
                print(f"{done} actions, {soak.checked} checks, {len(errors)} errors,", end=" ")
                print(f"{widgets} widgets, {resident:.0f} MB", flush=True)
        soak.close_during_work()
    collector.timer.stop()
    return bool(errors)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), int(sys.argv[2])))
