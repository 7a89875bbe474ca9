"""A binary tree held in arrays, with a row for each node. Changing it makes a new one."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import NamedTuple

import numpy as np

from mlviz.arrays import Bools, Floats, Ints

NONE = -1


class Contents(NamedTuple):
    """What the training points in some nodes amount to."""

    value: Floats  # a row for each node: the classes' shares of the weight, or the mean
    impurity: Floats
    weight: Floats
    size: Ints


class Questions(NamedTuple):
    """All that it takes to sort points, for one tree or for many laid end to end."""

    roots: Ints
    left: Ints
    feature: Ints
    threshold: Floats

    @classmethod
    def of(cls, trees: Sequence["Tree"]) -> "Questions":
        sizes = np.array([len(tree.left) for tree in trees])
        roots, left = sizes.cumsum() - sizes, np.concatenate([tree.left for tree in trees])
        return cls(
            roots,
            np.where(left == NONE, NONE, left + roots.repeat(sizes)),
            np.concatenate([tree.feature for tree in trees]),
            np.concatenate([tree.threshold for tree in trees]),
        )

    def apply(self, X: Floats) -> Ints:
        """The leaf that each row lands in, as trees x rows."""
        n, cells = len(X), X.ravel(order="F")
        leaves, column = self.roots.repeat(n), self.feature * n
        moving = np.flatnonzero(self.left[leaves] != NONE)
        at, rows = leaves[moving], moving % max(n, 1)
        while len(at):
            at = self.left[at] + (cells[column[at] + rows] > self.threshold[at])
            if len(on := (self.left[at] != NONE).nonzero()[0]) < len(at):
                leaves[moving] = at
                moving, at, rows = moving[on], at[on], rows[on]
        return leaves.reshape(len(self.roots), n)


@dataclass(frozen=True, eq=False)
class Tree:
    value: Floats  # these four are as in Contents
    impurity: Floats
    weight: Floats
    size: Ints
    depth: Ints
    parent: Ints
    left: Ints  # NONE at a leaf; the right child is the next row
    feature: Ints
    threshold: Floats  # a point goes left if its feature is at most this
    alive: Bools  # False once pruned away

    @classmethod
    def root(cls, contents: Contents) -> "Tree":
        none = np.array([NONE])
        zero, alive = np.zeros(1, dtype=int), np.ones(1, dtype=bool)
        return cls(*contents, zero, none, none, none, np.zeros(1), alive)

    @property
    def leaves(self) -> Ints:
        return np.flatnonzero(self.alive & (self.left == NONE))

    @property
    def branches(self) -> Ints:
        return np.flatnonzero(self.left != NONE)

    @property
    def cost(self) -> Floats:
        """Each node's impurity, weighted by its share of the points."""
        return np.asarray(self.impurity * self.weight / self.weight[0])

    def split(self, nodes: Ints, features: Ints, thresholds: Floats, children: Contents) -> "Tree":
        """Gives each of these leaves two children."""
        parents, first = nodes.repeat(2), len(self.left)
        none = np.full(len(parents), NONE)
        new = (*children, self.depth[parents] + 1, parents, none, none, 0.0 * none, none == NONE)
        old = (getattr(self, field.name) for field in fields(self))
        tree = Tree(*map(np.concatenate, zip(old, new, strict=True)))
        tree.left[nodes] = np.arange(first, len(tree.left), 2)
        tree.feature[nodes], tree.threshold[nodes] = features, thresholds
        return tree

    def below(self, node: int) -> list[int]:
        """The node's descendants."""
        found = [node]
        for member in found:
            if self.left[member] != NONE:
                found.extend([self.left[member], self.left[member] + 1])
        return found[1:]

    def path_to(self, node: int) -> list[int]:
        """From the root down to the node itself."""
        path = [node]
        while path[-1]:
            path.append(int(self.parent[path[-1]]))
        return path[::-1]

    def collapsed(self, node: int) -> "Tree":
        alive, left, below = self.alive.copy(), self.left.copy(), self.below(node)
        alive[below], left[[node, *below]] = False, NONE
        return replace(self, alive=alive, left=left)

    def sum_over_leaves(self, values: Floats) -> Floats:
        """For every node, the total of `values` at the leaves under it."""
        totals = np.zeros(len(values))
        totals[self.leaves] = values[self.leaves]
        for depth in range(self.depth.max(), 0, -1):
            nodes = np.flatnonzero(self.depth == depth)
            np.add.at(totals, self.parent[nodes], totals[nodes])
        return totals

    def savings(self, features: int) -> Floats:
        """The impurity that the splits on each feature remove."""
        nodes, cost = self.branches, self.cost
        saved = cost[nodes] - cost[self.left[nodes]] - cost[self.left[nodes] + 1]
        return np.bincount(self.feature[nodes], np.maximum(saved, 0), features).astype(float)

    def apply(self, X: Floats) -> Ints:
        """The leaf that each row lands in."""
        questions = Questions(np.zeros(1, dtype=int), self.left, self.feature, self.threshold)
        return np.asarray(questions.apply(X)[0])

    def outputs(self, X: Floats) -> Floats:
        """A row for each class, or one row of values."""
        return np.asarray(self.value[self.apply(X)].T)

    def predict(self, X: Floats) -> Floats:
        """The mean, or the heaviest class, of each row's leaf."""
        return np.asarray(prediction_of(self.value.T)[self.apply(X)])


def shares_of(amounts: Floats) -> Floats:
    return np.asarray(amounts / (amounts.sum() or 1))


def prediction_of(outputs: Floats) -> Floats:
    """The values in a single row; with a row for each class, the class that leads."""
    return np.asarray(outputs[0] if len(outputs) == 1 else outputs.argmax(axis=0))
