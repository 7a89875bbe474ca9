"""Which rows to draw when all would be too many. A mark of them says so with `out_of`."""

from functools import lru_cache

import numpy as np

from mlviz.arrays import Ints, read_only

GOLDEN_RATIO = (1 + 5**0.5) / 2


@lru_cache(maxsize=16)
def mixed_order(n: int) -> Ints:
    """Rows in an order that follows no period in the data, and that a new row does not disturb."""
    return read_only(np.argsort(np.arange(n) * GOLDEN_RATIO % 1))


@lru_cache(maxsize=32)
def some_rows(n: int, most: int) -> Ints:
    """Spread over all n, and rising. Every tenth row, say, could miss a class altogether."""
    return read_only(np.arange(n) if n <= most else np.sort(mixed_order(n)[:most]))
