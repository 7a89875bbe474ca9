"""Probabilities from scores, and their cross-entropy.

Each array has a row for each class and a column for each point. Two classes share one row, in
which the first class scores 0.
"""

import numpy as np

from mlviz.arrays import Floats


def class_scores(z: Floats) -> Floats:
    return np.concatenate([np.zeros_like(z), z]) if len(z) == 1 else z


def probability(z: Floats) -> Floats:
    """The sigmoid of one row of scores, or the softmax of several."""
    if len(z) == 1:
        return np.asarray((1 + np.tanh(z / 2)) / 2)
    odds = np.exp(z - z.max(axis=0))
    return np.asarray(odds / odds.sum(axis=0))


def point_losses(z: Floats, Y: Floats) -> Floats:
    """Minus the log of the probability given to the true class."""
    if len(z) == 1:
        wrongness = z[0] * (1 - 2 * Y[0])
        return np.asarray(np.maximum(wrongness, 0) + np.log1p(np.exp(-np.abs(wrongness))))
    z = z - z.max(axis=0)
    return np.asarray(np.log(np.exp(z).sum(axis=0)) - (z * Y).sum(axis=0))
