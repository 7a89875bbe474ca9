"""Layers of units from left to right, with edges as wide as they are strong."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPolygonF

from mlviz.arrays import Floats
from mlviz.scene.network import Network, Unit
from mlviz.scene.panels import Changes, Tip
from mlviz.views.panels.painted import LEFT, MIDDLE, RIGHT, USUAL_WIDTH, PaintedPanel, draw_text
from mlviz.views.plot.bitmap import draw_bitmap
from mlviz.views.plot.glyphs import pen
from mlviz.views.plot.paths import draw_segments, draw_zigzag
from mlviz.views.theme import ACCENT, DESK, INK, LINE, MUTED, PAPER, UNGROUPED, colour, font

LARGEST_UNIT = 52
GAP = 8
LINE_HEIGHT = 16
BUTTON = 17
WIDEST_LABEL = 60
WIDTHS = 6  # edges are drawn in this many widths, one pen for each
MOST_ARROWHEADS = 14  # in a gap


class NetworkView(PaintedPanel[Network]):
    stretches = True

    def usual_size(self) -> tuple[float, float]:
        return max(USUAL_WIDTH, 100 * len(self.panel.layers)), self.needed_height()

    def _top(self) -> int:
        buttons = any(layer.more or layer.fewer for layer in self.panel.layers)
        return LINE_HEIGHT + 4 + (BUTTON + 2) * buttons

    def _foot(self) -> int:
        return LINE_HEIGHT * (1 + any(layer.left_out for layer in self.panel.layers)) + 2

    def _rows(self) -> int:
        return max(len(layer.units) for layer in self.panel.layers)

    def needed_height(self) -> int:
        wanted = self._top() + self._rows() * (LARGEST_UNIT + 2 * GAP) + self._foot()
        return min(wanted, self.panel.height)

    def _label_width(self, layer: int) -> float:
        metrics, units = QFontMetrics(font(12)), self.panel.layers[layer].units
        widest = max(metrics.horizontalAdvance(unit.label) for unit in units)
        return min(widest + 6, WIDEST_LABEL)

    def boxes(self) -> list[list[QRectF]]:
        layers, room = self.panel.layers, self.height() - self._top() - self._foot()
        left, right = self._label_width(0), self.width() - self._label_width(-1)
        pitch = room / self._rows()
        side = max(min(LARGEST_UNIT, 0.86 * pitch, 0.62 * (right - left) / len(layers)), 4)
        boxes = []
        for x, layer in zip(np.linspace(left, right - side, len(layers)), layers, strict=True):
            top = self._top() + (room - pitch * len(layer.units) + pitch - side) / 2
            boxes.append([QRectF(x, top + n * pitch, side, side) for n in range(len(layer.units))])
        return boxes

    def buttons(self) -> list[tuple[QRectF, str, Changes]]:
        return [
            (QRectF(boxes[0].center().x() + shift, LINE_HEIGHT + 1, BUTTON, BUTTON), sign, changes)
            for layer, boxes in zip(self.panel.layers, self.boxes(), strict=True)
            for shift, sign, changes in ((-BUTTON - 1, "−", layer.fewer), (1, "+", layer.more))
            if changes
        ]

    def _unit_at(self, pointer: QPointF | None) -> Unit | None:
        if pointer is not None:
            for layer, boxes in zip(self.panel.layers, self.boxes(), strict=True):
                for unit, box in zip(layer.units, boxes, strict=True):
                    if box.adjusted(-2, -2, 2, 2).contains(pointer):
                        return unit
        return None

    def hover(self, pointer: QPointF | None) -> None:
        unit = self._unit_at(pointer)
        self.links.hover_key(unit.key if unit else "")

    def click(self, pointer: QPointF) -> None:
        for box, _, changes in self.buttons():
            if box.contains(pointer):
                self.links.settings_asked.emit(changes)

    def tip(self, pointer: QPointF) -> Tip | None:
        if unit := self._unit_at(pointer):
            return Tip(unit.detail)
        boxes = self.boxes()
        for gap in range(len(self.panel.edges)):
            ends = _ends(boxes[gap], boxes[gap + 1])
            left, right = ends[0, 0, :, 0]
            if left < pointer.x() < right:
                share = (pointer.x() - left) / (right - left)
                misses = np.abs(ends[..., 1] @ [1 - share, share] - pointer.y())
                if misses.min() < 5:
                    to, source = divmod(int(misses.argmin()), misses.shape[1])
                    return Tip(self.panel.edge_text(gap, to, source))
        return None

    def draw(self, painter: QPainter) -> None:
        layers, boxes = self.panel.layers, self.boxes()
        for gap, strengths in enumerate(self.panel.edges):
            live = [[not unit.off for unit in layer.units] for layer in layers[gap : gap + 2]]
            drawn = np.outer(live[1], live[0])
            self._draw_edges(painter, _ends(boxes[gap], boxes[gap + 1])[drawn], strengths[drawn])
        hovered, room = self._unit_at(self.pointer), self.width() / len(layers)
        for n, (layer, column) in enumerate(zip(layers, boxes, strict=True)):
            for unit, box in zip(layer.units, column, strict=True):
                _draw_unit(painter, unit, box, unit is hovered)
                self._draw_label(painter, unit.label, box, first=n == 0)
            painter.setFont(font(11))
            width = min(painter.fontMetrics().horizontalAdvance(layer.title) + 14, room + 8)
            left = np.clip(column[0].center().x() - width / 2, 0, self.width() - width)
            draw_text(painter, QRectF(left, 0, width, LINE_HEIGHT), MIDDLE, layer.title, MUTED)
            if layer.left_out:
                below = QRectF(left, self.height() - self._foot(), width, LINE_HEIGHT)
                draw_text(painter, below, MIDDLE, f"+{layer.left_out}", MUTED)
        painter.setFont(font(13))
        for box, sign, _ in self.buttons() if self.on_screen else ():
            painter.setPen(pen(ACCENT if self.pointer and box.contains(self.pointer) else LINE))
            painter.setBrush(QColor(DESK))
            painter.drawRoundedRect(box, 4, 4)
            draw_text(painter, box, MIDDLE, sign)
        self._draw_legend(painter)

    def _draw_label(self, painter: QPainter, label: str, box: QRectF, first: bool) -> None:
        painter.setFont(font(12))
        left, right = (0, box.left() - 3) if first else (box.right() + 3, self.width())
        beside = QRectF(left, box.center().y() - LINE_HEIGHT / 2, right - left, LINE_HEIGHT)
        draw_text(painter, beside, RIGHT if first else LEFT, label)

    def _draw_edges(self, painter: QPainter, ends: Floats, strengths: Floats) -> None:
        widest = float(np.interp(len(ends), [8, 24, 80], [5, 3.5, 1.8]))
        levels = np.rint(strengths * WIDTHS).astype(int)
        for level in sorted(set(levels.tolist()), key=abs):
            share = abs(level) / WIDTHS
            shade = colour("positive" if level > 0 else "negative", 0.3 + 0.55 * share)
            stroke = pen(shade, widest * share) if level else pen(LINE)
            stroke.setCapStyle(Qt.PenCapStyle.FlatCap)
            draw_segments(painter, ends[levels == level], stroke)
        if self.panel.flow:
            painter.setPen(pen(PAPER, 0.8))
            painter.setBrush(QColor(ACCENT))
            strongest = np.argsort(-np.abs(strengths))[:MOST_ARROWHEADS]
            for start, end in ends[strongest[levels[strongest] != 0]]:
                _draw_arrowhead(
                    painter, *((start, end) if self.panel.flow == "forwards" else (end, start))
                )

    def _draw_legend(self, painter: QPainter) -> None:
        painter.setFont(font(11))
        x, y = 0.0, self.height() - LINE_HEIGHT / 2
        for sign, role in (("−", colour("negative")), ("+", colour("positive"))):
            painter.setPen(pen(role, 3))
            painter.drawLine(QLineF(x + 2, y, x + 14, y))
            draw_text(painter, QRectF(x + 18, y - 8, 12, LINE_HEIGHT), LEFT, sign)
            x += 32
        rest = QRectF(x, y - 8, self.width() - x, LINE_HEIGHT)
        draw_text(painter, rest, LEFT, self.panel.edge_legend)


def _ends(sources: list[QRectF], targets: list[QRectF]) -> Floats:
    """Targets x sources x two ends x two coordinates."""
    starts = np.array([(box.right(), box.center().y()) for box in sources])
    stops = np.array([(box.left(), box.center().y()) for box in targets])
    return np.stack(np.broadcast_arrays(starts[None], stops[:, None]), axis=2)


def _draw_arrowhead(painter: QPainter, start: Floats, end: Floats) -> None:
    along = (end - start) / max(float(np.hypot(*(end - start))), 1)
    across, middle = along[::-1] * [-4.5, 4.5], start + 0.62 * (end - start)
    corners = middle + 6 * along, middle - 4 * along + across, middle - 4 * along - across
    painter.drawPolygon(QPolygonF([QPointF(*corner) for corner in corners]))


def _draw_unit(painter: QPainter, unit: Unit, box: QRectF, hovered: bool) -> None:
    painter.fillRect(box, QColor(LINE if unit.off else PAPER))
    if unit.off:
        painter.setPen(pen(MUTED, 1.5))
        painter.drawLine(box.topLeft(), box.bottomRight())
        painter.drawLine(box.topRight(), box.bottomLeft())
    elif unit.image:
        draw_bitmap(painter, box, unit.image)
    elif unit.line is not None:
        shares = np.clip(unit.line, 0, 1) * (box.width(), -box.height())
        draw_zigzag(painter, shares + np.array([box.left(), box.bottom()]), pen(INK, 1.6))
    if hovered:
        painter.setPen(pen(INK, 3))
    else:
        painter.setPen(pen(UNGROUPED) if unit.role is None else pen(colour(unit.role), 3))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(box, 2, 2)
    if unit.badge and not unit.off and box.height() > LINE_HEIGHT:
        painter.setFont(font(11 if box.width() > 34 else 9, bold=True))
        badge = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(unit.badge) + 5, 14)
        badge.moveCenter(QPointF(box.center().x(), box.bottom() - 6))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(ACCENT))
        painter.drawRoundedRect(badge, 4, 4)
        draw_text(painter, badge, MIDDLE, unit.badge, PAPER)
