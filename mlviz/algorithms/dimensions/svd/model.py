"""What the SVD has found at a step."""

from typing import TypeAlias

import numpy as np

from mlviz.algorithms.dimensions.svd.params import Params
from mlviz.algorithms.moment import Moment
from mlviz.algorithms.variables import Variables
from mlviz.arrays import Floats
from mlviz.data.matrix import Matrix

Now: TypeAlias = Moment[Matrix, Params]


def factors(state: Variables, most: int | None = None) -> tuple[Floats, Floats, Floats]:
    """U, the singular values and V transposed, as far as they are known."""
    return state.Ut[:most].T, np.array(state.S[:most]), state.Vt[:most]


def approximation(state: Variables, rank: int) -> Floats:
    U, S, Vt = factors(state, rank)
    return np.asarray(U * S @ Vt)


def relative_error(state: Variables, rank: int | None = None) -> float:
    """In the Frobenius norm, at that rank or at the one that is kept, as far as it is reached."""
    reached = min(state.rank if rank is None else rank, len(state.S))
    return float(state.errors[reached] / (state.errors[0] or 1))
