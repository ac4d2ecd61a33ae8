"""The PDF, the CSV, images and the clipboard."""

import io
import re
from dataclasses import replace
from xml.etree import ElementTree

import pypdf
import pytest
from PySide6.QtGui import QGuiApplication, QImage

from fourfold.analysis.analyse import finish
from fourfold.project.project import ReportOptions
from fourfold.samples import SAMPLES, WISCONSIN
from fourfold_app.outputs import FORMATS, report_bytes
from fourfold_app.widgets.theme import apply_theme
from fourfold_app.window.dialogs.export import ExportDialog
from fourfold_app.window.dialogs.image import ImageDialog
from support import HOSTILE, project_of


def pages_of(project):
    return pypdf.PdfReader(io.BytesIO(report_bytes(FORMATS["pdf"], finish(project)))).pages


def words(*pages):
    return " ".join(" ".join(page.extract_text() for page in pages).split())


@pytest.mark.parametrize(("paper", "width"), [("A4", 595), ("Letter", 612)])
def test_typed_counts_fit_one_page(qapp, paper, width):
    pages = pages_of(
        replace(SAMPLES["Four typed counts"](), report=ReportOptions("My study", "The lab", "A note", paper))
    )
    assert (len(pages), round(pages[0].mediabox.width)) == (1, width)
    for text in (
        "My study",
        "The lab",
        "A note",
        "found 7 of 10",
        "Actual Positive",
        "Specificity",
        "77.6%",
        "Figure 1.",
        "Page 1 of 1",
        "fourfold counts --tp 7 --fn 3 --fp 2 --tn 11",
    ):
        assert text in words(pages[0])


def test_a_full_report_is_vector_numbered_and_the_same_in_the_dark(qapp):
    project = SAMPLES["Wisconsin breast cancer"]().with_settings(resamples=200, prevalence=0.02)
    project = replace(project, report=ReportOptions(complete=True))
    apply_theme("Dark")
    dark = pages_of(project)
    apply_theme("Light")
    pages = pages_of(project)
    assert [page.get_contents().get_data() for page in pages] == [page.get_contents().get_data() for page in dark]
    assert not any(page.images for page in pages)
    for kind in ("Table", "Figure"):
        numbers = list(dict.fromkeys(map(int, re.findall(rf"{kind} (\d+)\.", words(*pages)))))
        assert numbers == list(range(1, len(numbers) + 1)) and len(numbers) > 10
    assert project.frame.origin.file.sha256 in words(*pages) and str(WISCONSIN.parent) not in words(*pages)


def test_a_users_text_is_printed_as_it_is(qapp):
    long = "w" * 200
    text = words(
        *pages_of(
            project_of(
                f"truth,{HOSTILE},{long}\nда,3,1\nда,1,2\nнет,2,3\nнет,0,0\n", scores=(HOSTILE, long), positive=("да",)
            )
        )
    )
    assert f"{HOSTILE}: AUC 0.750" in text and "нет" in text and long in text.replace(" ", "")


def test_the_export_dialog_previews_and_writes_the_ticked_sections(app, study, tmp_path):
    app.open(study)
    app.command("Export PDF")
    dialog = app.dialog(ExportDialog)
    app.wait(lambda: dialog.printout)
    assert not dialog.picture.pixmap().isNull() and not dialog.sections["compare"].isVisible()
    app.type(dialog.title, "Marker study")
    app.pick(dialog.length, True)
    app.wait(lambda: dialog.sections["ranking"].isVisible())
    app.click(dialog.sections["ranking"])
    dialog.accept()
    app.wait()
    text = words(*pypdf.PdfReader(tmp_path / "out.pdf").pages)
    assert text.startswith("Marker study") and "Scores by class" in text and "Cumulative gain" not in text
    assert "1 row left out" in text


def test_the_window_and_the_command_write_the_same_csv_even_before_resampling_ends(app, study, command, tmp_path):
    app.begin_import(study).accept()
    assert app.document.analysis.pending
    app.command("Export CSV")
    app.wait()
    command("report", study, "--truth", "truth", "--score", "score", "--csv", tmp_path / "command.csv")
    assert (tmp_path / "out.csv").read_bytes() == (tmp_path / "command.csv").read_bytes()


def test_an_export_never_overwrites_its_data_file(app, study, tmp_path):
    data = study.rename(tmp_path / "out.csv")
    app.open(data)
    data.write_text(content := data.read_text() + "z,1,1\n")
    app.command("Export CSV")
    assert "results come from" in app.complaint() and data.read_text() == content


def test_a_plot_saves_in_each_format_at_the_chosen_size(app, tmp_path):
    app.type_counts(7, 2, 3, 11)
    for kind in ("png", "svg", "pdf"):
        app.results.page.roc.actions()[1].trigger()
        dialog = app.dialog(ImageDialog)
        for key, text in {"width": "127", "height": "101.6", "dpi": "200"}.items():
            app.type(dialog.form.entries[key], text)
        app.pick(dialog.kind, kind)
        dialog.accept()
        app.wait()
    assert QImage(str(tmp_path / "out.png")).size().toTuple() == (1000, 800)
    svg = ElementTree.parse(tmp_path / "out.svg").getroot()
    assert svg.get("width") == "127mm" and "Sensitivity" in "".join(svg.itertext())
    assert all(shape.get("vector-effect") == "none" for shape in svg.iterfind(".//{*}polyline"))
    title = next(group for group in svg.iterfind(".//{*}g[@clip-path]") if "Sensitivity" in "".join(group.itertext()))
    (clip,) = svg.find(f".//*[@id='{title.get('clip-path')[5:-1]}']")
    assert clip.get("d").startswith("M-")
    assert round(pypdf.PdfReader(tmp_path / "out.pdf").pages[0].mediabox.width) == 360


def test_plots_tables_and_text_copy(app):
    app.type_counts(7, 2, 3, 11)
    clipboard = QGuiApplication.clipboard()
    app.keys("Ctrl+C", app.results.page.roc.chart)
    assert clipboard.image().width() > 1000
    app.keys("Ctrl+C", app.results.page.metrics.grid)
    assert "Specificity\t11/13\t84.6%\t57.8–95.7\n" in clipboard.text() and "<table" in clipboard.mimeData().html()
    next(view for view in app.tab("summary").views if view.title.text() == "Methods").actions()[0].trigger()
    assert "Wilson method" in clipboard.text()
    clipboard.clear()
