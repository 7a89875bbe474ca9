"""The stored points and their predictions. Nothing here depends on the dragged query."""

from collections import deque
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache

import numpy as np

from mlviz.algorithms.neighbours.search import Search, effort, first_copies
from mlviz.arrays import Floats, Ints, read_only
from mlviz.data.sample import Sample

MOST_REMEMBERED = 6_000_000  # numbers in past outputs
QUICK_EFFORT = 60_000_000


def weights_of(distances: Floats, weighting: str) -> Floats:
    """Each neighbour's share of its query's vote. Any at distance 0 take it all."""
    if weighting == "uniform":
        return np.full(distances.shape, 1 / distances.shape[-1])
    closest = distances.min(axis=-1, keepdims=True)
    weights = np.divide(closest, distances, out=np.ones(distances.shape), where=distances > closest)
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def tally(y: Floats, weights: Floats, classes: int) -> Floats:
    """A row of vote shares for each class; with no classes, one row of weighted means."""
    if not classes:
        return np.asarray((y * weights).sum(axis=1)[None])
    cells = y * len(y) + np.arange(len(y))[:, None]
    return np.bincount(cells.ravel(), weights.ravel(), classes * len(y)).reshape(classes, -1)


class Memory:
    def __init__(self, data: Sample, k: int, weighting: str, metric: str) -> None:
        self.X, self.k, self.weighting, self.metric = data.X, k, weighting, metric
        self.classes = 0 if data.regression else len(data.classes)  # 0 in regression
        self._data, self._outputs = data, dict[bytes, Floats]()
        self._every_row = data.scaler.to_model(data.points.features)
        self._scored = np.zeros((max(self.classes, 1), len(self._every_row)))
        self._scoring: Iterator[None] | None = self._filling(self._every_row, self._scored)

    @property
    def effort(self) -> float:
        return effort(len(self.X), self.X.shape[1], self.k, self.metric)

    @property
    def is_slow(self) -> bool:
        """To predict every row, so that no step waits for it."""
        return len(self._every_row) * self.effort > QUICK_EFFORT

    @cached_property
    def _usable(self) -> tuple[Search, Ints]:
        rows = first_copies(self.X, self.k)
        return Search(self.X[rows]), self._data.y[rows]

    def score_ahead(self, stop: Callable[[], bool]) -> bool:
        """Predicts more of the data's rows, and says whether all are done."""
        while self._scoring is not None and not (self.is_slow and stop()):
            if next(self._scoring, True):
                self._scoring, self._scored = None, read_only(self._scored)
        return self._scoring is None

    def outputs(self, X: Floats) -> Floats:
        """As `tally` gives them. Every frame asks about the same rows, so they are remembered."""
        is_test = self._data.is_test
        for rows, chosen in ((self.X, ~is_test), (self._data.X_test, is_test)):
            if X is rows:
                return self.outputs(self._every_row)[:, chosen]
        if X is self._every_row or np.array_equal(X, self._every_row):
            self.score_ahead(lambda: False)
            return self._scored
        key = X.tobytes()
        if key not in self._outputs:
            kept = sum(len(rows) / 8 + found.size for rows, found in self._outputs.items())
            if kept > MOST_REMEMBERED:
                self._outputs.clear()
            self._outputs[key] = read_only(self.search(X))
        return self._outputs[key]

    def search(self, X: Floats) -> Floats:
        outputs = np.zeros((max(self.classes, 1), len(X)))
        deque(self._filling(X, outputs), 0)
        return outputs

    def _filling(self, X: Floats, outputs: Floats) -> Iterator[None]:
        search, y = self._usable
        for asking, rows, distances in search.in_blocks(X, self.k, self.metric):
            outputs[:, asking] = tally(y[rows], weights_of(distances, self.weighting), self.classes)
            yield

    def decide(self, outputs: Floats) -> Floats:
        return np.asarray(outputs.argmax(axis=0) if self.classes else outputs[0])

    @cached_property
    def fitted(self) -> Floats:
        return read_only(self.decide(self.outputs(self.X)))

    def predict(self, X: Floats) -> Floats:
        return self.fitted if X is self.X else self.decide(self.outputs(X))


@lru_cache(maxsize=4)  # one for each pane
def remember(data: Sample, k: int, weighting: str, metric: str) -> Memory:
    return Memory(data, k, weighting, metric)
