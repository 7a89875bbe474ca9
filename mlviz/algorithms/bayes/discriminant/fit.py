"""Linear discriminant analysis, with Fisher's direction."""

import numpy as np

from mlviz.algorithms.base import Steps, Streams
from mlviz.algorithms.bayes.discriminant.params import Params
from mlviz.algorithms.bayes.gaussians import covariance, mean_of, whitening
from mlviz.algorithms.variables import Variables, hidden
from mlviz.arrays import Floats, Ints
from mlviz.data.plane import spread
from mlviz.data.sample import Sample


def lda(X: Floats, y: Ints, shrinkage: float) -> Steps:
    # Estimate each class's prior and mean
    prior = np.bincount(y) / len(y)
    groups = range(len(prior))
    means = np.array([mean_of(X[y == k]) for k in groups])
    y_hat = np.full(len(y), prior.argmax())
    error = np.mean(y_hat != y)
    yield "means"

    # Estimate each class's covariance matrix
    S = np.array([covariance(X[y == k]) for k in groups])
    yield "covariances"

    # Pool them within the classes, and
    # measure the spread between the means
    pooled = np.tensordot(prior, S, 1)
    S_W = shrink(pooled, shrinkage)
    mean = mean_of(X)
    M = means - mean
    S_B = M.T * prior @ M
    yield "pool"

    # PCA would take the top eigenvector
    # of the total covariance
    variances, V = np.linalg.eigh(pooled + S_B)
    w_pca = V[:, -1]
    J_pca = fisher_criterion(w_pca, S_B, S_W)
    yield "pca"

    # Fisher's direction solves S_B w = J S_W w.
    # With two classes, that is the direction
    # of inv(S_W) @ (means[1] - means[0]).
    # Whitening turns S_W into the identity
    A = whitening(S_W, spread(X))
    eigenvalues, V = np.linalg.eigh(A.T @ S_B @ A)
    w = unit(A @ V[:, -1], means[-1] - means[0])
    J = fisher_criterion(w, S_B, S_W)
    yield "fisher"

    # The largest discriminant function wins.
    # A @ A.T is the inverse of S_W
    coef = M @ A @ A.T
    b = np.log(prior) - (coef * M).sum(axis=1) / 2
    delta = coef @ (X - mean).T + b[:, None]
    y_hat = delta.argmax(axis=0)
    error = np.mean(y_hat != y)
    yield "classify"


def shrink(S: Floats, shrinkage: float) -> Floats:
    sphere: Floats = np.eye(len(S)) * S.diagonal().mean()
    return (1 - shrinkage) * S + shrinkage * sphere


def variance_along(w: Floats, S: Floats) -> Floats:
    """Of one direction, or of each row."""
    variance: Floats = ((w @ S) * w).sum(axis=-1)
    return variance


def fisher_criterion(w: Floats, S_B: Floats, S_W: Floats) -> Floats:
    """At most 1e10, where nothing varies within the classes."""
    between = np.maximum(variance_along(w, S_B), 0)
    within = variance_along(w, S_W)
    J: Floats = between / np.maximum(within, 1e-10 * between + 1e-300)
    return J


def unit(v: Floats, towards: Floats) -> Floats:
    """Of length 1. An eigenvector's sign is free, so it is chosen."""
    w: Floats = v / np.linalg.norm(v)
    return -w if w @ towards < 0 else w


@hidden
def fit(data: Sample, params: Params, random: Streams, start: Variables | None) -> Steps:
    yield from lda(data.X, data.y, params.shrinkage)
