"""Counts as they are printed. Every layout here holds TP 35, FN 5, FP 10 and TN 50, unless it says otherwise."""

import random
from itertools import product

import numpy as np
import pandas as pd
import pytest

from fourfold import InputError
from fourfold.project.typed import Pasted
from fourfold.reading.pasting.matrix import read_matrix
from fourfold.reading.pasting.ratings import read_ratings
from fourfold.reading.pasting.studies import read_studies
from printed_layouts import LAYOUTS


def counts(text, **said):
    return read_matrix(Pasted(text, **said)).table


@pytest.mark.parametrize("name", LAYOUTS)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_each_layout_is_read_the_right_way_round(name, ending):
    assert counts(LAYOUTS[name].replace("\n", ending)) == (35, 5, 10, 50)


@pytest.mark.parametrize(
    "text",
    ["35\t10\n5\t50", "35 10\n5 50", "35,10\n5,50", "35, 10\n5, 50", "35;10\n5;50", "35 10 45\n5 50 55\n40 60 100"],
)
def test_bare_numbers_are_taken_as_the_grid_and_that_is_said(text):
    review = read_matrix(Pasted(text))
    assert review.table == (35, 5, 10, 50) and "as the grid" in review.remark
    assert counts(text, truth_in="rows") == (35, 10, 5, 50)
    assert counts(text, positive=("2nd",)) == (50, 10, 5, 35)


@pytest.mark.parametrize(
    ("text", "asked"),
    [
        ("\tdog\tcat\ndog\t50\t10\ncat\t5\t35", ["truth-in", "positive"]),
        ("\t0\t1\n0\t50\t10\n1\t5\t35", ["truth-in"]),
        ("    0   1\n0  50  10\n1   5  35", ["truth-in"]),
        ("Predicted   0   1\n0          50  10\n1           5  35", ["truth-in"]),
        ("actual\t1\t2\n1\t50\t10\n2\t5\t35", ["positive"]),
        ("\tControl\tCase\nLow\t50\t5\nHigh\t10\t35", ["positive"]),
        ("\tTest +\tTest -\nPredicted +\t35\t10\nPredicted -\t5\t50", ["truth-in"]),
        ("Cancer No tumour\nTest + 35 10\nTest - 5 50", ["positive"]),
        ("          Truth\nPrediction Class1 Class2\n    Class1     35     10\n    Class2      5     50", ["positive"]),
        ("Test result\tPositive\tNegative\nDiseased\t35\t5\nNon-diseased\t10\t50", ["truth-in"]),
        ("\tNon-survivors\tSurvivors\nTest +\t35\t10\nTest -\t5\t50", ["positive"]),
        (LAYOUTS["caret"].replace("Class : yes", "Class : no"), ["positive"]),
        ("     test\nknn   0   1\n  0  50   5\n  1  10  35", ["truth-in"]),
        ("rows = predicted\n[[50 5]\n [10 35]]", ["truth-in"]),
        ("50 0 0\n0 35 5\n0 10 50", ["truth-in", "positive"]),
        ("[[30  8  4]\n [ 4 35  1]\n [ 3  2 13]]", ["positive"]),
    ],
)
def test_what_the_headings_leave_open_is_asked(text, asked):
    review = read_matrix(Pasted(text))
    assert review.table is None and [remedy.option for remedy in review.question().remedies] == asked


def test_several_classes_can_be_positive():
    text = "[[30  8  4]\n [ 4 35  1]\n [ 3  2 13]]"
    assert counts(text, positive=("1",)) == (35, 5, 10, 50)
    assert counts(text, positive=("1", "2")) == (51, 7, 12, 30)


def test_calling_the_other_class_positive_turns_both_sides():
    assert counts(LAYOUTS["epiR"], positive=("Outcome -",)) == (50, 10, 5, 35)


def test_the_users_class_names_and_carets_own_word_settle_the_positive_class():
    text = "          Reference\nPrediction cat dog\n       cat  35  10\n       dog   5  50\n"
    assert read_matrix(Pasted(text), ("dog", "cat")).table == (50, 10, 5, 35)
    assert counts(text + "\n   Accuracy : 0.85\n  'Positive' Class : cat\n") == (35, 5, 10, 50)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1\t2\t3\t4", "no table"),
        ("a\tb\nc\td", "no table"),
        ("1\t2\t9\n3\t4\t9", "not totals"),
        ("\tD+\tD-\tTotal\nT+\t35\t10\t46\nT-\t5\t50\t55", "totals is not the sum"),
        ("\tD+\tD-\nT+\t35\t10\nT-\t5\t50\nTotal\t41\t60", "totals is not the sum"),
        ("[[0.83 0.17]\n [0.12 0.88]]", "whole number"),
        ("\tA\tB\nTP\t45\t30\nFP\t12\t8\nFN\t5\t4\nTN\t138\t90", "more than one table"),
        ("TP\tFP\tFN\tTN\tTP\tFP\tFN\tTN\n45\t12\t5\t138\t40\t10\t10\t140", "more than one table"),
        ("\tn\tTest positive\nDisease\t50\t45\nNo disease\t150\t12", "all the subjects"),
        ("\tD+\tD-\tTotal\nT+\t45\t\t45\nT-\t5\t138\t143", "blank"),
        ("Disease No disease\nPositive 45 1 200\nNegative 5 13 800", "not totals"),
        ("% (n)\tD+\tD-\nT+\t90 (45)\t8 (12)\nT-\t10 (5)\t92 (138)", "percentages"),
        ("\tD+ (%)\tD- (%)\nT+\t90\t8\nT-\t10\t92", "percentages"),
        ("Fold 1\n35 10\n5 50\nFold two\n30 15\n9 46", "one table at a time"),
        ("TP=1 FN=2 FP=3 TN=4\nTP=5 FN=6 FP=7 TN=8", "more than one table"),
    ],
)
def test_anything_else_is_refused_with_its_cause(text, words):
    with pytest.raises(InputError, match=words):
        counts(text)


