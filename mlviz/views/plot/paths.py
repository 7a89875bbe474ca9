"""Strokes paths that are given in pixels.

Qt is slow to outline a thick path with round joins, and quick with separate square-ended segments.
"""

from typing import cast

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QPainter, QPen
from shiboken6 import wrapInstance

from mlviz.arrays import Floats
from mlviz.views.scaling import is_vector

CELL = 3  # pixels
MOST_DASHES = 1500


def draw_segments(painter: QPainter, ends: Floats, stroke: QPen) -> None:
    if stroke.capStyle() == Qt.PenCapStyle.RoundCap and not is_vector(painter):
        stroke = QPen(stroke)
        stroke.setCapStyle(Qt.PenCapStyle.SquareCap)
    painter.setPen(stroke)
    # A QLineF is four doubles, so Qt can read the array, with no Python object for each.
    lines = np.ascontiguousarray(ends, dtype=np.float64).reshape(-1, 4)
    if len(lines):
        painter.drawLines(cast(QLineF, wrapInstance(lines.ctypes.data, QLineF)), len(lines))


def draw_polylines(painter: QPainter, xy: Floats, stroke: QPen, exact: bool = False) -> None:
    """With a row of NaN between two lines. Unless exact, a thick edge beads a little."""
    if len(xy) < 2:
        return
    xy = _thinned(xy)
    ends = None if exact or is_vector(painter) else _as_segments(xy, stroke)
    if ends is None:
        painter.strokePath(pg.arrayToQPath(xy[:, 0], xy[:, 1], connect="finite"), stroke)
    else:
        solid = QPen(stroke)
        solid.setStyle(Qt.PenStyle.SolidLine)
        draw_segments(painter, ends, solid)


def draw_zigzag(painter: QPainter, xy: Floats, stroke: QPen, most: int = 700) -> None:
    """A solid path of any length, which may cross itself any number of times."""
    if len(xy := _thinned(xy)) > most:
        xy = xy[np.linspace(0, len(xy) - 1, most).astype(int)]
    draw_segments(painter, _segments(xy), stroke)


def _thinned(xy: Floats) -> Floats:
    """Without the points that stay in the cell of the one before. Each line keeps its ends."""
    cells, kept = np.floor(xy / CELL), np.ones(len(xy), dtype=bool)
    moves = cells[1:-1] != cells[:-2]
    kept[1:-1] = moves[:, 0] | moves[:, 1] | np.isnan(xy[2:, 0])
    return xy[kept]


def _as_segments(xy: Floats, stroke: QPen) -> Floats | None:
    if stroke.style() != Qt.PenStyle.SolidLine:
        return _dashes(xy, *(length * stroke.widthF() for length in stroke.dashPattern()))
    # In a translucent line, the segments' overlaps would show.
    return _segments(xy) if stroke.color().alpha() == 255 else None


def _segments(xy: Floats) -> Floats:
    return _without_gaps(np.hstack([xy[:-1], xy[1:]]))


def _without_gaps(ends: Floats) -> Floats:
    return np.asarray(ends[~np.isnan(ends[:, 0] + ends[:, 2])])


def _dashes(xy: Floats, dash: float, space: float) -> Floats | None:
    """A chord for each dash; or None for a path that runs far out of view, which Qt clips."""
    # A gap counts as one dash and one space, and a dash that reaches into it comes out as NaN.
    lengths = np.hypot(*(xy[1:] - xy[:-1]).T)
    lengths[np.isnan(lengths)] = (dash + space) / 2
    along = np.concatenate([[0], lengths.cumsum()])
    if along[-1] > MOST_DASHES * (dash + space):
        return None
    places = np.arange(0, along[-1], dash + space)[:, None] + (0, dash)
    ends = np.stack([np.interp(places, along, column) for column in xy.T], axis=-1)
    return _without_gaps(ends.reshape(-1, 4))
