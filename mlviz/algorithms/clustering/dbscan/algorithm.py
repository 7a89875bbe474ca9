"""DBSCAN as the catalogue has it."""

from typing import Any

import numpy as np

from mlviz.algorithms.base import Algorithm, Estimator, Loss
from mlviz.algorithms.clustering.dbscan import phases
from mlviz.algorithms.clustering.dbscan.fit import NOISE, fit
from mlviz.algorithms.clustering.dbscan.params import Params
from mlviz.algorithms.clustering.dbscan.phases import Now
from mlviz.algorithms.clustering.dbscan.picture import draw, kinds_of
from mlviz.algorithms.clustering.dbscan.search import RegionQuery
from mlviz.algorithms.clustering.silhouette import silhouette
from mlviz.algorithms.clustering.wording import TOO_LARGE
from mlviz.algorithms.distances import squared
from mlviz.algorithms.example import BY_HAND, Example, by_hand, typed_points
from mlviz.algorithms.phase import phases_of
from mlviz.algorithms.row_values import RowValue, RowValues, groups
from mlviz.data.sample import Sample
from mlviz.data.shapes import Shape
from mlviz.scene.words import count

MOST_EFFORT = 3_000_000_000


def conclude(now: Now) -> str:
    clusters, noise = int(now.state.labels.max()) + 1, int((now.state.labels == NOISE).sum())
    if not clusters:
        return "Done: every point is noise. Raise eps, or lower min_samples."
    return f"Done: {count(clusters, 'cluster')} and {count(noise, 'noise point')}."


def objection(data: Sample, params: Params) -> str:
    if not np.isfinite(squared(np.ptp(data.X, axis=0)[None])[0]):
        return TOO_LARGE
    if RegionQuery(data.X, params.eps).effort > MOST_EFFORT:
        return (
            f"Finding the neighbours of {len(data.X):,} points would take too long. "
            "Lower eps, or use fewer points or features."
        )
    return ""


def learned(now: Now) -> dict[str, Any]:
    return {"core_sample_indices": np.flatnonzero(kinds_of(now).core)}


def metrics(now: Now) -> dict[str, float]:
    labels = now.state.labels
    found = {"clusters": labels.max() + 1, "noise_points": kinds_of(now).noise.sum()}
    return found | silhouette(now.data.X, labels)


def row_values(now: Now) -> RowValues:
    kinds, counts = kinds_of(now), now.state.counts
    yield groups("cluster", now.state.labels)
    yield RowValue("kind", np.select(kinds, range(len(kinds)), np.nan), kinds._fields)
    yield RowValue("neighbours", np.where(counts, counts, np.nan))


ALGORITHM = Algorithm(
    id="dbscan",
    tagline="Expands clusters through dense regions, and leaves the rest as noise.",
    params=Params,
    fit=fit,
    scratch=("N", "queue"),
    loss=Loss(
        "points in clusters",
        lambda state: float(np.count_nonzero(state.labels != NOISE)),
        "There is no loss: a cluster is everything that is density-reachable from a core point.",
    ),
    phases=phases_of(phases),
    draw=draw,
    meanings={
        "eps": "the radius of a neighbourhood",
        "min_samples": "MinPts, the fewest points in a core point's neighbourhood",
        "labels": "each point's cluster, counted from 0, or −1 for none",
        "counts": "the size of each point's neighbourhood, or 0 until it is visited",
        "cluster": "the cluster that is being expanded, counted from 0",
        "visits": "the number of points visited so far",
        "p": "the point that is being visited, counted from 0",
        "N": "the points in its neighbourhood",
        "new": "the points that the last core point added to its cluster",
        "queue": "the points of this cluster that are still to be visited",
        "core": "whether each point is a core point",
        "border": "whether each point is a border point",
        "noise": "whether each point is noise",
    },
    marks={"p": "here", "N": "spokes", "queue": "queued", "new": "queued"},
    conclude=conclude,
    row_values=row_values,
    learned=learned,
    metrics=metrics,
    example=Example(Shape("strays", 75, 0.45), {"eps": 0.45}, 4, True),
    presets={
        BY_HAND: by_hand(
            typed_points([(1, 1), (2, 2), (3, 2), (4, 3), (4, 0), (6, 1), (7, 1), (7, 2)]),
            eps=1.5,
            min_samples=3,
        ),
        "Any shape: the moons": Example(Shape("moons", 160, 0.1), {"eps": 0.5}, 15, True),
        "eps too small": Example(Shape("moons", 160, 0.1), {"eps": 0.17}, 15, True),
        "The sparser ring breaks up": Example(Shape("circles", 160, 0.15), {"eps": 0.25}, 15, True),
    },
    objection=objection,
    fitted=lambda now: now.state.labels.astype(int),
    reference=lambda data, params: (
        Estimator("cluster.DBSCAN", {"eps": params.eps, "min_samples": params.min_samples}),
    ),
    most_points=50_000,
    has_test_set=False,
    uses_distance=True,
)
