"""Saved projects, and atomic writes."""

import errno
import io
import json
import subprocess
import sys
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from fourfold import InputError
from fourfold.analysis.analyse import finish
from fourfold.atomic_write import write_files
from fourfold.project.project import Options, ReportOptions
from fourfold.project.project_file import read_project, write_project
from fourfold.project.settings import Settings
from fourfold.reading.source import DataFile
from fourfold.report.writers.csv_report import csv_text
from fourfold.samples import SAMPLES
from fourfold.stats.curve.steps import PartialRange
from support import DATA, classes, frame_of, near, project_of, sample_of

FIXTURE = DATA / "version-1.fourfold"
ESTIMATES = json.loads((DATA / "format-1" / "estimates.json").read_text())


def saved(project):
    write_project(project, stream := io.BytesIO())
    return stream.getvalue()


def opened(content):
    return read_project(DataFile("test.fourfold", content=content))


def rewritten(name, change):
    with zipfile.ZipFile(FIXTURE) as old, zipfile.ZipFile(stream := io.BytesIO(), "w") as new:
        for member in old.namelist():
            new.writestr(member, change(old.read(member)) if member == name else old.read(member))
    return stream.getvalue()


@pytest.mark.parametrize("name", SAMPLES)
def test_a_project_reopens_with_the_same_report(name):
    project = SAMPLES[name]().with_settings(resamples=200, prevalence=0.1)
    assert csv_text(finish(opened(saved(project)))) == csv_text(finish(project))


def test_format_1_opens_whole():
    project = read_project(DataFile.at(FIXTURE))
    results = finish(project)
    assert [(t.name, t.counts()) for t in project.tables] == [("Rapid", (7, 3, 2, 11)), ("Lab", (9, 1, 1, 12))]
    assert (project.classes, project.ratings.rows) == (("Sick", "Well"), (("low", "1", "8"), ("high", "6", "2")))
    span = PartialRange("specificity", 0.8, 1)
    assert project.settings == Settings(
        None, None, None, 0.9, "jeffreys", "wald", 500, 7, 0.02, span, specificity_axis=True
    )
    assert project.report == ReportOptions("Title", "Author", "Notes", "Letter", ("ranking",))
    assert (project.rating_options, project.options[0]) == (
        Options(cutoff="2"),
        Options("level", True, "sensitivity:0.5", False),
    )
    sample, (groups,) = results.sample, results.groups
    assert (classes(sample, 0), classes(sample, 1)) == (([1, 4], [3, float("inf")]), ([1, 0], [0, 1]))
    assert (sample.weights.tolist(), groups.codes.tolist(), groups.names) == ([3, 1, 2, 4], [0, 1, 0, -1], ("a", "b"))
    assert (project.frame.rows.tolist(), sample.rows_left_out, sample.markers[1].indeterminate) == (
        [2, 3, 4, 5],
        1,
        (5, 0),
    )
    assert results.focus.auc.value == 22 / 24


@pytest.mark.parametrize("name", ESTIMATES)
def test_every_kind_of_format_1_project_gives_the_estimates_that_it_gave(command, name, tmp_path):
    migrated = command("report", DATA / "format-1" / f"{name}.fourfold", "--csv=-", "--save", tmp_path / "new.fourfold")
    for key, classifier, group, value in ESTIMATES[name]:
        assert migrated.value(key, classifier=classifier, group=group) == near(value or None), (key, classifier, group)
    assert command("report", tmp_path / "new.fourfold", "--csv=-").out == migrated.out


@pytest.mark.parametrize("name", ["limits-and-pooled-labels", "calls-and-frequencies", "code-ranked-as-a-score"])
def test_a_format_1_projects_design_still_fits_its_data_file(name):
    project = read_project(DataFile.at(DATA / "format-1" / f"{name}.fourfold")).with_settings(resamples=0)
    again = project.with_frame(frame_of(DATA / "format-1" / "study.csv"), project.design)
    assert [c.counts for c in finish(again).classifiers] == [c.counts for c in finish(project).classifiers]


def test_a_project_holds_neither_other_columns_nor_the_folder(tmp_path):
    (path := tmp_path / "study.csv").write_text("name,truth,score\nSECRET,1,2\nSECRET,0,1\n")
    content = saved(project_of(path))
    assert b"study.csv" in content and b"SECRET" not in content and tmp_path.name.encode() not in content


def test_a_newer_project_is_refused_as_newer():
    with pytest.raises(InputError, match="newer Fourfold"):
        opened(rewritten("project.json", lambda _: json.dumps({"format": "fourfold-project", "version": 3})))


def test_damaged_and_foreign_files_are_refused():
    np.save(pickled := io.BytesIO(), np.array([{}] * 4), allow_pickle=True)
    for content in (
        b"",
        b"truth,score",
        (DATA / "formats/book.xlsx").read_bytes(),
        FIXTURE.read_bytes()[:-40],
        rewritten("scores-0.npy", lambda _: pickled.getvalue()),
        rewritten("weights.npy", lambda old: old[:-8]),
        rewritten("project.json", lambda old: old.replace(b'"jeffreys"', b'"guess"')),
        rewritten("project.json", lambda old: old.replace(b'"split": 2', b'"split": 9')),
    ):
        with pytest.raises(InputError, match="damaged or is not"):
            opened(content)


@pytest.mark.parametrize("path", [FIXTURE, DATA / "version-2.fourfold"], ids=lambda path: path.stem)
def test_a_changed_byte_is_refused_or_harmless(path):
    content, generator = path.read_bytes(), np.random.default_rng(1)
    whole = opened(content)
    for position in generator.integers(0, len(content), 400):
        try:
            project = opened(
                content[:position] + bytes([content[position] ^ 1 << position % 8]) + content[position + 1 :]
            )
        except InputError:
            continue
        assert replace(project, frame=None) == replace(whole, frame=None)
        assert classes(sample_of(project)) == classes(sample_of(whole))


def test_a_full_disk_leaves_every_earlier_file_whole(tmp_path):
    (earlier := tmp_path / "a").write_text("earlier")

    def fill(stream):
        stream.write(b"part")
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(InputError, match="No space left"):
        write_files({earlier: lambda stream: stream.write(b"new"), tmp_path / "b": fill})
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a": "earlier"}


def test_a_killed_save_leaves_the_earlier_file_whole(tmp_path):
    (earlier := tmp_path / "work.fourfold").write_bytes(FIXTURE.read_bytes())
    code = (
        "import os, sys, pathlib; from fourfold.atomic_write import write_files; from fourfold.samples import SAMPLES;"
        "from fourfold.project.project_file import write_project; project = SAMPLES['Wisconsin breast cancer']();"
        "dying = lambda s: write_project(project, s, lambda _: (s.flush(), os._exit(9)));"
        "write_files({pathlib.Path(sys.argv[1]): dying})"
    )
    assert subprocess.run([sys.executable, "-c", code, earlier]).returncode == 9
    assert earlier.read_bytes() == FIXTURE.read_bytes()


def test_format_2_keeps_every_form_of_typed_counts():
    project = read_project(DataFile.at(DATA / "version-2-typed.fourfold"))
    assert [table.counts() for table in project.tables] == [(35, 5, 10, 50), (42, 8, 10, 110)]
    assert project.typed_classes == ("cat", "dog") and project.tables[1].indeterminate_counts() == (4, 6)
    assert project.paired.counts() == [(95, 5, 4, 146), (88, 12, 6, 144)] and project.settings.condition == "sepsis"
    assert (project.studies.rows[0].counts(), project.studies.rows_are) == ((9, 1, 2, 8), "studies")
