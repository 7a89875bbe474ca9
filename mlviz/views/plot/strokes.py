"""Draws lines, arrows and boxes."""

from dataclasses import replace

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPolygonF, QTransform

from mlviz.arrays import Floats
from mlviz.scene.marks import Arrow, Boxes, Lines
from mlviz.views.plot.clipping import cut_path, cut_segments
from mlviz.views.plot.glyphs import pen
from mlviz.views.plot.item import ABOVE_POINTS, SURFACES, MarkItem, draw_label, mix, pixels
from mlviz.views.plot.paths import draw_polylines, draw_segments, draw_zigzag
from mlviz.views.theme import PAPER, colour, font

FULL_TINT = 0.24
FINITE = 1e300  # pixels, for a line that is then cut to the view


class LinesItem(MarkItem[Lines]):
    def between(self, origin: Lines, share: float) -> Lines | None:
        old, new = origin.paths, self.mark.paths
        if not self.mark.glide or len(old) != len(new) or not len(new):
            return None
        if len(set(map(len, old))) > 1 or len(set(map(len, new))) > 1:
            return None
        old, new = np.asarray(old), np.array(new)
        if old.shape == new.shape:
            return replace(self.mark, paths=mix(old, new, share))
        if old.shape[1] > new.shape[1]:
            return None
        tip = mix(old[:, -1:], new[:, -1:], share)
        return replace(self.mark, paths=np.concatenate([new[:, : old.shape[1]], tip], axis=1))

    def draw(self, painter: QPainter, mark: Lines, to_pixels: QTransform) -> None:
        stroke = pen(colour(mark.role, mark.opacity), mark.width, mark.dashed)
        if mark.fill:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour(mark.role, mark.fill))
            # An outline hides the fill's rough edge.
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, mark.dashed or not mark.width)
            for path in mark.paths:
                xy = pixels(path, to_pixels)
                painter.drawPath(pg.arrayToQPath(xy[:, 0], xy[:, 1], finiteCheck=False))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if not mark.width:
            return
        view = to_pixels.mapRect(self.boundingRect())
        if isinstance(mark.paths, np.ndarray) and mark.paths.shape[1] == 2:
            ends = cut_segments(pixels(mark.paths, to_pixels, FINITE), view)
            draw_segments(painter, ends, stroke)
            return
        for path in mark.paths:
            xy = cut_path(pixels(path, to_pixels, FINITE), view)
            if mark.dashed or mark.opacity < 1:
                draw_polylines(painter, xy, stroke)
            else:
                draw_zigzag(painter, xy, stroke)


def draw_arrow(
    painter: QPainter,
    tail: Floats,
    tip: Floats,
    shade: QColor,
    both_ends: bool = False,
    width: float = 2.4,
) -> None:
    length = float(np.hypot(*(tip - tail)))
    if length < 1:
        return
    back = (tail - tip) / length * min(6 + 2 * width, length / (1 + both_ends))
    side = 0.45 * np.array([-back[1], back[0]])
    heads = [(tip, back), (tail, -back)] if both_ends else [(tip, back)]
    shaft = QLineF(*(tail - back * both_ends), *(tip + back))
    for paint, edge in ((QColor(PAPER), 2.4), (shade, 0.1)):
        painter.setPen(pen(paint, width + edge))
        painter.drawLine(shaft)
        painter.setPen(pen(paint, edge))
        painter.setBrush(paint)
        for end, barb in heads:
            corners = end, end + barb + side, end + barb - side
            painter.drawPolygon(QPolygonF([QPointF(*corner) for corner in corners]))


class ArrowItem(MarkItem[Arrow]):
    def level(self) -> int:
        return ABOVE_POINTS

    def draw(self, painter: QPainter, mark: Arrow, to_pixels: QTransform) -> None:
        view = to_pixels.mapRect(self.boundingRect())
        ends = cut_segments(pixels(np.array([[mark.tail, mark.tip]]), to_pixels, FINITE), view)
        if not len(ends):
            return
        ((tail, tip),) = ends
        draw_arrow(painter, tail, tip, colour(mark.role), mark.both_ends, mark.width)
        if mark.label:
            width = QFontMetricsF(font(14, bold=True)).horizontalAdvance(mark.label)
            x = tip[0] + 8 if tip[0] >= tail[0] else tip[0] - 8 - width
            x = max(min(x, view.right() - width - 4), view.left() + 4)
            draw_label(painter, QPointF(x, tip[1] + 4), mark.label, colour(mark.role))


class BoxesItem(MarkItem[Boxes]):
    def level(self) -> int:
        return super().level() if self.mark.outlined else SURFACES

    def draw(self, painter: QPainter, mark: Boxes, to_pixels: QTransform) -> None:
        # An open side is drawn just inside the view, so that an outline stays whole.
        view = to_pixels.mapRect(self.boundingRect()).adjusted(1, 1, -1, -1)
        low, high = (
            pixels(mark.edges[:, [0, 3]], to_pixels),
            pixels(mark.edges[:, [1, 2]], to_pixels),
        )
        strengths = np.broadcast_to(mark.strength, len(low)).tolist()
        roles = mark.role.tolist() if isinstance(mark.role, np.ndarray) else [mark.role] * len(low)
        boxes = map(QRectF, *low.T.tolist(), *(high - low).T.tolist())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, mark.outlined)
        for box, role, strength in zip(boxes, roles, strengths, strict=True):
            painter.fillRect(box, colour(role, FULL_TINT * strength))
            if mark.outlined:
                painter.setPen(pen(colour(role), 3))
                painter.drawRect(box & view)
