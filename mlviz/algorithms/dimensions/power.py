"""Power iteration: multiply by a matrix until only its strongest direction is left."""

from collections.abc import Callable, Generator
from typing import TypeVar

import numpy as np

from mlviz.arrays import Floats

S = TypeVar("S")

PLAIN_TURNS = 3  # before the matrix is squared
MOST_TURNS = 64  # its power is then 2**60, which parts any two eigenvalues that differ
TOLERANCE = 1e-10
ROUNDING = 1e-14  # what is left of a matrix below this share is noise
MOST_WORK = 4e11  # multiplications


def turns(
    C: Floats, v: Floats, found: Floats, take: Callable[[Floats, Floats, int], S]
) -> Generator[S, None, Floats]:
    """`take` is given each turn's start and end, and the power of C that made it."""
    C = M = C / (np.trace(C) or 1)
    power = 1
    for turn in range(MOST_TURNS):
        if is_eigenvector(C, v, found):
            break

        # Multiplying turns v towards more
        # variance. Later on, square the matrix,
        # as close eigenvalues part only slowly
        if turn >= PLAIN_TURNS:
            M, power = M @ M, 2 * power
            M = M / np.trace(M)
        before, v = v, unit(M @ v, found)
        yield take(before, v, power)
    return v


def is_eigenvector(C: Floats, v: Floats, found: Floats) -> bool:
    pull = C @ v
    aside = without(pull - (v @ pull) * v, found)
    return bool(length(aside) <= TOLERANCE * (v @ pull))


def strongest(R: Floats, found: Floats, rng: np.random.Generator) -> Floats:
    """The direction that R stretches most."""
    R = R / (np.abs(R).max() or 1)
    v = unit(rng.normal(size=R.shape[1]), found)
    return [v, *turns(R.T @ R, v, found, lambda before, after, power: after)][-1]


def without(v: Floats, found: Floats) -> Floats:
    """The part of v at right angles to the rows of `found`."""
    return np.asarray(v - (found @ v) @ found)


def unit(v: Floats, found: Floats) -> Floats:
    """Of length 1, and at right angles to the rows of `found`."""
    rest = without(v, found)
    if length(rest) <= ROUNDING * length(v):
        # Nothing is left, so any free direction will do
        freest = (found**2).sum(axis=0).argmin()
        rest = without(np.eye(1, len(v), freest)[0], found)
    rest = without(rest / length(rest), found)
    return np.asarray(rest / length(rest))


def length(A: Floats) -> float:
    """The root of the sum of squares, safe from overflow and underflow."""
    peak = np.abs(A).max()
    return float(peak and peak * np.linalg.norm(A / peak))


def deflated(R: Floats, v: Floats, whole: float) -> Floats:
    """The rows without their parts along v. `whole` is the length that R began with."""
    R = R - np.outer(R @ v, v)
    return np.asarray(R if length(R) > ROUNDING * whole else 0 * R)


def signed(rows: Floats) -> Floats:
    """As in scikit-learn, each direction's largest entry is made positive."""
    largest = np.take_along_axis(rows, np.abs(rows).argmax(axis=1)[:, None], axis=1)
    return np.asarray(rows * np.sign(largest))


def affordable(rows: int, columns: int) -> int:
    """How many directions can be found in a matrix of this shape in reasonable time."""
    return int(MOST_WORK / (columns**2 * (rows + 24 * columns)))
