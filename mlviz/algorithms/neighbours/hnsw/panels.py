"""HNSW's stacked layers, and how its search compares with brute force."""

from functools import lru_cache, partial

import numpy as np

from mlviz.algorithms.neighbours.hnsw.fit import query_place
from mlviz.algorithms.neighbours.hnsw.graph import Graph, Layer
from mlviz.algorithms.neighbours.hnsw.progress import Now, descent, is_searching, position, recall
from mlviz.algorithms.neighbours.hnsw.search import find
from mlviz.arrays import Bounds, Floats, Ints
from mlviz.data.sample import Sample
from mlviz.scene.marks import Arrow, Dots, Labels, Lines, Mark
from mlviz.scene.panels import Bar, Bars, Deferred, Panel, Plot
from mlviz.scene.words import count, percent

MOST_LINKS = 2500
TRIALS = 60
EFS = (1, 2, 4, 8, 16, 32, 64)
SHEAR, DEPTH = 0.3, 0.78  # of a layer drawn as a sheet, whose width and spacing are 1


@lru_cache(maxsize=32)
def links_in(graph: Graph, layer: int) -> Ints:
    """Pairs of rows, each once. In a large layer, only the earliest points' links."""
    pairs: set[tuple[int, int]] = set()
    for a, others in graph.layers[layer].items():
        pairs.update((min(a, b), max(a, b)) for b in others)
        if len(pairs) > MOST_LINKS:
            break
    return np.array(sorted(pairs), dtype=int).reshape(-1, 2)


def spokes(links: Layer, point: int) -> Ints:
    return np.array([(point, other) for other in links.get(point, ())], dtype=int).reshape(-1, 2)


@lru_cache(maxsize=32)
def trial(data: Sample, graph: Graph, k: int, ef: int) -> tuple[float, float]:
    """The mean recall and distances computed, for queries near random points."""
    rng, X = np.random.default_rng(0), data.X[: len(graph.layers[0])]
    near, other = X[rng.integers(len(X), size=(2, TRIALS))]
    k, results = min(k, len(X)), []
    for query in near + 0.1 * (other - near):
        found, cost = find(graph, query.tolist(), k, ef)
        results.append((recall(X, query, found, k), cost))
    share, cost = np.mean(results, axis=0)
    return float(share), float(cost)


def stack(now: Now) -> Plot:
    state, data = now.state, now.data
    (level, at), searching = position(state), is_searching(state)
    layers, box = state.graph.layers, Bounds.around(data.corners, 0.08)

    def onto(xy: Floats, layer: int | Ints) -> Floats:
        unit = (xy - [box.left, box.bottom]) / box.size
        return _sheet(unit, layer)

    marks: list[Mark] = []
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]])
    for n, links in enumerate(layers):
        rows, lit = np.array(list(links)), n == level or (not searching and n < level)
        size = float(np.interp(len(rows), [10, 50, 400], [8, 6, 2]))
        sheet = (_sheet(corners, n),)
        marks += [
            Lines(f"sheet {n}", sheet, "accent" if lit else "muted", 1, opacity=0.5, fill=0.06),
            Lines(
                f"links {n}", onto(data.xy[links_in(state.graph, n)], n), "muted", 1, opacity=0.6
            ),
            Dots(f"points {n}", onto(data.xy[rows], n), size=size, ids=data.ids[rows]),
        ]
    each = np.arange(len(layers))
    names = tuple(map(str, each))
    marks.append(Labels("names", _sheet(np.array([-0.07, 0.5]), each), names, "muted", 15, True))
    if searching:
        layer_of, rows = descent(now).T
        path = onto(data.xy[rows], layer_of)
        query = query_place(data, now.params, state.graph)
        marks += [
            Lines("route", (path,) if len(path) > 1 else (), "accent", 3),
            Dots("query", onto(query, each), "negative", "cross", 9),
            Dots("at", onto(data.xy[[at]], level), "accent", "ball", 11, glide=True),
        ]
        if state.phase == "descend":
            marks.append(Arrow("drop", path[-2], path[-1], "accent"))
    else:
        joined = each[: level + 1]
        column = onto(data.xy[[at]], joined)
        made = [onto(data.xy[spokes(layers[n], at)], n) for n in joined.tolist()]
        marks += [
            Lines("column", (column,), "accent", 1.6, dashed=True),
            Lines("made", np.concatenate(made), "accent", 2.4),
            Dots("new", column, "accent", "ball", 10),
        ]
    bounds = Bounds(-0.04, 1.03 + SHEAR, -0.05, max(len(layers), 3) - 0.95 + DEPTH)
    title = "The layers, sparser towards the top"
    title += " (earliest links only)" * (len(links_in(state.graph, 0)) > MOST_LINKS)
    return Plot("layers", title, tuple(marks), bounds, ticks=False)


def _sheet(unit: Floats, layer: int | Ints) -> Floats:
    x, y = unit[..., 0] + SHEAR * unit[..., 1], DEPTH * unit[..., 1] + layer
    return np.stack(np.broadcast_arrays(x, y), axis=-1)


def panels(now: Now) -> tuple[Panel, ...]:
    state, n = now.state, len(now.data.X)
    sizes = tuple(
        Bar(f"layer {layer}", len(links), count(len(links), "point"))
        for layer, links in reversed(list(enumerate(state.graph.layers)))
    )
    if not is_searching(state):
        return (Bars("sizes", "Points in each layer", sizes),)
    spent = len(state.distance)
    cost = Bar("this search", spent, f"{spent:,}", "accent"), Bar("brute force", n, f"{n:,}")
    title = f"Recall as ef grows, over {TRIALS} queries"
    return (
        Bars("cost", "Distances computed", cost),
        Deferred("trade", title, partial(_trade, now, title)),
        Bars("sizes", "Points in each layer", sizes),
    )


def _trade(now: Now, title: str) -> Plot:
    k = now.params.n_neighbors
    own = max(now.params.ef, k)
    efs = sorted({own, *(max(ef, k) for ef in EFS)})
    xy = np.array([trial(now.data, now.state.graph, k, ef) for ef in efs])[:, ::-1] * [1, 100]
    here = xy[[efs.index(own)]]
    legend = f"ef = {own}: recall {percent(here[0, 1] / 100)}"
    marks = (
        Lines("curve", (xy,)),
        Dots("efs", xy, size=7),
        Dots("here", here, "accent", "ring", 16, glide=True, legend=legend),
    )
    bounds = Bounds(0, 1.08 * xy[:, 0].max(), min(xy[:, 1].min(), 90) - 3, 102)
    return Plot("trade", title, marks, bounds, "distances per query", "recall, %", height=230)
