"""How mixed a group of points is, worked out from sums over them.

Each measure gives the impurity times the group's weight. A class's sum is the weight of its
points; numbers have the sums of w, wy and wy².
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from mlviz.algorithms.trees.tree import Contents
from mlviz.arrays import Floats, Ints
from mlviz.data.sample import Sample

TINY = 1e-100  # stands in for the weight of an empty group
# A squared error under this share of the squares that it comes from has too few figures left.
CANCELLED = 1e-11


def gini(sums: Floats) -> Floats:
    weight = sums.sum(axis=0)
    return np.asarray(weight - (sums**2).sum(axis=0) / np.maximum(weight, TINY))


def entropy(sums: Floats) -> Floats:
    p = sums / np.maximum(sums.sum(axis=0), TINY)
    return np.asarray(-(sums * np.log2(np.maximum(p, TINY))).sum(axis=0))


def squared_error(sums: Floats) -> Floats:
    weight, total, squares = sums
    return np.asarray(squares - total**2 / np.maximum(weight, TINY))


def _moments(offsets: Floats, weights: Floats) -> Floats:
    return np.array([weights, weights * offsets, weights * offsets**2], dtype=float)


@dataclass(frozen=True, eq=False)
class Target:
    """What a tree is to predict, and how much each point counts."""

    y: Floats
    weights: Floats
    terms: Floats  # what each point (a column) adds to the sums
    measure: Callable[[Floats], Floats]

    @classmethod
    def classes(cls, y: Ints, count: int, weights: Floats, criterion: str = "gini") -> "Target":
        terms = (y == np.arange(count)[:, None]) * weights.astype(float)
        return cls(y, weights, terms, gini if criterion == "gini" else entropy)

    @classmethod
    def numbers(cls, y: Floats, weights: Floats) -> "Target":
        # Measured from one of their own, so that large numbers keep their precision.
        return cls(y, weights, _moments(y - y[0], weights), squared_error)

    @classmethod
    def of(cls, data: Sample, weights: Floats, criterion: str = "gini") -> "Target":
        if data.regression:
            return cls.numbers(data.y, weights)
        return cls.classes(data.y, len(data.classes), weights, criterion)

    def measured_from(self, rows: Ints, origins: Floats, units: Floats | float = 1) -> "Target":
        """With an origin and a unit for each row, so that small steps keep their figures."""
        terms = np.zeros(self.terms.shape)
        terms[:, rows] = _moments((self.y[rows] - origins) / units, self.weights[rows])
        return replace(self, terms=terms)

    def contents(self, rows: Ints, starts: Ints, sizes: Ints) -> Contents:
        """Of groups of rows that lie end to end. Only a pure group has an impurity of 0."""
        sums, y = np.add.reduceat(self.terms.take(rows, axis=1), starts, axis=1), self.y[rows]
        mixed = np.minimum.reduceat(y, starts) < np.maximum.reduceat(y, starts)
        if self.measure is squared_error:
            weight, origins = sums[0], self.y[0]
            if (lost := mixed & (squared_error(sums) < CANCELLED * sums[2])).any():
                origins = np.where(lost, y[starts], origins)
                terms = _moments(y - origins.repeat(sizes), self.weights[rows])
                sums = np.add.reduceat(terms, starts, axis=1)
            value = np.where(mixed, origins + sums[1] / weight, y[starts])[:, None]
        else:
            weight = sums.sum(axis=0)
            value = (sums / weight).T
        return Contents(value, mixed * np.maximum(self.measure(sums) / weight, TINY), weight, sizes)


def class_weights(data: Sample, class_weight: str) -> Floats:
    """One for each point. When balanced, every class weighs the same in all."""
    if data.regression or class_weight == "none":
        return np.ones(len(data.y))
    return np.asarray((len(data.y) / len(data.classes) / np.bincount(data.y))[data.y])
