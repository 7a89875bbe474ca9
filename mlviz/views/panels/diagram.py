"""A tree that pans and zooms. Zooming gives it more room, so that deeper levels get names."""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QWheelEvent

from mlviz.scene.panels import Diagram, Node, Tip
from mlviz.scene.words import count
from mlviz.views.keys import with_keys_here
from mlviz.views.links import Links
from mlviz.views.panels.painted import MIDDLE, PaintedPanel, draw_text
from mlviz.views.panels.tree_layout import LINE, STRIP, TreeLayout, lay_out, least_room
from mlviz.views.plot.glyphs import pen
from mlviz.views.plot.text import text_width
from mlviz.views.theme import ACCENT, ACCENT_TINT, INK, MUTED, PAPER, UNGROUPED, colour, font

TALLEST = 350
SIDE_TEXT, STAGE_TEXT = range(10, 14), range(11, 35)
NOTCH_ZOOM = 1.25
# Times the room in which every name is at its largest, so that the other lines fit too.
SPARE_ZOOM, SPARE_HEIGHT = 1.8, 1.3


class DiagramView(PaintedPanel[Diagram]):
    stretches = True

    def __init__(self, links: Links, large: bool) -> None:
        super().__init__(links, large)
        self.zoom, self._shift = 1.0, QPointF()
        self._sizes = STAGE_TEXT if large else SIDE_TEXT
        self._hovered: Node | None = None
        self._grabbed: QPointF | None = None
        self._laid_out: tuple[object, TreeLayout] | None = None

    def needed_height(self) -> int:
        return TALLEST

    def show_panel(self, panel: Diagram, glide_ms: int | None) -> None:
        if len(panel.nodes) == 1:  # a new tree
            self.zoom = 1
        super().show_panel(panel, glide_ms)

    @property
    def _room(self) -> QRectF:
        """Above the line that says what is not shown."""
        return QRectF(0, 0, self.width(), max(self.height() - self.row, 1))

    def tree_layout(self) -> TreeLayout:
        room, key = self._room.size(), (self.panel, self._room.size(), self.zoom)
        if self._laid_out is None or self._laid_out[0] != key:
            height = room.height()
            if self.zoom > 1:  # more height than this would only put levels out of view
                enough = SPARE_HEIGHT * self._sizes[-1] * least_room(self.panel.nodes)[1]
                height = max(height, min(height * self.zoom, enough))
            made = lay_out(self.panel.nodes, room.width() * self.zoom, height, self._sizes)
            self._laid_out = key, made
        return self._laid_out[1]

    def _offset(self) -> QPointF:
        """The shift, as far as the tree reaches."""
        room = self._room
        left = room.width() * (1 - self.zoom)
        top = min(room.height() - self.tree_layout().height, 0)
        return QPointF(min(max(self._shift.x(), left), 0), min(max(self._shift.y(), top), 0))

    def boxes(self) -> list[QRectF]:
        offset = self._offset()
        return [box.translated(offset) for box in self.tree_layout().boxes]

    def zoom_about(self, factor: float, pointer: QPointF) -> None:
        """The layout changes with the room, so it is the nearest node that keeps its place."""
        (width, height), room = least_room(self.panel.nodes), self._room
        enough = self._sizes[-1] * max(width / room.width(), height / room.height())
        middles = [box.center() for box in self.boxes()]
        nearest = min(range(len(middles)), key=lambda n: QLineF(middles[n], pointer).length())
        self.zoom = max(min(self.zoom * factor, SPARE_ZOOM * enough), 1)
        self._shift = middles[nearest] - self.tree_layout().boxes[nearest].center()
        self.update()

    def pinch(self, factor: float, pointer: QPointF) -> None:
        self.zoom_about(factor, pointer)
        self.hover(pointer)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.large or event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.pinch(NOTCH_ZOOM ** (event.angleDelta().y() / 120), self.place_of(event))
        else:  # the page scrolls
            event.ignore()

    def click(self, pointer: QPointF) -> None:
        self._grabbed = pointer - self._offset()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grabbed is not None and event.buttons() & Qt.MouseButton.LeftButton:
            self._shift = self.place_of(event) - self._grabbed
        super().mouseMoveEvent(event)

    def mouseDoubleClickEvent(self, _: QMouseEvent) -> None:
        self.zoom, self._grabbed = 1, None
        self.update()

    def note(self, with_hint: bool) -> str:
        """What the picture leaves out."""
        layout, boxes, room = self.tree_layout(), self.boxes(), self._room
        outside = sum(not room.intersects(box) for box in boxes)
        unnamed = sum(not lines for lines in layout.texts)
        if unnamed:
            hint = ": scroll to zoom" if self.large else with_keys_here(": Ctrl+scroll to zoom")
            end = f", {outside:,} out of view" if outside else hint * with_hint
            state = "too small to name" if self.width() > 340 or not with_hint else "unnamed"
            return f"{count(unnamed, 'node')} {state}{end}"
        if outside:
            return f"{count(outside, 'node')} out of view{': drag, or double-click' * with_hint}"
        return ""

    def draw(self, painter: QPainter) -> None:
        layout, boxes, room = self.tree_layout(), self.boxes(), self._room
        foot = QRectF(0, room.bottom(), self.width(), self.row)
        draw_text(painter, foot, MIDDLE, self.note(self.on_screen), MUTED)
        painter.save()
        painter.setClipRect(room)
        self._draw_links(painter, boxes, layout.text_size)
        for node, box, lines in zip(self.panel.nodes, boxes, layout.texts, strict=True):
            if box.intersects(room):
                self._draw_node(painter, node, box, lines, layout.text_size)
        painter.restore()

    def _draw_links(self, painter: QPainter, boxes: list[QRectF], size: int) -> None:
        painter.setFont(font(size))
        for start, end, text in self.panel.links:
            above, below = boxes[start], boxes[end]
            branch = self.panel.nodes[end].branch if self.tree_layout().texts[end] else ""
            foot = below.top() - LINE * size * bool(branch)
            line = QLineF(above.center().x(), above.bottom(), below.center().x(), foot)
            painter.setPen(pen(UNGROUPED, max(1.2, size / 12)))
            painter.drawLine(line)
            if branch:
                draw_text(
                    painter,
                    QRectF(below.left(), foot, below.width(), LINE * size),
                    MIDDLE,
                    branch,
                    INK,
                )
            elif start == 0:  # outside the fork, where neither link runs
                width = text_width(text, size) + 2
                x = line.x2() - width - size / 3 if line.dx() < 0 else line.x2() + size / 3
                box = QRectF(x, line.y2() - LINE * size, width, LINE * size)
                draw_text(painter, box, MIDDLE, text, MUTED)

    def _draw_node(
        self, painter: QPainter, node: Node, box: QRectF, lines: list[tuple[str, bool]], size: int
    ) -> None:
        marked = node.touched or (self.on_screen and node is self._hovered)
        painter.fillRect(box, QColor(ACCENT_TINT if marked else PAPER))
        x, top = box.left(), box.bottom() - STRIP * size if lines else box.top()
        for group, share in node.shares:
            painter.fillRect(QRectF(x, top, share * box.width(), box.bottom() - top), colour(group))
            x += share * box.width()
        if lines or marked:
            painter.setPen(pen(ACCENT, 2.5) if marked else pen(UNGROUPED))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(box, 2, 2)
        for n, (text, is_name) in enumerate(lines):
            painter.setFont(font(size, bold=is_name))
            line = QRectF(
                box.left(), box.top() + (0.15 + n * LINE) * size, box.width(), LINE * size
            )
            draw_text(painter, line, MIDDLE, text, INK if is_name else MUTED)

    def tip(self, pointer: QPointF) -> Tip | None:
        return Tip(self._hovered.detail) if self._hovered else None

    def hover(self, pointer: QPointF | None) -> None:
        hovered = None
        if pointer is not None:
            under = zip(self.panel.nodes, self.boxes(), strict=True)
            hovered = next(
                (n for n, box in under if box.adjusted(-1, -3, 1, 3).contains(pointer)), None
            )
        if hovered is not self._hovered:
            self._hovered = hovered
            self.links.marks_lit.emit(hovered.lights if hovered else ())
            self.update()
