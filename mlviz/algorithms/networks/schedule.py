"""What goes round backpropagation: the batches, dropout, the penalty, and when to stop."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from mlviz.algorithms.descent.optimizers import Rule
from mlviz.algorithms.networks.layers import Activations, Architecture, Dropout
from mlviz.algorithms.variables import hidden
from mlviz.arrays import Floats, Ints

FIRST_SHOWN = 2  # updates
LONGEST_WAIT = 80  # updates between two steps
BLOWN_UP = 1e6  # times the first loss


class Settings(Rule, Protocol):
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


def is_shown(detail: str, updates: int, is_due: bool) -> bool:
    """Numbering every part of thousands of updates would be slow."""
    return updates < FIRST_SHOWN or detail == "all" or (detail == "some" and is_due)


class Schedule:
    def __init__(
        self,
        rows: int,
        network: Architecture,
        params: Settings,
        dropout: float,
        rng: np.random.Generator,
        updates: int,
    ) -> None:
        self.size = min(params.batch_size, rows)
        self.shown = True  # the parts of this batch's update are numbered steps
        self._rows, self._network, self._dropout, self._rng = rows, network, dropout, rng
        self._detail, self._updates, self._position = params.detail, updates, 0

    @hidden
    def batches(self) -> Iterator[Ints]:
        """Every row once, in a fresh order."""
        order = self._rng.permutation(self._rows)
        for position, first in enumerate(range(0, self._rows, self.size), start=1):
            self._position = position
            self.shown = is_shown(self._detail, self._updates, self._position == 1)
            yield order[first : first + self.size]
            self._updates += 1

    def activations(self, n: int) -> Activations:
        """Each layer's activation function, with any dropout."""
        f, p = self._network.functions, self._dropout
        if not p:
            return f
        # Turn units off at random, and scale up the rest
        sizes = enumerate(self._network.sizes[1:-1], start=1)
        kept = {k: self._rng.random((units, n)) >= p for k, units in sizes}
        return f | {k: Dropout(f[k], kept[k] / (1 - p)) for k in kept}

    @hidden
    def is_overdue(self) -> bool:
        return self._position % LONGEST_WAIT == 0


@dataclass(frozen=True, eq=False)
class WeightPenalty:
    """As in scikit-learn, it spares the biases and is divided by the batch size."""

    kind: str
    alpha: float
    _each: Floats  # alpha for a weight, and 0 for a bias

    @classmethod
    def of(cls, network: Architecture, kind: str = "none", alpha: float = 0) -> "WeightPenalty":
        return cls(kind, alpha, alpha * network.is_weight())

    def __call__(self, w: Floats) -> float:
        if self.kind == "none":
            return 0
        return float(self._each @ abs(w) if self.kind == "l1" else self._each @ w**2 / 2)

    def added_to(self, g: Floats, w: Floats, n: int) -> Floats:
        if self.kind == "none":
            return g
        slope = np.sign(w) if self.kind == "l1" else w
        penalised: Floats = g + self._each * slope / n
        return penalised


class EarlyStopping:
    def __init__(self, params: Settings, first_loss: float, batch_size: int) -> None:
        self.max_iter, self._params, self._batch_size = params.max_iter, params, batch_size
        self._limit, self._best, self._stalled = BLOWN_UP * (first_loss + 1), np.inf, 0

    def ending(self, loss: float, penalty: float) -> str | None:
        if loss > self._limit:
            return "diverged"
        objective, tol = loss + penalty / self._batch_size, self._params.tol
        self._stalled = 0 if objective < self._best - tol else self._stalled + 1
        self._best = min(self._best, objective)
        settled = objective <= 1.1 * self._best + 10 * tol
        return "converged" if settled and self._stalled > self._params.n_iter_no_change else None
