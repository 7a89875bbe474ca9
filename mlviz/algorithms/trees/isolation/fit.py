"""An isolation forest: a point that a few random splits set apart is an anomaly."""

import numpy as np
from numpy.random import Generator

from mlviz.algorithms.base import Steps, Streams
from mlviz.algorithms.trees.ensemble import Ensemble
from mlviz.algorithms.trees.isolation.grower import RandomGrower
from mlviz.algorithms.trees.isolation.params import Params, samples_per_tree
from mlviz.algorithms.variables import Variables, hidden
from mlviz.arrays import Bools, Floats, Ints
from mlviz.data.sample import Sample

USUAL_THRESHOLD = 0.5
ROUNDING = 1e-12


def isolation_forest(X: Floats, T: int, psi: int, sampler: Generator, rng: Generator) -> Steps:
    n = len(X)
    forest = Ensemble(np.zeros(1))
    total, s = np.zeros(n), np.full(n, 0.5)

    for t in range(1, T + 1):
        sample = sampler.permutation(n)[:psi]
        tree = yield from isolate(X[sample], rng)

        # Path length: the leaf's depth, plus
        # c for the points still together there
        path = tree.depth + c(tree.size)
        h = path[tree.apply(X)]
        yield "path"

        # A short mean path scores high
        forest = forest.plus(tree, path[:, None])
        total += h
        mean_h = total / t
        s = 2 ** (-mean_h / c(psi))
        yield "score"
    return forest, sample, tree, s


def isolate(points: Floats, rng: Generator) -> Steps:
    grower = RandomGrower(points, rng)
    while len(nodes := grower.open.nodes):
        j, low, high = grower.random_features()
        u = rng.random(len(nodes))
        if (low == high).all():
            break

        # Split each node on its random feature,
        # at a uniform place within its range
        threshold = (1 - u) * low + u * high
        tree = grower.split_at(j, threshold)
        yield "split"
    return grower.tree


def c(n: int | Ints) -> Floats:
    # The average path length among n points
    m = np.maximum(n, 2)
    harmonic = np.log(m - 1) + np.euler_gamma
    average = 2 * harmonic - 2 * (m - 1) / m
    return np.where(m > 2, average, n - 1)


def flag(s: Floats, contamination: float | str) -> Steps:
    # Flag the scores above a threshold
    tau = USUAL_THRESHOLD
    if not isinstance(contamination, str):
        tau = np.quantile(s, 1 - contamination)
    anomaly = is_above(s, tau)
    yield "flag"


def is_above(s: Floats, tau: float) -> Bools:
    # Scores that differ only by rounding are equal
    return s > tau + ROUNDING


def anomaly_score(mean_h: Floats, psi: int) -> Floats:
    """For points other than the training rows."""
    return np.asarray(2 ** (-mean_h / c(psi)))


@hidden
def fit(data: Sample, params: Params, random: Streams, start: Variables | None) -> Steps:
    if start:
        forest, sample, tree, s = start.forest, start.sample, start.tree, start.s
    else:
        T, psi = params.n_estimators, samples_per_tree(len(data.X), params)
        grown = isolation_forest(data.X, T, psi, random.batches, random.init)
        forest, sample, tree, s = yield from grown
    yield from flag(s, params.contamination)
