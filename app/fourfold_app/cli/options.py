"""The command line's options."""

import argparse
from collections.abc import Mapping
from pathlib import Path
from typing import NoReturn

from fourfold import InputError, __version__
from fourfold.options import COLUMN_OPTIONS, CURVE_OPTIONS, LAYOUT_OPTIONS, SETTING_OPTIONS, SHAPE_OPTIONS, Option
from fourfold.report.contents import OPTIONAL

CELL_OPTIONS = {
    **{cell: Option("N", "repeat for further tables", True) for cell in ("tp", "fn", "fp", "tn")},
    "name": Option("NAME", "each table's name", True),
    "indeterminate": Option("POSITIVES,NEGATIVES", "results that were neither, once for each table", True),
    "independent": Option("", "tables with the same class sizes are of different subjects"),
    "rows": Option("studies|tests", "the tables are studies of one test, to be pooled, or different tests"),
    "truth-in": Option("rows|columns", "where a matrix in FILE has the truth"),
}
PUBLISHED_OPTIONS = {
    **{figure: Option("PERCENT", "as printed, such as 84%") for figure in ("sensitivity", "specificity")},
    **{f"n-{side}": Option("N", f"the number of {side}s") for side in ("positive", "negative")},
}
PAIRED_OPTIONS = {
    **{
        side: Option("BOTH,A_ONLY,B_ONLY,NEITHER", f"the {side}, by who tested positive")
        for side in ("positives", "negatives")
    },
    "name": Option("NAME", "each test's name", True),
    "any": Option("NAME", "a further test, positive if either is"),
    "all": Option("NAME", "a further test, positive if both are"),
}
CATEGORY_OPTIONS = {"category": Option("NAME:POSITIVES:NEGATIVES", "from least to most suspicious", True)}
CLASS_OPTIONS = {side: Option("NAME", f"the {side} class's name") for side in ("positive", "negative")}
OUTPUT_OPTIONS = {
    "csv": Option("PATH", "CSV report; - is standard output"),
    "json": Option("PATH", "the same figures as JSON"),
    "pdf": Option("PATH", "PDF report"),
    "docx": Option("PATH", "Word report"),
    "html": Option("PATH", "HTML report, in one file"),
    "markdown": Option("PATH", "Markdown report"),
    "complete": Option("", "a document has every metric, plot and table, rather than the main ones"),
    "figure": Option("NAME=PATH", "one figure, such as roc, matrix or flow, as PNG, TIFF, SVG or PDF", True),
    "figure-width": Option("MM", "85 for one column, 180 for two"),
    "dpi": Option("N", "the resolution of a PNG or TIFF (600)"),
    "greyscale": Option("", "draw the figures of --figure without colour"),
    "save": Option("PATH", "project file"),
    **{name: Option("TEXT", f"the report's {name}") for name in ("title", "author", "notes")},
    "paper": Option("A4|Letter", "a document's paper (A4)"),
    "omit": Option("SECTION", f"leave out of a document: {', '.join(OPTIONAL)}", True),
}
_POSITIVE = {"positive": Option("NAME", "the positive class's name, or each label in FILE that is positive", True)}
_CURVES = {"curves": CURVE_OPTIONS | {"thresholds": Option("PATH", "CSV with one row for each cut-off")}}
_SHARED = {"settings": SETTING_OPTIONS, "output (a readable table if none is given)": OUTPUT_OPTIONS}
COMMANDS: dict[str, tuple[str, dict[str, Mapping[str, Option]]]] = {
    "counts": (
        "evaluate 2x2 tables: typed, printed in a FILE, or behind published figures",
        {"counts": CELL_OPTIONS | CLASS_OPTIONS | _POSITIVE, "published figures": PUBLISHED_OPTIONS, **_SHARED},
    ),
    "paired": ("compare two tests on the same subjects", {"counts": PAIRED_OPTIONS | CLASS_OPTIONS, **_SHARED}),
    "ratings": (
        "evaluate a table of ordered categories",
        {"categories": CATEGORY_OPTIONS | CLASS_OPTIONS, **_CURVES, **_SHARED},
    ),
    "report": (
        "evaluate a data file or a saved project",
        {
            "columns": COLUMN_OPTIONS,
            "shape": SHAPE_OPTIONS,
            "layout (found from the file if not given)": LAYOUT_OPTIONS,
            **_CURVES,
            **_SHARED,
        },
    ),
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See {self.prog} --help.")


def options_of(command: str) -> dict[str, Option]:
    return {name: option for options in COMMANDS[command][1].values() for name, option in options.items()}


def parser() -> argparse.ArgumentParser:
    """Every use of an option is collected, so that a second one never silently replaces the first."""
    top = _Parser(
        prog="fourfold",
        description="How good is a binary classifier or diagnostic test?",
        epilog="With no command, or with only a FILE, the window opens.",
    )
    top.add_argument("--version", action="version", version=f"fourfold {__version__}")
    commands = top.add_subparsers(dest="command", required=True)
    for command, (purpose, groups) in COMMANDS.items():
        own = commands.add_parser(command, help=purpose)
        if command == "report":
            own.add_argument("file", type=Path, metavar="FILE", help="a data file or a saved project")
        elif command == "counts":
            own.add_argument(
                "file", type=Path, metavar="FILE", nargs="?", help="a printed matrix or a sheet of studies"
            )
        for title, options in groups.items():
            add = own.add_argument_group(title).add_argument
            for name, option in options.items():
                text = option.help.replace("%", "%%")
                if option.value:
                    add(f"--{name}", dest=name, action="append", metavar=option.value, help=text)
                else:
                    add(f"--{name}", dest=name, action="append_const", const="", help=text)
    check = commands.add_parser(
        "check", help="open the window on each FILE, export it, and close: a test of this installation"
    )
    check.add_argument("files", nargs="*", type=Path, metavar="FILE")
    return top
