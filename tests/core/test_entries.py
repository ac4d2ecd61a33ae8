"""Typed and pasted text."""

import pytest

from fourfold import InputError, entries
from fourfold.typed import Ratings, TypedTable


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
    assert entries.parse_count(text) == count


@pytest.mark.parametrize(
    "text", ["12.5", "12,5", "-5", "−5", "x", "1.000", "1.234", "10²", "1e13", "inf", "nan", "1 2", "5%"]
)
def test_a_count_is_never_altered_to_fit(text):
    with pytest.raises(InputError):
        entries.parse_count(text)


def test_numbers_take_either_mark_and_percentages():
    assert [entries.parse_number(text) for text in ("0,618", "−1.5", "0.7%", "1e-3")] == [0.618, -1.5, 0.007, 0.001]
    with pytest.raises(InputError, match=r"1234 or 1\.234"):
        entries.parse_number("1,234")
    with pytest.raises(InputError, match="type 5%"):
        entries.parse_share("5")


@pytest.mark.parametrize("text", ["best", "cost", "cost:0", "youden:1", "ppv:2", "sensitivity", "nan", ""])
def test_a_bad_cutoff_is_refused(text):
    with pytest.raises(InputError):
        entries.parse_cutoff(text)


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
    assert TypedTable().pasted(text).counts() == (7, 3, 2, 11)


@pytest.mark.parametrize("text", ["1\t2\t3\t4", "1\t2\t9\n3\t4\t9", "a\tb\nc\td"])
def test_a_block_of_another_shape_is_refused(text):
    with pytest.raises(InputError):
        TypedTable().pasted(text)


def test_ratings_paste_as_rows_or_columns():
    down = Ratings.pasted("Grade\tSick\tWell\na\t1\t9\nb\t2\t8\nc\t3\t7\nd\t4\t6\nTotal\t10\t30")
    across = Ratings.pasted("\ta\tb\tc\td\nSick\t1\t2\t3\t4\nWell\t9\t8\t7\t6")
    assert down.rows == across.rows == (("a", "1", "9"), ("b", "2", "8"), ("c", "3", "7"), ("d", "4", "6"))
