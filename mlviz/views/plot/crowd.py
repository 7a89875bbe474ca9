"""Stamps more dots than a painter could draw in a frame into one image."""

from functools import lru_cache

import numpy as np
from PySide6.QtGui import QImage

from mlviz.arrays import Floats, Ints
from mlviz.scene.marks import Glyph, Role
from mlviz.views.plot.glyphs import stamp
from mlviz.views.theme import PAPER, by_theme

DENSE = 80  # pixels for each dot
Style = tuple[Role, float]  # and size


def crowd_image(
    xy: Floats, glyph: Glyph, styles: list[Style], kinds: Ints, size: tuple[int, int], ratio: float
) -> QImage:
    """`xy` is in the device's pixels, in the order of painting. `kinds` picks each dot's style."""
    (width, height), sizes = size, np.array([style[1] for style in styles])
    edge = int(ratio * (sizes.max() + 8))
    stride = width + 2 * edge
    canvas = np.zeros((height + 2 * edge, stride), np.uint32)
    columns, rows = xy.T.astype(np.int32)
    shown = np.flatnonzero((columns >= 0) & (columns < width) & (rows >= 0) & (rows < height))
    if len(shown) > canvas.size / DENSE:
        shown = _uppermost(shown, columns, rows, max(int(0.75 * ratio * sizes.min()), 1))
    middles, kinds = (rows[shown] + edge) * stride + columns[shown] + edge, kinds[shown]
    # Every rim goes first, so that none covers a dot.
    for solid in (False, True):
        for each in sorted(set(sizes.tolist()), reverse=True):
            alike = np.flatnonzero(sizes == each)
            down, across, colours = _stamps(glyph, tuple(styles[k] for k in alike), ratio, solid)
            these = slice(None) if len(alike) == len(styles) else sizes[kinds] == each
            own = np.searchsorted(alike, kinds[these])
            places = (down * stride + across).take(own, axis=0)
            places += middles[these, None]
            canvas.ravel()[places.ravel()] = colours.take(own, axis=0).ravel()
    whole = QImage(canvas.data, stride, len(canvas), QImage.Format.Format_ARGB32_Premultiplied)
    image = whole.copy(edge, edge, width, height)
    image.setDevicePixelRatio(ratio)
    return image


def _uppermost(shown: Ints, columns: Ints, rows: Ints, cell: int) -> Ints:
    """The last dot in each cell that is smaller than a dot, as it would hide the others."""
    across, down = columns[shown] // cell, rows[shown] // cell
    last = np.full((down.max() + 1) * (across.max() + 1), -1)
    last[down * (across.max() + 1) + across] = shown
    return np.sort(last[last >= 0])


@by_theme
@lru_cache(maxsize=256)
def _stamps(
    glyph: Glyph, styles: tuple[Style, ...], ratio: float, solid: bool
) -> tuple[Ints, Ints, Ints]:
    """A row of solid or of faint pixels for each style, repeated so that all are as long."""
    parts = []
    for role, size in styles:
        down, across, colours = stamp(glyph, role, size, ratio)
        inks = _inks(colours)
        chosen = (inks > 0.6 * inks.max()) == solid
        chosen[inks.argmax()] |= not chosen.any()
        parts.append((down[chosen], across[chosen], colours[chosen]))
    longest = max(len(part[0]) for part in parts)
    down, across, colours = (
        np.array([np.resize(row, longest) for row in rows]) for rows in zip(*parts, strict=True)
    )
    return down, across, colours


def _inks(pixels: Ints) -> Floats:
    """How far each premultiplied pixel is from showing just the paper."""
    alpha, *rgb = ((pixels >> shift & 255).astype(float) for shift in (24, 16, 8, 0))
    paper = PAPER.red(), PAPER.green(), PAPER.blue()
    return np.asarray(sum(np.abs(a - b * alpha / 255) for a, b in zip(rgb, paper, strict=True)))
