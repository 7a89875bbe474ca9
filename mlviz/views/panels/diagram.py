"""A node-link diagram. Nodes show as much text as their neighbours leave room for."""

from collections import defaultdict

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from mlviz.scene.panels import Diagram, Node, Tip
from mlviz.views.panels.painted import PaintedPanel
from mlviz.views.plot.glyphs import pen
from mlviz.views.theme import ACCENT, ACCENT_TINT, INK, MUTED, PAPER, UNGROUPED, colour, font

TALLEST = 350
LEVEL = 72
LINE_HEIGHT = 13
STRIP = 6
WIDEST = 150


class DiagramView(PaintedPanel[Diagram]):
    _hovered: Node | None = None

    def needed_height(self) -> int:
        return TALLEST

    def boxes(self) -> list[QRectF]:
        nodes, width = self.panel.nodes, self.width()
        levels: dict[int, list[float]] = defaultdict(list)
        for node in nodes:
            levels[node.level].append(node.x * width)
        pitch = min(LEVEL, (self.height() - 2) / len(levels))
        boxes = []
        for node in nodes:
            x = node.x * width
            gaps = [abs(other - x) for other in levels[node.level] if other != x]
            room = max(min(WIDEST, 2 * x, 2 * (width - x), *gaps) - 3, 3)
            lines = (
                min(int((0.75 * pitch - STRIP - 2) // LINE_HEIGHT), len(node.lines))
                if room > 24
                else 0
            )
            height = STRIP + lines * LINE_HEIGHT + 4 if lines > 0 else min(12, pitch / 2)
            boxes.append(QRectF(x - room / 2, node.level * pitch + 2, room, height))
        return boxes

    def draw(self, painter: QPainter) -> None:
        boxes = self.boxes()
        painter.setFont(font(10))
        for start, end, text in self.panel.links:
            above, below = boxes[start], boxes[end]
            line = QLineF(above.center().x(), above.bottom(), below.center().x(), below.top())
            painter.setPen(pen(UNGROUPED, 1.2))
            painter.drawLine(line)
            if start == 0 and line.dy() > 12:
                painter.setPen(QColor(MUTED))
                painter.drawText(
                    line.pointAt(0.75) + QPointF(-24 if line.dx() < 0 else 10, -1), text
                )
        for node, box in zip(self.panel.nodes, boxes, strict=True):
            self._draw_node(painter, node, box)

    def tip(self, pointer: QPointF) -> Tip | None:
        return Tip(self._hovered.detail) if self._hovered else None

    def _draw_node(self, painter: QPainter, node: Node, box: QRectF) -> None:
        lines = int((box.height() - STRIP) // LINE_HEIGHT)
        marked = node.touched or node is self._hovered
        painter.fillRect(box, QColor(ACCENT_TINT if marked else PAPER))
        x, top = box.left(), box.bottom() - STRIP if lines > 0 else box.top()
        for group, share in node.shares:
            painter.fillRect(QRectF(x, top, share * box.width(), box.bottom() - top), colour(group))
            x += share * box.width()
        painter.setPen(pen(ACCENT, 2.5) if marked else pen(UNGROUPED))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(box, 2, 2)
        for n, forms in enumerate(node.lines[: max(lines, 0)]):
            painter.setFont(font(11 if box.width() > 48 else 9, bold=n == 0))
            painter.setPen(QColor(MUTED if n else INK))
            fitting = [
                f for f in forms if painter.fontMetrics().horizontalAdvance(f) <= box.width() - 2
            ]
            line = QRectF(box.left(), box.top() + 2 + n * LINE_HEIGHT, box.width(), LINE_HEIGHT)
            painter.drawText(line, Qt.AlignmentFlag.AlignCenter, fitting[0] if fitting else "…")

    def hover(self, pointer: QPointF | None) -> None:
        hovered = None
        if pointer is not None:
            under = zip(self.panel.nodes, self.boxes(), strict=True)
            hovered = next(
                (n for n, box in under if box.adjusted(-1, -4, 1, 4).contains(pointer)), None
            )
        if hovered is not self._hovered:
            self._hovered = hovered
            self.links.marks_lit.emit(hovered.lights if hovered else ())
            self.update()
