"""What hierarchical clustering shows and says."""

from functools import partial
from typing import Any

import numpy as np

from mlviz.algorithms.clustering.dendrogram import (
    COLOURS,
    Now,
    below_cut,
    cut_height,
    cut_span,
    dendrogram,
    owners,
    ranks,
    whole_tree,
)
from mlviz.algorithms.clustering.hierarchical.fit import MOST_POINTS, Params, fit
from mlviz.algorithms.clustering.silhouette import apart, silhouette
from mlviz.algorithms.clustering.wording import TOO_LARGE, cluster_names, too_few_points, units
from mlviz.algorithms.distances import squared
from mlviz.algorithms.legacy import Algorithm, Estimator, Example, Formula, Phase, Scene
from mlviz.algorithms.neighbours.search import nearest
from mlviz.arrays import Floats, Ints
from mlviz.data.sample import Sample
from mlviz.data.shapes import Shape
from mlviz.scene.marks import Dots, Lines, Mark, segments
from mlviz.scene.scene import Grouping
from mlviz.scene.words import count, number, tex

MOST_OUTLINES = 60
MOST_ENDS = 10  # in each cluster, of the lines that stand for average linkage
MOST_EFFORT = 4_000_000_000  # points squared x features
ANGLES = np.linspace(0, 2 * np.pi, 49)
DIRECTIONS = np.array([np.cos(ANGLES), np.sin(ANGLES)])

MEASURES = {
    "single": ("their closest points are {} apart", r"\min_{a \in A,\, b \in B} \|a - b\|"),
    "complete": ("their furthest points are {} apart", r"\max_{a \in A,\, b \in B} \|a - b\|"),
    "average": ("their points are {} apart on average", r"\frac{1}{n_A n_B} \sum_{a, b} \|a - b\|"),
    "ward": (
        "joining them adds the least spread, a Ward distance of {}",
        r"\sqrt{\frac{2 n_A n_B}{n_A + n_B}}\, \|\mu_A - \mu_B\|",
    ),
}


def labels_of(now: Now) -> Ints:
    """The clusters so far. Merges above the cut leave them as they are."""
    merges, n = now.state.merges, len(now.data.X)
    whole = merges if len(merges) == n - 1 else whole_tree(now.data, now.params.linkage)
    return np.asarray(ranks(whole)[owners(merges[: below_cut(now)], n)])


def explain(now: Now) -> Any:
    state, data, labels = now.state, now.data, labels_of(now)
    n, k, sizes = len(labels), now.params.n_clusters, np.bincount(labels)
    groups = labels if len(sizes) <= k else np.where(sizes[labels] > 1, labels, -1)
    marks = _outlines(data.xy, labels, sizes)
    if state.phase == "merge":
        before = owners(state.merges[:-1], n)
        a, b = (np.flatnonzero(before == row) for row in state.merges[-1, :2])
        marks += _merge(now, a, b)
        sentence, formula = _merge_words(now, a, b)
    else:
        sentence, formula = _start_words(now) if state.phase == "start" else _cut_words(now)
    left = len(sizes) if state.phase == "cut" else n - len(state.merges)
    # Full names for dozens of passing clusters would only fill the legend.
    names = cluster_names(len(sizes), "cluster" if len(sizes) <= 4 else "")
    return Scene(
        sentence,
        formula,
        tuple(marks),
        lambda: (dendrogram(now, groups),),
        (("Clusters", f"{left:,}"), ("Merges", f"{len(state.merges):,} of {n - 1:,}")),
        partial(_probe, now),
        Grouping(data.ids, groups, names, "still alone"),
    )


def _hull(xy: Floats) -> Floats:
    """A closed path through the points that reach furthest in each direction."""
    scaled = (xy - xy[0]) / np.maximum(np.ptp(xy, axis=0), 1e-300)
    corners = (scaled @ DIRECTIONS).argmax(axis=0)
    corners[-1] = corners[0]
    return np.asarray(xy[corners[np.r_[True, np.diff(corners) != 0]]])


def _outlines(xy: Floats, labels: Ints, sizes: Ints) -> list[Mark]:
    paths: dict[int, list[Floats]] = {}
    for k in np.argsort(-sizes)[:MOST_OUTLINES].tolist():
        if sizes[k] > 1:
            paths.setdefault(k % COLOURS, []).append(_hull(xy[labels == k]))
    return [Lines(f"hulls {k}", tuple(hulls), k, 1.6, fill=0.12) for k, hulls in paths.items()]


