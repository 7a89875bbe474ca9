"""Principal component analysis by power iteration and deflation."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from mlviz.algorithms.dimensions.power import deflated, length, signed, turns, unit
from mlviz.algorithms.legacy import Ending, Steps, Streams
from mlviz.algorithms.settings import Number
from mlviz.arrays import Floats
from mlviz.data.sample import Sample

SCREE = 4  # axes found even if fewer are kept, to show what is dropped


@dataclass(frozen=True)
class Params:
    n_components: Annotated[
        int,
        Number(
            "Components kept",
            "How many numbers describe each point afterwards.",
            slider=(1, 16),
            whole=True,
            least=1,
            most=1000,
            main=True,
        ),
    ] = 2
    angle: Annotated[
        float,
        Number(
            "",
            "The direction of your own axis, in degrees.",
            slider=(0, 360),
            least=0,
            most=360,
            look=True,
            public=False,
        ),
    ] = 150


@dataclass(frozen=True, eq=False)
class State:
    phase: str
    mean: Floats
    total: float  # the variance in all directions
    axes: Floats  # a row for each one found
    variances: tuple[float, ...] = ()
    C: Floats | None = None  # the covariance of what is left
    v: Floats | None = None  # the axis being turned
    before: Floats | None = None
    power: int = 1
    Z: Floats | None = None  # the projected points
    error: float = 0  # mean squared distance to the rebuilt ones

    def turned(self, before: Floats, v: Floats, power: int) -> "State":
        return replace(self, phase="turn", v=v, before=before, power=power)

    def keeping(self, v: Floats, variance: float) -> "State":
        axes = np.vstack([self.axes, signed(v[None])])
        variances = *self.variances, max(variance, 0)
        return replace(self, phase="keep", axes=axes, variances=variances, v=None)


def fit(data: Sample, params: Params, random: Streams, start: State | None) -> Steps[State]:
    n, d = data.X.shape
    k = min(params.n_components, d)

    # Measure every point from the mean
    mean = data.X.mean(axis=0)
    X = data.X - mean
    total = np.sum(X**2) / (n - 1)
    state = State("centre", mean, total, X[:0])
    yield state

    # How do the features vary together?
    C = X.T @ X / (n - 1)
    state = replace(state, phase="covariance", C=C)
    yield state

    rest, whole = X, length(X)
    while True:
        # Guess an axis, square to those found
        v = guess(C, state.axes, random.init)
        state = replace(state, phase="guess", v=v)
        yield state

        v = yield from turns(C, v, state.axes, state.turned)

        # C no longer turns it: an eigenvector
        state = state.keeping(v, v @ C @ v)
        yield state

        if len(state.axes) == wanted(k, d):
            break

        # Deflate: take that direction away
        rest = deflated(rest, v, whole)
        C = rest.T @ rest / (n - 1)
        state = replace(state, phase="deflate", C=C)
        yield state

    # Project onto the first k axes
    W = state.axes[:k]
    Z = X @ W.T
    state = replace(state, phase="project", Z=Z)
    yield state

    # Rebuild each point from its k numbers
    error = np.sum((X - Z @ W) ** 2) / n
    yield replace(state, phase="rebuild", error=error)
    return Ending.CONVERGED


def wanted(k: int, features: int) -> int:
    return min(max(k, SCREE), features)


def guess(C: Floats, found: Floats, rng: np.random.Generator) -> Floats:
    """The poorest of a few, so that there is some turning to watch."""
    tries = [unit(v, found) for v in rng.normal(size=(10, len(C)))]
    return min(tries, key=lambda v: float(v @ C @ v))
