"""Regenerates the manual's screenshots from the real window. Needs a display."""

import os
import tempfile
from pathlib import Path

from PySide6.QtGui import QImage

from driver import Driver
from fourfold.samples import WISCONSIN
from fourfold_app.startup import start_qt
from fourfold_app.window.launch import prepare_process
from printed_layouts import LAYOUTS

IMAGES = Path(__file__).parents[1] / "docs" / "images"


def main():
    app = Driver()

    def save(name, widget=app.window):
        app.wait()
        widget.grab().toImage().convertToFormat(QImage.Format.Format_RGB888).save(
            str(IMAGES / f"{name}.png"), quality=0
        )

    app.command("Light")
    app.sample("Four typed counts")
    app.results.page.metrics.grid.setCurrentCell(4, 0)
    save("counts")
    app.command("New")
    app.inputs.counts.paste(LAYOUTS["Stata tabulate"])
    save("paste")
    app.inputs.counts.paste((Path(__file__).parent / "data" / "runs" / "studies.csv").read_text())
    save("studies")
    app.document.saved = app.document.project
    dialog = app.begin_import(WISCONSIN)
    app.pick(dialog.truth.labels.role_box(1), "Positive")
    save("import", app.settled(dialog))
    dialog.reject()
    app.sample()
    app.results.page.metrics.grid.setCurrentCell(1, 0)
    save("overview")
    app.command("Dark")
    app.tab("cutoff")
    save("cutoff")
    app.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["FOURFOLD_HOME"] = folder
        start_qt(headless=False)
        collector = prepare_process()
        main()
