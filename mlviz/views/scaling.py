"""Sizes that follow the interface's scale."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from PySide6.QtCore import QPointF, QRect, QSize, Qt
from PySide6.QtGui import (
    QImage,
    QNativeGestureEvent,
    QPaintEngine,
    QPainter,
    QPaintEvent,
    QSinglePointEvent,
)
from PySide6.QtWidgets import QLayout, QWidget

from mlviz.views.theme import look, px

W = TypeVar("W", bound=QWidget)


def sized(widget: W, width: int = 0, height: int = 0, icon: int | tuple[int, int] = 0) -> W:
    """Fixes the sizes that are given, which are for scale 1."""
    sides = icon if isinstance(icon, tuple) else (icon, icon)
    widget.setProperty("sizes", QRect(width, height, *sides))
    _resize(widget)
    return widget


def _resize(widget: QWidget) -> None:
    width, height, *icon = map(px, widget.property("sizes").getRect())
    if width:
        widget.setFixedWidth(width)
    if height:
        widget.setFixedHeight(height)
    if icon[0]:
        widget.setProperty("iconSize", QSize(*icon))


def spaced(layout: QLayout, gap: int, margins: tuple[int, ...]) -> None:
    layout.setProperty("spaces", [gap, *margins])
    layout.setSpacing(px(gap))
    layout.setContentsMargins(*map(px, margins))


def rescale(root: QWidget) -> None:
    for widget in root.findChildren(QWidget):
        if widget.property("sizes") is not None:
            _resize(widget)
    for layout in root.findChildren(QLayout):
        if spaces := layout.property("spaces"):
            spaced(layout, spaces[0], tuple(spaces[1:]))


def pinch_factor(event: QNativeGestureEvent) -> float:
    """How far a trackpad's gesture zooms. Windows sends Ctrl and the wheel instead."""
    zooms = event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
    return max(1 + event.value(), 0.1) if zooms else 1


def is_vector(painter: QPainter) -> bool:
    return painter.paintEngine().type() in (QPaintEngine.Type.SVG, QPaintEngine.Type.Pdf)


def ratio_of(painter: QPainter) -> float:
    """The device's pixels in one of the painter's."""
    return round(painter.device().devicePixelRatioF() * painter.transform().m11(), 3)


def blank_image(pixels: QSize, ratio: float) -> QImage:
    """Transparent, and of that many of the device's pixels."""
    image = QImage(pixels, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(0)
    return image


@contextmanager
def saved(painter: QPainter, scale: float = 1) -> Iterator[None]:
    painter.save()
    painter.scale(scale, scale)
    try:
        yield
    finally:
        painter.restore()


class Painted(QWidget):
    """Draws itself as if the scale were 1: `width`, `height`, `size` and `rect` follow suit."""

    magnification = 1.0  # of everything in it, beyond the interface's scale

    @property
    def scale(self) -> float:
        return look().scale * self.magnification

    def width(self) -> int:
        return int(super().width() / self.scale)

    def height(self) -> int:
        return int(super().height() / self.scale)

    def size(self) -> QSize:
        return QSize(self.width(), self.height())

    def rect(self) -> QRect:
        return QRect(0, 0, self.width(), self.height())

    def place_of(self, event: QSinglePointEvent) -> QPointF:
        return event.position() / self.scale

    def paint(self, painter: QPainter) -> None:
        raise NotImplementedError

    def paint_onto(self, painter: QPainter) -> None:
        with saved(painter, self.scale):
            self.paint(painter)

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint_onto(painter)
