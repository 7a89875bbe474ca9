"""The bookkeeping of one decision tree: which leaf is next, and which splits are allowed."""

import heapq
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from mlviz.algorithms.trees.decision_tree.params import Params
from mlviz.algorithms.trees.grower import Limits
from mlviz.algorithms.trees.impurity import CANCELLED, Target, class_weights
from mlviz.algorithms.trees.inputs import Inputs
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
        inputs: Inputs,
        params: Params,
        impurity: Callable[[Floats], Floats],
        rng: np.random.Generator,
    ) -> None:
        self._columns = Columns(inputs.X, inputs.is_category)
        self._target, self._native = target_of(inputs.data, params), inputs.native
        self._params, self._impurity, self._rng = params, impurity, rng
        self._regression = inputs.data.regression
        self._room = (params.max_leaf_nodes or np.inf) - 1  # for more leaves
        self._queue: list[tuple[float, int, Ints, Ints]] = []

    def root(self) -> Tree:
        rows = np.arange(len(self._target.y))
        self._tree = Tree.root(self._target.contents(rows, np.array([0]), np.array([len(rows)])))
        self._enqueue(0, rows)
        return self._tree

    @hidden
    def open_leaves(self) -> Iterator[tuple[int, Ints, Ints]]:
        while self._queue and self._room:
            _, node, rows, features = heapq.heappop(self._queue)
            if self._native and len(fitting := self._usable(rows, features)) < len(features):
                self._push(node, rows, fitting)  # a category no longer has room for its branches
                continue
            self._terms = self._terms_in(node, rows)
            yield node, rows, features

    @hidden
    def in_turn(self, features: Ints, rows: Ints) -> list[Ints]:
        """One at a time, or where there are many, as many numbers at once as memory allows."""
        size = 1 + CHUNK_CELLS // (len(rows) * len(self._target.terms))
        size = 1 if len(features) <= MOST_TURNS else size
        if not self._native:
            return [features[first : first + size] for first in range(0, len(features), size)]
        alone = self._columns.is_category[features]
        starts = alone[1:] | alone[:-1] | (np.arange(1, len(features)) % size == 0)
        return np.split(features, np.flatnonzero(starts) + 1)

    @hidden
    def is_category(self, feature: int | Ints) -> bool:
        return bool(self._columns.is_category[feature].all())

    def by_value(self, rows: Ints, feature: Ints) -> tuple[Floats, Floats]:
        """The node's counts, and a column of them for each value that it holds."""
        x = self._columns.values[feature[0], rows]
        values, child = np.unique(x, return_inverse=True)
        terms = self._terms[:, rows]
        counts = np.array([np.bincount(child, each) for each in terms])
        parent = counts.sum(axis=1)
        self._searching = feature, values[None], parent
        return parent, counts

    def counts(self, rows: Ints, features: Ints) -> tuple[Floats, Floats, Floats]:
        """Each is classes x features x thresholds. Regression has n, Σy and Σy² for classes."""
        columns, terms = self._columns, self._terms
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
        gains = self._rounded(gains, parent)
        n_left = np.arange(1, values.shape[1])
        enough = (n_left >= least) & (n_left[::-1] >= least)
        kept = np.full(values.shape, BARRED)
        kept[:, :-1] = np.where(enough & (values[:, :-1] < values[:, 1:]), gains, BARRED)
        return Scan(features[:, None], values, kept)

    @hidden
    def noted(self, gain: Floats) -> Scan:
        feature, values, parent = self._searching
        kept = np.full(values.shape, BARRED)
        kept[0, 0] = self._rounded(gain, parent)
        return Scan(feature[:, None], values, kept)

    @hidden
    def _rounded(self, gains: Floats, parent: Floats) -> Floats:
        """So that equal gains tie."""
        impurity = max(self._impurity(parent).item(), 0)
        return np.asarray(np.clip((gains / (impurity or 1)).round(12), 0, 1) * impurity)

    def split(self, node: int, feature: int, threshold: float, children: Sequence[Ints]) -> Tree:
        sizes, first = np.array([len(rows) for rows in children]), len(self._tree.left)
        contents = self._target.contents(np.concatenate(children), sizes.cumsum() - sizes, sizes)
        values = None
        if self._columns.is_category[feature]:
            threshold = 0
            values = self._columns.values[feature, [rows[0] for rows in children]].astype(int)
        question = np.array([node]), np.array([feature]), np.array([threshold])
        self._tree = self._tree.split(*question, contents, np.array([len(children)]), values)
        self._room -= len(children) - 1
        for child, rows in enumerate(children, start=first):
            self._enqueue(child, rows)
        return self._tree

    @hidden
    def _terms_in(self, node: int, rows: Ints) -> Floats:
        """Targets that are close together, and far from the first, get an origin of their own."""
        target, tree = self._target, self._tree
        if self._regression and tree.impurity[node] < CANCELLED * target.terms[2, rows[0]]:
            return target.measured_from(rows, target.y[rows[0]]).terms
        return target.terms

    @hidden
    def _usable(self, rows: Ints, features: Ints) -> Ints:
        """Those that can split the rows into children that are large enough, and few enough."""
        least = self._params.min_samples_leaf
        values = np.sort(self._columns.values[features[:, None], rows], axis=1)
        usable = values[:, least - 1] < values[:, -least]
        for j in np.flatnonzero(self._columns.is_category[features]):
            sizes = np.unique(values[j], return_counts=True)[1]
            usable[j] &= sizes.min() >= least and len(sizes) - 1 <= self._room
        return np.asarray(features[usable])

    @hidden
    def _enqueue(self, node: int, rows: Ints) -> None:
        tree, params, d = self._tree, self._params, len(self._columns.values)
        too_few = len(rows) < max(params.min_samples_split, 2 * params.min_samples_leaf)
        if too_few or tree.depth[node] >= (params.max_depth or np.inf) or not tree.impurity[node]:
            return
        usable = self._usable(rows, np.arange(d))
        tried = Limits(max_features=params.max_features).features_tried(d)
        self._push(node, rows, np.sort(self._rng.permutation(usable)[:tried]))

    @hidden
    def _push(self, node: int, rows: Ints, features: Ints) -> None:
        """Level by level, unless the leaves are limited: then the largest gain goes first."""
        if not len(features):
            return
        gain, least = 0.0, self._params.min_samples_leaf
        if self._params.max_leaf_nodes:
            leaf = Leaves(np.array([node]), rows, np.array([len(rows)]))
            gain = scan(self._columns, self._target, leaf, features[:, None], least).gains.max()
        heapq.heappush(self._queue, (-gain * self._tree.weight[node], node, rows, features))
