"""Panels that are simple enough to paint directly: bars and tables."""

from typing import Generic, TypeVar

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from mlviz.scene.panels import Bars, Panel, Table
from mlviz.views.plot.glyphs import draw_glyph
from mlviz.views.theme import INK, LINE, MUTED, colour, font

P = TypeVar("P", bound=Panel)
ROW = 19
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def draw_text(
    painter: QPainter, box: QRectF, align: Qt.AlignmentFlag, text: str, shade: str = INK
) -> None:
    painter.setPen(QColor(shade))
    fitting = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, int(box.width()))
    painter.drawText(box, align, fitting)


class PaintedPanel(QWidget, Generic[P]):
    panel: P

    def show_panel(self, panel: P, glide_ms: int | None) -> None:
        self.panel = panel
        self.setFixedHeight(self.needed_height())
        self.update()

    def needed_height(self) -> int:
        raise NotImplementedError

    def draw(self, painter: QPainter) -> None:
        raise NotImplementedError

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font(12))
            self.draw(painter)


class BarsView(PaintedPanel[Bars]):
    def needed_height(self) -> int:
        return ROW * len(self.panel.bars)

    def draw(self, painter: QPainter) -> None:
        bars, metrics = self.panel.bars, painter.fontMetrics()
        names = min(
            max(metrics.horizontalAdvance(bar.label) for bar in bars) + 10, self.width() // 2
        )
        low, high = min(0, *(bar.value for bar in bars)), max(0, *(bar.value for bar in bars))
        scale = (self.width() - names - 72) / (high - low or 1)
        zero = names - low * scale
        for n, bar in enumerate(bars):
            draw_text(painter, QRectF(0, n * ROW, names - 6, ROW), LEFT, bar.label)
            painter.fillRect(
                QRectF(zero, n * ROW + 4, bar.value * scale, ROW - 8).normalized(), colour(bar.role)
            )
            draw_text(painter, QRectF(self.width() - 70, n * ROW, 70, ROW), RIGHT, bar.text)
        painter.fillRect(QRectF(zero - 0.5, 0, 1, self.height()), QColor(MUTED))


class TableView(PaintedPanel[Table]):
    def needed_height(self) -> int:
        return ROW * (len(self.panel.rows) + 1) + 2

    def draw(self, painter: QPainter) -> None:
        table = self.panel
        first = self.width() * (0.42 if len(table.header) <= 4 else 0.2)
        cell, indent = (self.width() - first) / (len(table.header) - 1), 17 if table.roles else 0
        for n, (name, *cells) in enumerate((table.header, *table.rows)):
            top, shade = n * ROW + 2 * bool(n), INK if n else MUTED
            draw_text(painter, QRectF(indent, top, first - indent, ROW), LEFT, name, shade)
            for k, text in enumerate(cells):
                draw_text(painter, QRectF(first + k * cell, top, cell, ROW), RIGHT, text, shade)
            if n and table.roles:
                draw_glyph(painter, QPointF(7, top + ROW / 2), table.glyph, table.roles[n - 1], 9)
        painter.fillRect(QRectF(0, ROW, self.width(), 1), QColor(LINE))
