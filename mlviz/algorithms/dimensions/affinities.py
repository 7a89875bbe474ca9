"""How close t-SNE takes two points to be: p among the data, and q on the map."""

from collections.abc import Iterator

import numpy as np

from mlviz.arrays import Floats

BLOCK = 50_000  # pairs at a time, which fit in the processor's cache


def distances(X: Floats, rows: slice = slice(None)) -> Floats:
    """Squared, from those rows to all, less each row's nearest. A point is far from itself."""
    X = X - X.mean(axis=0)
    squares = np.sum(X**2, axis=1)
    D = squares[rows, None] + squares - 2 * X[rows] @ X.T
    D[np.arange(len(D)), np.arange(len(X))[rows]] = np.inf
    return np.asarray(D - D.min(axis=1, keepdims=True))


def first_guess(D: Floats) -> Floats:
    """Bells that reach about half of the points."""
    middle = np.median(D, axis=1)
    return np.asarray(1 / np.where(middle > 0, middle, D[np.isfinite(D)].max() or 1))


def neighbours(D: Floats, beta: Floats) -> tuple[Floats, Floats]:
    """Each row's chance of picking each point as its neighbour, and the perplexity of that."""
    far = np.minimum(beta[:, None] * D, 100)
    p = np.exp(-far)
    total = p.sum(axis=1)
    p /= total[:, None]
    return p, total * np.exp(np.einsum("ij,ij->i", p, far))


def compact(P: Floats) -> Floats:
    """In single precision, without the tiny numbers that make its arithmetic slow."""
    return np.where(P < 1e-20, 0, P).astype(np.float32)


def closeness(Y: Floats) -> Iterator[tuple[slice, Floats]]:
    """1 / (1 + distance²) between the map's points, for a block of rows at a time."""
    x, y = np.ascontiguousarray((Y - Y.mean(axis=0)).T, dtype=np.float32)
    size = max(BLOCK // len(Y), 1)
    for first in range(0, len(Y), size):
        rows = slice(first, first + size)
        W = (x[rows, None] - x) ** 2
        W += (y[rows, None] - y) ** 2
        W += 1
        np.reciprocal(W, out=W)
        np.fill_diagonal(W[:, first:], 0)
        yield rows, W


def forces(P: Floats, Y: Floats) -> tuple[Floats, Floats]:
    """The pull and the push on each point. They add up to minus the divergence's gradient."""
    Y = Y - Y.mean(axis=0)
    # With a column of ones, one product gives both the weighted places and the weights' sum.
    places = np.column_stack([Y, np.ones(len(Y))]).astype(np.float32)
    sums, total = np.zeros((2, len(Y), 3)), 0.0
    for rows, W in closeness(Y):
        total += float(W.sum())
        sums[0, rows] = (P[rows] * W) @ places
        sums[1, rows] = (W * W) @ places
    by_p, by_q = 4 * (sums[..., :2] - sums[..., 2:] * Y)
    return by_p, -by_q / total


def divergence(P: Floats, Y: Floats) -> float:
    """Kullback-Leibler: the sum of p log(p / q), where q is W over its total."""
    kl = total = 0.0
    for rows, W in closeness(Y):
        total += float(W.sum())
        kl += float(np.sum(P[rows] * np.log((P[rows] + 1e-30) / (W + 1e-30))))
    return max(float(kl + np.log(total)), 0.0)
