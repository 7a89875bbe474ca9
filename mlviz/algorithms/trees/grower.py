"""Grows an ensemble's trees, a whole level at a time for speed."""

from dataclasses import dataclass

import numpy as np

from mlviz.algorithms.trees.impurity import Target
from mlviz.algorithms.trees.splits import BARRED, Columns, Leaves, Scan, Splits, best_splits, scan
from mlviz.algorithms.trees.tree import NONE, Tree
from mlviz.arrays import Floats, Ints
from mlviz.data.features import MOST_VALUES


@dataclass(frozen=True)
class Limits:
    max_depth: int | None = None
    min_samples_leaf: int = 1
    min_samples_split: int = 2
    max_features: int | str | None = None

    def features_tried(self, features: int) -> int:
        wanted = self.max_features
        if isinstance(wanted, str):
            return max(1, int(np.sqrt(features) if wanted == "sqrt" else np.log2(features)))
        return min(wanted or features, features)


class Grower:
    """Points with no weight take no part."""

    def __init__(
        self, columns: Columns, target: Target, limits: Limits, rng: np.random.Generator
    ) -> None:
        self.columns, self.target, self.limits, self.rng = columns, target, limits, rng
        rows = np.flatnonzero(target.weights)
        root = Leaves(np.zeros(1, dtype=int), rows, np.array([len(rows)]))
        self.tree = Tree.root(target.contents(rows, root.starts, root.sizes))
        self.open = self._still_open(root)  # the newest leaves, less those that must stay whole
        self.last_scan: Scan | None = None

    def grow(self) -> Tree:
        while self.deepen():
            pass
        return self.tree

    def deepen(self) -> bool:
        """Splits every open leaf. False if none could be split."""
        return bool(len(self.open.nodes)) and self.split_open(self.choose(self.open))

    def split_open(self, splits: Splits) -> bool:
        possible = splits.gain != BARRED
        self.open = self.open.only(possible)
        if not possible.any():
            return False
        self.split(self.open, Splits(*(part[possible] for part in splits)))
        return True

    def choose(self, leaves: Leaves) -> Splits:
        self.last_scan = self.scan(leaves, self.offer(leaves))
        return best_splits(leaves, self.last_scan)

    def offer(self, leaves: Leaves) -> Ints:
        """The features that each leaf (a column) may use. Those that vary there come first."""
        features = len(self.columns.values)
        tried = self.limits.features_tried(features)
        if tried == features:
            return np.arange(features)[:, None].repeat(len(leaves.nodes), axis=1)
        low, high = self.ranges(leaves)
        return np.asarray((self.rng.random(low.shape) + (low == high)).argsort(axis=0)[:tried])

    def ranges(self, leaves: Leaves) -> tuple[Floats, Floats]:
        """The least and the greatest values, as features x leaves."""
        values, starts = self.columns.values.take(leaves.rows, axis=1), leaves.starts
        return np.minimum.reduceat(values, starts, 1), np.maximum.reduceat(values, starts, 1)

    def scan(self, leaves: Leaves, features: Ints) -> Scan:
        return scan(self.columns, self.target, leaves, features, self.limits.min_samples_leaf)

    def split(self, leaves: Leaves, splits: Splits) -> None:
        owner, count = leaves.owner, 2 * len(leaves.nodes)
        values = self.columns.values[splits.feature[owner], leaves.rows]
        side, thresholds, ways, categories = (
            values > splits.threshold[owner],
            splits.threshold,
            None,
            None,
        )
        if (named := self.columns.is_category[splits.feature]).any():
            side = np.where(named[owner], values, side).astype(int)
            keys, child = np.unique(owner * MOST_VALUES + side, return_inverse=True)
            parents, positions = np.divmod(keys, MOST_VALUES)
            count, ways, thresholds = (
                len(keys),
                np.bincount(parents),
                np.where(named, 0, thresholds),
            )
            categories = np.where(named[parents], positions, NONE)
        else:
            child = 2 * owner + side
        # NumPy sorts small whole numbers in one pass.
        rows = leaves.rows[child.astype(np.min_scalar_type(count)).argsort(kind="stable")]
        children = Leaves(len(self.tree.left) + np.arange(count), rows, np.bincount(child))
        contents = self.target.contents(rows, children.starts, children.sizes)
        self.tree = self.tree.split(
            leaves.nodes, splits.feature, thresholds, contents, ways, categories
        )
        self.open = self._still_open(children)

    def _still_open(self, leaves: Leaves) -> Leaves:
        limits, nodes = self.limits, leaves.nodes
        enough = leaves.sizes >= max(limits.min_samples_split, 2 * limits.min_samples_leaf)
        shallow = self.tree.depth[nodes] < (limits.max_depth or np.inf)
        return leaves.only(enough & shallow & (self.tree.impurity[nodes] > 0))
