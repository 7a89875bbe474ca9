"""What k-means draws: the centroids and their cells, the distances, and the elbow plot."""

from functools import lru_cache, partial

import numpy as np

from mlviz.algorithms.base import Streams
from mlviz.algorithms.clustering.kmeans.fit import fit, inertia_of, squared_distances
from mlviz.algorithms.clustering.kmeans.params import Params
from mlviz.algorithms.clustering.kmeans.phases import Now
from mlviz.algorithms.clustering.wording import cluster_names, units
from mlviz.algorithms.variables import final_variables
from mlviz.arrays import Bounds, Floats, Ints
from mlviz.data.sample import Sample
from mlviz.scene.marks import (
    Dots,
    Lines,
    Mark,
    Regions,
    curve,
    halos,
    leads_of,
    pointwise,
    segments,
)
from mlviz.scene.panels import Bar, Bars, Deferred, Panel, Plot, Table
from mlviz.scene.scene import Grouping, Handles, Scene
from mlviz.scene.words import count, number

MOST_SPOKES = 600
MOST_ROWS = 8  # in the table of distances
MOST_COLUMNS = 5
MOST_RESTARTS = 10
ELBOW_POINTS = 1000
ELBOW_RESTARTS = 3


def predict(now: Now, X: Floats) -> Ints:
    return np.asarray(squared_distances(X, now.state.centroids).argmin(axis=1))


def draw(now: Now) -> Scene:
    state, data = now.state, now.data
    rows, xy = data.scaler.to_user(state.centroids), data.to_canvas(state.centroids)
    marks = _cells(now) if "labels" in state else _probabilities(now)
    groups = np.arange(len(xy))
    marks.append(
        Dots("centroids", xy, groups, "centre", 22, glide=True, legend="centroid", hint="drag it")
    )
    if state.phase == "seed":
        marks.append(Dots("drawn", xy[-1:], "accent", "ring", 38, legend="new centroid"))
    return Scene(
        tuple(marks),
        partial(_panels, now),
        (("Iteration", str(state.iteration)),),
        partial(_probe, now),
        _grouping(now),
        Handles("init", xy, rewinds=True, value=partial(data.points.plane.shifted, rows)),
    )


def _grouping(now: Now) -> Grouping:
    state, data = now.state, now.data
    groups = np.full(len(data.points), -1)
    if "labels" not in state:
        return Grouping(data.points.ids, groups, ())
    groups[~data.is_test] = state.labels
    groups[data.is_test] = predict(now, data.X_test)
    return Grouping(data.points.ids, groups, cluster_names(len(state.centroids)))


def _probabilities(now: Now) -> list[Mark]:
    if len(now.state.centroids) == now.params.n_clusters:
        return []
    nearest = squared_distances(now.data.X, now.state.centroids).min(axis=1)
    legend = "probability of being drawn next"
    return [halos("nearest", now.data.xy, nearest / (nearest.max() or 1), "muted", legend)]


def _cells(now: Now) -> list[Mark]:
    state, data, k = now.state, now.data, len(now.state.centroids)
    own = now.trail("seeded") == state.restart  # the steps of this restart
    trails = now.trail("centroids")[own].swapaxes(0, 1)
    # The cells are those the points were assigned by, until they are assigned again.
    sites = now.trail("centroids")[own & (now.trail("assigned") > 0)][-1]

    def leads(xy: Floats) -> Floats:
        squares = squared_distances(data.from_canvas(xy), sites).T
        return leads_of(-squares) if k > 1 else np.ones_like(squares)

    fade = 0.3 * now.loss / len(data.X) or 1.0
    marks: list[Mark] = [
        Regions("cells", pointwise(leads), tuple(range(k)), fade, width=1.4, legend="Voronoi edge")
    ]
    if len(data.X) <= MOST_SPOKES:
        spokes = segments(data.xy, data.to_canvas(state.centroids)[state.labels])
        marks.append(
            Lines("spokes", spokes, "muted", 1, opacity=0.35, glide=True, legend="distance")
        )
    marks.append(
        Lines("trails", data.to_canvas(trails), "accent", 3, glide=True, legend="centroid's path")
    )
    if state.phase == "assign" and state.old_labels is not None:
        switched = data.xy[state.labels != state.old_labels]
        marks.append(Dots("switched", switched, "accent", "ring", 17, legend="changed cluster"))
    return marks


