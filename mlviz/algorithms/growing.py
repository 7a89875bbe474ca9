"""An array that gains a row at each step, and that all the steps share without a copy."""

import numpy as np

from mlviz.arrays import Floats, read_only


def empty(most: int, *shape: int) -> Floats:
    """With no rows yet, and space for that many of that shape."""
    return read_only(np.zeros((most, *shape))[:0])


def appended(rows: Floats, row: Floats | tuple[float, ...] | float) -> Floats:
    """`rows` must come from `empty`, and be the longest that has been made from it."""
    assert isinstance(rows.base, np.ndarray)
    rows.base[len(rows)] = row
    return read_only(rows.base[: len(rows) + 1])
