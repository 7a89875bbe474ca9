"""A number at every step of a run, made ready to draw."""

from collections.abc import Sequence

import numpy as np

from mlviz.arrays import Floats, Ints

MOST_STEPS = 600


def outline_steps(values: Floats, most: int = MOST_STEPS) -> Ints:
    """The ends, and the lowest and highest step of each stretch, so that no spike is lost."""
    if len(values) <= most:
        return np.arange(len(values))
    length = -(-len(values) // (most // 2 - 1))
    stretches = np.pad(values, (0, -len(values) % length), mode="edge").reshape(-1, length)
    starts = length * np.arange(len(stretches))
    extremes = starts + stretches.argmin(axis=1), starts + stretches.argmax(axis=1)
    return np.unique(np.concatenate([[0, len(values) - 1], *extremes]))


def shared_range(curves: Sequence[Floats]) -> tuple[float, float]:
    """One run that shoots up leaves the range, so that it does not flatten the others."""
    low, high = min(c.min() for c in curves), max(c.max() for c in curves)
    start = max(c[0] for c in curves)
    ceiling = start + 3 * max(start - low, abs(start))
    return float(low), float(min(high, ceiling) if start > low else high)
