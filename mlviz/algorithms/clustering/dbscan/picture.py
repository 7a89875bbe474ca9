"""What DBSCAN draws: the neighbourhood, the kinds of point, and the k-distance plot."""

from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from mlviz.algorithms.clustering.dbscan.fit import NOISE
from mlviz.algorithms.clustering.dbscan.phases import Now
from mlviz.algorithms.clustering.tables import FEW_ROWS, row_table
from mlviz.algorithms.clustering.wording import cluster_names
from mlviz.algorithms.distances import squared
from mlviz.algorithms.neighbours.search import nearest
from mlviz.algorithms.staged import part
from mlviz.arrays import Bools, Bounds, Floats, Ints
from mlviz.data.sample import Sample
from mlviz.scene.marks import Boxes, Dots, Lines, Mark, ellipse, segments
from mlviz.scene.panels import Bar, Bars, Deferred, Panel, Plot, Table
from mlviz.scene.scene import Grouping, Scene, Sizing
from mlviz.scene.subsets import some_rows
from mlviz.scene.words import count, number

MOST_SPOKES = 100
MOST_HALOS = 500  # points, past which size alone marks the core points
MOST_RANKED = 400
QUICK_CELLS = 10_000  # rows x features for which the k-distances need not wait


class Kinds(NamedTuple):
    core: Bools
    border: Bools
    noise: Bools
    queued: Bools


def kinds_of(now: Now) -> Kinds:
    counts, clustered = now.state.counts, now.state.labels != NOISE
    core, visited = counts >= now.params.min_samples, counts > 0
    return Kinds(core, clustered & visited & ~core, visited & ~clustered, clustered & ~visited)


def draw(now: Now) -> Scene:
    state, data, kinds = now.state, now.data, kinds_of(now)
    size = 1.0 if len(data.X) <= 500 else 0.6
    marks: list[Mark] = [
        Dots("noise", data.xy[kinds.noise], "ink", "cross", 9 * size, legend="noise"),
        Dots("queued", data.xy[kinds.queued], "accent", "ring", 15 * size, legend="in the queue"),
    ]
    if haloed := len(data.X) <= MOST_HALOS:
        cores, labels = data.xy[kinds.core], state.labels[kinds.core]
        marks.append(
            Dots(
                "core", cores, labels, "halo", 22 if len(data.X) <= FEW_ROWS else 15, legend="core"
            )
        )
    if state.phase != "finish":
        marks += _circle(now)
    clusters = int(state.labels.max()) + 1
    areas = np.select([kinds.core, kinds.border, kinds.noise], [1.4, 1.2, 0.2], 0.55)
    return Scene(
        tuple(marks),
        partial(_panels, now, kinds),
        (("Clusters", f"{clusters:,}"), ("Noise", f"{kinds.noise.sum():,}")),
        partial(_probe, now),
        Grouping(data.ids, state.labels, cluster_names(clusters), "in no cluster"),
        sizing=Sizing(
            data.ids,
            areas,
            "large: core" * (clusters > 0 and not haloed),
            kinds.border,
            "hollow: border",
        ),
    )


def _within(now: Now, place: Floats) -> Ints:
    return np.flatnonzero(squared(now.data.X - place) <= now.params.eps**2)


def _circle(now: Now) -> list[Mark]:
    data, eps, row = now.data, now.params.eps, vars(now.state).get("p", 0)
    here, marks = data.xy[[row]], list[Mark]()
    if data.X.shape[1] == 1:
        x, half = here[0, 0], eps * data.scaler.scale[0]
        band = np.array([[x - half, x + half, -np.inf, np.inf]])
        marks.append(Boxes("eps", band, "accent", 0.5, legend="ε-neighbourhood"))
    else:
        # With more features this is the ball's projection: it also covers points that are too far.
        onto = data.scaler.scale[:, None] * data.points.plane.onto
        outline = (ellipse(here[0], onto.T @ onto, eps),)
        legend = "ε-neighbourhood, projected" if data.is_slice else "ε-neighbourhood"
        marks.append(Lines("eps", outline, "accent", 2.6, glide=True, fill=0.1, legend=legend))
    if "p" in now.state:
        within = _within(now, data.X[row])
        ends = data.xy[within[some_rows(len(within), MOST_SPOKES)]]
        spokes = segments(np.broadcast_to(here, ends.shape), ends)
        marks.append(Lines("spokes", spokes, "accent", 1.4, opacity=0.7, out_of=len(within)))
        marks.append(Dots("here", here, "accent", "halo", 26, glide=True))
    return marks


