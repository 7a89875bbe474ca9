"""Linear discriminant analysis as the catalogue has it."""

from typing import Any

import numpy as np

from mlviz.algorithms.base import Algorithm, Estimator
from mlviz.algorithms.bayes import estimates
from mlviz.algorithms.bayes.discriminant import phases
from mlviz.algorithms.bayes.discriminant.fit import fit
from mlviz.algorithms.bayes.discriminant.model import Now, probabilities, scores
from mlviz.algorithms.bayes.discriminant.params import Params
from mlviz.algorithms.bayes.discriminant.picture import draw
from mlviz.algorithms.bayes.formulas import error_loss, errors
from mlviz.algorithms.example import BY_HAND, Example, by_hand, typed_points
from mlviz.algorithms.moment import Ending
from mlviz.algorithms.phase import phases_of
from mlviz.algorithms.supervised import DECISION
from mlviz.data.plane import spread
from mlviz.data.sample import Sample
from mlviz.data.shapes import Shape

SINGULAR = 1e7  # a weight on a standardized feature


def conclude(now: Now) -> str:
    if now.ending is Ending.DIVERGED:
        return "The covariances are too large or too small to compute with. Turn on Standardize."
    means = len(now.state.prior)
    if (np.abs(now.state.coef) * spread(now.data.X)).max() > SINGULAR:
        return (
            f"It makes {errors(now)}, but the pooled covariance is singular, so the weights are "
            "huge and arbitrary. Add some shrinkage."
        )
    return f"Solved in one pass: {means} means and one pooled covariance make {errors(now)}."


def learned(now: Now) -> dict[str, Any]:
    state, scaler = now.state, now.data.scaler
    found = {"means": scaler.to_user(state.means), "priors": state.prior}
    if "coef" not in state:
        return found
    coef = state.coef / scaler.scale
    intercept = state.b - coef @ scaler.to_user(state.mean)
    if len(coef) == 2:
        coef, intercept = np.diff(coef, axis=0), np.diff(intercept)
    ratios = np.maximum(state.eigenvalues[::-1][: len(state.prior) - 1], 0)
    shares = ratios / (ratios.sum() or 1)
    return found | {"coef": coef, "intercept": intercept, "explained_variance_ratio": shares}


def reference(data: Sample, params: Params) -> tuple[Estimator, ...]:
    arguments = {"solver": "lsqr", "shrinkage": params.shrinkage}
    return (Estimator("discriminant_analysis.LinearDiscriminantAnalysis", arguments),)


ALGORITHM = Algorithm(
    id="discriminant-analysis",
    fit=fit,
    kind="classes",
    params=Params,
    objection=lambda data, params: estimates.too_many_features(data),
    uses_distance=True,
    scratch=("delta",),
    tagline="Fisher's LDA: the direction that best separates the classes.",
    loss=error_loss(
        "Predict the class with the largest posterior, taking the classes to be Gaussians with "
        "one shared covariance."
    ),
    phases=phases_of(estimates) + phases_of(phases),
    draw=draw,
    meanings=estimates.MEANINGS
    | {
        "shrinkage": "how far the pooled covariance is shrunk towards a sphere",
        "pooled": "the mean of the covariances, weighted by the priors",
        "S_W": "the within-class covariance, after shrinkage",
        "mean": "the mean of all the points",
        "M": "each class's mean less the overall mean",
        "S_B": "the between-class covariance",
        "variances": "the eigenvalues of the total covariance, the largest last",
        "V": "eigenvectors, a column each",
        "w_pca": "the first principal component",
        "J_pca": "the Fisher criterion along the first principal component",
        "A": "the whitening matrix, which turns S_W into the identity",
        "eigenvalues": "the Fisher criterion of each discriminant direction, the largest last",
        "w": "Fisher's direction",
        "J": "the Fisher criterion along Fisher's direction",
        "coef": "the discriminant functions' coefficients, a row for each class",
        "b": "each discriminant function's value at the overall mean",
    },
    marks={
        **dict.fromkeys(("M", "S_B"), "means"),
        **dict.fromkeys(("S", "pooled", "S_W"), "contours"),
        **dict.fromkeys(("w_pca", "J_pca"), "PCA"),
        **dict.fromkeys(("w", "J"), "Fisher"),
        **dict.fromkeys(("coef", "b", "delta", "y_hat"), DECISION),
    },
    conclude=conclude,
    example=Example(Shape("stretched", 120, 0.3), speed=0.5, inside_first=True),
    presets={
        BY_HAND: by_hand(
            typed_points([(-5, -2), (-2, -2), (1, 4), (0, -2), (3, -2), (3, 4)], "AAABBB")
        ),
        "Only the means": Example(Shape("stretched", 120, 0.3), {"shrinkage": 1}, 1, True),
        "Equal means defeat it": Example(Shape("circles"), speed=1, inside_first=True),
    },
    learned=learned,
    predict=lambda now, X: scores(now, X).argmax(axis=0),
    fitted=lambda now: now.state.y_hat,
    probabilities=probabilities,
    reference=reference,
)
