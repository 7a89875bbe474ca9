"""A support vector machine, trained by sequential minimal optimization (SMO).

Each point has a weight alpha between 0 and C. The code
keeps `a = y * alpha`, with y = +1 or -1, so the model is
f(x) = sum(a * K(x)) + b and the weights `a` sum to zero.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations
from typing import Annotated

import numpy as np

from mlviz.algorithms.kernel.kernels import Kernel
from mlviz.algorithms.kernel.machine import Duel, Machine, resumed, vote
from mlviz.algorithms.legacy import Ending, Steps, Streams
from mlviz.algorithms.settings import Choice, Flag, Number
from mlviz.arrays import Floats, Ints
from mlviz.data.sample import Sample

UNLIFTED = {"lift": (False,)}
POLY = {"kernel": ("poly",), **UNLIFTED}


@dataclass(frozen=True)
class Params:
    kernel: Annotated[
        str,
        Choice(
            "Kernel",
            "The shape that the boundary may take.",
            options={"linear": "Linear", "poly": "Polynomial", "rbf": "RBF"},
            when=UNLIFTED,
            main=True,
        ),
    ] = "rbf"
    C: Annotated[
        float,
        Number(
            "Error cost  C",
            "The price of a point inside the margin.",
            slider=(0.01, 1000),
            log=True,
            main=True,
            live=True,
        ),
    ] = 1.0
    gamma: Annotated[
        float | str,
        Number(
            "Tightness  gamma",
            "The higher it is, the shorter each point's reach. 'scale' suits the data's spread.",
            slider=(0.01, 100),
            log=True,
            words=("scale", "auto"),
            main=True,
            live=True,
            when={"kernel": ("poly", "rbf"), **UNLIFTED},
        ),
    ] = "scale"
    degree: Annotated[
        int,
        Number(
            "Degree",
            "The polynomial's highest power.",
            slider=(1, 6),
            whole=True,
            least=1,
            most=10,
            when=POLY,
        ),
    ] = 3
    coef0: Annotated[
        float,
        Number(
            "Constant  coef0",
            "The weight of the lower powers.",
            slider=(0, 5),
            least=-1e12,
            live=True,
            when=POLY,
        ),
    ] = 1.0
    tol: Annotated[
        float,
        Number(
            "Tolerance",
            "How far a pair may break the margin at the end.",
            slider=(1e-5, 0.5),
            log=True,
            live=True,
        ),
    ] = 1e-3
    max_iter: Annotated[
        int,
        Number(
            "Most iterations",
            "When to give up, for each pair of classes.",
            slider=(10, 100_000),
            log=True,
            whole=True,
            least=1,
            live=True,
        ),
    ] = 50_000
    lift: Annotated[
        bool,
        Flag(
            "Show the kernel trick",
            "Use a kernel whose space can be drawn: each point gains its square as a height.",
            main=True,
            public=False,
        ),
    ] = False
    turn: Annotated[
        int,
        Number(
            "Turn the view",
            "In degrees, round the lifted points.",
            slider=(0, 180),
            whole=True,
            least=0,
            most=360,
            main=True,
            look=True,
            public=False,
            when={"lift": (True,)},
        ),
    ] = 20


@dataclass(frozen=True, eq=False)
class State:
    phase: str
    machines: tuple[Machine, ...]  # one for each pair of classes
    active: int
    pair: tuple[int, int] | None = None
    gap: float = 0  # how far the pair's errors differed
    curve: float = 0
    delta: float = 0

    def predict(self, X: Floats) -> Ints:
        return vote(self.machines, X)


def smo(machine: Machine, params: Params, show: Callable[..., State]) -> Steps[State]:
    """Trains the machine for one pair of classes."""
    duel, a, error = machine.duel, machine.a, machine.error
    K = duel.kernel.rows(duel.X)
    diagonal, box = duel.diagonal, Box(duel, a)
    first, last = machine.iteration, params.max_iter
    for t in range(first, last):
        # Pick the pair that most breaks the margin,
        # of the weights that the box lets move
        i = int((error + box.no_rise).argmin())
        gap = error - error[i] - box.no_fall
        if gap[gap.argmax()] < params.tol:
            return verdict(a, diagonal, params.tol)
        curve = diagonal[i] + diagonal - 2 * K(i)
        curve = np.maximum(curve, 1e-12)
        j = int((gap * abs(gap) / curve).argmax())
        pair = (i, j), gap[j], curve[j]
        yield show("pick", a, error, t, *pair)

        # Shift weight as far as the box allows
        room = box.room(a, i, j)
        delta = min(gap[j] / curve[j], room)
        a = box.shift(a, i, j, delta)
        error = error + delta * (K(i) - K(j))
        yield show("move", a, error, t + 1, *pair, delta)
    return Ending.STEP_LIMIT


def fit(data: Sample, params: Params, random: Streams, start: State | None) -> Steps[State]:
    kernel = choose_kernel(data.X, params)
    pairs = combinations(range(len(data.classes)), 2)
    duels = [Duel.of(data, pair, kernel, params.C) for pair in pairs]
    if start is None:
        # Start with no weight on any point
        machines = tuple(map(Machine.blank, duels))
        yield State("start", machines, 0)

        if params.lift:
            # With K(x, z) = x·z + |x|²|z|², it is
            # as if each point had the height |x|²
            yield State("lift", machines, 0)
    else:
        machines = tuple(map(resumed, duels, start.machines))

    # One machine for each pair of classes
    ending = Ending.CONVERGED
    for n, machine in enumerate(machines):
        progress = Progress(machines, n)
        result = yield from smo(machine, params, progress.show)
        machines = progress.machines
        if result is not Ending.CONVERGED:
            ending = result

    # Only points with weight shape the boundary
    yield State("done", machines, len(machines) - 1)
    return ending


@dataclass
class Progress:
    """All the machines, while one of them trains."""

    machines: tuple[Machine, ...]
    active: int

    def show(
        self,
        phase: str,
        a: Floats,
        error: Floats,
        iteration: int,
        pair: tuple[int, int],
        gap: float,
        curve: float,
        delta: float = 0,
    ) -> State:
        if a is not self.machines[self.active].a:
            machines = list(self.machines)
            machines[self.active] = Machine(machines[self.active].duel, a, error, iteration)
            self.machines = tuple(machines)
        return State(phase, self.machines, self.active, pair, gap, curve, delta)


class Box:
    """Keeps each alpha between 0 and C."""

    def __init__(self, duel: Duel, a: Floats) -> None:
        self.low, self.high = duel.low, duel.high
        # Infinite for a weight that is at that wall, so that it is never picked. Otherwise 0.
        self.no_rise = np.where(a < self.high, 0, np.inf)
        self.no_fall = np.where(a > self.low, 0, np.inf)

    def room(self, a: Floats, i: int, j: int) -> float:
        return float(min(self.high[i] - a[i], a[j] - self.low[j]))

    def shift(self, a: Floats, i: int, j: int, delta: float) -> Floats:
        """From j to i, landing exactly on a wall when it gets there."""
        a, high, low = a.copy(), self.high[i], self.low[j]
        a[i] = high if delta >= high - a[i] else a[i] + delta
        a[j] = low if delta >= a[j] - low else a[j] - delta
        for k in (i, j):
            self.no_rise[k] = 0 if a[k] < self.high[k] else np.inf
            self.no_fall[k] = 0 if a[k] > self.low[k] else np.inf
        return a


def verdict(a: Floats, diagonal: Floats, tol: float) -> Ending:
    """Huge kernel values drown the margin in rounding, and then a closed gap proves nothing."""
    lengths = np.sqrt(np.abs(diagonal[a != 0]))
    rounding = np.finfo(float).eps * (np.abs(a[a != 0]) @ lengths) * lengths.max(initial=0)
    return Ending.CONVERGED if rounding < max(tol, 0.01) else Ending.DIVERGED


def choose_kernel(X: Floats, params: Params) -> Kernel:
    gamma = params.gamma
    if isinstance(gamma, str):
        variance = float(X.var()) if gamma == "scale" else 1
        gamma = 1 / (X.shape[1] * (variance or 1))
    name = "lifted" if params.lift else params.kernel
    origin = X.mean(axis=0) * (name != "poly")
    return Kernel(name, gamma, params.degree, params.coef0, origin)
