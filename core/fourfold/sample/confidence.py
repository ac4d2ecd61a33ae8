"""Scores that are the confidence in whichever class was predicted, as PyCaret and Weka write them."""

import numpy as np

from fourfold.reading.vocabulary import words_of
from fourfold.sample.sample import Mask
from fourfold.stats.result import Floats

FEWEST_ROWS = 6


def in_range(scores: Floats) -> bool:
    """Of two classes, the predicted one is never the less likely."""
    ends = np.fmin.reduce(scores, initial=np.inf), np.fmax.reduce(scores, initial=-np.inf)
    return len(scores) >= FEWEST_ROWS and bool(0.5 <= ends[0] < ends[1] <= 1)


def follows_no_cutoff(scores: Floats, called: Mask) -> bool:
    """Whether the two calls' scores overlap, which those of a probability and the calls made from it never do."""
    one, other = scores[called], scores[~called]
    return bool(len(one) and len(other) and one.min() < other.max() and other.min() < one.max())


def named_as_pair(score: str, calls: str) -> bool:
    """As `prediction_score` and `prediction_label` are."""
    own, other = words_of(score), words_of(calls)
    predicted = {"predicted", "prediction", "predict", "pred"}
    if own & {"confidence", "conf"}:
        return bool(other & (predicted | {"label", "class"}))
    return bool(own & predicted and other & predicted) or (own == {"score"} and other == {"label"})


def probabilities(confidence: Floats, calls: Floats) -> Floats:
    """Of the positive class. Rounding keeps 1 − 0.57 equal to 0.43."""
    return np.where(calls == 1, confidence, np.where(calls == 0, np.round(1 - confidence, 15), np.nan))
