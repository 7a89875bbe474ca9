"""Linear regression, by gradient descent or by the normal equations."""

import numpy as np

from mlviz.algorithms.base import Steps, Streams
from mlviz.algorithms.linear.descent import Stopping, descend, is_plain
from mlviz.algorithms.linear.penalty import Penalty
from mlviz.algorithms.linear.regression.params import Params
from mlviz.algorithms.linear.regression.squared_loss import SquaredLoss
from mlviz.algorithms.variables import Variables, hidden
from mlviz.arrays import Floats
from mlviz.data.sample import Sample

MOST_SEARCHES = 20
ILL_CONDITIONED = 1e6


def flat_line(X: Floats, y: Floats, height: float) -> Steps:
    # Start with every slope at zero
    w = np.zeros(X.shape[1])
    w[0] = height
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
        # Compute the gradient of the loss
        y_hat = X @ w
        error = y_hat - y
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


def first_gradient(X: Floats, y: Floats, w: Floats, penalty: Penalty) -> Steps:
    # Compute the gradient of the loss
    y_hat = X @ w
    error = y_hat - y
    g = penalty.added_to(X.T @ error / len(y), w)
    yield "gradient"


def normal_equations(X: Floats, y: Floats, penalty: Penalty, iteration: int) -> Steps:
    # Set the gradient to zero: the normal equations
    A = X.T @ X + len(y) * np.diag(penalty.l2)
    b = X.T @ y
    w = np.linalg.solve(A, b)
    iteration += 1
    yield "solve"


def by_qr(X: Floats, y: Floats, loss: SquaredLoss, iteration: int) -> Steps:
    # XᵀX is singular, or nearly, so solve the
    # normal equations by QR without forming it
    w = loss.least_squares()
    iteration += 1
    yield "solve"


def lasso(X: Floats, y: Floats, w: Floats, loss: SquaredLoss, iteration: int) -> Steps:
    for _ in range(MOST_SEARCHES):
        # The lasso has no closed form: find the
        # weights that stay at 0, and solve for the rest
        w = loss.active_set(w)
        iteration += 1
        yield "solve"

        if loss.is_flat(w, tol=1e-8):
            return "converged"
    return "step_limit"


@hidden
def fit(data: Sample, params: Params, random: Streams, start: Variables | None) -> Steps:
    objective = SquaredLoss.of(
        data, params.degree, params.penalty, params.alpha, params.rescale, params.categorical
    )
    X, y, penalty, exact = objective.X, objective.y, objective.penalty, params.solver == "exact"
    iteration = start.iteration if start else 0
    if start is None:
        w = yield from flat_line(X, y, y.mean() if exact else 0)
    else:
        curve = start.objective.basis.design(data.X) @ start.w
        w = np.linalg.lstsq(X, curve, rcond=None)[0]
    if is_plain(params):
        stop = Stopping(objective, params.tol, params.max_iter)
        return (
            yield from gradient_descent(X, y, w, params.learning_rate, penalty, stop, iteration)
        )
    if not exact:
        return (yield from descend(objective, w, params, random.batches, start))
    yield from first_gradient(X, y, w, penalty)
    if penalty.l1.any():
        return (yield from lasso(X, y, w, objective, iteration))
    if objective.condition > ILL_CONDITIONED:
        return (yield from by_qr(X, y, objective, iteration))
    return (yield from normal_equations(X, y, penalty, iteration))
