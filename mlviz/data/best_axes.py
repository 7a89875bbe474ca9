"""The two features that show a table's target best."""

from itertools import combinations

import numpy as np

from mlviz.arrays import Floats
from mlviz.data.features import Feature
from mlviz.data.plane import Axes
from mlviz.data.points import Points

MOST_ROWS = 3000
SHORTLIST = 10  # features, whose pairs are all tried
FEW_VALUES = 6  # a feature with no more than this piles its points up


def best_axes(points: Points) -> Axes | None:
    """Those whose ranks explain the most of the target's variance. Measurements come first."""
    features, rows = points.given_features, slice(None, None, 1 + len(points) // MOST_ROWS)
    wanted = 1 if points.regression else 2
    if len(features) <= wanted or len(points) < 3:
        return points.plane.axes
    X, truth = points.X[rows], points.truth[rows]
    candidates = _spread_out(features, X, wanted)
    if points.regression:
        target = _ranks(truth)[:, None]
    else:
        classes = np.unique(truth)[:50]
        target = (truth[:, None] == classes).astype(float)
    target = target - target.mean(axis=0)
    columns = {f: X[:, f.columns] if f.values else _ranks(f.read(X))[:, None] for f in candidates}

    def explained(*chosen: Feature) -> float:
        A = np.hstack([columns[feature] for feature in chosen])
        A = A - A.mean(axis=0)
        return round(float(((A @ np.linalg.lstsq(A, target)[0]) ** 2).sum()), 9)

    shortlist = sorted(candidates, key=explained, reverse=True)[:SHORTLIST]
    best = max(combinations(shortlist, wanted), key=lambda chosen: explained(*chosen))
    return best[0].first, X.shape[1] - 1 if points.regression else best[1].first


def _spread_out(features: tuple[Feature, ...], X: Floats, wanted: int) -> list[Feature]:
    numbers = [feature for feature in features if not feature.values]
    measured = [f for f in numbers if len(np.unique(f.read(X))) > FEW_VALUES]
    return next((each for each in (measured, numbers) if len(each) >= wanted), list(features))


def _ranks(values: Floats) -> Floats:
    _, position, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((counts.cumsum() - counts / 2)[position] / len(values))
