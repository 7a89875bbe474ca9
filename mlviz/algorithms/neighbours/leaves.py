"""The leaves of a k-d tree, which rule out most rows as neighbours when there are very many."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from mlviz.arrays import Floats, Ints

LEAF_ROWS = 64
FIRST_LEAVES = 6  # searched for a first bound on the k-th distance


def halved(points: Floats, most: int) -> Iterator[Ints]:
    """Sets of rows that lie close together. `points` has a row for each feature."""
    pending = [np.arange(points.shape[1])]
    while pending:
        if len(rows := pending.pop()) <= most:
            yield rows
            continue
        widest = points.take(rows[:: 1 + len(rows) // 256], 1).std(axis=1).argmax()
        order = np.argpartition(points[widest].take(rows), len(rows) // 2)
        pending += np.array_split(rows[order], 2)


@dataclass(frozen=True, eq=False)
class Leaves:
    rows: list[Ints]
    low: Floats  # the corners of each one's box: features x leaves
    high: Floats

    @classmethod
    def of(cls, X: Floats) -> "Leaves":
        rows = list(halved(np.ascontiguousarray(X.T), LEAF_ROWS))
        ordered, starts = X[np.concatenate(rows)], np.cumsum([0, *map(len, rows[:-1])])
        low, high = (each.reduceat(ordered, starts).T.copy() for each in (np.minimum, np.maximum))
        return cls(rows, low, high)

    def candidates(
        self, places: Floats, k: int, power: int, radii: Callable[[Ints], Floats]
    ) -> Ints:
        """The rows that could be among any place's k nearest, ascending.

        `radii` gives each place's k-th distance, to the power, among some rows.
        """
        low, high = places.min(axis=1, keepdims=True), places.max(axis=1, keepdims=True)
        least = _gap(self.low - high, low - self.high, power)
        middles = np.abs(self.low + self.high - low - high).sum(axis=0)
        first = min(FIRST_LEAVES + 2 * k // LEAF_ROWS, len(self.rows))
        radius = radii(self._rows_of(np.argpartition(middles, first - 1)[:first])) * (1 + 1e-9)
        near = np.flatnonzero(least <= radius.max())
        each = places[:, :, None]
        gaps = _gap(self.low[:, None, near] - each, each - self.high[:, None, near], power)
        return self._rows_of(near[(gaps <= radius[:, None]).any(axis=0)])

    def _rows_of(self, leaves: Ints) -> Ints:
        return np.sort(np.concatenate([self.rows[n] for n in leaves.tolist()]))


def _gap(below: Floats, above: Floats, power: int) -> Floats:
    outside = np.maximum(np.maximum(below, above, out=below), 0, out=below)
    return np.asarray((outside * outside if power == 2 else outside).sum(axis=0))
