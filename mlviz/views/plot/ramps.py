"""Runs of colours for heights, as rows of red, green and blue from the lowest to the highest."""

from functools import cache

import numpy as np

from mlviz.arrays import Floats
from mlviz.scene.marks import Role
from mlviz.views.theme import HEIGHTS, by_theme, channels, tinted

STEPS = 256
FULLEST = 0.55  # tint of a role


@by_theme
@cache
def height_ramp(steps: int = STEPS) -> Floats:
    stops = np.array([(stop.red(), stop.green(), stop.blue()) for stop in HEIGHTS])
    places = np.linspace(0, len(stops) - 1, steps)
    return np.column_stack([np.interp(places, range(len(stops)), part) for part in stops.T])


@by_theme
@cache
def role_ramp(low: Role, high: Role) -> Floats:
    """Between two roles it passes through the paper. One role is a single tint."""
    if low == high:
        return tinted(np.array(channels(low)), np.full(STEPS, 0.25))
    places = np.linspace(-1, 1, STEPS)
    towards = np.where(places[:, None] < 0, channels(low), channels(high))
    return tinted(towards, FULLEST * np.abs(places))
