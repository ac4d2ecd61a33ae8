"""Projects from counts that are typed as options."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from fourfold import InputError
from fourfold.limits import MAX_CLASSIFIERS, MAX_STUDIES
from fourfold.options import Given, single
from fourfold.project.design import Joining
from fourfold.project.project import Project
from fourfold.project.typed import INDETERMINATE, MAX_CATEGORIES, PairedTests, Pasted, Ratings, Studies, TypedTable
from fourfold.reading.pasting.entering import review_of, with_pasted
from fourfold.reading.source import DataFile
from fourfold.sample.ratings import rating_sample
from fourfold.stats.table.counts import Counts

PUBLISHED = ("sensitivity", "n-positive", "n-negative", "specificity")
OPTION_OF = {"n": "n-positive", "m": "n-negative", **dict.fromkeys(INDETERMINATE, "indeterminate")}


def _classes(given: Given) -> tuple[str, str]:
    return single(given, "positive") or "Positive", single(given, "negative") or "Negative"


def _one_of(given: Given, name: str, *values: str) -> Any:
    if (value := single(given, name)) not in ("", *values):
        raise InputError(f"--{name} must be {' or '.join(values)}.")
    return value


def _listed(option: str, text: str, count: int) -> tuple[str, ...]:
    cells = tuple(cell.strip() or "nothing" for cell in text.split(","))
    if len(cells) != count:
        raise InputError(f"--{option} takes {count} counts, parted by commas and with no thousands marks.")
    return cells


def _typed_tables(given: Given) -> tuple[TypedTable, ...]:
    published = any(map(given.get, PUBLISHED))
    options, most = PUBLISHED if published else Counts._fields, MAX_STUDIES if given.get("rows") else MAX_CLASSIFIERS
    columns = [given.get(option, ()) for option in options]
    if published and (not all(columns) or any(map(given.get, Counts._fields))):
        raise InputError("Give --sensitivity, --specificity, --n-positive and --n-negative, and no counts beside them.")
    names = given.get("name") or [f"Test {number + 1}" for number in range(len(columns[0]))]
    if not 0 < len(names) <= most or any(len(column) != len(names) for column in columns):
        raise InputError(f"Give --tp, --fn, --fp, --tn and any --name once for each table, up to {most}.")
    return tuple(
        TypedTable(name, tuple(cell.strip() or "nothing" for cell in cells), "published" if published else "counts")
        for name, *cells in zip(names, *columns, strict=True)
    )


def _of_file(path: Path, given: Given) -> Project:
    from fourfold.reading.pasting.files import text_of

    if any(map(given.get, (*Counts._fields, *PUBLISHED))):
        raise InputError("Give the counts in a file or as options, not both.")
    text, truth_in = text_of(DataFile.at(path)), _one_of(given, "truth-in", "rows", "columns")
    project = Project(tables=(TypedTable(single(given, "name") or TypedTable().name),))
    project = with_pasted(project, Pasted(text, truth_in, tuple(given.get("positive", ()))))
    if (review := review_of(project)) and (question := review.question()):
        raise question
    return project


def _with_indeterminate(project: Project, texts: Sequence[str]) -> Project:
    if len(texts) != len(project.tables) or project.kind != "tables":
        raise InputError("Give --indeterminate once for each table, and not for a sheet of studies.")
    pairs = (_listed("indeterminate", text, 2) for text in texts)
    return replace(
        project,
        tables=tuple(replace(table, indeterminate=(a, b)) for table, (a, b) in zip(project.tables, pairs, strict=True)),
    )


def counts_project(given: Given, path: Path | None) -> Project:
    if not path and (given.get("truth-in") or len(given.get("positive", ())) > 1):
        raise InputError("--truth-in, and a second --positive, need a FILE with a matrix.")
    project = _of_file(path, given) if path else Project(tables=_typed_tables(given), classes=_classes(given))
    if rows_are := _one_of(given, "rows", "studies", "tests"):
        rows = project.studies.rows or project.tables
        project = replace(project, kind="studies", tables=Project().tables, studies=Studies(rows, rows_are))
    if given.get("indeterminate"):
        project = _with_indeterminate(project, given["indeterminate"])
    for table in (*project.tables, *project.studies.rows):
        blank = {field: "It is blank." for field, text in zip(table.fields, table.cells, strict=True) if not text}
        for field, problem in (table.read()[1] | (blank if any(table.cells) else {})).items():
            where = f"{table.name or 'A row'}, {field.upper()}" if path else f"--{OPTION_OF.get(field, field)}"
            raise InputError(f"{where}: {problem}")
    return replace(project, independent=bool(given.get("independent")))


def paired_project(given: Given, path: Path | None) -> Project:
    cells = [cell for side in ("positives", "negatives") for cell in _listed(side, single(given, side), 4)]
    if len(names := given.get("name") or PairedTests().names) != 2:
        raise InputError("Give --name once for each of the two tests.")
    # As for a file, the name may go on to list the tests, but here there are only these two.
    joint = (
        (single(given, kind.value).partition("=")[0], kind)
        for kind in (Joining.ANY, Joining.ALL)
        if given.get(kind.value)
    )
    paired = PairedTests((names[0], names[1]), tuple(cells), tuple(joint))
    for position, problem in paired.read()[1].items():
        raise InputError(f"--{'positives' if int(position) < 4 else 'negatives'}: {problem}")
    return Project(kind="paired", paired=paired, classes=_classes(given))


def ratings_project(given: Given, path: Path | None) -> Project:
    texts = given.get("category", ())
    rows = [text.rsplit(":", 2) for text in texts]
    if not 0 < len(rows) <= MAX_CATEGORIES or any(len(row) < 3 for row in rows):
        raise InputError(f"Give up to {MAX_CATEGORIES} categories, each as in --category Doubtful:2:6.")
    ratings = Ratings(tuple((name, positives, negatives) for name, positives, negatives in rows))
    for field, problem in ratings.read()[1].items():
        raise InputError(f"--category {texts[int(field.split('.')[0])]}: {problem}")
    if not rating_sample(ratings, _classes(given)):
        raise InputError("The categories need at least one positive and one negative between them.")
    return Project("ratings", ratings=ratings, classes=_classes(given))
