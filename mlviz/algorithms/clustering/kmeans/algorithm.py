"""k-means as the catalogue has it."""

from typing import Any

import numpy as np

from mlviz.algorithms.base import Algorithm, Estimator, Loss
from mlviz.algorithms.clustering.kmeans import phases
from mlviz.algorithms.clustering.kmeans.fit import fit, inertia_of, squared_distances
from mlviz.algorithms.clustering.kmeans.params import Params
from mlviz.algorithms.clustering.kmeans.phases import Now
from mlviz.algorithms.clustering.kmeans.picture import draw, predict
from mlviz.algorithms.clustering.silhouette import silhouette
from mlviz.algorithms.clustering.wording import TOO_LARGE, too_few_points
from mlviz.algorithms.example import BY_HAND, Example, by_hand, typed_points
from mlviz.algorithms.moment import Ending
from mlviz.algorithms.phase import phases_of
from mlviz.algorithms.row_values import RowValues, groups, numbered
from mlviz.algorithms.variables import Variables
from mlviz.data.sample import Sample
from mlviz.data.shapes import Shape
from mlviz.scene.words import count


def conclude(now: Now) -> str:
    state = now.state
    iterations = count(state.iteration, "iteration")
    if now.ending is Ending.DIVERGED:
        return TOO_LARGE
    if now.ending is Ending.STEP_LIMIT:
        return f"Points were still changing cluster at the limit of {iterations}."
    used = len(np.unique(state.labels))
    if used < len(state.centroids):
        return f"Converged with {count(used, 'cluster')}: too few points differ for more."
    return f"Converged after {iterations}: no point changes cluster any more."


def objection(data: Sample, params: Params) -> str:
    if refusal := too_few_points(data, params.n_clusters):
        return refusal
    if not isinstance(params.init, str) and len(params.init[0]) != data.X.shape[1]:
        raise ValueError(f"Each centroid in init needs {count(data.X.shape[1], 'coordinate')}.")
    return ""


def track(state: Variables) -> dict[str, Any]:
    tracked = {"assigned": state.phase == "assign", "seeded": state.restart * ("labels" in state)}
    # While k-means++ is drawing, the number of centroids still grows.
    return tracked | {"centroids": state.centroids} if "labels" in state else tracked


def metrics(now: Now) -> dict[str, float]:
    found = {"inertia": now.loss}
    if len(now.data.X_test):
        found["test_inertia"] = inertia_of(now.data.X_test, now.state.centroids)
    return found | silhouette(now.data.X, now.state.labels) if "labels" in now.state else found


def reference(data: Sample, params: Params) -> tuple[Estimator, ...]:
    init = params.init
    start = init if isinstance(init, str) else data.scaler.to_model(np.array(init))
    arguments = {"n_clusters": params.n_clusters, "max_iter": params.max_iter, "init": start}
    return (Estimator("cluster.KMeans", arguments | {"n_init": params.restarts, "tol": 0}),)


def row_values(now: Now) -> RowValues:
    data, state = now.data, now.state
    X = data.scaler.to_model(data.points.features)
    distances = squared_distances(X, state.centroids)
    if "labels" in state:
        labels = distances.argmin(axis=1)
        labels[~data.is_test] = state.labels
        yield groups("cluster", labels)
    yield from numbered("d² to {}", distances.T)


ALGORITHM = Algorithm(
    id="k-means",
    fit=fit,
    params=Params,
    objection=objection,
    uses_distance=True,
    carries_on=True,
    scratch=("distances", "errors", "D2", "nearest"),
    track=track,
    tagline="Clusters points round k centroids, without looking at classes.",
    loss=Loss(
        "inertia",
        lambda state: state.inertia,
        "Minimise the inertia, the within-cluster sum of squared distances to the centroids.",
    ),
    phases=phases_of(phases),
    draw=draw,
    meanings={
        "centroids": "the centroids, a row for each cluster",
        "distances": "each point's squared distance to each centroid",
        "labels": "each point's cluster, counted from 0",
        "old_labels": "each point's cluster before this assignment",
        "inertia": "the sum of squared distances to the points' own centroids",
        "sizes": "the number of points in each cluster",
        "errors": "each point's squared distance to its own centroid",
        "k": "a cluster, counted from 0",
        "furthest": "the point that is furthest from its centroid",
        "count": "the number of centroids to draw",
        "n_clusters": "the number of clusters",
        "nearest": "each point's squared distance to the nearest centroid",
        "D2": "the same before this draw",
        "probabilities": "each point's probability of being drawn",
        "restart": "which start this is, counted from 1",
        "finals": "how each earlier restart ended",
        "inertias": "the inertia that each restart ended with",
        "ending": "why the last restart ended",
        "drawn": "the point that was drawn",
    },
    marks={"distances": "spokes", "inertia": "spokes", "labels": "cells"},
    conclude=conclude,
    example=Example(Shape("blobs", noise=0.4), speed=1, inside_first=True),
    presets={
        BY_HAND: by_hand(
            typed_points([(1, 1), (3, 1), (1, 4), (5, 4), (7, 6), (7, 3)]),
            n_clusters=2,
            init=((0, 2), (3, 2)),
        ),
        "A bad start gets stuck": Example(
            Shape("blobs", noise=0.1), {"init": ((-2.4, -0.3), (-2.0, -1.5), (1.0, 0.4))}, 1, True
        ),
        "Restarts find a better minimum": Example(
            Shape("blobs", noise=0.2), {"n_clusters": 5, "init": "random", "n_init": 6}, 8, True
        ),
        "An empty cluster": Example(
            Shape("blobs", noise=0.3), {"init": ((-1.5, -0.5), (1.0, 0.0), (3.4, 2.2))}, 1, True
        ),
        "It cuts long clusters": Example(Shape("stretched", noise=0.2), {}, 2, True),
        "It cuts the moons": Example(Shape("moons", noise=0.1), {"n_clusters": 2}, 2, True),
    },
    row_values=row_values,
    learned=lambda now: {
        "cluster_centers": now.data.scaler.to_user(now.state.centroids),
        "n_iter": now.state.iteration,
    },
    metrics=metrics,
    predict=predict,
    fitted=lambda now: now.state.labels if "labels" in now.state else None,
    reference=reference,
)
