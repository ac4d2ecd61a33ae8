"""Typed and pasted text."""

import random

import pytest

from fourfold import InputError
from fourfold.project import parsing
from fourfold.project.published import implied
from fourfold.project.typed import TypedTable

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
    table = TypedTable(cells=("7", "10", "13", "11"), form="sizes")
    assert table.counts() == (7, 3, 2, 11)
    assert table.in_form("counts").cells == ("7", "3", "2", "11")
    assert table.transposed().counts() == (7, 2, 3, 11)
    assert "only 10 positives" in TypedTable(cells=("11", "10", "13", "11"), form="sizes").read()[1]["tp"]


@pytest.mark.parametrize(
    ("text", "size", "counts"),
    [("87.5%", 40, (35, 35, 35)), ("83", 60, (50, 50, 50)), ("0.84", 50, (42, 42, 42)), ("88%", 40, (35, 35, 35)),
     ("87%", 40, (35, 35, 35)), ("91,7 %", 120, (110, 110, 110)), ("90%", 1000, (900, 895, 905)),
     ("100%", 400, (400, 398, 400))],
)  # fmt: skip
def test_a_published_percentage_gives_every_count_that_rounds_to_it(text, size, counts):
    assert implied(text, size) == counts


@pytest.mark.parametrize(
    ("text", "words"),
    [("85%", r"42 \(84%\) and 43 \(86%\)"), ("101%", "0 to 100"), ("1", "two ways"), ("x", "not a number")],
)
def test_a_published_figure_that_no_table_gives_is_refused(text, words):
    with pytest.raises(InputError, match=words):
        implied(text, 50)


def test_a_table_survives_every_change_of_form():
    generator = random.Random(2)
    for _ in range(300):
        counts = tuple(generator.randrange(1, 10 ** generator.randrange(1, 8)) for _ in range(4))
        table = TypedTable(cells=tuple(map(str, counts)))
        for form in ("published", "sizes", "published", "counts"):
            table = table.in_form(form)
            assert table.counts() == counts
