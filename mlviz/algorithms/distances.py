"""Squared Euclidean lengths, which several methods need."""

import numpy as np

from mlviz.arrays import Floats


def squared(offsets: Floats) -> Floats:
    """The squared length of each row."""
    return np.asarray(np.einsum("ij,ij->i", offsets, offsets))
