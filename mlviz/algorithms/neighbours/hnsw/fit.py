"""Hierarchical navigable small worlds: approximate nearest neighbours by walking a graph."""

from functools import lru_cache

import numpy as np

from mlviz.algorithms.base import Steps, Streams
from mlviz.algorithms.neighbours.hnsw.graph import Builder, Distances, Graph
from mlviz.algorithms.neighbours.hnsw.params import Params
from mlviz.algorithms.neighbours.hnsw.search import descend_to, nearest, search
from mlviz.algorithms.variables import Variables, hidden
from mlviz.arrays import Floats, Ints, read_only
from mlviz.data.sample import Sample

ONE_BY_ONE = 60  # inserts; in a larger graph they are shown in growing batches
BATCHES = 40
BUILD_EF = 40  # efConstruction, if that is more than 2 M


def build(X: Floats, draws: Floats, M: int, efConstruction: int) -> Steps:
    # Draw each point's level, capped where
    # a layer expects less than one point.
    # The first point is the entry point
    capped = np.minimum(draws, np.log(len(X)))
    levels: Ints = (capped // np.log(M)).astype(int)
    index = Builder(X.tolist(), M)
    index.raise_to(0, levels[0])
    graph = index.copy()
    yield "first"

    for i in range(1, len(X)):
        # Search for the new point, and link it
        # in each layer from its level down
        to_new = Distances(index, index.rows[i])
        top = min(levels[i], index.top)
        W = descend_to(index, to_new, top)
        for n in range(top, -1, -1):
            W = nearest(index, to_new, W, n, efConstruction)
            index.link(i, n, W)
        index.raise_to(i, levels[i])
        if is_shown(i, len(X)):
            graph = index.copy()
            yield "insert"
    return graph


def is_shown(i: int, n: int) -> bool:
    return n <= ONE_BY_ONE or i + 1 in _batch_ends(n)


@lru_cache(maxsize=1)
def _batch_ends(n: int) -> set[int]:
    return {n, *np.geomspace(2, n, BATCHES).astype(int).tolist()}


def query_place(data: Sample, params: Params, graph: Graph) -> Floats:
    """On the canvas, as one row. By default far from the entry, so that there is a way to go."""
    if params.query:
        return np.array([params.query])
    order = np.argsort(np.hypot(*(data.xy - data.xy[graph.entry]).T))
    far = data.xy[order[int(0.9 * len(order))]]
    return np.array([0.9 * far + 0.1 * data.xy.mean(axis=0)])


@hidden
def fit(data: Sample, params: Params, random: Streams, start: Variables | None) -> Steps:
    if start is None:
        # A point's draw goes with its id, so editing other points leaves its level alone.
        draws = read_only(random.init.exponential(size=data.points.next_id)[data.ids])
        graph = yield from build(data.X, draws, params.M, max(BUILD_EF, 2 * params.M))
    else:
        graph = start.graph
    (query,) = data.from_canvas(query_place(data, params, graph)).tolist()
    yield from search(graph, query, params.n_neighbors, max(params.ef, params.n_neighbors))
