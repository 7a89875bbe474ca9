"""The random forest as the catalogue has it."""

from typing import Any

import numpy as np

from mlviz.algorithms.base import Algorithm, Loss
from mlviz.algorithms.example import BY_HAND, Example, by_hand, typed_points
from mlviz.algorithms.moment import Ending
from mlviz.algorithms.phase import phases_of
from mlviz.algorithms.row_values import RowValues, recorded
from mlviz.algorithms.supervised import DECISION
from mlviz.algorithms.trees.forest import phases
from mlviz.algorithms.trees.forest.fit import fit
from mlviz.algorithms.trees.forest.params import Params, limits_of
from mlviz.algorithms.trees.forest.phases import Now
from mlviz.algorithms.trees.forest.picture import draw, importances, predict, probabilities
from mlviz.algorithms.trees.inputs import inputs_of
from mlviz.algorithms.trees.meanings import MEANINGS
from mlviz.algorithms.trees.options import NATIVE, TOO_LARGE, counterpart, too_much
from mlviz.algorithms.variables import Variables
from mlviz.data.datasets import Real
from mlviz.data.sample import Sample
from mlviz.data.shapes import Shape
from mlviz.data.tennis import tennis
from mlviz.scene.words import count, number


def loss(params: Params) -> Loss:
    regression = params.task == "regression"

    def value(state: Variables) -> float:
        if state.scored.any():
            return float(state.oob_error)
        return float(
            np.mean((state.y - state.y_hat) ** 2 if regression else state.y != state.y_hat)
        )

    error, aim = "MSE" if regression else "error", "Lower the variance of deep trees by averaging."
    if not params.bootstrap:
        return Loss(f"training {error}", value, aim)
    stand_in = f"Until a tree has out-of-bag rows, the training {error} stands in."
    return Loss(f"out-of-bag {error}", value, f"{aim} {stand_in}")


def conclude(now: Now) -> str:
    if now.ending is not Ending.CONVERGED:
        return TOO_LARGE
    oob = f", with an {now.loss_name} of {number(now.loss)}" if now.state.scored.any() else ""
    return f"Finished: {count(len(now.state.forest), 'tree')} grown{oob}."


def learned(now: Now) -> dict[str, Any]:
    state, found = now.state, dict[str, Any](feature_importances=importances(now))
    if state.scored.any():
        scale = (now.data.y[state.scored].var() or 1) if now.data.regression else 1
        found["oob_score"] = 1 - state.oob_error / scale
    return found


def objection(data: Sample, params: Params) -> str:
    tried = limits_of(params).features_tried(len(inputs_of(data, params).features))
    return too_much(data, params.n_estimators, params.max_depth, tried)


def row_values(now: Now) -> RowValues:
    yield from recorded(now, "draws", "times drawn")


ALGORITHM = Algorithm(
    id="random-forest",
    fit=fit,
    kind="classes",
    params=Params,
    objection=objection,
    scratch=("votes", "oob_votes", "oob_trees", "h", "f_oob"),
    tagline="Averages many trees, each grown on a bootstrap sample.",
    loss=loss,
    phases=phases_of(phases),
    draw=draw,
    meanings=MEANINGS
    | {
        "K": "the number of classes, or 1 in regression",
        "B": "the number of trees to grow",
        "b": "the number of this tree",
        "m": "the number of features drawn for each split",
        "bootstrap": "whether each tree draws its own rows",
        "sample": "the row that came up in each draw",
        "draws": "how often each row was drawn",
        "oob": "whether each row is out of bag for this tree",
        "out_of_bag": "each tree's out-of-bag rows",
        "tried.features": "the features drawn for the root",
        "tried.values": "their values in the sample, in order",
        "tried.gains": "the gain of a split above each value, or of a whole category; −1 for none",
        "h": "this tree's class proportions, or its prediction, for each row",
        "tree_error": "this tree's error on its out-of-bag rows",
        "votes": "the sum of h over the trees",
        "y_hat": "the forest's prediction for each row",
        "oob_votes": "the sum of h over the trees that did not draw the row",
        "oob_trees": "the number of trees that did not draw each row",
        "scored": "whether each row has been out of bag yet",
        "f_oob": "the out-of-bag average for each of those rows",
        "oob_error": "the error of those averages",
    },
    marks={"tree": "splits", "h": "one tree", "tried": "gains", "sample": "draws"}
    | dict.fromkeys(("forest", "votes", "y_hat"), DECISION),
    conclude=conclude,
    example=Example(
        Shape("moons", noise=0.45), NATIVE | {"n_estimators": 19}, 2, inside_first=True
    ),
    presets={
        BY_HAND: by_hand(
            typed_points([(1, 2), (2, 3), (2, 1), (4, 6), (8, 5), (6, 7)], "AAABBB"), n_estimators=3
        ),
        "Play tennis": by_hand(tennis(), n_estimators=3, criterion="entropy", **NATIVE),
        "Regression: averaged steps": Example(
            Shape("sine", 60, 0.4), NATIVE | {"task": "regression", "n_estimators": 20}, 2, True
        ),
        "No randomness: identical trees": Example(
            Shape("moons", noise=0.45),
            NATIVE | {"n_estimators": 10, "bootstrap": False, "max_features": None},
            inside_first=True,
        ),
        "Wine: feature importance": Example(
            Real("wine"), NATIVE | {"n_estimators": 40}, 8, True, 0.3
        ),
    },
    row_values=row_values,
    learned=learned,
    metrics=lambda now: {"oob_error": now.state.oob_error} if now.state.scored.any() else {},
    predict=predict,
    fitted=lambda now: now.state.y_hat,
    probabilities=probabilities,
    reference=lambda data, params: counterpart("ensemble.RandomForest", data, params),
)
