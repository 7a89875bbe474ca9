"""Gradient descent on a linear model's weights.

Linear and logistic regression differ only in
how a weighted sum becomes a prediction.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Generic, Protocol, TypeVar

import numpy as np

from mlviz.algorithms.descent.rules import RULES, Move, Rates, look_ahead
from mlviz.algorithms.legacy import Ending, Steps, Streams
from mlviz.algorithms.linear.lasso import stop_at_zero, with_l1
from mlviz.arrays import Floats, Ints

BLOWN_UP = 25  # times the loss of a blind guess

L = TypeVar("L")  # a LogLoss or a SquaredLoss


class Schedule(Rates, Protocol):
    @property
    def solver(self) -> str: ...
    @property
    def batch_size(self) -> int: ...
    @property
    def max_iter(self) -> int: ...
    @property
    def tol(self) -> float: ...


@dataclass(frozen=True, eq=False)
class Weights(Generic[L]):
    phase: str
    objective: L
    w: Floats
    loss: float
    move: Move
    g: Floats | None = None
    error: Floats | None = None  # for the points in `rows`
    rows: Ints | slice | None = None
    aim: Floats | None = None  # Newton's full step
    share: float = 1  # how much of it was taken


S = TypeVar("S", bound=Weights[Any])


def descend(state: S, params: Schedule, random: Streams) -> Steps[S]:
    loss, rule = state.objective, RULES[params.optimizer]
    batch = batches(loss.A.shape[1], params, random.batches)
    while True:
        # Each point pulls by its error
        rows = next(batch)
        A, Y = loss.A[:, rows], loss.Y[:, rows]
        w = look_ahead(state.w, state.move, params)
        error = loss.prediction(w @ A) - Y
        g = error @ A.T / A.shape[1] + loss.l2 * w
        g = with_l1(g, state.w, loss.l1)
        state = measured(state, g, error, rows)
        yield state

        if loss.is_flat(state.w, params.tol):
            return Ending.CONVERGED
        if state.move.count >= params.max_iter:
            return Ending.STEP_LIMIT

        take = partial(stepped, state, g)
        state = yield from rule(g, state.move, params, take)
        if state.loss > BLOWN_UP * loss.blind:
            return Ending.DIVERGED


def batches(n: int, params: Schedule, rng: np.random.Generator) -> Iterator[Ints | slice]:
    """Every point once, in a fresh order, and then again."""
    size = 1 if params.solver == "stochastic" else params.batch_size
    while True:
        if params.solver == "batch":
            yield slice(None)
        else:
            yield from np.array_split(rng.permutation(n), range(size, n, size))


def measured(state: S, g: Floats, error: Floats, rows: Ints | slice = slice(None)) -> S:
    return type(state)("gradient", state.objective, state.w, state.loss, state.move, g, error, rows)


def moved(state: S, move: Move, phase: str, share: float = 1) -> S:
    w = state.w + move.step
    return type(state)(phase, state.objective, w, state.objective(w), move, state.g, share=share)


def stepped(state: S, g: Floats, move: Move) -> S:
    step = stop_at_zero(state.w, move.step, g, state.objective.l1)
    return moved(state, replace(move, step=step), "step")
