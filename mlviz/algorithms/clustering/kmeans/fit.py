"""k-means by Lloyd's algorithm."""

from typing import NamedTuple

import numpy as np

from mlviz.algorithms.base import Steps, Streams
from mlviz.algorithms.clustering.kmeans.params import Params
from mlviz.algorithms.variables import Variables, hidden
from mlviz.arrays import Floats, Ints, read_only
from mlviz.data.sample import Draw, Sample


class Final(NamedTuple):
    """How one restart ended."""

    centroids: Floats
    iteration: int
    ending: str


def kmeans(X: Floats, centroids: Floats, max_iter: int, iteration: int = 0) -> Steps:
    labels = None
    while True:
        # Assign each point to its nearest centroid
        old_labels = labels
        distances = squared_distances(X, centroids)
        labels = distances.argmin(axis=1)
        inertia = distances.min(axis=1).sum()
        yield "assign"

        if np.array_equal(labels, old_labels):  # type: ignore[arg-type]
            return "converged", iteration
        if iteration >= max_iter:
            return "step_limit", iteration

        # Move each centroid to the mean of its points
        iteration += 1
        sizes = np.bincount(labels, minlength=len(centroids))
        for k in np.flatnonzero(sizes):
            centroids[k] = X[labels == k].mean(axis=0)
        errors = squared_errors(X, centroids, labels)
        inertia = errors.sum()
        yield "update"

        if not sizes.all() and errors.max() > rounding(X):
            # Restart an empty cluster at the point
            # that is furthest from its centroid
            furthest = errors.argmax()
            centroids[sizes.argmin()] = X[furthest]
            yield "relocate"


def random_start(X: Floats, count: int, draw: Draw) -> Steps:
    # Take the centroids from the points at random
    centroids = X[draw(np.ones(len(X)), count)]
    distances = squared_distances(X, centroids)
    inertia = distances.min(axis=1).sum()
    yield "initialise"
    return centroids


def given_start(X: Floats, centroids: Floats) -> Steps:
    # Start from the centroids that were placed
    distances = squared_distances(X, centroids)
    inertia = distances.min(axis=1).sum()
    yield "initialise"
    return centroids


def kmeans_plus_plus(X: Floats, centroids: Floats, n_clusters: int, draw: Draw) -> Steps:
    nearest = squared_distances(X, centroids).min(axis=1)
    while len(centroids) < n_clusters:
        # Draw a point, with probability in proportion
        # to its squared distance from the centroids
        D2 = nearest if nearest.any() else nearest + 1
        probabilities = D2 / D2.sum()
        (drawn,) = draw(probabilities, 1)
        centroids = np.vstack([centroids, X[drawn]])
        nearest = squared_distances(X, centroids).min(axis=1)
        inertia = nearest.sum()
        yield "seed"
    return centroids


def best_restart(X: Floats, finals: list[Final]) -> Steps:
    # Keep the restart with the least inertia
    inertias = np.array([inertia_of(X, f.centroids) for f in finals])
    restart = int(inertias.argmin()) + 1
    centroids, iteration, _ = finals[restart - 1]
    distances = squared_distances(X, centroids)
    labels = distances.argmin(axis=1)
    inertia = inertias.min()
    yield "keep"
    return finals[restart - 1].ending


def inertia_of(X: Floats, centroids: Floats) -> float:
    return float(squared_distances(X, centroids).min(axis=1).sum())


def squared_distances(X: Floats, centroids: Floats) -> Floats:
    """A row for each point, and a column for each centroid."""
    columns = [((X - mu) ** 2).sum(axis=1) for mu in centroids]
    return np.transpose(columns)


def squared_errors(X: Floats, centroids: Floats, labels: Ints) -> Floats:
    """Each point's squared distance to its own centroid."""
    own = centroids.T.take(labels, axis=1).T
    errors: Floats = ((X - own) ** 2).sum(axis=1)
    return errors


def rounding(X: Floats) -> float:
    """A squared distance that may be rounding alone."""
    return float(1e-12 * np.abs(X).max()) ** 2


@hidden
def fit(data: Sample, params: Params, random: Streams, start: Variables | None) -> Steps:
    X, draw = data.X, data.drawing_with(random.init)
    finals = [Final(*each) for each in start.finals] if start else []
    if start is not None and start.phase == "keep":
        return (yield from best_restart(X, finals))
    for restart in range(len(finals) + 1, params.restarts + 1):
        iteration = 0
        if start is not None:
            centroids, iteration, start = start.centroids, start.iteration, None
        elif isinstance(params.init, str):
            count = params.n_clusters if params.init == "random" else 1
            centroids = yield from random_start(X, count, draw)
        else:
            centroids = yield from given_start(X, data.scaler.to_model(np.array(params.init)))
        if len(centroids) < params.n_clusters:
            centroids = yield from kmeans_plus_plus(X, centroids, params.n_clusters, draw)
        centroids = centroids.copy()
        ending, iteration = yield from kmeans(X, centroids, params.max_iter, iteration)
        finals.append(Final(read_only(centroids), iteration, ending))
    return (yield from best_restart(X, finals)) if len(finals) > 1 else ending
