"""k-means by Lloyd's algorithm."""

import numpy as np

from mlviz.algorithms.base import Steps, Streams
from mlviz.algorithms.clustering.kmeans.params import Params
from mlviz.algorithms.variables import Variables, hidden
from mlviz.arrays import Floats, Ints
from mlviz.data.sample import Draw, Sample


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
            return "converged"
        if iteration >= max_iter:
            return "step_limit"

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
    X, draw, iteration = data.X, data.drawing_with(random.init), 0
    if start is not None:
        centroids, iteration = start.centroids, start.iteration
    elif isinstance(params.init, str):
        count = params.n_clusters if params.init == "random" else 1
        centroids = yield from random_start(X, count, draw)
    else:
        centroids = yield from given_start(X, data.scaler.to_model(np.array(params.init)))
    if len(centroids) < params.n_clusters:
        centroids = yield from kmeans_plus_plus(X, centroids, params.n_clusters, draw)
    return (yield from kmeans(X, centroids.copy(), params.max_iter, iteration))
