"""A two-class support vector machine, and the vote among several."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlviz.algorithms.kernel.kernels import Kernel
from mlviz.arrays import Bools, Floats, Ints
from mlviz.data.points import look_up
from mlviz.data.sample import Sample


@dataclass(frozen=True, eq=False)
class Duel:
    """The points of two classes. The second class has y = +1."""

    classes: tuple[int, int]
    rows: Ints
    ids: Ints
    X: Floats
    y: Floats
    low: Floats  # the box that each weight stays in
    high: Floats
    kernel: Kernel
    diagonal: Floats

    @classmethod
    def of(cls, data: Sample, classes: tuple[int, int], kernel: Kernel, C: float) -> "Duel":
        rows = np.flatnonzero(np.isin(data.y, classes))
        X, y = data.X[rows], np.where(data.y[rows] == classes[1], 1.0, -1.0)
        low, high = np.minimum(C * y, 0), np.maximum(C * y, 0)
        return cls(classes, rows, data.ids[rows], X, y, low, high, kernel, kernel.diagonal(X))


@dataclass(frozen=True, eq=False)
class Machine:
    duel: Duel
    a: Floats  # y * alpha
    error: Floats  # f(x) - y, leaving out the bias
    iteration: int

    @classmethod
    def blank(cls, duel: Duel) -> "Machine":
        return cls(duel, np.zeros(len(duel.y)), -duel.y, 0)

    @property
    def support(self) -> Bools:
        return np.asarray(self.a != 0)

    @property
    def free(self) -> Bools:
        """Support vectors below the cap C. At the optimum they lie exactly on the margin."""
        return np.asarray((self.duel.low < self.a) & (self.a < self.duel.high))

    @cached_property
    def bias(self) -> float:
        if self.free.any():
            return -float(self.error[self.free].mean())
        rising, falling = self.error[self.a < self.duel.high], self.error[self.a > self.duel.low]
        return -float(rising.min() + falling.max()) / 2

    @property
    def fitted(self) -> Floats:
        """f(x) for the training points."""
        return np.asarray(self.error + self.duel.y + self.bias)

    @property
    def slack(self) -> Floats:
        return np.asarray(np.maximum(1 - self.duel.y * self.fitted, 0))

    @cached_property
    def dual_objective(self) -> float:
        return float(self.a.dot(self.duel.y) - self.a.dot(self.error)) / 2

    @property
    def w_length(self) -> float:
        return float(np.sqrt(max(self.a @ (self.error + self.duel.y), 0)))

    @property
    def w(self) -> Floats:
        """The weights of a linear machine."""
        return np.asarray(self.a @ (self.duel.X - self.duel.kernel.origin))

    def decide(self, X: Floats) -> Floats:
        vectors, weights = self.duel.X[self.support], self.a[self.support]
        return self.duel.kernel.weighted_sum(X, vectors, weights) + self.bias

    def decide_on_grid(self, xs: Floats, ys: Floats) -> Floats:
        vectors, weights = self.duel.X[self.support], self.a[self.support]
        return self.duel.kernel.weighted_sum_on_grid(xs, ys, vectors, weights) + self.bias


def resumed(duel: Duel, earlier: Machine) -> Machine:
    """An earlier machine's weights, made to fit changed points or settings."""
    a = np.clip(look_up(duel.ids, earlier.duel.ids, earlier.a, 0), duel.low, duel.high)
    # The weights must sum to zero, so the heavier class gives some up.
    positive, negative = a[a > 0].sum(), -a[a < 0].sum()
    if not np.isclose(positive, negative, rtol=1e-12, atol=0):
        heavier = a > 0 if positive > negative else a < 0
        a[heavier] *= min(positive, negative) / max(positive, negative)
    error = duel.kernel.weighted_sum(duel.X, duel.X[a != 0], a[a != 0]) - duel.y
    return Machine(duel, a, error, earlier.iteration)


def vote(machines: tuple[Machine, ...], X: Floats) -> Ints:
    """The class that wins most duels. As in libsvm, a tie goes to the first."""
    votes = np.zeros((machines[-1].duel.classes[1] + 1, len(X)), dtype=int)
    for machine in machines:
        first, second = machine.duel.classes
        second_wins = machine.decide(X) > 0
        votes[second] += second_wins
        votes[first] += ~second_wins
    return np.asarray(votes.argmax(axis=0))


def closest_duels(machines: tuple[Machine, ...], X: Floats) -> Floats:
    """For each class, f(x) in the duel where it does worst."""
    worst = np.full((machines[-1].duel.classes[1] + 1, len(X)), np.inf)
    for machine in machines:
        (first, second), f = machine.duel.classes, machine.decide(X)
        worst[first], worst[second] = np.minimum(worst[first], -f), np.minimum(worst[second], f)
    return worst
