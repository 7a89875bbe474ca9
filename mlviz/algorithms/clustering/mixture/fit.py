"""A Gaussian mixture, fitted by expectation-maximisation."""

import numpy as np

from mlviz.algorithms.base import Steps, Streams
from mlviz.algorithms.clustering.kmeans import fit as kmeans
from mlviz.algorithms.clustering.kmeans.params import Params as KMeansParams
from mlviz.algorithms.clustering.mixture.gaussians import log_gaussian, log_mixture
from mlviz.algorithms.clustering.mixture.params import Params
from mlviz.algorithms.variables import Variables, final_variables, hidden
from mlviz.arrays import Floats, Ints
from mlviz.data.sample import Draw, Sample

TINY = 1e-15  # keeps a component with no points from dividing by zero


def em(
    X: Floats,
    pi: Floats,
    mu: Floats,
    Sigma: Floats,
    kind: str,
    eps: float,
    tol: float,
    max_iter: int,
    iteration: int = 0,
) -> Steps:
    converged = False
    while True:
        # E step: the densities, and by Bayes'
        # rule the responsibilities
        log_density = log_gaussian(X, mu, Sigma)
        log_p = log_mixture(pi, log_density)
        L = log_p.mean()
        gamma = pi[:, None] * np.exp(log_density - log_p)
        yield "expectation"

        if converged:
            return "converged"
        if iteration >= max_iter:
            return "step_limit"

        # M step: weighted maximum likelihood
        N = gamma.sum(axis=1) + TINY
        pi = N / N.sum()
        mu = gamma @ X / N[:, None]
        for k in range(len(pi)):
            dx = (X - mu[k]).T
            S = (gamma[k] * dx) @ dx.T / N[k]
            Sigma[k] = regularised(S, kind, eps)
        log_p = log_mixture(pi, log_gaussian(X, mu, Sigma))
        converged = abs(log_p.mean() - L) < tol
        L, iteration = log_p.mean(), iteration + 1
        yield "maximisation"


def kmeans_start(X: Floats, labels: Ints, K: int, kind: str, eps: float) -> Steps:
    # Fit a Gaussian to each cluster of k-means
    gamma = np.eye(K)[:, labels]
    N = gamma.sum(axis=1) + TINY
    pi = N / N.sum()
    mu = gamma @ X / N[:, None]
    Sigma = covariances(X, gamma, mu, kind, eps)
    log_p = log_mixture(pi, log_gaussian(X, mu, Sigma))
    L = log_p.mean()
    yield "from_kmeans"
    return pi, mu, Sigma


def random_start(X: Floats, K: int, kind: str, eps: float, draw: Draw) -> Steps:
    # Take the means from the points at random,
    # and divide the data's covariance among them
    pi = np.full(K, 1 / K)
    mu = X[draw(np.ones(len(X)), K)]
    dx = (X - X.mean(axis=0)).T
    S = regularised(dx @ dx.T / len(X), kind, eps)
    Sigma = np.array([S / K] * K)
    log_p = log_mixture(pi, log_gaussian(X, mu, Sigma))
    L = log_p.mean()
    yield "from_random"
    return pi, mu, Sigma


def covariances(X: Floats, gamma: Floats, mu: Floats, kind: str, eps: float) -> Floats:
    """Each component's, as in the M step."""
    Sigma = []
    for weights, mean in zip(gamma, mu, strict=True):
        dx = (X - mean).T
        S = (weights * dx) @ dx.T / (weights.sum() + TINY)
        Sigma.append(regularised(S, kind, eps))
    return np.array(Sigma)


def regularised(S: Floats, kind: str, eps: float) -> Floats:
    """Of the covariance type that was asked for, and with eps added to each variance."""
    identity = np.eye(len(S))
    if kind == "diag":
        S = S * identity
    if kind == "spherical":
        S = S.diagonal().mean() * identity
    return S + eps * identity


def log_scale_of(data: Sample) -> float:
    """Taken from a log density of standardized features, it gives that of the user's."""
    return float(np.log(data.scaler.scale).sum())


@hidden
def fit(data: Sample, params: Params, random: Streams, start: Variables | None) -> Steps:
    X, K, kind, eps = data.X, params.n_components, params.covariance_type, params.reg_covar
    log_scale, iteration = log_scale_of(data), 0
    if start is not None:
        pi, mu, Sigma, iteration = start.pi, start.mu, start.Sigma, start.iteration
    elif params.init_params == "kmeans":
        labels = final_variables(
            kmeans.fit(data, KMeansParams(K, max_iter=30), random, None)
        ).labels
        pi, mu, Sigma = yield from kmeans_start(X, labels, K, kind, eps)
    else:
        pi, mu, Sigma = yield from random_start(X, K, kind, eps, data.drawing_with(random.init))
    limits = params.tol, params.max_iter
    return (yield from em(X, pi, mu, Sigma.copy(), kind, eps, *limits, iteration))
