"""Quadratic discriminant analysis."""

import numpy as np

from mlviz.algorithms.base import Steps, Streams
from mlviz.algorithms.bayes.gaussians import covariance, mahalanobis2, mean_of
from mlviz.algorithms.bayes.quadratic.params import Params
from mlviz.algorithms.variables import Variables, hidden
from mlviz.arrays import Floats, Ints
from mlviz.data.sample import Sample


def qda(X: Floats, y: Ints, reg_param: float) -> Steps:
    # Estimate each class's prior and mean
    prior = np.bincount(y) / len(y)
    groups = range(len(prior))
    means = np.array([mean_of(X[y == k]) for k in groups])
    y_hat = np.full(len(y), prior.argmax())
    error = np.mean(y_hat != y)
    yield "means"

    # Estimate each class's covariance matrix
    S = np.array([covariance(X[y == k]) for k in groups])
    Sigma = S
    yield "covariances"

    if reg_param > 0:
        # Blend each with the identity
        Sigma = regularised(S, reg_param)
        yield "regularise"

    # Measure each point's distance from
    # each mean, by that class's covariance
    D2 = np.zeros((len(prior), len(y)))
    for k in groups:
        D2[k] = mahalanobis2(X, means[k], Sigma[k])
    yield "distances"

    # The largest discriminant function wins
    log_det = np.linalg.slogdet(Sigma).logabsdet
    b = np.log(prior) - log_det / 2
    delta = b[:, None] - D2 / 2
    y_hat = delta.argmax(axis=0)
    error = np.mean(y_hat != y)
    yield "classify"


def regularised(S: Floats, reg_param: float) -> Floats:
    identity = np.eye(S.shape[-1])
    return (1 - reg_param) * S + reg_param * identity


@hidden
def fit(data: Sample, params: Params, random: Streams, start: Variables | None) -> Steps:
    yield from qda(data.X, data.y, params.reg_param)
