"""The points on the canvas, and where they came from."""

from dataclasses import dataclass, replace

import numpy as np

from mlviz.data.plane import Axes, Plane
from mlviz.data.points import Points
from mlviz.data.sample import needs_standardizing
from mlviz.data.shapes import Shape


@dataclass(frozen=True)
class Extract:
    """Some classes of a larger set of points, and the plane that they are seen on."""

    name: str
    whole: Points
    axes: Axes | None  # None for the PCA plane
    hidden: frozenset[int] = frozenset()  # classes left out
    all_features: bool = True  # or only those on the axes

    def points(self) -> Points:
        kept = self.whole.without(np.isin(self.whole.y, list(self.hidden)))
        if self.all_features or self.axes is None:
            return replace(kept, plane=self.plane())
        columns = [axis for axis in self.axes if axis is not None]
        X, names = kept.X[:, columns], tuple(kept.column_names[axis] for axis in columns)
        plane = Plane.of_axes(X, names, (0, 1 if len(columns) > 1 else None))
        return replace(kept, X=X, column_names=names, plane=plane, image_shape=None)

    def plane(self) -> Plane:
        whole = self.whole
        if self.axes is not None:
            return Plane.of_axes(whole.X, whole.column_names, self.axes)
        target = whole.column_names[-1] if whole.regression else None
        return Plane.principal(whole.X, _in_mixed_units(whole), target)


def _in_mixed_units(points: Points) -> bool:
    return points.image_shape is None and needs_standardizing(points.features)


@dataclass(frozen=True)
class Drawing:
    source: Shape | Extract
    points: Points  # with the user's edits
    standardize: bool

    @classmethod
    def of(cls, source: Shape | Extract, standardize: bool | None = None) -> "Drawing":
        """Unless told, standardizes when the features' ranges differ more than tenfold."""
        points = source.points()
        return cls(source, points, _in_mixed_units(points) if standardize is None else standardize)

    @classmethod
    def given(cls, points: Points, name: str = "Your data") -> "Drawing":
        return cls.of(Extract(name, points, points.plane.axes))

    def seen_on(self, axes: Axes | None) -> "Drawing":
        """Where every feature is in use, this only turns the view, and edits are kept."""
        assert isinstance(self.source, Extract)
        source = replace(self.source, axes=axes)
        if not source.all_features:
            return Drawing.of(source)
        return replace(self, source=source, points=replace(self.points, plane=source.plane()))