def printed(cells, way):
    if way == "markdown":
        lines = ["| " + " | ".join(line) + " |" for line in cells]
        return "\n".join([lines[0], "|---" * len(cells[0]) + "|", *lines[1:]])
    if way == "aligned":
        return "\n".join("".join(cell.rjust(22) for cell in line) for line in cells)
    return "\n".join(map(way.join, cells))


@pytest.mark.parametrize("way", ["\t", ",", ";", " ", "markdown", "aligned"])
def test_seeded_tables_in_every_orientation_and_order(way):
    generator = random.Random(way)
    truths = [("Disease +", "Disease -"), ("Actual yes", "Actual no"), ("Reference positive", "Reference negative")]
    calls = [("Test +", "Test -"), ("Predicted yes", "Predicted no"), ("Index positive", "Index negative")]
    for truth_in_rows, down, across, totals, _ in product((0, 1), (1, -1), (1, -1), (0, 1), range(12)):
        tp, fn, fp, tn = (generator.randrange(10 ** generator.randrange(1, 6)) for _ in range(4))
        grid = np.array([[tp, fp], [fn, tn]])
        rows, columns = generator.choice(calls), generator.choice(truths)
        if truth_in_rows:
            grid, rows, columns = grid.T, columns, rows
        table = pd.DataFrame(grid, rows, columns).iloc[::down, ::across]
        if totals:
            table["Total"] = table.sum(axis=1)
            table.loc["Total"] = table.sum()
        text = printed([["", *table.columns], *([name, *map(str, line)] for name, line in table.iterrows())], way)
        assert counts(text) == (tp, fn, fp, tn), text


@pytest.mark.parametrize("labels", [(1, 0), (True, False), ("yes", "no")])
def test_what_pandas_and_numpy_really_print(labels):
    generator = np.random.default_rng(3)
    for margins, swapped, _ in product((False, True), (1, -1), range(8)):
        tp, fn, fp, tn = cells = generator.integers(1, 10 ** generator.integers(1, 5), 4)
        truth = pd.Series(np.repeat([labels[0], labels[0], labels[1], labels[1]], cells), name="y_true")
        calls = pd.Series(np.repeat([*labels, *labels], cells), name="y_pred")
        table, matrix = pd.crosstab(*(truth, calls)[::swapped], margins=margins), np.array([[tn, fp], [fn, tp]])
        for text in (
            str(table),
            table.to_csv(),
            table.to_csv(sep="\t"),
            str(matrix),
            repr(matrix * 1.0),
            str(matrix.tolist()),
        ):
            assert counts(text) == tuple(cells), text


@pytest.mark.parametrize(
    "text",
    [
        "Grade\tSick\tWell\na\t1\t9\nb\t2\t8\nc\t3\t7\nd\t4\t5\nTotal\t10\t29",
        "\ta\tb\tc\td\nSick\t1\t2\t3\t4\nWell\t9\t8\t7\t5",
        "\t1\t2\t3\t4\tTotal\nNormal\t9\t8\t7\t5\t29\nAbnormal\t1\t2\t3\t4\t10",
        "truth\t1\t2\t3\t4\n0\t9\t8\t7\t5\n1\t1\t2\t3\t4",
        "1\t2\t3\t4\n9\t8\t7\t5",
        "1\t9\t10\n2\t8\t10\n3\t7\t10\n4\t5\t9",
        "1\t9\n2\t8\n3\t7\n4\t5\n10\t29",
        "Grade\tNegative\tPositive\tAll\n1\t9\t1\t10\n2\t8\t2\t10\n3\t7\t3\t10\n4\t5\t4\t9\nAll\t29\t10\t39",
        "rating 0 1\n1 9 1\n2 8 2\n3 7 3\n4 5 4",
        "rating\t0\t1\na\t9\t1\nb\t8\t2\nc\t7\t3\nd\t5\t4",
        "disease  0  1\nrating\n1        9  1\n2        8  2\n3        7  3\n4        5  4",
        "      disease\nrating 0 1\n     1 9 1\n     2 8 2\n     3 7 3\n     4 5 4",
    ],
)
def test_ratings_paste_as_rows_or_columns_with_headings_and_totals(text):
    assert [row[1:] for row in read_ratings(Pasted(text)).table] == [("1", "9"), ("2", "8"), ("3", "7"), ("4", "5")]


