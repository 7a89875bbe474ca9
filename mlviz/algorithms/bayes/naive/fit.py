"""Gaussian naive Bayes."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from mlviz.algorithms.bayes.classifier import Classifier
from mlviz.algorithms.legacy import Ending, Steps, Streams
from mlviz.algorithms.settings import Number
from mlviz.arrays import Floats
from mlviz.data.sample import Sample


@dataclass(frozen=True)
class Params:
    var_smoothing: Annotated[
        float,
        Number(
            "Smoothing",
            "Widens every bell curve by this share of the largest feature's variance.",
            slider=(1e-9, 10),
            log=True,
            least=1e-30,
            main=True,
        ),
    ] = 1e-9


@dataclass(frozen=True, eq=False)
class State(Classifier):
    theta: tuple[Floats, ...] = ()  # the means of each class so far
    var: tuple[Floats, ...] = ()

    def scores(self, X: Floats) -> Floats:
        if self.phase == "compare":
            return self.log_likelihoods(X)
        if self.phase == "posterior":
            return np.asarray(super().scores(X) + self.log_likelihoods(X))
        return super().scores(X)

    def log_likelihoods(self, X: Floats) -> Floats:
        classes = zip(self.theta, self.var, strict=True)
        return np.array([log_bell(X, mean, var).sum(axis=1) for mean, var in classes])


def fit(data: Sample, params: Params, random: Streams, start: State | None) -> Steps[State]:
    X, y = data.X, data.y
    widest = X.var(axis=0).max() or 1
    extra = params.var_smoothing * widest

    # Prior: each class's share of the points
    prior = np.bincount(y) / len(y)
    state = State("prior", X, y, prior)
    yield state

    for k in range(len(prior)):
        # Fit a bell curve to each feature alone
        own = X[y == k]
        mean = own.mean(axis=0)
        var = own.var(axis=0) + extra
        state = with_class(state, mean, var)
        yield state

        # Naively, multiply the features' bells:
        # log_bell(x, mean, var).sum()
        yield replace(state, phase="multiply")

    # Ask which class makes x likeliest
    yield replace(state, phase="compare")

    # Bayes' rule: prior × likelihood,
    # scaled so that the classes sum to 1
    yield replace(state, phase="posterior")
    return Ending.CONVERGED


def log_bell(x: Floats, mean: Floats, var: Floats) -> Floats:
    """The log of the bell curve's height."""
    width = np.log(2 * np.pi * var)
    return np.asarray(-((x - mean) ** 2 / var + width) / 2)


def with_class(state: State, mean: Floats, var: Floats) -> State:
    return replace(state, phase="bells", theta=(*state.theta, mean), var=(*state.var, var))
