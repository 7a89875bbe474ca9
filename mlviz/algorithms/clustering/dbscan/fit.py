"""DBSCAN: clusters are the places where points are dense."""

from collections import deque

import numpy as np

from mlviz.algorithms.base import Steps, Streams
from mlviz.algorithms.clustering.dbscan.params import Params
from mlviz.algorithms.clustering.dbscan.search import RegionQuery
from mlviz.algorithms.variables import Variables, hidden
from mlviz.arrays import Floats, Ints
from mlviz.data.sample import Sample

MOST_STEPS = 400  # with more points, several visits make one step
NOISE = -1


def dbscan(X: Floats, eps: float, min_samples: int) -> Steps:
    # No point is visited or in a cluster yet
    region_query = indexed(X, eps)
    labels = np.full(len(X), NOISE, np.int32)
    counts = np.zeros(len(X), np.int32)
    cluster, visits = -1, 0
    yield "start"

    for p in range(len(X)):
        if counts[p]:
            continue

        # Too few neighbours: p is noise for now.
        # Enough: it starts a new cluster
        N = region_query(p)
        counts[p], visits = len(N), visits + 1
        if len(N) < min_samples:
            yield "noise"
            continue
        cluster += 1
        labels[p] = cluster
        new = N[labels[N] == NOISE]
        labels[new] = cluster
        queue = deque(unvisited(new, counts))
        yield "new_cluster"

        while queue:
            # Too few neighbours: a border point.
            # Enough: it expands the cluster
            p = queue.popleft()
            N = region_query(p)
            counts[p], visits = len(N), visits + 1
            if len(N) < min_samples:
                yield "border"
                continue
            new = N[labels[N] == NOISE]
            if len(new):
                labels[new] = cluster
                queue.extend(unvisited(new, counts))
            yield "expand"

    # What no core point reaches stays noise
    core = counts >= min_samples
    noise = labels == NOISE
    border = ~core & ~noise
    yield "finish"


def indexed(X: Floats, eps: float) -> RegionQuery:
    """A function that gives the rows within eps of a row."""
    region_query = RegionQuery(X, eps)
    region_query.answer_ahead()
    return region_query


def unvisited(rows: Ints, counts: Ints) -> list[int]:
    """A visited point has counted at least itself."""
    found: list[int] = rows[counts[rows] == 0].tolist()
    return found


@hidden
def fit(data: Sample, params: Params, random: Streams, start: Variables | None) -> Steps:
    stride = -(-len(data.X) // MOST_STEPS)  # the visits in one step
    return (yield from dbscan(data.X, params.eps, params.min_samples))
