"""A binary tree held in arrays, with a row for each node. Changing it makes a new one."""

from dataclasses import dataclass, replace

import numpy as np

from mlviz.arrays import Bools, Floats, Ints

NONE = -1


@dataclass(frozen=True, eq=False)
class Tree:
    counts: Floats  # training points of each class
    impurity: Floats
    depth: Ints
    parent: Ints
    left: Ints  # NONE at a leaf; the right child is the next row
    feature: Ints
    threshold: Floats  # a point goes left if its feature is at most this
    alive: Bools  # False once pruned away

    @classmethod
    def root(cls, counts: Floats, impurity: float) -> "Tree":
        none = np.array([NONE])
        zero, alive = np.zeros(1, dtype=int), np.ones(1, dtype=bool)
        return cls(counts[None], np.array([impurity]), zero, none, none, none, np.zeros(1), alive)

    @property
    def leaves(self) -> Ints:
        return np.flatnonzero(self.alive & (self.left == NONE))

    @property
    def branches(self) -> Ints:
        return np.flatnonzero(self.alive & (self.left != NONE))

    @property
    def cost(self) -> Floats:
        """Each node's impurity, weighted by its share of the points."""
        sizes = self.counts.sum(axis=1)
        return np.asarray(self.impurity * sizes / sizes[0])

    def split(
        self, node: int, feature: int, threshold: float, counts: Floats, impurity: Floats
    ) -> "Tree":
        """Gives a leaf two children, with these counts and impurities."""
        tree = Tree(
            np.vstack([self.counts, counts]),
            np.append(self.impurity, impurity),
            np.append(self.depth, [self.depth[node] + 1] * 2),
            np.append(self.parent, [node, node]),
            np.append(self.left, [NONE, NONE]),
            np.append(self.feature, [NONE, NONE]),
            np.append(self.threshold, [0, 0]),
            np.append(self.alive, [True, True]),
        )
        tree.left[node], tree.feature[node], tree.threshold[node] = (
            len(self.left),
            feature,
            threshold,
        )
        return tree

    def below(self, node: int) -> list[int]:
        """The node's descendants."""
        found = [node]
        for member in found:
            if self.left[member] != NONE:
                found.extend([self.left[member], self.left[member] + 1])
        return found[1:]

    def collapsed(self, node: int) -> "Tree":
        alive, left = self.alive.copy(), self.left.copy()
        alive[self.below(node)], left[node] = False, NONE
        return replace(self, alive=alive, left=left)

    def sum_over_leaves(self, values: Floats) -> Floats:
        """For every node, the total of `values` at the leaves under it."""
        totals = np.zeros(len(values))
        totals[self.leaves] = values[self.leaves]
        for depth in range(self.depth.max(), 0, -1):
            nodes = np.flatnonzero(self.depth == depth)
            np.add.at(totals, self.parent[nodes], totals[nodes])
        return totals

    def apply(self, X: Floats) -> Ints:
        """The leaf that each row lands in."""
        nodes = np.zeros(len(X), dtype=int)
        while len(rows := np.flatnonzero(self.left[nodes] != NONE)):
            at = nodes[rows]
            nodes[rows] = self.left[at] + (X[rows, self.feature[at]] > self.threshold[at])
        return nodes
