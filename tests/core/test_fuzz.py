"""A short run of the fuzzer."""

from fuzz import attempt


def test_damaged_input_is_read_or_refused():
    assert 20 < sum(map(attempt, range(210))) < 190
