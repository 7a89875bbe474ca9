"""A classification tree (CART), grown greedily and then pruned."""

import heapq
from collections.abc import Generator
from dataclasses import dataclass, field
from typing import Annotated

import numpy as np

from mlviz.algorithms.base import Ending, Steps, Streams
from mlviz.algorithms.settings import Choice, Number
from mlviz.algorithms.trees.splits import IMPURITIES, Scan, cuttable, scan
from mlviz.algorithms.trees.tree import Tree
from mlviz.arrays import Floats, Ints
from mlviz.data.sample import Sample


@dataclass(frozen=True)
class Params:
    criterion: Annotated[
        str,
        Choice(
            "Impurity",
            "How mixed a group of points is.",
            options={"gini": "Gini", "entropy": "Entropy"},
            main=True,
        ),
    ] = "gini"
    max_depth: Annotated[
        int | None,
        Number(
            "Most depth",
            "The longest chain of questions.",
            slider=(1, 12),
            whole=True,
            least=1,
            none="no limit",
            main=True,
        ),
    ] = None
    ccp_alpha: Annotated[
        float,
        Number(
            "Pruning  alpha",
            "The price of a leaf. Branches that gain less than they cost are cut off.",
            slider=(0, 0.1),
            least=0,
            main=True,
        ),
    ] = 0.0
    min_samples_leaf: Annotated[
        int,
        Number(
            "Smallest leaf",
            "The fewest points that a leaf may hold.",
            slider=(1, 50),
            whole=True,
            least=1,
        ),
    ] = 1
    min_samples_split: Annotated[
        int,
        Number(
            "Smallest to split",
            "A leaf with fewer points is left alone.",
            slider=(2, 50),
            whole=True,
            least=2,
        ),
    ] = 2
    max_leaf_nodes: Annotated[
        int | None,
        Number(
            "Most leaves",
            "With a limit, the best cuts are made first.",
            slider=(2, 32),
            whole=True,
            least=2,
            none="no limit",
        ),
    ] = None
    max_features: Annotated[
        int | str | None,
        Number(
            "Features tried",
            "How many features, drawn at random, each node may choose from.",
            slider=(1, 1),
            whole=True,
            least=1,
            words=("sqrt", "log2"),
            none="all",
        ),
    ] = None


@dataclass(frozen=True, eq=False)
class State:
    phase: str
    tree: Tree
    node: int = 0
    scans: tuple[Scan, ...] = ()
    worth: float = 0  # of the branch to prune, for each leaf it adds

    def probabilities(self, X: Floats) -> Floats:
        counts = self.tree.counts[self.tree.apply(X)].T
        return np.asarray(counts / counts.sum(axis=0))

    def predict(self, X: Floats) -> Ints:
        counts = self.tree.counts[self.tree.apply(X)]
        return np.asarray(counts.argmax(axis=1))


def fit(data: Sample, params: Params, random: Streams, start: State | None) -> Steps[State]:
    tree = yield from grow(data, params, random.init)
    if params.ccp_alpha > 0:
        tree = yield from prune(tree, params.ccp_alpha)

    # Each leaf predicts its commonest class
    yield State("done", tree)
    return Ending.CONVERGED


def grow(data: Sample, params: Params, rng: np.random.Generator) -> Generator[State, None, Tree]:
    X, Y = data.X, np.eye(len(data.classes))[data.y]
    impurity = IMPURITIES[params.criterion]
    waiting = Waiting(X, Y, params, rng)
    least = params.min_samples_leaf
    most = params.max_leaf_nodes or len(X)

    # Start with every point in one leaf
    counts = Y.sum(axis=0)
    mix = float(impurity(counts))
    tree = Tree.root(counts, mix)
    waiting.offer(tree, 0, np.arange(len(X)))
    yield State("root", tree)

    while waiting.leaves and len(tree.leaves) < most:
        node, rows, features = waiting.take()
        here = X[rows], Y[rows]
        scans: tuple[Scan, ...] = ()
        for f in features:
            # Try every cut along this feature
            tried = scan(*here, f, impurity, least)
            scans = (*scans, tried)
            yield State("scan", tree, node, scans)

        # Make the cut that gains the most
        best = max(scans, key=lambda s: s.gain)
        f, cut = best.feature, best.threshold
        sides = best.sides, impurity(best.sides)
        tree = tree.split(node, f, cut, *sides)
        left = X[rows, f] <= cut
        child = tree.left[node]
        waiting.offer(tree, child, rows[left])
        waiting.offer(tree, child + 1, rows[~left])
        yield State("cut", tree, node, scans)
    return tree


def prune(tree: Tree, alpha: float) -> Generator[State, None, Tree]:
    while len(branches := tree.branches):
        # Find the branch worth least per leaf
        cost, total = tree.cost, tree.sum_over_leaves
        saved = (cost - total(cost))[branches]
        leaves = total(np.ones_like(cost))[branches]
        worth = saved / (leaves - 1)
        node = branches[worth.argmin()]
        least = max(worth.min(), 0)
        yield State("weigh", tree, node, (), least)

        if least > alpha:
            break

        # It costs more than it gains: cut it off
        tree = tree.collapsed(node)
        yield State("prune", tree, node, (), least)
    return tree


@dataclass
class Waiting:
    """The leaves that may still be cut, in the order they will be."""

    X: Floats
    Y: Floats
    params: Params
    rng: np.random.Generator
    leaves: list[tuple[float, int, Ints, list[int]]] = field(default_factory=list)

    def offer(self, tree: Tree, node: int, rows: Ints) -> None:
        params = self.params
        pure = np.count_nonzero(tree.counts[node]) == 1
        too_deep = tree.depth[node] == params.max_depth
        if pure or too_deep or len(rows) < params.min_samples_split:
            return
        X, least = self.X[rows], params.min_samples_leaf
        usable = cuttable(X, least)
        if not len(usable):
            return
        features = sorted(self.rng.permutation(usable)[: self.features_tried()].tolist())
        # Level by level, unless leaves are rationed: then the largest gain goes first.
        gain = 0.0
        if params.max_leaf_nodes:
            impurity = IMPURITIES[params.criterion]
            gain = max(scan(X, self.Y[rows], f, impurity, least).gain for f in features)
        heapq.heappush(self.leaves, (-gain * len(rows), node, rows, features))

    def take(self) -> tuple[int, Ints, list[int]]:
        return heapq.heappop(self.leaves)[1:]

    def features_tried(self) -> int:
        wanted, n = self.params.max_features, self.X.shape[1]
        if isinstance(wanted, str):
            return max(1, int(np.sqrt(n) if wanted == "sqrt" else np.log2(n)))
        return wanted or n
