"""Hierarchical navigable small worlds: approximate nearest neighbours by walking a graph."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from mlviz.algorithms.legacy import Ending, Steps, Streams
from mlviz.algorithms.neighbours.hnsw.graph import Builder, Found, Graph, Walk
from mlviz.algorithms.settings import Number, Place
from mlviz.arrays import Floats, Ints
from mlviz.data.sample import Sample

ONE_BY_ONE = 60  # inserts; in a larger graph they are shown in growing batches
BATCHES = 40
BUILD_EF = 40  # candidates kept while inserting, if that is more than 2 M


@dataclass(frozen=True)
class Params:
    M: Annotated[
        int,
        Number(
            "Links  M",
            "The most links that a new point makes in a layer. One point in M rises a layer.",
            slider=(2, 16),
            whole=True,
            least=2,
            most=48,
            main=True,
        ),
    ] = 8
    ef: Annotated[
        int,
        Number(
            "Candidates  ef",
            "How many of the nearest points the search keeps in hand; never fewer than k.",
            slider=(1, 64),
            log=True,
            whole=True,
            least=1,
            most=500,
            main=True,
            redo_from="enter",
        ),
    ] = 32
    n_neighbors: Annotated[
        int,
        Number(
            "Neighbours  k",
            "How many of the nearest points to find.",
            slider=(1, 20),
            whole=True,
            least=1,
            most=500,
            main=True,
            redo_from="enter",
        ),
    ] = 5
    query: Annotated[
        tuple[float, float] | None,
        Place("", "The place to ask about.", redo_from="enter", public=False),
    ] = None


@dataclass(frozen=True, eq=False)
class State:
    phase: str
    graph: Graph
    at: int  # the point that was inserted, or that the search has come to
    layer: int  # the highest that it joined, or the one being searched
    route: tuple[tuple[int, int], ...] = ()  # the layer and point of every stop
    measured: tuple[int, ...] = ()  # in order
    best: tuple[Found, ...] = ()


def fit(data: Sample, params: Params, random: Streams, start: State | None) -> Steps[State]:
    graph = start.graph if start else (yield from build(data, params, random))
    query = data.from_canvas(query_place(data, params, graph))
    ef = max(params.ef, params.n_neighbors)
    route = []

    def now(phase: str) -> State:
        route.append((walk.layer, walk.at))
        so_far = tuple(route), tuple(walk.known), tuple(walk.best)
        return State(phase, graph, walk.at, walk.layer, *so_far)

    # Enter at the top layer
    walk = Walk(graph, query[0].tolist())
    yield now("enter")

    while walk.layer > 0:
        if walk.hop():
            # Hop to the link nearest the query
            yield now("hop")
        else:
            # No link is nearer: drop a layer
            walk.drop()
            yield now("drop")

    # At the bottom, keep the ef nearest seen,
    # and try the links of each in turn
    while walk.explore(ef):
        yield now("explore")

    # The k nearest of those are the answer
    yield now("answer")
    return Ending.CONVERGED


def build(data: Sample, params: Params, random: Streams) -> Generator[State, None, Graph]:
    levels = draw_levels(data, params.M, random).tolist()
    graph = Graph(data.X.tolist(), params.M)
    builder = Builder(graph, max(BUILD_EF, 2 * params.M))
    shown = shown_sizes(len(levels))

    # The first point is the entry
    builder.raise_to(0, levels[0])
    state = State("first", graph.frozen(), 0, levels[0])
    yield state

    for i in range(1, len(levels)):
        # Search for the new point, and link it
        # to those nearby, from its level down
        walk = Walk(graph, graph.rows[i])
        walk.descend_to(levels[i])
        while walk.layer >= 0:
            near = walk.nearest(builder.ef)
            builder.link(i, walk.layer, near)
            walk.drop()
        builder.raise_to(i, levels[i])
        if i + 1 in shown:
            state = State("insert", graph.frozen(), i, levels[i])
            yield state
    return state.graph


def draw_levels(data: Sample, M: int, random: Streams) -> Ints:
    """Each further layer has a chance of 1 / M. A point's luck goes with its id."""
    luck = random.init.exponential(size=data.points.next_id)[data.ids]
    return np.asarray(np.minimum(luck, np.log(len(luck))) // np.log(M)).astype(int)


def shown_sizes(n: int) -> set[int]:
    if n <= ONE_BY_ONE:
        return set(range(n + 1))
    return {n, *np.geomspace(2, n, BATCHES).astype(int).tolist()}


def query_place(data: Sample, params: Params, graph: Graph) -> Floats:
    """On the canvas, as one row. By default far from the entry, so that there is a way to go."""
    if params.query:
        return np.array([params.query])
    order = np.argsort(np.hypot(*(data.xy - data.xy[graph.entry]).T))
    far = data.xy[order[int(0.9 * len(order))]]
    return np.array([0.9 * far + 0.1 * data.xy.mean(axis=0)])
