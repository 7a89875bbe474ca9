"""k-nearest neighbours."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mlviz.algorithms.base import Steps, Streams
from mlviz.algorithms.neighbours.knn.params import Params
from mlviz.algorithms.neighbours.memory import remember, weights_of
from mlviz.algorithms.neighbours.search import distance
from mlviz.algorithms.variables import Variables, hidden
from mlviz.arrays import Floats, Ints
from mlviz.data.sample import Sample

ONE_BY_ONE = 25  # any more are found in one step


def train(X: Floats, y: Floats, query: Floats) -> Steps:
    # Training only stores the points
    stored = X.size + y.size
    yield "store"


def knn(
    X: Floats,
    y: Ints,
    query: Floats,
    k: int,
    metric: str,
    weights: str,
    classes: int,
    predict: Callable[[Floats], Floats] | None,
) -> Steps:
    # Compute the query's distance to each point
    distances = distance(X - query, metric)
    yield "measure"

    order = np.argsort(distances, kind="stable")
    for found in counting_to(k):
        # Take the next nearest point
        neighbours = order[:found]
        d = distances[neighbours]
        radius = d[-1]
        yield "neighbour"

    if classes:
        # The neighbours vote for their classes
        w = weights_of(d, weights)
        votes = np.bincount(y[neighbours], w, classes)
        prediction: Any = votes.argmax()
        yield "vote"
    else:
        # Average the neighbours' targets
        w = weights_of(d, weights)
        prediction = w @ y[neighbours]
        yield "average"

    if predict is None:
        # Any point can be the query. So many
        # are scored in the background
        rows = len(X)
        yield "everywhere"
        return None

    # Any point can be the query, and so
    # can each training point
    y_hat = predict(X)
    error = error_of(y_hat, y, classes)
    yield "everywhere"


def error_of(y_hat: Floats, y: Floats, classes: int) -> float:
    """The error rate, or in regression the mean squared error."""
    return float(np.mean(y_hat != y if classes else (y_hat - y) ** 2))


def counting_to(k: int) -> list[int]:
    return [*range(1, k)[:ONE_BY_ONE], k]


def query_place(data: Sample, params: Params) -> Floats:
    """On the canvas, as one row."""
    x, y = data.xy.mean(axis=0)
    # Height means nothing in regression, so stay clear of the prediction.
    usual = x, data.y.max() if data.regression else y
    return np.array([params.query or usual])


@hidden
def fit(data: Sample, params: Params, random: Streams, start: Variables | None) -> Steps:
    X, y, k = data.X, data.y, params.n_neighbors
    memory = remember(data, k, params.weights, params.metric)
    (query,) = data.from_canvas(query_place(data, params))
    if start is None:
        yield from train(X, y, query)
    predict = None if memory.is_slow else memory.predict
    yield from knn(X, y, query, k, params.metric, params.weights, memory.classes, predict)
