"""One optimizer descending a surface."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated

import numpy as np

from mlviz.algorithms.descent.rules import RULES, Move, look_ahead
from mlviz.algorithms.descent.rules_explain import LEARNING_RATE, MOMENTUM, OPTIMIZER
from mlviz.algorithms.legacy import Ending, Steps, Streams
from mlviz.algorithms.settings import Number, Place
from mlviz.arrays import Floats
from mlviz.data.objective import Objective


@dataclass(frozen=True)
class Params:
    optimizer: Annotated[str, OPTIMIZER] = "sgd"
    learning_rate: Annotated[float, LEARNING_RATE] = 0.01
    noise: Annotated[
        float,
        Number(
            "Gradient noise",
            "Random error added to each gradient, as a mini-batch would.",
            slider=(0, 3),
            least=0,
            main=True,
            live=True,
        ),
    ] = 0.0
    momentum: Annotated[float, MOMENTUM] = 0.9
    start: Annotated[tuple[float, float] | None, Place("Start", "Where the descent begins.")] = None
    max_iter: Annotated[
        int,
        Number(
            "Most iterations",
            "When to stop.",
            slider=(10, 5000),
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
            "A slope this small counts as flat.",
            slider=(1e-8, 0.1),
            log=True,
            live=True,
        ),
    ] = 1e-4


@dataclass(frozen=True, eq=False)
class State:
    phase: str
    position: Floats
    height: float
    slope: Floats  # the true gradient here
    g: Floats  # the gradient as last measured
    move: Move


def fit(surface: Objective, params: Params, random: Streams, start: State | None) -> Steps[State]:
    rule = RULES[params.optimizer]
    state = start or first_state(surface, params)
    if start is None:
        # Put the ball down
        yield state

    while state.move.count < params.max_iter:
        # Measure the slope
        w, last = state.position, state.move
        spot = look_ahead(w, last, params)
        _, g = surface.at(spot)
        jitter = random.batches.normal(size=2)
        g = g + params.noise * jitter
        state = replace(state, phase="slope", g=g)
        yield state

        take = partial(moved, surface, state)
        state = yield from rule(g, last, params, take)
        if at_rest(state, params):
            return Ending.CONVERGED
        if far_off_the_map(state, surface):
            return Ending.DIVERGED
    return Ending.STEP_LIMIT


def first_state(surface: Objective, params: Params) -> State:
    w = np.array(params.start or surface.start)
    height, slope = surface.at(w)
    still = Move.none(w)
    return State("start", w, height, slope, slope, still)


def moved(surface: Objective, state: State, move: Move) -> State:
    w = state.position + move.step
    height, slope = surface.at(w)
    return State("step", w, height, slope, state.g, move)


def at_rest(state: State, params: Params) -> bool:
    speed = state.move.step / params.learning_rate
    flat = np.hypot(*state.slope) < params.tol
    still = np.hypot(*speed) < 10 * params.tol
    return bool(flat and still)


def far_off_the_map(state: State, surface: Objective) -> bool:
    reach = 1e4 * surface.bounds.size.max()
    return bool(np.hypot(*state.move.step) > reach)
