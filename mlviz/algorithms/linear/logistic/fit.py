"""Logistic regression, by Newton's method or by gradient descent."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from mlviz.algorithms.descent.rules import Move
from mlviz.algorithms.legacy import Ending, Steps, Streams
from mlviz.algorithms.linear import controls
from mlviz.algorithms.linear.descent import Weights, descend, measured, moved
from mlviz.algorithms.linear.lasso import newton_step, with_l1
from mlviz.algorithms.linear.log_loss import LogLoss, class_scores, probability
from mlviz.algorithms.settings import Choice, Number
from mlviz.arrays import Floats, Ints
from mlviz.data.sample import Sample


@dataclass(frozen=True)
class Params:
    solver: Annotated[
        str,
        Choice(
            "Solver",
            "Newton's method, or descent on all points, a few or one at a time.",
            options={"newton": "Newton's method", **controls.DESCENTS},
            main=True,
        ),
    ] = "newton"
    learning_rate: Annotated[float, replace(controls.LEARNING_RATE, slider=(0.01, 100))] = 1.0
    degree: Annotated[int, controls.DEGREE] = 1
    C: Annotated[
        float,
        Number(
            "Freedom  C",
            "The lower it is, the stronger the penalty on large weights.",
            slider=(0.001, 1000),
            log=True,
            main=True,
            live=True,
            when=controls.PENALISED,
        ),
    ] = 1.0
    penalty: Annotated[str, controls.PENALTY] = "l2"
    optimizer: Annotated[str, controls.OPTIMIZER] = "sgd"
    momentum: Annotated[float, controls.MOMENTUM] = 0.9
    batch_size: Annotated[int, controls.BATCH_SIZE] = 16
    max_iter: Annotated[int, controls.MAX_ITER] = 1000
    tol: Annotated[float, controls.TOL] = 1e-6


@dataclass(frozen=True, eq=False)
class State(Weights[LogLoss]):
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
