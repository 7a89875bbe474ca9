"""The bookkeeping of one isolation tree: which nodes are open, and their features' ranges."""

import numpy as np

from mlviz.algorithms.trees.grower import Grower, Limits
from mlviz.algorithms.trees.impurity import Target
from mlviz.algorithms.trees.splits import BARRED, Columns, Splits
from mlviz.algorithms.trees.tree import Tree
from mlviz.arrays import Floats, Ints


class RandomGrower(Grower):
    """Each point is a target of its own, so a leaf is pure only when it holds just one."""

    def __init__(self, X: Floats, rng: np.random.Generator) -> None:
        target = Target.numbers(np.arange(len(X)), np.ones(len(X)))
        super().__init__(Columns(X), target, Limits(max_depth=(len(X) - 1).bit_length()), rng)

    def random_features(self) -> tuple[Ints, Floats, Floats]:
        """For each open node, one that varies there if any does, with its range."""
        low, high = self.ranges(self.open)
        j = (self.rng.random(low.shape) + (low == high)).argmin(axis=0)
        nodes = np.arange(len(j))
        self._range = low[j, nodes], high[j, nodes]
        return j, *self._range

    def split_at(self, j: Ints, threshold: Floats) -> Tree:
        # Rounding must not leave a side empty
        low, high = self._range
        threshold = np.where(threshold < high, np.maximum(threshold, low), low)
        self.split_open(Splits(j, threshold, np.where(low < high, 0, BARRED)))
        return self.tree
