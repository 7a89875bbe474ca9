"""Documents, word by word."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from mlviz.scene.panels import Passage, Passages
from mlviz.views.panels.painted import (
    LIT,
    MIDDLE,
    USUAL_WIDTH,
    PaintedPanel,
    draw_text,
    magnification_for,
)
from mlviz.views.plot.glyphs import draw_glyph, pen
from mlviz.views.plot.text import text_width
from mlviz.views.theme import ACCENT, INK, MUTED, colour, font, look

INDENT = 16
FULL_TINT = 0.5
SMALLEST_TEXT = 11
Placed = tuple[Passage, QRectF, list[QRectF]]  # with its own box and each word's


class Wording(NamedTuple):
    """What a passage's layout depends on. It stays the same while the tints change."""

    texts: tuple[str, ...]
    marked: bool
    hanging: bool


@lru_cache(maxsize=64)
def _flow(wordings: tuple[Wording, ...], size: int, room: int) -> list[tuple[QRectF, list[QRectF]]]:
    y, line, gap, placed = 1.0, size + 6, max(size - SMALLEST_TEXT - 1, 1), []
    for texts, marked, hanging in wordings:
        left = INDENT if marked else 1
        x, top, boxes = float(left), y, []
        for text in texts:
            width = text_width(text, size) + 5
            if x + width > room and x > left:
                x, y = left + INDENT * hanging, y + line
            boxes.append(QRectF(x, y + 1, min(width, room - x), line - 2))
            x += width + 1
        y += line + gap
        placed.append((QRectF(0, top, room, y - top), boxes))
    return placed


class PassagesView(PaintedPanel[Passages]):
    @property
    def stretches(self) -> bool:  # type: ignore[override]
        """Documents take the height that is left. A typed message takes only its own."""
        return any(passage.id is not None for passage in self.panel.passages)

    def show_panel(self, panel: Passages, glide_ms: int | None) -> None:
        self._wordings = tuple(
            Wording(tuple(word.text for word in p.words), p.role is not None, p.id is not None)
            for p in panel.passages
        )
        super().show_panel(panel, glide_ms)

    def _flow(self, size: int) -> Iterator[Placed]:
        boxes = _flow(self._wordings, size, self.width())
        return (
            (passage, *placed) for passage, placed in zip(self.panel.passages, boxes, strict=True)
        )

    def needed_height(self) -> int:
        return int(max((box.bottom() for _, box, _ in self._flow(self._largest())), default=0)) + 1

    def usual_size(self) -> tuple[float, float] | None:
        if self.stretches:
            return 1.4 * USUAL_WIDTH, 30 * len(self.panel.passages)
        # A message's height follows from its width, so that alone sets how large it is.
        room = QWidget.size(self) / look().scale
        width = int(room.width() / magnification_for(room, 1.4 * USUAL_WIDTH, 0))
        placed = _flow(self._wordings, self.text_size + 4, width)
        return 1.4 * USUAL_WIDTH, max((box.bottom() for box, _ in placed), default=0) + 1

    def _largest(self) -> int:
        """Large text gives way a little, if that puts each passage on a line of its own."""
        sizes = range(self.text_size + 4 * self.large, self.text_size - 1, -1)
        for size in sizes:
            if all(boxes[0].top() == boxes[-1].top() for *_, boxes in self._flow(size) if boxes):
                return size
        return sizes[0]

    def _fitted(self) -> tuple[int, list[Placed]]:
        """The largest text at which all fit, or else as many as do at the smallest."""
        for size in range(self._largest(), SMALLEST_TEXT - 1, -1):
            placed = list(self._flow(size))
            if not placed or placed[-1][1].bottom() <= self.height():
                return size, placed
        return SMALLEST_TEXT, [p for p in placed if p[1].bottom() <= self.height() - self.row]

    def hover(self, pointer: QPointF | None) -> None:
        under = (p.id for p, box, _ in self._fitted()[1] if pointer and box.contains(pointer))
        self.links.hover(next(under, None))

    def draw(self, painter: QPainter) -> None:
        (size, placed), lit = self._fitted(), self.links.lit.tolist()
        painter.setFont(font(size))
        for passage, whole, boxes in placed:
            if passage.id in lit:
                painter.fillRect(whole, LIT)
            if passage.role is not None:
                draw_glyph(
                    painter, QPointF(6, whole.top() + size / 2 + 3), "point", passage.role, 9
                )
            for word, box in zip(passage.words, boxes, strict=True):
                if word.strength:
                    painter.fillRect(box, colour(word.role, FULL_TINT * min(word.strength, 1)))
                if word.touched:
                    painter.setPen(pen(ACCENT, 2))
                    painter.drawRoundedRect(box, 3, 3)
                draw_text(painter, box, MIDDLE, word.text, MUTED if word.role == "muted" else INK)
        if hidden := len(self.panel.passages) - len(placed):
            foot = QRectF(0, self.height() - self.row, self.width(), self.row)
            draw_text(painter, foot, MIDDLE, f"and {hidden:,} more", MUTED)
