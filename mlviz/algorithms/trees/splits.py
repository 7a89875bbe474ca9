"""Impurity, and the search for the cut that lowers it most."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mlviz.arrays import Floats, Ints

Impurity = Callable[[Floats], Floats]


def gini(counts: Floats) -> Floats:
    p = counts / counts.sum(axis=-1, keepdims=True)
    return np.asarray(1 - (p**2).sum(axis=-1))


def entropy(counts: Floats) -> Floats:
    p = counts / counts.sum(axis=-1, keepdims=True)
    bits = np.log2(1 / np.where(p > 0, p, 1))
    return np.asarray((p * bits).sum(axis=-1))


IMPURITIES = {"gini": gini, "entropy": entropy}


@dataclass(frozen=True, eq=False)
class Scan:
    """Every allowed cut along one feature, and the best of them."""

    feature: int
    thresholds: Floats
    gains: Floats
    threshold: float
    gain: float
    sides: Floats  # class counts left and right of the best cut


def cuttable(X: Floats, min_leaf: int) -> Ints:
    """The features on which some cut leaves enough points on both sides."""
    if len(X) < 2 * min_leaf:
        return np.zeros(0, dtype=int)
    ordered = np.partition(X, [min_leaf - 1, -min_leaf], axis=0)
    return np.flatnonzero(ordered[min_leaf - 1] < ordered[-min_leaf])


def scan(X: Floats, Y: Floats, feature: int, impurity: Impurity, min_leaf: int) -> Scan:
    """Y has a row for each point, with a 1 in its class's column."""
    order = X[:, feature].argsort()
    values, n = X[order, feature], len(X)
    n_left = np.arange(1, n)
    allowed = (values[:-1] < values[1:]) & (n_left >= min_leaf) & (n - n_left >= min_leaf)

    running = Y[order].cumsum(axis=0)
    left, share = running[:-1][allowed], n_left[allowed] / n
    right = running[-1] - left
    after = share * impurity(left) + (1 - share) * impurity(right)
    # Rounded, so that equal gains tie and the first one wins.
    gains = np.maximum(impurity(running[-1]) - after, 0).round(14)

    below, above = values[:-1][allowed], values[1:][allowed]
    halfway = below / 2 + above / 2
    thresholds = np.where(halfway < above, halfway, below)
    best = gains.argmax()
    sides = np.array([left[best], right[best]])
    return Scan(feature, thresholds, gains, thresholds[best], gains[best], sides)
