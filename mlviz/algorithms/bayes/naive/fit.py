"""Gaussian naive Bayes."""

import numpy as np

from mlviz.algorithms.base import Steps, Streams
from mlviz.algorithms.bayes.classifier import softmax
from mlviz.algorithms.bayes.naive.params import Params
from mlviz.algorithms.variables import Variables, hidden
from mlviz.arrays import Floats, Ints
from mlviz.data.sample import Sample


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


def log_gaussian(x: Floats, mean: Floats, var: Floats) -> Floats:
    """The log of the normal density."""
    log_scale = np.log(2 * np.pi * var)
    log_p: Floats = -((x - mean) ** 2 / var + log_scale) / 2
    return log_p


@hidden
def fit(data: Sample, params: Params, random: Streams, start: Variables | None) -> Steps:
    epsilon = params.var_smoothing * (data.X.var(axis=0).max() or 1)
    yield from naive_bayes(data.X, data.y, epsilon)
