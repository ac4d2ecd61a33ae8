"""Helpers that several test files share."""

import json
from pathlib import Path

import pytest

from fourfold.project.project import Project
from fourfold.reading.formats import open_table
from fourfold.reading.source import DataFile
from fourfold.sample.dataset import Choices, Layout
from fourfold.sample.importing import build_dataset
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


def read(source, layout=Layout(), **choices):
    """The dataset in a file, in bytes or in text. By default the columns are `truth` and `score`."""
    if isinstance(source, Path):
        file = DataFile.at(source)
    else:
        file = DataFile("test.csv", content=source.encode() if isinstance(source, str) else source)
    if "class_columns" not in choices:
        choices = {"truth": "truth", "scores": () if "predicted" in choices else ("score",)} | choices
    return build_dataset(open_table(file, layout), Choices(**choices))


def project_of(source, **choices):
    return Project().with_dataset(read(source, **choices)).with_settings(resamples=0)


def classes(dataset, marker=0):
    return tuple(part.tolist() for part in dataset.by_class(dataset.scores[marker]))
