"""Finds a corner of a plot where a legend or a caption covers nothing."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF

from mlviz.arrays import Floats

CLEARANCE = 7  # pixels, for a point's own width


def corner_boxes(room: QRectF, size: QSizeF) -> dict[str, QRectF]:
    left, right = room.left(), max(room.right() - size.width(), 0)
    top, bottom = room.top(), room.bottom() - size.height()
    places = {
        "top right": (right, top),
        "top left": (left, top),
        "bottom right": (right, bottom),
        "bottom left": (left, bottom),
    }
    return {name: QRectF(QPointF(*place), size) for name, place in places.items()}


def covered(box: QRectF, xy: Floats) -> int:
    """How many of these places, in pixels, the box would touch."""
    middle, (x, y) = box.center(), xy.T
    near = np.abs(y - middle.y()) < box.height() / 2 + CLEARANCE
    return int((np.abs(x[near] - middle.x()) < box.width() / 2 + CLEARANCE).sum())


def freest(boxes: Sequence[QRectF], xy: Floats) -> tuple[int, int]:
    """The first box that covers the least, and how much that is."""
    counts = []
    for box in boxes:
        counts.append(covered(box, xy))
        if not counts[-1]:
            break
    return int(np.argmin(counts)), min(counts)
