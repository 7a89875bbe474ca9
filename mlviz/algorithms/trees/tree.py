"""A tree held in arrays, with a row for each node. Changing it makes a new one."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import NamedTuple

import numpy as np

from mlviz.arrays import Bools, Floats, Ints
from mlviz.data.features import MOST_VALUES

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
    category: Ints
    keys: Ints | None  # ascending: each node's first sibling and category, if there are categories

    @classmethod
    def of(cls, trees: Sequence["Tree"]) -> "Questions":
        def joined(name: str) -> Ints:
            parts = [getattr(tree, name) for tree in trees]
            return np.asarray(np.concatenate(parts) if parts[1:] else parts[0])

        sizes = np.array([len(tree.left) for tree in trees])
        roots, left, category = sizes.cumsum() - sizes, joined("left"), joined("category")
        keys = None
        if category.max() != NONE:
            is_first = np.diff(joined("parent"), prepend=0) != 0
            firsts = np.maximum.accumulate(is_first * np.arange(len(left)))
            keys = firsts * MOST_VALUES + np.maximum(category, 0)
        if len(trees) > 1:
            left = np.where(left == NONE, NONE, left + roots.repeat(sizes))
        return cls(roots, left, joined("feature"), joined("threshold"), category, keys)

    def next(self, nodes: Ints, values: Floats) -> Ints:
        """The child that each value leads to; the node itself, for a category that it never saw."""
        first = self.left[nodes]
        children: Ints = first + (values > self.threshold[nodes])
        if self.keys is not None:
            named = np.flatnonzero(self.category[first] != NONE)
            wanted = first[named] * MOST_VALUES + values[named].astype(int)
            found = np.minimum(self.keys.searchsorted(wanted), len(self.keys) - 1)
            children[named] = np.where(self.keys[found] == wanted, found, nodes[named])
        return children

    def apply(self, X: Floats) -> Ints:
        """The node that each row ends in, as trees x rows: a leaf, unless its value is unseen."""
        n, cells = len(X), X.ravel(order="F")
        leaves, column = self.roots.repeat(n), self.feature * n
        moving = np.flatnonzero(self.left[leaves] != NONE)
        at, rows = leaves[moving], moving % max(n, 1)
        while len(at):
            above, at = at, self.next(at, cells[column[at] + rows])
            goes_on = self.left[at] != NONE
            if self.keys is not None:
                goes_on &= at != above
            if len(on := goes_on.nonzero()[0]) < len(at):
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
    left: Ints  # the first child, or NONE at a leaf; the others are the next rows
    feature: Ints
    threshold: Floats  # a point goes left if its feature is at most this
    alive: Bools  # False once pruned away
    category: Ints  # the position of the value that leads to the node, or NONE below a threshold

    @classmethod
    def root(cls, contents: Contents) -> "Tree":
        none = np.array([NONE])
        zero, alive = np.zeros(1, dtype=int), np.ones(1, dtype=bool)
        return cls(*contents, zero, none, none, none, np.zeros(1), alive, none)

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

    def split(
        self,
        nodes: Ints,
        features: Ints,
        thresholds: Floats,
        children: Contents,
        ways: Ints | None = None,
        categories: Ints | None = None,
    ) -> "Tree":
        """Gives each of these leaves two children, or as many as `ways` says."""
        ways = np.full(len(nodes), 2) if ways is None else ways
        parents = nodes.repeat(ways)
        none = np.full(len(parents), NONE)
        new = (
            *(*children, self.depth[parents] + 1, parents, none, none, 0.0 * none, none == NONE),
            none if categories is None else categories,
        )
        old = (getattr(self, field.name) for field in fields(self))
        tree = Tree(*map(np.concatenate, zip(old, new, strict=True)))
        tree.left[nodes] = len(self.left) + ways.cumsum() - ways
        tree.feature[nodes], tree.threshold[nodes] = features, thresholds
        return tree

    def children(self, node: int) -> range:
        if (first := int(self.left[node])) == NONE:
            return range(0)
        if self.category[first] == NONE:
            return range(first, first + 2)
        return range(first, first + int((self.parent[first : first + MOST_VALUES] == node).sum()))

    def below(self, node: int) -> list[int]:
        """The node's descendants."""
        found = [node]
        for member in found:
            found.extend(self.children(member))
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
        saved = cost[nodes] - np.bincount(self.parent[1:], cost[1:], len(cost))[nodes]
        return np.bincount(self.feature[nodes], np.maximum(saved, 0), features).astype(float)

    def apply(self, X: Floats) -> Ints:
        """The node that each row ends in."""
        return np.asarray(Questions.of([self]).apply(X)[0])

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
