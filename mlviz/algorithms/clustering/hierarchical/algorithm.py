"""Hierarchical clustering as the catalogue has it."""

from typing import Any

import numpy as np

from mlviz.algorithms.base import Algorithm, Estimator, Loss
from mlviz.algorithms.clustering.hierarchical import phases
from mlviz.algorithms.clustering.hierarchical.dendrogram import Now, below_cut, labels_of
from mlviz.algorithms.clustering.hierarchical.fit import fit
from mlviz.algorithms.clustering.hierarchical.params import MOST_POINTS, Params
from mlviz.algorithms.clustering.hierarchical.picture import draw, predict
from mlviz.algorithms.clustering.silhouette import silhouette
from mlviz.algorithms.clustering.wording import TOO_LARGE, too_few_points
from mlviz.algorithms.distances import squared
from mlviz.algorithms.example import BY_HAND, Example, by_hand, typed_points
from mlviz.algorithms.phase import phases_of
from mlviz.algorithms.row_values import RowValues, groups
from mlviz.data.sample import Sample
from mlviz.data.shapes import Shape
from mlviz.scene.words import count

MOST_EFFORT = 4_000_000_000  # points squared x features


def conclude(now: Now) -> str:
    clusters = count(len(now.data.X) - below_cut(now), "cluster")
    return f"Done: the dendrogram is complete, and cut into {clusters}."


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


def row_values(now: Now) -> RowValues:
    yield groups("cluster", labels_of(now))


ALGORITHM = Algorithm(
    id="hierarchical",
    tagline="Merges the two closest clusters, again and again, into a dendrogram.",
    params=Params,
    fit=fit,
    scratch=("D", "sizes"),
    loss=Loss(
        "merge height",
        lambda state: state.height,
        "There is no loss: each step greedily merges the two clusters whose linkage is least.",
    ),
    phases=phases_of(phases),
    draw=draw,
    meanings={
        "linkage": "how the distance between two clusters is measured",
        "D": "the distance matrix; ∞ on the diagonal and for clusters that are merged away",
        "sizes": "the number of points in the cluster that goes by each row",
        "a": "the row that cluster A goes by, counted from 0",
        "b": "the row that cluster B went by, counted from 0",
        "height": "the distance between the two clusters that were merged last",
        "merges": "a, b and the height, a row for each merge so far",
        "heights": "the height of each merge",
        "gaps": "the rise in height from each merge to the next",
    },
    marks={"a": "merged", "b": "merged", "height": "link"},
    conclude=conclude,
    row_values=row_values,
    learned=learned,
    metrics=lambda now: silhouette(now.data.X, labels_of(now)),
    example=Example(Shape("blobs", 36, 0.2), {"linkage": "average"}, 2, True),
    presets={
        BY_HAND: by_hand(
            typed_points([(1, 1), (1, 2), (5, 5), (5, 7), (1, 5)]), linkage="average", n_clusters=2
        ),
        "Single follows the moons": Example(MOONS, {"linkage": "single", "n_clusters": 2}, 8, True),
        "Complete cuts the moons": Example(
            MOONS, {"linkage": "complete", "n_clusters": 2}, 8, True
        ),
        "Outliers fool single linkage": Example(
            Shape("strays", 90, 0.5), {"linkage": "single", "n_clusters": 2}, 8, True
        ),
    },
    objection=objection,
    predict=predict,
    reference=reference,
    most_points=MOST_POINTS,
    has_test_set=False,
    uses_distance=True,
)
