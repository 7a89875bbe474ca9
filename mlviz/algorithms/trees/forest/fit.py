"""A random forest: the average of deep trees, grown on bootstrap samples and feature subsets."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from mlviz.algorithms.base import Steps, Streams
from mlviz.algorithms.trees.ensemble import Ensemble
from mlviz.algorithms.trees.forest.params import Params, limits_of
from mlviz.algorithms.trees.grower import Grower
from mlviz.algorithms.trees.impurity import Target, class_weights
from mlviz.algorithms.trees.inputs import inputs_of
from mlviz.algorithms.trees.splits import Columns, Scan
from mlviz.algorithms.trees.tree import Tree, prediction_of
from mlviz.algorithms.variables import Variables, hidden
from mlviz.arrays import Bools, Floats, Ints
from mlviz.data.sample import Sample


@dataclass(frozen=True, eq=False)
class Forest(Ensemble):
    out_of_bag: tuple[Bools, ...] = ()  # for each tree, the rows that it did not draw

    @hidden
    def add(self, tree: Tree, oob: Bools) -> "Forest":
        trees, values = (*self.trees, tree), (*self.values, tree.value)
        return Forest(self.start, trees, values, (*self.out_of_bag, oob))


def random_forest(
    X: Floats,
    y: Floats,
    K: int,
    B: int,
    m: int,
    bootstrap: bool,
    rng: np.random.Generator,
    new_tree: Callable[[Ints, int], Grower],
    error: Callable[[Floats, Floats], float],
) -> Steps:
    n = len(y)
    forest = Forest(np.zeros(K))
    votes, oob_votes = np.zeros((2, K, n))
    oob_trees = np.zeros(n)

    for b in range(1, B + 1):
        # Draw n rows with replacement. Those
        # never drawn are out of bag
        sample = np.arange(n)
        if bootstrap:
            sample = rng.choice(n, n)
        draws = np.bincount(sample, minlength=n)
        oob = draws == 0
        yield "bootstrap"

        # Split the root on the best of m
        # features, drawn at random
        grower = new_tree(draws, m)
        tree, tried = split_root(grower)
        yield "features"

        # Grow on, with m new features at each
        # split. Test on the out-of-bag rows
        tree = grower.grow()
        h = tree.outputs(X)
        tree_error = error(y[oob], h[:, oob])
        yield "tree"

        # Average the trees. Out of bag, a row
        # has only those that did not draw it
        forest = forest.add(tree, oob)
        votes += h
        y_hat = prediction_of(votes / b)
        oob_votes += h * oob
        oob_trees += oob
        scored = oob_trees > 0
        f_oob = oob_votes[:, scored] / oob_trees[scored]
        oob_error = error(y[scored], f_oob)
        yield "vote"


def split_root(grower: Grower) -> tuple[Tree, Scan | None]:
    grower.deepen()
    return grower.tree, grower.last_scan


def error_rate(y: Floats, p: Floats) -> float:
    wrong = p.argmax(axis=0) != y
    return float(wrong.mean()) if len(y) else 0


def mean_squared_error(y: Floats, f: Floats) -> float:
    squares = (y - f[0]) ** 2
    return float(squares.mean()) if len(y) else 0


@hidden
def fit(data: Sample, params: Params, random: Streams, start: Variables | None) -> Steps:
    inputs = inputs_of(data, params)
    columns, weights = (
        Columns(inputs.X, inputs.is_category),
        class_weights(data, params.class_weight),
    )
    weights.setflags(write=False)

    @hidden
    def new_tree(draws: Ints, m: int) -> Grower:
        """Each row counts as often as it was drawn."""
        target = Target.of(data, draws * weights, params.criterion)
        return Grower(columns, target, replace(limits_of(params), max_features=m), random.init)

    # What the forest predicts until it has a tree
    X, y = inputs.X, data.y
    y_hat = np.full(len(y), y.mean() if data.regression else np.bincount(y).argmax())
    scored = np.zeros(len(y), dtype=bool)

    K, error = (1, mean_squared_error) if data.regression else (len(data.classes), error_rate)
    B, m = params.n_estimators, limits_of(params).features_tried(X.shape[1])
    yield from random_forest(X, y, K, B, m, params.bootstrap, random.batches, new_tree, error)
