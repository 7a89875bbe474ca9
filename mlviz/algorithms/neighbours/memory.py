"""The stored points, and their answers. Nothing here depends on the dragged query."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np

from mlviz.algorithms.neighbours.search import effort, first_copies, nearest
from mlviz.arrays import Floats, Ints
from mlviz.data.sample import Sample

MOST_REMEMBERED = 6_000_000  # numbers in past answers
CHUNK_NEIGHBOURS = 1_000_000


def say_of(gaps: Floats, weights: str) -> Floats:
    """Each neighbour's share of its query's vote. Any at distance 0 take it all."""
    if weights == "uniform":
        return np.full(gaps.shape, 1 / gaps.shape[-1])
    closest = gaps.min(axis=-1, keepdims=True)
    say = np.divide(closest, gaps, out=np.ones(gaps.shape), where=gaps > closest)
    return np.asarray(say / say.sum(axis=-1, keepdims=True))


def tally(y: Floats, say: Floats, classes: int) -> Floats:
    """A row of vote shares for each class; with no classes, one row of weighted means."""
    if not classes:
        return np.asarray((y * say).sum(axis=1)[None])
    cells = y * len(y) + np.arange(len(y))[:, None]
    return np.bincount(cells.ravel(), say.ravel(), classes * len(y)).reshape(classes, -1)


@dataclass(frozen=True, eq=False)
class Memory:
    X: Floats
    y: Floats
    classes: int  # 0 in regression
    k: int
    weights: str
    metric: str
    _answers: dict[bytes, Floats] = field(default_factory=dict)

    @property
    def effort(self) -> float:
        return effort(len(self.X), self.X.shape[1], self.k, self.metric)

    @cached_property
    def _usable(self) -> tuple[Floats, Ints]:
        rows = first_copies(self.X, self.k)
        return self.X[rows], self.y[rows]

    def answers(self, X: Floats) -> Floats:
        """As `tally` gives them. Every frame asks about the same rows, so they are remembered."""
        key = X.tobytes()
        if key not in self._answers:
            kept = sum(len(rows) / 8 + found.size for rows, found in self._answers.items())
            if kept > MOST_REMEMBERED:
                self._answers.clear()
            self._answers[key] = self.search(X)
            self._answers[key].flags.writeable = False
        return self._answers[key]

    def search(self, X: Floats) -> Floats:
        (points, y), found = self._usable, []
        for part in np.array_split(X, 1 + len(X) * self.k // CHUNK_NEIGHBOURS):
            rows, gaps = nearest(points, part, self.k, self.metric)
            found.append(tally(y[rows], say_of(gaps, self.weights), self.classes))
        return np.hstack(found)

    def decide(self, answers: Floats) -> Floats:
        return np.asarray(answers.argmax(axis=0) if self.classes else answers[0])

    @cached_property
    def fitted(self) -> Floats:
        return self.decide(self.search(self.X))


@lru_cache(maxsize=2)
def remember(data: Sample, k: int, weights: str, metric: str) -> Memory:
    return Memory(data.X, data.y, 0 if data.regression else len(data.classes), k, weights, metric)
