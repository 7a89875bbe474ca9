"""Linear regression, solved exactly or by gradient descent."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from mlviz.algorithms.descent.rules import Move
from mlviz.algorithms.legacy import Ending, Steps, Streams
from mlviz.algorithms.linear import controls
from mlviz.algorithms.linear.descent import Weights, descend, measured
from mlviz.algorithms.linear.lasso import with_l1
from mlviz.algorithms.linear.squared_loss import SquaredLoss
from mlviz.algorithms.settings import Choice, Number
from mlviz.arrays import Floats
from mlviz.data.sample import Sample

MOST_SEARCHES = 20
SOLVER = Choice(
    "Solver",
    "Solve for the best weights, or descend on all points, a few or one at a time.",
    options={"exact": "Exact (closed form)", **controls.DESCENTS},
    main=True,
)
ALPHA = Number(
    "Penalty strength  α",
    "The higher it is, the smaller the weights. As in Lasso and Ridge.",
    slider=(0.001, 1000),
    log=True,
    least=0,
    main=True,
    live=True,
    when=controls.PENALISED,
)


@dataclass(frozen=True)
class Params:
    solver: Annotated[str, SOLVER] = "exact"
    learning_rate: Annotated[float, replace(controls.LEARNING_RATE, slider=(0.005, 2.5))] = 0.2
    degree: Annotated[int, replace(controls.DEGREE, slider=(1, 12), most=20)] = 1
    penalty: Annotated[str, replace(controls.PENALTY, main=True)] = "none"
    alpha: Annotated[float, ALPHA] = 1.0
    optimizer: Annotated[str, controls.OPTIMIZER] = "sgd"
    momentum: Annotated[float, controls.MOMENTUM] = 0.9
    batch_size: Annotated[int, controls.BATCH_SIZE] = 16
    max_iter: Annotated[int, replace(controls.MAX_ITER, when=controls.DESCENDING)] = 1000
    tol: Annotated[float, replace(controls.TOL, when=controls.DESCENDING)] = 1e-6


@dataclass(frozen=True, eq=False)
class State(Weights[SquaredLoss]):
    def predict(self, X: Floats) -> Floats:
        return np.asarray(self.w[0] @ self.objective.design(X))


def fit(data: Sample, params: Params, random: Streams, start: State | None) -> Steps[State]:
    loss = SquaredLoss.of(data, params.degree, params.penalty, params.alpha)
    exact = params.solver == "exact"
    if start is None:
        # Start with a flat line
        w = loss.level if exact else 0 * loss.level
        state = State("start", loss, w, loss(w), Move.none(w))
        yield state
    else:
        curve = start.predict(data.X)
        w = np.linalg.lstsq(loss.A.T, curve, rcond=None)[0][None]
        state = State("start", loss, w, loss(w), start.move)

    if exact:
        return (yield from solve(state, params))
    return (yield from descend(state, params, random))


def solve(state: State, params: Params) -> Steps[State]:
    loss = state.objective
    A, y, n = loss.A, loss.Y, loss.A.shape[1]

    # Each point pulls by its error
    w = state.w
    error = w @ A - y
    g = error @ A.T / n + loss.l2 * w
    g = with_l1(g, w, loss.l1)
    state = measured(state, g, error)
    yield state

    if params.penalty != "l1" or not params.alpha:
        # Solve for where all pulls cancel:
        # (A Aᵀ + α I) w = A y
        w = loss.least_squares()
        yield solved(state, w)
        return Ending.CONVERGED

    for _ in range(MOST_SEARCHES):
        # L1 has no formula: find the weights
        # that stay at 0, and solve for the rest
        w = loss.lasso(state.w)
        state = solved(state, w)
        yield state

        if loss.is_flat(w, tol=1e-8):
            return Ending.CONVERGED
    return Ending.STEP_LIMIT


def solved(state: State, w: Floats) -> State:
    loss, move = state.objective, state.move.then(w - state.w)
    return State("solve", loss, w, loss(w), move)
