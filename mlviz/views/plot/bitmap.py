"""Turns a Bitmap into pixels."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from mlviz.arrays import Floats
from mlviz.scene.panels import Bitmap
from mlviz.views.scaling import is_vector
from mlviz.views.theme import GROUPS, channels, tinted

GROUP_TINT = 0.55
MOST_RECTANGLES = 5000


def draw_bitmap(painter: QPainter, box: QRectF, bitmap: Bitmap) -> None:
    values = bitmap.values
    if bitmap.kind == "photo":
        rgb = 255 * np.broadcast_to(np.atleast_3d(np.clip(values, 0, 1)), (*values.shape[:2], 3))
    elif bitmap.kind == "groups":
        palette = np.array([channels(group) for group in range(len(GROUPS))])
        rgb = tinted(palette[values % len(GROUPS)], np.array(GROUP_TINT))
    else:
        amount = np.clip(values, -(bitmap.kind == "signed"), 1)
        above = channels("ink" if bitmap.kind == "ink" else "positive")
        rgb = tinted(np.where(amount[..., None] > 0, above, channels("negative")), np.abs(amount))
    draw_cells(painter, box, rgb, bitmap.smooth)


def draw_cells(painter: QPainter, box: QRectF, rgb: Floats, smooth: bool = False) -> None:
    data = np.ascontiguousarray(rgb, dtype=np.uint8)
    rows, columns = data.shape[:2]
    if is_vector(painter) and not smooth and rows * columns <= MOST_RECTANGLES:
        # An SVG viewer would blur an image's cells together. The overlap hides the seams.
        width, height = box.width() / columns, box.height() / rows
        for row, column in np.ndindex(rows, columns):
            cell = QRectF(box.x() + column * width, box.y() + row * height, width, height)
            painter.fillRect(
                cell.adjusted(0, 0, 0.5, 0.5) & box, QColor(*data[row, column].tolist())
            )
        return
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
    image = QImage(data.data, columns, rows, 3 * columns, QImage.Format.Format_RGB888)
    painter.drawImage(box, image.convertToFormat(QImage.Format.Format_RGB32))  # scales faster
