"""Panels of words: paragraphs, and options to click."""

from collections.abc import Iterator

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter

from mlviz.scene.panels import Choices, Option, Paragraph, Text
from mlviz.views.panels.painted import LEFT, LIT, MIDDLE, USUAL_WIDTH, PaintedPanel, draw_text
from mlviz.views.plot.text import text_width
from mlviz.views.theme import ACCENT, ACCENT_TINT, INK, LINE, MUTED, WARNING_TINT, font

WRAPPED = Qt.AlignmentFlag.AlignLeft | Qt.TextFlag.TextWordWrap
INSET = 6


class TextView(PaintedPanel[Text]):
    def _font(self, paragraph: Paragraph) -> QFont:
        return font(self.text_size, mono="output" in paragraph.style)

    def _boxes(self) -> Iterator[tuple[Paragraph, QRectF]]:
        top, width = 0, USUAL_WIDTH if self.large else max(self.width(), 200)
        for paragraph in self.panel.paragraphs:
            inset = INSET * (paragraph.style == "warning")
            room, metrics = QRect(0, 0, width - 2 * inset, 0), QFontMetrics(self._font(paragraph))
            height = metrics.boundingRect(room, WRAPPED, paragraph.text or " ").height() + 2 * inset
            yield paragraph, QRectF(0, top, width, height)
            top += height + inset

    def needed_height(self) -> int:
        return int(max((box.bottom() for _, box in self._boxes()), default=0))

    def usual_size(self) -> tuple[float, float]:
        return USUAL_WIDTH, self.needed_height()

    def click(self, pointer: QPointF) -> None:
        for paragraph, box in list(self._boxes()):
            if paragraph.click and box.contains(pointer):
                self.links.settings_asked.emit(paragraph.click)

    def draw(self, painter: QPainter) -> None:
        for paragraph, box in self._boxes():
            if paragraph.style == "warning":
                painter.fillRect(box, QColor(WARNING_TINT))
                box.adjust(INSET, INSET, -INSET, 0)
            painter.setFont(self._font(paragraph))
            painter.setPen(MUTED if paragraph.style == "earlier output" else INK)
            painter.drawText(box, WRAPPED, paragraph.text)


class ChoicesView(PaintedPanel[Choices]):
    @property
    def _names_width(self) -> float:
        widest = max(text_width(name, self.text_size) for name, _ in self.panel.rows)
        return min(widest + 12, 130)

    def _boxes(self) -> Iterator[tuple[str, Option, QRectF]]:
        """Each with its row's name if it is the first. Options that do not fit go below."""
        top, room = 0.0, USUAL_WIDTH if self.large else max(self.width(), 200)
        for name, options in self.panel.rows:
            left = self._names_width
            for n, option in enumerate(options):
                width = text_width(option.label, self.text_size) + 14
                if n and left + width > room:
                    left, top = self._names_width, top + self.row + 4
                yield name * (not n), option, QRectF(left, top + 1, width, self.row + 1)
                left += width + 4
            top += self.row + 4

    def needed_height(self) -> int:
        return int(max(box.bottom() for *_, box in self._boxes())) + 2

    def usual_size(self) -> tuple[float, float]:
        return USUAL_WIDTH, self.needed_height()

    def click(self, pointer: QPointF) -> None:
        for _, option, box in list(self._boxes()):
            if box.contains(pointer):
                self.links.settings_asked.emit(option.click)

    def draw(self, painter: QPainter) -> None:
        for name, option, box in self._boxes():
            draw_text(
                painter, QRectF(0, box.top(), self._names_width - 6, box.height()), LEFT, name
            )
            hovered = self.on_screen and self.pointer is not None and box.contains(self.pointer)
            painter.setPen(QColor(ACCENT if option.chosen else LINE))
            fill = ACCENT_TINT if option.chosen else LIT if hovered else Qt.GlobalColor.transparent
            painter.setBrush(QColor(fill))
            painter.drawRoundedRect(box, 4, 4)
            draw_text(painter, box, MIDDLE, option.label, ACCENT if option.chosen else MUTED)
