"""Gradient boosting: each small tree is fitted to what the sum of the others still gets wrong."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from mlviz.algorithms.legacy import Ending, Steps, Streams
from mlviz.algorithms.settings import TASK, Number
from mlviz.algorithms.trees import options
from mlviz.algorithms.trees.ensemble import Ensemble, softmax
from mlviz.algorithms.trees.grower import Grower, Limits
from mlviz.algorithms.trees.impurity import Target
from mlviz.algorithms.trees.splits import Columns
from mlviz.algorithms.trees.tree import Tree, verdict
from mlviz.arrays import Floats
from mlviz.data.sample import Sample

FLAT = 1e-150  # a leaf with less curvature than this takes no step


@dataclass(frozen=True)
class Params:
    task: Annotated[str, TASK] = "classification"
    n_estimators: Annotated[
        int,
        replace(
            options.N_ESTIMATORS,
            label="Rounds",
            help="Each adds a tree, or with three or more classes a tree for each.",
        ),
    ] = 100
    learning_rate: Annotated[
        float,
        Number(
            "Learning rate",
            "The share of each tree's correction that is kept.",
            slider=(0.01, 1),
            log=True,
            main=True,
        ),
    ] = 0.1
    max_depth: Annotated[int | None, replace(options.MAX_DEPTH, slider=(1, 6), main=True)] = 3
    min_samples_leaf: Annotated[int, options.MIN_SAMPLES_LEAF] = 1
    max_features: Annotated[int | str | None, options.MAX_FEATURES] = None


@dataclass(frozen=True, eq=False)
class Sum:
    """The trees so far, and how they do on the training points."""

    ensemble: Ensemble
    fitted: Floats
    loss: float


@dataclass(frozen=True, eq=False)
class State:
    phase: str
    model: Sum
    residuals: Floats | None = None  # outputs x points
    tree: Tree | None = None  # not yet part of the sum
    output: int = 0  # that the tree corrects

    def probabilities(self, X: Floats) -> Floats:
        return softmax(self.model.ensemble.total(X))

    def predict(self, X: Floats) -> Floats:
        return verdict(self.model.ensemble.total(X))


def fit(data: Sample, params: Params, random: Streams, start: State | None) -> Steps[State]:
    X, rate = data.X, params.learning_rate
    loss = Loss(data)
    grow = Sapling(data, params, random.init)

    # Start from the best constant guess
    trees = Ensemble(loss.best_constant())
    F = trees.total(X)
    model = loss.judge(trees, F)
    yield State("start", model)

    for _ in range(params.n_estimators):
        # What is still wrong at each point?
        r = loss.truth - loss.expected(F)
        yield State("residuals", model, r)

        for k in outputs_boosted(data):
            # Fit a small tree to the residuals
            tree = grow(r[k])
            leaf = tree.apply(X)
            tree = loss.tune(tree, leaf, r[k])
            yield State("tree", model, r, tree, k)

            step = rate * tree.value
            trees = trees.plus(tree, loss.only(k) * step)
            F[k] += step[leaf, 0]

        # Keep a small share of the correction
        model = loss.judge(trees, F)
        yield State("add", model)
    return Ending.CONVERGED


def outputs_boosted(data: Sample) -> range:
    """Of two classes, the first keeps a score of 0 and the second's is the log-odds."""
    if data.regression:
        return range(1)
    return range(len(data.classes) == 2, len(data.classes))


class Sapling:
    """Grows a small regression tree."""

    def __init__(self, data: Sample, params: Params, rng: np.random.Generator) -> None:
        self.columns, self.rng, self.weights = Columns(data.X), rng, np.ones(len(data.X))
        self.limits = Limits(params.max_depth, params.min_samples_leaf, 2, params.max_features)

    def __call__(self, residuals: Floats) -> Tree:
        target = Target.numbers(residuals, self.weights)
        return Grower(self.columns, target, self.limits, self.rng).grow()


class Loss:
    """The squared error for numbers, and the log loss for classes."""

    def __init__(self, data: Sample) -> None:
        self.y, self.regression = data.y, data.regression
        self.truth = data.y[None] if data.regression else np.eye(len(data.classes))[:, data.y]

    def only(self, output: int) -> Floats:
        return np.asarray(np.arange(len(self.truth)) == output)

    def best_constant(self) -> Floats:
        means = self.truth.mean(axis=1)
        return np.asarray(means if self.regression else np.log(means / means[0]))

    def expected(self, F: Floats) -> Floats:
        return F if self.regression else softmax(F)

    def tune(self, tree: Tree, leaf: Floats, r: Floats) -> Tree:
        """A mean residual suits numbers. For classes, each leaf takes one Newton step."""
        if self.regression:
            return tree
        K, nodes = len(self.truth), len(tree.left)
        slope = np.bincount(leaf, r, nodes) * (1 if K == 2 else (K - 1) / K)
        curvature = np.bincount(leaf, np.abs(r) * (1 - np.abs(r)), nodes)
        steps = np.divide(slope, curvature, out=np.zeros(nodes), where=curvature > FLAT)
        return replace(tree, value=steps[:, None])

    def judge(self, trees: Ensemble, F: Floats) -> Sum:
        if self.regression:
            return Sum(trees, F[0].copy(), float(np.mean((self.y - F[0]) ** 2)))
        behind = F - F.max(axis=0)
        losses = np.log(np.exp(behind).sum(axis=0)) - (self.truth * behind).sum(axis=0)
        return Sum(trees, verdict(F), float(losses.mean()))
