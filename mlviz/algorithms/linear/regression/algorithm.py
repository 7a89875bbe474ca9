"""What linear regression shows and says."""

from functools import partial
from typing import Any

import numpy as np

from mlviz.algorithms.legacy import (
    Algorithm,
    Ending,
    Estimator,
    Example,
    Formula,
    Phase,
    Scene,
    iterations_within,
)
from mlviz.algorithms.linear.basis import polynomial_terms, term_count, term_name
from mlviz.algorithms.linear.descent_explain import (
    PENALTY_SLOPES,
    step_words,
    who_pulls,
    why_unconverged,
)
from mlviz.algorithms.linear.regression.fit import Params, fit
from mlviz.algorithms.linear.regression.panels import Now, panels, user_weights
from mlviz.algorithms.supervised import fitted_curve, probe_value, residual_sticks
from mlviz.data.datasets import Real
from mlviz.data.sample import Sample
from mlviz.data.shapes import Shape
from mlviz.scene.marks import Dots, Labels, Lines, Mark, segments
from mlviz.scene.words import change, column, count, length, number, tex

MOST_WEIGHTS = 1000
MOST_LASSO_WEIGHTS = 300
MOST_CELLS = 20_000_000  # points x weights
MOST_TERMS_WRITTEN = 3
MOST_PULLS = 300


def explain(now: Now) -> Any:
    state, data, view = now.state, now.data, now.view
    fitted = state.w[0] @ state.objective.A
    corner = np.array([[view.left, view.bottom]]) + view.size * [0.06, 0.1]
    marks: list[Mark] = [residual_sticks(data, fitted), fitted_curve(now, state.predict)]
    if state.error is not None:
        xy, heights = data.xy[state.rows][:MOST_PULLS], fitted[state.rows][:MOST_PULLS]
        pulls = segments(xy, np.column_stack([xy[:, 0], heights]))
        marks.append(Lines("pulls", pulls, "accent", 1.6, opacity=0.75, legend="pull"))
        if state.error.size < len(data.X):
            marks.append(Dots("batch", xy, "accent", "ring", 17, legend="this batch"))
    marks.append(Labels("equation", corner, (equation(now),), size=17))
    sentence, formula = _words(now)
    figures = (("MSE", number(_mse(now))), ("Iteration", f"{state.move.count:,}"))
    probe = partial(probe_value, data, state.predict)
    return Scene(sentence, formula, tuple(marks), partial(panels, now), figures, probe)


def _mse(now: Now) -> float:
    return float((now.state.objective.misfit(now.state.w) ** 2).sum())


def equation(now: Now) -> str:
    """In the user's units and names."""
    intercept, *coef = user_weights(now).tolist()
    terms = [
        f" {'−' if weight < 0 else '+'} {number(abs(weight))} "
        + term_name(term, now.data.feature_names)
        for term, weight in zip(now.state.objective.basis.terms, coef, strict=True)
        if weight
    ]
    rest = " + …" if len(terms) > MOST_TERMS_WRITTEN else ""
    written = "".join(terms[:MOST_TERMS_WRITTEN])
    return f"{now.data.target_name} = {number(intercept)}{written}{rest}"


def _words(now: Now) -> tuple[str, Formula]:
    state, params = now.state, now.params
    if state.phase == "start":
        exact = params.solver == "exact"
        guess = f"the mean, {number(state.w[0, 0])}," if exact else "0"
        penalty = {"none": "", "l1": r" + \alpha \sum |w|", "l2": r" + \frac{\alpha}{2n} \sum w^2"}
        return (
            f"The line starts flat, predicting {guess} everywhere. Each stick is a residual, "
            f"and the mean of their squares (MSE) is {number(_mse(now))}."
        ), Formula(
            r"L = \frac{1}{2n} \sum_i (\hat{y}_i - y_i)^2" + penalty[params.penalty],
            rf"= {tex(_mse(now))} / 2 = {tex(state.loss)}",
        )
    if state.error is not None:
        assert state.g is not None
        above, below = int((state.error < 0).sum()), int((state.error > 0).sum())
        return (
            f"{who_pulls(now)} on the line, each point by its residual: {above:,} up and "
            f"{below:,} down. Together they make a gradient of size {length(state.g)}."
        ), Formula(
            r"g = \frac{1}{n} \sum_i (\hat{y}_i - y_i)\, x_i" + PENALTY_SLOPES[params.penalty],
            f"= {column(state.g.ravel())}",
        )
    if state.phase == "solve":
        return _solution_words(now)
    if state.w.size > 2:
        return step_words(now)
    intercept, slope = user_weights(now)
    return step_words(
        now, f"moves the slope to {number(slope)} and the intercept to {number(intercept)}"
    )


