"""Fills the gaps in a table's features, from the training rows alone."""

from dataclasses import replace

import numpy as np

from mlviz.arrays import Bools
from mlviz.data.points import Points


def filled(points: Points, is_test: Bools) -> Points:
    """With each feature's median, or its commonest value."""
    if not points.gaps:
        return points
    X = points.X.copy()
    for feature in points.given_features:
        if (missing := points.gaps_in(feature)).any():
            known = ~missing & ~is_test
            fill = feature.typical(points.X[known]) if known.any() else 0
            X[missing, feature.columns] = feature.written(np.array([fill]))
    return replace(points, X=X)


def gap_count(points: Points) -> int:
    return sum(int(points.gaps_in(f).sum()) for f in points.given_features) if points.gaps else 0