def _merge(now: Now, a: Ints, b: Ints) -> list[Mark]:
    """The two clusters, and the distance between them as this linkage measures it."""
    X, xy, linkage = now.data.X, now.data.xy, now.params.linkage
    if linkage == "ward":
        ends, legend = np.array([[xy[a].mean(axis=0), xy[b].mean(axis=0)]]), "between their means"
    elif linkage == "average":
        some, others = (rows[:: 1 + len(rows) // MOST_ENDS] for rows in (a, b))
        ends = segments(xy[some.repeat(len(others))], xy[np.tile(others, len(some))])
        legend = "pairs averaged"
    else:
        table = apart(X[a], X[b])
        i, j = divmod(int(table.argmin() if linkage == "single" else table.argmax()), len(b))
        ends = xy[np.array([[a[i], b[j]]])]
        legend = "closest pair" if linkage == "single" else "furthest pair"
    width, opacity = (4.0, 1.0) if len(ends) == 1 else (1.3, 0.55)
    hulls = tuple(_hull(xy[rows]) for rows in (a, b))
    return [
        Lines("merged", hulls, "accent", 2.2, dashed=True, legend="the two merged"),
        Lines("link", ends, "accent", width, opacity=opacity, legend=legend),
        Dots("ends", ends.reshape(-1, 2)[: 2 * (len(ends) == 1)], "accent", "ring", 19),
    ]


def _start_words(now: Now) -> tuple[str, Formula]:
    n = len(now.data.X)
    return (
        f"Every point starts as a cluster of its own, which makes {n:,}. "
        "Each step will merge the two closest, and add a branch to the dendrogram."
    ), Formula(f"d(A, B) = {MEASURES[now.params.linkage][1]}", rf"\text{{clusters}} = {n}")


def _merge_words(now: Now, a: Ints, b: Ints) -> tuple[str, Formula]:
    X, merges = now.data.X, now.state.merges
    reason, symbols = MEASURES[now.params.linkage]
    height, left = merges[-1, 2], len(X) - len(merges)
    numbers = f"= {tex(height)}"
    if now.params.linkage == "ward":
        gap = float(np.linalg.norm(X[a].mean(axis=0) - X[b].mean(axis=0)))
        weight = rf"\frac{{2 \cdot {len(a)} \cdot {len(b)}}}{{{len(a) + len(b)}}}"
        numbers = rf"= \sqrt{{{weight}}} \cdot {tex(gap)} {numbers}"
    after = (
        "This is above the cut, so the colours stay."
        if len(merges) > below_cut(now)
        else f"That leaves {count(left, 'cluster')}."
    )
    return (
        f"Clusters of {len(a):,} and {count(len(b), 'point')} merge: "
        f"{reason.format(number(height) + units(now.data))}. {after}"
    ), Formula(f"d(A, B) = {symbols}", numbers)


def _cut_words(now: Now) -> tuple[str, Formula]:
    (low, high), n, kept = cut_span(now), len(now.data.X), below_cut(now)
    if not kept or kept == n - 1:
        where = "That is below every merge." if kept < n - 1 else "That is above every merge."
    elif low == high:
        where = "Merges tie at that height, so the earlier ones are kept."
    else:
        where = (
            f"So does any cut from {number(low)} to {number(high)}: "
            "the wider that gap, the more natural the clusters."
        )
    return (
        f"A cut at {number(cut_height(now))} leaves {count(n - kept, 'cluster')}. {where}"
    ), Formula(r"k = n - \text{merges below the cut}", f"= {n} - {kept} = {n - kept}")


def predict(now: Now, X: Floats) -> Ints:
    """A new row goes with its nearest training point."""
    labels = labels_of(now)
    if X is now.data.X:  # copies of one point may lie on both sides of the cut
        return labels
    return np.asarray(labels[nearest(now.data.X, X, 1, "euclidean")[0][:, 0]])


def _probe(now: Now, xy: Floats) -> str:
    (k,) = predict(now, now.data.from_canvas(xy[None]))
    return f"nearest to cluster {k + 1}\nof {count(int((labels_of(now) == k).sum()), 'point')}"


def conclude(now: Now) -> str:
    clusters = count(len(now.data.X) - below_cut(now), "cluster")
    return f"Done: the tree is complete, and cut into {clusters}."


def objection(data: Sample, params: Params) -> str:
    n, features = data.X.shape
    if n * n * features > MOST_EFFORT:
        return f"Comparing {n:,} points on {features:,} features would take too long. Use fewer."
    if not np.isfinite(n * n * squared(np.ptp(data.X, axis=0)[None])[0]):
        return TOO_LARGE
    return too_few_points(data, params.n_clusters)


def learned(now: Now) -> dict[str, Any]:
    """As in scikit-learn, merge m makes node n + m."""
    merges, n = now.state.merges, len(now.data.X)
    nodes, children = list(range(n)), []
    for m, (a, b) in enumerate(merges[:, :2].astype(int).tolist()):
        children.append(sorted((nodes[a], nodes[b])))
        nodes[a] = n + m
    return {"children": np.array(children, dtype=int).reshape(-1, 2), "distances": merges[:, 2]}


def reference(data: Sample, params: Params) -> tuple[Estimator, ...]:
    arguments = {"n_clusters": params.n_clusters, "linkage": params.linkage}
    return (Estimator("cluster.AgglomerativeClustering", arguments),)


MOONS = Shape("moons", 100, 0.08, seed=1)

ALGORITHM = Algorithm(
    id="hierarchical",
    tagline="Merges the two closest clusters, again and again, into a tree.",
    needs="points",
    params=Params,
    phases={
        "start": Phase("Start with single points"),
        "merge": Phase("Merge the closest two"),
        "cut": Phase("Cut the tree"),
    },
    fit=fit,
    explain=explain,
    conclude=conclude,
    track=lambda state: {"curve": state.merges[-1, 2] if len(state.merges) else 0.0},
    curve_label="distance at the merge",
    learned=learned,
    metrics=lambda now: silhouette(now.data.X, labels_of(now)),
    example=Example(Shape("blobs", 36, 0.2), {"linkage": "average"}, 2, True),
    presets={
        "Single follows the moons": Example(MOONS, {"linkage": "single", "n_clusters": 2}, 8, True),
        "Complete cuts the moons": Example(
            MOONS, {"linkage": "complete", "n_clusters": 2}, 8, True
        ),
        "Strays fool single linkage": Example(
            Shape("strays", 90, 0.5), {"linkage": "single", "n_clusters": 2}, 8, True
        ),
    },
    objection=objection,
    predict=predict,
    reference=reference,
    most_points=MOST_POINTS,
    carries_on=False,
    has_test_set=False,
    uses_distance=True,
)
