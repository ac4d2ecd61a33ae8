"""Seeded damage to what our own readers read: pasted text, options and projects. A refusal is the only error allowed.

uv run python tests/fuzz.py SECONDS [FIRST_SEED]
"""

import faulthandler
import io
import json
import random
import sys
import time
import traceback
import zipfile
from contextlib import suppress
from functools import cache
from itertools import count

import pandas as pd

from fourfold import InputError
from fourfold.analysis.analyse import finish
from fourfold.options import project_from
from fourfold.project.project import Project
from fourfold.project.project_file import read_project, write_project
from fourfold.project.typed import Pasted
from fourfold.reading.pasting.entering import with_pasted
from fourfold.reading.source import DataFile
from fourfold.report.contents import build_report
from fourfold.report.writers.csv_report import csv_text
from printed_layouts import LAYOUTS
from support import DATA

SCRAPS = [
    *"0123456789 \t\n,;:.|[]()=<>%+-\"'≥²٣",
    "",
    "1e999",
    "nan",
    "inf",
    "-0",
    "9" * 30,
    "TP",
    "Total",
    " vs ",
    "\0",
]
VALUES = [None, True, -1, 0, 1, 2**70, 1e308, 0.5, "", "a", "sex", "x" * 300, "top:0", [], [[]], [0, 0], {}]
OPTIONS = {
    "where": "age>=40",
    "group": "age:40,60",
    "validate": "part=validation",
    "combine": "m=a+b+sex",
    "any": "either=a+b",
    "cutoff": "top:5%",
    "bands": "100,140",
    "rule-out": "sensitivity:0.9",
    "payoff": "1,-9,-1,0",
    "require": "a vs b:auc_difference.lower>=-0.05",
    "correct": "a:5=100",
    "partial": "specificity:0.8-1",
    "rename": "a=First",
}


def damaged(text, chance):
    for _ in range(chance.randint(1, 4)):
        at = chance.randint(0, len(text))
        scrap = chance.choice([*chance.choices(SCRAPS, k=4), text[chance.randint(0, at) : at]])
        text = text[:at] + scrap + text[at + chance.choice([0, 0, 1, 1, 5]) :]
    return text


def report(project):
    results = finish(project.with_settings(resamples=0))
    assert build_report(results).summary and csv_text(results)


def paste(chance):
    block = chance.choice([*LAYOUTS.values(), (DATA / "runs" / "studies.csv").read_text()[:120]])
    project = Project(source=chance.choice(["counts", "counts", "ratings"]))
    report(with_pasted(project, Pasted(damaged(block, chance))))


@cache
def cohort():
    return pd.read_csv(DATA / "runs" / "cohort.csv")[::3]


def with_these(options):
    given = {"truth": ["y"], "score": ["a", "b"]} | {name: [text] for name, text in options.items()}
    return project_from(cohort(), given | ({"rule-in": ["specificity:0.95"]} if "rule-out" in given else {}))


def option(chance):
    name = chance.choice(list(OPTIONS))
    report(with_these({name: damaged(OPTIONS[name], chance)}))


@cache
def projects():
    write_project(with_these(OPTIONS).with_colour("a", "#102030"), stream := io.BytesIO())
    return [stream.getvalue()] * 4 + [path.read_bytes() for path in sorted(DATA.glob("version-*.fourfold"))]


def _change_one(tree, chance):
    key = chance.choice(list(tree) if isinstance(tree, dict) else range(len(tree)))
    if isinstance(tree[key], dict | list) and tree[key] and chance.random() < 0.85:
        return _change_one(tree[key], chance)
    is_text = isinstance(tree[key], str) and chance.random() < 0.7
    tree[key] = damaged(tree[key], chance) if is_text else chance.choice(VALUES)


def project(chance):
    with zipfile.ZipFile(io.BytesIO(chance.choice(projects()))) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    name = chance.choice([*members, *["project.json"] * 2 * len(members)])
    if name.endswith(".json"):
        _change_one(tree := json.loads(members[name]), chance)
        members[name] = json.dumps(tree).encode()
    else:
        at = chance.randrange(len(members[name]))
        members[name] = members[name][:at] + chance.randbytes(2) + members[name][at + chance.choice([2, 2, 2, 9]) :]
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for own, member in members.items():
            archive.writestr(own, member)
    report(read_project(DataFile("damaged.fourfold", content=content.getvalue())))


def attempt(seed):
    with suppress(InputError):
        (paste, option, project)[seed % 3](random.Random(seed))
        return True
    return False


def main(seconds, first=0):
    deadline, places = time.monotonic() + seconds, set()
    for seed in count(first):
        faulthandler.dump_traceback_later(20, exit=True)
        try:
            attempt(seed)
        except Exception as error:
            *_, last = frames = traceback.extract_tb(error.__traceback__)
            if (last.filename, last.lineno) not in places:
                places.add((last.filename, last.lineno))
                print(f"Seed {seed}: {error!r}\n{''.join(frames.format()[-3:])}")
        if time.monotonic() > deadline:
            print(f"{seed - first:,} inputs, {len(places)} faults")
            return bool(places)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
