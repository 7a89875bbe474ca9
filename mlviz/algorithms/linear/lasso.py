"""How an L1 penalty, which has a corner at zero, enters descent and Newton's method.

`l1` holds the penalty on each weight.
"""

import numpy as np

from mlviz.arrays import Floats


def stop_at_zero(w: Floats, proposed: Floats, g: Floats, l1: Floats) -> Floats:
    """A penalised weight stops at zero, and leaves it only in the downhill direction."""
    side = np.where(w == 0, -np.sign(g), np.sign(w))
    return np.where((l1 > 0) & (np.sign(proposed) != side), 0, proposed)


def newton_step(H: Floats, g: Floats, w: Floats, l1: Floats) -> Floats:
    """The step d that minimises g·d + d·H·d / 2 + l1·|w + d|.

    Without a penalty that is -H⁻¹g. With one, weights leave and join zero one at a time until the
    signs are right (an active-set method).
    """
    if not l1.any():
        v: Floats = w - np.linalg.solve(H, g)
        return v - w  # rounded as below, so that released runs keep their steps
    v, sign = w.copy(), np.sign(w)
    free = (w != 0) | (l1 == 0)
    for _ in range(10 * len(w)):
        slope, move = g + H @ (v - w) + l1 * sign, np.zeros_like(w)
        move[free] = -np.linalg.solve(H[np.ix_(free, free)], slope[free])
        crossing = np.flatnonzero((l1 > 0) & (sign * (v + move) < 0))
        if len(crossing):
            shares = -v[crossing] / move[crossing]
            first = crossing[shares.argmin()]
            v += shares.min() * move
            v[first], sign[first], free[first] = 0, 0, False
            continue
        v += move
        slope = g + H @ (v - w)
        excess = np.where(free, 0, np.abs(slope) - l1)
        if excess.max() <= 1e-12:
            break
        joining = excess.argmax()
        sign[joining], free[joining] = -np.sign(slope[joining]), True
    return np.asarray(v - w)
