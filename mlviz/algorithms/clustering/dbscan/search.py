"""The region query: finds the points within a radius, with memory in proportion to the points."""

from itertools import pairwise

import numpy as np

from mlviz.arrays import Floats, Ints, read_only

BLOCK = 64  # points whose queries are answered together
MOST_AHEAD = 2_000_000  # pairs x features, up to which every query is answered ahead of time


class RegionQuery:
    """The points are sorted along their widest feature, so only a strip has to be measured."""

    def __init__(self, X: Floats, eps: float) -> None:
        along = X[:, X.std(axis=0).argmax()]
        self._order = np.argsort(along, kind="stable")
        self._places, self._square = X[:, :, None], eps * eps
        self._columns = np.ascontiguousarray(X[self._order].T)
        # A little wider, so that rounding cannot lose a point on the circle itself.
        margin, ordered = eps + 1e-12 * (eps + np.abs(along)), along[self._order]
        self._firsts = np.searchsorted(ordered, along - margin)
        self._ends = np.searchsorted(ordered, along + margin, side="right")
        self.effort = int((self._ends - self._firsts).sum()) * X.shape[1]  # of every query
        self._known: dict[int, Ints] = {}

    def __call__(self, p: int) -> Ints:
        """The point itself is among them."""
        if self._known:
            return self._known[p]
        strip = slice(self._firsts[p], self._ends[p])
        neighbours: Ints = self._order[strip][self._squares(p, strip) <= self._square]
        return neighbours

    def squared_distances(self, p: int) -> Floats:
        """To every point, in the order of the rows."""
        return self._squares(p, slice(None))[np.argsort(self._order)]

    def _squares(self, p: int, strip: slice) -> Floats:
        offsets = self._columns[:, strip] - self._places[p]
        offsets *= offsets
        squares: Floats = np.add.reduce(offsets)
        return squares

    def answer_ahead(self) -> None:
        """Short strips cost mostly NumPy's overhead, which a block of them can share."""
        if self.effort > MOST_AHEAD:
            return
        for first in range(0, len(self._order), BLOCK):
            rows = self._order[first : first + BLOCK]
            strip = slice(self._firsts[rows].min(), self._ends[rows].max())
            squares = np.zeros((len(rows), width := strip.stop - strip.start))
            for column in self._columns:
                squares += (column[strip] - column[first : first + BLOCK, None]) ** 2
            near = np.flatnonzero(squares <= self._square)
            found = read_only(self._order[strip][near % width])
            edges = pairwise(near.searchsorted(width * np.arange(len(rows) + 1)).tolist())
            self._known |= zip(rows.tolist(), (found[a:b] for a, b in edges), strict=True)
