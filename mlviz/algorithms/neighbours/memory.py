"""The stored points and their predictions. Nothing here depends on the dragged query."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np

from mlviz.algorithms.neighbours.search import effort, first_copies, nearest
from mlviz.arrays import Floats, Ints, read_only
from mlviz.data.sample import Sample

MOST_REMEMBERED = 6_000_000  # numbers in past outputs
CHUNK_NEIGHBOURS = 1_000_000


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


@dataclass(frozen=True, eq=False)
class Memory:
    X: Floats
    y: Floats
    classes: int  # 0 in regression
    k: int
    weighting: str
    metric: str
    _outputs: dict[bytes, Floats] = field(default_factory=dict)

    @property
    def effort(self) -> float:
        return effort(len(self.X), self.X.shape[1], self.k, self.metric)

    @cached_property
    def _usable(self) -> tuple[Floats, Ints]:
        rows = first_copies(self.X, self.k)
        return self.X[rows], self.y[rows]

    def outputs(self, X: Floats) -> Floats:
        """As `tally` gives them. Every frame asks about the same rows, so they are remembered."""
        key = X.tobytes()
        if key not in self._outputs:
            kept = sum(len(rows) / 8 + found.size for rows, found in self._outputs.items())
            if kept > MOST_REMEMBERED:
                self._outputs.clear()
            self._outputs[key] = self.search(X)
            self._outputs[key].flags.writeable = False
        return self._outputs[key]

    def search(self, X: Floats) -> Floats:
        (points, y), found = self._usable, []
        for part in np.array_split(X, 1 + len(X) * self.k // CHUNK_NEIGHBOURS):
            rows, distances = nearest(points, part, self.k, self.metric)
            found.append(tally(y[rows], weights_of(distances, self.weighting), self.classes))
        return np.hstack(found)

    def decide(self, outputs: Floats) -> Floats:
        return np.asarray(outputs.argmax(axis=0) if self.classes else outputs[0])

    @cached_property
    def fitted(self) -> Floats:
        return read_only(self.decide(self.search(self.X)))

    def predict(self, X: Floats) -> Floats:
        return self.fitted if X is self.X else self.decide(self.outputs(X))


@lru_cache(maxsize=2)
def remember(data: Sample, k: int, weighting: str, metric: str) -> Memory:
    return Memory(data.X, data.y, 0 if data.regression else len(data.classes), k, weighting, metric)
