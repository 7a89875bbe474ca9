"""The points on the canvas, and where they came from."""

from dataclasses import dataclass, replace

import numpy as np

from mlviz.data.points import Points
from mlviz.data.sample import needs_standardizing
from mlviz.data.shapes import Shape


@dataclass(frozen=True)
class Extract:
    """Two features and some classes of a larger set of points."""

    name: str
    whole: Points
    axes: tuple[int, int]
    hidden: frozenset[int] = frozenset()  # classes left out

    def points(self) -> Points:
        kept = self.whole.without(np.isin(self.whole.y, list(self.hidden)))
        names = tuple(kept.feature_names[axis] for axis in self.axes)
        return replace(kept, X=kept.X[:, self.axes], feature_names=names)


@dataclass(frozen=True)
class Drawing:
    source: Shape | Extract
    points: Points  # with the user's edits
    standardize: bool

    @classmethod
    def of(cls, source: Shape | Extract, standardize: bool | None = None) -> "Drawing":
        """Unless told, standardizes when the features' ranges differ more than tenfold."""
        points = source.points()
        return cls(
            source, points, needs_standardizing(points.X) if standardize is None else standardize
        )

    @classmethod
    def given(cls, points: Points) -> "Drawing":
        return cls.of(Extract("Your data", points, (0, 1)))
