"""AdaBoost as the catalogue has it."""

from typing import Any

import numpy as np

from mlviz.algorithms.base import Algorithm, Loss
from mlviz.algorithms.example import BY_HAND, Example, by_hand, typed_points
from mlviz.algorithms.moment import Ending
from mlviz.algorithms.phase import phases_of
from mlviz.algorithms.row_values import RowValues, recorded
from mlviz.algorithms.supervised import DECISION
from mlviz.algorithms.trees.adaboost import phases
from mlviz.algorithms.trees.adaboost.fit import fit
from mlviz.algorithms.trees.adaboost.params import Params
from mlviz.algorithms.trees.adaboost.phases import Now
from mlviz.algorithms.trees.adaboost.picture import draw, importances, shares
from mlviz.algorithms.trees.ensemble import softmax
from mlviz.algorithms.trees.meanings import MEANINGS
from mlviz.algorithms.trees.options import TOO_LARGE, counterpart, too_much
from mlviz.algorithms.trees.tree import prediction_of
from mlviz.arrays import Floats
from mlviz.data.datasets import Real
from mlviz.data.shapes import Shape
from mlviz.scene.words import count


def conclude(now: Now) -> str:
    state, stumps = now.state, count(len(now.state.alphas), "stump")
    if now.ending is Ending.DIVERGED:
        return TOO_LARGE
    if now.ending is Ending.UNSUITABLE_DATA:
        return "No single split does better than chance here, so boosting cannot start."
    if state.phase == "stump":
        return f"Stopped after {stumps}: the next one does no better than chance."
    if not state.epsilon:
        return f"Finished after {stumps}: the last one makes no mistake."
    return f"Finished: {stumps} added."


def learned(now: Now) -> dict[str, Any]:
    return {
        "estimator_weights": np.array(now.state.alphas),
        "estimator_errors": np.array(now.state.epsilons),
        "feature_importances": importances(now),
    }


def probabilities(now: Now, X: Floats) -> Floats:
    """As scikit-learn has them, which keeps them close to even."""
    K = now.state.K
    return softmax(shares(now, now.state.ensemble.total(X)) * K / (K - 1) ** 2)


def row_values(now: Now) -> RowValues:
    yield from recorded(now, "w", "weight")
    yield from recorded(now, "wrong", "stump wrong")


ALGORITHM = Algorithm(
    id="adaboost",
    fit=fit,
    kind="classes",
    params=Params,
    objection=lambda data, params: too_much(data, params.n_estimators, 1),
    scratch=("votes",),
    tagline="A weighted vote of stumps, each aimed at the last one's mistakes.",
    loss=Loss(
        "training error",
        lambda state: np.count_nonzero(state.y_hat != state.y) / state.n,
        "Lower the exponential loss, a bound on the training error, one stump at a time.",
    ),
    phases=phases_of(phases),
    draw=draw,
    meanings=MEANINGS
    | {
        "K": "the number of classes",
        "M": "the limit on stumps",
        "m": "the number of this stump",
        "eta": "the learning rate",
        "w": "each row's weight",
        "h": "the class that this stump predicts for each row",
        "wrong": "whether this stump misclassifies each row",
        "epsilon": "this stump's weighted error",
        "odds": "the weight that it gets right, over the weight that it gets wrong",
        "alpha": "the weight of its vote",
        "total": "the sum of the weights before normalising, which is Z / exp(α)",
        "alphas": "the weight of each stump's vote",
        "epsilons": "each stump's weighted error",
        "votes": "the weighted vote for each class, at each row",
        "y_hat": "the class that the weighted vote predicts for each row",
    },
    marks={"stump": "splits", "h": "one tree", "epsilon": "wrong"}
    | dict.fromkeys(("ensemble", "votes", "y_hat"), DECISION),
    conclude=conclude,
    example=Example(Shape("circles", 80), {"n_estimators": 20}, 2, inside_first=True),
    presets={
        BY_HAND: by_hand(
            typed_points([(1, 2), (2, 4), (3, 1), (4, 5), (5, 3), (6, 5)], "AABBBA"), n_estimators=3
        ),
        "Three classes": Example(Shape("blobs", 90, 0.45), {"n_estimators": 15}, 2, True),
        "Outliers take the weight": Example(Shape("outliers", 80), {"n_estimators": 20}, 2, True),
        "Breast cancer": Example(Real("breast-cancer"), {"n_estimators": 40}, 8, True, 0.3),
    },
    row_values=row_values,
    learned=learned,
    predict=lambda now, X: prediction_of(now.state.ensemble.total(X)),
    fitted=lambda now: now.state.y_hat,
    probabilities=probabilities,
    reference=lambda data, params: counterpart("ensemble.AdaBoost", data, params),
)
