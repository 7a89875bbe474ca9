"""What logistic regression shows and says."""

from dataclasses import replace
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
from mlviz.algorithms.linear.basis import polynomial_terms, term_count
from mlviz.algorithms.linear.descent_explain import (
    PENALTY_SLOPES,
    step_words,
    who_pulls,
    why_unconverged,
)
from mlviz.algorithms.linear.log_loss import point_losses
from mlviz.algorithms.linear.logistic.fit import Params, State, fit
from mlviz.algorithms.linear.logistic.panels import Now, panels
from mlviz.algorithms.supervised import DECISION, probe_probabilities
from mlviz.arrays import Ints
from mlviz.data.sample import Sample
from mlviz.data.shapes import Shape
from mlviz.scene.marks import Dots, Mark, Regions, halos, leads_of, pointwise
from mlviz.scene.words import change, column, count, length, number, percent, tex

MOST_WEIGHTS = 1500


def explain(now: Now) -> Any:
    state, data = now.state, now.data
    marks: list[Mark] = [_regions(now, state, DECISION, "boundary")]
    if state.aim is not None:
        aimed = _regions(now, replace(state, w=state.w + state.aim), "aim", "boundary aimed for")
        marks.append(replace(aimed, proposal=True, tint_legend=""))
    elif state.error is not None:
        xy, pull = data.xy[state.rows], np.abs(state.error).max(axis=0)
        marks.append(halos("pull", xy, pull, "accent", "error, |p − y|"))
        if len(xy) < len(data.X):
            marks.append(Dots("batch", xy, "accent", "ring", 17, legend="this batch"))
    sentence, formula = _words(now)
    figures = (("Loss", number(state.loss)), ("Iteration", f"{state.move.count:,}"))
    return Scene(
        sentence,
        formula,
        tuple(marks),
        partial(panels, now),
        figures,
        partial(probe_probabilities, data, state.probabilities),
    )


def _regions(now: Now, state: State, key: str, legend: str) -> Regions:
    leads = pointwise(lambda xy: leads_of(state.scores(now.data.from_canvas(xy))))
    groups = tuple(now.data.classes.tolist())
    # At this full lead the tint is proportional to how far the probability is from a half.
    return Regions(key, leads, groups, 4, tint_legend="probability", legend=legend)


def _words(now: Now) -> tuple[str, Formula]:
    state, params, classes = now.state, now.params, len(now.data.classes)
    if state.phase == "start":
        link = (
            r"p = 1 / (1 + e^{-w \cdot x})"
            if classes == 2
            else r"p_k = e^{w_k \cdot x} / \sum_j e^{w_j \cdot x}"
        )
        return (
            f"Every weight is 0, so each class gets probability {percent(1 / classes)} everywhere. "
            f"The loss of that blind guess is {number(state.loss)}."
        ), Formula(link, f"= 1/{classes}")
    assert state.g is not None
    if state.aim is not None:
        return (
            "The slope and the curvature together describe a bowl that matches the loss here. "
            "The dashed line is the boundary at the bottom of that bowl."
        ), Formula(
            r"d = \arg\min\; g \cdot d + \tfrac{1}{2} d^T H d + \lambda |w + d|"
            if params.penalty == "l1"
            else "d = -H^{-1} g",
            f"= {column(state.aim.ravel())}",
        )
    if state.error is not None:
        pull = np.abs(state.error).max(axis=0).mean()
        return (
            f"{who_pulls(now)} on the weights, each point by its error: {number(pull)} on average. "
            + (
                "The pulls now cancel, so these are the best weights."
                if now.ending is Ending.CONVERGED
                else f"Together they make a gradient of size {length(state.g)}."
            )
        ), Formula(
            r"g = \frac{1}{n} \sum_i (p_i - y_i)\, x_i" + PENALTY_SLOPES[params.penalty],
            f"= {column(state.g.ravel())}",
        )
    if state.phase == "jump":
        outcome = f"The loss {change(now.columns['curve'][now.step - 1], state.loss)}"
        how = (
            "all the way"
            if state.share == 1
            else f"{percent(state.share)} of the way, as more overshoots"
        )
        old, aim = (
            column(np.ravel(state.w - state.move.step)),
            column(state.move.step.ravel() / (state.share or 1)),
        )
        return f"The weights jump {how}. {outcome}.", Formula(
            r"w \leftarrow w + t\, d",
            f"= {old} + {tex(state.share)}{aim} = {column(state.w.ravel())}",
        )
    return step_words(now)