def test_ratings_ask_what_their_headings_leave_open():
    assert "positive" in read_ratings(Pasted("\tA\tB\nlow\t9\t1\nmid\t5\t5\nhigh\t1\t9")).question().message
    text = "none\t0\t1\nlow\t9\t1\nmid\t5\t5\nhigh\t1\t9"
    assert "top row" in read_ratings(Pasted(text)).question().message
    assert read_ratings(Pasted(text, top_row="counts")).table[0] == ("none", "0", "1")
    assert read_ratings(Pasted(text, top_row="headings")).table[0] == ("low", "1", "9")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Score\tTotal\tMalignant\n1\t36\t3\n2\t8\t2\n3\t8\t2", "Each class needs"),
        ("Score\tNo. of patients\tDeaths\n1\t36\t3\n2\t8\t2\n3\t8\t2", "Each class needs"),
        ("Score\tDisease\tNo disease\n1\t\t30\n2\t10\t10\n3\t30\t", "blank"),
        ("Cut-off\tSick\tWell\n≥1\t51\t58\n≥2\t48\t25\n≥3\t46\t19", "cumulative"),
        ("Score\tSick\tWell\nLow\t3\t30\nHigh\t10\t10\nMissing\t3\t4", "not a point on the scale"),
    ],
)
def test_a_rating_table_that_would_mislead_is_refused(text, words):
    with pytest.raises(InputError, match=words):
        read_ratings(Pasted(text))


def test_categories_that_were_sorted_as_text_are_put_in_order():
    assert [row[0] for row in read_ratings(Pasted("Score\tSick\tWell\n1\t1\t9\n10\t9\t1\n2\t4\t4")).table] == [
        "1",
        "2",
        "10",
    ]


def test_a_named_last_category_is_kept_when_its_counts_equal_the_sums_above():
    rows = (("None", "1", "1"), ("Mild", "2", "1"), ("Moderate", "3", "1"), ("Severe", "6", "3"))
    assert read_ratings(Pasted("\n".join(map("\t".join, rows)))).table == rows


@pytest.mark.parametrize(
    ("text", "rows_are"),
    [
        (
            "Author\tYear\tTP\tFP\tFN\tTN\nA\t2001\t35\t10\t5\t50\nB\t2002\t1\t3\t2\t4\nTotal\t\t36\t13\t7\t54",
            "studies",
        ),
        ("Trial 1 2,TP,FN,FP,TN\nA 2001,35,5,10,50\nB 2002,1,2,3,4\n", "studies"),
        ("Study,TP,FN,FP,TN\nA 2001,35,5,10,50\nB 2002,1,2,3,4\nPooled,36,7,13,54", "studies"),
        ("Study,TP,FN,FP,TN\nA 2001,35,5,10,50\nB 2002,1,2,3,4\n,36,7,13,54", "studies"),
        ("Model,TN,FP,FN,TP,F1\nA 2001,50,10,5,35,0.8\nB 2002,4,3,2,1,0.3", "tests"),
        ("         TP  FN  FP  TN\nA 2001   35   5  10  50\nB 2002    1   2   3   4", ""),
        ("Name;True positives;False negatives;False positives;True negatives\nA 2001;35;5;10;50\nB 2002;1;2;3;4", ""),
    ],
)
def test_a_sheet_of_studies_is_read_by_its_headings(text, rows_are):
    sheet = read_studies(text)
    assert [(row.name, row.counts()) for row in sheet.rows] == [("A 2001", (35, 5, 10, 50)), ("B 2002", (1, 2, 3, 4))]
    assert sheet.rows_are == rows_are


def test_any_pasted_text_is_read_or_refused():
    generator, outcomes = random.Random(1), set()
    pieces = [
        "1",
        "0",
        "2",
        "a",
        "Total",
        "-",
        "\t",
        "\t",
        "\n",
        "\n",
        " ",
        "  ",
        "|",
        ",",
        "%",
        "TP FN FP TN",
        "1 0",
        '"',
    ]
    for _ in range(6000):
        text = "".join(generator.choices(pieces, k=generator.randrange(22)))
        for read in (lambda text: read_matrix(Pasted(text)), lambda text: read_ratings(Pasted(text)), read_studies):
            try:
                outcomes.add(type(read(text)).__name__)
            except InputError:
                outcomes.add("refused")
    assert outcomes == {"Review", "Studies", "NoneType", "refused"}


def test_a_sheet_of_percentages_is_refused():
    with pytest.raises(InputError, match="percentages"):
        read_studies("Study\tTP (%)\tFP (%)\tFN (%)\tTN (%)\nA\t90\t8\t10\t92\nB\t88\t9\t12\t91")
