"""Linear regression as the catalogue has it."""

from typing import Any

import numpy as np

from mlviz.algorithms.base import Algorithm, Estimator, Loss, iterations_within
from mlviz.algorithms.example import BY_HAND, Example, by_hand, given_points, typed_points
from mlviz.algorithms.linear.basis import (
    native_categories,
    polynomial_terms,
    term_count,
    terms_with_baselines,
)
from mlviz.algorithms.linear.formulas import MEANINGS, why_unconverged
from mlviz.algorithms.linear.inference import caveat, fields
from mlviz.algorithms.linear.regression import phases
from mlviz.algorithms.linear.regression.fit import fit
from mlviz.algorithms.linear.regression.params import Params
from mlviz.algorithms.linear.regression.phases import Now, user_weights
from mlviz.algorithms.linear.regression.picture import draw, fitted, predict
from mlviz.algorithms.moment import Ending
from mlviz.algorithms.phase import phases_of
from mlviz.data.datasets import Real
from mlviz.data.drawing import Drawing
from mlviz.data.points import Points
from mlviz.data.sample import Sample
from mlviz.data.shapes import Shape
from mlviz.scene.words import count, number

MOST_WEIGHTS = 1000
MOST_LASSO_WEIGHTS = 300
MOST_CELLS = 20_000_000  # points x weights
SINGULAR = 1e26  # a condition number at which rounding hides some of the terms


def loss(params: Params) -> Loss:
    name, objective = "½ MSE", "Minimise half the mean squared error (MSE)"
    if params.penalty != "none":
        kind = {"l1": "lasso (L1)", "l2": "ridge (L2)"}[params.penalty]
        name, objective = f"{name} + penalty", f"{objective}, plus the {kind} penalty"
    return Loss(name, lambda state: state.objective(state.w), f"{objective}.")


def conclude(now: Now) -> str:
    loss, exact = now.state.objective, now.params.solver == "exact"
    mse = number(loss.mse(now.state.w))
    if now.ending is Ending.CONVERGED:
        if exact and not now.params.rescale and loss.condition > SINGULAR:
            return (
                f"Solved, with an MSE of {mse}. Some terms are collinear, or as good as: "
                "if they differ, turn on Standardize."
            )
        if exact:
            return f"Solved: no other weights have a lower loss. The MSE is {mse}.{caveat(now)}"
        iterations = count(now.state.iteration, "iteration")
        return (
            f"Converged after {iterations}: the gradient is within the tolerance, taken in the "
            f"target's standard deviations. The MSE is {mse}.{caveat(now)}"
        )
    if exact:
        return (
            "Stopped short: rounding hides any further gain. "
            "Turn on Standardize or lower the degree."
        )
    return why_unconverged(now)


def objection(data: Sample, params: Params) -> str:
    if not terms_with_baselines(data.X.shape[1], 1, native_categories(data, params.categorical)):
        return "No feature has more than one value, so there is nothing to weigh."
    weights = 1 + term_count(data.X.shape[1], params.degree)
    most = MOST_LASSO_WEIGHTS if params.penalty == "l1" else MOST_WEIGHTS
    most = min(most, MOST_CELLS // len(data.X))
    if weights > most:
        return (
            f"This model would have {weights:,} weights, and the limit here is {most:,}. "
            "Lower the degree, or use fewer features or points."
        )
    with np.errstate(over="ignore"):
        if np.abs(data.X).max() ** params.degree > 1e150 and (
            params.penalty != "none" or not params.rescale
        ):
            return "These powers are too large to compute. Turn on Standardize or lower the degree."
    return ""


def learned(now: Now) -> dict[str, Any]:
    w = user_weights(now)
    return {"coef": w[1:], "intercept": float(w[0]), "n_iter": now.state.iteration} | fields(now)


def reference(data: Sample, params: Params) -> tuple[Estimator, ...]:
    if any(each.held == each.values for each in native_categories(data, params.categorical)):
        return ()  # scikit-learn's would have a column for every value
    size = len(data.X) * term_count(data.X.shape[1], params.degree)
    passes = iterations_within(4e9, size, 100_000)
    model = {
        # It drops singular values below `tol`, and the usual one would lose a polynomial's terms.
        "none": Estimator("linear_model.LinearRegression", {"tol": 1e-15}),
        "l1": Estimator(
            "linear_model.Lasso", {"alpha": params.alpha, "tol": 1e-8, "max_iter": passes}
        ),
        "l2": Estimator("linear_model.Ridge", {"alpha": params.alpha}),
    }[params.penalty if params.alpha else "none"]
    return (*polynomial_terms(params.degree), model)


def _example(data: Any, speed: float, test_share: float = 0, **settings: Any) -> Example:
    return Example(
        data, {"rescale": False, "categorical": "native", **settings}, speed, True, test_share
    )


def _near_a_plane(n: int = 40) -> Drawing:
    rng = np.random.default_rng(1)
    X = rng.uniform(-2, 2, (n, 2)).round(1)
    y = 3 + X @ (0.9, 0.5) + rng.normal(0, 0.6, n)
    return given_points("Near a plane", Points.with_targets(X, y.round(1)))


LINE, FEW_POINTS = Shape("line", 50, 0.4), Shape("sine", 24, 0.35, seed=9)
FOUR_ROWS = typed_points([(1,), (2,), (3,), (4,)], [2, 3, 5, 4])

ALGORITHM = Algorithm(
    id="linear-regression",
    fit=fit,
    kind="values",
    params=Params,
    objection=objection,
    carries_on=True,
    has_baseline_levels=True,
    for_tables={"solver": "exact", "tol": 1e-6},
    scratch=("y_hat",),
    track=lambda state: {
        "moved": state.phase != "gradient",
        "weights": state.w[:3] / np.append(1, state.objective.basis.scale[:2]),
    },
    tagline="Finds the line with the least squared error.",
    loss=loss,
    phases=phases_of(phases),
    draw=draw,
    meanings=MEANINGS | {"height": "the first prediction", "A": "XᵀX, plus any ridge", "b": "Xᵀy"},
    marks={"w": "prediction", "y_hat": "prediction", "g": "error"},
    conclude=conclude,
    example=_example(LINE, 8, solver="batch", learning_rate=0.15, tol=5e-3),
    presets={
        BY_HAND: by_hand(FOUR_ROWS, solver="batch", learning_rate=0.1, max_iter=3, rescale=False),
        f"{BY_HAND}: normal equations": by_hand(FOUR_ROWS, rescale=False),
        "Two features: a plane": _example(
            _near_a_plane(), 4, solver="batch", learning_rate=0.3, tol=5e-3
        ),
        "Overfitting": _example(FEW_POINTS, 1, 0.4, degree=9),
        "Ridge regression": _example(FEW_POINTS, 1, 0.4, degree=9, penalty="l2", alpha=1),
        "Lasso selects features": _example(Real("diabetes"), 1, penalty="l1", alpha=5),
        "Too large a learning rate": _example(
            LINE, 4, solver="batch", learning_rate=0.25, tol=5e-3
        ),
        "Why scaling matters": _example(
            Shape("line", 50, 0.4), 60, solver="batch", degree=2, learning_rate=0.005, tol=5e-3
        ),
    },
    learned=learned,
    metrics=lambda now: {"loss": now.loss},
    predict=predict,
    fitted=fitted,
    reference=reference,
)
