"""The distributions that the ready shapes are samples of, worked out from how they are drawn."""

from collections.abc import Callable
from functools import partial

import numpy as np

from mlviz.arrays import Floats
from mlviz.data.shapes import Shape

# Curves are followed by a string of Gaussians, which must overlap even where there is no noise.
ALONG = (np.arange(160) + 0.5) / 160
LEAST_DEVIATION = 0.03
# From rows and the noise to two arrays or more: each class's log joint density, or in regression
# the target's mean and standard deviation.
Population = Callable[[Floats, float], list[Floats]]


def class_probabilities(shape: Shape, X: Floats) -> Floats:
    """P(class | x), with a column for each class."""
    logs = np.column_stack(POPULATIONS[shape.name](X, shape.noise))
    odds = np.exp(logs - logs.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def true_function(shape: Shape, X: Floats) -> tuple[Floats, Floats]:
    """The mean of the target at each row, and its standard deviation there."""
    mean, deviation = POPULATIONS[shape.name](X, shape.noise)
    return mean, deviation


def _gaussians(X: Floats, centres: object, deviation: float) -> Floats:
    """The log density of an even mixture of round Gaussians."""
    X = X.reshape(len(X), -1)
    at, sd = (
        np.reshape(np.asarray(centres, float), (-1, X.shape[1])),
        max(deviation, LEAST_DEVIATION),
    )
    logs = (X @ at.T - (at**2).sum(axis=1) / 2) / sd**2
    top = logs.max(axis=1)
    mixed = top + np.log(np.exp(logs - top[:, None]).mean(axis=1))
    scale = X.shape[1] * np.log(sd * np.sqrt(2 * np.pi))
    return np.asarray(mixed - (X**2).sum(axis=1) / (2 * sd**2) - scale)


def _polar(radius: Floats | float, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _blobs(X: Floats, noise: float) -> list[Floats]:
    return [_gaussians(X, at, 0.2 + noise) for at in ((-1.7, -0.7), (1.7, -0.6), (0, 1.1))]


def _moons(X: Floats, noise: float) -> list[Floats]:
    upper = _polar(1.6, np.pi * ALONG) - [0.8, 0.4]
    return [_gaussians(X, sign * upper, 0.8 * noise) for sign in (1, -1)]


def _circles(X: Floats, noise: float) -> list[Floats]:
    return [_gaussians(X, _polar(r, 2 * np.pi * ALONG), 0.55 * noise) for r in (1.8, 0.7)]


def _xor(X: Floats, noise: float) -> list[Floats]:
    (right, left), (up, down) = (
        [_gaussians(x, sign * (0.2 + 1.7 * ALONG), 0.45 * noise) for sign in (1, -1)] for x in X.T
    )
    return [np.logaddexp(right + up, left + down), np.logaddexp(left + up, right + down)]


def _spirals(X: Floats, noise: float) -> list[Floats]:
    along = np.linspace(0.02, 1, 2 * len(ALONG)) ** 0.6
    arm = _polar(2.1 * along, 3 * np.pi * along)
    return [_gaussians(X, sign * arm, 0.2 * noise) for sign in (1, -1)]


def _separable(X: Floats, noise: float) -> list[Floats]:
    across, found = X @ np.linalg.inv([[0.87, 0.5], [-0.5, 0.87]])[:, 0], []
    for sign in (-1, 1):
        beyond = sign * across - (0.55 - 0.5 * noise)
        # Short of its edge a class has no density. A steep fall splits the gap down the middle.
        found.append(
            _gaussians(beyond, (0.4, -0.4), 0.25 + noise / 2) + 1e4 * np.minimum(beyond, 0)
        )
    return found


def _overlapping(X: Floats, noise: float) -> list[Floats]:
    return [_gaussians(X, (0.95 * sign, 0.4 * sign), 0.45 + noise) for sign in (-1, 1)]


def _stretched(X: Floats, noise: float) -> list[Floats]:
    across = X @ np.linalg.inv([[0.94, 0.34], [-0.34, 0.94]])[:, 1]
    return [_gaussians(across, 0.95 * k, 0.05 + noise / 3) for k in (-1, 0, 1)]


def _imbalanced(X: Floats, noise: float) -> list[Floats]:
    many = np.log(9) + _gaussians(X, (-0.6, -0.2), 0.45 + noise)
    return [many, _gaussians(X, (1.2, 0.7), 0.55 * (0.45 + noise))]


def _outliers(X: Floats, noise: float) -> list[Floats]:
    left, right = (_gaussians(X, (sign, 0.2 * sign), 0.15 + 0.7 * noise) for sign in (-1, 1))
    strays = _gaussians(X, (2.9, 1.4), 0.25)
    return [np.logaddexp(np.log(19) + left, strays), np.log(20) + right]


def _band(X: Floats, noise: float) -> list[Floats]:
    sides = 1.3 + 0.9 * ALONG, 0.8 * ALONG
    return [_gaussians(X, np.r_[side, -side], 0.2 * noise) for side in sides]


def _curve(mean: Callable[[Floats], Floats], X: Floats, noise: float) -> list[Floats]:
    return [mean(X[:, 0]), np.full(len(X), float(noise))]


def _growing_noise(X: Floats, noise: float) -> list[Floats]:
    return [1 + 0.5 * X[:, 0], noise * np.abs(0.1 + 0.6 * X[:, 0])]


def _line_with_outliers(X: Floats, noise: float) -> list[Floats]:
    """Near the strays the target is a mixture, whose mean they drag down."""
    line, strays = 1 + 0.5 * X[:, 0], np.exp(_gaussians(X, 5.4, 0.25)) / 15
    share = strays / (strays + 14 / 15 / 6)
    within = (1 - share) * (0.7 * noise) ** 2 + share * 0.25**2
    between = share * (1 - share) * (line - 0.2) ** 2
    return [line + share * (0.2 - line), np.sqrt(within + between)]


POPULATIONS: dict[str, Population] = {
    "blobs": _blobs,
    "moons": _moons,
    "circles": _circles,
    "xor": _xor,
    "spirals": _spirals,
    "separable": _separable,
    "overlapping": _overlapping,
    "stretched": _stretched,
    "imbalanced": _imbalanced,
    "outliers": _outliers,
    "band": _band,
    "line": partial(_curve, lambda x: 1 + 0.5 * x),
    "sine": partial(_curve, lambda x: 2 + 1.5 * np.sin(1.2 * x)),
    "step": partial(_curve, lambda x: np.where(x < 3, 1.0, 3.0)),
    "line-outliers": _line_with_outliers,
    "growing-noise": _growing_noise,
}
