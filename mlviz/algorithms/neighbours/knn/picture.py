"""What k-nearest neighbours draws: the query, its neighbourhood, and the prediction everywhere."""

from dataclasses import replace
from functools import partial

import numpy as np

from mlviz.algorithms.neighbours.knn.fit import query_place
from mlviz.algorithms.neighbours.knn.map import vote_map
from mlviz.algorithms.neighbours.knn.panels import neighbours_of, panels
from mlviz.algorithms.neighbours.knn.phases import Now
from mlviz.algorithms.neighbours.search import distance
from mlviz.algorithms.staged import part
from mlviz.algorithms.supervised import fitted_curve, probe_probabilities, probe_value
from mlviz.arrays import Floats
from mlviz.scene.marks import Boxes, Dots, Labels, Lines, Mark, segments
from mlviz.scene.scene import Handles, Scene
from mlviz.scene.subsets import some_rows

MOST_SPOKES = 300
MOST_ROUTES = 20  # more would bury the boundary, and the rings say the same


def draw(now: Now) -> Scene:
    state, data, memory = now.state, now.data, now.state.memory
    xy = query_place(data, now.params)
    marks: list[Mark] = []
    if state.phase == "everywhere":
        marks.append(
            replace(fitted_curve(now, memory.predict), width=2.4, glide=False)
            if data.regression
            else vote_map(data, memory)
        )
    if state.phase == "measure":
        ends = data.xy[some_rows(len(data.X), MOST_SPOKES)]
        legend = "distance" + part(len(ends), len(data.X), "points")
        marks.append(
            Lines("distances", _routes(now, xy, ends), "muted", 1, opacity=0.35, legend=legend)
        )
    if "neighbours" in state:
        marks += _neighbourhood(now, xy)
    marks += _query(now, xy)
    figures = (("Neighbours", f"{len(neighbours_of(now))} of {now.params.n_neighbors}"),)
    probe = partial(probe_value if data.regression else probe_probabilities, data)
    return Scene(
        tuple(marks),
        partial(panels, now),
        figures,
        partial(probe, memory.predict if data.regression else memory.outputs),
        handles=Handles("query", xy, is_start=False),
    )


def _routes(now: Now, xy: Floats, ends: Floats) -> Floats:
    """The way that each distance is measured."""
    starts = np.broadcast_to(xy, ends.shape)
    turns = np.column_stack([starts[:, 0], ends[:, 1]])
    if now.data.regression:
        return segments(turns, ends)
    if now.params.metric == "manhattan":
        return np.vstack([segments(starts, turns), segments(turns, ends)])
    return segments(starts, ends)


def _neighbourhood(now: Now, xy: Floats) -> list[Mark]:
    state, data = now.state, now.data
    found, radius = data.xy[state.neighbours], float(state.radius)
    marks: list[Mark] = []
    # In a slice, the neighbours lie off the plane, and an outline on it would mislead.
    if data.X.shape[1] == 1:
        half = radius * data.scaler.scale[0]
        band = np.array([[xy[0, 0] - half, xy[0, 0] + half, -np.inf, np.inf]])
        marks.append(Boxes("radius", band, "accent", 0.5, legend="neighbourhood"))
    elif not data.is_slice:
        angles = np.linspace(0, 2 * np.pi, 65)
        ways = np.column_stack([np.cos(angles), np.sin(angles)])
        outline = state.query + radius * ways / distance(ways, now.params.metric)[:, None]
        paths = (data.to_canvas(outline),)
        marks.append(
            Lines("radius", paths, "accent", 2.2, glide=True, fill=0.1, legend="neighbourhood")
        )
    sizes = 11 + 8 * np.sqrt(np.minimum(state.w * len(found), 6)) if "w" in state else 17.0
    if len(found) <= MOST_ROUTES:
        marks.append(Lines("routes", _routes(now, xy, found), "accent", 1.3, opacity=0.7))
    marks += [
        Dots(
            "found",
            found,
            "accent",
            "ring",
            sizes,
            ids=data.ids[state.neighbours],
            legend="neighbour",
        ),
    ]
    if state.phase == "neighbour":
        marks.append(Dots("newest", found[-1:], "accent", "halo", 34, labels=(str(len(found)),)))
    return marks


def _query(now: Now, xy: Floats) -> list[Mark]:
    state, data = now.state, now.data
    marks: list[Mark] = []
    if data.regression:
        upright = np.array([[xy[0, 0], now.view.bottom], [xy[0, 0], now.view.top]])
        marks.append(Lines("upright", (upright,), "ink", 1.2, dashed=True))
    if "prediction" in state and data.regression:
        at = np.array([[xy[0, 0], state.prediction]])
        marks.append(Dots("answer", at, "accent", "ball", 15, legend="prediction at the query"))
    elif "prediction" in state:
        marks.append(Dots("answer", xy, int(data.classes[state.prediction]), "centre", 21))
    marks.append(Dots("query", xy, "ink", "cross", 11, legend="query"))
    if state.phase == "store":
        marks.append(Labels("hint", xy, ("drag me",), size=15, is_hint=True))
    return marks
