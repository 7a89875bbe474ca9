"""What HNSW draws on the canvas: one layer's links, and the search's route."""

from functools import partial

import numpy as np

from mlviz.algorithms.neighbours.hnsw.fit import query_place
from mlviz.algorithms.neighbours.hnsw.panels import MOST_LINKS, links_in, panels, spokes, stack
from mlviz.algorithms.neighbours.hnsw.progress import (
    Now,
    descent,
    is_searching,
    position,
    recall,
    recall_so_far,
)
from mlviz.algorithms.neighbours.hnsw.search import find
from mlviz.algorithms.neighbours.search import distance
from mlviz.arrays import Floats
from mlviz.scene.marks import Arrow, Dots, Labels, Lines, Mark
from mlviz.scene.scene import Grouping, Handles, Scene, Sizing
from mlviz.scene.words import count, percent

CROWD = 200  # points in a layer, past which they shrink to let the route show


def draw(now: Now) -> Scene:
    state, data, searching = now.state, now.data, is_searching(now.state)
    graph, n, (level, at) = state.graph, len(data.X), position(state)
    layer = level if searching else 0
    inside = np.isin(np.arange(n), list(graph.layers[layer]))
    links = data.xy[links_in(graph, layer)]
    legend = "link" if len(links) <= MOST_LINKS else "the earliest points' links"
    marks: list[Mark] = [Lines("graph", links, "muted", 1.2, opacity=0.5, legend=legend)]
    handles = None
    if searching:
        xy = query_place(data, now.params, graph)
        marks += _search(now, xy)
        handles = Handles("query", xy, is_start=False)
        figures = [("Brute force", f"{n:,}"), ("Recall", percent(recall_so_far(now)))]
    else:
        marks.append(Lines("made", data.xy[spokes(graph.layers[0], at)], "accent", 3))
        marks.append(Dots("new", data.xy[[at]], "accent", "ring", 20, legend="new point"))
        figures = [("Points", f"{at + 1:,} of {n:,}"), ("Layers", str(len(graph.layers)))]
    outside = "lower layers" if searching else "not yet inserted"
    return Scene(
        tuple(marks),
        partial(panels, now),
        tuple(figures),
        partial(_probe, now),
        Grouping(data.ids, inside - 1, (f"layer {layer}",), outside),
        handles,
        Sizing(data.ids, np.where(inside, 1.0 if inside.sum() <= CROWD else 0.35, 0.25), ""),
        ((stack(now),),),
    )


def _search(now: Now, query: Floats) -> list[Mark]:
    state, xy = now.state, now.data.xy
    marks: list[Mark] = [
        Dots("measured", xy[list(state.distance)], "muted", "halo", 19, legend="visited"),
        Lines("route", (xy[descent(now)[:, 1]],), "accent", 3, legend="route"),
    ]
    if state.phase == "answer":
        found, d = list(state.neighbours), distance(now.data.X - state.query, "euclidean")
        true = np.argsort(d)[: len(found)]
        missed = np.setdiff1d(true[d[true] < d[found].max()], found)
        marks += [
            Dots("kept", xy[found], "accent", "ring", 19, ids=now.data.ids[found], legend="found"),
            Dots("missed", xy[missed], "negative", "spotlight", 19, legend="missed"),
        ]
    else:
        marks.append(Dots("at", xy[[state.p]], "accent", "ball", 14, glide=True))
    if "links" in state:
        point = state.old_p if state.phase == "hop" else state.p
        tried = xy[spokes({point: state.links}, point)]
        marks.append(Lines("tried", tried, "accent", 1.8, dashed=True, legend="link followed"))
        if state.phase == "hop":
            marks.append(Arrow("hop", xy[point], xy[state.p], "accent", width=3.4))
    if state.phase == "expand":
        kept = xy[[point for _, point in state.W]]
        marks.append(Dots("kept", kept, "accent", "ring", 19, legend="in W"))
    marks.append(Dots("query", query, "negative", "cross", 13, legend="query"))
    if state.phase == "enter":
        marks.append(Labels("hint", query, ("drag me",), size=15, is_hint=True))
    return marks


def _probe(now: Now, xy: Floats) -> str:
    graph, query = now.state.graph, now.data.from_canvas(xy[None])[0]
    X = now.data.X[: len(graph.layers[0])]
    k = min(now.params.n_neighbors, len(X))
    found, cost = find(graph, query.tolist(), k, now.params.ef)
    return f"a search here: {count(cost, 'distance')}\nrecall {percent(recall(X, query, found, k))}"
