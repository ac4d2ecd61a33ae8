"""The results of typed counts: separate tables, two tests on the same subjects, or several studies."""

from collections.abc import Sequence

import numpy as np

from fourfold.analysis.cache import Requests, Store
from fourfold.analysis.classifier import Classifier
from fourfold.analysis.results import Results
from fourfold.project.project import Project
from fourfold.project.typed import TypedTable
from fourfold.reading.pasting.entering import review_of
from fourfold.sentences import distinct
from fourfold.stats.curve.comparison import agreements
from fourfold.stats.table.pooling import pool


def unfinished(project: Project) -> Results:
    """With the question that a paste leaves open, if there is one."""
    review = review_of(project)
    return Results(project, problem=review.question() if review else None)


def _finished(
    project: Project, tables: Sequence[TypedTable], names: list[str], colours: bool
) -> tuple[Classifier, ...]:
    return tuple(
        Classifier(
            index,
            name,
            counts,
            project.settings,
            None,
            project.look.colour(name, index * colours),
            table.indeterminate_counts(),
        )
        for index, (name, table) in enumerate(zip(distinct(names), tables, strict=True))
        if (counts := table.counts())
    )


def _of_tables(project: Project) -> Results:
    """The finished tables, provided that the one in focus is among them."""
    if not project.tables[project.current].counts():
        return unfinished(project)
    return Results(project, _finished(project, project.tables, project.typed_names, colours=True))


def _of_pair(project: Project) -> Results:
    counts, overlaps = project.paired.counts(), project.paired.overlaps()
    if not counts or not overlaps:
        return Results(project)
    names = project.typed_names
    tests = tuple(
        Classifier(at, names[at], own, project.settings, colour=project.look.colour(names[at], at))
        for at, own in enumerate(counts)
    )
    calls, everyone = np.array(project.paired.calls), [np.ones(4, bool)] * len(tests)
    return Results(
        project, tests, overlaps=tuple(agreements(list(calls), everyone, np.array(side, float)) for side in overlaps)
    )


def _of_studies(project: Project, store: Store) -> Results:
    studies = project.studies
    rows = _finished(project, studies.rows, list(map(studies.name_of, range(len(studies.rows)))), colours=False)
    if not rows or studies.rows_are != "studies":
        return Results(project, rows)
    tables = tuple(row.counts for row in rows)
    requests = Requests(store.shelf("studies", tables), inline=False)
    pooled = requests.get(("pooled",), "estimating", lambda _: pool(tables))
    return Results(project, rows, requests.pending, pooled=pooled)


def of_counts(project: Project, store: Store) -> Results:
    if project.kind == "studies":
        return _of_studies(project, store)
    return _of_pair(project) if project.kind == "paired" else _of_tables(project)
