"""Short and complete reports, in every format."""

import base64
import io
import json
import re
import subprocess
import sys
import zipfile
from xml.etree import ElementTree

import docx
import pandas as pd
import pypdf
import pytest
from lxml import html
from markdown_it import MarkdownIt
from PySide6.QtCore import QTimer
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

import fourfold
import fourfold_app
from fourfold.report.contents import build_report, with_options
from fourfold.samples import WISCONSIN
from fourfold_app.outputs import FORMATS, at_once
from fourfold_app.pdf.printout import Printout
from fourfold_app.window.dialogs.export import ExportDialog
from fourfold_app.window.main_window import Window
from support import DATA

COHORT = pd.read_csv(DATA / "runs" / "cohort.csv")
NAMES = ["<script>x</script> *a*|[b](c) _d_ `e`", "1. 肿瘤 маркер #7 @you https://x.y " + "w" * 90]


@pytest.fixture(scope="module")
def markers():
    scores = ["mean_radius", "p_logistic", "p_naive_bayes"]
    return fourfold.evaluate(WISCONSIN, truth="diagnosis", positive="malignant", scores=scores, resamples=200)


@pytest.fixture(scope="module")
def hostile():
    table = COHORT.rename(columns=dict(zip("ab", NAMES, strict=True))).assign(sex=COHORT.sex + "\x01&amp;")
    return fourfold.evaluate(table, truth="y", scores=NAMES, group="sex", resamples=0)


def methods_of(results):
    return build_report(results).parts["methods"][1][0].text


def test_three_markers_are_short_with_one_table_side_by_side(qapp, markers):
    report = build_report(markers.results)
    rows = {row.cells[0]: row.cells[1:] for row in report.above[0].rows}
    assert (rows["Cut-off"][0], rows["TP"][0], rows["FP"][0]) == ("≥ 15.05", "161", "11")
    assert rows["Sensitivity (recall)"][0].startswith("161/212, 75.9% (")
    assert len(at_once(Printout(report).lay_out()).pages) <= 3


@pytest.mark.parametrize("complete", [False, True])
def test_pages_are_filled_and_nothing_runs_off_one(qapp, complete):
    options = {"validate": "part=validation", "group": ["sex", "site"], "fold": "fold", "resamples": 0}
    results = fourfold.evaluate(COHORT, truth="y", scores=["a", "b", "c"], **options).results
    printout = at_once(Printout(build_report(with_options(results, complete=complete))).lay_out())
    ends = [max(y + piece.height for y, piece in page) / (printout.size.height() - 124) for page in printout.pages]
    assert max(ends) <= 1 and min(ends[:-1]) > 0.6 and sum(ends[:-1]) / len(ends[:-1]) > 0.85
    assert complete or len(ends) <= 5


@pytest.mark.parametrize("scale", [1000, 10**6, 10**9])
@pytest.mark.parametrize("tests", [1, 4])
def test_no_number_is_broken_across_lines(qapp, command, tmp_path, scale, tests):
    tp, fn, fp, tn = (count * scale + 1 for count in (612, 45, 237, 988))
    counts = [f"--tp={tp}", f"--fn={fn}", f"--fp={fp}", f"--tn={tn}"] * tests
    assert command("counts", *counts, "--independent", f"--pdf={tmp_path / 'out.pdf'}").status == 0
    text = "\n".join(page.extract_text() for page in pypdf.PdfReader(tmp_path / "out.pdf").pages)
    assert re.search(rf"{tp + tn:,}\s*/\s*{tp + fn + fp + tn:,}", text)
    whole = [tp, fn, fp, tn, tp + fn, fp + tn, tp + fp, fn + tn, tp + tn, fp + fn, tp + fn + fp + tn]
    assert set(re.findall(r"\d*(?:,\d+)+", text)) - {"8,000"} <= {f"{count:,}" for count in whole}


def test_references_are_numbered_as_they_are_first_cited():
    results = fourfold.evaluate(COHORT, truth="y", scores=["a", "b"], weight="age", resamples=0).results
    cited = list(dict.fromkeys(map(int, re.findall(r"\[(\d+)]", methods_of(results)))))
    assert len(cited) > 3 and cited == sorted(cited)


def test_the_methods_and_references_cover_only_what_is_shown(markers):
    counts = fourfold.evaluate_counts(tp=7, fn=3, fp=2, tn=11).results
    assert not re.search("Woolf|Fisher|likelihood", methods_of(counts))
    assert "Woolf B." in methods_of(with_options(counts, complete=True))
    clinical = fourfold.evaluate(COHORT, truth="y", scores="a", metrics="clinical", headline="clinical", resamples=0)
    assert "Woolf B." in methods_of(clinical.results) and "Efficiency" not in methods_of(clinical.results)
    assert "Cox DR" in methods_of(markers.results) and not re.search(
        "Vickers|verage precision", methods_of(markers.results)
    )
    assert not re.search("Cox DR|Holm", methods_of(with_options(markers.results, omitted=("probabilities", "compare"))))


