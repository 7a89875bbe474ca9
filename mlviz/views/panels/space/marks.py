"""Paints the marks in layers: what is behind a surface or a plane, that, and what is in front."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF

from mlviz.arrays import Bools, Floats, Ints
from mlviz.scene.marks import Glyph, Role
from mlviz.scene.space import Arrow3D, Dots3D, Lines3D, Plane3D
from mlviz.views.panels.space.box import Box
from mlviz.views.panels.space.hiding import Screen, clipped, layers_of, plane_screen, split
from mlviz.views.panels.space.projection import Projection
from mlviz.views.panels.space.surface import SurfacePicture, hairline
from mlviz.views.plot.crowd import crowd_image
from mlviz.views.plot.dots import CROWD, draw_word
from mlviz.views.plot.glyphs import draw_glyph, pen, sprite
from mlviz.views.plot.paths import draw_polylines, draw_segments
from mlviz.views.plot.strokes import draw_arrow
from mlviz.views.plot.text import text_width
from mlviz.views.scaling import is_vector, ratio_of
from mlviz.views.theme import channels, colour, tinted

REACH = 1.001  # of the box, with room for rounding
CELL = 4  # pixels, within which a path's places count as one
MOST_SEGMENTS = 400  # of a path
PLANE_TINT, PLANE_OPACITY, PLANE_LINES = 0.2, 0.66, 6


class PlacedDots(NamedTuple):
    mark: Dots3D
    rows: Ints  # those in the box, from the farthest to the nearest
    xy: Floats
    nearness: Floats
    layers: Ints


class Arrangement:
    """Where everything is for one camera, and in which layer."""

    def __init__(self, box: Box, view: Projection, surface: SurfacePicture | None) -> None:
        self._box, self._view = box, view
        planes = [mark for mark in box.marks if isinstance(mark, Plane3D) and len(mark.corners) > 2]
        self._covers: list[Callable[[QPainter], None]] = [surface.draw] if surface else []
        self._covers += [partial(self._draw_plane, plane) for plane in planes]
        screens: list[Screen] = [surface.horizon.hides] if surface else []
        screens += [plane_screen(plane.corners, view) for plane in planes]
        self._screens: Sequence[Screen] = [_nothing] * len(screens) if view.is_flat else screens
        # Nothing in a layer before this one is seen.
        self.first = int(surface is not None and not surface.terrain.mesh.source.translucent)
        self.dots = self._placed([mark for mark in box.marks if isinstance(mark, Dots3D)])
        self._strokes = [mark for mark in box.marks if isinstance(mark, Lines3D | Arrow3D)]
        paths = box.all_raised([self._paths(mark) for mark in self._strokes])
        each = [np.stack([p[:, :-1], p[:, 1:]], axis=2).reshape(-1, 2, 3) for p in paths]
        ends, kept = clipped(np.concatenate([np.zeros((0, 2, 3)), *each]), REACH)
        ends, segments, self._layers = split(ends, self._screens)
        self._owners = np.repeat(np.arange(len(each)), list(map(len, each)))[kept][segments]
        self._ends = view.pixels(ends)

    def _placed(self, marks: list[Dots3D]) -> list[PlacedDots]:
        """All at once, since a race has many marks of one dot each."""
        view, each = self._view, self._box.all_raised([mark.xyz for mark in marks])
        places, counts = np.concatenate([np.zeros((0, 3)), *each]), list(map(len, each))
        xy, nearness = view.pixels(places), view.nearness(places)
        inside = np.abs(places).max(axis=1) <= REACH
        # A ball in a hollow shows for as long as its top does.
        radii = [(mark.glyph == "ball") * mark.size / 2 for mark in marks]
        places[:, 2] += np.repeat(radii, counts) / max(view.rise[1], 1)
        layers, placed = layers_of(places, self._screens), []
        for mark, start in zip(marks, accumulate([0, *counts]), strict=False):
            rows = np.flatnonzero(inside[start : start + len(mark.xyz)])
            rows = rows[nearness[start + rows].argsort()]
            parts = (part.take(start + rows, axis=0) for part in (xy, nearness, layers))
            placed.append(PlacedDots(mark, rows, *parts))
        return placed

    def _paths(self, mark: Lines3D | Arrow3D) -> Floats:
        paths = np.array([[mark.tail, mark.tip]]) if isinstance(mark, Arrow3D) else mark.paths
        if len(paths) == 1 and paths.shape[1] > 2:
            cells = np.floor(paths[0] * (self._view.scales[0] / CELL))
            kept = np.flatnonzero(np.r_[True, (cells[1:-1] != cells[:-2]).any(axis=1), True])
            if len(kept) > MOST_SEGMENTS:
                kept = kept[np.linspace(0, len(kept) - 1, MOST_SEGMENTS).astype(int)]
            paths = paths[:, kept]
        return paths

    def linked(self) -> list[tuple[Floats, Ints]]:
        """The pixels and ids of the dots that can be seen and are rows of the data."""
        seen = ((each, each.layers >= self.first) for each in self.dots)
        return [(d.xy[s], d.mark.ids[d.rows[s]]) for d, s in seen if d.mark.ids is not None]

    def left_out(self) -> str:
        """Of the dots that the legend names or that are rows of the data."""
        dots = [each for each in self.dots if each.mark.legend or each.mark.ids is not None]
        hidden = sum(int((each.layers < self.first).sum()) for each in dots)
        outside = sum(len(each.mark.xyz) - len(each.rows) for each in dots)
        counts = (hidden, "behind the surface"), (outside, "off the scale")
        return ", ".join(f"{n:,} {where}" for n, where in counts if n)

    def draw(self, painter: QPainter, room: QRectF) -> None:
        for layer in range(len(self._covers) + 1):
            if layer >= self.first:
                for mark, ends in self._strokes_in(layer):
                    if isinstance(mark, Lines3D):
                        self._draw_lines(painter, mark, ends)
                self._draw_dots(painter, layer, room)
                for mark, ends in self._strokes_in(layer):
                    if isinstance(mark, Arrow3D):
                        self._draw_arrow(painter, mark, ends)
            if layer < len(self._covers):
                self._covers[layer](painter)
        for mark in self._strokes:
            if isinstance(mark, Arrow3D) and mark.label:
                tail, (x, y) = self._view.pixels(np.array([mark.tail, mark.tip])).tolist()
                x += 5 if x >= tail[0] else -9 - text_width(mark.label, 14, True)
                draw_word(painter, QPointF(x, y - 12), mark.label, mark.role, 14)

    def _strokes_in(self, layer: int) -> list[tuple[Lines3D | Arrow3D, Floats]]:
        here = np.flatnonzero(self._layers == layer)
        cuts = self._owners[here].searchsorted(np.arange(len(self._strokes) + 1)).tolist()
        ends = self._ends[here]
        spans = zip(self._strokes, cuts, cuts[1:], strict=False)
        return [(mark, ends[start:stop]) for mark, start, stop in spans if stop > start]

    def _draw_lines(self, painter: QPainter, mark: Lines3D, ends: Floats) -> None:
        shade = colour(mark.role, mark.opacity)
        if mark.fill and self._view.flatness:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour(mark.role, mark.fill * self._view.flatness**3))
            for path in self._view.pixels(self._box.raised(mark.paths.clip(-1, 1))):
                painter.drawPolygon(_polygon(path))
        if mark.dashed:
            gaps = np.full((len(ends), 1, 2), np.nan)
            draw_polylines(
                painter, np.hstack([ends, gaps]).reshape(-1, 2), pen(shade, mark.width, True)
            )
        else:
            stroke = pen(shade, mark.width) if mark.width > 1 else hairline(painter, shade)
            draw_segments(painter, ends, stroke)

    def _draw_arrow(self, painter: QPainter, mark: Arrow3D, ends: Floats) -> None:
        tip = self._view.pixels(mark.tip)
        for start, end in ends:
            if np.abs(end - tip).max() < 0.5:
                draw_arrow(painter, start, end, colour(mark.role), width=mark.width)
            else:
                draw_segments(painter, np.array([start, end]), pen(colour(mark.role), mark.width))

    def _draw_dots(self, painter: QPainter, layer: int, room: QRectF) -> None:
        ratio, vector = ratio_of(painter), is_vector(painter)
        few: list[tuple[float, list[float], tuple[Glyph, Role, float]]] = []
        for mark, rows, xy, nearness, layers in self.dots:
            if not len(here := np.flatnonzero(layers == layer)):
                continue
            roles, kinds = _roles_of(mark, rows[here])
            if len(here) > CROWD and not vector:
                _draw_crowd(painter, mark, xy[here], roles, kinds, room)
                continue
            styles = [(mark.glyph, role, mark.size) for role in roles]
            each = (styles[kind] for kind in kinds.tolist())
            few += zip(nearness[here].tolist(), xy[here].tolist(), each, strict=True)
        # Balls come last, and the largest last of all, since it is the one being explained.
        few.sort(key=lambda dot: (1, dot[2][2]) if dot[2][0] == "ball" else (0, dot[0]))
        for _, (x, y), style in few:
            if vector:
                draw_glyph(painter, QPointF(x, y), *style)
            else:
                image = sprite(*style, ratio)
                half = image.width() / 2
                corner = QPointF(round(x * ratio - half) / ratio, round(y * ratio - half) / ratio)
                painter.drawImage(corner, image)

    def _draw_plane(self, mark: Plane3D, painter: QPainter) -> None:
        corners, solidity = self._view.pixels(mark.corners), 1 - 0.7 * self._view.flatness
        fill = QColor(*tinted(np.array(channels(mark.role)), np.array(PLANE_TINT)).tolist())
        fill.setAlphaF(PLANE_OPACITY * solidity)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(fill)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # the rim hides its edge
        painter.drawPolygon(_polygon(corners))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if len(corners) == 4 and np.allclose(corners[0] + corners[2], corners[1] + corners[3]):
            shares = np.linspace(0, 1, PLANE_LINES + 1)[1:-1, None, None, None]
            lines = (1 - shares) * corners[[[0, 1], [0, 3]]] + shares * corners[[[3, 2], [1, 2]]]
            draw_segments(painter, lines, hairline(painter, colour(mark.role, 0.22 * solidity)))
        rim = np.stack([corners, np.roll(corners, -1, axis=0)], axis=1)
        draw_segments(painter, rim, pen(colour(mark.role), 1.5))


def _nothing(places: Floats) -> Bools:
    return np.zeros(len(places), dtype=bool)


def _polygon(xy: Floats) -> QPolygonF:
    return QPolygonF(list(map(QPointF, *xy.T.tolist())))


def _roles_of(mark: Dots3D, rows: Ints) -> tuple[list[Role], Ints]:
    """The roles that there are, and which of them each row has."""
    if not isinstance(mark.role, np.ndarray):
        return [mark.role], np.zeros(len(rows), dtype=int)
    return list(range(-1, mark.role.max() + 1)), mark.role[rows] + 1


def _draw_crowd(
    painter: QPainter, mark: Dots3D, xy: Floats, roles: list[Role], kinds: Ints, room: QRectF
) -> None:
    """Stamped into an image no larger than they need."""
    ratio, rim = ratio_of(painter), mark.size
    low = np.floor(ratio * np.maximum([part.min() - rim for part in xy.T], 0))
    high = ratio * np.minimum([part.max() + rim for part in xy.T], (room.right(), room.bottom()))
    width, height = np.maximum(high - low, 1).astype(int).tolist()
    styles = [(role, mark.size) for role in roles]
    image = crowd_image(xy * ratio - low, mark.glyph, styles, kinds, (width, height), ratio)
    painter.drawImage(QPointF(*(low / ratio)), image)
