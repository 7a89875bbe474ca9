"""A two-class support vector machine, and the one-versus-one vote among several."""

from dataclasses import dataclass
from functools import cached_property
from typing import cast

import numpy as np
from numpy.typing import NDArray

from mlviz.algorithms.kernel.kernels import Kernel
from mlviz.algorithms.variables import Variables
from mlviz.arrays import Bools, Floats, Ints, read_only
from mlviz.data.points import look_up
from mlviz.data.sample import Sample


def index_sets(y: Floats, alpha: Floats, C: float) -> tuple[Bools, Bools]:
    """I_up and I_low: the points where 0 <= alpha <= C lets y * alpha rise, and lets it fall."""
    below_C, above_0 = alpha < C, alpha > 0
    return np.where(y > 0, below_C, above_0), np.where(y > 0, above_0, below_C)


def intercept(y: Floats, alpha: Floats, E: Floats, C: float) -> float:
    """The b that puts the free support vectors on the margin."""
    free = (alpha > 0) & (alpha < C)
    if free.any():
        return -float(E[free].mean())
    up, low = index_sets(y, alpha, C)
    return -float(E[up].min() + E[low].max()) / 2


def dual_objective(y: Floats, alpha: Floats, E: Floats) -> float:
    signed = alpha * y
    return float(signed.dot(y) - signed.dot(E)) / 2


@dataclass(frozen=True, eq=False)
class Problem:
    """The points of two classes. The second class has y = +1."""

    data: Sample
    classes: tuple[int, int]
    # Each point is in up to 49 problems, so these two are of narrow types.
    rows: NDArray[np.int32]
    signs: NDArray[np.int8]
    kernel: Kernel
    C: float

    @classmethod
    def of(cls, data: Sample, classes: tuple[int, int], kernel: Kernel, C: float) -> "Problem":
        rows = np.flatnonzero((data.y == classes[0]) | (data.y == classes[1]))
        signs = np.where(data.y[rows] == classes[1], 1, -1).astype(np.int8)
        return cls(data, classes, rows.astype(np.int32), signs, kernel, C)

    @property
    def y(self) -> Floats:
        return read_only(self.signs.astype(float))

    @property
    def X(self) -> Floats:
        """Not kept, as each class is in many problems."""
        X = self.data.X
        return X if len(self.rows) == len(X) else X[self.rows]

    @property
    def ids(self) -> Ints:
        return self.data.ids[self.rows]

    @property
    def name(self) -> str:
        return " against ".join(map(self.data.class_name, self.classes))


@dataclass(frozen=True, eq=False)
class Machine:
    problem: Problem
    alpha: Floats
    E: Floats  # u - y, where the output u is f(x) without b
    iteration: int

    @classmethod
    def blank(cls, problem: Problem) -> "Machine":
        """It takes a byte for each point, since over a thousand may be waiting their turn."""
        return cls(
            problem, np.broadcast_to(0.0, len(problem.rows)), cast(Floats, -problem.signs), 0
        )

    @cached_property
    def support(self) -> Bools:
        return self.alpha > 0

    @property
    def index_sets(self) -> tuple[Bools, Bools]:
        return index_sets(self.problem.y, self.alpha, self.problem.C)

    @property
    def vectors(self) -> Floats:
        return self.problem.data.X[self.problem.rows[self.support]]

    @property
    def dual_coef(self) -> Floats:
        """y * alpha, for the support vectors."""
        return self.alpha[self.support] * self.problem.signs[self.support]

    @cached_property
    def has_zero_w(self) -> bool:
        """Its terms cancel, as on XOR with a linear kernel. Rounding would pass for a boundary."""
        if np.abs(self.E + self.problem.y).max() > 1e-9 or not self.support.any():
            return False
        kernel, vectors, coef = self.problem.kernel, self.vectors, self.dual_coef
        terms = np.abs(coef).sum() * np.abs(kernel.diagonal(vectors)).max()
        return bool(np.abs(kernel.weighted_sum(vectors, vectors, coef)).max() <= 1e-14 * terms)

    @property
    def errors(self) -> Floats:
        """E, without the rounding that is all there is of u while w is 0."""
        return -self.problem.y if self.has_zero_w else self.E

    @cached_property
    def b(self) -> float:
        return intercept(self.problem.y, self.alpha, self.errors, self.problem.C)

    @property
    def fitted(self) -> Floats:
        """f(x) for the training points."""
        return np.asarray(self.errors + self.problem.y + self.b)

    @property
    def slack(self) -> Floats:
        return np.asarray(np.maximum(1 - self.problem.y * self.fitted, 0))

    @cached_property
    def dual_objective(self) -> float:
        return dual_objective(self.problem.y, self.alpha, self.E)

    @property
    def w_squared(self) -> float:
        """In the kernel's feature space."""
        return float(self.dual_coef @ (self.errors + self.problem.y)[self.support])

    @property
    def margin(self) -> float | None:
        """Its width, in the model's units. There is none while w is 0."""
        return 2 / self.w_squared**0.5 if self.w_squared > 1e-18 else None

    @cached_property
    def w(self) -> Floats:
        """The weights of a linear machine."""
        return np.asarray(self._weights @ (self.vectors - self.problem.kernel.origin))

    @property
    def _weights(self) -> Floats:
        """Of the support vectors, in a sum over them."""
        return np.zeros_like(self.dual_coef) if self.has_zero_w else self.dual_coef

    def decide(self, X: Floats) -> Floats:
        return self.problem.kernel.weighted_sum(X, self.vectors, self._weights) + self.b

    def decide_on_grid(self, xs: Floats, ys: Floats) -> Floats:
        kernel = self.problem.kernel
        return kernel.weighted_sum_on_grid(xs, ys, self.vectors, self._weights) + self.b


