"""The commands that need no display."""

import io
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from fourfold import InputError
from fourfold.analysis.analyse import finish
from fourfold.analysis.requirements import judged_in_full
from fourfold.atomic_write import Writer, write_files
from fourfold.options import Given, project_from, refuse_repeats, single, with_options
from fourfold.project.project import Project
from fourfold.project.project_file import write_project
from fourfold.project.protection import protect_data, refuse_same
from fourfold.report.contents import OPTIONAL, build_report
from fourfold.report.sections import requirements
from fourfold.report.wording.notices import notices
from fourfold.report.writers.csv_report import csv_bytes, csv_text
from fourfold.report.writers.listings import thresholds, write_listings
from fourfold.report.writers.plain import report_text
from fourfold_app.cli.options import options_of, parser
from fourfold_app.cli.typed import counts_project, paired_project, ratings_project

STANDARD_OUTPUT = Path("-")
TYPED = {"counts": counts_project, "paired": paired_project, "ratings": ratings_project}


def _targets(given: Given) -> dict[str, Path]:
    targets = {name: Path(single(given, name)) for name in ("csv", "thresholds", "pdf", "save") if given.get(name)}
    if len({path.resolve() for path in targets.values()}) < len(targets):
        raise InputError("Two outputs have the same path. Give each its own.")
    if STANDARD_OUTPUT in (targets.get("pdf"), targets.get("save")):
        raise InputError("Only a CSV can go to standard output. Give --pdf and --save a file name.")
    return targets


def _report_options(given: Given) -> dict[str, Any]:
    for name, choices in (("paper", ("A4", "Letter")), ("omit", OPTIONAL)):
        if not set(given.get(name, ())) <= set(choices):
            raise InputError(f"--{name} must be one of: {', '.join(choices)}.")
    found: dict[str, Any] = {
        name: single(given, name) for name in ("title", "author", "notes", "paper") if name in given
    }
    return found | ({"omitted": tuple(given["omit"])} if "omit" in given else {})


def _project(command: str, file: Path | None, given: Given) -> Project:
    if command == "report":
        return project_from(file, given)
    return with_options(TYPED[command](given, file), given)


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
    results = finish(project)
    verdicts = judged_in_full(results)
    for notice in notices(results, ()):
        if notice.option:
            print(f"fourfold: {notice.text} See {notice.option}.", file=sys.stderr)
    listings = [thresholds(c) for c in results.classifiers if c.scored and "thresholds" in targets]
    if "thresholds" in targets and not listings:
        raise InputError("--thresholds needs a column of scores (--score).")
    writers: dict[str, Writer] = {
        "csv": lambda stream: stream.write(csv_bytes(results)),
        "thresholds": lambda stream: write_listings(listings, stream),
        "save": lambda stream: write_project(project, stream),
    }
    if "pdf" in targets:
        from fourfold_app.startup import start_qt

        start_qt(headless=True)
        from fourfold_app.pdf.printout import pdf_bytes

        writers["pdf"] = lambda stream: stream.write(pdf_bytes(build_report(results)))
    write_files({path: writers[name] for name, path in targets.items() if path != STANDARD_OUTPUT})
    if targets.get("thresholds") == STANDARD_OUTPUT:
        write_listings(listings, sys.stdout.buffer, mark=False)
    elif targets.get("csv") == STANDARD_OUTPUT:
        sys.stdout.buffer.write(csv_text(results).encode(errors="replace"))
    elif not targets:
        print(report_text(build_report(results)))
    sys.stdout.flush()
    for verdict in (each for each in verdicts if not each.met):
        print(f"fourfold: {requirements.sentence(results, verdict)}", file=sys.stderr)
    return 0 if all(verdict.met for verdict in verdicts) else 1


def run(arguments: list[str]) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    options = parser().parse_args(arguments)
    if options.command == "check":
        from fourfold_app.startup import start_qt

        start_qt(headless=False)
        from fourfold_app.cli.check import check

        check(options.files)
        return 0
    given = {name: uses for name in options_of(options.command) if (uses := getattr(options, name))}
    return _execute(options.command, getattr(options, "file", None), given)
