"""A classification or regression tree (CART), grown greedily and then pruned."""

import heapq
from collections.abc import Generator
from dataclasses import dataclass, field, replace
from typing import Annotated

import numpy as np

from mlviz.algorithms.legacy import Ending, Steps, Streams
from mlviz.algorithms.settings import TASK, Number
from mlviz.algorithms.trees import options
from mlviz.algorithms.trees.grower import Grower, Limits
from mlviz.algorithms.trees.impurity import Target, class_weights
from mlviz.algorithms.trees.splits import Columns, Leaves, Scan, best_cuts, joined
from mlviz.algorithms.trees.tree import Tree, verdict
from mlviz.arrays import Floats, Ints
from mlviz.data.sample import Sample

MOST_TURNS = 4  # more features than this are scanned in one step


@dataclass(frozen=True)
class Params:
    task: Annotated[str, TASK] = "classification"
    criterion: Annotated[str, replace(options.CRITERION, main=True)] = "gini"
    max_depth: Annotated[int | None, replace(options.MAX_DEPTH, main=True)] = None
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
    min_samples_leaf: Annotated[int, options.MIN_SAMPLES_LEAF] = 1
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
    max_features: Annotated[int | str | None, options.MAX_FEATURES] = None
    class_weight: Annotated[str, options.CLASS_WEIGHT] = "none"


@dataclass(frozen=True, eq=False)
class State:
    phase: str
    tree: Tree
    node: int = 0
    scans: tuple[Scan, ...] = ()
    worth: float = 0  # of the branch to prune, for each leaf it adds

    def probabilities(self, X: Floats) -> Floats:
        return self.tree.outputs(X)

    def predict(self, X: Floats) -> Floats:
        return verdict(self.tree.outputs(X))


def fit(data: Sample, params: Params, random: Streams, start: State | None) -> Steps[State]:
    grower = planted(data, params, random.init)
    tree = yield from grow(grower, params.max_leaf_nodes)
    if params.ccp_alpha > 0:
        tree = yield from prune(tree, params.ccp_alpha)

    # Leaves predict their top class or mean
    yield State("done", tree)
    return Ending.CONVERGED


def grow(grower: Grower, most_leaves: int | None) -> Generator[State, None, Tree]:
    waiting = Waiting(grower, most_leaves)

    # Start with every point in one leaf
    tree = grower.tree
    waiting.add(grower.open)
    yield State("root", tree)

    while waiting:
        node, leaf, features = waiting.take()
        scans: tuple[Scan, ...] = ()
        for feature in in_turn(features):
            # Try every cut along this feature
            scans += (grower.scan(leaf, feature),)
            yield State("scan", tree, node, scans)

        # Make the cut that gains the most
        best = best_cuts(leaf, joined(scans))
        grower.cut(leaf, best)
        tree = grower.tree
        waiting.add(grower.open)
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


def target_of(data: Sample, params: Params) -> Target:
    return Target.of(data, class_weights(data, params.class_weight), params.criterion)


def planted(data: Sample, params: Params, rng: np.random.Generator) -> Grower:
    limits = Limits(
        params.max_depth, params.min_samples_leaf, params.min_samples_split, params.max_features
    )
    return Grower(Columns(data.X), target_of(data, params), limits, rng)


def in_turn(features: Ints) -> Ints:
    return features[:, None] if len(features) <= MOST_TURNS else features[None]


@dataclass
class Waiting:
    """The leaves that may still be cut, in the order they will be."""

    grower: Grower
    most_leaves: int | None
    queue: list[tuple[float, int, Leaves, Ints]] = field(default_factory=list)

    def __bool__(self) -> bool:
        leaves = (len(self.grower.tree.left) + 1) // 2
        return bool(self.queue) and leaves != self.most_leaves

    def add(self, leaves: Leaves) -> None:
        grower = self.grower
        for node in leaves.nodes.tolist():
            leaf = leaves.only(leaves.nodes == node)
            if not len(features := self._features(leaf)):
                continue
            # Level by level, unless leaves are rationed: then the largest gain goes first.
            gain = grower.scan(leaf, features).gains.max() if self.most_leaves else 0.0
            heapq.heappush(self.queue, (-gain * grower.tree.weight[node], node, leaf, features))

    def take(self) -> tuple[int, Leaves, Ints]:
        return heapq.heappop(self.queue)[1:]

    def _features(self, leaf: Leaves) -> Ints:
        """A draw from those on which some cut leaves enough points on both sides."""
        grower, least = self.grower, self.grower.limits.min_samples_leaf
        values = np.sort(grower.columns.values[:, leaf.rows], axis=1)
        usable = np.flatnonzero(values[:, least - 1] < values[:, -least])
        tried = grower.limits.features_tried(len(values))
        return np.sort(grower.rng.permutation(usable)[:tried])[:, None]