def conclude(now: Now) -> str:
    state, params = now.state, now.params
    iterations = count(state.move.count, "iteration")
    if now.ending is Ending.CONVERGED:
        if params.penalty == "none" and (state.predict(now.data.X) == now.data.y).all():
            return (
                f"Stopped after {iterations}, with the loss almost 0. The classes are separable, "
                "so without a penalty the weights would grow for ever."
            )
        return f"Converged after {iterations}: the gradient is zero, so no weights do better."
    if params.solver == "newton":
        if state.move.count >= params.max_iter:
            return f"Not converged at the limit of {iterations}."
        return (
            "Stopped short: rounding hides any further gain. "
            "Turn on Standardize or lower the degree."
        )
    return why_unconverged(now)


def objection(data: Sample, params: Params) -> str:
    rows = len(data.classes) if len(data.classes) > 2 else 1
    weights = rows * (1 + term_count(data.X.shape[1], params.degree))
    if weights > MOST_WEIGHTS:
        return (
            f"This model would have {weights:,} weights, and the limit is {MOST_WEIGHTS:,}. "
            "Lower the degree or use fewer features."
        )
    return ""


def learned(now: Now) -> dict[str, Any]:
    w = now.state.objective.basis.in_user_units(now.state.w, now.data.scaler)
    # Softmax ignores a shift of all intercepts. Like scikit-learn, report those that sum to zero.
    intercept = w[:, 0] - (w[:, 0].mean() if len(w) > 1 else 0)
    return {"coef": w[:, 1:], "intercept": intercept, "n_iter": now.state.move.count}


def reference(data: Sample, params: Params) -> tuple[Estimator, ...]:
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


def fitted(state: State) -> Ints:
    z = state.w @ state.objective.A
    return np.asarray(z[0] > 0, dtype=int) if len(z) == 1 else np.asarray(z.argmax(axis=0))


def metrics(now: Now) -> dict[str, float]:
    state, data = now.state, now.data
    found = {"loss": state.loss, "log_loss": state.loss - state.objective.penalty(state.w)}
    truth = data.classes[:, None] == data.points.y[data.is_test]
    if truth.size and truth.any(axis=0).all():
        found["test_log_loss"] = float(point_losses(state.scores(data.X_test), truth).mean())
    return found


ALGORITHM = Algorithm(
    id="logistic-regression",
    tagline="Turns a weighted sum of the features into a probability.",
    needs="classes",
    params=Params,
    phases={
        "start": Phase("Start from zero"),
        "gradient": Phase("Find the gradient", detail=True),
        "aim": Phase("Aim with the curvature", detail=True),
        "jump": Phase("Jump"),
        "step": Phase("Step downhill"),
    },
    fit=fit,
    explain=explain,
    conclude=conclude,
    track=lambda state: {
        "curve": state.loss,
        "moved": state.error is None,
        "coef": state.w[-1, 1:3] / state.objective.basis.scale[:2],
    },
    curve_label="loss",
    learned=learned,
    metrics=metrics,
    example=Example(Shape("overlapping", noise=0.25), speed=2, inside_first=True),
    presets={
        "A curved boundary": Example(Shape("circles"), {"degree": 2}, 2, True),
        "Too large a step": Example(
            Shape("overlapping", noise=0.6),
            {"solver": "batch", "learning_rate": 25, "max_iter": 40},
            4,
            True,
        ),
    },
    objection=objection,
    fitted=fitted,
    reference=reference,
)
