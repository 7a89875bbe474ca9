"""A model that adds up its trees' outputs."""

from dataclasses import dataclass

import numpy as np

from mlviz.algorithms.trees.tree import Questions, Tree, shares_of
from mlviz.arrays import Floats

CHUNK_CELLS = 2**16


@dataclass(frozen=True, eq=False)
class Ensemble:
    """Its outputs are a score for each class, or one number."""

    start: Floats  # the outputs before any tree
    trees: tuple[Tree, ...] = ()
    values: tuple[Floats, ...] = ()  # what each tree adds, as nodes x outputs

    def __len__(self) -> int:
        return len(self.trees)

    def plus(self, tree: Tree, values: Floats) -> "Ensemble":
        return Ensemble(self.start, (*self.trees, tree), (*self.values, values))

    def first(self, count: int) -> "Ensemble":
        return Ensemble(self.start, self.trees[:count], self.values[:count])

    def total(self, X: Floats) -> Floats:
        """Outputs x rows."""
        total = np.repeat(self.start[:, None], len(X), axis=1)
        together = 1 + CHUNK_CELLS // max(len(X), 1)
        for first in range(0, len(self), together):
            some = slice(first, first + together)
            leaves = Questions.of(self.trees[some]).apply(X)
            total += np.concatenate(self.values[some]).take(leaves, axis=0).sum(axis=0).T
        return total

    def each(self, row: Floats) -> Floats:
        """What the trees add for one row, as trees x outputs."""
        leaves = Questions.of(self.trees).apply(row[None])[:, 0]
        return np.asarray(np.concatenate(self.values)[leaves])

    def mean(self, X: Floats) -> Floats:
        return self.total(X) / max(len(self), 1)

    def importances(self, features: int, weights: Floats | None = None) -> Floats:
        """Each tree's own importances, averaged. Without weights, their savings are pooled."""
        savings = np.reshape([tree.savings(features) for tree in self.trees], (-1, features))
        if weights is not None:
            totals = savings.sum(axis=1)
            savings = savings * (weights / np.where(totals > 0, totals, 1))[:, None]
        return shares_of(savings.sum(axis=0))


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(axis=0))
    return np.asarray(odds / odds.sum(axis=0))
