"""Tick values and their labels."""

import math

import numpy as np


def ticks(low: float, high: float, most: float) -> list[tuple[float, str]]:
    """Round values between low and high, with just the digits that tell them apart."""
    rough = (high - low) / max(most, 1.5)
    if not (math.isfinite(rough) and rough > 1e-15 * max(abs(low), abs(high), 1e-280)):
        return []
    power = math.floor(math.log10(rough))
    gap = next(step * 10.0**power for step in (1, 2, 5, 10) if step * 10.0**power >= rough)
    values = np.arange(math.ceil(low / gap), math.floor(high / gap) + 1) * gap + 0.0
    digits = max(6, math.ceil(math.log10(max(abs(low), abs(high)) / gap)) + 1)
    return [(value, f"{value:.{digits}g}".replace("-", "−")) for value in values.tolist()]
