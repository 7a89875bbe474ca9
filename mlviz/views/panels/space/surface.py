"""Paints a surface: pixel by pixel on a screen, and facet by facet in a vector picture."""

import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QPolygonF

from mlviz.arrays import Floats
from mlviz.views.panels.space.box import Terrain
from mlviz.views.panels.space.hiding import Horizon
from mlviz.views.panels.space.projection import Projection
from mlviz.views.panels.space.shading import ENLARGEMENT, as_image, colours_of, texture_of
from mlviz.views.plot.glyphs import pen
from mlviz.views.plot.paths import draw_polylines
from mlviz.views.scaling import is_vector, ratio_of, saved
from mlviz.views.theme import INK, colour

# The most pixels that are computed, and the samples along each column of them.
MOVING, RESTING, EXPORTED = (60_000, 56), (600_000, 150), (3_000_000, 240)
FACETS = 48
CORNERS = np.array([[x, y, z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)], dtype=float)


class SurfacePicture:
    """Of one terrain from one place. It is kept while only what lies on the surface moves."""

    def __init__(
        self,
        terrain: Terrain,
        view: Projection,
        room: QRectF,
        ratio: float,
        detail: tuple[int, int],
    ) -> None:
        self.terrain, self.view = terrain, view
        corners = view.pixels(CORNERS)
        around = QRectF(QPointF(*corners.min(axis=0)), QPointF(*corners.max(axis=0))) & room
        self._pixel = max(1 / ratio, math.sqrt(around.width() * around.height() / detail[0]))
        self._left = math.floor(around.left() * ratio) / ratio
        count = max(math.ceil((around.right() - self._left) / self._pixel), 2)
        columns = self._left + (np.arange(count) + 0.5) * self._pixel
        self.horizon = Horizon(terrain, view, columns, detail[1])
        highest, lowest = self.horizon.highest[:, -1].max(), self.horizon.lowest[:, -1].min()
        self._top = math.floor(max(view.centre[1] - highest, room.top()) * ratio) / ratio
        self._bottom = min(view.centre[1] - lowest, room.bottom())
        self._light = round(4 * (1 - view.flatness)) / 4
        self._image: QImage | None = None
        self._lines = [self._seen(lines) for lines in terrain.lines]

    def _seen(self, lines: Floats) -> Floats:
        xy = self.view.pixels(lines)
        if len(lines) and not self.view.is_flat:
            xy[self.horizon.hides_own(np.nan_to_num(lines))] = np.nan
        return xy

    def draw(self, painter: QPainter) -> None:
        if is_vector(painter) and not self.view.is_flat:
            self._draw_facets(painter)
        else:
            self._draw_pixels(painter)
        contours, level, rim = self._lines
        for xy, opacity in ((contours, 0.3), (rim, 0.55)):
            if len(xy):
                painter.strokePath(_path(xy), hairline(painter, colour("ink", opacity)))
        draw_polylines(painter, level, pen(INK, 2.2))

    def _draw_pixels(self, painter: QPainter) -> None:
        image = self._image = self._image or self._rendered()
        size = image.size().toSizeF() * self._pixel
        with saved(painter):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(QRectF(QPointF(self._left, self._top), size), image)

    def _rendered(self) -> QImage:
        horizon, pixel = self.horizon, self._pixel
        count = max(math.ceil((self._bottom - self._top) / pixel), 1)
        ups = self.view.centre[1] - self._top - (np.arange(count, 0, -1) - 0.5) * pixel
        seen, shares = horizon.seen_at(ups)
        texture = texture_of(self.terrain, self.view.sides, self._light)
        side = texture.shape[1]
        half, underside, shares = (side - ENLARGEMENT) / 2, shares < 0, np.abs(shares)
        starts, ways = horizon.start.clip(-1, 1) * half + side / 2, horizon.way * half
        counts, pixels = np.count_nonzero(seen, axis=1), np.zeros(seen.shape, texture.dtype)
        x, y = (starts.repeat(counts, 1) + ways.repeat(counts, 1) * shares).astype(np.int32)
        pixels[seen] = texture.take((y + underside * np.int32(side)) * side + x, mode="clip")
        return as_image(np.ascontiguousarray(pixels.T[::-1])).copy()

    def _draw_facets(self, painter: QPainter) -> None:
        """From the farthest to the nearest."""
        terrain, view = self.terrain, self.view
        lines = np.linspace(0, len(terrain.z) - 1, FACETS + 1).round().astype(int)
        x, y = np.meshgrid(*[2 * lines / lines[-1] - 1] * 2)
        grid = np.stack([x, y, terrain.z[np.ix_(lines, lines)]], axis=-1)
        quads = np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], axis=2)
        quads, middles = quads.reshape(-1, 4, 3), (lines[:-1] + lines[1:]) // 2
        normals = np.cross(quads[:, 2] - quads[:, 0], quads[:, 3] - quads[:, 1])
        upper, under = colours_of(terrain, view.sides, self._light)[:, middles][:, :, middles]
        colours = np.where(normals @ view.towards_eye > 0, upper.ravel(), under.ravel())
        order = np.argsort(-quads[:, :, :2].mean(axis=1) @ view.ground[:, 1])
        for corners, argb in zip(
            view.pixels(quads[order]).tolist(), colours[order].tolist(), strict=True
        ):
            if alpha := argb >> 24:
                red, green, blue = (min(255 * (argb >> n & 255) // alpha, 255) for n in (16, 8, 0))
                fill = QColor(red, green, blue, alpha)
                painter.setBrush(fill)
                # An outline hides the seams, unless it would show through.
                painter.setPen(pen(fill, 0.6) if alpha == 255 else QPen(Qt.PenStyle.NoPen))
                painter.drawPolygon(QPolygonF([QPointF(*corner) for corner in corners]))


def hairline(painter: QPainter, shade: QColor) -> QPen:
    """On a screen it is one pixel wide, which Qt draws many times as fast as any other width."""
    return QPen(shade, 0) if not is_vector(painter) and ratio_of(painter) < 2 else QPen(shade, 0.8)


def _path(xy: Floats) -> QPainterPath:
    path: QPainterPath = pg.arrayToQPath(xy[:, 0], xy[:, 1], connect="finite")
    return path
