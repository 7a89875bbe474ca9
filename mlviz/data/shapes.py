"""Ready-made point patterns, all about five units across."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from mlviz.arrays import Floats, Ints
from mlviz.data.points import Points

Pattern = tuple[Floats, Ints]


@dataclass(frozen=True)
class Shape:
    name: str
    size: int = 150
    noise: float = 0.3  # from 0 (clean) to 1
    seed: int = 0

    def points(self) -> Points:
        rng = np.random.default_rng([self.seed, 1])
        X, y = SHAPES[self.name].make(self.size, self.noise, rng)
        return Points.of(X, y)


def _scatter(n: int, deviation: float, rng: Generator) -> Floats:
    return deviation * rng.normal(size=(n, 2))


def _polar(radius: Floats | float, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _blobs(n: int, noise: float, rng: Generator) -> Pattern:
    y = np.arange(n) % 3
    centres = np.array([[-1.7, -0.7], [1.7, -0.6], [0.0, 1.1]])
    return centres[y] + _scatter(n, 0.2 + noise, rng), y


def _moons(n: int, noise: float, rng: Generator) -> Pattern:
    y = np.arange(n) % 2
    upper = _polar(1.6, rng.uniform(0, np.pi, n)) - [0.8, 0.4]
    return upper * (1 - 2 * y)[:, None] + _scatter(n, 0.8 * noise, rng), y


def _circles(n: int, noise: float, rng: Generator) -> Pattern:
    y = np.arange(n) % 2
    rings = _polar(np.where(y, 0.7, 1.8), rng.uniform(0, 2 * np.pi, n))
    return rings + _scatter(n, 0.55 * noise, rng), y


def _xor(n: int, noise: float, rng: Generator) -> Pattern:
    corner = np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]])[np.arange(n) % 4]
    X = corner * rng.uniform(0.2, 1.9, (n, 2))
    return X + _scatter(n, 0.45 * noise, rng), np.arange(n) % 2


def _spirals(n: int, noise: float, rng: Generator) -> Pattern:
    y = np.arange(n) % 2
    along = np.linspace(0.02, 1, n) ** 0.6
    return _polar(2.1 * along, np.pi * (3 * along + y)) + _scatter(n, 0.2 * noise, rng), y


def _separable(n: int, noise: float, rng: Generator) -> Pattern:
    y = np.arange(n) % 2
    across = (2 * y - 1) * (0.55 - 0.5 * noise + np.abs(rng.normal(0.4, 0.25 + noise / 2, n)))
    along = rng.uniform(-1.6, 1.6, n)
    return np.column_stack([across, along]) @ np.array([[0.87, 0.5], [-0.5, 0.87]]), y


def _overlapping(n: int, noise: float, rng: Generator) -> Pattern:
    y = np.arange(n) % 2
    return np.outer(2 * y - 1, [0.95, 0.4]) + _scatter(n, 0.45 + noise, rng), y


def _stretched(n: int, noise: float, rng: Generator) -> Pattern:
    y = np.arange(n) % 3
    along, across = rng.normal(0, 1.1, n), 0.95 * (y - 1) + rng.normal(0, 0.05 + noise / 3, n)
    return np.column_stack([along, across]) @ np.array([[0.94, 0.34], [-0.34, 0.94]]), y


def _imbalanced(n: int, noise: float, rng: Generator) -> Pattern:
    y = (np.arange(n) % 10 == 1).astype(int)
    blob = _scatter(n, 0.45 + noise, rng) * np.where(y, 0.55, 1)[:, None]
    return np.array([[-0.6, -0.2], [1.2, 0.7]])[y] + blob, y


def _outliers(n: int, noise: float, rng: Generator) -> Pattern:
    y = np.arange(n) % 2
    X = np.outer(2 * y - 1, [1.0, 0.2]) + _scatter(n, 0.15 + 0.7 * noise, rng)
    stray = np.arange(n) % 40 == 2
    X[stray] = np.array([2.9, 1.4]) + _scatter(int(stray.sum()), 0.25, rng)
    return X, y


@dataclass(frozen=True)
class ShapeKind:
    title: str
    make: Callable[[int, float, Generator], Pattern]


SHAPES = {
    "blobs": ShapeKind("Three blobs", _blobs),
    "moons": ShapeKind("Two moons", _moons),
    "circles": ShapeKind("Circles", _circles),
    "xor": ShapeKind("XOR", _xor),
    "spirals": ShapeKind("Spirals", _spirals),
    "separable": ShapeKind("Separable by a line", _separable),
    "overlapping": ShapeKind("Overlapping", _overlapping),
    "stretched": ShapeKind("Stretched", _stretched),
    "imbalanced": ShapeKind("Imbalanced, 9 to 1", _imbalanced),
    "outliers": ShapeKind("Outliers", _outliers),
}
