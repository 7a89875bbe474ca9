"""Naive Bayes as the catalogue has it."""

from typing import Any

import numpy as np

from mlviz.algorithms.base import Algorithm, Estimator
from mlviz.algorithms.bayes.formulas import error_loss, errors
from mlviz.algorithms.bayes.naive import phases
from mlviz.algorithms.bayes.naive.columns import Columns
from mlviz.algorithms.bayes.naive.fit import fit
from mlviz.algorithms.bayes.naive.model import (
    Now,
    classes_fitted,
    columns_of,
    gaussians,
    probabilities,
    scores,
)
from mlviz.algorithms.bayes.naive.params import Params
from mlviz.algorithms.bayes.naive.picture import draw
from mlviz.algorithms.example import BY_HAND, Example, by_hand, typed_points
from mlviz.algorithms.moment import Ending
from mlviz.algorithms.phase import phases_of
from mlviz.algorithms.supervised import DECISION
from mlviz.arrays import Floats
from mlviz.data.sample import Sample
from mlviz.data.shapes import Shape
from mlviz.data.tennis import tennis

MOST_CELLS = 50_000_000  # points x features x classes


def conclude(now: Now) -> str:
    if now.ending is Ending.DIVERGED:
        return "The variances are too large to compute with. Turn on Standardize."
    state = now.state
    parts = [f"{np.size(state.theta):,} probabilities"] if "theta" in state else []
    parts += [f"{np.size(state.mean):,} Gaussians"] * bool(np.size(state.mean))
    *first, last = f"{len(state.prior)} priors", *parts
    return f"Done in one pass: {', '.join(first)} and {last} make {errors(now)}."


def objection(data: Sample, params: Params) -> str:
    cells = data.X.size * len(data.classes)
    if cells > MOST_CELLS:
        return f"Points × features × classes comes to {cells:,}, and the limit is {MOST_CELLS:,}."
    return ""


def learned(now: Now) -> dict[str, Any]:
    numeric, fitted = columns_of(now).numeric, gaussians(now)
    shift, scale = now.data.scaler.shift[numeric], now.data.scaler.scale[numeric]
    both: Floats = np.reshape(fitted, (classes_fitted(now), 2, len(numeric)))
    mean, var = both[:, 0], both[:, 1]
    return {
        "theta": mean * scale + shift,
        "var": var * scale**2,
        "class_prior": now.state.prior,
    }


def reference(data: Sample, params: Params) -> tuple[Estimator, ...]:
    """scikit-learn has no model that takes one-hot columns as categories."""
    gaussian = Estimator("naive_bayes.GaussianNB", {"var_smoothing": params.var_smoothing})
    return () if Columns.of(data, params).categories else (gaussian,)


ALGORITHM = Algorithm(
    id="naive-bayes",
    fit=fit,
    kind="classes",
    params=Params,
    objection=objection,
    scratch=("log_p", "log_likelihood", "log_joint", "posterior", "epsilon"),
    tagline="Models each feature of each class on its own, and applies Bayes' rule.",
    loss=error_loss(
        "Predict the class with the largest posterior, taking the features to be independent "
        "within each class."
    ),
    phases=phases_of(phases),
    draw=draw,
    meanings={
        "y": "each point's class, counted from 0",
        "epsilon": "the smoothing that is added to every variance",
        "C": "each row's value of each category, numbered through all the categories",
        "V": "for each value, the number of values that its category has",
        "alpha": "Laplace smoothing, which is added to every count",
        "n_k": "the number of rows in class k",
        "counts": "how many of class k's rows have each value",
        "theta": "each value's probability, for each class so far",
        "prior": "each class's prior probability",
        "y_hat": "each point's predicted class",
        "error": "the training error rate",
        "k": "a class, counted from 0",
        "mean": "each feature's mean, for each class so far",
        "var": "each feature's variance, for each class so far",
        "log_p": "the log density in class k of each feature of each point",
        "log_likelihood": "each point's log likelihood, a row for each class",
        "log_joint": "the log of prior × likelihood, a row for each class",
        "posterior": "each point's posterior probability, a row for each class",
    },
    marks={
        "prior": "counts",
        "k": "own",
        **dict.fromkeys(("mean", "var"), "contours"),
        **dict.fromkeys(("y_hat", "posterior", "log_joint"), DECISION),
    },
    conclude=conclude,
    example=Example(
        Shape("blobs", 120, 0.4), {"categorical": "native"}, speed=0.5, inside_first=True
    ),
    presets={
        BY_HAND: by_hand(typed_points([(3, 3), (7, 5), (5, 3), (5, 5), (0, 3), (4, 1)], "AAAABB")),
        "Play tennis": by_hand(tennis(), categorical="native", alpha=0),
        "Priors matter": Example(Shape("imbalanced", 200, 0.4), speed=0.5, inside_first=True),
        "Correlated features": Example(Shape("stretched"), speed=1, inside_first=True),
        "Same mean, other variance": Example(Shape("circles"), speed=1, inside_first=True),
    },
    learned=learned,
    predict=lambda now, X: scores(now, X).argmax(axis=0),
    fitted=lambda now: now.state.y_hat,
    probabilities=probabilities,
    reference=reference,
)