def _probe(now: Now, xy: Floats) -> str:
    rows = _within(now, now.data.from_canvas(xy[None])[0])
    cores = rows[now.state.counts[rows] >= now.params.min_samples]
    verdict = f"cluster {now.state.labels[cores].min() + 1}" if len(cores) else "no cluster"
    return f"{count(len(rows), 'point')} within ε\nreachable from {verdict}"


def _panels(now: Now, kinds: Kinds) -> tuple[Panel, ...]:
    sizes = {name: int(kind.sum()) for name, kind in kinds._asdict().items()}
    sizes["unvisited"] = len(now.data.X) - sum(sizes.values())
    bars = tuple(
        Bar(name, size, f"{size:,}", "accent" if name == "queued" else "muted")
        for name, size in sizes.items()
    )
    title = "k-distance plot" + part(MOST_RANKED, len(now.data.X), "points")
    make = partial(_k_distance_plot, now, title)
    plot = make() if now.data.X.size <= QUICK_CELLS else Deferred("k-distance", title, make)
    counts, table = Bars("kinds", "Kinds of point", bars), _table(now, kinds)
    return (table, counts, plot) if len(now.rows) <= FEW_ROWS else (plot, counts, table)


def _table(now: Now, kinds: Kinds) -> Table:
    state = now.state

    def cells(row: int) -> tuple[str, ...]:
        names = (name for name, kind in kinds._asdict().items() if kind[row])
        size, cluster = (f"{n:,}" if n else "" for n in (state.counts[row], state.labels[row] + 1))
        return size, next(names, "unvisited"), cluster

    return row_table(
        now,
        "points",
        "The points",
        ("within ε", "kind", "cluster"),
        cells,
        lambda row: "muted" if state.labels[row] == NOISE else int(state.labels[row]),
    )


@lru_cache(maxsize=2)
def k_distances(data: Sample, k: int) -> tuple[Ints, Floats]:
    """Some rows, and the least eps that puts k points in each one's circle, in rising order."""
    rows = np.random.default_rng(0).permutation(len(data.X))[:MOST_RANKED]
    radii = nearest(data.X, data.X[rows], min(k, len(data.X)), "euclidean")[1].max(axis=1)
    return rows[radii.argsort()], np.sort(radii)


def _k_distance_plot(now: Now, title: str) -> Plot:
    eps, k = now.params.eps, min(now.params.min_samples, len(now.data.X))
    rows, radii = k_distances(now.data, k)
    xy = np.column_stack([np.linspace(0, 100, len(rows)), radii])
    # The scale does not follow eps, or it would slide under a drag.
    top, core, ids = 1.15 * float(radii[-1]) or 2 * eps, radii <= eps, now.data.ids[rows]
    line = np.array([[-4, min(eps, top)], [104, min(eps, top)]])
    legend = f"ε = {number(eps)}" + " (off the scale)" * (eps > top)
    marks = (
        Lines("eps", (line,), "accent", 2.6, legend=legend, hint="drag it"),
        Dots("core", xy[core], "ink", size=6, ids=ids[core], legend="core"),
        Dots("other", xy[~core], "muted", "hollow", 7, ids=ids[~core], legend="not core"),
    )
    return Plot(
        "k-distance",
        title,
        marks,
        Bounds(-4, 104, 0, 1.02 * top),
        "% of the points, densest first",
        f"k-distance, with k = {k}",
        height=300,
        hint="put ε at the elbow",
        drag=lambda xy: {"eps": min(float(f"{max(xy[1], top / 200):.3g}"), 1e12)},
    )
