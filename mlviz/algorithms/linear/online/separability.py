"""Whether a hyperplane separates two classes, and by what margin.

The intercept counts as the weight of a last feature that is always 1.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mlviz.arrays import Floats
from mlviz.data.plane import spread
from mlviz.data.sample import Sample

MOST_FEATURES = 100
ROUNDING = 1e-12


class Separation(NamedTuple):
    separable: bool | None  # None where that was not found out
    u: Floats  # of length 1: the weights and then the intercept of the widest separator
    gamma: float  # the least margin of a row under u, or 0 if there is no u
    R: float  # the length of the longest row


@lru_cache(maxsize=64)
def separation(data: Sample, positive: int) -> Separation:
    """Of one class from the rest."""
    X, y = data.X, np.where(data.y == positive, 1.0, -1.0)[:, None]
    Z = y * np.c_[X, np.ones(len(X))]
    R, nowhere = float(np.linalg.norm(Z, axis=1).max()), np.zeros(Z.shape[1])
    if X.shape[1] > MOST_FEATURES:
        return Separation(None, nowhere, 0, R)
    # Separability does not depend on the units, and is decided where rounding matters least.
    centred = X - X.mean(axis=0)
    centred = centred / np.where(centred.any(axis=0), np.abs(centred).max(axis=0), 1)
    scaled = y * np.c_[centred / spread(centred), np.ones(len(X))]
    nearest = nearest_in_hull(scaled)
    if not (scaled @ nearest).min() > 0:
        return Separation(False if np.linalg.norm(nearest) < 1e-9 else None, nowhere, 0, R)
    nearest = nearest_in_hull(Z / R)
    u = nearest / (np.linalg.norm(nearest) or 1)
    u[np.abs(u) < ROUNDING * np.abs(u).max() / max(R, 1)] = 0
    gamma = float((Z @ u).min())
    return Separation(True, u, gamma, R) if gamma > 1e-9 * R else Separation(True, nowhere, 0, R)


def nearest_in_hull(Z: Floats) -> Floats:
    """The point of the rows' convex hull that is nearest the origin, by Wolfe's method.

    Its direction has the largest least dot product with a row, which is its length.
    """
    rows, shares = np.array([0]), np.ones(1)
    for _ in range(50 * Z.shape[1]):
        point = shares @ Z[rows]
        worst = (along := Z @ point).argmin()
        if along[worst] >= (1 - 1e-9) * (point @ point) or worst in rows:
            break
        if point @ point < ROUNDING**2:
            break
        rows, shares = np.append(rows, worst), np.append(shares, 0)
        while (aim := _nearest_in_span(Z[rows])).min() < 0:
            # Go towards it until a row's share is used up, and drop that row.
            room = np.where(aim < 0, shares / np.where(aim < 0, shares - aim, 1), np.inf)
            shares = shares + room.min() * (aim - shares)
            rows, shares = np.delete(rows, room.argmin()), np.delete(shares, room.argmin())
        shares = aim
    return np.asarray(shares @ Z[rows])


def _nearest_in_span(Z: Floats) -> Floats:
    """The shares, which sum to 1 but may be negative, that mix the rows nearest the origin."""
    others = np.linalg.lstsq((Z[1:] - Z[0]).T, -Z[0])[0]
    return np.asarray(np.r_[1 - others.sum(), others])
