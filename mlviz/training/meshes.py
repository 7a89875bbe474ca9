"""Turns the surface of a 3D panel into a grid of heights, with its shades and contours."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, lru_cache

import numpy as np

from mlviz.arrays import Bounds, Floats
from mlviz.immutable import immutable
from mlviz.scene.marks import GridFunction, Mark
from mlviz.scene.space import Space, Surface
from mlviz.training.sampling import CONTOURS, Interrupted, contour_lines, levels_by_area

GRID, SMOOTH_GRID = 97, 25
SQUARE = Bounds(-1, 1, -1, 1)
EVEN_CONTOURS = 8
SPIKE = 4  # times the range of nearly all the heights, beyond which a pole is cut off


@immutable(eq=False)
class Mesh(Mark):
    """A sampled Surface. Lines run from -1 to 1, with a row of NaN between two."""

    source: Surface
    z_range: tuple[float, float]
    heights: Floats  # a row for each y, held within the range
    shades: Floats  # from 0 to 1; NaN where there is no height, or it is out of range
    contours: Floats
    level: Floats


def sampled_space(panel: Space, fine: bool, stop: Callable[[], bool]) -> Space:
    """Raises Interrupted if `stop` says so while slow heights are sampled."""

    def sampled(mark: Surface) -> Mesh:
        if mark.estimate and fine:
            return _mesh(mark, _row_by_row(mark.heights, panel.bounds, stop), panel.z_range)
        if mark.estimate:
            mark = replace(mark, heights=mark.estimate, legend=mark.estimate_legend)
        return _kept_mesh(tuple(vars(mark).items()), panel.bounds, panel.z_range)

    marks = (sampled(mark) if isinstance(mark, Surface) else mark for mark in panel.marks)
    return replace(panel, marks=tuple(marks))


@lru_cache(maxsize=4)
def _kept_mesh(
    fields: tuple[tuple[str, object], ...], bounds: Bounds, z_range: tuple[float, float] | None
) -> Mesh:
    """A mark is equal only to itself, so it is known here by its fields."""
    mark = Surface(**dict(fields))  # type: ignore[arg-type]
    side = SMOOTH_GRID if mark.smooth else GRID
    return _mesh(mark, mark.heights(*bounds.axes(side, side)), z_range)


def _row_by_row(heights: GridFunction, bounds: Bounds, stop: Callable[[], bool]) -> Floats:
    (xs, ys), rows = bounds.axes(SMOOTH_GRID, SMOOTH_GRID), []
    for y in ys[:, None]:
        if stop():
            raise Interrupted
        rows.append(heights(xs, y))
    return np.concatenate(rows)


@cache
def _refinement() -> Floats:
    """From the coarse grid to the fine one, by the cubic through the four nearest samples."""
    places = np.linspace(0, SMOOTH_GRID - 1, GRID)
    weights = np.zeros((GRID, SMOOTH_GRID))
    for row, place in zip(weights, places, strict=True):
        nearest = min(max(int(place) - 1, 0), SMOOTH_GRID - 4) + np.arange(4)
        row[nearest] = np.linalg.inv(np.vander(nearest - place))[-1]
    return weights


def _mesh(mark: Surface, heights: Floats, z_range: tuple[float, float] | None) -> Mesh:
    if len(heights) == SMOOTH_GRID:
        heights = _refinement() @ heights @ _refinement().T
    heights = np.where(np.abs(heights) < 1e300, heights, np.nan)
    low, high = z_range or _range_of(heights[~np.isnan(heights)], mark.basin)
    inside = np.abs(heights - np.clip(heights, low, high)) <= 1e-9 * (high - low)
    places, levels = np.linspace(0, 1, EVEN_CONTOURS + 2), np.linspace(low, high, EVEN_CONTOURS + 2)
    if mark.basin and inside.any():
        places, levels = np.linspace(0, 1, CONTOURS + 2), levels_by_area(heights[inside])
    shades = np.where(inside, np.interp(heights, levels, places), np.nan)
    thin, bold = np.unique(levels[1:-1]).tolist(), [] if mark.level is None else [mark.level]
    lines = contour_lines(SQUARE, heights[None], thin, bold)
    held = np.clip(np.nan_to_num(heights, nan=low), low, high)
    return Mesh(mark.key, mark, (low, high), held, shades, *lines, legend=mark.legend)


def _range_of(heights: Floats, may_have_poles: bool) -> tuple[float, float]:
    if not len(heights):
        return 0, 1
    least, low, high, most = np.quantile(heights, [0, 0.02, 0.98, 1]).tolist()
    if may_have_poles and high > low:
        least, most = max(least, low - SPIKE * (high - low)), min(most, high + SPIKE * (high - low))
    return least, most if most - least > 1e-12 * abs(most) else least + max(abs(least), 1)
