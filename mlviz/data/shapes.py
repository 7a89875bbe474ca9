"""Ready-made point patterns, all about five units across."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from mlviz.arrays import Floats, Ints
from mlviz.data.points import Points
from mlviz.immutable import immutable

Pattern = tuple[Floats, Ints]


@immutable
class Shape:
    name: str
    size: int = 150
    noise: float = 0.3  # from 0 (clean) to 1
    seed: int = 0

    def points(self) -> Points:
        rng = np.random.default_rng([self.seed, 1])
        X, y = SHAPES[self.name].make(self.size, self.noise, rng)
        return Points.with_targets(X, y) if self.regression else Points.of(X, y)

    @property
    def regression(self) -> bool:
        return self.name in GALLERIES["values"]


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


def _band(n: int, noise: float, rng: Generator) -> Pattern:
    y = np.arange(n) % 2
    distance = np.where(y, rng.uniform(0, 0.8, n), rng.uniform(1.3, 2.2, n))
    return ((-1) ** (np.arange(n) // 2) * distance + rng.normal(0, 0.2 * noise, n))[:, None], y


def _unlabelled(X: Floats) -> Pattern:
    return X, np.zeros(len(X), dtype=int)


def _ring(n: int, noise: float, rng: Generator) -> Pattern:
    return _unlabelled(_polar(1.8, np.arange(n) * np.pi / 4) + _scatter(n, 0.4 * noise, rng))


def _arc(n: int, noise: float, rng: Generator) -> Pattern:
    along = _polar(2.0, rng.uniform(-0.1, 1.1, n) * np.pi) - [0, 0.7]
    return _unlabelled(along + _scatter(n, 0.4 * noise, rng))


def _cloud(n: int, noise: float, rng: Generator) -> Pattern:
    X = rng.normal(size=(n, 2)) * [1.15, 0.1 + noise]
    return _unlabelled(X @ np.array([[0.87, 0.5], [-0.5, 0.87]]) + [0.8, 0.5])


def _strays(n: int, noise: float, rng: Generator) -> Pattern:
    centres = np.array([[-1.2, -0.5], [1.3, 0.6]])[np.arange(n) % 2]
    X, stray = centres + _scatter(n, 0.15 + 0.6 * noise, rng), np.arange(n) % 15 == 7
    X[stray] = rng.uniform([-3, -2], [3, 2], (int(stray.sum()), 2))
    return _unlabelled(X)


def _noisy(
    curve: Callable[[Floats], Floats], deviation: Callable[[Floats], Floats] = np.ones_like
) -> Callable[[int, float, Generator], Pattern]:
    def make(n: int, noise: float, rng: Generator) -> Pattern:
        x = rng.uniform(0, 6, n)
        return x[:, None], curve(x) + noise * deviation(x) * rng.normal(size=n)

    return make


def _line(x: Floats) -> Floats:
    return 1 + 0.5 * x


def _line_with_outliers(n: int, noise: float, rng: Generator) -> Pattern:
    X, y = _noisy(_line)(n, 0.7 * noise, rng)
    stray = np.arange(n) % 15 == 2
    X[stray, 0], y[stray] = rng.normal([5.4, 0.2], 0.25, (int(stray.sum()), 2)).T
    return X, y


@immutable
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
    "band": ShapeKind("One feature, a class in the middle", _band),
    "ring": ShapeKind("A ring of eight", _ring),
    "arc": ShapeKind("Arc", _arc),
    "cloud": ShapeKind("Tilted cloud", _cloud),
    "strays": ShapeKind("Two blobs and strays", _strays),
    "line": ShapeKind("Line", _noisy(_line)),
    "sine": ShapeKind("Sine", _noisy(lambda x: 2 + 1.5 * np.sin(1.2 * x))),
    "step": ShapeKind("Step", _noisy(lambda x: np.where(x < 3, 1.0, 3.0))),
    "line-outliers": ShapeKind("A line with outliers", _line_with_outliers),
    "growing-noise": ShapeKind("Growing noise", _noisy(_line, lambda x: 0.1 + 0.6 * x)),
}

# The thumbnails offered for what an algorithm needs.
GALLERIES = {
    "classes": tuple(SHAPES)[:10],
    "points": (
        *("blobs", "moons", "circles", "stretched", "spirals"),
        *("outliers", "strays", "ring", "arc", "cloud"),
    ),
    "values": ("line", "sine", "step", "line-outliers", "growing-noise"),
}
