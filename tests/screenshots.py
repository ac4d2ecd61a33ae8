"""Regenerates the manual's screenshots from the real window. Needs a display."""

import os
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from PySide6.QtGui import QImage
from scipy.special import expit

from driver import Driver
from fourfold.options import project_from
from fourfold.project.look import FigureStyle, Look
from fourfold.samples import WISCONSIN
from fourfold_app.startup import start_qt
from fourfold_app.window.launch import prepare_process
from printed_layouts import LAYOUTS

IMAGES = Path(__file__).parents[1] / "docs" / "images"
RUNS = Path(__file__).parent / "data" / "runs"


def _project(table, name, **options):
    path = Path(os.environ["FOURFOLD_HOME"], name)
    table.to_csv(path, index=False)
    return project_from(path, {key: value.split() for key, value in options.items()})


def validated_panel():
    names = {"a": "glucose", "b": "insulin", "c": "BMI", "y": "diabetes", "part": "cohort"}
    table = pd.read_csv(RUNS / "cohort.csv").rename(columns=names)
    markers = {"score": "glucose insulin BMI", "combine": "panel=glucose+insulin+BMI"}
    return replace(_project(table, "simulated.csv", truth="diabetes", validate="cohort=validation", **markers), focus=3)


def rare_positives():
    generator = np.random.default_rng(0)
    truth = generator.random(300_000) < 0.01
    table = pd.DataFrame({"fraud": truth, "model": expit(4 * truth + 1.5 * generator.normal(size=len(truth)) - 7)})
    project = _project(
        table, "simulated.csv", truth="fraud", score="model", cutoff="fpr:0.001", headline="ml", metrics="ml"
    )
    return replace(project.with_settings(ml_names=True), look=Look((FigureStyle("roc", log=True),)))


def main():
    app = Driver()

    def save(name, widget=app.window):
        app.wait()
        widget.grab().toImage().convertToFormat(QImage.Format.Format_RGB888).save(
            str(IMAGES / f"{name}.png"), quality=0
        )

    app.command("Light")
    app.sample("Four typed counts")
    app.results.page.metrics.grid.setCurrentCell(3, 0)
    save("counts")
    app.command("New")
    app.inputs.counts.paste(LAYOUTS["Stata tabulate"])
    save("paste")
    app.inputs.counts.paste((RUNS / "studies.csv").read_text())
    save("studies")
    app.document.saved = app.document.project
    dialog = app.begin_import(WISCONSIN)
    app.pick(dialog.truth.labels.role_box(1), "Positive")
    save("import", app.settled(dialog))
    dialog.reject()
    app.sample()
    app.results.page.metrics.grid.setCurrentCell(1, 0)
    save("overview")
    app.results.page.roc.actions()[1].trigger()
    save("figure", app.dialog())
    app.dialog().close()
    app.command("Dark")
    app.tab("cutoff")
    save("cutoff")
    app.command("Light")
    app.document.load(validated_panel())
    app.wait()
    app.tab("validation")
    save("study")
    app.document.load(rare_positives())
    app.wait()
    save("zoom")
    app.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["FOURFOLD_HOME"] = folder
        start_qt(headless=False)
        collector = prepare_process()
        main()
