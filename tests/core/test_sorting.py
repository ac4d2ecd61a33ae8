"""The quick way to a sorting order."""

import numpy as np
import pytest

from fourfold.stats.numeric import sorting_order

SHAPES = {
    "spread": lambda x: x * 10.0 ** np.round(x * 50),
    "ties": lambda x: x.round(1),
    "last bits apart": lambda x: 1 + np.round(x * 500) * 2.0**-52,
    "negative and close": lambda x: -3 + x * 1e-11,
    "ends": lambda x: np.array([-np.inf, -0.0, 0.0, 5e-324, -5e-324, np.inf])[(x * 100).astype(int) % 6],
}


@pytest.mark.parametrize("size", [0, 1, 2, 255, 256, 70_000])
@pytest.mark.parametrize("shape", SHAPES)
def test_it_sorts_as_numpy_does(shape, size):
    values = SHAPES[shape](np.random.default_rng(size).normal(size=size))
    order = sorting_order(values)
    assert np.array_equal(values[order], np.sort(values)) and np.array_equal(np.sort(order), np.arange(size))
