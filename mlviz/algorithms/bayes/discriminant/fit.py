"""Fisher's linear discriminant analysis."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from mlviz.algorithms.bayes.classifier import Classifier
from mlviz.algorithms.legacy import Ending, Steps, Streams
from mlviz.algorithms.settings import Number
from mlviz.arrays import Floats
from mlviz.data.plane import spread
from mlviz.data.sample import Sample


@dataclass(frozen=True)
class Params:
    shrinkage: Annotated[
        float,
        Number(
            "Shrinkage",
            "Blends the pooled scatter with a round one. At 1, only the means matter.",
            slider=(0, 1),
            least=0,
            most=1,
            main=True,
        ),
    ] = 0.0


@dataclass(frozen=True, eq=False)
class State(Classifier):
    centre: Floats
    means: Floats  # less the centre
    scatters: Floats | None = None  # one a class
    within: Floats | None = None
    between: Floats | None = None
    widest: Floats | None = None  # PCA's direction
    best: Floats | None = None
    ratios: Floats | None = None  # Fisher's, for each discriminant
    coef: Floats | None = None

    def scores(self, X: Floats) -> Floats:
        if self.coef is None:
            return super().scores(X)
        return np.asarray(self.coef @ (X - self.centre).T + self.offsets[:, None])

    @property
    def offsets(self) -> Floats:
        """Each class's score at the centre."""
        return np.asarray(np.log(self.prior) - (self.coef * self.means).sum(axis=1) / 2)


def fit(data: Sample, params: Params, random: Streams, start: State | None) -> Steps[State]:
    y, centre = data.y, data.X.mean(axis=0)
    X = data.X - centre
    prior = np.bincount(y) / len(y)
    classes = [X[y == k] for k in range(len(prior))]

    # Find each class's mean
    means = np.array([c.mean(0) for c in classes])
    state = State("means", data.X, y, prior, centre, means)
    yield state

    # Measure each class's scatter round it
    scatters = np.array([scatter(c) for c in classes])
    state = replace(state, phase="scatter", scatters=scatters)
    yield state

    # Pool them: one shape for all classes
    pooled = np.tensordot(prior, scatters, 1)
    within = shrunk(pooled, params.shrinkage)
    between = means.T * prior @ means
    state = replace(state, phase="pool", within=within, between=between)
    yield state

    # PCA would take the widest direction
    _, axes = np.linalg.eigh(pooled + between)
    state = replace(state, phase="widest", widest=axes[:, -1])
    yield state

    # Fisher: make the pooled scatter round,
    # then see where the means spread most
    W = whitening(within, spread(data.X))
    ratios, axes = np.linalg.eigh(W.T @ between @ W)
    best = W @ axes[:, -1]
    best /= np.linalg.norm(best)
    state = replace(state, phase="best", best=best, ratios=ratios[::-1])
    yield state

    # Once it is round, the nearest mean wins,
    # with a head start for common classes
    coef = means @ W @ W.T
    yield replace(state, phase="boundary", coef=coef)
    return Ending.CONVERGED


def scatter(X: Floats) -> Floats:
    offsets = X - X.mean(axis=0)
    return np.asarray(offsets.T @ offsets / len(X))


def shrunk(S: Floats, share: float) -> Floats:
    ball = np.eye(len(S)) * S.diagonal().mean()
    return np.asarray((1 - share) * S + share * ball)


def whitening(S: Floats, units: Floats) -> Floats:
    """A matrix W for which Wᵀ S W = I."""
    sizes, axes = np.linalg.eigh(S / np.outer(units, units))
    # A direction may have no scatter at all
    sizes = np.maximum(sizes, 1e-10)
    return np.asarray(axes / np.sqrt(sizes) / units[:, None])
