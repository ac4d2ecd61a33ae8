"""Typed and pasted text."""

import random

import pytest

from fourfold import InputError
from fourfold.project import parsing
from fourfold.project.typed import Ratings, TypedTable
from fourfold.reading.pasting import pasted_ratings, pasted_table

CLASSES = ("Pear", "Apple")


@pytest.mark.parametrize(
    ("text", "count"),
    [
        (" 12 ", 12),
        ("1,234", 1234),
        ("1 234 567", 1234567),
        ("1.234.567", 1234567),
        ("12.0", 12),
        ("1e12", 10**12),
        ("１２", 12),
        ("3000000000", 3 * 10**9),
    ],
)
def test_counts_as_people_type_them(text, count):
    assert parsing.parse_count(text) == count


@pytest.mark.parametrize(
    "text", ["12.5", "12,5", "-5", "−5", "x", "1.000", "1.234", "10²", "1e13", "inf", "nan", "1 2", "5%"]
)
def test_a_count_is_never_altered_to_fit(text):
    with pytest.raises(InputError):
        parsing.parse_count(text)


def test_numbers_take_either_mark_and_percentages():
    assert [parsing.parse_number(text) for text in ("0,618", "−1.5", "0.7%", "1e-3")] == [0.618, -1.5, 0.007, 0.001]
    with pytest.raises(InputError, match=r"1234 or 1\.234"):
        parsing.parse_number("1,234")
    with pytest.raises(InputError, match="type 5%"):
        parsing.parse_share("5")


@pytest.mark.parametrize("text", ["best", "cost", "cost:0", "youden:1", "ppv:2", "sensitivity", "nan", ""])
def test_a_bad_cutoff_is_refused(text):
    with pytest.raises(InputError):
        parsing.parse_cutoff(text)


def test_class_sizes_give_the_wrong_calls():
    table = TypedTable(cells=("7", "10", "13", "11"), by_size=True)
    assert table.counts() == (7, 3, 2, 11)
    assert table.entered_by_size(False).cells == ("7", "3", "2", "11")
    assert table.transposed().counts() == (7, 2, 3, 11)
    assert "only 10 positives" in TypedTable(cells=("11", "10", "13", "11"), by_size=True).read()[1]["tp"]


@pytest.mark.parametrize(
    "text",
    [
        "7\t2\r\n3\t11\r\n",
        "7 2\n3 11",
        "7,2\n3,11",
        "7, 2\n3, 11",
        "7;2\n3;11",
        "\tSick\tWell\nPos\t7\t2\nNeg\t3\t11",
        "\t1\t0\n1\t7\t2\n0\t3\t11",
        "Pos\t7\t2\t9\nNeg\t3\t11\t14\nTotal\t10\t13\t23",
    ],
)
def test_a_pasted_block_is_laid_out_like_the_grid(text):
    assert pasted_table(text, "", CLASSES).counts() == (7, 3, 2, 11)


@pytest.mark.parametrize("text", ["1\t2\t3\t4", "1\t2\t9\n3\t4\t9", "a\tb\nc\td"])
def test_a_block_of_another_shape_is_refused(text):
    with pytest.raises(InputError):
        pasted_table(text, "", CLASSES)


@pytest.mark.parametrize(
    "text",
    [
        "\t0\t1\n0\t11\t3\n1\t2\t7",
        "   0  1\n0 11  3\n1  2  7",
        "\tNo disease\tDisease\nNegative\t11\t3\nPositive\t2\t7",
        "\tD+\tD-\tTotal\nT-\t3\t11\t14\nT+\t7\t2\t9",
        "\tApple\tPear\nApple\t11\t3\nPear\t2\t7",
        "\tPredicted no\tPredicted yes\nActual no\t11\t2\nActual yes\t3\t7",
    ],
)
def test_headings_say_which_way_round_a_block_is(text):
    assert pasted_table(text, "", CLASSES).counts() == (7, 3, 2, 11)


@pytest.mark.parametrize(
    "text",
    [
        "Grade\tSick\tWell\na\t1\t9\nb\t2\t8\nc\t3\t7\nd\t4\t5\nTotal\t10\t29",
        "\ta\tb\tc\td\nSick\t1\t2\t3\t4\nWell\t9\t8\t7\t5",
        "1\t9\t10\n2\t8\t10\n3\t7\t10\n4\t5\t9",
        "1\t9\n2\t8\n3\t7\n4\t5\n10\t29",
        "Grade\tNegative\tPositive\tAll\n1\t9\t1\t10\n2\t8\t2\t10\n3\t7\t3\t10\n4\t5\t4\t9\nAll\t29\t10\t39",
    ],
)
def test_ratings_paste_as_rows_or_columns_with_headings_and_totals(text):
    assert [row[1:] for row in pasted_ratings(text, CLASSES).rows] == [("1", "9"), ("2", "8"), ("3", "7"), ("4", "5")]


def test_a_named_last_category_is_kept_when_its_counts_equal_the_sums_above():
    rows = (("None", "1", "1"), ("Mild", "2", "1"), ("Moderate", "3", "1"), ("Severe", "6", "3"))
    assert pasted_ratings("\n".join(map("\t".join, rows)), CLASSES).rows == rows


def test_any_pasted_text_is_read_or_refused():
    generator = random.Random(1)
    outcomes = set()
    for _ in range(3000):
        text = "".join(
            generator.choices(["1", "0", "2", "a", "Total", "-", "\t", "\t", "\n", " "], k=generator.randrange(14))
        )
        for read in (lambda text: pasted_table(text, "", CLASSES), lambda text: pasted_ratings(text, CLASSES)):
            try:
                outcomes.add(type(read(text)))
            except InputError:
                outcomes.add(InputError)
    assert outcomes == {TypedTable, Ratings, InputError}
