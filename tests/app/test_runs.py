"""Whole commands on files as people have them, against the values of peers and of exact arithmetic."""

import json
import re

import pytest

from support import DATA, near

FOLDER = DATA / "runs"
RUNS = [run for suite in sorted(FOLDER.glob("*.json")) for run in json.loads(suite.read_text(encoding="utf-8"))]


def figures(found, wanted):
    """A `group` of `*` is any subgroup."""
    group, field = wanted.get("group", ""), wanted.get("field", "value")
    return [
        float(row[field])
        for row in found.rows
        if row["key"] == wanted["key"]
        and row["classifier"] == wanted.get("classifier", row["classifier"])
        and (row["group"] if group == "*" else row["group"] == group)
        and row[field]
    ]


@pytest.mark.parametrize("run", RUNS, ids=lambda run: run["name"])
def test_a_command_gives_the_right_figures_or_asks(command, run, monkeypatch):
    monkeypatch.chdir(FOLDER)
    found = command(*run["arguments"], "--csv=-")
    if "refusal" in run or (found.status == 2 and "or_refusal" in run):
        assert (found.status, found.out) == (2, "") and re.search(run.get("refusal") or run["or_refusal"], found.err)
        return
    assert found.status == run.get("exit", 0), found.err
    found.status = 0
    for wanted in run["expect"]:
        assert near(wanted["value"], abs=wanted.get("tol", 1e-12)) in figures(found, wanted), wanted
    assert re.search(run.get("notice", ""), found.text("notices"))
