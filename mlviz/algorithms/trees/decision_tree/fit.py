"""A classification or regression tree (CART), grown greedily and then pruned."""

from collections.abc import Callable

import numpy as np

from mlviz.algorithms.base import Steps, Streams
from mlviz.algorithms.trees.decision_tree.params import Params
from mlviz.algorithms.trees.decision_tree.splitter import Splitter, best_split
from mlviz.algorithms.trees.inputs import inputs_of
from mlviz.algorithms.trees.splits import Scan
from mlviz.algorithms.trees.tree import Tree
from mlviz.algorithms.variables import Variables, hidden
from mlviz.arrays import Floats
from mlviz.data.sample import Sample


def grow(X: Floats, splitter: Splitter, impurity: Callable[[Floats], Floats]) -> Steps:
    # Start with every row in one leaf, the root
    tree = splitter.root()
    yield "root"

    for node, rows, features in splitter.open_leaves():
        searched: list[Scan] = []
        for j in splitter.in_turn(features, rows):
            # Try every threshold: its gain is the fall
            # in impurity from the node to its children
            parent, left, right = splitter.counts(rows, j)
            p_left = splitter.share(left, parent)
            gains = (
                impurity(parent)
                - p_left * impurity(left)
                - (1 - p_left) * impurity(right)
            )  # fmt: skip
            searched.append(splitter.allowed(gains))
            yield "search"

        # Split where the gain is largest
        feature, threshold = best_split(searched)
        goes_left = X[rows, feature] <= threshold
        children = rows[goes_left], rows[~goes_left]
        tree = splitter.split(node, feature, threshold, children)
        yield "split"
    return tree


def grow_with_categories(
    X: Floats, splitter: Splitter, impurity: Callable[[Floats], Floats]
) -> Steps:
    # Start with every row in one leaf, the root
    tree = splitter.root()
    yield "root"

    for node, rows, features in splitter.open_leaves():
        searched: list[Scan] = []
        for j in splitter.in_turn(features, rows):
            if splitter.is_category(j):
                # Try a branch for each value: the
                # gain is the fall in impurity
                parent, counts = splitter.by_value(rows, j)
                p = splitter.share(counts, parent)
                gain = impurity(parent) - p @ impurity(counts)
                searched.append(splitter.noted(gain))
                yield "search"
            else:
                # Try every threshold on a number
                parent, left, right = splitter.counts(rows, j)
                p_left = splitter.share(left, parent)
                gains = (
                    impurity(parent)
                    - p_left * impurity(left)
                    - (1 - p_left) * impurity(right)
                )  # fmt: skip
                searched.append(splitter.allowed(gains))
                yield "search"

        # Split where the gain is largest
        feature, threshold = best_split(searched)
        x = X[rows, feature]
        if not splitter.is_category(feature):
            x = x > threshold
        children = [rows[x == v] for v in np.unique(x)]
        tree = splitter.split(node, feature, threshold, children)
        yield "split"
    return tree


def gini(counts: Floats) -> Floats:
    p = counts / counts.sum(axis=0)
    impurity: Floats = 1 - (p**2).sum(axis=0)
    return impurity


def entropy(counts: Floats) -> Floats:
    p = counts / counts.sum(axis=0)
    bits = np.log2(np.where(p > 0, p, 1))
    impurity: Floats = -(p * bits).sum(axis=0)
    return impurity


def variance(sums: Floats) -> Floats:
    n, total, squares = sums
    impurity: Floats = (squares - total**2 / n) / n
    return impurity


def prune(tree: Tree, alpha: float) -> Steps:
    while len(nodes := tree.branches):
        # Find the weakest link: the subtree that
        # removes the least impurity for each leaf
        R = tree.cost
        R_subtree = tree.sum_over_leaves(R)
        leaves = tree.sum_over_leaves(np.ones_like(R))
        alphas = (R - R_subtree)[nodes] / (leaves[nodes] - 1)
        node = nodes[alphas.argmin()]
        effective_alpha = max(alphas.min(), 0)
        yield "weakest_link"

        if effective_alpha > alpha:
            break

        # Prune it: the subtree becomes one leaf
        tree = tree.collapsed(node)
        yield "prune"
    return tree


def read_leaves(tree: Tree) -> Steps:
    # A leaf predicts its majority class or its mean
    leaves = tree.leaves
    values = tree.value[leaves]
    yield "leaves"


@hidden
def growing(data: Sample, params: Params, random: Streams) -> tuple[Splitter, Steps]:
    impurity = variance if data.regression else gini if params.criterion == "gini" else entropy
    inputs = inputs_of(data, params)
    splitter = Splitter(inputs, params, impurity, random.init)
    return splitter, (grow_with_categories if inputs.native else grow)(inputs.X, splitter, impurity)


@hidden
def fit(data: Sample, params: Params, random: Streams, start: Variables | None) -> Steps:
    tree = yield from growing(data, params, random)[1]
    if params.ccp_alpha > 0:
        tree = yield from prune(tree, params.ccp_alpha)
    yield from read_leaves(tree)
