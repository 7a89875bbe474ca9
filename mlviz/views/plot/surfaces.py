"""Draws sampled surfaces: an image with lines on it."""

from functools import cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter, QTransform

from mlviz.arrays import Bounds, Floats, Ints
from mlviz.scene.marks import Role
from mlviz.training.sampling import SHADES, Field, Relief, Wash, trace
from mlviz.views.plot.glyphs import pen
from mlviz.views.plot.item import BELOW_POINTS, SURFACES, M, MarkItem, mix, pixels
from mlviz.views.plot.paths import draw_polylines
from mlviz.views.plot.ramps import height_ramp
from mlviz.views.plot.strokes import FULL_TINT
from mlviz.views.theme import GROUPS, INK, MUTED, PAPER, by_theme, channels, colour, tinted

FULL_HEAT = 0.45


def _packed(rgb: Floats) -> Ints:
    """As 0xFFRRGGBB."""
    return np.asarray(
        0xFF000000 | rgb.astype(np.uint32) @ np.array([1 << 16, 1 << 8, 1], np.uint32)
    )


def _ramp(role: Role, strongest: float) -> Ints:
    """From the paper towards a colour."""
    return _packed(tinted(channels(role), np.linspace(0, strongest, SHADES)))


@by_theme
@cache
def _heights() -> Ints:
    return np.append(_packed(height_ramp(SHADES)), np.uint32(PAPER.rgb()))


@by_theme
@cache
def _tints() -> Ints:
    return np.concatenate([_ramp(group, FULL_TINT) for group in range(len(GROUPS))])


@by_theme
@cache
def _two_way(below: Role, above: Role) -> Ints:
    return np.concatenate([_ramp(below, FULL_HEAT)[::-1], _ramp(above, FULL_HEAT)])


def _draw_image(painter: QPainter, colours: Ints, bounds: Bounds, to_pixels: QTransform) -> None:
    rows, columns = colours.shape
    flipped = np.ascontiguousarray(colours[::-1])
    image = QImage(flipped.data, columns, rows, QImage.Format.Format_RGB32)
    corners = pixels(
        np.array([[bounds.left, bounds.top], [bounds.right, bounds.bottom]]), to_pixels
    )
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    # Samples lie at the middles of the image's pixels.
    source = QRectF(0.5, 0.5, columns - 1, rows - 1)
    painter.drawImage(QRectF(QPointF(*corners[0]), QPointF(*corners[1])), image, source)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)


class SampledItem(MarkItem[M]):
    def set_mark(self, mark: M, glide: bool) -> None:
        self.setCacheMode(self.CacheMode.NoCache)
        super().set_mark(mark, glide)

    def refine(self, mark: M) -> None:
        # A fine surface is slow to paint, and stays while points are drawn over it.
        self.setCacheMode(self.CacheMode.DeviceCoordinateCache)
        super().refine(mark)


class FieldItem(SampledItem[Field]):
    def level(self) -> int:
        return BELOW_POINTS if self.mark.source.proposal else SURFACES

    def between(self, origin: Field, share: float) -> Field | None:
        mark = self.mark
        same_grid = origin.bounds == mark.bounds and origin.coarse.shape == mark.coarse.shape
        if not same_grid or origin.source.groups != mark.source.groups:
            return None
        return trace(mark.source, mark.bounds, mix(origin.coarse, mark.coarse, share))

    def draw(self, painter: QPainter, mark: Field, to_pixels: QTransform) -> None:
        boundary = pixels(mark.boundary, to_pixels)
        if mark.source.proposal:
            faint = pen(colour(mark.source.proposal_role, 0.6), 1.2, dashed=True)
            draw_polylines(painter, pixels(mark.margins, to_pixels), faint)
            draw_polylines(
                painter, boundary, pen(colour(mark.source.proposal_role), 2.6, dashed=True)
            )
            return
        _draw_image(painter, _tints().take(mark.tints, mode="wrap"), mark.bounds, to_pixels)
        draw_polylines(painter, pixels(mark.margins, to_pixels), pen(MUTED, 1.4, dashed=True))
        refined = mark.tints.shape != mark.coarse.shape[1:]
        draw_polylines(painter, boundary, pen(INK, mark.source.width), exact=refined)


class ReliefItem(MarkItem[Relief]):
    def __init__(self, mark: Relief) -> None:
        super().__init__(mark)
        self.setCacheMode(self.CacheMode.DeviceCoordinateCache)

    def level(self) -> int:
        return SURFACES

    def draw(self, painter: QPainter, mark: Relief, to_pixels: QTransform) -> None:
        _draw_image(painter, _heights()[mark.shades], mark.bounds, to_pixels)
        draw_polylines(painter, pixels(mark.contours, to_pixels), pen(colour("ink", 0.3)))


class WashItem(SampledItem[Wash]):
    def level(self) -> int:
        return SURFACES

    def draw(self, painter: QPainter, mark: Wash, to_pixels: QTransform) -> None:
        colours = _two_way(mark.source.below, mark.source.role)[mark.shades]
        _draw_image(painter, colours, mark.bounds, to_pixels)
        draw_polylines(painter, pixels(mark.line, to_pixels), pen(INK, 2))