def test_word_has_real_tables_captions_headings_and_sharp_figures(qapp, hostile, tmp_path):
    fourfold_app.save_report(hostile, path := tmp_path / "a.docx", title="Étude", author="The lab", paper="Letter")
    document = docx.Document(path)
    styled = [(each.style.name, "".join(each._p.xpath(".//w:t/text()"))) for each in document.paragraphs]
    assert styled[0] == ("Title", "Étude") and ("Heading 1", "Methods") in styled
    assert ("Caption", "Table 1. Metrics side by side") in styled and any(style == "Reference" for style, _ in styled)
    assert [cell.text for cell in document.tables[0].rows[0].cells] == ["", *NAMES]
    assert (document.core_properties.author, round(document.sections[0].page_width.mm)) == ("The lab", 216)
    for shape in document.inline_shapes:
        blob = document.part.related_parts[shape._inline.graphic.graphicData.pic.blipFill.blip.embed].blob
        assert QImage.fromData(blob).width() / shape.width.inches > 299
    assert len(document.inline_shapes) == 2 and b"python-docx" not in zipfile.ZipFile(path).read("docProps/core.xml")


def test_html_is_one_file_in_which_text_stays_text(qapp, hostile, tmp_path):
    fourfold_app.save_report(hostile, path := tmp_path / "a.html", complete=True)
    page = html.parse(path).getroot()
    assert (
        not page.xpath("//script|//link|//a|//iframe|//@href")
        and page.xpath("//thead")[0].xpath(".//th/text()") == NAMES
    )
    pictures = [base64.b64decode(source.removeprefix("data:image/svg+xml;base64,")) for source in page.xpath("//@src")]
    assert len(pictures) > 10 and "肿瘤" in "".join(ElementTree.fromstring(pictures[0]).itertext())


def test_markdown_renders_to_the_same_tables_and_no_markup_of_the_users(hostile, tmp_path):
    fourfold_app.save_report(hostile, path := tmp_path / "a.md", notes="- a list?\n# a heading?\n===")
    page = html.fromstring(MarkdownIt("commonmark").enable("table").render(path.read_text(encoding="utf-8")))
    assert not page.xpath("//script|//a|//em|//li|//p/code") and len(page.xpath("//h1")) == 1
    assert page.xpath("//thead")[0].xpath(".//th/text()") == NAMES


def test_json_is_strict_versioned_and_tells_infinite_from_undefined(command):
    def refuse(constant):
        raise AssertionError(constant)

    def figures(*cells):
        run = command(
            "counts", *(f"--{cell}={n}" for cell, n in zip(("tp", "fn", "fp", "tn"), cells, strict=True)), "--json=-"
        )
        document = json.loads(run.out, parse_constant=refuse)
        assert (document["format"], document["version"]) == ("fourfold-report", 1)
        return {each["key"]: each for each in document["figures"]}

    assert (figures(7, 3, 0, 11)["lr_positive"]["value"], figures(7, 3, 0, 11)["tp"]["value"]) == ("inf", 7)
    undefined = figures(0, 3, 0, 11)["ppv"]
    assert (undefined["value"], undefined["note"]) == (None, "nothing was called positive")


def test_every_format_is_reached_from_the_one_button(app, study, tmp_path):
    app.open(study)
    for form in FORMATS.values():
        app.command(f"Export {form.name}")
        if dialog := app.dialog(ExportDialog):
            dialog.accept()
        app.wait()
        content = (tmp_path / f"out.{form.suffix}").read_bytes()
        if form.suffix == "pdf":
            content = pypdf.PdfReader(io.BytesIO(content)).pages[0].extract_text().encode()
        assert b"0.781" in (
            zipfile.ZipFile(io.BytesIO(content)).read("word/document.xml") if form.suffix == "docx" else content
        )


def test_one_refusal_leaves_every_output_unwritten(qapp, command, tmp_path):
    outputs = f"--docx={tmp_path / 'a.docx'}", f"--html={tmp_path / 'missing' / 'a.html'}"
    assert command("counts", "--tp=7", "--fn=3", "--fp=2", "--tn=11", *outputs).status == 2
    assert not list(tmp_path.glob("*.docx"))


def test_a_notebook_shows_tables_and_the_curve_without_qt(hostile):
    page = html.fromstring(hostile._repr_html_())
    assert page.xpath("//th/text()") == NAMES and len(page.xpath("//polyline")) == 3 and not page.xpath("//script")
    code = "import sys, fourfold; assert '7/10' in fourfold.evaluate_counts(tp=7, fn=3, fp=2, tn=11)._repr_html_()"
    subprocess.run([sys.executable, "-c", f"{code}; assert 'PySide6' not in sys.modules"], check=True)


def test_one_call_opens_the_window_on_the_results_and_returns_when_it_closes(qapp, hostile):
    seen = []

    def look():
        (window,) = (each for each in QApplication.topLevelWidgets() if isinstance(each, Window) and each.isVisible())
        seen.append(window.document.project.frame.names)
        window.close()

    QTimer.singleShot(50, look)
    fourfold_app.show(hostile)
    assert "site" in seen[0]
