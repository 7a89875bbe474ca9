"""Gradient boosting: each small tree is fitted to the negative gradient of the loss."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from mlviz.algorithms.base import Steps, Streams
from mlviz.algorithms.trees.boosting.params import Params
from mlviz.algorithms.trees.ensemble import Ensemble, softmax
from mlviz.algorithms.trees.grower import Grower, Limits
from mlviz.algorithms.trees.impurity import Target
from mlviz.algorithms.trees.splits import Columns
from mlviz.algorithms.trees.tree import Tree
from mlviz.algorithms.variables import Variables, hidden
from mlviz.arrays import Floats, Ints
from mlviz.data.sample import Sample

FLAT = 1e-150  # a leaf with less curvature than this takes no step

TreeFitter: TypeAlias = Callable[[Floats], Tree]


def boost_regression(X: Floats, y: Floats, M: int, nu: float, fit_tree: TreeFitter) -> Steps:
    # Start from the best constant: the mean
    F0 = y.mean()
    F = np.full(len(y), F0)
    ensemble = Ensemble(np.array([F0]))
    loss = np.mean((y - F) ** 2)
    yield "start"

    for m in range(1, M + 1):
        # The negative gradient of (y - F)² / 2
        r = y - F
        yield "residuals"

        # Fit a tree to the residuals: each
        # leaf's value is their mean there
        tree = fit_tree(r)
        h = tree.predict(X)
        yield "tree"

        # Add the tree, shrunk by nu
        F = F + nu * h
        ensemble = add(ensemble, [tree], nu)
        loss = np.mean((y - F) ** 2)
        yield "update"


def boost_two_classes(X: Floats, y: Ints, M: int, nu: float, fit_tree: TreeFitter) -> Steps:
    # Start from the log odds of class 1
    F0 = np.log(np.mean(y) / np.mean(1 - y))
    F = np.full(len(y), F0)
    ensemble = Ensemble(np.array([0, F0]))
    p = sigmoid(F)
    loss = log_loss(y, F)
    yield "start"

    for m in range(1, M + 1):
        # The negative gradient of the log loss
        r = y - p
        yield "residuals"

        # Fit a tree to the residuals, and give
        # each leaf one step of Newton's method
        tree = fit_tree(r)
        leaf = tree.apply(X)
        gamma = newton_step(tree, leaf, r)
        tree = with_values(tree, gamma)
        h = gamma[leaf]
        yield "tree"

        # Add the tree, shrunk by nu
        F = F + nu * h
        ensemble = add(ensemble, [tree], nu)
        p = sigmoid(F)
        loss = log_loss(y, F)
        yield "update"


def boost_classes(X: Floats, y: Ints, K: int, M: int, nu: float, fit_tree: TreeFitter) -> Steps:
    # Start from each class's log odds
    # against the first class
    Y = np.eye(K)[:, y]
    priors = Y.mean(axis=1)
    F0 = np.log(priors / priors[0])
    ensemble = Ensemble(F0)
    F = ensemble.total(X)
    p = softmax(F)
    loss = log_loss(y, F)
    yield "start"

    for m in range(1, M + 1):
        # The negative gradient of the log loss
        r = Y - p
        yield "residuals"

        trees, h = [], np.zeros(F.shape)
        for k in range(K):
            # Fit a tree to class k's residuals.
            # Each leaf takes a Newton step
            tree = fit_tree(r[k])
            leaf = tree.apply(X)
            gamma = newton_step(tree, leaf, r[k], K)
            tree = with_values(tree, gamma)
            trees.append(tree)
            h[k] = gamma[leaf]
            yield "tree"

        # Add the K trees, shrunk by nu
        F = F + nu * h
        ensemble = add(ensemble, trees, nu)
        p = softmax(F)
        loss = log_loss(y, F)
        yield "update"


def newton_step(tree: Tree, leaf: Ints, r: Floats, K: int = 2) -> Floats:
    # Sum over each leaf. |r|(1 - |r|) is p(1 - p)
    nodes = len(tree.left)
    slope = np.bincount(leaf, r, nodes) * (1 if K == 2 else (K - 1) / K)
    curvature = np.bincount(leaf, abs(r) * (1 - abs(r)), nodes)
    gamma: Floats = np.divide(slope, curvature, out=np.zeros(nodes), where=curvature > FLAT)
    return gamma


def scores_of(F: Floats) -> Floats:
    """A row for each class. Of two, the first scores 0 and the second has the log odds."""
    return F if F.ndim == 2 else np.array([np.zeros(len(F)), F])


def sigmoid(F: Floats) -> Floats:
    p: Floats = softmax(scores_of(F))[1]
    return p


def log_likelihoods(y: Ints, F: Floats) -> Floats:
    # Less the largest score, so that exp cannot overflow
    scores = scores_of(F)
    scores = scores - scores.max(axis=0)
    own = scores[y, np.arange(len(y))]
    log_p: Floats = own - np.log(np.exp(scores).sum(axis=0))
    return log_p


def log_loss(y: Ints, F: Floats) -> float:
    return float(-log_likelihoods(y, F).mean())


@hidden
def with_values(tree: Tree, gamma: Floats) -> Tree:
    return replace(tree, value=gamma[:, None])


@hidden
def add(ensemble: Ensemble, trees: list[Tree], nu: float) -> Ensemble:
    """The trees go to the last outputs, one each."""
    outputs = np.eye(len(ensemble.start))[-len(trees) :]
    for tree, output in zip(trees, outputs, strict=True):
        ensemble = ensemble.plus(tree, output * (nu * tree.value))
    return ensemble


def outputs_boosted(data: Sample) -> range:
    """Those that get a tree in each iteration."""
    if data.regression:
        return range(1)
    return range(len(data.classes) == 2, len(data.classes))


@hidden
def fit(data: Sample, params: Params, random: Streams, start: Variables | None) -> Steps:
    columns, weights = Columns(data.X), np.ones(len(data.X))
    limits = Limits(params.max_depth, params.min_samples_leaf, 2, params.max_features)
    weights.setflags(write=False)

    @hidden
    def fit_tree(r: Floats) -> Tree:
        return Grower(columns, Target.numbers(r, weights), limits, random.init).grow()

    X, y, M, nu = data.X, data.y, params.n_estimators, params.learning_rate
    if data.regression:
        yield from boost_regression(X, y, M, nu, fit_tree)
    elif len(data.classes) == 2:
        yield from boost_two_classes(X, y, M, nu, fit_tree)
    else:
        yield from boost_classes(X, y, len(data.classes), M, nu, fit_tree)
