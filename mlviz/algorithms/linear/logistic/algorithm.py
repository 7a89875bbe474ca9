"""Logistic regression as the catalogue has it."""

from typing import Any

import numpy as np

from mlviz.algorithms.base import Algorithm, Estimator, Loss, iterations_within
from mlviz.algorithms.cross_entropy import point_losses
from mlviz.algorithms.example import BY_HAND, Example, by_hand, typed_points
from mlviz.algorithms.linear.basis import (
    native_categories,
    polynomial_terms,
    term_count,
    terms_with_baselines,
)
from mlviz.algorithms.linear.formulas import MEANINGS, why_unconverged
from mlviz.algorithms.linear.inference import caveat, fields
from mlviz.algorithms.linear.logistic import phases
from mlviz.algorithms.linear.logistic.fit import fit
from mlviz.algorithms.linear.logistic.log_loss import is_ill_conditioned
from mlviz.algorithms.linear.logistic.params import Params
from mlviz.algorithms.linear.logistic.phases import Now
from mlviz.algorithms.linear.logistic.picture import draw, probabilities, scores
from mlviz.algorithms.moment import Ending
from mlviz.algorithms.phase import phases_of
from mlviz.arrays import Ints
from mlviz.data.sample import Sample
from mlviz.data.shapes import Shape
from mlviz.scene.words import count

MOST_WEIGHTS = 1500


def loss(params: Params) -> Loss:
    name = "log loss"
    objective = "Minimise the log loss (cross-entropy), which is to maximise the likelihood"
    if params.penalty != "none":
        name = f"{name} + penalty"
        objective = (
            f"Minimise the log loss (cross-entropy) plus an {params.penalty.upper()} penalty"
        )
    return Loss(name, lambda state: state.objective(state.w), f"{objective}.")


def conclude(now: Now) -> str:
    state, params = now.state, now.params
    iterations = count(state.iteration, "iteration")
    if now.ending is Ending.CONVERGED:
        if params.penalty == "none" and (fitted(now) == now.data.y).all():
            return (
                f"Stopped after {iterations}, with the loss almost 0. The classes are separable, "
                "so without a penalty the weights would grow for ever."
            )
        flat = f"Converged after {iterations}: the gradient is within the tolerance of zero."
        if params.penalty != "none" and params.degree > 1 and is_ill_conditioned(state.objective.X):
            return f"{flat} These powers are nearly collinear, so it may be short of the minimum."
        return flat + caveat(now)
    if params.solver == "newton":
        if state.iteration >= params.max_iter:
            return f"Not converged at the limit of {iterations}."
        return (
            "Stopped short: rounding hides any further gain. "
            "Turn on Standardize or lower the degree."
        )
    return why_unconverged(now)


def objection(data: Sample, params: Params) -> str:
    if not terms_with_baselines(data.X.shape[1], 1, native_categories(data, params.categorical)):
        return "No feature has more than one value, so there is nothing to weigh."
    rows = len(data.classes) if len(data.classes) > 2 else 1
    weights = rows * (1 + term_count(data.X.shape[1], params.degree))
    if weights > MOST_WEIGHTS:
        return (
            f"This model would have {weights:,} weights, and the limit is {MOST_WEIGHTS:,}. "
            "Lower the degree or use fewer features."
        )
    return ""


def learned(now: Now) -> dict[str, Any]:
    w = now.state.objective.basis.in_user_units(np.atleast_2d(now.state.w), now.data.scaler)
    # Softmax ignores a shift of all intercepts. Like scikit-learn, report those that sum to zero.
    intercept = w[:, 0] - (w[:, 0].mean() if len(w) > 1 else 0)
    return {"coef": w[:, 1:], "intercept": intercept, "n_iter": now.state.iteration} | fields(now)


