"""The bookkeeping of one decision tree: which leaf is next, and which splits are allowed."""

import heapq
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from mlviz.algorithms.trees.decision_tree.params import Params
from mlviz.algorithms.trees.grower import Limits
from mlviz.algorithms.trees.impurity import Target, class_weights
from mlviz.algorithms.trees.splits import BARRED, CHUNK_CELLS, Columns, Leaves, Scan, between, scan
from mlviz.algorithms.trees.tree import Tree
from mlviz.algorithms.variables import hidden
from mlviz.arrays import Floats, Ints
from mlviz.data.sample import Sample

MOST_TURNS = 4  # more features than this are searched in one step


def target_of(data: Sample, params: Params) -> Target:
    return Target.of(data, class_weights(data, params.class_weight), params.criterion)


def best_split(searched: Sequence[Scan]) -> tuple[int, float]:
    """Among equal gains the first feature wins, and then the lowest threshold."""
    best = max(searched, key=lambda each: each.gains.max())
    j, at = np.unravel_index(best.gains.argmax(), best.gains.shape)
    threshold = between(best.values[j, at], best.values[j, at + 1])
    return int(best.features[j, 0]), float(threshold)


class Splitter:
    def __init__(
        self,
        data: Sample,
        params: Params,
        impurity: Callable[[Floats], Floats],
        rng: np.random.Generator,
    ) -> None:
        self._columns, self._target = Columns(data.X), target_of(data, params)
        self._params, self._impurity, self._rng = params, impurity, rng
        self._regression = data.regression
        self._queue: list[tuple[float, int, Ints, Ints]] = []

    def root(self) -> Tree:
        rows = np.arange(len(self._target.y))
        self._tree = Tree.root(self._target.contents(rows, np.array([0]), np.array([len(rows)])))
        self._enqueue(0, rows)
        return self._tree

    @hidden
    def open_leaves(self) -> Iterator[tuple[int, Ints, Ints]]:
        while self._queue and (len(self._tree.left) + 1) // 2 != self._params.max_leaf_nodes:
            yield heapq.heappop(self._queue)[1:]

    @hidden
    def in_turn(self, features: Ints, rows: Ints) -> list[Ints]:
        """One at a time, or where there are many, as many at once as memory allows."""
        size = 1 + CHUNK_CELLS // (len(rows) * len(self._target.terms))
        size = 1 if len(features) <= MOST_TURNS else size
        return [features[first : first + size] for first in range(0, len(features), size)]

    def counts(self, rows: Ints, features: Ints) -> tuple[Floats, Floats, Floats]:
        """Each is classes x features x thresholds. Regression has n, Σy and Σy² for classes."""
        columns, terms = self._columns, self._target.terms
        # Sort the rows by each feature, and count up
        ranks = np.sort(columns.ranks[features[:, None], rows], axis=1)
        order = columns.order[features[:, None], ranks]
        left = terms.take(order[:, :-1], axis=1).cumsum(axis=2)
        parent = np.add.reduceat(terms.take(rows, axis=1), [0], axis=1)[:, None]
        self._searching = features, columns.sorted[features[:, None], ranks], parent
        return parent, left, parent - left

    def share(self, part: Floats, whole: Floats) -> Floats:
        if self._regression:
            return np.asarray(part[0] / whole[0])
        return np.asarray(part.sum(axis=0) / whole.sum(axis=0))

    def allowed(self, gains: Floats) -> Scan:
        """A threshold lies between two different values, and leaves enough rows on both sides."""
        (features, values, parent), least = self._searching, self._params.min_samples_leaf
        impurity = max(self._impurity(parent).item(), 0)
        # Rounded, so that equal gains tie
        gains = np.clip((gains / (impurity or 1)).round(12), 0, 1) * impurity
        n_left = np.arange(1, values.shape[1])
        enough = (n_left >= least) & (n_left[::-1] >= least)
        kept = np.full(values.shape, BARRED)
        kept[:, :-1] = np.where(enough & (values[:, :-1] < values[:, 1:]), gains, BARRED)
        return Scan(features[:, None], values, kept)

    def split(self, node: int, feature: int, threshold: float, children: tuple[Ints, Ints]) -> Tree:
        sizes, first = np.array([len(rows) for rows in children]), len(self._tree.left)
        contents = self._target.contents(np.concatenate(children), sizes.cumsum() - sizes, sizes)
        question = np.array([node]), np.array([feature]), np.array([threshold])
        self._tree = self._tree.split(*question, contents)
        for child, rows in enumerate(children, start=first):
            self._enqueue(child, rows)
        return self._tree

    @hidden
    def _enqueue(self, node: int, rows: Ints) -> None:
        """Level by level, unless the leaves are limited: then the largest gain goes first."""
        tree, params, least = self._tree, self._params, self._params.min_samples_leaf
        too_few = len(rows) < max(params.min_samples_split, 2 * least)
        if too_few or tree.depth[node] >= (params.max_depth or np.inf) or not tree.impurity[node]:
            return
        values = np.sort(self._columns.values[:, rows], axis=1)
        usable = np.flatnonzero(values[:, least - 1] < values[:, -least])
        tried = Limits(max_features=params.max_features).features_tried(len(values))
        if not len(features := np.sort(self._rng.permutation(usable)[:tried])):
            return
        gain = 0.0
        if params.max_leaf_nodes:
            leaf = Leaves(np.array([node]), rows, np.array([len(rows)]))
            gain = scan(self._columns, self._target, leaf, features[:, None], least).gains.max()
        heapq.heappush(self._queue, (-gain * tree.weight[node], node, rows, features))
