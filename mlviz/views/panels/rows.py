"""Panels made of rows: bars and tables."""

from dataclasses import replace

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter

from mlviz.scene.panels import Bars, Table
from mlviz.views.panels.painted import LEFT, LIT, RIGHT, USUAL_WIDTH, PaintedPanel, draw_text
from mlviz.views.plot.glyphs import draw_glyph
from mlviz.views.plot.text import text_width
from mlviz.views.theme import ACCENT_TINT, INK, LINE, MUTED, colour, font

NOTE_SIZE, SMALLEST_TEXT = 12, 10
WRAPPED = Qt.AlignmentFlag.AlignLeft | Qt.TextFlag.TextWordWrap


class BarsView(PaintedPanel[Bars]):
    def needed_height(self) -> int:
        return self.row * len(self.panel.bars)

    def usual_size(self) -> tuple[float, float]:
        return USUAL_WIDTH, self.needed_height()

    def hover(self, pointer: QPointF | None) -> None:
        n, bars = -1 if pointer is None else int(pointer.y() // self.row), self.panel.bars
        self.links.hover(bars[n].id if 0 <= n < len(bars) else None)

    def draw(self, painter: QPainter) -> None:
        bars, row, width = self.panel.bars, self.row, self.width()
        if not bars:
            return
        advance = painter.fontMetrics().horizontalAdvance
        names = min(max(advance(bar.label) for bar in bars) + 10, width // 2)
        texts = min(max(46, *(advance(bar.text) for bar in bars)) + 6, width // 3)
        low, high = min(0, *(bar.value for bar in bars)), max(0, *(bar.value for bar in bars))
        scale = (width - names - texts - 2) / (high - low or 1)
        zero = names - low * scale
        for n, bar in enumerate(bars):
            if bar.id is not None and bar.id in self.links.lit:
                painter.fillRect(QRectF(0, n * row, width, row), LIT)
            draw_text(painter, QRectF(0, n * row, names - 6, row), LEFT, bar.label)
            length = QRectF(zero, n * row + 4, bar.value * scale, row - 8)
            painter.fillRect(length.normalized(), colour(bar.role))
            draw_text(painter, QRectF(width - texts, n * row, texts, row), RIGHT, bar.text)
        painter.fillRect(QRectF(zero - 0.5, 0, 1, self.needed_height()), QColor(MUTED))


class TableView(PaintedPanel[Table]):
    def show_panel(self, panel: Table, glide_ms: int | None) -> None:
        if (n := panel.optional) is not None and not self.large:
            header, *rows = ((*cells[:n], *cells[n + 1 :]) for cells in (panel.header, *panel.rows))
            panel = replace(panel, header=header, rows=tuple(rows))
        super().show_panel(panel, glide_ms)

    def needed_height(self) -> int:
        return self._rows_height + self._note_height()

    @property
    def _rows_height(self) -> int:
        return self.row * (len(self.panel.rows) + 1) + 2

    def _note_height(self) -> int:
        if not self.panel.note:
            return 0
        room = QRect(0, 0, int(USUAL_WIDTH) if self.large else max(self.width(), 200), 0)
        return (
            QFontMetrics(font(NOTE_SIZE)).boundingRect(room, WRAPPED, self.panel.note).height() + 6
        )

    def usual_size(self) -> tuple[float, float]:
        columns = zip(self.panel.header, *self.panel.rows, strict=True)
        # By the longest texts' lengths, so that it stays put as the numbers change.
        width = sum(0.62 * self.text_size * max(map(len, column)) + 22 for column in columns)
        return max(USUAL_WIDTH, width), self.needed_height()

    def _row_at(self, pointer: QPointF | None) -> int | None:
        n = -1 if pointer is None else int((pointer.y() - 2) // self.row) - 1
        return n if 0 <= n < len(self.panel.rows) else None

    def hover(self, pointer: QPointF | None) -> None:
        n = self._row_at(pointer)
        self.links.hover(self.panel.ids[n] if n is not None and self.panel.ids else None)

    def click(self, pointer: QPointF) -> None:
        if self.panel.click and (n := self._row_at(pointer)) is not None:
            self.links.settings_asked.emit(self.panel.click(n))

    def _wanted_width(self, painter: QPainter) -> float:
        cells, size = (
            zip(self.panel.header, *self.panel.rows, strict=True),
            painter.font().pixelSize(),
        )
        return sum(max(text_width(text, size) for text in column) + 9 for column in cells)

    def _widths(self, painter: QPainter, indent: int) -> list[float]:
        """Each column gets what its text needs, and a share of what is over or lacking."""
        advance, table = painter.fontMetrics().horizontalAdvance, self.panel
        cells = zip(table.header, *table.rows, strict=True)
        # In steps, so that columns do not jitter as their numbers change.
        needed = [(max(map(advance, column)) + 22) // 14 * 14 for column in cells]
        spare = self.width() - indent - sum(needed)
        if spare >= 0:
            return [width + spare / len(needed) for width in needed]
        tight = [
            max(map(advance, column)) + 8 for column in zip(table.header, *table.rows, strict=True)
        ]
        if (spare := self.width() - indent - sum(tight)) >= 0:
            return [width + spare / len(tight) for width in tight]
        return [width + spare * width**2 / sum(w**2 for w in tight) for width in tight]

    def draw(self, painter: QPainter) -> None:
        table, row = self.panel, self.row
        indent = 17 if table.roles else 0
        widths = self._widths(painter, indent)
        for size in range(self.text_size - 1, SMALLEST_TEXT - 1, -1):  # before a number is cut
            if self._wanted_width(painter) <= self.width() - indent:
                break
            painter.setFont(font(size))
            widths = self._widths(painter, indent)
        for n, cells in enumerate((table.header, *table.rows)):
            top, x = n * row + 2 * bool(n), float(indent)
            if n - 1 == table.chosen:
                painter.fillRect(QRectF(0, top, self.width(), row), QColor(ACCENT_TINT))
            if n and table.ids and table.ids[n - 1] in self.links.lit:
                painter.fillRect(QRectF(0, top, self.width(), row), LIT)
            for k, (text, width) in enumerate(zip(cells, widths, strict=True)):
                box = QRectF(x, top, width, row)
                draw_text(painter, box, RIGHT if k else LEFT, text, INK if n else MUTED)
                x += width
            if n and table.roles:
                draw_glyph(painter, QPointF(7, top + row / 2), table.glyph, table.roles[n - 1], 9)
        painter.fillRect(QRectF(0, row, self.width(), 1), QColor(LINE))
        painter.setFont(font(NOTE_SIZE))
        painter.setPen(MUTED)
        foot = QRectF(0, self._rows_height + 4, self.width(), self._note_height())
        painter.drawText(foot, WRAPPED, table.note)