def reference(data: Sample, params: Params) -> tuple[Estimator, ...]:
    if any(each.held == each.values for each in native_categories(data, params.categorical)):
        return ()  # scikit-learn's would have a column for every value
    arguments = {"C": params.C, "tol": 1e-8, "max_iter": 10_000}
    if params.penalty == "none":
        arguments["C"] = 1e12
    size = len(data.X) * len(data.classes) * term_count(data.X.shape[1], params.degree)
    passes = iterations_within(4e8, size, 10_000)
    l1 = {"l1_ratio": 1, "solver": "saga", "tol": 1e-6, "max_iter": passes}
    model = Estimator(
        "linear_model.LogisticRegression",
        arguments | (l1 if params.penalty == "l1" else {"solver": "newton-cg"}),
    )
    return (*polynomial_terms(params.degree), model)


def fitted(now: Now) -> Ints:
    z = now.state.objective.scores(now.state.w)
    return np.asarray(z[0] > 0, dtype=int) if len(z) == 1 else np.asarray(z.argmax(axis=0))


def metrics(now: Now) -> dict[str, float]:
    state, data = now.state, now.data
    found = {"loss": now.loss, "log_loss": now.loss - state.objective.penalty(state.w)}
    truth = data.classes[:, None] == data.points.y[data.is_test]
    if truth.size and truth.any(axis=0).all():
        found["test_log_loss"] = float(point_losses(scores(now, data.X_test), truth).mean())
    return found


def _example(data: Shape, speed: float, **settings: Any) -> Example:
    return Example(
        data, {"rescale": False, "categorical": "native", **settings}, speed, inside_first=True
    )


SIX_ROWS = typed_points([(1, 3), (2, 4), (3, 2), (2, 1), (4, 1), (5, 3)], "AAABBB")
UNPENALISED = {"penalty": "none", "rescale": False, "max_iter": 3}

ALGORITHM = Algorithm(
    id="logistic-regression",
    fit=fit,
    kind="classes",
    params=Params,
    objection=objection,
    carries_on=True,
    has_baseline_levels=True,
    for_tables={"solver": "newton", "tol": 1e-6},
    scratch=("p", "y_hat", "H"),
    track=lambda state: {
        "moved": state.phase not in ("gradient", "hessian"),
        "coef": np.atleast_2d(state.w)[-1, 1:3] / state.objective.basis.scale[:2],
    },
    tagline="Turns a weighted sum of the features into a probability.",
    loss=loss,
    phases=phases_of(phases),
    draw=draw,
    meanings=MEANINGS
    | {
        "y": "1 for the second class, or a one-hot row for each point",
        "p": "the predicted probabilities",
        "y_hat": "the predicted probabilities",
        "smooth": "the gradient without any L1 penalty",
        "H": "the Hessian: the loss's second derivatives",
        "d": "the Newton direction",
        "t": "the step length, or Adam's count of updates",
        "limit": "the loss before this step",
        "old_w": "the weights before this step",
    },
    marks={"w": "regions", "g": "error"},
    conclude=conclude,
    example=_example(
        Shape("overlapping", noise=0.25), 8, solver="batch", learning_rate=2, tol=2e-3
    ),
    presets={
        BY_HAND: by_hand(SIX_ROWS, solver="batch", learning_rate=0.5, **UNPENALISED),
        f"{BY_HAND}: Newton's method": by_hand(SIX_ROWS, penalty="l2", rescale=False),
        "Newton's method": _example(Shape("overlapping", noise=0.25), 2),
        "A curved boundary": _example(Shape("circles"), 2, degree=2),
        "Three classes: softmax": _example(
            Shape("blobs", noise=0.5), 8, solver="batch", learning_rate=2, tol=2e-3
        ),
        "Too large a learning rate": _example(
            Shape("overlapping", noise=0.6), 4, solver="batch", learning_rate=15, max_iter=40
        ),
    },
    learned=learned,
    metrics=metrics,
    predict=lambda now, X: scores(now, X).argmax(axis=0),
    fitted=fitted,
    probabilities=probabilities,
    reference=reference,
)
