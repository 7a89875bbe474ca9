"""Kernels: how alike two points are, as a dot product in some larger space."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from math import comb
from typing import Any

import numpy as np

from mlviz.arrays import Floats

ROW_CACHE_BYTES = 128 * 2**20
MOST_TABULATED = 32  # points whose kernel matrix is worked out whole
FAR = 100  # times their range from the origin, past which points are centred
CHUNK = 2**18  # kernel values computed at once


@dataclass(frozen=True, eq=False)
class Kernel:
    name: str
    gamma: float
    degree: int
    coef0: float
    # Linear and RBF machines are the same wherever the origin is. Measuring from the middle of the
    # data keeps values like 1e9 from drowning in rounding.
    origin: Floats

    def _from_dots(self, dots: Floats, squares_a: Floats, squares_b: Floats) -> Floats:
        if self.name == "rbf":
            return np.asarray(np.exp(-self.gamma * np.maximum(squares_a + squares_b - 2 * dots, 0)))
        if self.name == "lifted":  # the dot product after (x) becomes (x, |x|²)
            return np.asarray(dots + squares_a * squares_b)
        if self.name == "poly":
            base = power = self.gamma * dots + self.coef0
            for _ in range(self.degree - 1):  # many times faster than ** on negative numbers
                power = power * base
            return power
        return dots

    @classmethod
    def of(cls, X: Floats, name: str, gamma: float | str, degree: int, coef0: float) -> "Kernel":
        if isinstance(gamma, str):
            variance = float(X.var()) if gamma == "scale" else 1
            gamma = 1 / (X.shape[1] * (variance or 1))
        mean = X.mean(axis=0)
        plain = name == "poly" or (name == "linear" and abs(mean).max() <= FAR * np.ptp(X, 0).max())
        return cls(name, gamma, degree, coef0, np.zeros_like(mean) if plain else mean)

    def __call__(self, A: Floats, B: Floats) -> Floats:
        A, B = A - self.origin, B - self.origin
        return self._from_dots(A @ B.T, (A**2).sum(axis=1)[:, None], (B**2).sum(axis=1))

    def diagonal(self, X: Floats) -> Floats:
        squares = ((X - self.origin) ** 2).sum(axis=1)
        return self._from_dots(squares, squares, squares)

    def rows(self, X: Floats, cache_bytes: int) -> Callable[[int], Floats]:
        """K(i) is row i of the kernel matrix. Rows are made when asked for, and remembered."""
        X = np.asfortranarray(X - self.origin)
        squares = (X**2).sum(axis=1)
        remembered = lru_cache(maxsize=max(2, cache_bytes // squares.nbytes))
        if self.name != "rbf":
            return remembered(lambda i: self._from_dots(X @ X[i], squares, squares[i]))
        # RBF is the usual case. Its exponent 2x·z − |x|² − |z|² is one product of longer rows, and
        # powers of 2 are quicker than powers of e.
        ones, scale = np.ones(len(X)), self.gamma / np.log(2)
        left = np.asfortranarray(np.column_stack([X, squares, ones]))
        right = scale * np.column_stack([2 * X, -ones, -squares])

        @remembered
        def row(i: int) -> Floats:
            values: Floats = left.dot(right[i])
            return np.exp2(np.minimum(values, 0, out=values), out=values)

        return row

    def weighted_sum(self, X: Floats, vectors: Floats, weights: Floats) -> Floats:
        """For each row x of X, the sum of weight * K(vector, x)."""
        if self.name == "linear":
            return np.asarray((X - self.origin) @ (weights @ (vectors - self.origin)))
        chunks = np.array_split(X, 1 + len(X) * len(vectors) // CHUNK)
        return np.concatenate([self(chunk, vectors) @ weights for chunk in chunks])

    def weighted_sum_on_grid(
        self, xs: Floats, ys: Floats, vectors: Floats, weights: Floats
    ) -> Floats:
        """The same for every point of a grid. Each kernel factors into an x part and a y part."""
        xs, ys, vectors = xs - self.origin[0], ys - self.origin[1], vectors - self.origin
        if self.name == "rbf":
            # The floor keeps products clear of subnormal numbers, which are very slow.
            across = np.exp(np.maximum(-self.gamma * (vectors[:, :1] - xs) ** 2, -100))
            up = np.exp(np.maximum(-self.gamma * (vectors[:, 1:] - ys) ** 2, -100))
            return np.asarray((up.T * weights) @ across)
        if self.name == "lifted":
            (across, up), height = weights @ vectors, weights @ (vectors**2).sum(axis=1)
            return np.asarray(np.add.outer(up * ys + height * ys**2, across * xs + height * xs**2))
        gamma, coef0, degree = (
            (self.gamma, self.coef0, self.degree) if self.name == "poly" else (1, 0, 1)
        )
        across, up = gamma * vectors[:, :1] * xs + coef0, gamma * vectors[:, 1:] * ys
        across_powers, up_powers = [np.ones_like(across)], [np.ones_like(up)]
        for _ in range(degree):
            across_powers.append(across_powers[-1] * across)
            up_powers.append(up_powers[-1] * up)
        binomial_terms = (
            comb(degree, k) * (up_powers[k].T * weights) @ across_powers[degree - k]
            for k in range(degree + 1)
        )
        return np.asarray(sum(binomial_terms))


class KernelRows:
    """Indexed like the kernel matrix, which is too large to hold: `K[i]` and `K[i, j]`."""

    def __init__(self, kernel: Kernel, X: Floats, cache_bytes: int) -> None:
        self._row, self._diagonal = kernel.rows(X, cache_bytes), kernel.diagonal(X)

    def __getitem__(self, place: int | tuple[int, int]) -> Any:
        if not isinstance(place, tuple):
            return self._row(place)
        i, j = place
        return self._diagonal[i] if i == j else self._row(i)[j]

    def diagonal(self) -> Floats:
        return self._diagonal

    def release(self) -> None:
        """Recorded steps refer to this object, and must not keep its cache alive."""
        del self._row, self._diagonal


KernelMatrix = Floats | KernelRows


def kernel_matrix(kernel: Kernel, X: Floats, cache_bytes: int = ROW_CACHE_BYTES) -> KernelMatrix:
    rows = KernelRows(kernel, X, cache_bytes)
    if len(X) > MOST_TABULATED:
        return rows
    K = np.array([rows[i] for i in range(len(X))])
    np.fill_diagonal(K, rows.diagonal())
    return K
