"""Gradient descent on a linear model, with any batches and any optimizer."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from mlviz.algorithms.base import Steps
from mlviz.algorithms.descent.optimizers import Momentum, Optimizer, optimizer_for
from mlviz.algorithms.linear.lasso import stop_at_zero
from mlviz.algorithms.linear.penalty import Penalty
from mlviz.algorithms.variables import Variables, hidden, result_of
from mlviz.arrays import Floats, Ints

BLOWN_UP = 25  # times the loss with every weight at zero


class LinearLoss(Protocol):
    @property
    def X(self) -> Floats: ...
    @property
    def y(self) -> Floats: ...
    @property
    def penalty(self) -> Penalty: ...
    @property
    def at_zero(self) -> float: ...
    def __call__(self, w: Floats) -> float: ...
    def predict(self, z: Floats) -> Floats: ...
    def is_flat(self, w: Floats, tol: float) -> bool: ...


@dataclass(frozen=True, eq=False)
class Stopping:
    """Both tests look at all the rows, whatever the batch was."""

    _loss: LinearLoss
    tol: float
    max_iter: int

    def ending(self, w: Floats, iteration: int) -> str | None:
        if self._loss.is_flat(w, self.tol):
            return "converged"
        return "step_limit" if iteration >= self.max_iter else None

    def diverged(self, w: Floats) -> bool:
        return self._loss(w) > BLOWN_UP * self._loss.at_zero


def descent(
    X: Floats,
    y: Floats,
    w: Floats,
    predict: Callable[[Floats], Floats],
    penalty: Penalty,
    optimizer: Optimizer,
    batches: Iterator[Ints | slice],
    stop: Stopping,
    iteration: int,
) -> Steps:
    for batch in batches:
        # Compute the gradient on a batch of rows
        ahead = optimizer.look_ahead(w)
        y_hat = predict(X[batch] @ ahead.T)
        error = y_hat - y[batch]
        g = error.T @ X[batch] / len(error)
        g = penalty.with_l1(g + penalty.l2 * ahead, w)
        yield "gradient"

        if ending := stop.ending(w, iteration):
            return ending

        iteration += 1
        w = yield from optimizer.update(w, g)
        if stop.diverged(w):
            return "diverged"


@dataclass
class Truncated(Optimizer):
    """Under an L1 penalty a weight would hop over zero for ever, and never reach it."""

    rule: Optimizer
    _l1: Floats

    def look_ahead(self, w: Floats) -> Floats:
        return self.rule.look_ahead(w)

    def update(self, w: Floats, g: Floats) -> Steps:
        # Take the optimizer's step, but stop any
        # penalised weight at 0 rather than cross it
        proposed = result_of(self.rule.update(w, g))
        w = self.stop_at_zero(w, proposed, g)
        yield "update"
        return w

    def stop_at_zero(self, w: Floats, proposed: Floats, g: Floats) -> Floats:
        new = stop_at_zero(w, proposed, g, self._l1)
        if isinstance(self.rule, Momentum):
            self.rule.velocity = np.where(new == proposed, self.rule.velocity, -w)
        return new


def is_plain(params: Any) -> bool:
    """Whether it is the textbook's gradient descent, which each model writes out in full."""
    return bool(params.solver == "batch" and params.optimizer == "sgd" and params.penalty != "l1")


def batches(n: int, params: Any, rng: np.random.Generator) -> Iterator[Ints | slice]:
    """Every row once, in a fresh order, and then again."""
    size = 1 if params.solver == "stochastic" else params.batch_size
    while True:
        if params.solver == "batch":
            yield slice(None)
        else:
            yield from np.array_split(rng.permutation(n), range(size, n, size))


@hidden
def descend(
    loss: LinearLoss, w: Floats, params: Any, rng: np.random.Generator, start: Variables | None
) -> Steps:
    earlier = vars(start).get("optimizer") if start else None
    optimizer = optimizer_for(params, w, getattr(earlier, "rule", earlier))
    if params.penalty == "l1":
        optimizer = Truncated(params.learning_rate, optimizer, loss.penalty.l1)
    rows, stop = batches(len(loss.X), params, rng), Stopping(loss, params.tol, params.max_iter)
    model = loss.X, loss.y, w, loss.predict, loss.penalty
    return (yield from descent(*model, optimizer, rows, stop, start.iteration if start else 0))
