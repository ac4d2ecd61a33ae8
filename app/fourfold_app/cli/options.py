"""The command line's options."""

import argparse
from pathlib import Path
from typing import NoReturn

from fourfold import InputError, __version__
from fourfold.report.contents import OPTIONAL
from fourfold.sample.dataset import DECIMALS, SEPARATORS
from fourfold.stats.curve.auc import AUC_INTERVALS
from fourfold.stats.curve.cutoffs import RULES
from fourfold.stats.table.proportions import PROPORTION_METHODS


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See {self.prog} --help.")


def _shared(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("settings").add_argument
    add("--level", metavar="P", help="confidence level (0.95)")
    add("--interval", choices=PROPORTION_METHODS, help="interval for proportions (wilson)")
    add("--prevalence", metavar="P", help="also give PPV and NPV at this prevalence")
    add("--no-reference", action="store_true", default=None, help="the truth is only a comparator: report agreement")
    add("--specificity-axis", action="store_true", default=None, help="label the ROC plot's x-axis as specificity")
    add = parser.add_argument_group("output (a readable table if none is given)").add_argument
    add("--csv", type=Path, metavar="PATH", help="CSV report; - is standard output")
    add("--pdf", type=Path, metavar="PATH", help="PDF report")
    add("--save", type=Path, metavar="PATH", help="project file")
    for name in ("title", "author", "notes"):
        add(f"--{name}", metavar="TEXT", help=f"the report's {name}")
    add("--paper", choices=("A4", "Letter"), help="the PDF's paper (A4)")
    add(
        "--omit",
        action="append",
        choices=OPTIONAL,
        metavar="SECTION",
        help=f"leave out of the PDF: {', '.join(OPTIONAL)}",
    )


def _curve(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("curves").add_argument
    rules = ", ".join(key + (":TARGET" if r.target else ":RATIO" if r.takes_cost else "") for key, r in RULES.items())
    add("--cutoff", action="append", metavar="X", help=f"a number or a rule ({rules}); once, or once for each score")
    add("--lower", action="append", default=[], metavar="COLUMN", help="low values of this score mean positive")
    add(
        "--not-probability",
        action="append",
        default=[],
        metavar="COLUMN",
        help="scores in 0 to 1 that are not probabilities",
    )
    add("--partial", metavar="RANGE", help="partial AUC, as in specificity:0.8-1")
    add("--auc-interval", choices=AUC_INTERVALS, help="interval for AUC (logit)")
    add("--resamples", metavar="N", help="bootstrap resamples (2000); 0 skips them")
    add("--seed", metavar="N", help="the bootstrap's seed (1)")
    add("--thresholds", type=Path, metavar="PATH", help="CSV with one row for each cut-off")


def _file(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a data file or a saved project")
    add = parser.add_argument_group("columns").add_argument
    for name, meaning in {
        "truth": "the actual class",
        "count": "frequencies",
        "group": "subgroups",
        "positive-column": "the positives' scores, in place of --truth and --score",
        "negative-column": "the negatives' scores",
    }.items():
        add(f"--{name}", default="", metavar="COLUMN", help=meaning)
    for name, (value, meaning) in {
        "score": ("COLUMN", "a classifier's scores"),
        "predicted": ("COLUMN", "a classifier's predicted labels"),
        "positive": ("LABEL", "a label that means positive; COLUMN=LABEL for one column only"),
        "negative": ("LABEL", "a label that means negative"),
        "exclude": ("VALUE", "a label or missing-value code whose rows are left out"),
    }.items():
        add(f"--{name}", action="append", default=[], metavar=value, help=f"{meaning}; repeatable")
    add = parser.add_argument_group("layout (found from the file if not given)").add_argument
    add("--sheet", default="", metavar="NAME")
    add("--encoding", default="", metavar="NAME", help="such as utf-8, utf-16 or cp1252")
    add("--separator", default="", metavar="MARK", help=f"one character, or {', '.join(SEPARATORS)}")
    add("--decimal", default="", metavar="MARK", help=" or ".join(DECIMALS))
    add("--header-row", metavar="N", help="0 if there is no header")
    add("--last-row", metavar="N", help="the last row of data")


def parser() -> argparse.ArgumentParser:
    top = _Parser(
        prog="fourfold",
        description="How good is a binary classifier or diagnostic test?",
        epilog="With no command, or with only a FILE, the window opens.",
    )
    top.add_argument("--version", action="version", version=f"fourfold {__version__}")
    commands = top.add_subparsers(dest="command", required=True)
    counts = commands.add_parser("counts", help="evaluate typed 2x2 tables")
    for cell in ("tp", "fn", "fp", "tn"):
        counts.add_argument(f"--{cell}", action="append", required=True, metavar="N", help="repeat for further tables")
    counts.add_argument("--name", action="append", help="each table's name")
    ratings = commands.add_parser("ratings", help="evaluate a table of ordered categories")
    ratings.add_argument(
        "--category",
        action="append",
        required=True,
        metavar="NAME:POSITIVES:NEGATIVES",
        help="from least to most suspicious",
    )
    for typed in (counts, ratings):
        for side in ("positive", "negative"):
            typed.add_argument(f"--{side}", default=side.capitalize(), metavar="NAME", help=f"the {side} class's name")
    _file(report := commands.add_parser("report", help="evaluate a data file or a saved project"))
    for command in (ratings, report):
        _curve(command)
    for command in (counts, ratings, report):
        _shared(command)
    check = commands.add_parser(
        "check", help="open the window on each FILE, export it, and close: a test of this installation"
    )
    check.add_argument("files", nargs="*", type=Path, metavar="FILE")
    return top
