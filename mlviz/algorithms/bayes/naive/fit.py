"""Naive Bayes: Gaussians for numbers, and counts for categories."""

import numpy as np

from mlviz.algorithms.base import Steps, Streams
from mlviz.algorithms.bayes.classifier import softmax
from mlviz.algorithms.bayes.naive.columns import Columns
from mlviz.algorithms.bayes.naive.params import Params
from mlviz.algorithms.variables import Variables, hidden
from mlviz.arrays import Floats, Ints
from mlviz.data.sample import Sample

LOG_OF_ZERO = -1e6  # its exp is exactly 0


def naive_bayes(X: Floats, y: Ints, epsilon: float) -> Steps:
    # Prior: each class's share of the points
    prior = np.bincount(y) / len(y)
    y_hat = np.full(len(y), prior.argmax())
    error = np.mean(y_hat != y)
    yield "prior"

    mean, var = [], []
    log_likelihood = np.zeros((len(prior), len(X)))
    for k in range(len(prior)):
        # Fit a Gaussian to each feature of class k
        mean.append(X[y == k].mean(axis=0))
        var.append(X[y == k].var(axis=0) + epsilon)
        yield "gaussians"

        # Likelihood: multiply the features'
        # densities, by adding their logs
        log_p = log_gaussian(X, mean[k], var[k])
        log_likelihood[k] = log_p.sum(axis=1)
        yield "likelihood"
    yield from decide(prior, log_likelihood, y)


def naive_bayes_with_counts(
    C: Ints, X: Floats, y: Ints, V: Ints, alpha: float, epsilon: float
) -> Steps:
    # Prior: each class's share of the points
    prior = np.bincount(y) / len(y)
    y_hat = np.full(len(y), prior.argmax())
    error = np.mean(y_hat != y)
    yield "prior"

    theta, mean, var = [], [], []
    log_likelihood = np.zeros((len(prior), len(y)))
    for k in range(len(prior)):
        # Count each value in class k, and add
        # alpha to each count (Laplace smoothing)
        n_k = (y == k).sum()
        counts = np.bincount(C[y == k].ravel(), minlength=len(V))
        theta.append((counts + alpha) / (n_k + alpha * V))
        yield "counts"

        if X.size:
            # Fit a Gaussian to each numeric feature
            mean.append(X[y == k].mean(axis=0))
            var.append(X[y == k].var(axis=0) + epsilon)
            yield "gaussians"

        # Likelihood: multiply the features'
        # probabilities, by adding their logs
        log_p = log_of(theta[k])[C]
        if X.size:
            log_p = np.c_[log_p, log_gaussian(X, mean[k], var[k])]
        log_likelihood[k] = log_p.sum(axis=1)
        yield "likelihood"
    yield from decide(prior, log_likelihood, y)


def decide(prior: Floats, log_likelihood: Floats, y: Ints) -> Steps:
    # Without priors, the largest likelihood wins
    y_hat = log_likelihood.argmax(axis=0)
    error = np.mean(y_hat != y)
    yield "compare"

    # Bayes' rule: the posterior is in proportion
    # to prior times likelihood
    log_joint = np.log(prior)[:, None] + log_likelihood
    posterior = softmax(log_joint)
    y_hat = log_joint.argmax(axis=0)
    error = np.mean(y_hat != y)
    yield "posterior"


def log_of(p: Floats) -> Floats:
    """Finite even at 0, so that a row that no class allows still gets a class."""
    return np.log(p, out=np.full(p.shape, LOG_OF_ZERO), where=p > 0)


def log_gaussian(x: Floats, mean: Floats, var: Floats) -> Floats:
    """The log of the normal density."""
    log_scale = np.log(2 * np.pi * var)
    log_p: Floats = -((x - mean) ** 2 / var + log_scale) / 2
    return log_p


@hidden
def fit(data: Sample, params: Params, random: Streams, start: Variables | None) -> Steps:
    columns = Columns.of(data, params)
    X = columns.numbers_of(data.X)
    epsilon = params.var_smoothing * (X.var(axis=0).max(initial=0) or 1)
    if columns.categories:
        C = columns.values_of(data.X)
        yield from naive_bayes_with_counts(C, X, data.y, columns.sizes, params.alpha, epsilon)
    else:
        yield from naive_bayes(X, data.y, epsilon)
