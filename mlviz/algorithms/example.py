"""Data and settings that show an algorithm well."""

from collections.abc import Mapping, Sequence
from dataclasses import field
from typing import Any

import numpy as np

from mlviz.data.corpus import Corpus
from mlviz.data.datasets import Real
from mlviz.data.drawing import Drawing, Extract
from mlviz.data.matrix import Matrix, SamplePhoto
from mlviz.data.objective import Objective
from mlviz.data.points import DRAWABLE_CLASSES, Points
from mlviz.data.ratings import Ratings
from mlviz.data.shapes import Shape
from mlviz.immutable import immutable

BY_HAND = "By hand"


@immutable
class Example:
    data: Shape | Real | Drawing | Objective | Corpus | Ratings | Matrix | SamplePhoto
    settings: Mapping[str, Any] = field(default_factory=dict)
    speed: float = 4  # steps a second
    inside_first: bool = False
    test_share: float = 0
    standardize: bool | None = None  # None leaves it to the ranges of the data


def typed_points(rows: Sequence[Sequence[float]], target: str | Sequence[float] = "") -> Drawing:
    """The target is a letter for each row's class, such as "AABB", or a number for each row."""
    X = np.array(rows, dtype=float)
    if isinstance(target, str):
        points = Points.of(X, np.array([*map(DRAWABLE_CLASSES.index, target or "A" * len(X))]))
    else:
        points = Points.with_targets(X, np.array(target, dtype=float))
    return given_points(BY_HAND, points)


def given_points(name: str, points: Points) -> Drawing:
    return Drawing.of(Extract(name, points, points.plane.axes), standardize=False)


def by_hand(data: Drawing | Objective | Corpus | Ratings | Matrix, **settings: Any) -> Example:
    """Few enough rows of small whole numbers to check every step with a pencil."""
    return Example(data, settings, speed=0.5)
