"""Gradient boosting as the catalogue has it."""

from mlviz.algorithms.base import Algorithm, Loss
from mlviz.algorithms.example import BY_HAND, Example, by_hand, typed_points
from mlviz.algorithms.moment import Ending
from mlviz.algorithms.phase import phases_of
from mlviz.algorithms.row_values import MOST_ALIKE, RowValue, RowValues, recorded
from mlviz.algorithms.trees.boosting import phases
from mlviz.algorithms.trees.boosting.fit import fit, outputs_boosted, scores_of
from mlviz.algorithms.trees.boosting.params import Params
from mlviz.algorithms.trees.boosting.phases import Now
from mlviz.algorithms.trees.boosting.picture import (
    draw,
    importances,
    iterations,
    predict,
    probabilities,
)
from mlviz.algorithms.trees.meanings import MEANINGS
from mlviz.algorithms.trees.options import counterpart, too_much
from mlviz.algorithms.trees.tree import prediction_of
from mlviz.arrays import Floats
from mlviz.data.datasets import Real
from mlviz.data.sample import Sample
from mlviz.data.shapes import Shape
from mlviz.scene.words import change, count


def loss(params: Params) -> Loss:
    name = "MSE" if params.task == "regression" else "log loss"
    return Loss(
        name,
        lambda state: float(state.loss),
        f"Minimise the {name} by gradient descent in which each step is a tree.",
    )


def conclude(now: Now) -> str:
    if now.ending is not Ending.CONVERGED:
        return "The sum grew too large to compute with. Try a lower learning rate."
    first, last = now.trail("loss")[[0, -1]]
    worse = " The learning rate is too high." if last > 1.001 * first else ""
    return (
        f"Finished: over {count(iterations(now), 'iteration')}, the {now.loss_name} "
        f"{change(first, last)}.{worse}"
    )


def objection(data: Sample, params: Params) -> str:
    return too_much(data, params.n_estimators * len(outputs_boosted(data)), params.max_depth)


def fitted(now: Now) -> Floats:
    F: Floats = now.state.F
    return F if now.data.regression else prediction_of(scores_of(F))


SMALL = {"n_estimators": 20, "learning_rate": 0.3, "max_depth": 2}
STUMPS = {"n_estimators": 2, "learning_rate": 0.5, "max_depth": 1}


def row_values(now: Now) -> RowValues:
    if "r" in now.state and now.state.r.ndim == 2:
        for k, r in enumerate(now.state.r[:MOST_ALIKE]):
            yield RowValue(f"pseudo-residual {now.data.class_name(k)}", r)
    else:
        yield from recorded(now, "r", "pseudo-residual")
        yield from recorded(now, "h", "new tree")


ALGORITHM = Algorithm(
    id="gradient-boosting",
    fit=fit,
    kind="classes",
    params=Params,
    objection=objection,
    scratch=("h", "leaf"),
    tagline="Adds up small trees, each fitted to the residuals so far.",
    loss=loss,
    phases=phases_of(phases),
    draw=draw,
    meanings=MEANINGS
    | {
        "K": "the number of classes",
        "M": "the number of iterations",
        "m": "the number of this iteration",
        "k": "the class that this tree is for",
        "nu": "the learning rate",
        "Y": "1 where the row (a column) is of the class, else 0",
        "priors": "each class's share of the rows",
        "F0": "the constant that the model starts from",
        "F": "the model's output for each row: a prediction, log odds or class scores",
        "p": "each row's probability of class 1, or of every class",
        "r": "each row's pseudo-residual",
        "leaf": "the node that each row lands in",
        "gamma": "each leaf's value, by its node",
        "h": "the new tree's output for each row",
        "loss": "the MSE, or the log loss",
    },
    marks={"F": "prediction", "ensemble": "prediction", "p": "regions", "r": "residuals"}
    | {"h": "corrected", "tree": "splits"},
    conclude=conclude,
    example=Example(Shape("sine", 60), SMALL | {"task": "regression"}, 2, inside_first=True),
    presets={
        BY_HAND: by_hand(
            typed_points([(1,), (2,), (3,), (4,)], [1, 3, 8, 12]), task="regression", **STUMPS
        ),
        f"{BY_HAND}: two classes": by_hand(
            typed_points([(1, 1), (2, 3), (3, 4), (4, 5), (5, 2)], "AABAB"), **STUMPS
        ),
        "Two classes": Example(Shape("moons"), SMALL, 2, True),
        "Three classes": Example(Shape("blobs", 120, 0.5), SMALL | {"n_estimators": 10}, 2, True),
        "A high learning rate overfits": Example(
            Shape("sine", 80, 0.6),
            {"task": "regression", "n_estimators": 30, "learning_rate": 1},
            8,
            True,
            test_share=0.3,
        ),
        "Diabetes": Example(Real("diabetes"), SMALL | {"task": "regression"}, 4, True, 0.3),
    },
    row_values=row_values,
    learned=lambda now: {"feature_importances": importances(now)},
    metrics=lambda now: {} if now.data.regression else {"log_loss": now.loss},
    predict=predict,
    fitted=fitted,
    probabilities=probabilities,
    reference=lambda data, params: counterpart("ensemble.GradientBoosting", data, params),
)
