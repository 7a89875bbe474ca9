"""Turns a Bitmap into pixels."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from mlviz.scene.panels import Bitmap
from mlviz.views.theme import GROUPS, channels, tinted

GROUP_TINT = 0.55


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
    data = np.ascontiguousarray(rgb, dtype=np.uint8)
    rows, columns = data.shape[:2]
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, bitmap.smooth)
    painter.drawImage(
        box, QImage(data.data, columns, rows, 3 * columns, QImage.Format.Format_RGB888)
    )
