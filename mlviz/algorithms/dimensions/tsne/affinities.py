"""t-SNE's arithmetic on all pairs of points.

The map's is in single precision, and a block of rows at a time, to fit the processor's cache.
"""

import numpy as np

from mlviz.arrays import Floats, read_only

BLOCK = 50_000  # pairs


def squared_distances(X: Floats, rows: slice = slice(None)) -> Floats:
    """From those rows to all, less each row's least, which cancels in p and stops an underflow.

    A point is infinitely far from itself, so that it is not its own neighbour.
    """
    X = X - X.mean(axis=0)
    squares = np.sum(X**2, axis=1)
    D: Floats = squares[rows, None] + squares - 2 * X[rows] @ X.T
    D[np.arange(len(D)), np.arange(len(X))[rows]] = np.inf
    D -= D.min(axis=1, keepdims=True)
    return D


def initial_precision(D: Floats) -> Floats:
    """Of Gaussians that cover about half of the points."""
    middle = np.median(D, axis=1)
    return 1 / np.where(middle > 0, middle, D[np.isfinite(D)].max() or 1)


def gaussian(D: Floats, beta: Floats) -> Floats:
    """exp(-beta D), but never quite 0, so that it has a logarithm."""
    kernel: Floats = -beta[:, None] * D
    np.maximum(kernel, -100, out=kernel)
    return np.exp(kernel, out=kernel)


def entropy(p: Floats) -> Floats:
    """Of each row, in bits."""
    return -np.concatenate([np.vecdot(p[rows], np.log2(p[rows])) for rows in blocks(len(p))])


def single_precision(P: Floats) -> Floats:
    """Without the tiny numbers that make its arithmetic slow. Read-only, so steps share it."""
    return read_only(np.where(P < 1e-20, 0, P).astype(np.float32))


def blocks(n: int) -> list[slice]:
    size = max(BLOCK // n, 1)
    return [slice(first, first + size) for first in range(0, n, size)]


def student_t(Y: Floats) -> tuple[Floats, float]:
    """1 / (1 + squared distance) between the map's points, with 0 on the diagonal, and its sum."""
    x, y = np.ascontiguousarray((Y - Y.mean(axis=0)).T, dtype=np.float32)
    W, Z = np.empty((len(Y), len(Y)), np.float32), 0.0
    for rows in blocks(len(Y)):
        w = np.subtract(x[rows, None], x, out=W[rows])
        w *= w
        w += (y[rows, None] - y) ** 2
        w += 1
        np.reciprocal(w, out=w)
        np.fill_diagonal(w[:, rows.start :], 0)
        Z += float(w.sum())
    return W, Z


def offset_sum(A: Floats, W: Floats, Y: Floats) -> Floats:
    """For each i, the sum over j of A[i, j] W[i, j] (Y[i] - Y[j])."""
    Y = Y - Y.mean(axis=0)
    # With a column of ones, one product gives both the weighted places and the weights' sum.
    places, sums = np.ones((len(Y), 3), np.float32), np.empty((len(Y), 3))
    places[:, :2] = Y
    for rows in blocks(len(Y)):
        sums[rows] = (A[rows] * W[rows]) @ places
    offsets: Floats = sums[:, 2:] * Y - sums[:, :2]
    return offsets


def initial_kl_terms(p: Floats) -> Floats:
    """Of the P that p gives. The first map is so tiny that every q is 1 / (n (n - 1))."""
    n, terms = len(p), np.empty(len(p))
    for rows in blocks(n):
        P = ((p[rows] + p[:, rows].T) / (2 * n) + 1e-30).astype(np.float32)
        terms[rows] = np.vecdot(P, np.log(P * (n * (n - 1))))
    return terms


def kl_terms(P: Floats, Q: Floats) -> Floats:
    """For each i, the sum over j of p ln(p / q), where 0 ln 0 is 0."""
    terms = np.empty(len(P))
    for rows in blocks(len(P)):
        ratios = (P[rows] + 1e-30) / (Q[rows] + 1e-30)
        terms[rows] = np.sum(P[rows] * np.log(ratios), axis=1)
    return terms
