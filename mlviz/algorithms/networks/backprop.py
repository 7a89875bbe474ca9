"""Training a network, one batch at a time."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple, Protocol

import numpy as np

from mlviz.algorithms.cross_entropy import class_scores, probability
from mlviz.algorithms.descent.rules import RULES, Move, Rates, look_ahead
from mlviz.algorithms.legacy import Ending, Steps
from mlviz.algorithms.networks.layers import Masks, Net, Pass, Signals, backward, dropout, forward
from mlviz.algorithms.networks.task import Task
from mlviz.arrays import Floats, Ints

FIRST_SHOWN = 2  # updates
LONGEST_WAIT = 80  # updates between two steps
BLOWN_UP = 1e6  # times the first loss


class Schedule(Rates, Protocol):
    @property
    def batch_size(self) -> int: ...
    @property
    def max_iter(self) -> int: ...
    @property
    def tol(self) -> float: ...
    @property
    def n_iter_no_change(self) -> int: ...
    @property
    def detail(self) -> str: ...


@dataclass(frozen=True, eq=False)
class Restraint:
    """As in scikit-learn, a penalty is divided by the batch size."""

    l1: Floats | None = None  # on each weight
    l2: Floats | None = None
    dropout: float = 0

    def cost(self, w: Floats) -> float:
        l1 = 0 if self.l1 is None else self.l1 @ abs(w)
        l2 = 0 if self.l2 is None else self.l2 @ w**2
        return float(l1 + l2 / 2)

    def added_to(self, g: Floats, w: Floats, n: int) -> Floats:
        if self.l1 is not None:
            g = g + self.l1 * np.sign(w) / n
        if self.l2 is not None:
            g = g + self.l2 * w / n
        return g


class Batch(NamedTuple):
    rows: Ints
    on: Masks
    a: Signals
    error: Floats = np.zeros(0)
    g: Floats = np.zeros(0)
    blame: Signals = ()


@dataclass(frozen=True, eq=False)
class State:
    phase: str
    task: Task
    net: Net
    move: Move
    epoch: int = 0  # how many are complete
    batch: Batch | None = None

    @cached_property
    def loss(self) -> float:
        return self.task.loss(self.net)

    def then(self, phase: str, batch: Batch | None, epochs: int = 0) -> "State":
        return State(phase, self.task, self.net, self.move, self.epoch + epochs, batch)

    def moved(self, move: Move) -> "State":
        net = self.net.at(self.net.w + move.step)
        return State("update", self.task, net, move, self.epoch, self.batch)

    def outputs(self, X: Floats) -> Floats:
        return self.net(self.task.inputs(X))

    def probabilities(self, X: Floats) -> Floats:
        return probability(class_scores(self.outputs(X)))

    def predict(self, X: Floats) -> Floats:
        return self.decided(self.outputs(X))

    def decided(self, z: Floats) -> Floats:
        if self.task.targets:
            return self.task.targets.to_user(z[0])
        return np.asarray(z[0] > 0 if len(z) == 1 else z.argmax(axis=0), dtype=int)


def update(
    state: State, rows: Ints, params: Schedule, restraint: Restraint, rng: np.random.Generator
) -> Pass[State]:
    task, net, n = state.task, state.net, len(rows)
    w = look_ahead(net.w, state.move, params)
    net = net if w is net.w else net.at(w)
    X, Y = task.A.take(rows, 1), task.Y.take(rows, 1)
    on = dropout(net, restraint.dropout, n, rng)

    def passed(a: Signals) -> State:
        return state.then("forward", Batch(rows, on, a))

    def blamed(g: Floats, blame: Signals) -> State:
        g = restraint.added_to(g, w, n)
        return state.then("backward", Batch(rows, on, a, error, g, blame))

    state = yield from forward(net, X, on, passed)
    assert state.batch
    a = state.batch.a

    # Loss: how far off is each guess? This
    # is also the loss's slope at the output
    error = task.guess(a[-1]) - Y
    batch = Batch(rows, on, a, error)
    yield state.then("loss", batch)

    state = yield from backward(net, a, on, error, blamed)
    assert state.batch
    rule, g = RULES[params.optimizer], state.batch.g
    return (yield from rule(g, state.move, params, state.moved))


def train(
    state: State, params: Schedule, restraint: Restraint, rng: np.random.Generator
) -> Steps[State]:
    n = state.task.A.shape[1]
    size, first_loss = min(params.batch_size, n), state.loss
    learn: Callable[[State, Ints], Pass[State]]
    learn = partial(update, params=params, restraint=restraint, rng=rng)
    best, stalled = np.inf, 0
    while state.epoch < params.max_iter:
        order = rng.permutation(n)
        for k, first in enumerate(range(0, n, size)):
            steps = learn(state, order[first : first + size])
            if is_shown(params.detail, state.move.count, k == 0):
                state = yield from steps
            else:
                *_, state = steps
            if (k + 1) % LONGEST_WAIT == 0:
                # Part of the way through a long epoch
                yield state.then("batches", state.batch)

        # An epoch: every point has had a turn
        state = state.then("epoch", state.batch, 1)
        yield state

        if state.loss > BLOWN_UP * (first_loss + 1):
            return Ending.DIVERGED
        cost = state.loss + restraint.cost(state.net.w) / size
        stalled = 0 if cost < best - params.tol else stalled + 1
        best = min(best, cost)
        settled = cost <= 1.1 * best + 10 * params.tol
        if stalled > params.n_iter_no_change and settled:
            return Ending.CONVERGED
    return Ending.STEP_LIMIT


def is_shown(detail: str, updates: int, is_due: bool) -> bool:
    """Showing every part of thousands of updates would be slow."""
    return updates < FIRST_SHOWN or detail == "all" or (detail == "some" and is_due)
