"""Logistic regression, by Newton's method or by gradient descent."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated

import numpy as np

from mlviz.algorithms.base import Ending, Steps, Streams
from mlviz.algorithms.descent.rules import RULES, Move, look_ahead
from mlviz.algorithms.descent.rules_explain import LEARNING_RATE, MOMENTUM, OPTIMIZER
from mlviz.algorithms.linear.lasso import newton_step, stop_at_zero, with_l1
from mlviz.algorithms.linear.log_loss import LogLoss, class_scores, probability
from mlviz.algorithms.settings import Choice, Number
from mlviz.arrays import Floats, Ints
from mlviz.data.sample import Sample

DESCENT = {"solver": ("batch", "mini-batch", "stochastic")}
BLOWN_UP = 25  # times the loss of a blind guess


@dataclass(frozen=True)
class Params:
    solver: Annotated[
        str,
        Choice(
            "Solver",
            "Newton's method, or descent on all points, a few or one at a time.",
            options={
                "newton": "Newton's method",
                "batch": "Batch descent",
                "mini-batch": "Mini-batch descent",
                "stochastic": "Stochastic descent",
            },
            main=True,
        ),
    ] = "newton"
    learning_rate: Annotated[float, replace(LEARNING_RATE, slider=(0.01, 100), when=DESCENT)] = 1.0
    degree: Annotated[
        int,
        Number(
            "Degree",
            "Adds powers and products, so the boundary can bend.",
            slider=(1, 8),
            whole=True,
            least=1,
            most=10,
            main=True,
        ),
    ] = 1
    C: Annotated[
        float,
        Number(
            "Freedom  C",
            "The lower it is, the stronger the penalty on large weights.",
            slider=(0.001, 1000),
            log=True,
            main=True,
            live=True,
            when={"penalty": ("l1", "l2")},
        ),
    ] = 1.0
    penalty: Annotated[
        str,
        Choice(
            "Penalty",
            "L2 shrinks all weights; L1 sets some to exactly zero.",
            options={"none": "None", "l1": "L1", "l2": "L2"},
            live=True,
        ),
    ] = "l2"
    optimizer: Annotated[str, replace(OPTIMIZER, when=DESCENT)] = "sgd"
    momentum: Annotated[
        float, replace(MOMENTUM, when=DESCENT | {"optimizer": ("momentum", "nesterov", "adam")})
    ] = 0.9
    batch_size: Annotated[
        int,
        Number(
            "Batch size",
            "Points for each step.",
            slider=(2, 128),
            log=True,
            whole=True,
            least=1,
            live=True,
            when={"solver": ("mini-batch",)},
        ),
    ] = 16
    max_iter: Annotated[
        int,
        Number(
            "Most iterations",
            "How many times the weights may change.",
            slider=(10, 10_000),
            log=True,
            whole=True,
            least=1,
            live=True,
        ),
    ] = 1000
    tol: Annotated[
        float,
        Number(
            "Tolerance",
            "A gradient this small counts as flat.",
            slider=(1e-9, 0.01),
            log=True,
            live=True,
        ),
    ] = 1e-6


@dataclass(frozen=True, eq=False)
class State:
    phase: str
    objective: LogLoss
    w: Floats
    loss: float
    move: Move
    g: Floats | None = None
    error: Floats | None = None  # p - y, for the points in `rows`
    rows: Ints | slice | None = None
    aim: Floats | None = None  # Newton's full step
    share: float = 1  # how much of it was taken

    def scores(self, X: Floats) -> Floats:
        return class_scores(self.w @ self.objective.basis.design(X))

    def probabilities(self, X: Floats) -> Floats:
        return probability(self.scores(X))

    def predict(self, X: Floats) -> Ints:
        return np.asarray(self.scores(X).argmax(axis=0))


def fit(data: Sample, params: Params, random: Streams, start: State | None) -> Steps[State]:
    loss = LogLoss.of(data, params.degree, params.penalty, params.C)
    if start is None:
        # Start with every weight at zero
        w = np.zeros_like(loss.l2)
        state = State("start", loss, w, loss(w), Move.none(w))
        yield state
    else:
        w = loss.basis.scaled(start.objective.basis.unscaled(start.w))
        state = State("start", loss, w, loss(w), start.move)

    if params.solver == "newton":
        return (yield from newton(state, params))
    return (yield from descend(state, params, random))


def newton(state: State, params: Params) -> Steps[State]:
    loss = state.objective
    A, Y, n = loss.A, loss.Y, loss.A.shape[1]
    while True:
        # Each point pulls by its error, p - y
        w = state.w
        p = probability(w @ A)
        g = (p - Y) @ A.T / n + loss.l2 * w
        slope = with_l1(g, w, loss.l1)
        state = measured(state, slope, p - Y)
        yield state

        if abs(slope).max() < params.tol:
            return Ending.CONVERGED
        if state.move.count >= params.max_iter:
            return Ending.STEP_LIMIT

        # Fit a bowl here, and aim for its bottom
        H = loss.hessian(p)
        flat = g.ravel(), w.ravel(), loss.l1.ravel()
        aim = newton_step(H, *flat).reshape(w.shape)
        yield replace(state, phase="aim", aim=aim)

        # Go there, or part way if the loss rises
        share = 1.0
        while loss(w + share * aim) > state.loss:
            share /= 2
        move = state.move.then(share * aim)
        state = moved(state, move, "jump", share)
        yield state

        if np.array_equal(state.w, w):
            return Ending.STEP_LIMIT


def descend(state: State, params: Params, random: Streams) -> Steps[State]:
    loss, rule = state.objective, RULES[params.optimizer]
    batch = batches(loss.A.shape[1], params, random.batches)
    while True:
        # Each point pulls by its error, p - y
        rows = next(batch)
        A, Y = loss.A[:, rows], loss.Y[:, rows]
        w = look_ahead(state.w, state.move, params)
        error = probability(w @ A) - Y
        g = error @ A.T / A.shape[1] + loss.l2 * w
        g = with_l1(g, state.w, loss.l1)
        state = measured(state, g, error, rows)
        yield state

        if abs(loss.gradient(state.w)).max() < params.tol:
            return Ending.CONVERGED
        if state.move.count >= params.max_iter:
            return Ending.STEP_LIMIT

        take = partial(stepped, state, g)
        state = yield from rule(g, state.move, params, take)
        if state.loss > BLOWN_UP * np.log(max(len(Y), 2)):
            return Ending.DIVERGED


def batches(n: int, params: Params, rng: np.random.Generator) -> Iterator[Ints | slice]:
    """Every point once, in a fresh order, and then again."""
    size = 1 if params.solver == "stochastic" else params.batch_size
    while True:
        if params.solver == "batch":
            yield slice(None)
        else:
            yield from np.array_split(rng.permutation(n), range(size, n, size))


def measured(state: State, g: Floats, error: Floats, rows: Ints | slice = slice(None)) -> State:
    return State("gradient", state.objective, state.w, state.loss, state.move, g, error, rows)


def moved(state: State, move: Move, phase: str, share: float = 1) -> State:
    w = state.w + move.step
    return State(phase, state.objective, w, state.objective(w), move, state.g, share=share)


def stepped(state: State, g: Floats, move: Move) -> State:
    step = stop_at_zero(state.w, move.step, g, state.objective.l1)
    return moved(state, replace(move, step=step), "step")
