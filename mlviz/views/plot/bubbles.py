"""Text in a rounded box, over a picture."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter

from mlviz.scene.panels import Tip
from mlviz.views.plot.bitmap import draw_bitmap
from mlviz.views.plot.glyphs import pen
from mlviz.views.theme import INK, LINE, PAPER, font

CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
TIP_IMAGE = 80
WIDEST_TIP = 380


def draw_bubble(
    painter: QPainter, room: QSize, text: str, foot: QPointF, size: int, fill: QColor, ink: QColor
) -> float:
    """Draws a box that stands on `foot`, and returns the box's top."""
    painter.setFont(font(size))
    box = painter.boundingRect(QRectF(0, 0, room.width() - 70, 0), CENTRED, text)
    box.adjust(-10, -4, 10, 4)
    box.moveBottom(foot.y())
    box.moveLeft(_within(foot.x() - box.width() / 2, box.width(), room.width()))
    _fill(painter, box, fill)
    painter.setPen(QColor(ink))
    painter.drawText(box.adjusted(9, 0, -9, 0), CENTRED, text)
    return box.top()


def draw_tip(painter: QPainter, room: QSize, tip: Tip, pointer: QPointF) -> None:
    """Above the pointer, or else below it, or else beside it."""
    painter.setFont(font(14 if room.width() > 400 else 12))
    widest = QRectF(0, 0, min(room.width() - 24, WIDEST_TIP), 0)
    text, side = painter.boundingRect(widest, CENTRED, tip.text), TIP_IMAGE if tip.image else 0
    width, height = max(text.width(), side) + 18, text.height() + side + (13 if side else 8)
    x, y = pointer.x() - width / 2, pointer.y() - 14 - height
    if y < 0:
        y = pointer.y() + 20
    if y + height > room.height():
        x = pointer.x() + (16 if pointer.x() < room.width() / 2 else -16 - width)
    box = QRectF(_within(x, width, room.width()), _within(y, height, room.height()), width, height)
    _fill(painter, box, INK)
    if tip.image:
        draw_bitmap(
            painter, QRectF(box.center().x() - side / 2, box.top() + 7, side, side), tip.image
        )
    painter.setPen(QColor(PAPER))
    painter.drawText(box.adjusted(8, height - text.height() - 8, -8, 0), CENTRED, tip.text)


def _within(start: float, length: float, room: float) -> float:
    return max(1, min(start, room - length - 1))


def _fill(painter: QPainter, box: QRectF, fill: QColor) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(pen(LINE))
    painter.setBrush(QColor(fill))
    painter.drawRoundedRect(box, 7, 7)
