"""Projects from counts that are typed as options."""

from fourfold import InputError
from fourfold.limits import MAX_CLASSIFIERS
from fourfold.options import Given, single
from fourfold.project.project import Project
from fourfold.project.typed import MAX_CATEGORIES, Ratings, TypedTable
from fourfold.sample.ratings import rating_sample
from fourfold.stats.table.counts import Counts


def _classes(given: Given) -> tuple[str, str]:
    return single(given, "positive") or "Positive", single(given, "negative") or "Negative"


def counts_project(given: Given) -> Project:
    columns = [given.get(cell, ()) for cell in Counts._fields]
    names = given.get("name") or [f"Test {number + 1}" for number in range(len(columns[0]))]
    if not 0 < len(names) <= MAX_CLASSIFIERS or any(len(column) != len(names) for column in columns):
        raise InputError(f"Give --tp, --fn, --fp, --tn and any --name once for each table, up to {MAX_CLASSIFIERS}.")
    rows = zip(names, *columns, strict=True)
    tables = tuple(TypedTable(name, tuple(cell.strip() or "nothing" for cell in cells)) for name, *cells in rows)
    for table in tables:
        for field, problem in table.read()[1].items():
            raise InputError(f"--{field}: {problem}")
    return Project(tables=tables, classes=_classes(given))


def ratings_project(given: Given) -> Project:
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
