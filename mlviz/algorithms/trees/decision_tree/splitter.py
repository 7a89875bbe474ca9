"""The bookkeeping of one decision tree: which leaf is next, and which splits are allowed."""

import heapq
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from mlviz.algorithms.trees.decision_tree.params import Params
from mlviz.algorithms.trees.grower import Grower, Limits
from mlviz.algorithms.trees.impurity import CANCELLED, Target, class_weights
from mlviz.algorithms.trees.inputs import Inputs
from mlviz.algorithms.trees.splits import BARRED, CHUNK_CELLS, Columns, Leaves, Scan, between, scan
from mlviz.algorithms.trees.tree import Tree
from mlviz.algorithms.variables import hidden
from mlviz.arrays import Floats, Ints
from mlviz.data.sample import Sample

MOST_TURNS = 4  # more features than this are searched in one step
MANY_CELLS = 2000  # of counts in one search: past this, equal values are counted together


def target_of(data: Sample, params: Params) -> Target:
    return Target.of(data, class_weights(data, params.class_weight), params.criterion)


def best_split(searched: Sequence[Scan]) -> tuple[int, float]:
    """Among equal gains the first feature wins, and then the lowest threshold."""
    best = max(searched, key=lambda each: each.gains.max())
    j, at = np.unravel_index(best.gains.argmax(), best.gains.shape)
    threshold = between(best.values[j, at], best.values[j, at + 1])
    return int(best.features[j, 0]), float(threshold)


@hidden
def _distinct(values: Floats) -> tuple[Ints, int] | None:
    """Each sorted value's position among its feature's distinct ones, if they often repeat."""
    positions = np.zeros(values.shape, dtype=int)
    np.cumsum(values[:, :-1] < values[:, 1:], axis=1, out=positions[:, 1:])
    most = int(positions[:, -1].max()) + 1
    return (positions, most) if 2 * most <= values.shape[1] else None


