"""Where HNSW has got to at a step, read from its variables."""

from itertools import pairwise

import numpy as np

from mlviz.algorithms.moment import Moment
from mlviz.algorithms.neighbours.hnsw.params import Params
from mlviz.algorithms.neighbours.search import distance
from mlviz.algorithms.variables import Variables
from mlviz.arrays import Floats, Ints
from mlviz.data.sample import Sample

Now = Moment[Sample, Params]


def is_searching(state: Variables) -> bool:
    return "distance" in state


def position(state: Variables) -> tuple[int, int]:
    """The layer and point that the search has come to, or the new point's level and itself."""
    if not is_searching(state):
        i = vars(state).get("i", 0)
        return int(state.levels[i]), i
    return (0, state.W[0][1]) if state.phase == "answer" else (state.layer, state.p)


def nearest_so_far(state: Variables) -> tuple[float, int]:
    """Its distance and the point."""
    if state.phase in ("hop", "descend"):
        return state.distance[state.p], state.p
    found: tuple[float, int] = state.W[0]
    return found


def track(state: Variables) -> dict[str, float]:
    layer, point = position(state)
    points = len(state.graph.layers[0])
    return {"layer": layer, "point": point, "points": points, "searching": is_searching(state)}


def descent(now: Now) -> Ints:
    """Rows of layer and point: the stops for as long as each is a link from the one before."""
    route = np.column_stack([now.trail("layer"), now.trail("point")])[now.trail("searching") > 0]
    stops = list(dict.fromkeys(map(tuple, route.astype(int).tolist())))
    for n, ((layer, point), (_, following)) in enumerate(pairwise(stops), start=1):
        arrived = layer == 0 and point == nearest_so_far(now.state)[1]
        if arrived or following not in (point, *now.state.graph.layers[layer][point]):
            return np.array(stops[:n])
    return np.array(stops)


def wanted(now: Now) -> int:
    """k can be raised past the number of points without the run starting again."""
    return min(now.params.n_neighbors, len(now.data.X))


def recall(X: Floats, query: Floats, found: list[int], k: int) -> float:
    """The share of the true k nearest that were found. A tie counts as a hit."""
    distances = distance(X - query, "euclidean")
    return float((distances[found[:k]] <= np.partition(distances, k - 1)[k - 1]).sum() / k)


def recall_so_far(now: Now) -> float:
    state = now.state
    kept = state.W if state.phase in ("expand", "answer") else [nearest_so_far(state)]
    return recall(now.data.X, np.array(state.query), [point for _, point in kept], wanted(now))
