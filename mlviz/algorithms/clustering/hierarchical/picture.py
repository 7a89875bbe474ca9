"""What hierarchical clustering draws: the clusters, the linkage and the distance matrix."""

from dataclasses import replace
from functools import partial

import numpy as np

from mlviz.algorithms.clustering.hierarchical.dendrogram import (
    COLOURS,
    Now,
    dendrogram,
    labels_of,
    merged_pair,
    owners,
)
from mlviz.algorithms.clustering.silhouette import euclidean_distances
from mlviz.algorithms.clustering.tables import FEW_ROWS
from mlviz.algorithms.clustering.wording import cluster_names
from mlviz.algorithms.neighbours.search import nearest
from mlviz.algorithms.staged import part
from mlviz.arrays import Floats, Ints
from mlviz.scene.marks import Dots, Lines, Mark, segments
from mlviz.scene.panels import Grid, Panel
from mlviz.scene.scene import Grouping, Scene
from mlviz.scene.subsets import some_rows
from mlviz.scene.words import count, number

MOST_OUTLINES = 60
MOST_ENDS = 10  # in each cluster, of the lines that stand for average linkage
ANGLES = np.linspace(0, 2 * np.pi, 49)
DIRECTIONS = np.array([np.cos(ANGLES), np.sin(ANGLES)])


def draw(now: Now) -> Scene:
    state, data, labels = now.state, now.data, labels_of(now)
    n, k, sizes = len(labels), now.params.n_clusters, np.bincount(labels)
    groups = labels if len(sizes) <= k else np.where(sizes[labels] > 1, labels, -1)
    marks = _outlines(data.xy, labels, sizes)
    if state.phase == "merge":
        marks += _merge(now, *merged_pair(now))
    left = len(sizes) if state.phase == "cut" else n - len(state.merges)
    # Full names for dozens of passing clusters would only fill the legend.
    names = cluster_names(len(sizes), "cluster" if len(sizes) <= 4 else "")
    return Scene(
        tuple(marks),
        partial(_panels, now, groups),
        (("Clusters", f"{left:,}"), ("Merges", f"{len(state.merges):,} of {n - 1:,}")),
        partial(_probe, now),
        Grouping(data.ids, groups, names, "singleton"),
    )


def _hull(xy: Floats) -> Floats:
    """A closed path through the points that lie furthest in each direction."""
    scaled = (xy - xy[0]) / np.maximum(np.ptp(xy, axis=0), 1e-300)
    corners = (scaled @ DIRECTIONS).argmax(axis=0)
    corners[-1] = corners[0]
    return np.asarray(xy[corners[np.r_[True, np.diff(corners) != 0]]])


def _outlines(xy: Floats, labels: Ints, sizes: Ints) -> list[Mark]:
    paths: dict[int, list[Floats]] = {}
    for k in np.argsort(-sizes)[:MOST_OUTLINES].tolist():
        if sizes[k] > 1:
            paths.setdefault(k % COLOURS, []).append(_hull(xy[labels == k]))
    marks = [Lines(f"hulls {k}", tuple(hulls), k, 1.6, fill=0.12) for k, hulls in paths.items()]
    if (sizes > 1).sum() > MOST_OUTLINES:
        marks[0] = replace(marks[0], legend=f"the {MOST_OUTLINES} largest clusters")
    return list(marks)


def _merge(now: Now, a: Ints, b: Ints) -> list[Mark]:
    """The two clusters, and the distance between them as this linkage measures it."""
    X, xy, linkage = now.data.X, now.data.xy, now.params.linkage
    if linkage == "ward":
        ends, legend = np.array([[xy[a].mean(axis=0), xy[b].mean(axis=0)]]), "between the centroids"
    elif linkage == "average":
        some, others = (rows[some_rows(len(rows), MOST_ENDS)] for rows in (a, b))
        ends = segments(xy[some.repeat(len(others))], xy[np.tile(others, len(some))])
        legend = "pairs averaged" + part(len(ends), len(a) * len(b), "pairs")
    else:
        table = euclidean_distances(X[a], X[b])
        i, j = divmod(int(table.argmin() if linkage == "single" else table.argmax()), len(b))
        ends = xy[np.array([[a[i], b[j]]])]
        legend = "closest pair" if linkage == "single" else "furthest pair"
    width, opacity = (4.0, 1.0) if len(ends) == 1 else (1.3, 0.55)
    hulls = tuple(_hull(xy[rows]) for rows in (a, b))
    return [
        Lines("merged", hulls, "accent", 2.2, dashed=True, legend="A and B"),
        Lines("link", ends, "accent", width, opacity=opacity, legend=legend),
        Dots("ends", ends.reshape(-1, 2)[: 2 * (len(ends) == 1)], "accent", "ring", 19),
    ]


def predict(now: Now, X: Floats) -> Ints:
    """A new row goes with its nearest training point."""
    labels = labels_of(now)
    if X is now.data.X:  # copies of one point may lie on both sides of the cut
        return labels
    return np.asarray(labels[nearest(now.data.X, X, 1, "euclidean")[0][:, 0]])


def _probe(now: Now, xy: Floats) -> str:
    (k,) = predict(now, now.data.from_canvas(xy[None]))
    return f"nearest to cluster {k + 1}\nof {count(int((labels_of(now) == k).sum()), 'point')}"


def _panels(now: Now, groups: Ints) -> tuple[Panel, ...]:
    tree, n = dendrogram(now, groups), len(groups)
    return (tree, _matrix(now)) if n <= FEW_ROWS and len(now.state.merges) < n - 1 else (tree,)


def _matrix(now: Now) -> Grid:
    """Of so few points that every step stores it. The next merge is outlined."""
    owner = owners(now.state.merges, len(now.rows))
    left = list(dict.fromkeys(owner.tolist()))
    names = tuple(",".join(map(str, now.rows.numbers[owner == k])) for k in left)
    D = now.state.D[np.ix_(left, left)]
    least = D.min() == D
    np.fill_diagonal(D, 0)
    title = "Distance matrix, with the least outlined"
    return Grid(
        "D", title, D / (D.max() or 1), lambda i, j: number(D[i, j]), names, names, touched=least
    )
