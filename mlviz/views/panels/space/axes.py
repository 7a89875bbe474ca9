"""The box's floor and far walls, and the ticks and names along its near edges."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from mlviz.arrays import Floats
from mlviz.views.panels.painted import MIDDLE, draw_text
from mlviz.views.panels.space.projection import Projection
from mlviz.views.panels.space.surface import hairline
from mlviz.views.plot.axes import Ticks, ticks
from mlviz.views.plot.text import text_width
from mlviz.views.scaling import saved
from mlviz.views.theme import INK, LINE, MUTED, UNGROUPED, font

SHORTEST_EDGE = 24  # pixels; a shorter one is seen end on, and is not labelled
LONGEST_NAME = 230


def _scale(low: float, high: float, most: float) -> Ticks:
    """Two ticks at least, since one gives no scale."""
    found = ticks(low, high, min(max(most, 3), 8))
    return found if len(found) > 1 else ticks(low, high, 5)


class Axes:
    def __init__(self, view: Projection, ranges: Floats, size: int) -> None:
        self._view, self._size = view, size
        near_x, near_y = np.where(view.ground[:, 1] > -1e-9, -1, 1).tolist()
        left_x, left_y = np.where(view.ground[:, 0] > 1e-9, -1, 1).tolist()
        self._far = -near_x, -near_y, -1
        # The middle of the edge that carries each axis.
        self._edges = np.array([[0, near_y, -1], [near_x, 0, -1], [left_x, left_y, 0]], dtype=float)
        self._lengths = 2 * np.hypot(*view.matrix[:2])
        self._ticks: list[list[tuple[float, str]]] = []
        for (low, high), length, room in zip(
            ranges.tolist(), self._lengths, (60, 50, 34), strict=True
        ):
            found = _scale(low, high, length / room) if length > SHORTEST_EDGE else []
            self._ticks.append([(2 * (at - low) / (high - low) - 1, text) for at, text in found])

    def draw_walls(self, painter: QPainter) -> None:
        grid, rims = list[list[float]](), list[list[float]]()
        for wall, far in enumerate(self._far):
            for axis in {0, 1, 2} - {wall}:
                for n, at in enumerate([-1, 1, *(at for at, _ in self._ticks[axis])]):
                    for end in (-1.0, 1.0):
                        place = [end] * 3
                        place[wall], place[axis] = far, at
                        (rims if n < 2 else grid).append(place)
        edges = (self._edges[:, None] + np.eye(3)[:, None] * [[-1], [1]]).tolist()
        for places, shade in ((grid + rims, LINE), (edges, UNGROUPED)):
            painter.setPen(hairline(painter, shade))
            ends = self._view.pixels(np.array(places)).reshape(-1, 4)
            painter.drawLines(list(map(QLineF, *ends.T.tolist())))

    def draw_words(self, painter: QPainter, names: tuple[str, str, str], room: QRectF) -> None:
        taken = list[QRectF]()
        for axis, (middle, way) in enumerate(
            zip(self._view.pixels(self._edges), self._view.matrix[:2].T, strict=True)
        ):
            if self._lengths[axis] <= SHORTEST_EDGE:
                continue
            out = np.array([-way[1], way[0]]) / np.hypot(*way)
            if (out[0] > 0) if axis == 2 else (out @ (middle - self._floor()) < -1e-6):
                out = -out
            widths = [text_width(text, self._size) for _, text in self._ticks[axis]]
            gap = 5 + abs(out[0]) * (max(widths, default=0) + 3) + abs(out[1]) * (self._size + 2)
            # First, since the panel's edge may push it in among the ticks.
            name = self._draw_name(painter, names[axis], middle, out, gap, room)
            taken.append(name.adjusted(2, 3, -2, -3))
            painter.setFont(font(self._size))
            for (at, text), width in zip(self._ticks[axis], widths, strict=True):
                box = self._beside(middle + at * way, out, width, 4)
                if room.contains(box) and not any(map(box.intersects, taken)):
                    taken.append(box.adjusted(-2, 1, 2, -1))
                    draw_text(painter, box, MIDDLE, text, MUTED)

    def _floor(self) -> Floats:
        """Its middle, a little higher, so that an edge has an outside even when seen edge on."""
        return np.asarray(self._view.pixels(np.array([0.0, 0, -1])) - (0, 0.01))

    def _beside(self, at: Floats, out: Floats, width: float, gap: float) -> QRectF:
        width, height, (across, down) = width + 3, self._size + 3, out.tolist()
        distance = gap + (abs(across) * width + abs(down) * height) / 2
        x, y = at.tolist()
        return QRectF(
            x + distance * across - width / 2, y + distance * down - height / 2, width, height
        )

    def _draw_name(
        self, painter: QPainter, name: str, at: Floats, out: Floats, gap: float, room: QRectF
    ) -> QRectF:
        """Returns its place. Beside an upright edge it reads upwards."""
        painter.setFont(font(self._size, bold=True))
        width, upright = min(text_width(name, self._size, True), LONGEST_NAME), abs(out[0]) > 0.97
        box = self._beside(at, out, self._size if upright else width, gap)
        box.moveLeft(min(max(box.left(), room.left()), room.right() - box.width()))
        box.moveTop(min(max(box.top(), room.top()), room.bottom() - box.height()))
        if not upright:
            draw_text(painter, box, MIDDLE, name, INK)
            return box
        with saved(painter):
            painter.translate(box.center())
            painter.rotate(-90)
            painter.setPen(INK)
            length = min(width + 3, room.height())
            text = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, int(length))
            painter.drawText(QPointF(-length / 2, 0.36 * self._size), text)
        return box
