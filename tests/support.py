"""Helpers that several test files share."""

import json
from pathlib import Path

import pytest

from fourfold.project.design import Design
from fourfold.project.design_options import DESIGN_OPTIONS
from fourfold.project.origin import Layout
from fourfold.project.project import Project
from fourfold.reading.formats import open_frame
from fourfold.reading.source import DataFile
from fourfold.sample.derive import derive
from fourfold.sample.groups import divide
from fourfold.sample.proposal import propose
from fourfold.sample.reshaping import ByClassFrame
from fourfold.samples import WISCONSIN

DATA = Path(__file__).with_name("data")
CELLS = ("tp", "fn", "fp", "tn")
HOSTILE = "=1+1<b>x"


def reference(name):
    return json.loads((DATA / "reference" / f"{name}.json").read_text())


def reference_file(dataset):
    return WISCONSIN if dataset["id"] == "wdbc" else DATA / "reference" / Path(dataset["file"]).name


def near(expected, rel=1e-9, abs=1e-12):
    """Matches a reference value or interval, in which None is undefined and "inf" is infinity."""
    if expected is None:
        return None
    return pytest.approx(
        [float(x) for x in expected] if isinstance(expected, list) else float(expected), rel=rel, abs=abs
    )


def limits(result):
    return [result.lower, result.upper]


def frame_of(source, layout=Layout()):
    """From a path, bytes or text."""
    if isinstance(source, Path):
        return open_frame(DataFile.at(source), layout)
    return open_frame(DataFile("test.csv", content=source.encode() if isinstance(source, str) else source), layout)


def project_of(source, layout=Layout(), class_columns=None, **options):
    """With the options of `report`. By default the columns are `truth` and `score`."""
    frame = frame_of(source, layout)
    if class_columns:
        design = propose(frame := ByClassFrame(frame, class_columns))
    else:
        design, options = Design(), {"truth": "truth", "scores": () if "predicted" in options else "score"} | options
    for name, uses in options.items():
        for text in filter(None, [uses] if isinstance(uses, str) else uses):
            design = DESIGN_OPTIONS[name.replace("scores", "score").replace("_", "-")].apply(design, text, frame)
    return Project().with_frame(frame, design).with_settings(resamples=0)


def sample_of(project):
    found = derive(project.frame, project.design)
    if found.problem:
        raise found.problem
    return found.sample


def read(source, layout=Layout(), **options):
    return sample_of(project_of(source, layout, **options))


def classes(sample, marker=0):
    return tuple(sample.scores[marker][side].tolist() for side in sample.sides_of(marker))


def groups_of(project):
    return divide(project.frame, project.design, sample_of(project), project.design.groupings[0])


def rows_of(source):
    """The numbers of the rows that are read as data."""
    frame = frame_of(source)
    frame.cells(frame.names[0])
    return frame.rows.tolist()
