"""The picture of an algorithm that has none of its own, from the shapes of its variables."""

from typing import Any

import numpy as np

from mlviz.algorithms.moment import AnyMoment
from mlviz.algorithms.supervised import decision_regions, fitted_curve
from mlviz.arrays import Floats
from mlviz.data.sample import Sample
from mlviz.scene.marks import Dots, Mark
from mlviz.scene.scene import Grouping, Scene

MOST_GROUPS = 10


def draw_by_shape(now: AnyMoment) -> Scene:
    """k × d rows are centroids, n whole numbers are colours, and `w` and `b` are a boundary."""
    data, variables = now.data, vars(now.state)
    if not isinstance(data, Sample):
        return Scene()
    (n, d), marks, grouping = data.X.shape, _linear(now, variables), None
    for name, value in variables.items():
        if not isinstance(value, np.ndarray) or value is data.y or not value.size:
            continue
        if value.shape[1:] == (d,) and len(value) <= min(MOST_GROUPS, n - 1):
            places, groups = data.to_canvas(value), np.arange(len(value))
            marks += (
                [] if data.regression else [Dots(name, places, groups, "centre", 22, legend=name)]
            )
        elif value.shape == (n,) and value.dtype.kind in "iu" and value.max() < MOST_GROUPS:
            names = tuple(f"{name} = {k}" for k in range(value.max() + 1))
            grouping = Grouping(data.ids, np.maximum(value, -1), names)
    return Scene(tuple(marks), grouping=grouping)


def _linear(now: AnyMoment, variables: dict[str, Any]) -> list[Mark]:
    w, b = variables.get("w", 0), variables.get("b", 0)
    if np.shape(w) != now.data.X.shape[1:] or np.ndim(b):
        return []

    def score(X: Floats) -> Floats:
        return np.asarray(X @ w + b)

    if now.data.regression:
        return [fitted_curve(now, score)]
    if len(now.data.classes) != 2:
        return []
    return [decision_regions(now.data, lambda X: np.outer([-1, 1], score(X)), tint_legend="")]
