"""Principal component analysis by power iteration and deflation."""

import numpy as np

from mlviz.algorithms.base import Steps, Streams
from mlviz.algorithms.dimensions.pca.params import Params
from mlviz.algorithms.dimensions.power import (
    length,
    power_iteration,
    signed,
    unit,
    without_rounding,
)
from mlviz.algorithms.growing import appended, empty
from mlviz.algorithms.variables import Variables, hidden
from mlviz.arrays import Floats
from mlviz.data.sample import Sample

SCREE = 4  # components found even if fewer are kept, to show what is dropped


def pca(X: Floats, k: int, rng: np.random.Generator) -> Steps:
    n, d = X.shape
    V, lambdas = empty(wanted(k, d), d), empty(wanted(k, d))

    # Centre the data on its mean
    mu = X.mean(axis=0)
    Xc = X - mu
    total = np.sum(Xc**2) / (n - 1)
    yield "centre"

    # The sample covariance matrix
    C = Xc.T @ Xc / (n - 1)
    yield "covariance"

    R, size = Xc, length(Xc)
    while True:
        # Start from a random unit vector
        v = initial_vector(C, V, rng)
        variance = v @ C @ v
        yield "initialise"

        v = yield from power_iteration(C, v, V)

        # Now C v = λ v: v is an eigenvector, and
        # its eigenvalue is the variance along it
        v = signed(v)
        variance = max(v @ C @ v, 0)
        V = appended(V, v)
        lambdas = appended(lambdas, variance)
        yield "eigenvector"

        if len(V) == wanted(k, d):
            break

        # Deflate: remove that direction from the data
        R = without_rounding(R - np.outer(R @ v, v), size)
        C = R.T @ R / (n - 1)
        yield "deflate"

    # Project onto the first k eigenvectors
    W = V[:k]
    Z = Xc @ W.T
    yield "project"

    # Reconstruct each point from its k scores
    errors = np.sum((Xc - Z @ W) ** 2, axis=1)
    error = errors.mean()
    yield "reconstruct"


def wanted(k: int, d: int) -> int:
    """The number of components to find."""
    return min(max(k, SCREE), d)


def initial_vector(C: Floats, V: Floats, rng: np.random.Generator) -> Floats:
    """Orthogonal to those found. The poorest of a few, so that there is some turning to watch."""
    tries = [unit(v, V) for v in rng.normal(size=(10, len(C)))]
    return min(tries, key=lambda v: float(v @ C @ v))


@hidden
def fit(data: Sample, params: Params, random: Streams, start: Variables | None) -> Steps:
    return (yield from pca(data.X, min(params.n_components, data.X.shape[1]), random.init))
