"""Fills the gaps in a table's features, from the training rows alone."""

from dataclasses import replace

import numpy as np

from mlviz.arrays import Bools
from mlviz.data.points import Points


def filled(points: Points, is_test: Bools) -> Points:
    """With each feature's median, or its commonest value."""
    return filled_from(points, points.without(is_test)) if points.gaps else points


def filled_from(points: Points, training: Points) -> Points:
    if not points.gaps:
        return points
    X = points.X.copy()
    for feature in points.given_features:
        if (missing := points.gaps_in(feature)).any():
            known = ~training.gaps_in(feature)
            fill = feature.typical(training.X[known]) if known.any() else 0
            X[missing, feature.columns] = feature.written(np.array([fill]))
    return replace(points, X=X)


def gap_count(points: Points) -> int:
    return sum(int(points.gaps_in(f).sum()) for f in points.given_features) if points.gaps else 0
