"""A paste put into a project."""

from dataclasses import replace
from typing import Any

from fourfold.project.project import Project
from fourfold.project.typed import Pasted, Ratings, TypedTable
from fourfold.reading.pasting.matrix import read_matrix
from fourfold.reading.pasting.ratings import read_ratings
from fourfold.reading.pasting.review import Review
from fourfold.reading.pasting.studies import read_studies


def review_of(project: Project) -> Review[Any] | None:
    """Of the block that the input in use came from."""
    if not project.pasted:
        return None
    return (read_ratings if project.source == "ratings" else read_matrix)(project.pasted, project.named_classes)


def with_pasted(project: Project, pasted: Pasted) -> Project:
    """The cells stay empty while anything about the block is open. A sheet of several studies goes to its own form."""
    if project.source == "ratings":
        ratings = read_ratings(pasted, project.named_classes)
        return replace(
            project, ratings=Ratings(ratings.table or Ratings().rows, replace(pasted, classes=ratings.classes))
        )
    if (studies := read_studies(pasted.text)) and (len(studies.rows) > 1 or project.kind == "studies"):
        return replace(project, kind="studies", studies=studies, focus=0)
    review, project = read_matrix(pasted, project.named_classes), replace(project, kind="tables")
    cells = tuple(map(str, review.table)) if review.table else TypedTable().cells
    name = project.tables[project.current].name
    return project.with_table(TypedTable(name, cells, pasted=replace(pasted, classes=review.classes)))
