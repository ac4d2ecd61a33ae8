"""The Python door to what needs Qt: reports, figures and the window."""

import os
from os import PathLike
from pathlib import Path
from typing import Any

from fourfold import Figures, InputError
from fourfold.atomic_write import write_files
from fourfold.project.protection import protect_data
from fourfold.report.contents import checked_options, with_options
from fourfold.sentences import listed
from fourfold_app.outputs import FORMATS, PRINT_DPI, figure_bytes, report_bytes
from fourfold_app.startup import start_qt


def _start_qt() -> None:
    """With the display if there is one, since Qt starts only once and the window may be wanted later."""
    try:
        start_qt(headless=False)
    except InputError:
        start_qt(headless=True)


def _write(figures: Figures, path: Path, content: bytes) -> None:
    protect_data(path, figures.results.project)
    write_files({path: lambda stream: stream.write(content)})


def save_report(figures: Figures, path: str | PathLike[str], **options: Any) -> None:
    """Writes a report in the format of the path's extension: pdf, docx, html, md, csv or json.

    Parameters
    ----------
    figures : Figures
        From `fourfold.evaluate` or `fourfold.evaluate_counts`.
    **options
        ``title``, ``author``, ``notes``, ``paper``, ``complete`` and ``omit``, as on the command line.

    Examples
    --------
    >>> import fourfold, fourfold_app
    >>> fourfold_app.save_report(fourfold.evaluate_counts(tp=7, fn=3, fp=2, tn=11), "report.docx")  # doctest: +SKIP
    """
    by_suffix, path = {f".{form.suffix}": form for form in FORMATS.values()}, Path(path)
    if not (form := by_suffix.get(path.suffix.lower())):
        raise InputError(f"The name of a report must end in {listed(list(by_suffix), 'or')}, not {path.name}.")
    results = with_options(figures.results, **checked_options(options))
    if form.drawn:
        _start_qt()
    _write(figures, path, report_bytes(form, results))


def save_figure(
    figures: Figures,
    name: str,
    path: str | PathLike[str],
    *,
    width: float | None = None,
    dpi: float = PRINT_DPI,
    greyscale: bool = False,
) -> None:
    """Writes one figure, such as "roc", "matrix" or "flow", as PNG, TIFF, SVG or PDF. `width` is in millimetres."""
    _start_qt()
    _write(figures, Path(path), figure_bytes(figures.results, name, Path(path), width, dpi, greyscale))


def show(figures: Figures) -> None:
    """Opens the window on these results, and returns when it is closed."""
    start_qt(headless=False)
    from PySide6.QtGui import QGuiApplication

    from fourfold_app.window.launch import visit_window

    if QGuiApplication.platformName() == "offscreen" and not os.environ.get("QT_QPA_PLATFORM"):
        raise InputError("There is no display for the window.")
    visit_window(figures.results.project)
