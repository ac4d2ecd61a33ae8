"""The commands that need no display."""

import io
import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

from fourfold import InputError
from fourfold.analysis.analyse import finish
from fourfold.atomic_write import Writer, write_files
from fourfold.project import parsing
from fourfold.project.project import Project
from fourfold.project.project_file import is_project, read_project, write_project
from fourfold.project.protection import protect_data
from fourfold.project.typed import MAX_CATEGORIES, Ratings, TypedTable
from fourfold.reading.cells import key
from fourfold.reading.source import DataFile
from fourfold.report.contents import build_report
from fourfold.report.writers.csv_report import csv_bytes, csv_text
from fourfold.report.writers.listings import thresholds, write_listings
from fourfold.report.writers.plain import report_text
from fourfold.sample.dataset import DECIMALS, MAX_CLASSIFIERS, SEPARATORS, Choices, Layout
from fourfold.sentences import quoted
from fourfold_app.cli.options import parser

STANDARD_OUTPUT = Path("-")


def _counts(options: Namespace) -> Project:
    names = options.name or [f"Test {number + 1}" for number in range(len(options.tp))]
    if not len(names) == len(options.tp) == len(options.fn) == len(options.fp) == len(options.tn) <= MAX_CLASSIFIERS:
        raise InputError(f"Give --tp, --fn, --fp, --tn and any --name once for each table, up to {MAX_CLASSIFIERS}.")
    columns = zip(names, options.tp, options.fn, options.fp, options.tn, strict=True)
    tables = tuple(TypedTable(name, tuple(cell.strip() or "nothing" for cell in cells)) for name, *cells in columns)
    for table in tables:
        for field, problem in table.read()[1].items():
            raise InputError(f"--{field}: {problem}")
    return Project(tables=tables, classes=(options.positive, options.negative))


def _ratings(options: Namespace) -> Project:
    rows = [text.rsplit(":", 2) for text in options.category]
    if len(rows) > MAX_CATEGORIES or any(len(row) < 3 for row in rows):
        raise InputError(f"Give up to {MAX_CATEGORIES} categories, each as in --category Doubtful:2:6.")
    ratings = Ratings(tuple((name, positives, negatives) for name, positives, negatives in rows))
    for field, problem in ratings.read()[1].items():
        raise InputError(f"--category {options.category[int(field.split('.')[0])]}: {problem}")
    project = Project("ratings", ratings=ratings, classes=(options.positive, options.negative))
    if not project.data:
        raise InputError("The categories need at least one positive and one negative between them.")
    return project


def _layout(options: Namespace) -> Layout:
    separator = SEPARATORS.get(options.separator, options.separator.replace("\\t", "\t"))
    decimal = DECIMALS.get(options.decimal, options.decimal)
    if len(separator) > 1 or not separator.isascii() or separator in ('"', "\n", "\r"):
        raise InputError(f"--separator must be one plain character, or one of: {', '.join(SEPARATORS)}.")
    if decimal not in ("", *DECIMALS.values()):
        raise InputError(f"--decimal must be {' or '.join(DECIMALS)}.")
    header, last = (
        None if text is None else parsing.parse_count(text) for text in (options.header_row, options.last_row)
    )
    return Layout(options.sheet, options.encoding, separator, decimal, header, last)


def _report(options: Namespace) -> Project:
    file, layout = DataFile.at(options.file), _layout(options)
    pair = options.positive_column, options.negative_column
    labels: dict[str, Any] = {role: tuple(getattr(options, role)) for role in ("positive", "negative", "exclude")}
    columns = options.truth, tuple(options.score), tuple(options.predicted), options.count, options.group
    choices = Choices(*columns, **labels, class_columns=pair if any(pair) else None)
    if is_project(file):
        if (choices, layout) != (Choices(), Layout()):
            raise InputError(
                f"{file.name} is a project, so its columns and layout are already chosen. Drop those options."
            )
        return read_project(file)
    from fourfold.reading.formats import open_table
    from fourfold.sample.importing import build_dataset
    from fourfold.sample.proposal import propose

    table = open_table(file, layout)
    if not any(pair) and not (choices.truth and (choices.scores or choices.predicted)):
        guess = propose(table)
        hints = [
            ("truth", guess.truth),
            *(("score", s) for s in guess.scores),
            *(("predicted", p) for p in guess.predicted),
        ]
        hint = " Perhaps: " + " ".join(f'--{option} "{name}"' for option, name in hints) if guess.truth else ""
        raise InputError(
            f"Name the columns with --truth and --score or --predicted. They are {quoted(table.names, 20)}.{hint}"
        )
    return Project().with_dataset(build_dataset(table, choices))


