"""Searching HNSW's graph. Building it and predicting run the same code without its steps."""

from bisect import insort
from heapq import heappop, heappush

from mlviz.algorithms.base import Steps
from mlviz.algorithms.neighbours.hnsw.graph import Distances, Found, Graph, Row
from mlviz.algorithms.variables import result_of


def search(graph: Graph, query: Row, k: int, ef: int) -> Steps:
    # Start at the top layer's entry point
    distance = Distances(graph, query)
    layer, p = graph.top, graph.entry  # noqa: F841
    W = [(distance[p], p)]
    yield "enter"

    W = yield from greedy(graph, distance, 0)
    W = yield from search_layer(graph, distance, W, 0, ef)

    # Return the k nearest points that were found
    neighbours = [e for _, e in W[:k]]
    yield "answer"
    return neighbours, len(distance)


def greedy(graph: Graph, distance: Distances, last: int) -> Steps:
    layer, p = graph.top, graph.entry
    while layer > last:
        # Move to the link nearest the query.
        # If none is nearer, go down a layer
        links = graph.layers[layer][p]
        _, e = min([(distance[e], e) for e in (p, *links)])
        if e != p:
            old_p, p = p, e  # noqa: F841
            yield "hop"
        else:
            layer -= 1
            yield "descend"
    return [(distance[p], p)]


def search_layer(graph: Graph, distance: Distances, W: list[Found], layer: int, ef: int) -> Steps:
    candidates, visited = W.copy(), {e for _, e in W}
    while candidates and (len(W) < ef or candidates[0] <= W[-1]):
        # Expand the nearest candidate, and
        # keep the ef nearest points in W
        _, p = heappop(candidates)
        links = graph.layers[layer][p]
        for e in links:
            if e not in visited:
                visited.add(e)
                found = distance[e], e
                if len(W) < ef or found < W[-1]:
                    heappush(candidates, found)
                    insort(W, found)
                    del W[ef:]
        yield "expand"
    return W


def descend_to(graph: Graph, distance: Distances, layer: int) -> list[Found]:
    W: list[Found] = result_of(greedy(graph, distance, layer))
    return W


def nearest(graph: Graph, distance: Distances, W: list[Found], layer: int, ef: int) -> list[Found]:
    kept: list[Found] = result_of(search_layer(graph, distance, W, layer, ef))
    return kept


def find(graph: Graph, query: Row, k: int, ef: int) -> tuple[list[int], int]:
    """The k points found, nearest first, and how many distances that took."""
    found: tuple[list[int], int] = result_of(search(graph, query, k, max(ef, k)))
    return found
