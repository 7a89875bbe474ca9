"""Turns marks that hold a function into images and contour lines."""

from collections.abc import Callable

import numpy as np
from contourpy import LineType, contour_generator

from mlviz.arrays import Bounds, Floats, Ints
from mlviz.immutable import immutable
from mlviz.scene.marks import GridFunction, Heat, Landscape, Mark, Regions

CELL_PIXELS = 8  # while things move
REFINEMENT = 4  # once they rest
CHUNK_ROWS = 24
SHADES = 64
CONTOURS = 12


class Interrupted(Exception):
    pass


@immutable
class Viewport:
    bounds: Bounds
    width: int
    height: int


@immutable(eq=False)
class Field(Mark):
    """Sampled Regions. Lines are rows of x and y, with a row of NaN between two lines."""

    source: Regions
    bounds: Bounds
    coarse: Floats  # the leads, kept for gliding
    tints: Ints  # group * SHADES + strength
    boundary: Floats
    margins: Floats


@immutable(eq=False)
class Relief(Mark):
    """A sampled Landscape."""

    bounds: Bounds
    shades: Ints  # 0 at the bottom, SHADES - 1 at the top, and SHADES where there is no height
    contours: Floats


@immutable(eq=False)
class Wash(Mark):
    """Sampled Heat."""

    source: Heat
    bounds: Bounds
    shades: Ints  # SHADES * 2 of them, from -1 to 1
    line: Floats


class Sampler:
    def __init__(self) -> None:
        self._relief: tuple[GridFunction, Viewport, Relief] | None = None

    def sample(self, mark: Mark, view: Viewport, fine: bool, stop: Callable[[], bool]) -> Mark:
        """Raises Interrupted if `stop` says so during a fine sampling."""
        cells = np.maximum([view.width // CELL_PIXELS, view.height // CELL_PIXELS], 2)
        if isinstance(mark, Regions):
            leads = _on_grid(mark.leads, view.bounds, cells, stop if fine else None)
            return trace(mark, view.bounds, leads, REFINEMENT if fine else 1)
        if isinstance(mark, Heat):
            values = _on_grid(mark.values, view.bounds, cells, stop if fine else None)
            (line,) = contour_lines(
                view.bounds, values[None], [] if mark.level is None else [mark.level]
            )
            shades = ((np.clip(values, -1, 1) + 1) * (SHADES - 0.5)).astype(int)
            return Wash(mark.key, mark, view.bounds, shades, line, legend=mark.legend)
        if isinstance(mark, Landscape):
            # A map is the same at every step, so it is sampled once for a view.
            if self._relief is None or self._relief[:2] != (mark.heights, view):
                self._relief = mark.heights, view, _relief(mark, view.bounds, *cells * 3)
            return self._relief[2]
        return mark


def _on_grid(
    function: GridFunction, bounds: Bounds, cells: Ints, stop: Callable[[], bool] | None
) -> Floats:
    """Coarsely; or, given a way to be stopped, finely and in chunks."""
    if stop is None:
        return _tame(function(*bounds.axes(*cells + 1)))
    xs, ys = bounds.axes(*cells * REFINEMENT + 1)
    chunks = []
    for rows in np.array_split(ys, 1 + len(ys) // CHUNK_ROWS):
        if stop():
            raise Interrupted
        chunks.append(_tame(function(xs, rows)))
    return np.concatenate(chunks, axis=-2)


def trace(mark: Regions, bounds: Bounds, leads: Floats, refinement: int = 1) -> Field:
    best, winners = leads[0], np.full(leads.shape[1:], mark.groups[0])
    for group, lead in zip(mark.groups[1:], leads[1:], strict=True):
        winners[lead > best] = group
        best = np.maximum(best, lead)
    strength = np.tanh(np.clip(best, 0, 4 * mark.full_lead) * (2 / mark.full_lead))
    tints = winners * SHADES + np.fmax(strength * (SHADES - 1), 0).astype(int)
    layers, margin = leads, [] if mark.margin is None else [mark.margin]
    if len(leads) == 2:  # each is the other's negative
        layers, margin = leads[1:], [*margin, *(-level for level in margin)]
    boundary, margins = contour_lines(bounds, layers, [0], margin)
    coarse = leads[:, ::refinement, ::refinement]
    return Field(mark.key, mark, bounds, coarse, tints, boundary, margins, legend=mark.legend)


def _tame(values: Floats) -> Floats:
    tamed: Floats = np.clip(values, -1e30, 1e30).astype(np.float32)
    tamed[np.isnan(tamed)] = 0
    return tamed


def contour_lines(bounds: Bounds, layers: Floats, *level_sets: list[float]) -> list[Floats]:
    xs, ys = bounds.axes(layers.shape[2], layers.shape[1])
    found, gap = [[np.zeros((0, 2))] for _ in level_sets], np.full((1, 2), np.nan)
    for layer in layers:
        generator = contour_generator(xs, ys, layer, line_type=LineType.ChunkCombinedNan)
        for pieces, levels in zip(found, level_sets, strict=True):
            for level in levels:
                (lines,) = generator.lines(level)[0]
                if lines is not None:
                    pieces += [lines, gap]
    return [np.concatenate(pieces) for pieces in found]


def levels_by_area(heights: Floats) -> Floats:
    """The ends, and contours with which any surface shows its shape and a bowl has even rings."""
    return np.asarray(np.quantile(heights, np.linspace(0, 1, CONTOURS + 2) ** 2))


def _relief(mark: Landscape, bounds: Bounds, columns: int, rows: int) -> Relief:
    heights = mark.heights(*bounds.axes(columns, rows))
    defined = np.abs(heights) < 1e300
    shades, contours = np.full(heights.shape, SHADES), np.zeros((0, 2))
    if defined.any():
        levels = levels_by_area(heights[defined])
        shades[defined] = np.interp(
            heights[defined], levels, np.linspace(0, SHADES - 1, len(levels))
        )
        masked = np.where(defined, heights, np.nan)
        (contours,) = contour_lines(bounds, masked[None], np.unique(levels[1:-1]).tolist())
    return Relief(mark.key, bounds, shades, contours, legend=mark.legend)
