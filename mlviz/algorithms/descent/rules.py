"""Six ways to turn a gradient into a step.

Each rule is given the gradient `g` and its own last
move. `take` makes the move and returns the new state.
"""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Protocol, TypeAlias, TypeVar

import numpy as np

from mlviz.arrays import Floats

S = TypeVar("S")
TINY = 1e-8  # keeps a division away from zero


class Rates(Protocol):
    @property
    def optimizer(self) -> str: ...
    @property
    def learning_rate(self) -> float: ...
    @property
    def momentum(self) -> float: ...


@dataclass(frozen=True, eq=False)
class Move:
    step: Floats
    push: Floats  # the part due to this gradient
    mean: Floats  # of the gradients so far
    square: Floats  # of their squares
    count: int

    @classmethod
    def none(cls, like: Floats) -> "Move":
        zero = np.zeros_like(like)
        return cls(zero, zero, zero, zero, 0)

    def then(
        self,
        step: Floats,
        push: Floats | None = None,
        mean: Floats | None = None,
        square: Floats | None = None,
    ) -> "Move":
        return Move(
            step,
            step if push is None else push,
            self.mean if mean is None else mean,
            self.square if square is None else square,
            self.count + 1,
        )


Take: TypeAlias = Callable[[Move], S]
Update: TypeAlias = Generator[S, None, S]


def sgd(g: Floats, last: Move, rates: Rates, take: Take[S]) -> Update[S]:
    # SGD: step straight down the slope
    step = -rates.learning_rate * g
    state = take(last.then(step))
    yield state
    return state


def momentum(g: Floats, last: Move, rates: Rates, take: Take[S]) -> Update[S]:
    # Momentum: keep rolling, and add a push
    push = -rates.learning_rate * g
    step = rates.momentum * last.step + push
    state = take(last.then(step, push))
    yield state
    return state


def adagrad(g: Floats, last: Move, rates: Rates, take: Take[S]) -> Update[S]:
    # AdaGrad: slow down where it was steep
    square = last.square + g**2
    size = np.sqrt(square) + TINY
    step = -rates.learning_rate * g / size
    state = take(last.then(step, square=square))
    yield state
    return state


def rmsprop(g: Floats, last: Move, rates: Rates, take: Take[S]) -> Update[S]:
    # RMSProp: the same, but forget old slopes
    square = 0.9 * last.square + 0.1 * g**2
    size = np.sqrt(square) + TINY
    step = -rates.learning_rate * g / size
    state = take(last.then(step, square=square))
    yield state
    return state


def adam(g: Floats, last: Move, rates: Rates, take: Take[S]) -> Update[S]:
    # Adam: average the slope and its square
    b1, b2 = rates.momentum, 0.999
    mean = b1 * last.mean + (1 - b1) * g
    square = b2 * last.square + (1 - b2) * g**2
    # Both began at 0, so scale them up
    t = last.count + 1
    size = np.sqrt(square / (1 - b2**t)) + TINY
    rate = rates.learning_rate / (1 - b1**t)
    step = -rate * mean / size
    push = -rate * (1 - b1) * g / size
    move = last.then(step, push, mean, square)
    state = take(move)
    yield state
    return state


def look_ahead(w: Floats, last: Move, rates: Rates) -> Floats:
    """Where to measure the gradient.

    Nesterov is momentum that measures it where
    it is about to be carried.
    """
    if rates.optimizer == "nesterov":
        return w + rates.momentum * last.step
    return w


RULES = {
    "sgd": sgd,
    "momentum": momentum,
    "nesterov": momentum,
    "adagrad": adagrad,
    "rmsprop": rmsprop,
    "adam": adam,
}
