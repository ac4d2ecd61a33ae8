"""A rating table as a sample: a row for each category and class, with its frequency."""

from functools import lru_cache

import numpy as np

from fourfold.project.typed import RATING, Ratings
from fourfold.sample.sample import Marker, Sample


@lru_cache(maxsize=4)
def rating_sample(ratings: Ratings, classes: tuple[str, str]) -> Sample | None:
    """None until the table is valid and has both classes."""
    values, problems = ratings.read()
    filled = [r for r in range(len(ratings.rows)) if f"{r}.1" in values]
    if problems or not all(sum(values[f"{r}.{c}"] for r in filled) for c in (1, 2)):
        return None
    names = tuple(ratings.rows[r][0].strip() or str(rank) for rank, r in enumerate(filled, 1))
    ranks = np.tile(np.arange(1.0, len(filled) + 1), 2)
    weights = np.array([values[f"{r}.{c}"] for c in (1, 2) for r in filled], float)
    positives = np.repeat([True, False], len(filled))
    return Sample(classes, (Marker(RATING, categories=names),), (positives, ~positives), (ranks,), weights)
