"""The two directions in which the canvas shows points that may have any number of columns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mlviz.arrays import LARGEST, Floats
from mlviz.data.features import Feature, features_of, snapped

# The columns that run across and up. Points with one column have nothing to show upwards.
Axes = tuple[int, int | None]


def spread(X: Floats) -> Floats:
    """Each column's standard deviation, or 1 where it varies by next to nothing."""
    peak = np.abs(X).max(axis=0)
    # Dividing by a power of two loses no digits, and keeps the squares from overflowing.
    unit = np.ldexp(1.0, np.frexp(peak)[1] - 1)
    deviation = (X / unit).std(axis=0) * unit
    return np.where(deviation > np.maximum(1e-13 * peak, 1 / LARGEST), deviation, 1.0)


@dataclass(frozen=True, eq=False)
class Plane:
    origin: Floats  # the row that lies at (0, 0)
    onto: Floats  # columns x 2
    back: Floats  # 2 x columns
    names: tuple[str, str]
    axes: Axes | None  # None for principal components
    # An axis that is a category has its values at 0, 1, 2 and so on. Its first column names it.
    categories: tuple[Feature | None, Feature | None] = None, None

    @classmethod
    def of_axes(
        cls, X: Floats, names: tuple[str, ...], axes: Axes, categories: Sequence[Feature] = ()
    ) -> "Plane":
        """Numbers that are not shown are held at their means, and categories at the commonest."""
        origin, onto = (X / max(len(X), 1)).sum(axis=0), np.zeros((X.shape[1], 2))
        origin, shown = snapped(origin[None], categories)[0], ["", ""]
        features = {each.first: each for each in features_of(names, categories)}
        for axis, column in enumerate(axes):
            if column is not None:
                feature = features[column]
                weights = np.arange(len(feature.values)) if len(feature.values) != 2 else ()
                onto[feature.columns, axis] = weights if len(weights) else 1
                origin[feature.columns], shown[axis] = 0, feature.name
        back = onto.T / np.maximum((onto**2).sum(axis=0), 1)[:, None]
        return cls(origin, onto, back, (shown[0], shown[1]), axes).among(categories)

    def among(self, categories: Sequence[Feature]) -> "Plane":
        """Knowing which of its axes are these categories."""
        starting: dict[int | None, Feature] = {each.first: each for each in categories}
        across, up = self.axes or (None, None)
        return replace(self, categories=(starting.get(across), starting.get(up)))

    @property
    def shows_columns(self) -> bool:
        """Each axis is one column of the points, as it is."""
        return self.axes is not None and not any(self.categories)

    @classmethod
    def principal(cls, X: Floats, scaled: bool, target: str | None = None) -> "Plane":
        """The directions of most variance. A target is the last column, and stays upright."""
        features = X if target is None else X[:, :-1]
        scale = spread(features) if scaled else np.ones(features.shape[1])
        centred = (features - features.mean(axis=0)) / scale
        variances, vectors = np.linalg.eigh(centred.T @ centred)
        top, shares = vectors[:, :-3:-1], variances[:-3:-1] / (variances.sum() or 1)
        top = top * np.sign(top[np.abs(top).argmax(axis=0), [0, 1]])
        across, up = (f"PC {n} ({abs(share):.0%})" for n, share in enumerate(shares, start=1))
        origin, onto, back = features.mean(axis=0), top / scale[:, None], top.T * scale
        if target is None:
            return cls(origin, onto, back, (across, up), None)
        onto, back = np.vstack([onto * [1, 0], [0, 1]]), np.c_[back * [[1], [0]], [0, 1]]
        return cls(np.append(origin, 0), onto, back, (across, target), None)

    def project(self, rows: Floats) -> Floats:
        return np.asarray((rows - self.origin) @ self.onto)

    def lift(self, xy: Floats) -> Floats:
        """The rows on the plane that are shown at these places."""
        return self._on_values(self.origin + xy @ self.back, xy)

    def shifted(self, rows: Floats, xy: Floats) -> Floats:
        """The rows, slid along the plane until they are shown at these places."""
        # In this order, a place on two axes comes out exactly.
        return self._on_values(rows - self.project(rows) @ self.back + xy @ self.back, xy)

    def _on_values(self, rows: Floats, xy: Floats) -> Floats:
        for axis, category in enumerate(self.categories):
            if category is not None:
                rows[:, category.columns] = category.written(xy[:, axis])
        return rows
