"""The singular value decomposition, one singular value at a time."""

import math

import numpy as np

from mlviz.algorithms.base import Steps, Streams
from mlviz.algorithms.dimensions.power import length, power_iteration, unit, without_rounding
from mlviz.algorithms.dimensions.svd.params import Params
from mlviz.algorithms.growing import appended, empty
from mlviz.algorithms.variables import Variables, hidden, result_of
from mlviz.arrays import Floats, read_only
from mlviz.data.matrix import Matrix

WIDEST_ROTATION = 30  # degrees in one step, so that it can be followed


def svd(A: Floats, count: int, rng: np.random.Generator) -> Steps:
    m, n = A.shape
    Ut, S, Vt = empty(count, m), empty(count), empty(count, n)

    # At rank 0, all of A is the residual
    R = A
    errors = [length(R)]
    yield "start"

    for k in range(1, count + 1):
        # v is the dominant eigenvector of RᵀR, so
        # the k-th of AᵀA. Subtract σ u vᵀ from R
        v = right_singular_vector(R, Ut, Vt, rng)
        sigma = length(R @ v)
        u = unit(R @ v, Ut)
        R = R - np.outer(R @ v, v)
        R = without_rounding(R, errors[0])
        errors.append(length(R))
        Ut, Vt = appended(Ut, u), appended(Vt, v)
        S = appended(S, sigma)
        yield "singular_value"
    return Ut, S, Vt, errors


def transform(U: Floats, S: Floats, Vt: Floats, rank: int) -> Steps:
    """Acts a 2 x 2 matrix out on the plane, one factor after another."""
    M = yield from orthogonal("Vᵀ", Vt, np.eye(2))

    # Scale each axis by its singular value
    Sigma = np.diag(S)
    Sigma[rank:] = 0
    M = Sigma @ M
    yield "scale"

    yield from orthogonal("U", U, M)


def orthogonal(factor: str, Q: Floats, M: Floats) -> Steps:
    # No rotation makes a mirror image, so a factor
    # with a determinant of -1 reflects first
    determinant = np.linalg.det(Q)
    if determinant < 0 and M[1].any():
        M = np.diag([1, -1]) @ M
        yield "reflect"

    phi = math.degrees(math.atan2(Q[1, 0], Q[0, 0]))
    M0, parts = M, parts_of(phi)
    for part in range(1, parts + 1):
        # Rotate by phi, a part at a time
        theta = phi * part / parts
        M = rotation(theta) @ M0
        yield "rotate"
    return M


def rotation(degrees: float) -> Floats:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.array([[cos, -sin], [sin, cos]])


def parts_of(degrees: float) -> int:
    return max(math.ceil(abs(degrees) / WIDEST_ROTATION - 1e-6), 1)


def right_singular_vector(R: Floats, Ut: Floats, Vt: Floats, rng: np.random.Generator) -> Floats:
    """By power iteration, on whichever side of the matrix is shorter."""
    if len(R) >= R.shape[1]:
        v = dominant_eigenvector(R, Vt, rng)
    else:
        v = unit(dominant_eigenvector(R.T, Ut, rng) @ R, Vt)
    # Either sign would do. This one rotates least
    return -v if v[len(Vt)] < 0 else v


def dominant_eigenvector(R: Floats, found: Floats, rng: np.random.Generator) -> Floats:
    """Of RᵀR."""
    R = R / (np.abs(R).max() or 1)
    v = unit(rng.normal(size=R.shape[1]), found)
    eigenvector: Floats = result_of(power_iteration(R.T @ R, v, found))
    return eigenvector


def is_planar(data: Matrix) -> bool:
    return data.values.shape == (2, 2) and not data.photo


def kept(data: Matrix, params: Params) -> int:
    return int(min(*data.values.shape, params.n_components or math.inf))


def wanted(data: Matrix, params: Params) -> int:
    """Acting a 2 x 2 matrix out takes both singular values, even if one is dropped."""
    return 2 if is_planar(data) else kept(data, params)


@hidden
def fit(data: Matrix, params: Params, random: Streams, start: Variables | None) -> Steps:
    rank, A = kept(data, params), read_only(data.values.view())
    Ut, S, Vt, errors = yield from svd(A, wanted(data, params), random.init)
    if is_planar(data):
        yield from transform(Ut.T, S, Vt, rank)