def _probe(now: Now, xy: Floats) -> str:
    (squares,) = squared_distances(now.data.from_canvas(xy[None]), now.state.centroids)
    distance = f"{number(np.sqrt(squares.min()))}{units(now.data)}"
    return f"cluster {squares.argmin() + 1}\n{distance} from its centroid"


def _panels(now: Now) -> tuple[Panel, ...]:
    state, k = now.state, len(now.state.centroids)
    squares = squared_distances(now.data.X, state.centroids)
    labels = state.labels if "labels" in state else squares.argmin(axis=1)
    sizes = np.bincount(labels, minlength=k)
    shares = np.bincount(labels, squares[np.arange(len(labels)), labels], minlength=k)
    bars = tuple(
        Bar(f"{k + 1}: {count(size, 'point')}", share, number(share), k)
        for k, (size, share) in enumerate(zip(sizes, shares, strict=True))
    )
    title = "Elbow plot: the inertia for each k"
    elbow, table = (
        Deferred("elbow", title, partial(_elbow, now, title)),
        _table(now, squares, labels),
    )
    by_cluster = Bars("shares", "Inertia by cluster", bars)
    usual = (table, by_cluster, elbow) if len(labels) <= MOST_ROWS else (elbow, by_cluster, table)
    return (_restarts(now), *usual) if now.params.restarts > 1 else usual


def _restarts(now: Now) -> Bars:
    state = now.state
    if state.phase == "keep":
        inertias = state.inertias.tolist()
    else:
        inertias = [inertia_of(now.data.X, centroids) for centroids, *_ in state.finals] + [
            now.loss
        ]
    bars = [
        Bar(f"restart {n}", inertia, number(inertia), "accent" if n == state.restart else "muted")
        for n, inertia in enumerate(inertias, start=1)
    ]
    shown = sorted(bars, key=lambda bar: (bar.role != "accent", bar.value))[:MOST_RESTARTS]
    title = "Inertia of each restart" + f" (the best {len(shown)})" * (len(shown) < len(bars))
    return Bars("restarts", title, tuple(bar for bar in bars if bar in shown))


def _table(now: Now, squares: Floats, labels: Ints) -> Table:
    i, columns = now.rows, min(squares.shape[1], MOST_COLUMNS)
    first = max(min(i.chosen - MOST_ROWS // 2, len(i) - MOST_ROWS), 0)
    shown = range(first, min(first + MOST_ROWS, len(i)))
    title = "Squared distances to the centroids"
    if (len(shown), columns) != squares.shape:
        title += f" ({len(shown)} × {columns} of {len(i):,} × {squares.shape[1]})"
    return Table(
        "distances",
        title,
        ("row", *(f"μ{k + 1}" for k in range(columns)), "cluster"),
        tuple(
            (str(i.numbers[n]), *(number(d, 4) for d in squares[n, :columns]), str(labels[n] + 1))
            for n in shown
        ),
        tuple(labels[shown].tolist()),
        ids=tuple(now.data.ids[shown].tolist()),
        chosen=i.chosen - first,
    )


def _elbow(now: Now, title: str) -> Plot:
    inertias = best_inertias(now.data)
    here = np.array([[len(now.state.centroids), now.loss]])
    (path,) = curve(np.arange(1, len(inertias) + 1), inertias)
    marks = (
        Lines("curve", (path,), legend=f"best of {ELBOW_RESTARTS} runs"),
        Dots("ks", path, size=8),
        Dots("here", here, "accent", "ring", 16, glide=True, legend="this step"),
    )
    bounds = Bounds.around(np.vstack([path, here, [[1, 0]]]), 0.08)
    return Plot("elbow", title, marks, bounds, "number of clusters k", "inertia", height=230)


@lru_cache(maxsize=2)
def best_inertias(data: Sample) -> Floats:
    """For k from 1 to 8. Centroids come from a sample of the points, inertia from all of them."""
    rng = np.random.default_rng(0)
    few = data.some(ELBOW_POINTS)

    def inertia(k: int) -> float:
        last = final_variables(fit(few, Params(k, max_iter=30), Streams(rng, rng), None))
        return inertia_of(data.X, last.centroids)

    ks = range(1, min(8, len(data.X)) + 1)
    return np.array([min(inertia(k) for _ in range(ELBOW_RESTARTS)) for k in ks])