def _solution_words(now: Now) -> tuple[str, Formula]:
    state, params = now.state, now.params
    outcome = f"The loss {change(now.columns['curve'][now.step - 1], state.loss)}."
    alpha, weights = number(params.alpha), count(state.w.size - 1, "weight")
    sentence, symbols = {
        "none": (
            "The loss is a bowl, so one set of equations gives its lowest point, where the "
            "pulls cancel exactly.",
            r"w = (X^T X)^{-1} X^T y",
        ),
        "l2": (
            f"The penalty, α = {alpha}, pulls every weight towards 0. One set of equations "
            "gives the place where that balances the points' pull.",
            r"w = (X^T X + \alpha I)^{-1} X^T y",
        ),
        "l1": (
            f"A weight stays at exactly 0 unless the points pull on it harder than α = {alpha}. "
            f"That leaves {np.count_nonzero(state.w[0, 1:])} of {weights} in use.",
            r"w = \arg\min\; \tfrac{1}{2}\text{MSE} + \alpha \sum |w|",
        ),
    }[params.penalty]
    return f"{sentence} {outcome}", Formula(symbols, f"= {column(user_weights(now))}")


def conclude(now: Now) -> str:
    mse, exact = number(_mse(now)), now.params.solver == "exact"
    if now.ending is Ending.CONVERGED:
        if exact:
            return f"Solved: no other weights have a lower loss. The MSE is {mse}."
        iterations = count(now.state.move.count, "iteration")
        return f"Converged after {iterations}: the pulls all but cancel. The MSE is {mse}."
    if exact:
        return (
            "Stopped short: rounding hides any further gain. "
            "Turn on Standardize or lower the degree."
        )
    return why_unconverged(now)


def objection(data: Sample, params: Params) -> str:
    weights = 1 + term_count(data.X.shape[1], params.degree)
    most = MOST_LASSO_WEIGHTS if params.penalty == "l1" else MOST_WEIGHTS
    most = min(most, MOST_CELLS // len(data.X))
    if weights > most:
        return (
            f"This model would have {weights:,} weights, and the limit here is {most:,}. "
            "Lower the degree, or use fewer features or points."
        )
    with np.errstate(over="ignore"):
        if np.abs(data.X).max() ** params.degree > 1e150 and params.penalty != "none":
            return "These powers are too large to compute. Turn on Standardize or lower the degree."
    return ""


def learned(now: Now) -> dict[str, Any]:
    w = user_weights(now)
    return {"coef": w[1:], "intercept": float(w[0]), "n_iter": now.state.move.count}


def reference(data: Sample, params: Params) -> tuple[Estimator, ...]:
    size = len(data.X) * term_count(data.X.shape[1], params.degree)
    passes = iterations_within(4e9, size, 100_000)
    model = {
        "none": Estimator("linear_model.LinearRegression"),
        "l1": Estimator(
            "linear_model.Lasso", {"alpha": params.alpha, "tol": 1e-8, "max_iter": passes}
        ),
        "l2": Estimator("linear_model.Ridge", {"alpha": params.alpha}),
    }[params.penalty if params.alpha else "none"]
    return (*polynomial_terms(params.degree), model)


FEW_POINTS = Shape("sine", 24, 0.35, seed=9)

ALGORITHM = Algorithm(
    id="linear-regression",
    tagline="Finds the line with the smallest squared errors.",
    needs="values",
    params=Params,
    phases={
        "start": Phase("Start flat"),
        "gradient": Phase("Find the gradient", detail=True),
        "step": Phase("Step downhill"),
        "solve": Phase("Solve"),
    },
    fit=fit,
    explain=explain,
    conclude=conclude,
    track=lambda state: {
        "curve": state.loss,
        "moved": state.error is None,
        "weights": state.w[0, :3] / np.append(1, state.objective.basis.scale[:2]),
    },
    curve_label="loss",
    learned=learned,
    metrics=lambda now: {"loss": now.state.loss},
    example=Example(
        Shape("line", 50, 0.4), {"solver": "batch", "tol": 1e-3}, speed=4, inside_first=True
    ),
    presets={
        "Overfitting": Example(FEW_POINTS, {"degree": 9}, 1, True, test_share=0.4),
        "Ridge tames it": Example(
            FEW_POINTS, {"degree": 9, "penalty": "l2", "alpha": 1}, 1, True, test_share=0.4
        ),
        "Lasso picks features": Example(Real("diabetes"), {"penalty": "l1", "alpha": 5}, 1, True),
        "Too large a step": Example(
            Shape("line", 50, 0.4), {"solver": "batch", "learning_rate": 1.85, "tol": 1e-3}, 4, True
        ),
    },
    objection=objection,
    fitted=lambda state: state.w[0] @ state.objective.A,
    reference=reference,
)
