"""Six rules that turn the gradient g into new weights w."""

from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np

from mlviz.algorithms.base import Steps
from mlviz.arrays import Floats

EPSILON = 1e-8  # keeps a division away from zero


@dataclass
class Optimizer:
    learning_rate: float

    def look_ahead(self, w: Floats) -> Floats:
        """Where the gradient is measured."""
        return w

    def update(self, w: Floats, g: Floats) -> Steps:
        # Step against the gradient
        w = w - self.learning_rate * g
        yield "update"
        return w


@dataclass
class Momentum(Optimizer):
    beta: float
    velocity: Floats

    def update(self, w: Floats, g: Floats) -> Steps:
        # Momentum: keep a share beta of the last step
        step = -self.learning_rate * g
        self.velocity = self.beta * self.velocity + step
        w = w + self.velocity
        yield "update"
        return w


@dataclass
class Nesterov(Momentum):
    def look_ahead(self, w: Floats) -> Floats:
        return w + self.beta * self.velocity


@dataclass
class AdaGrad(Optimizer):
    s: Floats

    def update(self, w: Floats, g: Floats) -> Steps:
        # AdaGrad: divide by the root of the sum of g²
        self.s = self.s + g**2
        size = np.sqrt(self.s) + EPSILON
        w = w - self.learning_rate * g / size
        yield "update"
        return w


@dataclass
class RMSProp(AdaGrad):
    def update(self, w: Floats, g: Floats) -> Steps:
        # RMSProp: divide by the root mean square of g
        self.s = 0.9 * self.s + 0.1 * g**2
        size = np.sqrt(self.s) + EPSILON
        w = w - self.learning_rate * g / size
        yield "update"
        return w


@dataclass
class Adam(Optimizer):
    beta: float
    m: Floats
    v: Floats
    t: int = 0

    def update(self, w: Floats, g: Floats) -> Steps:
        # Adam: moving averages of g and g². The bias of
        # m is corrected in the rate, and of v in v_hat
        beta1, beta2 = self.beta, 0.999
        self.t += 1
        self.m = beta1 * self.m + (1 - beta1) * g
        self.v = beta2 * self.v + (1 - beta2) * g**2
        rate = self.learning_rate / (1 - beta1**self.t)
        v_hat = self.v / (1 - beta2**self.t)
        w = w - rate * self.m / (np.sqrt(v_hat) + EPSILON)
        yield "update"
        return w


class Rule(Protocol):
    @property
    def optimizer(self) -> str: ...
    @property
    def learning_rate(self) -> float: ...
    @property
    def momentum(self) -> float: ...


def optimizer_for(rule: Rule, w: Floats, earlier: Optimizer | None = None) -> Optimizer:
    """It takes over an earlier one's averages, so that a run can carry on with new settings."""
    rate, beta, zero = rule.learning_rate, rule.momentum, np.zeros_like(w)
    if earlier is not None:
        settings: dict[str, Any] = {"beta": beta} if hasattr(earlier, "beta") else {}
        return replace(earlier, learning_rate=rate, **settings)
    return {
        "sgd": Optimizer(rate),
        "momentum": Momentum(rate, beta, zero),
        "nesterov": Nesterov(rate, beta, zero),
        "adagrad": AdaGrad(rate, zero),
        "rmsprop": RMSProp(rate, zero),
        "adam": Adam(rate, beta, zero, zero),
    }[rule.optimizer]
