"""Power iteration: multiply by a matrix until only its dominant eigenvector is left."""

import numpy as np

from mlviz.algorithms.base import Steps
from mlviz.arrays import Floats

PLAIN_STEPS = 3  # before the matrix is squared
MOST_STEPS = 64  # its power is then 2**60, which parts any two eigenvalues that differ
TOLERANCE = 1e-10
ROUNDING = 1e-14  # what is left of a matrix below this share is noise
MOST_WORK = 4e11  # multiplications


def power_iteration(C: Floats, v: Floats, found: Floats) -> Steps:
    """The result is orthogonal to the rows of `found`."""
    M = scaled = unit_trace(C)
    power = 1
    for step in range(MOST_STEPS):
        if is_eigenvector(scaled, v, found):
            break

        # Multiply v by C, and normalise it. Later,
        # square the matrix, to converge sooner
        if step >= PLAIN_STEPS:
            M, power = unit_trace(M @ M), 2 * power
        v = unit(M @ v, found)
        variance = v @ C @ v  # noqa: F841
        yield "iterate"
    return v


def unit_trace(M: Floats) -> Floats:
    """Scaling changes no eigenvector, and keeps the powers from overflowing."""
    scaled: Floats = M / (np.trace(M) or 1)
    return scaled


def is_eigenvector(C: Floats, v: Floats, found: Floats) -> bool:
    Cv = C @ v
    residual = without(Cv - (v @ Cv) * v, found)
    return bool(length(residual) <= TOLERANCE * (v @ Cv))


def without(v: Floats, found: Floats) -> Floats:
    """The part of v orthogonal to the rows of `found`."""
    rest: Floats = v - (found @ v) @ found
    return rest


def unit(v: Floats, found: Floats) -> Floats:
    """Of length 1, and orthogonal to the rows of `found`."""
    rest = without(v, found)
    if length(rest) <= ROUNDING * length(v):
        # Nothing is left, so any free direction will do
        freest = (found**2).sum(axis=0).argmin()
        rest = without(np.eye(1, len(v), freest)[0], found)
    rest = without(rest / length(rest), found)
    return rest / length(rest)


def length(A: Floats) -> float:
    """The Euclidean or Frobenius norm, safe from overflow and underflow."""
    peak = np.abs(A).max()
    return float(peak and peak * np.linalg.norm(A / peak))


def without_rounding(R: Floats, size: float) -> Floats:
    """Zero, if rounding is all that is left of a matrix whose norm was `size`."""
    return R if length(R) > ROUNDING * size else 0 * R


def signed(rows: Floats) -> Floats:
    """As in scikit-learn, each direction's largest entry is made positive."""
    largest = np.take_along_axis(rows, np.abs(rows).argmax(axis=-1, keepdims=True), axis=-1)
    flipped: Floats = rows * np.sign(largest)
    return flipped


def affordable(rows: int, columns: int) -> int:
    """How many directions can be found in a matrix of this shape in reasonable time."""
    return int(MOST_WORK / (columns**2 * (rows + 24 * columns)))
