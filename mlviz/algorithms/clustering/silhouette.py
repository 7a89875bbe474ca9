"""How well clusters stand apart, from -1 to 1."""

import numpy as np

from mlviz.algorithms.distances import squared
from mlviz.arrays import Floats, Ints

MOST_POINTS = 2000  # the work grows with the square of the points
BLOCK = 32
FEW_FEATURES = 16


def euclidean_distances(these: Floats, those: Floats) -> Floats:
    """Distances, with a row for each of `these`. From differences, so that ties stay exact."""
    table = np.zeros((len(these), len(those)))
    for first in range(0, len(these), BLOCK):
        rows = table[first : first + BLOCK]
        for this, that in zip(these[first : first + BLOCK].T, those.T, strict=True):
            offsets = this[:, None] - that
            rows += np.square(offsets, out=offsets)
        np.sqrt(rows, out=rows)
    return table


def _rough_distances(these: Floats, those: Floats) -> Floats:
    """Far quicker with many features, and good to about eight digits."""
    squares = squared(these)[:, None] + squared(those) - 2 * these @ those.T
    return np.asarray(np.sqrt(np.maximum(squares, 0)))


def silhouette(X: Floats, labels: Ints) -> dict[str, float]:
    """The metric, or nothing where it is undefined. Noise (-1) is left out."""
    rows = np.flatnonzero(labels >= 0)
    if len(rows) > MOST_POINTS:
        rows = np.random.default_rng(0).choice(rows, MOST_POINTS, replace=False)
    rows = rows[np.argsort(labels[rows], kind="stable")]
    _, firsts, own, sizes = np.unique(
        labels[rows], return_index=True, return_inverse=True, return_counts=True
    )
    if not 1 < len(sizes) < len(rows):
        return {}
    X, each = X[rows] - X[rows[0]], np.arange(len(rows))
    X = np.asfortranarray(X / (np.abs(X).max() or 1))
    measure = euclidean_distances if X.shape[1] <= FEW_FEATURES else _rough_distances
    blocks = np.array_split(X, 1 + len(X) // BLOCK)
    sums = np.vstack([np.add.reduceat(measure(block, X), firsts, axis=1) for block in blocks])
    within = sums[each, own] / np.maximum(sizes[own] - 1, 1)
    sums[each, own] = np.inf
    between = (sums / sizes).min(axis=1)
    larger = np.maximum(within, between)
    # A point that is alone in its cluster scores 0.
    counted = (sizes[own] > 1) & (larger > 0)
    return {"silhouette": float(((between - within)[counted] / larger[counted]).sum() / len(X))}
