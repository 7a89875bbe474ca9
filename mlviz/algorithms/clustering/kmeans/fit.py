"""k-means by Lloyd's algorithm."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from mlviz.algorithms.base import Ending, Steps, Streams
from mlviz.algorithms.settings import Number, Positions, Starts
from mlviz.arrays import Floats, Ints
from mlviz.data.sample import Sample


@dataclass(frozen=True)
class Params:
    n_clusters: Annotated[
        int,
        Number(
            "Clusters  k",
            "How many groups to find.",
            slider=(1, 8),
            whole=True,
            least=1,
            most=256,
            main=True,
        ),
    ] = 3
    init: Annotated[
        str | Positions,
        Starts(
            "Starting centres",
            "Points picked at random, picked far apart (k-means++), or placed by hand.",
            options={"random": "Random", "k-means++": "k-means++"},
            count="n_clusters",
            main=True,
        ),
    ] = "k-means++"
    max_iter: Annotated[
        int,
        Number(
            "Most iterations",
            "When to give up.",
            slider=(1, 300),
            log=True,
            whole=True,
            least=1,
            live=True,
        ),
    ] = 300

    def __post_init__(self) -> None:
        if not isinstance(self.init, str) and len(self.init) != self.n_clusters:
            raise ValueError(
                f"init has {len(self.init)} centres, but n_clusters is {self.n_clusters}."
            )


@dataclass(frozen=True, eq=False)
class State:
    phase: str
    centres: Floats
    gaps: Floats  # each point's squared distance to its centre
    labels: Ints | None = None
    before: Ints | None = None  # the labels before this step
    chance: float = 0  # of k-means++ picking what it picked
    iteration: int = 0

    def predict(self, X: Floats) -> Ints:
        return nearest(X, self.centres)[0]


def fit(data: Sample, params: Params, random: Streams, start: State | None) -> Steps[State]:
    X, k = data.X, params.n_clusters
    centres = yield from seed(data, params, random, start)
    t = start.iteration if start else 0
    labels = None
    while True:
        # Each point joins its nearest centre
        before = labels
        labels, gaps = nearest(X, centres)
        state = State("assign", centres, gaps, labels, before, iteration=t)
        yield state

        if before is not None and np.array_equal(labels, before):
            return Ending.CONVERGED
        if t >= params.max_iter:
            return Ending.STEP_LIMIT

        # Each centre moves to its points' mean
        t += 1
        centres = means(X, labels, centres)
        own = centres.T.take(labels, axis=1).T
        gaps = squared(X - own)
        state = State("move", centres, gaps, labels, iteration=t)
        yield state

        empty = np.bincount(labels, minlength=k) == 0
        if empty.any() and gaps.max() > rounding(X):
            # An empty centre jumps to the worst fit
            centres = centres.copy()
            centres[empty.argmax()] = X[gaps.argmax()]
            yield replace(state, phase="rescue", centres=centres)


def seed(
    data: Sample, params: Params, random: Streams, start: State | None
) -> Generator[State, None, Floats]:
    X, k = data.X, params.n_clusters
    if start is not None:
        centres = start.centres
    elif isinstance(params.init, str):
        # Start at points picked at random
        n = k if params.init == "random" else 1
        even = np.ones(len(X))
        centres = X[data.draw(random.init, even, n)]
        _, gaps = nearest(X, centres)
        yield State("start", centres, gaps)
    else:
        # Start where the centres were placed
        placed = np.array(params.init)
        centres = data.scaler.to_model(placed)
        _, gaps = nearest(X, centres)
        yield State("start", centres, gaps)

    while len(centres) < k:
        # k-means++: far points are likelier picks
        _, gaps = nearest(X, centres)
        odds = gaps if gaps.any() else gaps + 1
        chance = odds / odds.sum()
        (row,) = data.draw(random.init, chance)
        centres = np.vstack([centres, X[row]])
        _, gaps = nearest(X, centres)
        yield State("pick", centres, gaps, chance=chance[row])
    return centres


def means(X: Floats, labels: Ints, centres: Floats) -> Floats:
    """A centre with no points stays put."""
    k = len(centres)
    sizes = np.bincount(labels, minlength=k)[:, None]
    sums = [np.bincount(labels, x, k) for x in X.T]
    found = np.transpose(sums) / np.maximum(sizes, 1)
    return np.where(sizes, found, centres)


def squared(offsets: Floats) -> Floats:
    """The squared length of each row."""
    return np.asarray(np.einsum("ij,ij->i", offsets, offsets))


def distances(X: Floats, centres: Floats) -> Floats:
    """Squared, with a row for each centre."""
    return np.array([squared(X - c) for c in centres])


def nearest(X: Floats, centres: Floats) -> tuple[Ints, Floats]:
    labels = np.zeros(len(X), dtype=int)
    gaps = squared(X - centres[0])
    for c in range(1, len(centres)):
        gap = squared(X - centres[c])
        np.putmask(labels, gap < gaps, c)
        np.minimum(gaps, gap, out=gaps)
    return labels, gaps


def rounding(X: Floats) -> float:
    """A squared distance that may be rounding alone."""
    return float(1e-12 * np.abs(X).max()) ** 2