def resumed(problem: Problem, earlier: Machine) -> Machine:
    """An earlier machine's multipliers, made to fit changed points or settings."""
    X, y = problem.X, problem.y
    signed = look_up(problem.ids, earlier.problem.ids, earlier.problem.y * earlier.alpha, 0)
    alpha = np.clip(y * signed, 0, problem.C) + 0.0
    # The sum of y * alpha must be zero, so the class with the larger total gives some up.
    positive, negative = alpha[y > 0].sum(), alpha[y < 0].sum()
    if not np.isclose(positive, negative, rtol=1e-12, atol=0):
        larger = y > 0 if positive > negative else y < 0
        alpha[larger] *= min(positive, negative) / max(positive, negative)
    E = problem.kernel.weighted_sum(X, X[alpha > 0], (y * alpha)[alpha > 0]) - y
    return Machine(problem, alpha, E, earlier.iteration)


class OneVersusOne:
    """A machine for each pair of classes, trained in turn.

    Both lists only ever grow, so the recorded steps share them, however many classes there are.
    """

    def __init__(self, untrained: list[Machine]) -> None:
        self.untrained = untrained
        self.trained: list[Machine] = []


def active_machine(state: Variables) -> Machine:
    problem = state.ensemble.untrained[state.active].problem
    return Machine(problem, state.alpha, state.E, state.iteration)


def machines_of(state: Variables) -> tuple[Machine, ...]:
    ensemble, n = state.ensemble, state.active
    return *ensemble.trained[:n], active_machine(state), *ensemble.untrained[n + 1 :]


def support_of(machines: tuple[Machine, ...]) -> Bools:
    """The training rows that are a support vector in any of them."""
    support = np.zeros(len(machines[0].problem.data.X), dtype=bool)
    for machine in machines:
        support[machine.problem.rows[machine.support]] = True
    return support


def vote(machines: tuple[Machine, ...], X: Floats) -> Ints:
    """The class with most votes. As in libsvm, a tie goes to the first."""
    votes = np.zeros((machines[-1].problem.classes[1] + 1, len(X)), dtype=int)
    for machine in machines:
        first, second = machine.problem.classes
        second_wins = machine.decide(X) > 0
        votes[second] += second_wins
        votes[first] += ~second_wins
    return np.asarray(votes.argmax(axis=0))


def least_scores(machines: tuple[Machine, ...], X: Floats) -> Floats:
    """For each class, f(x) in the machine where it does worst."""
    worst = np.full((machines[-1].problem.classes[1] + 1, len(X)), np.inf)
    for machine in machines:
        (first, second), f = machine.problem.classes, machine.decide(X)
        worst[first], worst[second] = np.minimum(worst[first], -f), np.minimum(worst[second], f)
    return worst
