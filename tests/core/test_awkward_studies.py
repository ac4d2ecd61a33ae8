"""Small tables on which a study design or a combination can go quietly wrong."""

import csv
import io

import numpy as np
import pandas as pd
import pytest

from fourfold import InputError, evaluate
from fourfold.reading.formats import open_frame
from fourfold.reading.source import DataFile
from fourfold.stats.regression.combination import folds_of


def test_a_subject_is_positive_even_if_its_positive_row_has_no_score():
    scores = [[1, 6 if patient < 6 else np.nan] if patient < 10 else [1, 2] for patient in range(20)]
    table = pd.DataFrame({"who": np.repeat(range(20), 2), "y": [0, 1] * 10 + [0] * 20, "s": np.ravel(scores)})
    found = evaluate(table, truth="y", scores="s", subject="who", per_subject="highest", cutoff=5)
    assert [found[cell].value for cell in ("tp", "fn", "fp", "tn")] == [6, 4, 0, 10]


def test_a_rare_category_does_not_wreck_the_cross_validation():
    generator = np.random.default_rng(0)
    truth = np.arange(120) % 2
    table = pd.DataFrame({"y": truth, "a": generator.normal(1.5 * truth), "site": ["rare"] * 3 + ["main"] * 117})
    found = evaluate(table, truth="y", combine="m=a+site", resamples=0)
    # Guessing scores log 2.
    assert found["log_loss"].value < 0.6 and found["calibration_slope"].value > 0.6
    assert "no finite fit" in " ".join(found.to_frame().note)


def test_two_binary_tests_are_combined_from_a_frequency_table():
    cells = [(y, a, b, 10 + 40 * (a == y) + 30 * (b == y)) for y in (0, 1) for a in (0, 1) for b in (0, 1)]
    short = pd.DataFrame([(*cell, part) for cell in cells for part in "dv"], columns=["y", "a", "b", "n", "c"])
    options = {"truth": "y", "combine": "m=a+b", "validate": "c=v", "resamples": 0}
    counted, long = evaluate(short, count="n", **options), evaluate(short.loc[short.index.repeat(short.n)], **options)
    assert counted["coefficient", "m", "a"].value == pytest.approx(long["coefficient", "m", "a"].value)


def test_infinite_validation_values_are_not_combined():
    generator = np.random.default_rng(0)
    table = pd.DataFrame({"y": [0, 1] * 40, "a": generator.normal(size=80), "b": generator.normal(size=80)})
    table.loc[79, ["a", "b"]] = np.inf, -np.inf
    with pytest.raises(InputError, match="infinite"):
        evaluate(table.assign(c=np.repeat(["d", "v"], 40)), truth="y", combine="m=a+b", validate="c=v")


def test_folds_share_out_the_subjects_of_each_class_evenly():
    subjects = np.repeat(np.arange(40), np.arange(40) % 4 + 1)
    folds = folds_of(subjects < 20, subjects, seed=1)
    assert {len(set(subjects[(folds == fold) & (subjects < 20)])) for fold in range(10)} == {2}


def test_a_figure_exactly_on_its_bound_is_neither_over_nor_under(command):
    # 0.6 of 10% against 0.2 of 90% is a PPV of exactly a quarter.
    counts = "counts", "--tp=60", "--fn=40", "--fp=20", "--tn=80", "--prevalence=0.1"
    assert [command(*counts, f"--require=ppv{sign}0.25").status for sign in (">", ">=", "<=", "<")] == [1, 0, 0, 1]


@pytest.mark.parametrize("stray", [3, 650, 699])
@pytest.mark.parametrize("block", [300, 1 << 20])
def test_an_inch_mark_does_not_split_a_cell_of_several_lines(monkeypatch, stray, block):
    monkeypatch.setattr("fourfold.reading.text.BLOCK_SIZE", block)
    notes = ['5" nail' if row == stray else '"first\n1,second"' if row > 690 else "x" for row in range(1200)]
    notes[5] = "long " * 40_000 + "cell"
    text = "n,note\n" + "".join(f"{row},{note}\n" for row, note in enumerate(notes))
    cells = open_frame(DataFile("a.csv", content=text.encode())).cells("note")
    assert cells.texts(range(cells.length)) == [row["note"] for row in csv.DictReader(io.StringIO(text))]