@hidden
def _counted_up(
    values: Floats, y: Ints, K: int, positions: Ints, most: int
) -> tuple[Floats, Floats]:
    """The distinct values, and the class counts up to each. A feature with few repeats its last."""
    d = len(values)
    cells, each = positions + most * np.arange(d)[:, None], np.arange(d)[:, None]
    distinct = values[:, -1:].repeat(most, axis=1)
    distinct.put(cells, values)
    counts = np.bincount((y * (d * most) + cells).ravel(), minlength=K * d * most)
    left = counts.reshape(K, d, most).cumsum(axis=2, dtype=float).reshape(K, -1)
    return distinct, left.take(
        most * each + np.minimum(np.arange(most - 1), positions[:, -1:] - 1), axis=1
    )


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
        # Sums of whole numbers come out the same in any order, so shortcuts change no result.
        self._whole = not self._regression and params.class_weight == "none"
        self.features_searched: list[int] = []  # how many, in each node so far
        self._queue: list[tuple[float, int, Ints, Ints]] = []

    def root(self) -> Tree:
        rows = np.arange(len(self._target.y))
        self.tree = Tree.root(self._target.contents(rows, np.array([0]), np.array([len(rows)])))
        self._enqueue(0, rows)
        return self.tree

    @hidden
    def open_leaves(self) -> Iterator[tuple[int, Ints, Ints]]:
        while self._queue and self._room:
            _, node, rows, features = heapq.heappop(self._queue)
            if self._native and len(fitting := self._usable(rows, features)) < len(features):
                self._push(node, rows, fitting)  # a category no longer has room for its branches
                continue
            self._terms = self._terms_in(node, rows)
            self.features_searched.append(len(features))
            yield node, rows, features

    @property
    def waiting(self) -> int:
        """How many leaves are open."""
        return len(self._queue)

    def rest(self) -> Grower:
        """To carry on from the leaves that are still open, a level at a time."""
        params, (_, nodes, rows, _) = self._params, zip(*sorted(self._queue), strict=True)
        limits = Limits(params.max_depth, params.min_samples_leaf, params.min_samples_split)
        grower = Grower(self._columns, self._target, limits, self._rng)
        grower.tree = self.tree
        grower.open = Leaves(np.array(nodes), np.concatenate(rows), np.array([*map(len, rows)]))
        return grower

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
        self._searching = feature, values[None], parent, child
        return parent, counts

    def counts(self, rows: Ints, features: Ints) -> tuple[Floats, Floats, Floats]:
        """Each is classes x features x thresholds. Regression has n, Σy and Σy² for classes."""
        columns, terms = self._columns, self._terms
        # Sort the rows by each feature, and count up
        cells = columns.sorted_cells(features, rows)
        order, values = columns.order.take(cells), columns.sorted.take(cells)
        parent = np.add.reduceat(terms.take(rows, axis=1), [0], axis=1)[:, None]
        if self._whole and len(terms) * values.size > MANY_CELLS and (few := _distinct(values)):
            values, left = _counted_up(values, self._target.y[order], len(terms), *few)
            n_left = left.sum(axis=0)
        else:
            left = terms.take(order[:, :-1], axis=1).cumsum(axis=2)
            n_left = np.arange(1, len(rows))
        self._searching = features, values, parent, np.minimum(n_left, len(rows) - n_left)
        return parent, left, parent - left

    def share(self, part: Floats, whole: Floats) -> Floats:
        if self._regression:
            return np.asarray(part[0] / whole[0])
        return np.asarray(part.sum(axis=0) / whole.sum(axis=0))

    def allowed(self, gains: Floats) -> Scan:
        """A threshold lies between two different values, and leaves enough rows on both sides."""
        features, values, parent, smaller = self._searching
        gains, enough = self._rounded(gains, parent), smaller >= self._params.min_samples_leaf
        kept = np.full(values.shape, BARRED)
        kept[:, :-1] = np.where(enough & (values[:, :-1] < values[:, 1:]), gains, BARRED)
        return Scan(features[:, None], values, kept)

    @hidden
    def noted(self, gain: Floats) -> Scan:
        feature, values, parent, _ = self._searching
        kept = np.full(values.shape, BARRED)
        kept[0, 0] = self._rounded(gain, parent)
        return Scan(feature[:, None], values, kept)

    @hidden
    def _rounded(self, gains: Floats, parent: Floats) -> Floats:
        """So that equal gains tie."""
        impurity = max(self._impurity(parent).item(), 0)
        return np.asarray(
            np.minimum(np.maximum((gains / (impurity or 1)).round(12), 0), 1) * impurity
        )

    def split(self, node: int, feature: int, threshold: float, children: Sequence[Ints]) -> Tree:
        sizes, first = np.array([len(rows) for rows in children]), len(self.tree.left)
        contents = self._target.contents(np.concatenate(children), sizes.cumsum() - sizes, sizes)
        values = None
        if self._columns.is_category[feature]:
            threshold = 0
            values = self._columns.values[feature, [rows[0] for rows in children]].astype(int)
        question = np.array([node]), np.array([feature]), np.array([threshold])
        self.tree = self.tree.split(*question, contents, np.array([len(children)]), values)
        self._room -= len(children) - 1
        for child, rows in enumerate(children, start=first):
            self._enqueue(child, rows)
        return self.tree

    @hidden
    def _terms_in(self, node: int, rows: Ints) -> Floats:
        """Targets that are close together, and far from the first, get an origin of their own."""
        target, tree = self._target, self.tree
        if self._regression and tree.impurity[node] < CANCELLED * target.terms[2, rows[0]]:
            return target.measured_from(rows, target.y[rows[0]]).terms
        return target.terms

    @hidden
    def _usable(self, rows: Ints, features: Ints) -> Ints:
        """Those that can split the rows into children that are large enough, and few enough."""
        least = self._params.min_samples_leaf
        values = self._columns.values.take(rows, axis=1)[features]
        if least == 1:  # the ends are enough, with no sort
            usable = values.min(axis=1) < values.max(axis=1)
        else:
            values.sort(axis=1)
            usable = values[:, least - 1] < values[:, -least]
        for j in np.flatnonzero(self._columns.is_category[features]) if self._native else ():
            sizes = np.unique(values[j], return_counts=True)[1]
            usable[j] &= sizes.min() >= least and len(sizes) - 1 <= self._room
        return np.asarray(features[usable])

    @hidden
    def _enqueue(self, node: int, rows: Ints) -> None:
        tree, params, d = self.tree, self._params, len(self._columns.values)
        too_few = len(rows) < max(params.min_samples_split, 2 * params.min_samples_leaf)
        if too_few or tree.depth[node] >= (params.max_depth or np.inf) or not tree.impurity[node]:
            return
        usable = self._usable(rows, np.arange(d))
        if params.max_features:
            tried = Limits(max_features=params.max_features).features_tried(d)
            usable = np.sort(self._rng.permutation(usable)[:tried])
        self._push(node, rows, usable)

    @hidden
    def _push(self, node: int, rows: Ints, features: Ints) -> None:
        """Level by level, unless the leaves are limited: then the largest gain goes first."""
        if not len(features):
            return
        gain, least = 0.0, self._params.min_samples_leaf
        if self._params.max_leaf_nodes:
            leaf = Leaves(np.array([node]), rows, np.array([len(rows)]))
            gain = scan(self._columns, self._target, leaf, features[:, None], least).gains.max()
        heapq.heappush(self._queue, (-gain * self.tree.weight[node], node, rows, features))