def _with_columns(project: Project, options: Namespace) -> Project:
    markers = project.data.about.markers if project.data else ()
    scored = {key(marker.name): index for index, marker in enumerate(markers) if not marker.predicted}
    for names, change in ((options.lower, {"lower": True}), (options.not_probability, {"probabilities": False})):
        for name in names:
            if key(name) not in scored:
                known = quoted([markers[index].name for index in scored.values()]) or "none"
                raise InputError(f'"{name}" is not one of the score columns, which are {known}.')
            project = project.with_options(scored[key(name)], **change)
    cutoffs = options.cutoff or []
    if (cutoffs or options.thresholds) and not scored:
        raise InputError("--cutoff and --thresholds need a column of scores (--score).")
    if len(cutoffs) not in (0, 1, len(scored)):
        raise InputError(f"Give --cutoff once, or once for each of the {len(scored)} score columns.")
    for index, text in zip(scored.values(), cutoffs * len(scored), strict=False):
        project = project.with_options(index, cutoff=text)
    return project


def _settings(options: Namespace) -> dict[str, Any]:
    readers: dict[str, Any] = {
        "level": parsing.parse_level,
        "prevalence": parsing.parse_share,
        "partial": parsing.parse_partial,
        "resamples": parsing.parse_resamples,
        "seed": parsing.parse_count,
    } | dict.fromkeys(("interval", "auc_interval", "no_reference", "specificity_axis"), lambda value: value)
    settings = {}
    for name, read in readers.items():
        if (text := getattr(options, name, None)) is not None:
            try:
                settings[name] = read(text)
            except InputError as error:
                raise InputError(f"--{name}: {error}") from error
    return settings


def _targets(options: Namespace) -> dict[str, Path]:
    targets = {name: path for name in ("csv", "thresholds", "pdf", "save") if (path := getattr(options, name, None))}
    if len({path.resolve() for path in targets.values()}) < len(targets):
        raise InputError("Two outputs have the same path. Give each its own.")
    if STANDARD_OUTPUT in (options.pdf, options.save):
        raise InputError("Only a CSV can go to standard output. Give --pdf and --save a file name.")
    return targets


def _execute(options: Namespace) -> None:
    settings, targets = _settings(options), _targets(options)
    for text in getattr(options, "cutoff", None) or ():
        parsing.parse_cutoff(text)
    project = {"counts": _counts, "ratings": _ratings, "report": _report}[options.command](options)
    if options.command != "counts":
        project = _with_columns(project, options)
    heading = {
        name: value for name in ("title", "author", "notes", "paper") if (value := getattr(options, name)) is not None
    }
    printed = replace(project.report, omitted=tuple(options.omit or project.report.omitted), **heading)
    project = replace(project.with_settings(**settings), report=printed)
    source = getattr(options, "file", None)
    from_project = source and is_project(DataFile.at(source))
    for name, path in targets.items():
        if from_project and name != "save":
            protect_data(path, None, source)
        protect_data(path, project.dataset, None if from_project else source)
    results = finish(project)
    listings = [thresholds(c) for c in results.classifiers if c.scored and "thresholds" in targets]
    writers: dict[str, Writer] = {
        "csv": lambda stream: stream.write(csv_bytes(results)),
        "thresholds": lambda stream: write_listings(listings, stream),
        "save": lambda stream: write_project(project, stream),
    }
    if options.pdf:
        from fourfold_app.startup import start_qt

        start_qt(headless=True)
        from fourfold_app.pdf.printout import pdf_bytes

        writers["pdf"] = lambda stream: stream.write(pdf_bytes(build_report(results)))
    write_files({path: writers[name] for name, path in targets.items() if path != STANDARD_OUTPUT})
    if targets.get("thresholds") == STANDARD_OUTPUT:
        write_listings(listings, sys.stdout.buffer, mark=False)
    elif options.csv == STANDARD_OUTPUT:
        sys.stdout.buffer.write(csv_text(results).encode(errors="replace"))
    elif not targets:
        print(report_text(build_report(results)))
    sys.stdout.flush()


def run(arguments: list[str]) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    options = parser().parse_args(arguments)
    if options.command == "check":
        from fourfold_app.startup import start_qt

        start_qt(headless=False)
        from fourfold_app.cli.check import check

        check(options.files)
    else:
        _execute(options)
    return 0
