"""The singular value decomposition, one layer at a time."""

import math
from collections.abc import Generator
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from mlviz.algorithms.dimensions.power import deflated, length, strongest, unit
from mlviz.algorithms.legacy import Ending, Steps, Streams
from mlviz.algorithms.settings import Number
from mlviz.arrays import Floats
from mlviz.data.matrix import Matrix

WIDEST_TURN = math.radians(30)  # in one step, so that it can be followed


@dataclass(frozen=True)
class Params:
    n_components: Annotated[
        int | None,
        Number(
            "Rank kept",
            "How many singular values to keep, largest first.",
            slider=(1, 100),
            log=True,
            whole=True,
            least=1,
            most=1000,
            none="all",
            main=True,
        ),
    ] = None


@dataclass(frozen=True, eq=False)
class Layer:
    u: Floats
    sigma: float
    v: Floats
    error: float  # the size of what is left after it


@dataclass(frozen=True, eq=False)
class State:
    phase: str
    size: float  # the root of A's sum of squares
    layers: tuple[Layer, ...] = ()
    # Only for a 2 x 2 matrix, as it is acted out:
    M: Floats | None = None  # what has been done to the plane
    factor: str = ""
    turned: float = 0
    angle: float = 0

    def adding(self, layer: Layer) -> "State":
        return replace(self, phase="layer", layers=(*self.layers, layer))

    def moved(self, phase: str, M: Floats, turned: float = 0) -> "State":
        return replace(self, phase=phase, M=M, turned=turned)


def fit(data: Matrix, params: Params, random: Streams, start: State | None) -> Steps[State]:
    # At first, all of A is left to explain
    A = rest = data.values
    state = State("start", length(A))
    yield state

    U, V = A.T[:0], A[:0]
    for _ in range(wanted(data, params)):
        # Find the direction v that is stretched
        # most, how much, and where it lands.
        # Then peel off the layer sigma u v'
        v = most_stretched(rest, U, V, random.init)
        sigma = length(rest @ v)
        u = unit(rest @ v, U)
        rest = deflated(rest, v, state.size)
        U, V = np.vstack([U, u]), np.vstack([V, v])
        layer = Layer(u, sigma, v, length(rest))
        state = state.adding(layer)
        yield state

    if is_planar(data):
        M = yield from turn(state, "V", V, np.eye(2))

        # Stretch each axis by its singular value
        S = np.diag([x.sigma for x in state.layers])
        S[kept(data, params) :] = 0
        M = S @ M
        yield state.moved("stretch", M)

        yield from turn(state, "U", U.T, M)
    return Ending.CONVERGED


def turn(state: State, factor: str, Q: Floats, M: Floats) -> Generator[State, None, Floats]:
    """Applies an orthogonal Q, a little at a time."""
    angle = math.atan2(Q[1, 0], Q[0, 0])
    state = replace(state, factor=factor, angle=angle)
    if np.linalg.det(Q) < 0 and M[1].any():
        # No turn makes a mirror image: flip first
        M = np.diag([1, -1]) @ M
        yield state.moved("reflect", M)

    parts = max(math.ceil(abs(angle) / WIDEST_TURN - 1e-6), 1)
    for part in range(1, parts + 1):
        # Rotate: no length or angle changes
        a = angle * part / parts
        cos, sin = math.cos(a), math.sin(a)
        R = np.array([[cos, -sin], [sin, cos]])
        yield state.moved("rotate", R @ M, a)
    return np.asarray(R @ M)


def most_stretched(rest: Floats, U: Floats, V: Floats, rng: np.random.Generator) -> Floats:
    """By power iteration, on whichever side of the matrix is shorter."""
    if len(rest) >= rest.shape[1]:
        v = strongest(rest, V, rng)
    else:
        v = unit(strongest(rest.T, U, rng) @ rest, V)
    # Either sign would do. This one turns least
    return -v if v[len(V)] < 0 else v


def is_planar(data: Matrix) -> bool:
    return data.values.shape == (2, 2) and not data.photo


def kept(data: Matrix, params: Params) -> int:
    return int(min(*data.values.shape, params.n_components or math.inf))


def wanted(data: Matrix, params: Params) -> int:
    """Acting a 2 x 2 matrix out takes both directions, even if one is dropped."""
    return 2 if is_planar(data) else kept(data, params)
