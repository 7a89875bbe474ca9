"""The base of everything drawn in a plot."""

from functools import lru_cache
from typing import Any, Generic, TypeVar

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QTransform

from mlviz.arrays import Floats
from mlviz.scene.marks import Mark
from mlviz.views.plot.glyphs import pen
from mlviz.views.plot.text import text_width
from mlviz.views.scaling import blank_image, is_vector, ratio_of
from mlviz.views.theme import ACCENT, PAPER, by_theme, font, look

M = TypeVar("M", bound=Mark)
FAR_PIXELS = 1e5  # Qt cannot draw to infinity
BADGE = 19  # pixels high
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
    if is_vector(painter):
        _paint_badge(painter, middle, text)
    else:
        image = _badge(text, ratio_of(painter))
        size = image.deviceIndependentSize()
        painter.drawImage((middle - QPointF(size.width(), size.height()) / 2).toPoint(), image)


@by_theme
@lru_cache(maxsize=256)
def _badge(text: str, ratio: float) -> QImage:
    size = QSizeF(_badge_width(text) + 4, BADGE + 4)
    image = blank_image((size * ratio).toSize(), ratio)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        _paint_badge(painter, QPointF(size.width(), size.height()) / 2, text)
    return image


def _badge_width(text: str) -> int:
    return max(BADGE, round(text_width(text, 14, True)) + 10)


def _paint_badge(painter: QPainter, middle: QPointF, text: str) -> None:
    painter.setFont(font(14, bold=True))
    box = QRectF(0, 0, _badge_width(text), BADGE)
    box.moveCenter(middle)
    painter.setPen(pen(PAPER, 1.5))
    painter.setBrush(QColor(ACCENT))
    painter.drawRoundedRect(box, BADGE / 2, BADGE / 2)
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def draw_label(painter: QPainter, at: QPointF, text: str, shade: QColor, size: int = 14) -> None:
    """With a white edge, so that it reads on anything."""
    path = QPainterPath()
    path.addText(at, font(size, bold=True), text)
    painter.strokePath(path, pen(PAPER, 6))
    if " " in text.strip():  # or a line would show between the words
        painter.fillRect(path.boundingRect(), PAPER)
    painter.fillPath(path, shade)
