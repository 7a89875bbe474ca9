"""Each point's row number, and its coordinates if there is room, clear of the other points."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainter

from mlviz.arrays import Floats, Ints
from mlviz.data.points import Points
from mlviz.immutable import immutable
from mlviz.scene.words import place
from mlviz.views.plot.corners import corner_boxes, freest
from mlviz.views.plot.dots import draw_word
from mlviz.views.plot.text import text_width

MOST_WITH_COORDINATES = 25  # points in view
MOST_TRIED, MOST_SHOWN = 150, 60
LARGE, SMALL = 15, 12  # sizes of text
GAP, RADIUS = 8, 4  # pixels from a point's middle: to its own label, and to any other
CELL = 40  # pixels across the squares in which points are counted
HINT = "; zoom in for more"


@immutable
class PointLabels:
    words: tuple[tuple[QPointF, str], ...]  # each with its top left corner
    size: int
    note: tuple[QPointF, str] | None  # says how many are left out

    @classmethod
    def placed(
        cls, points: Points, pixels: Floats, room: QRectF, taken: list[QRectF]
    ) -> "PointLabels":
        """`pixels` are where the points are, and `taken` is what else must stay uncovered."""
        rows = np.flatnonzero(_within(pixels, room.adjusted(-room.left(), -GAP, GAP, 3 * GAP)))
        few, seen = len(rows) <= MOST_WITH_COORDINATES, pixels[rows]
        size, words = LARGE if few else SMALL, list[tuple[QPointF, str]]()
        longest = text_width(_note(len(rows), len(rows)) + HINT, SMALL, True)
        corners = corner_boxes(room, QSizeF(longest, SMALL + 7)).values()
        corners_free = [box for box in corners if not any(map(box.intersects, taken))]
        boxes = (corners_free or list(corners))[::-1]
        note_box = boxes[freest(boxes, seen)[0]]
        taken = [*taken, *[note_box] * (not few)]
        ordered = seen[seen[:, 0].argsort()].T.copy()
        for row in rows[_loneliest_first(seen)[:MOST_TRIED]].tolist():
            xy = points.xy[row, : 1 + bool(points.plane.names[1])]
            for text in (f"{row + 1}: {place(xy)}",) * few + (str(row + 1),):
                if box := _free_box(text, size, pixels[row], ordered, room, taken):
                    taken.append(box)
                    words.append((box.topLeft() - QPointF(2, 3), text))
                    break
            if len(words) == MOST_SHOWN:
                break
        note = note_box.topLeft(), _note(len(words), len(rows))
        return cls(tuple(words), size, note if len(words) < len(rows) else None)

    def draw(self, painter: QPainter, on_screen: bool) -> None:
        for corner, text in self.words:
            draw_word(painter, corner, text, "ink", self.size)
        if self.note:
            draw_word(painter, self.note[0], self.note[1] + HINT * on_screen, "muted", SMALL)


def _loneliest_first(pixels: Floats) -> Ints:
    """They have room for a label, and are the ones that people ask about."""
    x, y = (pixels.clip(0) // CELL).astype(int).T
    cells = x * (y.max(initial=0) + 1) + y
    return np.argsort(np.bincount(cells)[cells], kind="stable")


def _note(shown: int, in_view: int) -> str:
    return f"{shown:,} of {in_view:,} labelled"


def _within(pixels: Floats, box: QRectF) -> Floats:
    x, y = pixels.T
    return np.asarray((box.left() < x) & (x < box.right()) & (box.top() < y) & (y < box.bottom()))


def _free_box(
    text: str, size: int, at: Floats, others: Floats, room: QRectF, taken: list[QRectF]
) -> QRectF | None:
    """`others` are a row of x and a row of y, from left to right."""
    (x, y), w, h = at.tolist(), text_width(text, size, True), size + 1
    for dx, dy in ((GAP + 2, -h / 2), (-GAP - 2 - w, -h / 2), (-w / 2, -GAP - h), (-w / 2, GAP)):
        box = QRectF(x + dx, y + dy, w, h)
        first, last = others[0].searchsorted((box.left() - RADIUS, box.right() + RADIUS))
        covers = np.abs(others[1, first:last] - (y + dy + h / 2)) < h / 2 + RADIUS
        free = room.contains(box) and not covers.any()
        if free and not any(map(box.adjusted(-4, 0, 4, 0).intersects, taken)):
            return box
    return None
