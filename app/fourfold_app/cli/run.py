"""The commands that need no display."""

import codecs
import sys
from collections.abc import Collection
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from fourfold import InputError
from fourfold.analysis.analyse import finish
from fourfold.analysis.requirements import judged_in_full
from fourfold.analysis.results import Results
from fourfold.atomic_write import Writer, write_files
from fourfold.options import Given, project_from, refuse_repeats, single, with_options
from fourfold.project.parsing import parse_number
from fourfold.project.project import Project
from fourfold.project.project_file import write_project
from fourfold.project.protection import protect_data, refuse_same
from fourfold.report import contents
from fourfold.report.contents import build_report, checked_options
from fourfold.report.sections import requirements
from fourfold.report.wording.notices import notices
from fourfold.report.writers.listings import thresholds, write_listings
from fourfold.report.writers.plain import report_text
from fourfold_app.cli.options import options_of, parser
from fourfold_app.cli.typed import counts_project, paired_project, ratings_project
from fourfold_app.outputs import FORMATS, PRINT_DPI, figure_bytes, report_bytes
from fourfold_app.startup import give_up_output, start_qt

STANDARD_OUTPUT = Path("-")
TEXTS = ("csv", "thresholds", "json", "markdown")
TYPED = {"counts": counts_project, "paired": paired_project, "ratings": ratings_project}


def _targets(given: Given) -> dict[str, Path]:
    """By option, and for a figure by its use of the option."""
    targets = {name: Path(single(given, name)) for name in (*FORMATS, "thresholds", "save") if given.get(name)}
    for text in given.get("figure", ()):
        if not text.partition("=")[2]:
            raise InputError("Write --figure as in roc=figure.png.")
        targets[text] = Path(text.partition("=")[2])
    if len({path.resolve() for path in targets.values()}) < len(targets):
        raise InputError("Two outputs have the same path. Give each its own.")
    if any(path == STANDARD_OUTPUT and name not in TEXTS for name, path in targets.items()):
        raise InputError("Only CSV, JSON and Markdown can go to standard output. Give the others a file name.")
    return targets


def _report_options(given: Given) -> dict[str, Any]:
    found: dict[str, Any] = {
        name: single(given, name) for name in ("title", "author", "notes", "paper") if name in given
    }
    return checked_options(
        found | {"omit": given.get("omit", ())} | ({"complete": True} if "complete" in given else {})
    )


def _writer(name: str, path: Path, given: Given, results: Results) -> Writer:
    """Whatever can be refused is refused here, before any file is touched."""
    if name == "save":
        return partial(write_project, results.project)
    if name == "thresholds":
        if not (listings := [thresholds(c) for c in results.classifiers if c.scored]):
            raise InputError("--thresholds needs a column of scores (--score).")
        return partial(write_listings, listings, mark=path != STANDARD_OUTPUT)
    if name not in TEXTS:
        start_qt(headless=True)
    if name in FORMATS:
        content = report_bytes(FORMATS[name], results)
    else:
        width, dpi = (parse_number(single(given, own)) if own in given else None for own in ("figure-width", "dpi"))
        content = figure_bytes(
            results, name.partition("=")[0], path, width, PRINT_DPI if dpi is None else dpi, "greyscale" in given
        )
    return lambda stream: stream.write(content.removeprefix(codecs.BOM_UTF8) if path == STANDARD_OUTPUT else content)


def _project(command: str, file: Path | None, given: Given) -> Project:
    if command == "report":
        return project_from(file, given)
    return with_options(TYPED[command](given, file), given)


def _unread(project: Project, outputs: Collection[str]) -> tuple[str, ...]:
    """The sections that are left out, unless some output, requirement or other section may draw on their figures."""
    documents_only = all(name in FORMATS and not FORMATS[name].listed for name in outputs)
    return project.report.omitted if documents_only and not (project.requirements or project.design.validation) else ()


def _execute(command: str, file: Path | None, given: Given) -> int:
    """The exit code."""
    refuse_repeats(given, options_of(command))
    targets, heading = _targets(given), _report_options(given)
    project = _project(command, file, given)
    project = replace(project, report=replace(project.report, **heading))
    for name, path in targets.items():
        protect_data(path, project)
        # Only a project may be saved over the file that it was read from.
        if file and not (name == "save" and command == "report"):
            refuse_same(path, file)
    results = finish(project, skipped=_unread(project, targets))
    verdicts = judged_in_full(results)
    for notice in notices(results, ()):
        if notice.option:
            print(f"fourfold: {notice.text} See {notice.option}.", file=sys.stderr)
    writers = {path: _writer(name, path, given, results) for name, path in targets.items()}
    write_files({path: write for path, write in writers.items() if path != STANDARD_OUTPUT})
    try:
        if STANDARD_OUTPUT in writers:
            writers[STANDARD_OUTPUT](sys.stdout.buffer)
        elif not targets:
            print(report_text(build_report(contents.with_options(results, complete=True))))
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has what it wanted. The requirements still decide the exit code.
        give_up_output()
    for verdict in (each for each in verdicts if not each.met):
        print(f"fourfold: {requirements.sentence(results, verdict)}", file=sys.stderr)
    return 0 if all(verdict.met for verdict in verdicts) else 1


def run(arguments: list[str]) -> int:
    options = parser().parse_args(arguments)
    if options.command == "check":
        start_qt(headless=False)
        from fourfold_app.cli.check import check

        check(options.files)
        return 0
    given = {name: uses for name in options_of(options.command) if (uses := getattr(options, name))}
    return _execute(options.command, getattr(options, "file", None), given)
