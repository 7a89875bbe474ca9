"""Logistic regression, by gradient descent or by Newton's method."""

import numpy as np

from mlviz.algorithms.base import Steps, Streams
from mlviz.algorithms.linear.descent import Stopping, descend, is_plain
from mlviz.algorithms.linear.logistic.log_loss import LogLoss, sigmoid
from mlviz.algorithms.linear.logistic.params import Params
from mlviz.algorithms.linear.penalty import Penalty
from mlviz.algorithms.variables import Variables, hidden
from mlviz.arrays import Floats
from mlviz.data.sample import Sample


def zero_weights(X: Floats, y: Floats) -> Steps:
    # Start with every weight at zero
    w = np.zeros_like(y.T @ X)
    yield "initialise"
    return w


def gradient_descent(
    X: Floats,
    y: Floats,
    w: Floats,
    learning_rate: float,
    penalty: Penalty,
    stop: Stopping,
    iteration: int,
) -> Steps:
    n = len(y)
    while True:
        # Compute the gradient of the cross-entropy
        p = sigmoid(X @ w)
        error = p - y
        g = X.T @ error / n + penalty.l2 * w
        yield "gradient"

        if ending := stop.ending(w, iteration):
            return ending

        # Step against the gradient
        w = w - learning_rate * g
        iteration += 1
        yield "update"

        if stop.diverged(w):
            return "diverged"


def newton(
    X: Floats, y: Floats, w: Floats, loss: LogLoss, tol: float, max_iter: int, iteration: int
) -> Steps:
    n = len(y)
    while True:
        # Compute the gradient of the cross-entropy
        p = loss.predict(X @ w.T)
        error = p - y
        smooth = error.T @ X / n + loss.penalty.l2 * w
        g = loss.penalty.with_l1(smooth, w)
        yield "gradient"

        if abs(g).max() < tol:
            return "converged"
        if iteration >= max_iter:
            return "step_limit"

        # The Hessian, and the Newton direction
        # d that solves H d = -g
        if w.ndim == 1:
            H = X.T * (p * (1 - p)) @ X / n
            H = H + np.diag(loss.penalty.l2)
        else:
            H = loss.softmax_hessian(p)
        d = loss.newton_direction(H, smooth, w)
        yield "hessian"

        # Line search: halve t until the loss falls
        t, limit = 1.0, loss(w)
        while loss(w + t * d) > limit:
            t /= 2
        w, old_w = w + t * d, w
        iteration += 1
        yield "newton_step"

        if np.array_equal(w, old_w):
            return "step_limit"


@hidden
def fit(data: Sample, params: Params, random: Streams, start: Variables | None) -> Steps:
    objective = LogLoss.of(
        data, params.degree, params.penalty, params.C, params.rescale, params.categorical
    )
    X, y, iteration = objective.X, objective.y, start.iteration if start else 0
    if start is None:
        w = yield from zero_weights(X, y)
    elif objective.basis.centring.shift.any() or start.objective.basis.centring.shift.any():
        w = np.linalg.lstsq(X, start.objective.basis.design(data.X) @ start.w.T)[0].T
    else:
        w = objective.basis.scaled(start.objective.basis.unscaled(start.w))
    if params.solver == "newton":
        return (yield from newton(X, y, w, objective, params.tol, params.max_iter, iteration))
    if not is_plain(params) or w.ndim > 1:
        return (yield from descend(objective, w, params, random.batches, start))
    stop, rate = Stopping(objective, params.tol, params.max_iter), params.learning_rate
    return (yield from gradient_descent(X, y, w, rate, objective.penalty, stop, iteration))
