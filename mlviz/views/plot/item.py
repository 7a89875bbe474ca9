"""The base of everything drawn in a plot."""

from typing import Any, Generic, TypeVar

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QTransform

from mlviz.arrays import Floats
from mlviz.scene.marks import Mark
from mlviz.views.plot.glyphs import pen
from mlviz.views.theme import ACCENT, PAPER, font, look

M = TypeVar("M", bound=Mark)
FAR_PIXELS = 1e5  # Qt cannot draw to infinity
SURFACES, BELOW_POINTS, POINTS, ABOVE_POINTS = range(4)


class MarkItem(pg.GraphicsObject, Generic[M]):
    """Draws one mark, in pixels, so that widths and sizes do not change with the zoom."""

    def __init__(self, mark: M) -> None:
        super().__init__()
        self.mark = mark
        self.shown = mark  # differs from `mark` during a glide
        self.glided = False  # to this mark
        self.magnification = 1.0
        self._origin: M | None = None

    def set_mark(self, mark: M, glide: bool) -> None:
        moves, self.glided = glide and mark is not self.shown, glide
        self._origin, self.mark = self.shown if moves else None, mark
        self.glide_to(0)

    def refine(self, mark: M) -> None:
        """A better version of the same mark, which a glide under way takes as its goal."""
        self.mark = mark
        if self._origin is None:
            self.glide_to(1)

    def glide_to(self, share: float) -> None:
        between = self.between(self._origin, share) if self._origin and share < 1 else None
        if between is None:
            self._origin = None
        if (between or self.mark) is not self.shown:
            self.shown = between or self.mark
            self.update()

    def between(self, origin: M, share: float) -> M | None:
        """The mark part of the way from an earlier one, or None if it does not glide."""
        return None

    def level(self) -> int:
        return BELOW_POINTS

    def draw(self, painter: QPainter, mark: M, to_pixels: QTransform) -> None:
        raise NotImplementedError

    def boundingRect(self) -> QRectF:
        return self.viewRect() or QRectF()

    def viewTransformChanged(self) -> None:
        super().viewTransformChanged()
        self.prepareGeometryChange()

    def paint(self, painter: QPainter, *_: Any) -> None:
        scale = look().scale * self.magnification
        to_pixels = painter.transform() * QTransform.fromScale(1 / scale, 1 / scale)
        painter.setTransform(QTransform.fromScale(scale, scale))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.draw(painter, self.shown, to_pixels)


def pixels(xy: Floats, transform: QTransform, most: float = FAR_PIXELS) -> Floats:
    with np.errstate(over="ignore"):
        # A column at a time: NumPy is slow across rows of two.
        mapped = np.empty(np.shape(xy))
        mapped[..., 0] = xy[..., 0] * transform.m11() + transform.dx()
        mapped[..., 1] = xy[..., 1] * transform.m22() + transform.dy()
    return np.minimum(np.maximum(mapped, -most, out=mapped), most, out=mapped)


def mix(start: Floats, end: Floats, share: float) -> Floats:
    return np.asarray(start * (1 - share) + end * share)


def draw_badge(painter: QPainter, middle: QPointF, text: str) -> None:
    """A letter or two on the accent colour, which reads from afar as thin strokes do not."""
    painter.setFont(font(14, bold=True))
    box = QRectF(0, 0, max(19, painter.fontMetrics().horizontalAdvance(text) + 10), 19)
    box.moveCenter(middle)
    painter.setPen(pen(PAPER, 1.5))
    painter.setBrush(QColor(ACCENT))
    painter.drawRoundedRect(box, 9.5, 9.5)
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def draw_label(painter: QPainter, at: QPointF, text: str, shade: QColor, size: int = 14) -> None:
    """With a white edge, so that it reads on anything."""
    path = QPainterPath()
    path.addText(at, font(size, bold=True), text)
    painter.strokePath(path, pen(PAPER, 6))
    if " " in text.strip():  # or a line would show between the words
        painter.fillRect(path.boundingRect(), PAPER)
    painter.fillPath(path, shade)
