"""Finds the points within a radius of one point, with memory in proportion to the points."""

import numpy as np

from mlviz.arrays import Floats, Ints


class Strips:
    """The points are sorted along their widest feature, so only a strip has to be measured."""

    def __init__(self, X: Floats, radius: float) -> None:
        along = X[:, X.std(axis=0).argmax()]
        self._order = np.argsort(along, kind="stable")
        self._places, self._square = X[:, :, None], radius * radius
        self._columns = np.ascontiguousarray(X[self._order].T)
        # A little wider, so that rounding cannot lose a point on the circle itself.
        reach, ordered = radius + 1e-12 * (radius + np.abs(along)), along[self._order]
        firsts = np.searchsorted(ordered, along - reach)
        ends = np.searchsorted(ordered, along + reach, side="right")
        self._strips = list(map(slice, firsts.tolist(), ends.tolist()))
        self.effort = int((ends - firsts).sum()) * X.shape[1]  # of asking about every point

    def around(self, row: int) -> Ints:
        """The point itself is among them."""
        strip = self._strips[row]
        offsets = self._columns[:, strip] - self._places[row]
        offsets *= offsets
        return np.asarray(self._order[strip][np.add.reduce(offsets) <= self._square])
