"""Sample projects. The data and their licences are in CREDITS.md beside this file."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from fourfold.project.design import Design, Meaning, Role
from fourfold.project.project import Project, ReportOptions
from fourfold.project.typed import Ratings, TypedTable
from fourfold.reading.source import DataFile

WISCONSIN = Path(__file__).with_name("wdbc.csv")
WISCONSIN_CREDIT = (
    "Breast Cancer Wisconsin (Diagnostic): Wolberg, Street and Mangasarian (1995), UCI Machine Learning Repository, "
    "doi:10.24432/C5DW2B, CC BY 4.0. Five features are kept, and two cross-validated probabilities added."
)


def _typed_example() -> Project:
    return Project(tables=(TypedTable("Test 1", ("7", "3", "2", "11")),))


def _hanley_mcneil() -> Project:
    names = ("Definitely normal", "Probably normal", "Questionable", "Probably abnormal", "Definitely abnormal")
    rows = tuple(zip(names, ("3", "2", "2", "11", "33"), ("33", "6", "6", "11", "2"), strict=True))
    notes = "Ratings of 109 CT images, from Hanley and McNeil (1982), Radiology 143:29-36."
    return Project("ratings", classes=("Abnormal", "Normal"), ratings=Ratings(rows), report=ReportOptions(notes=notes))


def _wisconsin() -> Project:
    from fourfold.reading.formats import open_frame

    frame = open_frame(DataFile.at(WISCONSIN))
    frame.origin = replace(frame.origin, file=replace(frame.origin.file, credit=WISCONSIN_CREDIT))
    scores = "mean_radius", "p_logistic", "p_naive_bayes"
    return Project().with_frame(frame, Design("diagnosis", scores, meanings=(Meaning(Role.POSITIVE, "malignant"),)))


SAMPLES: dict[str, Callable[[], Project]] = {
    "Four typed counts": _typed_example,
    "CT ratings (Hanley and McNeil)": _hanley_mcneil,
    "Wisconsin breast cancer": _wisconsin,
}
