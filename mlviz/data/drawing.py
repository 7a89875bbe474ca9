"""The points on the canvas, and where they came from."""

from dataclasses import replace

import numpy as np

from mlviz.data.best_axes import best_axes
from mlviz.data.features import features_of, in_a_row
from mlviz.data.plane import Axes, Plane
from mlviz.data.points import Points
from mlviz.data.sample import needs_standardizing
from mlviz.data.shapes import Shape
from mlviz.immutable import immutable


@immutable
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
        every = {each.first: each for each in features_of(kept.column_names, kept.categories)}
        shown = [every[axis] for axis in self.axes if axis is not None]
        placed = in_a_row([(each.name, each.values) for each in shown])
        X = np.hstack([kept.X[:, each.columns] for each in shown])
        names = tuple(name for each in shown for name in kept.column_names[each.columns])
        categories = tuple(each for each in placed if each.values)
        axes = 0, placed[1].first if len(placed) > 1 else None
        kept = replace(kept, X=X, column_names=names, categories=categories, image_shape=None)
        return replace(kept, plane=Plane.of_axes(X, names, axes, categories))

    def plane(self) -> Plane:
        whole = self.whole
        if self.axes is not None:
            return Plane.of_axes(whole.X, whole.column_names, self.axes, whole.categories)
        target = whole.column_names[-1] if whole.regression else None
        return Plane.principal(whole.X, _in_mixed_units(whole), target)


def _in_mixed_units(points: Points) -> bool:
    return points.image_shape is None and needs_standardizing(points.features)


@immutable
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
        """Seen on the axes that show its target best."""
        return cls.of(Extract(name, points, best_axes(points)))

    def seen_on(self, axes: Axes | None) -> "Drawing":
        """Where every feature is in use, this only turns the view, and edits are kept."""
        assert isinstance(self.source, Extract)
        source = replace(self.source, axes=axes)
        if not source.all_features:
            return Drawing.of(source, self.standardize)
        return replace(self, source=source, points=replace(self.points, plane=source.plane()))
