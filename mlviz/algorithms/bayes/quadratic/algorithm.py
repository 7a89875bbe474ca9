"""Quadratic discriminant analysis as the catalogue has it."""

from functools import lru_cache
from typing import Any

import numpy as np

from mlviz.algorithms.base import Algorithm, Estimator
from mlviz.algorithms.bayes import estimates
from mlviz.algorithms.bayes.formulas import error_loss, errors
from mlviz.algorithms.bayes.gaussians import SINGULAR, covariance, least_variance
from mlviz.algorithms.bayes.quadratic import phases
from mlviz.algorithms.bayes.quadratic.fit import fit, regularised
from mlviz.algorithms.bayes.quadratic.model import Now, probabilities, scores, squared_distances
from mlviz.algorithms.bayes.quadratic.params import Params
from mlviz.algorithms.bayes.quadratic.picture import draw
from mlviz.algorithms.example import BY_HAND, Example, by_hand, typed_points
from mlviz.algorithms.moment import Ending
from mlviz.algorithms.phase import phases_of
from mlviz.algorithms.row_values import MOST_ALIKE, RowValue, RowValues
from mlviz.algorithms.supervised import DECISION
from mlviz.data.sample import Sample
from mlviz.data.shapes import Shape
from mlviz.scene.words import count


def conclude(now: Now) -> str:
    if now.ending is Ending.DIVERGED:
        return "The covariances are too large or too small to compute with. Turn on Standardize."
    classes = len(now.state.prior)
    return f"Solved in one pass: {classes} means and {classes} covariances make {errors(now)}."


@lru_cache(maxsize=4)
def objection(data: Sample, params: Params) -> str:
    if too_many := estimates.too_many_features(data):
        return too_many
    for k in range(len(data.classes)):
        rows = data.X[data.y == k]
        if least_variance(regularised(covariance(rows), params.reg_param)) > SINGULAR:
            continue
        (n, d), constant = rows.shape, np.flatnonzero(np.ptp(rows, axis=0) == 0)
        if n <= d:
            cause = f"it has {count(n, 'training point')}, and needs at least {d + 1:,}"
        elif len(constant):
            cause = f"{data.feature_names[constant[0]]} does not vary within it"
        else:
            cause = "its features are collinear, or vary too little to compute with"
        advice = "Set reg_param above 0, such as to 0.1"
        if params.reg_param:
            advice = "Raise reg_param" + ", or turn on Standardize" * (not data.standardized)
        return f"The covariance of class {data.class_name(k)} is singular: {cause}. {advice}."
    return ""


def learned(now: Now) -> dict[str, Any]:
    state, scaler = now.state, now.data.scaler
    found = {"means": scaler.to_user(state.means), "priors": state.prior}
    if "Sigma" not in state:
        return found
    Sigma = state.Sigma * np.outer(scaler.scale, scaler.scale)
    variances, axes = np.linalg.eigh(Sigma)
    return found | {
        "covariance": Sigma,
        "scalings": variances[:, ::-1],
        "rotations": axes[:, :, ::-1],
    }


def row_values(now: Now) -> RowValues:
    if "D2" in now.state:
        for k, D2 in enumerate(squared_distances(now, now.data.X)[:MOST_ALIKE]):
            yield RowValue(f"D² to {now.data.class_name(k)}", D2)


def reference(data: Sample, params: Params) -> tuple[Estimator, ...]:
    # Its usual `tol` would call any variance below 0.0001 singular, whatever the units.
    arguments = {"reg_param": params.reg_param, "tol": 0.0}
    return (Estimator("discriminant_analysis.QuadraticDiscriminantAnalysis", arguments),)


def _example(data: Shape, **settings: float) -> Example:
    return Example(data, settings, speed=0.5, inside_first=True)


EIGHT_ROWS = typed_points(
    [(1, 1), (1, 3), (3, 1), (3, 3), (3, 0), (7, 0), (7, 4), (11, 4)], "AAAABBBB"
)

ALGORITHM = Algorithm(
    id="quadratic-discriminant",
    fit=fit,
    kind="classes",
    params=Params,
    objection=objection,
    uses_distance=True,
    scratch=("D2", "delta"),
    tagline="QDA: a Gaussian with a covariance of its own for each class.",
    loss=error_loss(
        "Predict the class with the largest posterior, taking each class to be a Gaussian with "
        "its own covariance."
    ),
    phases=phases_of(estimates) + phases_of(phases),
    draw=draw,
    meanings=estimates.MEANINGS
    | {
        "reg_param": "how far each covariance is shrunk towards the identity",
        "Sigma": "each class's covariance matrix, after any shrinkage",
        "k": "a class, counted from 0",
        "D2": "each point's squared Mahalanobis distance, a row for each class",
        "log_det": "the log determinant of each covariance",
        "b": "each discriminant function's value at its class's mean",
    },
    marks={
        **dict.fromkeys(("Sigma", "log_det"), "contours"),
        **dict.fromkeys(("b", "delta", "y_hat"), DECISION),
    },
    conclude=conclude,
    example=_example(Shape("xor", 120, 0.3)),
    presets={
        BY_HAND: by_hand(EIGHT_ROWS),
        "One class inside another": _example(Shape("circles")),
        "A small, tight class": _example(Shape("imbalanced", 200, 0.4)),
        "Few points, regularised": _example(Shape("blobs", 12, 0.5), reg_param=0.2),
    },
    learned=learned,
    predict=lambda now, X: scores(now, X).argmax(axis=0),
    fitted=lambda now: now.state.y_hat,
    probabilities=probabilities,
    row_values=row_values,
    reference=reference,
)
