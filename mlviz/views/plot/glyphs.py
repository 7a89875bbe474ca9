"""The shapes of dots. Groups differ by shape as well as by colour."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QPolygonF

from mlviz.arrays import Ints
from mlviz.scene.marks import Glyph, Mix, Role
from mlviz.views.scaling import blank_image
from mlviz.views.theme import INK, PAPER, by_theme, colour


def _polygon(radii: list[float], corners: int, turn: float = 0) -> QPainterPath:
    angles = np.radians(turn - 90 + 360 * np.arange(corners) / corners)
    radius = np.resize(radii, corners)
    path = QPainterPath()
    path.addPolygon(QPolygonF(list(map(QPointF, radius * np.cos(angles), radius * np.sin(angles)))))
    path.closeSubpath()
    return path


CIRCLE = _polygon([0.5], 32)
SHAPES = (
    CIRCLE,
    _polygon([0.68], 3),
    _polygon([0.63], 4, 45),
    _polygon([0.64], 4),
    _polygon([0.68], 3, 180),
    _polygon([0.72, 0.34], 10),
    _polygon([0.72, 0.28], 8),
    _polygon([0.57], 5),
)
ROUND_PEN = QPen(INK, 1, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)


def pen(shade: QColor, width: float = 1, dashed: bool = False) -> QPen:
    made = QPen(ROUND_PEN)
    made.setColor(shade)
    made.setWidthF(width)
    if dashed:
        made.setCapStyle(Qt.PenCapStyle.FlatCap)
        made.setDashPattern([6 / width + 1, 4 / width])
    return made


def draw_glyph(painter: QPainter, at: QPointF, glyph: Glyph, role: Role, size: float) -> None:
    shade, shape = colour(role), CIRCLE
    group = role.first if isinstance(role, Mix) else role
    if glyph in ("point", "hollow", "centre") and not isinstance(group, str) and group >= 0:
        shape = SHAPES[group % len(SHAPES)]
    painter.save()
    painter.translate(at)
    painter.scale(size, size)
    match glyph:
        case "point" | "dot":
            if size > 6:
                painter.strokePath(shape, pen(PAPER, 1.8 / size))
            painter.fillPath(shape, shade)
        case "hollow":
            painter.fillPath(shape, QColor(PAPER))
            painter.strokePath(shape, pen(shade, min(1.7 / size, 0.22)))
        case "ring":
            painter.strokePath(shape, pen(shade, (2.6 if role == "accent" else 1.2) / size))
        case "faint ring":
            painter.strokePath(shape, pen(colour(role, 0.7), 1.1 / size))
        case "spotlight":
            painter.strokePath(shape, pen(PAPER, 5 / size))
            painter.strokePath(shape, pen(shade, 2.6 / size))
        case "frame":
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for stroke in (pen(PAPER, 3.6 / size), pen(shade, 1.8 / size)):
                painter.setPen(stroke)
                painter.drawRoundedRect(QRectF(-0.5, -0.5, 1, 1), 0.12, 0.12)
        case "halo":
            painter.fillPath(shape, colour(role, 0.27))
        case "cross":
            for stroke in (pen(PAPER, 3.6 / size), pen(shade, 1.9 / size)):
                painter.setPen(stroke)
                painter.drawLine(QPointF(-0.5, -0.5), QPointF(0.5, 0.5))
                painter.drawLine(QPointF(-0.5, 0.5), QPointF(0.5, -0.5))
        case "centre" | "ball":
            painter.strokePath(shape, pen(PAPER, 5.5 / size))
            painter.fillPath(shape, shade)
            painter.strokePath(shape, pen(INK, (2.4 if glyph == "centre" else 1.2) / size))
    painter.restore()


@by_theme
@lru_cache(maxsize=2048)
def sprite(glyph: Glyph, role: Role, size: float, ratio: float) -> QImage:
    side = 2 * round(ratio * (0.75 * size + 3)) + 1
    image = blank_image(QSize(side, side), ratio)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw_glyph(painter, QPointF(side, side) / (2 * ratio), glyph, role, size)
    return image


@by_theme
@lru_cache(maxsize=512)
def stamp(glyph: Glyph, role: Role, size: float, ratio: float) -> tuple[Ints, Ints, Ints]:
    """A sprite's visible pixels: rows and columns from its middle, and their colours."""
    image = sprite(glyph, role, size, ratio)
    pixels = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1)
    rows, columns = np.nonzero(pixels >> 24 > 40)
    return rows - image.height() // 2, columns - image.width() // 2, pixels[rows, columns]
