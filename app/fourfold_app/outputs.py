"""The table of report formats. The window, the command line and Python all export through it."""

from collections.abc import Callable, Generator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from fourfold import InputError
from fourfold.analysis.results import Results
from fourfold.report.contents import Report, build_report, named_figure
from fourfold.report.figure import Figure
from fourfold.report.writers.csv_report import csv_bytes
from fourfold.report.writers.json_report import json_bytes
from fourfold.report.writers.markdown import markdown_bytes
from fourfold.report.writers.outline import Numbered, Picture, outline
from fourfold.report.writers.web_page import html_bytes
from fourfold.sentences import listed

Content = Callable[[], bytes]
"""What is left to do once the drawing is done. It may run on any thread."""
Drawing = Generator[float, None, Content]
"""Short steps on Qt's thread, each yielding the fraction done."""

PRINT_DPI = 600
WORD_DPI = 300
FULL_WIDTH_MM, FLAT_WIDTH_MM = 170, 130


def _pictured(kind: str, write: Callable[..., bytes], report: Report) -> Drawing:
    from fourfold_app.plots import images

    figures = [
        (item.number, item.block)
        for item in outline(report)
        if isinstance(item, Numbered) and isinstance(item.block, Figure)
    ]
    drawn = {}
    for number, figure in figures:
        width = images.COLUMN_MM if figure.aspect else FULL_WIDTH_MM if figure.key == "flow" else FLAT_WIDTH_MM
        drawn[number] = images.drawn(figure, kind, images.size_at(figure, width), WORD_DPI), width
        yield number / len(figures)
    return lambda: write(report, {number: Picture(encode(), width) for number, (encode, width) in drawn.items()})


def _word_bytes(*arguments: object) -> bytes:
    # Imported on the worker, since loading it would stall the window.
    from fourfold.report.writers.word import word_bytes

    return word_bytes(*arguments)  # type: ignore[arg-type]


def _pdf(report: Report) -> Drawing:
    from fourfold_app.pdf.printout import Printout

    content = yield from Printout(report).write()
    return lambda: content


@dataclass(frozen=True)
class Format:
    """A document with figures is `drawn`, and one without is `worded`. The others have every figure of the results."""

    name: str
    suffix: str
    drawn: Callable[[Report], Drawing] | None = None
    worded: Callable[[Report], bytes] | None = None
    listed: Callable[[Results], bytes] | None = None


FORMATS = {
    "pdf": Format("PDF", "pdf", drawn=_pdf),
    "docx": Format("Word", "docx", drawn=partial(_pictured, "png", _word_bytes)),
    "html": Format("HTML", "html", drawn=partial(_pictured, "svg", html_bytes)),
    "markdown": Format("Markdown", "md", worded=markdown_bytes),
    "csv": Format("CSV", "csv", listed=csv_bytes),
    "json": Format("JSON", "json", listed=json_bytes),
}


def drawing(form: Format, report: Report) -> Drawing:
    if form.drawn:
        return (yield from form.drawn(report))
    assert form.worded
    return partial(form.worded, report)


def at_once[Value](steps: Generator[float, None, Value]) -> Value:
    while True:
        try:
            next(steps)
        except StopIteration as end:
            value: Value = end.value
            return value


def report_bytes(form: Format, results: Results) -> bytes:
    """Qt must have been started if the format is `drawn`."""
    return form.listed(results) if form.listed else at_once(drawing(form, build_report(results)))()


def figure_bytes(results: Results, key: str, path: Path, width: float | None, dpi: float, greyscale: bool) -> bytes:
    """One figure, in the format of the path's extension. Qt must have been started."""
    from fourfold_app.plots import images

    suffix = path.suffix.lower().lstrip(".")
    if (kind := "tiff" if suffix == "tif" else suffix) not in images.KINDS:
        raise InputError(f"The name of a figure must end in {listed(list(images.KINDS), 'or')}, not {path.name}.")
    figure = named_figure(results, key)
    figure = replace(figure, style=replace(figure.style, greyscale=greyscale or figure.style.greyscale))
    width = images.usual_width(figure) if width is None else width
    for name, value, (low, high) in (("width in mm", width, images.WIDTHS_MM), ("resolution", dpi, images.DPIS)):
        if not low <= value <= high:
            raise InputError(f"A figure's {name} must be from {low} to {high:,}.")
    return images.drawn(figure, kind, images.size_at(figure, width), round(dpi))()
