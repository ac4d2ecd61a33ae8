"""Counts how often intervals hold the truth and tests keep a true null hypothesis."""

from collections import defaultdict

import numpy as np
from scipy.special import ndtri

LEVEL = 0.95
POPULATION = ndtri((np.arange(200_000) + 0.5) / 200_000)


class Tally:
    """An interval or a test that is withheld counts neither way."""

    def __init__(self):
        self.right = defaultdict(list)

    def interval(self, name, result, truth):
        if result.lower is not None:
            self.right[name].append(result.lower - 1e-9 <= truth <= result.upper + 1e-9)

    def test(self, name, p):
        """Of a null hypothesis that is true."""
        if p.value is not None:
            self.right[f"test of {name}"].append(p.value >= 1 - LEVEL)

    def shares(self, runs):
        """Leaves out what was given too seldom to judge."""
        return {name: np.mean(right) for name, right in self.right.items() if len(right) >= runs / 4}
