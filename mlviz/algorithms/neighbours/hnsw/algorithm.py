"""HNSW as the catalogue has it."""

from typing import Any

import numpy as np

from mlviz.algorithms.base import Algorithm, Loss
from mlviz.algorithms.example import BY_HAND, Example, by_hand, typed_points
from mlviz.algorithms.moment import Ending
from mlviz.algorithms.neighbours.hnsw import phases
from mlviz.algorithms.neighbours.hnsw.fit import BUILD_EF, fit
from mlviz.algorithms.neighbours.hnsw.panels import trial
from mlviz.algorithms.neighbours.hnsw.params import Params
from mlviz.algorithms.neighbours.hnsw.picture import draw
from mlviz.algorithms.neighbours.hnsw.progress import Now, track
from mlviz.algorithms.neighbours.hnsw.search import find
from mlviz.algorithms.neighbours.search import distance
from mlviz.algorithms.phase import phases_of
from mlviz.algorithms.row_values import RowValue, RowValues
from mlviz.arrays import Floats, Ints
from mlviz.data.sample import Sample
from mlviz.data.shapes import Shape
from mlviz.scene.words import count

MOST_EFFORT = 600_000_000


def conclude(now: Now) -> str:
    if now.ending is Ending.DIVERGED:
        return "The query's distances are too large to compute."
    return "Done. Drag the cross to move the query."


def predict(now: Now, X: Floats) -> Ints:
    graph, params = now.state.graph, now.params
    return np.array([find(graph, row, params.n_neighbors, params.ef)[0] for row in X.tolist()])


def objection(data: Sample, params: Params) -> str:
    (n, features), k = data.X.shape, params.n_neighbors
    if k > n:
        return f"k is {k}, with only {count(n, 'point')}. Lower k or add points."
    if not np.isfinite(distance(np.ptp(data.X, axis=0), "euclidean")):
        return "The distances are too large to compute. Turn on Standardize."
    if n * (features + 30) * params.M * (BUILD_EF + max(params.ef, k)) > MOST_EFFORT:
        return (
            f"Linking and searching {n:,} points would take too long. "
            "Use fewer points or features, or lower M or ef."
        )
    return ""


def learned(now: Now) -> dict[str, Any]:
    levels = np.zeros(len(now.data.X), dtype=int)
    for level, layer in enumerate(now.state.graph.layers):
        levels[list(layer)] = level
    return {"levels": levels}


def metrics(now: Now) -> dict[str, float]:
    share, cost = trial(now.data, now.state.graph, now.params.n_neighbors, now.params.ef)
    return {"recall": share, "distances_per_query": cost}


def row_values(now: Now) -> RowValues:
    levels = np.full(len(now.data.X), np.nan)
    for level, layer in enumerate(now.state.graph.layers):
        levels[list(layer)] = level
    yield RowValue("level", levels)


ALGORITHM = Algorithm(
    id="hnsw",
    fit=fit,
    params=Params,
    objection=objection,
    most_points=20_000,
    has_test_set=False,
    uses_distance=True,
    scratch=("capped",),
    track=track,
    tagline="Finds near neighbours quickly, by greedy search in a layered graph.",
    loss=Loss(
        "query cost",
        lambda state: len(vars(state).get("distance", ())),
        "Find the query's k nearest points at a low query cost, the number of distances computed.",
    ),
    phases=phases_of(phases),
    draw=draw,
    meanings={
        "draws": "each point's draw from the exponential distribution",
        "capped": "the draws, limited to ln n",
        "levels": "each point's level, the highest layer that it joins",
        "M": "the most links that a new point makes in a layer",
        "ef": "the size of the list W",
        "efConstruction": "the size of the list W while a point is inserted",
        "i": "the point that is inserted, counted from 0",
        "to_new": "the distances to the new point that were computed",
        "top": "the highest layer in which the new point is linked",
        "n": "the layer in which the new point is being linked",
        "W": "the nearest points found, each as (distance, point)",
        "query": "the point whose neighbours are wanted",
        "k": "the number of neighbours to find",
        "distance": "the distances to the query computed so far",
        "layer": "the layer that is being searched",
        "last": "the layer at which the greedy search stops",
        "p": "the current point, counted from 0",
        "old_p": "the current point before the last move",
        "links": "the points that it is linked to",
        "e": "a linked point, counted from 0",
        "found": "a linked point, as (distance, point)",
        "candidates": "the points waiting to be expanded, as a heap",
        "visited": "the points seen in this layer",
        "neighbours": "the k points that are returned, counted from 0",
    },
    marks={
        **dict.fromkeys(("distance", "visited"), "measured"),
        **dict.fromkeys(("W", "neighbours", "k"), "kept"),
        "index": "graph",
        "i": "new",
        "p": "at",
        "old_p": "hop",
        "links": "tried",
    },
    conclude=conclude,
    example=Example(Shape("xor", 32, 0.5, seed=3), {"M": 3, "ef": 4, "n_neighbors": 3}, 2, True),
    presets={
        BY_HAND: by_hand(
            typed_points([(9, 6), (0, 2), (0, 7), (3, 7), (7, 1), (9, 2), (5, 9)]),
            M=3,
            ef=2,
            n_neighbors=2,
            query=(2, 5),
        ),
        "A thousand points": Example(Shape("xor", 1000, 0.8), {"M": 6, "ef": 8}, 4, True),
        "A small ef misses one": Example(
            Shape("spirals", 100, 0.5, seed=23), {"M": 3, "ef": 3, "n_neighbors": 3}, 4, True
        ),
    },
    row_values=row_values,
    learned=learned,
    metrics=metrics,
    predict=predict,
)
