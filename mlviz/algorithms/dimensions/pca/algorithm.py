"""PCA as the catalogue has it."""

from typing import Any

import numpy as np

from mlviz.algorithms.base import Algorithm, Estimator, Loss
from mlviz.algorithms.dimensions.pca import phases
from mlviz.algorithms.dimensions.pca.fit import SCREE, fit, wanted
from mlviz.algorithms.dimensions.pca.model import (
    Now,
    components,
    explained_variance_ratio,
    kept_percent,
    kept_ratio,
    project,
)
from mlviz.algorithms.dimensions.pca.params import Params
from mlviz.algorithms.dimensions.pca.picture import draw
from mlviz.algorithms.dimensions.power import affordable
from mlviz.algorithms.example import BY_HAND, Example, by_hand, given_points, typed_points
from mlviz.algorithms.phase import phases_of
from mlviz.algorithms.row_values import RowValues, numbered
from mlviz.data.datasets import Real
from mlviz.data.drawing import Drawing
from mlviz.data.points import Points
from mlviz.data.sample import Sample
from mlviz.data.shapes import Shape
from mlviz.scene.words import count

MOST_FEATURES = 1000


def conclude(now: Now) -> str:
    k, d = now.state.k, now.state.d
    if now.state.phase != "reconstruct":
        return "The numbers grew too large to compute with. Try Standardize."
    if now.params.n_components > d:
        return f"The points have only {count(d, 'feature')}, so n_components was lowered to {d}."
    explain, share = "explains" if k == 1 else "explain", kept_percent(now.state)
    return f"Done: {k} of {count(d, 'component')} {explain} {share} of the variance."


def learned(now: Now) -> dict[str, Any]:
    variances = np.array(now.state.lambdas[: now.state.k])
    return {
        "components": components(now.state),
        "explained_variance": variances,
        "explained_variance_ratio": variances / now.state.total,
        "mean": now.data.scaler.to_user(now.state.mu),
    }


def objection(data: Sample, params: Params) -> str:
    n, d = data.X.shape
    if np.ptp(data.X, axis=0).max() < 1e-150:
        return "Every point is in the same place, so there is no variance. Add some others."
    if d > MOST_FEATURES or affordable(n, d) < SCREE:
        return f"{n:,} points with {d:,} features are too many for PCA here. Use fewer of either."
    if wanted(params.n_components, d) > (most := affordable(n, d)):
        return f"With {n:,} points and {d:,} features, PCA finds up to {most} components."
    return ""


def reference(data: Sample, params: Params) -> tuple[Estimator, ...]:
    components = min(params.n_components, *data.X.shape)
    return (Estimator("decomposition.PCA", {"n_components": components}),)


def row_values(now: Now) -> RowValues:
    yield from numbered("PC {}", project(now, now.data.scaler.to_model(now.data.points.X)).T)


def flat_cloud(n: int = 80) -> Drawing:
    """Long, less wide, and thin, along directions that are none of the three axes."""
    directions = np.array([[0.8, 0.36, 0.48], [-0.6, 0.48, 0.64], [0, -0.8, 0.6]])
    X = np.random.default_rng(4).normal(size=(n, 3)) * (1.5, 0.8, 0.25) @ directions
    return given_points("A flat cloud", Points.of(X.round(2), np.zeros(n, dtype=int)))


ALGORITHM = Algorithm(
    id="pca",
    tagline="Finds the principal components, the directions of greatest variance.",
    params=Params,
    fit=fit,
    scratch=("Xc", "R", "Z", "M", "scaled", "errors"),
    loss=Loss(
        "variance explained",
        explained_variance_ratio,
        "Maximise the proportion of variance explained (PVE) by k orthogonal directions.",
    ),
    phases=phases_of(phases),
    draw=draw,
    meanings={
        "k": "the number of components to keep",
        "d": "the number of features",
        "mu": "the mean of the points",
        "Xc": "the centred points",
        "total": "the total variance",
        "C": "the covariance matrix, of the residuals once it is deflated",
        "R": "the residuals: the centred points less their projections onto the components found",
        "size": "the Frobenius norm of Xc, against which rounding is judged",
        "v": "the unit vector that becomes the next eigenvector",
        "variance": "the variance along v, which is its eigenvalue at the end",
        "V": "the eigenvectors found so far, a row each",
        "found": "the eigenvectors found so far, to which v is kept orthogonal",
        "lambdas": "the eigenvalues found so far",
        "scaled": "C divided by its trace",
        "M": "a power of C, divided by its trace",
        "power": "the power of C that M is",
        "step": "the step of this power iteration, counted from 0",
        "W": "the loadings: the first k eigenvectors, a row each",
        "Z": "the scores, a row for each point",
        "errors": "each point's squared reconstruction error",
        "error": "the mean squared reconstruction error",
    },
    marks={
        "mu": "mean",
        "Xc": "sticks",
        "R": "rest",
        "v": "axis",
        "variance": "projections",
        "V": "PC 1",
        "W": "PC 1",
        "Z": "copies",
        "error": "errors",
    },
    conclude=conclude,
    row_values=row_values,
    learned=learned,
    metrics=lambda now: {"explained_variance": kept_ratio(now.state)},
    predict=project,
    example=Example(Shape("cloud", 100, 0.45), {"n_components": 1}, 1, inside_first=True),
    presets={
        BY_HAND: by_hand(typed_points([(2, 1), (8, 3), (6, 5), (4, 3), (5, 3)]), n_components=1),
        "Three features in two": Example(flat_cloud(), {"n_components": 2}, 2, inside_first=True),
        "Iris: four features in two": Example(
            Real("iris"), {"n_components": 2}, 2, inside_first=True, standardize=False
        ),
        "Wine, standardized": Example(
            Real("wine"), {"n_components": 2}, 4, inside_first=True, standardize=True
        ),
        "Wine: one feature takes over": Example(
            Real("wine"), {"n_components": 2}, 2, inside_first=True, standardize=False
        ),
        "Digits: components as pictures": Example(
            Real("digits", 600), {"n_components": 15}, 15, inside_first=True, standardize=False
        ),
    },
    objection=objection,
    uses_distance=True,
    reference=reference,
)
