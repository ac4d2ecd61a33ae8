"""`fourfold check`: the real window, taken through every feature, to prove an installation complete."""

import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QSizeF
from PySide6.QtWidgets import QApplication

from fourfold import InputError
from fourfold.atomic_write import write_files
from fourfold.options import with_options
from fourfold.parallel import unwatched
from fourfold.project.design_options import DESIGN_OPTIONS
from fourfold.project.project import Project
from fourfold.project.project_file import write_project
from fourfold.project.typed import Pasted
from fourfold.reading.pasting.entering import with_pasted
from fourfold.reading.source import DataFile
from fourfold.report.contents import main_figure
from fourfold.report.writers.listings import thresholds, write_listings
from fourfold.samples import SAMPLES
from fourfold_app.importer.dialog import ImportDialog
from fourfold_app.outputs import FORMATS
from fourfold_app.plots.images import KINDS, drawn
from fourfold_app.window import exporting
from fourfold_app.window.dialogs.about import AboutDialog
from fourfold_app.window.dialogs.manual import ManualDialog
from fourfold_app.window.dialogs.planner import PlannerDialog
from fourfold_app.window.launch import prepare_process
from fourfold_app.window.main_window import Window

PATIENCE = 120
WISCONSIN_NAME = "Wisconsin breast cancer"
EVERYTHING = {
    "combine": "panel=mean_radius+mean_texture",
    "any": "either=mean_radius+panel",
    "validate": "mean_texture>=19",
    "weight": "mean_fractal_dimension",
    "group": "mean_radius:12,15",
}
STUDIES = "Study,TP,FN,FP,TN\nA,47,9,11,73\nB,26,5,27,54\nC,19,10,2,92\nD,36,3,18,76\nE,30,9,21,95"


def _with_everything(project: Project) -> Project:
    """Weights, validation, groups, combinations, zones, a payoff and a requirement, on the sample of biopsies."""
    assert project.frame
    design = project.design
    for name, text in EVERYTHING.items():
        design = DESIGN_OPTIONS[name].apply(design, text, project.frame)
    given = {
        "rule-out": ["sensitivity:1"],
        "rule-in": ["specificity:1"],
        "payoff": ["0,-5,-1,0"],
        "require": ["auc>0.5"],
    }
    return with_options(project.with_design(design), given)


class _Check:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.errors: list[BaseException] = []
        self.window = Window()
        self.document = self.window.document
        self.window.show()

    def note(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        self.errors.append(error)

    def wait(self, what: str, ready: Callable[[], object] = lambda: True) -> None:
        deadline = time.monotonic() + PATIENCE
        while not self.errors and time.monotonic() < deadline:
            QApplication.processEvents()
            drawing = any(getattr(page, "busy", False) for page in self.window.results.pages.values())
            if not (self.document.jobs.running or self.document.analysis.pending or drawing) and ready():
                return
            time.sleep(0.005)
        raise InputError(
            f"The check failed while {what}: {self.errors[0]!r}" if self.errors else f"The check hung while {what}."
        )

    def open_data(self, path: Path) -> None:
        self.window.files.open_path(path)
        if not (dialog := next((d for d in self.window.findChildren(ImportDialog) if d.isVisible()), None)):
            raise InputError(f"{path} is not a data file.")
        self.wait(f"reading {path.name}", lambda: not dialog.busy)
        if dialog.question.isVisible():
            raise InputError(dialog.question.text.text())
        dialog.accept()

    def exercise(self, name: str) -> None:
        document, results, saved = self.document, self.window.results, self.folder / "work.fourfold"
        self.wait(f"analysing {name}", lambda: document.shown)
        document.edit(document.project.with_settings(prevalence=0.02, interval="jeffreys"))
        if document.project.frame:
            document.rows_wanted.emit("fp")
        for _ in results.shown_tabs():
            results.turn(1)
            self.wait(f"drawing {name}")
        for form in FORMATS.values():
            if form.listed:
                form.listed(exporting.completer(document)(unwatched))
                continue
            (path := self.folder / f"report.{form.suffix}").unlink(missing_ok=True)
            exporting.export_document(document, form, path)
            self.wait(f"exporting {name}", path.exists)
        analysis = document.analysis
        for kind in KINDS:
            drawn(main_figure(analysis, None), kind, QSizeF(100, 100), 96)()
        listings = [thresholds(c) for c in analysis.classifiers if c.scored]
        write_files(
            {
                self.folder / "cut-offs.csv": lambda stream: write_listings(listings, stream),
                saved: lambda stream: write_project(document.project, stream),
            }
        )
        document.mark_saved(document.project, saved, DataFile.at(saved).stamp())
        self.window.files.open_path(saved)
        self.wait(f"reopening {name}", lambda: document.shown)
        print(f"{name}: AUC {document.analysis.classifiers[0].auc.value}")


def check(files: list[Path]) -> None:
    collector = prepare_process()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["FOURFOLD_HOME"] = folder
        run = _Check(Path(folder))
        sys.excepthook = run.note
        try:
            for name in SAMPLES:
                run.window.files.open_sample(name)
                run.exercise(name)
            run.document.load(with_pasted(Project(), Pasted(STUDIES)))
            run.exercise("Pasted studies")
            run.document.load(_with_everything(SAMPLES[WISCONSIN_NAME]()))
            run.exercise("Study design and decisions")
            for path in files:
                run.open_data(path)
                run.exercise(path.name)
            for dialog in (AboutDialog, ManualDialog, PlannerDialog):
                dialog(run.window).close()
            if run.window.windowIcon().pixmap(32).isNull():
                raise InputError("The check failed: the icon cannot be drawn.")
        finally:
            sys.excepthook = sys.__excepthook__
            run.document.saved = run.document.project
            run.window.close()
            collector.timer.stop()
    print("All checks passed.")
